package responses

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decoder gives a Responses request the Messages shape.
type decoder struct {
	openai.Decoder
	names toolNames
}

// Decode implements hub.Dialect.
func (Dialect) Decode(r *hub.Request) (hub.ReplyWriter, error) {
	d, body := decoder{Decoder: openai.NewDecoder(r), names: newToolNames()}, r.Call.Body
	d.screen(body)
	d.parameters(body)
	reasoning, text := d.configuration(body)
	d.reasoning(reasoning)
	d.tools(body) // first, since history uses their names
	d.conversation(body)
	d.text(text)
	if d.Err != nil {
		return nil, d.Err
	}
	special := d.names.special()
	for flat, origin := range special {
		r.Keep(flat)
		r.Keep(origin.namespace)
		r.Keep(origin.name)
	}
	w := newWriter(r, special)
	r.KeepValue(w.fixed)
	return w, nil
}

// screen deals with the top-level fields that have no place in the hub.
func (d *decoder) screen(body j.Value) {
	for name, value := range body.Fields() {
		if !value.OmitEmpty().Exists() {
			continue
		}
		switch name {
		case "model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "max_output_tokens",
			"temperature", "top_p", "top_k", "reasoning", "text", "service_tier", "user", "safety_identifier", "prompt_cache_options":
		case "stream", "stream_options", "prompt_cache_key", "client_metadata":
		case "max_tool_calls": // it limits hosted tools alone
		case "include":
			if slices.ContainsFunc(value.List(), func(part j.Value) bool { return strings.HasSuffix(part.Text(), ".logprobs") }) {
				d.Refuse("include: logprobs")
			}
		case "previous_response_id", "conversation", "prompt":
			d.Invalid(name, needsState)
		case "background":
			if d.Need(body, name, j.KindBool).True() {
				d.Invalid(name, needsState)
			}
		case "store":
			if d.Need(body, name, j.KindBool).True() {
				d.Lose(name)
			}
		case "truncation":
			d.Hint(name, value, "disabled")
		case "metadata", "prompt_cache_retention", "access_programs", "background_options", "image":
			d.Lose(name)
		case "context_management":
			// The whole conversation is sent, as it is until the threshold. Only its reply could carry a summary back.
			d.Downgraded = true
			d.Lose(name)
		case "top_logprobs", "frequency_penalty", "presence_penalty":
			if d.Need(body, name, j.KindNumber).Float() != 0 {
				d.Refuse(name)
			}
		default:
			d.Refuse(name)
		}
	}
}

const needsState = "needs stored state, and this model is reached by a protocol that keeps none; send the whole conversation in input"

func (d *decoder) parameters(body j.Value) {
	d.Set("max_tokens", d.Optional(body, "max_output_tokens", j.KindNumber))
	d.SetSamplers(body)
	d.SetUser(body)
	d.SetTier(body)
	d.SetCacheOptions(body)
}

// configuration is the request's reasoning and text settings, as the conversation's last updates leave them.
func (d *decoder) configuration(body j.Value) (reasoning, text j.Value) {
	reasoning, text = d.Optional(body, "reasoning", j.KindObject), d.Optional(body, "text", j.KindObject)
	for i, item := range body.Get("input").Items() {
		if item.Type() != "configuration_update" {
			continue
		}
		depth := d.Enter("input", i)
		d.onlyInItem(item, "reasoning", "text")
		if effort := d.Optional(item, "reasoning", j.KindObject).Get("effort"); effort.Present() {
			reasoning = reasoning.Set("effort", effort)
		}
		if format := d.Optional(item, "text", j.KindObject).Get("format"); format.Present() {
			text = text.Set("format", format)
		}
		d.Changes.Add(hub.RuleReshaped, "configuration_update", d.Cause)
		d.Leave(depth)
	}
	return reasoning, text
}

func (d *decoder) reasoning(reasoning j.Value) {
	defer d.Leave(d.Enter("reasoning", -1))
	d.Only(reasoning, "effort", "summary", "generate_summary", "context", "mode")
	if mode := d.Optional(reasoning, "mode", j.KindString); mode.Present() && mode.Text() != "standard" {
		d.Refuse("mode")
	}
	d.Hint("reasoning.context", reasoning.Get("context"), "auto", "all_turns")
	effort := d.Optional(reasoning, "effort", j.KindString)
	summary := d.Optional(reasoning, "summary", j.KindString).Or(d.Optional(reasoning, "generate_summary", j.KindString))
	if readable := summary.Present() && summary.Text() != "none"; readable || effort.Present() {
		d.SetEffort(effort, readable)
	}
}

func (d *decoder) text(text j.Value) {
	defer d.Leave(d.Enter("text", -1))
	d.Only(text, "format", "verbosity")
	d.Hint("text.verbosity", text.Get("verbosity"), "medium")
	format := d.Optional(text, "format", j.KindObject)
	d.Enter("format", -1)
	d.Only(format, "type", "name", "description", "schema", "strict")
	switch kind := format.Type(); {
	case !format.Present() || kind == "text":
	case kind == "json_object":
		d.SetJSONMode("text.format")
	case kind == "json_schema":
		schema := d.Need(format, "schema", j.KindObject)
		if !schema.Get("description").Exists() {
			schema = schema.Set("description", d.Optional(format, "description", j.KindString))
		}
		d.SetSchema(schema, d.Optional(format, "strict", j.KindBool))
	default:
		d.Invalid("type", `must be "text", "json_object" or "json_schema"`)
	}
}
