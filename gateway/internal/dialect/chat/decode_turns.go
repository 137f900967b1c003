package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

func (d *decoder) conversation(body j.Value) {
	var turns openai.Conversation
	d.Each(body, "messages", func(message j.Value) {
		role := hub.Role(message)
		if role != "tool" && message.Get("name").OmitEmpty().Exists() {
			d.Lose("messages[].name")
		}
		switch role {
		case "system", "developer":
			if turns.Begun() {
				turns.Add("system", d.plain(nil, message, false)...)
			} else {
				system := turns.Open("system")
				*system = d.plain(*system, message, false)
			}
		case "user":
			blocks := turns.Open(role)
			*blocks = d.plain(*blocks, message, true)
		case "assistant":
			turns.Add(role, d.assistant(message)...)
		case "tool":
			turns.AddResult(d.result(message))
		case "function":
			d.Refuse(`role "function"`)
		default:
			d.Invalid("role", `must be "system", "developer", "user", "assistant" or "tool"`)
		}
	})
	if !turns.Begun() {
		d.Invalid("messages", "must hold at least one message that is not a system message")
	}
	if d.Body.Get("thinking").Type() == "adaptive" && turns.LoopLacksReasoning() {
		d.forgetReasoning()
	}
	d.SetConversation(&turns)
}

func (d *decoder) forgetReasoning() {
	d.Changes.Add(hub.RuleDropped, "reasoning_history", "the client, which did not return reasoning_details")
}

// plain appends the blocks of a system or user message.
func (d *decoder) plain(blocks []j.Value, message j.Value, media bool) []j.Value {
	d.Only(message, "role", "content", "name", "cache_control")
	if !message.Get("content").Present() {
		d.Invalid("content", openai.ContentShape)
	}
	return d.Mark(d.content(blocks, message, media), message)
}

func (d *decoder) assistant(message j.Value) (blocks []j.Value) {
	// Clients echo a reply whole, with what their SDK derived from it.
	d.Only(message, "role", "content", "name", "cache_control", "tool_calls", "refusal",
		"reasoning_details", "reasoning_content", "reasoning", "annotations", "parsed", "provider_specific_fields", "images")
	if message.Get("images").Len() > 0 {
		d.Lose("messages[].images") // no model takes an image in its own turn
	}
	d.Each(message, "reasoning_details", func(detail j.Value) {
		data := detail.Get("data")
		switch block := d.Unseal(data); {
		case block.Exists():
			blocks = append(blocks, block)
		case openai.IsSealed(data):
			d.Invalid("data", "is damaged; send it back as it came")
		default:
			d.Lose("messages[].reasoning_details") // another provider's
		}
	})
	if len(blocks) == 0 && !message.Get("reasoning_content").Or(message.Get("reasoning")).Blank() {
		d.forgetReasoning()
	}
	blocks = openai.AppendText(d.content(blocks, message, false), d.Optional(message, "refusal", j.KindString))
	d.Each(message, "tool_calls", func(call j.Value) { blocks = d.Mark(append(blocks, d.toolCall(call)), call) })
	return d.Mark(blocks, message)
}

func (d *decoder) toolCall(call j.Value) j.Value {
	if call.Type() == "custom" {
		d.Only(call, "id", "type", "custom", "function", "index", "cache_control")
		id, custom := d.Need(call, "id", j.KindString), d.Need(call, "custom", j.KindObject)
		defer d.Leave(d.Enter("custom", -1))
		return j.Typed("tool_use", j.Field("id", id), j.Field("name", d.Need(custom, "name", j.KindString)),
			j.Field("input", j.Object(j.Field("input", d.Need(custom, "input", j.KindString)))))
	}
	if call.Get("type").Present() && call.Type() != "function" {
		d.RefuseType(call)
	}
	d.Only(call, "id", "type", "function", "index", "cache_control")
	id, function := d.Need(call, "id", j.KindString), d.Need(call, "function", j.KindObject)
	defer d.Leave(d.Enter("function", -1))
	d.Only(function, "name", "arguments", "parsed_arguments")
	input := d.CallInput(d.Optional(function, "arguments", j.KindString), argumentsField)
	return j.Typed("tool_use", j.Field("id", id), j.Field("name", d.Need(function, "name", j.KindString)), j.Field("input", input))
}

func (d *decoder) result(message j.Value) j.Value {
	d.Only(message, "role", "content", "name", "cache_control", "tool_call_id")
	return openai.ToolResult(d.Need(message, "tool_call_id", j.KindString), d.content(nil, message, true), d.Marker(message))
}
