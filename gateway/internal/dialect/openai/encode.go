package openai

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Prompt is a checked request, in the terms that Chat Completions and Responses have in common.
type Prompt struct {
	// System holds the text of the system prompt.
	System []Part
	Turns  []Turn
	// Functions are the tools: name, description, parameters and strict.
	Functions j.Value
	// Choice is "auto", "required" or "none". Forced, the name of a function, takes its place.
	Choice, Forced j.Value
	// Parallel is false, or absent.
	Parallel j.Value
	// Format holds name, description, schema and strict.
	Format j.Value
	Effort j.Value
}

type promptReader struct {
	hub.Checker
	takesReasoning bool
}

// ReadPrompt refuses by name what neither dialect can carry. The cap, samplers and stop sequences stay in the body.
func ReadPrompt(r *hub.Request, takesReasoning bool) (Prompt, error) {
	p := promptReader{hub.NewChecker(r), takesReasoning}
	p.Only(r.Body, "model", "stream", "anthropic_version", "anthropic_beta", "messages", "system", "tools", "tool_choice",
		"cache_control", "max_tokens", "temperature", "top_p", "stop_sequences", "thinking", "output_config")
	p.dropMarker(r.Body)
	p.Optional(r.Body, "stop_sequences", j.KindArray)
	prompt := Prompt{Turns: p.turns(), Functions: p.functions()}
	if system := r.Body.Get("system"); system.Present() {
		prompt.System = p.parts("system", system, inSystem)
	}
	p.toolChoice(&prompt)
	config := p.Optional(r.Body, "output_config", j.KindObject)
	p.Enter("output_config", -1)
	p.Only(config, "effort", "format")
	prompt.Effort, prompt.Format = p.Optional(config, "effort", j.KindString), p.format(p.Optional(config, "format", j.KindObject))
	return prompt, p.Err
}

// dropMarker is for a place that takes no breakpoint. It loses nothing: a model that caches on these routes also does
// so unasked.
func (p *promptReader) dropMarker(item j.Value) {
	if item.Get("cache_control").Present() {
		p.Changes.Add(hub.RuleDropped, "cache_control", p.Cause)
	}
}

func (p *promptReader) functions() j.Value {
	return p.Optional(p.Body, "tools", j.KindArray).Map(func(i int, tool j.Value) j.Value {
		defer p.Leave(p.Enter("tools", i))
		if tool.Get("type").Present() && tool.Type() != "custom" {
			p.RefuseValue(tool, "type")
		}
		p.Only(tool, "type", "name", "description", "input_schema", "strict", "cache_control")
		p.dropMarker(tool)
		return j.Object(j.Field("name", p.Need(tool, "name", j.KindString)),
			j.Field("description", p.Optional(tool, "description", j.KindString).OmitEmpty()),
			j.Field("parameters", p.Need(tool, "input_schema", j.KindObject)), j.Field("strict", p.Optional(tool, "strict", j.KindBool)))
	}).OmitEmpty()
}

func (p *promptReader) toolChoice(prompt *Prompt) {
	wanted := p.Optional(p.Body, "tool_choice", j.KindObject)
	if !wanted.Exists() {
		return
	}
	defer p.Leave(p.Enter("tool_choice", -1))
	p.Only(wanted, "type", "name", "disable_parallel_tool_use")
	single := p.Optional(wanted, "disable_parallel_tool_use", j.KindBool).True()
	switch kind := wanted.Type(); {
	case kind != "auto" && kind != "none" && kind != "any" && kind != "tool":
		p.Invalid("type", `must be "auto", "any", "tool" or "none"`)
	case !prompt.Functions.Exists():
		if kind == "any" || kind == "tool" {
			p.Invalid("", "demands a tool call, and the request has no tools")
		}
		return // a choice without tools is refused upstream
	case kind == "any":
		prompt.Choice = j.String("required")
	case kind == "tool":
		prompt.Forced = p.Need(wanted, "name", j.KindString)
	default:
		prompt.Choice = wanted.Get("type")
	}
	if single {
		prompt.Parallel = j.Bool(false)
	}
}

func (p *promptReader) format(format j.Value) j.Value {
	if !format.Exists() {
		return format
	}
	defer p.Leave(p.Enter("format", -1))
	if format.Type() != "json_schema" {
		p.RefuseValue(format, "type")
	}
	p.Only(format, "type", "schema", "name", "description", "strict")
	schema, strict := p.Need(format, "schema", j.KindObject), p.Optional(format, "strict", j.KindBool)
	if !strict.Exists() {
		if strict = j.Bool(closedSchema(schema)); !strict.True() {
			p.Lose("output_config.format.strict")
		}
	}
	return j.Object(j.Field("name", format.Get("name").OmitEmpty().Or(j.String("response"))),
		j.Field("description", format.Get("description").OmitEmpty()), j.Field("schema", schema), j.Field("strict", strict))
}

// closedSchema reports whether every object requires all its properties and allows no others. Strict mode refuses
// any other schema, while Messages takes optional properties.
func closedSchema(schema j.Value) bool {
	if properties := schema.Get("properties"); properties.Exists() || schema.Type() == "object" {
		others := schema.Get("additionalProperties")
		if others.Kind() != j.KindBool || others.True() || schema.Get("required").Len() < properties.Len() {
			return false
		}
	}
	closed := true
	for name, value := range schema.Fields() {
		switch name {
		case "items":
			closed = closed && closedSchema(value)
		case "anyOf", "allOf", "oneOf":
			for _, inner := range value.Items() {
				closed = closed && closedSchema(inner)
			}
		case "properties", "$defs", "definitions":
			for _, inner := range value.Fields() {
				closed = closed && closedSchema(inner)
			}
		}
	}
	return closed
}
