package openai

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

var (
	noParameters = j.Must(`{"type":"object","properties":{}}`)
	customSchema = j.Must(`{"type":"object","properties":{"input":{"type":"string","description":"The tool's whole input, as raw text."}},"required":["input"],"additionalProperties":false}`)
)

// FunctionTool is a function as a Messages tool, but for its name.
func (w *Walk) FunctionTool(function j.Value) j.Value {
	schema := w.Optional(function, "parameters", j.KindObject).Or(noParameters)
	if !schema.Get("type").Present() {
		schema = schema.Set("type", j.String("object")) // OpenAI assumes it, and Bedrock demands it
	}
	tool := j.Object(j.Field("description", w.Optional(function, "description", j.KindString)), j.Field("input_schema", schema))
	if strict := w.Optional(function, "strict", j.KindBool); strict.True() {
		return tool.Set("strict", strict)
	}
	return tool
}

// CustomTool is a tool that takes free text, as a Messages tool with one string for its input, but for its name.
func (w *Walk) CustomTool(custom j.Value) j.Value {
	description := w.withGrammar(w.Optional(custom, "description", j.KindString), w.Optional(custom, "format", j.KindObject))
	return j.Object(j.Field("description", description), j.Field("input_schema", customSchema))
}

func (w *Walk) withGrammar(description, format j.Value) j.Value {
	defer w.Leave(w.Enter("format", -1))
	switch {
	case !format.Present() || format.Type() == "text":
		w.Changes.Add(hub.RuleReshaped, "tool:custom", w.Cause)
	case format.Type() == "grammar":
		w.Changes.Lose(hub.RuleReshaped, "tool:custom", w.Cause) // nothing holds the model to the grammar
		format = format.Get("grammar").Or(format)                // Chat nests it
		return j.Concat(description, j.String("\n\nThe input string must match this "), w.Need(format, "syntax", j.KindString),
			j.String(" grammar:\n"), w.Need(format, "definition", j.KindString))
	default:
		w.RefuseType(format)
	}
	return description
}
