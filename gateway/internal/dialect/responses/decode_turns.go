package responses

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func (d *decoder) conversation(body j.Value) {
	var turns openai.Conversation
	turns.Add("system", d.content(body, "instructions", false)...)
	if body.Get("input").Kind() == j.KindString {
		turns.Add("user", d.content(body, "input", true)...)
	} else {
		d.Each(body, "input", func(item j.Value) { d.item(&turns, item) })
	}
	if !turns.Begun() {
		d.Invalid("input", "must hold at least one item that is not a system message")
	}
	d.SetConversation(&turns)
}

func (d *decoder) item(turns *openai.Conversation, item j.Value) {
	kind := item.Type()
	if kind == "" && item.Get("id").Present() && !item.Get("role").Present() {
		kind = "item_reference"
	}
	switch kind {
	case "", "message":
		d.message(turns, item)
	case "function_call", "custom_tool_call":
		turns.Add("assistant", d.call(item))
	case "function_call_output", "custom_tool_call_output":
		d.onlyInItem(item, "call_id", "output", "name", "namespace")
		turns.AddResult(openai.ToolResult(d.Need(item, "call_id", j.KindString), d.content(item, "output", true), j.Value{}))
	case "apply_patch_call", "shell_call", "local_shell_call":
		turns.Add("assistant", d.builtinCall(item))
	case "apply_patch_call_output", "shell_call_output", "local_shell_call_output":
		turns.AddResult(d.builtinResult(item))
	case "agent_message":
		d.message(turns, agentMessage(d.Request, item))
	case "reasoning":
		sealed := item.Get("encrypted_content")
		if block := d.Unseal(sealed); block.Exists() {
			turns.Add("assistant", block)
		} else if openai.IsSealed(sealed) {
			d.Invalid("encrypted_content", "is damaged; send it back as it came")
		} else {
			d.Lose("reasoning_history")
		}
	case "additional_tools", "configuration_update": // read with the request's own settings
	case "web_search_call", "tool_search_call", "tool_search_output":
		d.Lose("input:" + kind) // what came of a search is in the items after it
	case "image_generation_call":
		d.Lose("input:" + kind) // no model takes an image in its own turn
	case "item_reference":
		d.Invalid(kind, needsState+"; "+hub.StorageAdvice)
	default:
		d.RefuseType(item)
	}
}

// onlyInItem is Only, but passes the bookkeeping that clients echo with any item.
func (d *decoder) onlyInItem(item j.Value, known ...string) {
	for name, value := range item.Fields() {
		switch name {
		case "type", "id", "status", "metadata", "internal_chat_message_metadata_passthrough", "created_by", "async":
		case "caller":
			if value.Present() && value.Type() != "direct" {
				d.Refuse(name)
			}
		default:
			if !slices.Contains(known, name) && value.OmitEmpty().Exists() {
				d.Refuse(name)
			}
		}
	}
}

func (d *decoder) message(turns *openai.Conversation, message j.Value) {
	d.onlyInItem(message, "role", "content", "phase")
	if !message.Get("content").Present() {
		d.Invalid("content", openai.ContentShape)
	}
	switch role := hub.Role(message); role {
	case "system", "developer":
		turns.Add("system", d.content(message, "content", false)...)
	case "user", "assistant":
		turns.Add(role, d.content(message, "content", role == "user")...)
	default:
		d.Invalid("role", `must be "system", "developer", "user" or "assistant"`)
	}
}

func (d *decoder) call(call j.Value) j.Value {
	var input j.Value
	if call.Type() == "custom_tool_call" {
		d.onlyInItem(call, "call_id", "name", "namespace", "input")
		input = j.Object(j.Field("input", d.Need(call, "input", j.KindString)))
	} else {
		d.onlyInItem(call, "call_id", "name", "namespace", "arguments", "parsed_arguments")
		input = d.CallInput(d.Optional(call, "arguments", j.KindString), argumentsField)
	}
	return j.Typed("tool_use", j.Field("id", d.Need(call, "call_id", j.KindString)), j.Field("name", d.nameOf(call)), j.Field("input", input))
}
