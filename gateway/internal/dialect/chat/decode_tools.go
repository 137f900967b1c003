package chat

import (
	"cmp"
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeNoParameters is the schema of a function that declares none.
var decodeNoParameters = j.Must(`{"type":"object","properties":{}}`)

// decodeIsHosted reports whether a tool, or a choice of one, is of a type that the provider would run.
func decodeIsHosted(tool j.Value) bool {
	return !slices.Contains([]string{"", "function", "custom", "allowed_tools"}, tool.Type())
}

func (d *decodeState) tools(body j.Value) {
	if body.Get("web_search_options").Present() {
		d.fail(d.OmitHosted("web_search", false))
	}
	var tools []j.Value
	var hosted string
	d.each(body, "tools", func(tool j.Value) {
		if decodeIsHosted(tool) {
			hosted = cmp.Or(hosted, tool.Type())
			d.fail(d.OmitHosted(tool.Type(), false))
			return
		}
		tools = d.mark(append(tools, d.function(tool)), tool)
	})
	choice, tools := d.choice(body.Get("tool_choice"), tools)
	parallel := d.optional(body, "parallel_tool_calls", j.KindBool)
	switch forced := choice.Type() == "any" || choice.Type() == "tool"; {
	case len(tools) > 0:
		if parallel.Present() && !parallel.True() && choice.Type() != "none" {
			choice = choice.Or(j.Typed("auto")).Set("disable_parallel_tool_use", j.Bool(true))
		}
		d.Set("tools", j.Array(tools...))
		d.Set("tool_choice", choice)
	case forced && hosted != "":
		d.fail(d.OmitHosted(hosted, true))
	case forced:
		d.invalid("tool_choice", "demands a call, but there is no tool to call")
	}
}

func (d *decodeState) function(tool j.Value) j.Value {
	if tool.Type() != "function" {
		d.refuseType(tool)
	}
	d.only(tool, "type", "function", "cache_control")
	function := d.need(tool, "function", j.KindObject)
	defer d.leave(d.enter("function", -1))
	d.only(function, "name", "description", "parameters", "strict")
	schema := d.optional(function, "parameters", j.KindObject).OmitEmpty().Or(decodeNoParameters)
	if !schema.Get("type").Present() {
		schema = schema.Set("type", j.String("object")) // OpenAI assumes it, and Bedrock demands it
	}
	strict := d.optional(function, "strict", j.KindBool)
	if !strict.True() {
		strict = j.Value{}
	}
	return j.Object(j.Field("name", d.need(function, "name", j.KindString)),
		j.Field("description", d.optional(function, "description", j.KindString).OmitEmpty()),
		j.Field("input_schema", schema), j.Field("strict", strict))
}

var decodeModes = map[string]string{"auto": "auto", "none": "none", "required": "any"}

// choice reads tool_choice, and returns the tools that it leaves the model.
func (d *decodeState) choice(choice j.Value, tools []j.Value) (j.Value, []j.Value) {
	defer d.leave(d.enter("tool_choice", -1))
	switch {
	case !choice.Present():
	case decodeModes[choice.Text()] != "":
		return j.Typed(decodeModes[choice.Text()]), tools
	case choice.Kind() != j.KindObject:
		d.invalid("", `must be "auto", "none", "required" or an object`)
	case choice.Type() == "function":
		function := d.need(choice, "function", j.KindObject)
		d.enter("function", -1)
		return j.Typed("tool", j.Field("name", d.need(function, "name", j.KindString))), tools
	case choice.Type() == "allowed_tools":
		return d.allowed(d.need(choice, "allowed_tools", j.KindObject), tools)
	case decodeIsHosted(choice):
		d.fail(d.OmitHosted(choice.Type(), true))
	default:
		d.refuseType(choice)
	}
	return j.Value{}, tools
}

// allowed offers only the allowed tools, since no other protocol can offer one and forbid it.
func (d *decodeState) allowed(allowed j.Value, tools []j.Value) (j.Value, []j.Value) {
	defer d.leave(d.enter("allowed_tools", -1))
	mode := decodeModes[allowed.Get("mode").Text()]
	if mode == "" {
		d.invalid("mode", `must be "auto" or "required"`)
	}
	names := map[string]bool{}
	d.each(allowed, "tools", func(tool j.Value) { names[tool.Get("function", "name").Text()] = true })
	d.Changes.Add(hub.RuleReshaped, "tool_choice.allowed_tools", d.cause)
	return j.Typed(mode), slices.DeleteFunc(tools, func(tool j.Value) bool { return !names[tool.Get("name").Text()] })
}
