package responses

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Decode implements hub.Dialect.
func (Dialect) Decode(r *hub.Request) (hub.ReplyWriter, error) {
	d, body := decodeState{Request: r, cause: "the limits of " + string(r.To.Protocol), names: decodeNewNames()}, r.Call.Body
	r.Body, r.Unmarked = j.Object(), true
	d.screen(body)
	d.parameters(body)
	d.reasoning(d.optional(body, "reasoning", j.KindObject))
	d.tools(body) // first, since history uses their names
	d.conversation(body)
	d.text(d.optional(body, "text", j.KindObject))
	if d.err != nil {
		return nil, d.err
	}
	return writeTo(r, d.names.special()), nil
}

// screen deals with the top-level fields that have no place in the hub.
func (d *decodeState) screen(body j.Value) {
	for name, value := range body.Fields() {
		if !value.OmitEmpty().Exists() {
			continue
		}
		switch name {
		case "model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "max_output_tokens",
			"temperature", "top_p", "top_k", "reasoning", "text", "service_tier", "user", "safety_identifier":
		case "stream", "stream_options", "prompt_cache_key", "client_metadata":
		case "max_tool_calls": // it limits hosted tools alone
		case "include":
			if slices.ContainsFunc(value.List(), func(part j.Value) bool { return strings.HasSuffix(part.Text(), ".logprobs") }) {
				d.refuse("include: logprobs")
			}
		case "previous_response_id", "conversation", "prompt":
			d.invalid(name, decodeStateless)
		case "background":
			if d.need(body, name, j.KindBool).True() {
				d.invalid(name, decodeStateless)
			}
		case "store":
			if d.need(body, name, j.KindBool).True() {
				d.lose(name)
			}
		case "truncation":
			d.hint(name, value, "disabled")
		case "metadata", "prompt_cache_retention":
			d.lose(name)
		case "top_logprobs", "frequency_penalty", "presence_penalty":
			if d.need(body, name, j.KindNumber).Float() != 0 {
				d.refuse(name)
			}
		default:
			d.refuse(name)
		}
	}
}

const decodeStateless = "needs stored state, and this model is reached by a protocol that keeps none; send the whole conversation in input"

func (d *decodeState) parameters(body j.Value) {
	d.Set("max_tokens", d.optional(body, "max_output_tokens", j.KindNumber))
	for _, name := range [...]string{"temperature", "top_p", "top_k"} {
		d.Set(name, d.optional(body, name, j.KindNumber))
	}
	user := d.optional(body, "safety_identifier", j.KindString).Or(d.optional(body, "user", j.KindString))
	d.Set("metadata", j.Object(j.Field("user_id", user)).OmitEmpty())
	switch tier := d.optional(body, "service_tier", j.KindString).Text(); tier {
	case "", "auto", "default":
	case "flex", "priority", "reserved":
		d.Options.Tier = strings.Clone(tier)
	default:
		d.lose("service_tier")
	}
}

func (d *decodeState) reasoning(reasoning j.Value) {
	defer d.leave(d.enter("reasoning", -1))
	d.only(reasoning, "effort", "summary", "generate_summary", "context")
	d.hint("reasoning.context", reasoning.Get("context"), "auto", "all_turns")
	effort := d.optional(reasoning, "effort", j.KindString)
	summary := d.optional(reasoning, "summary", j.KindString).Or(d.optional(reasoning, "generate_summary", j.KindString))
	if readable := summary.Present() && summary.Text() != "none"; readable || effort.Present() {
		openai.SetEffort(d.Request, effort, readable)
	}
}

// decodeJSONInstruction stands for JSON mode. Changing it changes the prefix of conversations under way.
var decodeJSONInstruction = hub.Text(j.String("Answer with one valid JSON object and nothing else: no prose and no code fence."))

func (d *decodeState) text(text j.Value) {
	defer d.leave(d.enter("text", -1))
	d.only(text, "format", "verbosity")
	d.hint("text.verbosity", text.Get("verbosity"), "medium")
	format := d.optional(text, "format", j.KindObject)
	d.enter("format", -1)
	d.only(format, "type", "name", "description", "schema", "strict")
	switch kind := format.Type(); {
	case !format.Present() || kind == "text":
	case kind == "json_object":
		d.Set("system", d.Body.Get("system").Append(decodeJSONInstruction))
		d.Changes.Lose(hub.RuleReshaped, "text.format", d.cause) // nothing holds the model to it
	case kind == "json_schema":
		schema := d.need(format, "schema", j.KindObject)
		if !schema.Get("description").Exists() {
			schema = schema.Set("description", d.optional(format, "description", j.KindString))
		}
		d.Set("output_config", d.Body.Get("output_config").Set("format", j.Typed("json_schema", j.Field("schema", schema))))
	default:
		d.invalid("type", `must be "text", "json_object" or "json_schema"`)
	}
}
