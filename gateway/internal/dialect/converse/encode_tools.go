package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// encodeIdleTools satisfies Converse's demand for a tool wherever the history holds calls.
var encodeIdleTools = j.Must(`[{"toolSpec":{"name":"no_tools_available","description":"No tools are available. Never call this.",` +
	`"inputSchema":{"json":{"type":"object","properties":{}}}}}]`)

// toolConfig follows the conversation, whose history it depends on. A choice that Converse cannot express comes
// back as claudeChoice, for additionalModelRequestFields.
func (e *encoder) toolConfig() (tools, choice, claudeChoice j.Value) {
	wanted, points := e.optional(e.Body, "tool_choice", j.KindObject), e.cachePoints
	tools, choice = e.tools(), e.toolChoice(wanted)
	none, single := wanted.Type() == "none", wanted.Get("disable_parallel_tool_use").True()
	if !tools.Exists() {
		if wanted.Type() == "any" || wanted.Type() == "tool" {
			e.invalid("tool_choice", "demands a tool call, and the request has no tools")
		}
		if !e.toolHistory {
			return j.Value{}, j.Value{}, j.Value{}
		}
		tools, wanted, none = encodeIdleTools, j.Typed("none"), true
		e.Changes.Add(hub.RuleAdded, "toolConfig", e.cause)
	}
	switch {
	case none:
		choice = j.Value{}
		e.Translation.Filters = append(e.Translation.Filters, hub.LimitToolCalls(0))
	case single:
		e.Translation.Filters = append(e.Translation.Filters, hub.LimitToolCalls(1))
	default:
		return tools, choice, j.Value{}
	}
	if e.claude {
		return tools, j.Value{}, wanted
	}
	e.Changes.Add(hub.RuleReshaped, "tool_choice", e.cause)
	if none && !e.toolHistory {
		tools, e.cachePoints = j.Value{}, points
	}
	return tools, choice, j.Value{}
}

func (e *encoder) tools() j.Value {
	var tools []j.Value
	for i, tool := range e.optional(e.Body, "tools", j.KindArray).Items() {
		depth := e.enter("tools", i)
		if tool.Get("type").Present() && tool.Type() != "custom" {
			e.refuseValue(tool, "type")
		}
		e.only(tool, "type", "name", "description", "input_schema", "strict", "cache_control")
		e.noteMarker(tool)
		tools = e.mark(append(tools, union("toolSpec",
			j.Field("name", e.need(tool, "name", j.KindString)), j.Field("description", e.optional(tool, "description", j.KindString).OmitEmpty()),
			j.Field("inputSchema", j.Object(j.Field("json", e.need(tool, "input_schema", j.KindObject)))),
			j.Field("strict", e.optional(tool, "strict", j.KindBool)))))
		e.leave(depth)
	}
	return j.Array(tools...).OmitEmpty()
}

func (e *encoder) toolChoice(wanted j.Value) j.Value {
	if !wanted.Exists() {
		return wanted
	}
	defer e.leave(e.enter("tool_choice", -1))
	e.only(wanted, "type", "name", "disable_parallel_tool_use")
	e.optional(wanted, "disable_parallel_tool_use", j.KindBool)
	switch kind := wanted.Type(); kind {
	case "auto", "any":
		return union(kind)
	case "tool":
		return union(kind, j.Field("name", e.need(wanted, "name", j.KindString)))
	case "none":
	default:
		e.invalid("type", `must be "auto", "any", "tool" or "none"`)
	}
	return j.Value{}
}
