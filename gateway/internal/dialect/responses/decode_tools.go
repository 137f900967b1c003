package responses

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

var (
	decodeNoParameters = j.Must(`{"type":"object","properties":{}}`)
	decodeCustomSchema = j.Must(`{"type":"object","properties":{"input":{"type":"string","description":"The tool's whole input, as raw text."}},"required":["input"],"additionalProperties":false}`)
	decodeModes        = map[string]string{"auto": "auto", "none": "none", "required": "any"}
)

// decodeOffer collects the tools that a request offers, wherever it does.
type decodeOffer struct {
	tools []decodeTool
	// hosted is the type of a tool that was left out.
	hosted string
}

type decodeTool struct {
	decodeOrigin
	// definition lacks its name, which may depend on the other tools.
	definition j.Value
}

// decodeIsHosted reports whether a tool, or a choice of one, is of a type that only OpenAI defines.
func decodeIsHosted(tool j.Value) bool {
	return !slices.Contains([]string{"", "function", "custom", "namespace", "allowed_tools"}, tool.Type())
}

func (d *decodeState) tools(body j.Value) {
	var offer decodeOffer
	d.collect(&offer, body, "")
	for i, item := range body.Get("input").Items() {
		if kind := item.Type(); kind == "additional_tools" || kind == "tool_search_output" {
			depth := d.enter("input", i)
			d.collect(&offer, item, "")
			d.leave(depth)
		}
	}
	tools := d.name(offer.tools)
	choice, tools := d.choice(body.Get("tool_choice"), tools)
	parallel := d.optional(body, "parallel_tool_calls", j.KindBool)
	switch forced := choice.Type() == "any" || choice.Type() == "tool"; {
	case len(tools) > 0:
		if parallel.Present() && !parallel.True() && choice.Type() != "none" {
			choice = choice.Or(j.Typed("auto")).Set("disable_parallel_tool_use", j.Bool(true))
		}
		d.Set("tools", j.Array(tools...))
		d.Set("tool_choice", choice)
	case forced && offer.hosted != "":
		d.fail(d.OmitHosted(offer.hosted, true))
	case forced:
		d.invalid("tool_choice", "demands a call, but there is no tool to call")
	}
}

func (d *decodeState) collect(offer *decodeOffer, holder j.Value, namespace string) {
	d.each(holder, "tools", func(tool j.Value) {
		switch kind := tool.Type(); {
		case kind == "function" || kind == "custom":
			name := decodeName{namespace, d.need(tool, "name", j.KindString).Text()}
			offer.tools = append(offer.tools, decodeTool{decodeOrigin{name, kind == "custom"}, d.definition(tool)})
		case kind == "namespace" && namespace == "":
			d.only(tool, "type", "name", "description", "tools")
			first, name := len(offer.tools), d.need(tool, "name", j.KindString)
			d.collect(offer, tool, name.Text())
			d.Changes.Add(hub.RuleReshaped, "tool:namespace", d.cause)
			// Said once, since a copy on each tool would multiply the prompt.
			if about := d.optional(tool, "description", j.KindString); about.Present() && first < len(offer.tools) {
				definition := &offer.tools[first].definition
				*definition = definition.Set("description", j.Concat(definition.Get("description"), j.String("\n\nAbout all the "), name, j.String(" tools: "), about))
			}
		case decodeIsHosted(tool):
			offer.hosted = kind
			d.fail(d.OmitHosted(kind, false))
		default:
			d.refuseType(tool)
		}
	})
}

// definition ignores defer_loading: with no tool search, every tool is loaded.
func (d *decodeState) definition(tool j.Value) j.Value {
	description := d.optional(tool, "description", j.KindString)
	if tool.Type() == "custom" {
		d.only(tool, "type", "name", "description", "format", "defer_loading")
		return j.Object(j.Field("description", d.withGrammar(description, d.optional(tool, "format", j.KindObject))), j.Field("input_schema", decodeCustomSchema))
	}
	d.only(tool, "type", "name", "description", "parameters", "strict", "defer_loading", "output_schema")
	d.hint("tools[].output_schema", tool.Get("output_schema"))
	schema := d.optional(tool, "parameters", j.KindObject).Or(decodeNoParameters)
	if !schema.Get("type").Present() {
		schema = schema.Set("type", j.String("object")) // OpenAI assumes it, and Bedrock demands it
	}
	definition := j.Object(j.Field("description", description), j.Field("input_schema", schema))
	if strict := d.optional(tool, "strict", j.KindBool); strict.True() {
		return definition.Set("strict", strict)
	}
	return definition
}

func (d *decodeState) withGrammar(description, format j.Value) j.Value {
	defer d.leave(d.enter("format", -1))
	switch {
	case !format.Present() || format.Type() == "text":
		d.Changes.Add(hub.RuleReshaped, "tool:custom", d.cause)
	case format.Type() == "grammar":
		d.Changes.Lose(hub.RuleReshaped, "tool:custom", d.cause) // nothing holds the model to the grammar
		return j.Concat(description, j.String("\n\nThe input string must match this "), d.need(format, "syntax", j.KindString),
			j.String(" grammar:\n"), d.need(format, "definition", j.KindString))
	default:
		d.refuseType(format)
	}
	return description
}

// name gives each tool its flat name. Those outside a namespace keep theirs, and a tool's last definition holds.
func (d *decodeState) name(offered []decodeTool) (tools []j.Value) {
	for _, tool := range offered {
		if tool.namespace == "" {
			d.names.flatten(tool.decodeName)
		}
	}
	places := make(map[string]int, len(offered))
	for _, tool := range offered {
		flat := d.names.flatten(tool.decodeName)
		if _, seen := places[flat]; !seen {
			places[flat], tools = len(tools), append(tools, j.Value{})
		}
		d.names.origins[flat] = tool.decodeOrigin
		tools[places[flat]] = j.Object(j.Field("name", j.String(flat)), j.Field("description", tool.definition.Get("description")),
			j.Field("input_schema", tool.definition.Get("input_schema")), j.Field("strict", tool.definition.Get("strict")))
	}
	return tools
}

// choice reads tool_choice, and returns the tools that it leaves the model.
func (d *decodeState) choice(choice j.Value, tools []j.Value) (j.Value, []j.Value) {
	defer d.leave(d.enter("tool_choice", -1))
	switch kind := choice.Type(); {
	case !choice.Present():
	case decodeModes[choice.Text()] != "":
		return j.Typed(decodeModes[choice.Text()]), tools
	case choice.Kind() != j.KindObject:
		d.invalid("", `must be "auto", "none", "required" or an object`)
	case kind == "function" || kind == "custom":
		return j.Typed("tool", j.Field("name", d.nameOf(choice))), tools
	case kind == "allowed_tools":
		return d.allowed(choice, tools)
	case decodeIsHosted(choice):
		d.fail(d.OmitHosted(kind, true))
	default:
		d.refuseType(choice)
	}
	return j.Value{}, tools
}

// allowed offers only the allowed tools, since no other protocol can offer one and forbid it.
func (d *decodeState) allowed(choice j.Value, tools []j.Value) (j.Value, []j.Value) {
	mode := decodeModes[choice.Get("mode").Or(j.String("auto")).Text()]
	if mode == "" {
		d.invalid("mode", `must be "auto" or "required"`)
	}
	names, namespaces := map[string]bool{}, map[string]bool{}
	d.each(choice, "tools", func(tool j.Value) {
		if tool.Type() == "namespace" {
			namespaces[d.need(tool, "name", j.KindString).Text()] = true
		} else if !decodeIsHosted(tool) {
			names[d.nameOf(tool).Text()] = true
		}
	})
	d.Changes.Add(hub.RuleReshaped, "tool_choice.allowed_tools", d.cause)
	return j.Typed(mode), slices.DeleteFunc(tools, func(tool j.Value) bool {
		name := tool.Get("name").Text()
		return !names[name] && !namespaces[d.names.origins[name].namespace]
	})
}
