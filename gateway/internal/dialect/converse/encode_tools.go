package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// idleTools satisfies Converse's demand for a tool wherever the history holds calls.
var idleTools = j.Must(`[{"toolSpec":{"name":"no_tools_available","description":"No tools are available. Never call this.",` +
	`"inputSchema":{"json":{"type":"object","properties":{}}}}}]`)

// toolConfig follows the conversation, whose history it depends on. A choice that Converse cannot express comes
// back as claudeChoice, for additionalModelRequestFields.
func (e *encoder) toolConfig() (tools, choice, claudeChoice j.Value) {
	wanted := e.Optional(e.Body, "tool_choice", j.KindObject)
	tools, choice = e.tools(), e.toolChoice(wanted)
	none, single := wanted.Type() == "none", wanted.Get("disable_parallel_tool_use").True()
	if !tools.Exists() {
		if wanted.Type() == "any" || wanted.Type() == "tool" {
			e.Invalid("tool_choice", "demands a tool call, and the request has no tools")
		}
		if !e.toolHistory {
			return j.Value{}, j.Value{}, j.Value{}
		}
		tools, wanted, none = idleTools, j.Typed("none"), true
		e.Changes.Add(hub.RuleAdded, "toolConfig", e.Cause)
	}
	switch {
	case none:
		choice = j.Value{}
		e.FilterReply(&callLimit{limit: 0})
	case single:
		e.FilterReply(&callLimit{limit: 1})
	default:
		return tools, choice, j.Value{}
	}
	if e.claude {
		return tools, j.Value{}, wanted
	}
	e.Changes.Add(hub.RuleReshaped, "tool_choice", e.Cause)
	if none && !e.toolHistory {
		tools = j.Value{}
	}
	return tools, choice, j.Value{}
}

func (e *encoder) tools() j.Value {
	var tools []j.Value
	for i, tool := range e.Optional(e.Body, "tools", j.KindArray).Items() {
		depth := e.Enter("tools", i)
		if tool.Get("type").Present() && tool.Type() != "custom" {
			e.RefuseValue(tool, "type")
		}
		e.Only(tool, "type", "name", "description", "input_schema", "strict", "cache_control")
		e.noteMarker(tool)
		tools = e.mark(append(tools, union("toolSpec",
			j.Field("name", e.Need(tool, "name", j.KindString)), j.Field("description", e.Optional(tool, "description", j.KindString).OmitEmpty()),
			j.Field("inputSchema", j.Object(j.Field("json", e.Need(tool, "input_schema", j.KindObject)))),
			j.Field("strict", e.Optional(tool, "strict", j.KindBool)))))
		e.Leave(depth)
	}
	return j.Array(tools...).OmitEmpty()
}

func (e *encoder) toolChoice(wanted j.Value) j.Value {
	if !wanted.Exists() {
		return wanted
	}
	defer e.Leave(e.Enter("tool_choice", -1))
	e.Only(wanted, "type", "name", "disable_parallel_tool_use")
	e.Optional(wanted, "disable_parallel_tool_use", j.KindBool)
	switch kind := wanted.Type(); kind {
	case "auto", "any":
		return union(kind)
	case "tool":
		return union(kind, j.Field("name", e.Need(wanted, "name", j.KindString)))
	case "none":
	default:
		e.Invalid("type", `must be "auto", "any", "tool" or "none"`)
	}
	return j.Value{}
}
