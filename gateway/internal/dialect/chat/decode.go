package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decoder gives a Chat request the Messages shape.
type decoder struct {
	openai.Decoder
	// custom holds the names of the custom tools.
	custom map[string]bool
}

// Decode implements hub.Dialect.
func (Dialect) Decode(r *hub.Request) (hub.ReplyWriter, error) {
	d, body := decoder{Decoder: openai.NewDecoder(r), custom: map[string]bool{}}, r.Call.Body
	d.screen(body)
	d.parameters(body)
	d.conversation(body)
	d.tools(body)
	d.format(body)
	if d.Err != nil {
		return nil, d.Err
	}
	return newWriter(r, d.custom), nil
}

// screen deals with the top-level fields that have no place in the hub.
func (d *decoder) screen(body j.Value) {
	for name, value := range body.Fields() {
		if !value.Present() {
			continue
		}
		switch name {
		case "model", "stream", "stream_options", "messages", "tools", "tool_choice", "parallel_tool_calls", "web_search_options",
			"max_tokens", "max_completion_tokens", "stop", "temperature", "top_p", "top_k", "reasoning_effort",
			"response_format", "service_tier", "user", "safety_identifier", "cache_control", "prompt_cache_options":
		case "frequency_penalty", "presence_penalty", "seed", "store", "metadata", "verbosity", "prediction",
			"prompt_cache_key", "prompt_cache_retention":
			if !d.isDefault(body, name) {
				d.Lose(name)
			}
		default:
			if !d.isDefault(body, name) {
				d.Refuse(name)
			}
		}
	}
}

// isDefault reports whether a field asks for what would happen without it.
func (d *decoder) isDefault(body j.Value, name string) bool {
	switch name {
	case "n":
		return d.Optional(body, name, j.KindNumber).Float() == 1
	case "frequency_penalty", "presence_penalty", "top_logprobs":
		return d.Optional(body, name, j.KindNumber).Float() == 0
	case "logprobs", "store":
		return !d.Optional(body, name, j.KindBool).True()
	case "logit_bias", "metadata":
		return d.Optional(body, name, j.KindObject).Len() == 0
	case "functions":
		return d.Optional(body, name, j.KindArray).Len() == 0
	case "modalities":
		return body.Get(name).Lists([]string{"text"})
	case "verbosity":
		return d.Optional(body, name, j.KindString).Text() == "medium"
	}
	return false
}

func (d *decoder) parameters(body j.Value) {
	d.Set("max_tokens", d.Optional(body, "max_completion_tokens", j.KindNumber).Or(d.Optional(body, "max_tokens", j.KindNumber)))
	d.SetSamplers(body)
	d.Set("stop_sequences", d.stops(body.Get("stop")))
	if effort := d.Optional(body, "reasoning_effort", j.KindString); effort.Present() {
		d.SetEffort(effort, true)
	}
	d.SetUser(body)
	d.Set("cache_control", d.Marker(body))
	d.SetTier(body)
	d.SetCacheOptions(body)

	options := d.Optional(body, "stream_options", j.KindObject)
	defer d.Leave(d.Enter("stream_options", -1))
	d.Only(options, "include_usage", "include_obfuscation")
	d.Optional(options, "include_usage", j.KindBool)
}

func (d *decoder) stops(stop j.Value) j.Value {
	if stop.Kind() != j.KindArray {
		stop = j.Array(stop.OmitNull())
	}
	return stop.Map(func(_ int, sequence j.Value) j.Value {
		if sequence.Kind() != j.KindString {
			d.Invalid("stop", "must be a string or a list of strings")
		}
		return sequence.OmitEmpty()
	}).OmitEmpty()
}

func (d *decoder) format(body j.Value) {
	format := d.Optional(body, "response_format", j.KindObject)
	if !format.Present() {
		return
	}
	defer d.Leave(d.Enter("response_format", -1))
	d.Only(format, "type", "json_schema")
	switch format.Type() {
	case "text":
	case "json_object":
		d.SetJSONMode("response_format")
	case "json_schema":
		described := d.Need(format, "json_schema", j.KindObject)
		d.Enter("json_schema", -1)
		d.Only(described, "name", "description", "schema", "strict")
		schema := d.Need(described, "schema", j.KindObject)
		if description := d.Optional(described, "description", j.KindString); !schema.Get("description").Exists() {
			schema = schema.Set("description", description)
		}
		d.SetSchema(schema, d.Optional(described, "strict", j.KindBool))
	default:
		d.Invalid("type", `must be "text", "json_object" or "json_schema"`)
	}
}
