package responses

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeTurn is a run of items from one speaker.
type decodeTurn struct {
	role string
	// results are the tool results, which go before the other blocks.
	results, blocks []j.Value
}

// decodeTurns folds items into a system prompt and turns.
type decodeTurns struct {
	system []j.Value
	list   []decodeTurn
	// answer is the place of the turn that follows the latest assistant turn.
	answer int
}

func (t *decodeTurns) add(role string, blocks ...j.Value) {
	switch {
	case role == "system" && len(t.list) == 0:
		t.system = append(t.system, blocks...)
		return
	case role != "user" && len(blocks) == 0:
		return
	case len(t.list) == 0 || t.list[len(t.list)-1].role != role:
		t.list = append(t.list, decodeTurn{role: role})
	}
	turn := &t.list[len(t.list)-1]
	if turn.blocks = append(turn.blocks, blocks...); role == "assistant" {
		t.answer = len(t.list)
	}
}

// addResult puts a result straight after its call's turn, whatever the caller put between them.
func (t *decodeTurns) addResult(result j.Value) {
	if t.answer == len(t.list) || t.list[t.answer].role != "user" {
		t.list = slices.Insert(t.list, t.answer, decodeTurn{role: "user"})
	}
	t.list[t.answer].results = append(t.list[t.answer].results, result)
}

// decodePlaceholder keeps a blank user turn, without which the model would continue the assistant's last one.
var decodePlaceholder = hub.Text(j.String("(no content)"))

func (d *decodeState) conversation(body j.Value) {
	turns := decodeTurns{system: d.content(body, "instructions", false)}
	if body.Get("input").Kind() == j.KindString {
		turns.add("user", d.content(body, "input", true)...)
	} else {
		d.Each(body, "input", func(item j.Value) { d.item(&turns, item) })
	}
	if len(turns.list) == 0 {
		d.Invalid("input", "must hold at least one item that is not a system message")
	}
	messages := make([]j.Value, len(turns.list))
	for i, turn := range turns.list {
		content := j.Array(append(turn.results, turn.blocks...)...)
		if content.Len() == 0 {
			content = j.Array(decodePlaceholder)
			d.Changes.Add(hub.RuleAdded, "placeholder_text", d.Cause)
		}
		messages[i] = hub.Message(turn.role, content)
	}
	d.Set("system", j.Array(turns.system...).OmitEmpty())
	d.Set("messages", j.Array(messages...))
}

func (d *decodeState) item(turns *decodeTurns, item j.Value) {
	kind := item.Type()
	if kind == "" && item.Get("id").Present() && !item.Get("role").Present() {
		kind = "item_reference"
	}
	switch kind {
	case "", "message":
		d.message(turns, item)
	case "function_call", "custom_tool_call":
		turns.add("assistant", d.call(item))
	case "function_call_output", "custom_tool_call_output":
		d.onlyInItem(item, "call_id", "output", "name", "namespace")
		turns.addResult(j.Typed("tool_result", j.Field("tool_use_id", d.Need(item, "call_id", j.KindString)),
			j.Field("content", j.Array(d.content(item, "output", true)...).OmitEmpty())))
	case "reasoning":
		sealed := item.Get("encrypted_content")
		if block := openai.Unseal(sealed); block.Exists() {
			turns.add("assistant", block)
		} else if openai.IsSealed(sealed) {
			d.Invalid("encrypted_content", "is damaged; send it back as it came")
		} else {
			d.Lose("reasoning_history")
		}
	case "additional_tools": // read with the other tools
	case "web_search_call", "tool_search_call", "tool_search_output":
		d.Lose("input:" + kind) // what came of a search is in the items after it
	case "item_reference":
		d.Invalid(kind, decodeStateless)
	default:
		d.RefuseType(item)
	}
}

// onlyInItem is only, but passes the bookkeeping that clients echo with any item.
func (d *decodeState) onlyInItem(item j.Value, known ...string) {
	for name, value := range item.Fields() {
		switch name {
		case "type", "id", "status", "metadata", "internal_chat_message_metadata_passthrough":
		default:
			if !slices.Contains(known, name) && value.OmitEmpty().Exists() {
				d.Refuse(name)
			}
		}
	}
}

func (d *decodeState) message(turns *decodeTurns, message j.Value) {
	d.onlyInItem(message, "role", "content", "phase")
	if !message.Get("content").Present() {
		d.Invalid("content", decodeContentShape)
	}
	switch role := hub.Role(message); role {
	case "system", "developer":
		turns.add("system", d.content(message, "content", false)...)
	case "user", "assistant":
		turns.add(role, d.content(message, "content", role == "user")...)
	default:
		d.Invalid("role", `must be "system", "developer", "user" or "assistant"`)
	}
}

func (d *decodeState) call(call j.Value) j.Value {
	var input j.Value
	if call.Type() == "custom_tool_call" {
		d.onlyInItem(call, "call_id", "name", "namespace", "input")
		input = j.Object(j.Field("input", d.Need(call, "input", j.KindString)))
	} else {
		d.onlyInItem(call, "call_id", "name", "namespace", "arguments", "parsed_arguments")
		arguments, ok := d.Optional(call, "arguments", j.KindString), false
		if input, ok = openai.Input(arguments); !ok {
			// Agents replay a call that the output cap cut short. Refusing it would end their session for good.
			input = j.Object(j.Field("invalid_arguments", arguments))
			d.Changes.Lose(hub.RuleReshaped, "function_call.arguments", d.Cause)
		}
	}
	return j.Typed("tool_use", j.Field("id", d.Need(call, "call_id", j.KindString)), j.Field("name", d.nameOf(call)), j.Field("input", input))
}
