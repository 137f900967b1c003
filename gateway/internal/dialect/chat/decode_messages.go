package chat

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// decodeTurn is a run of messages from one speaker.
type decodeTurn struct {
	role string
	// results are the tool results, which go before the other blocks.
	results, blocks []j.Value
}

// decodeTurns folds messages into turns.
type decodeTurns struct {
	list []decodeTurn
	// answer is the place of the turn that follows the latest assistant turn.
	answer int
}

// open returns the turn that a speaker's next message belongs to.
func (t *decodeTurns) open(role string) *decodeTurn {
	if len(t.list) == 0 || t.list[len(t.list)-1].role != role {
		t.list = append(t.list, decodeTurn{role: role})
	}
	if role == "assistant" {
		t.answer = len(t.list)
	}
	return &t.list[len(t.list)-1]
}

// addResult puts a result straight after its call's turn, whatever the caller put between them.
func (t *decodeTurns) addResult(result j.Value) {
	if t.answer == len(t.list) || t.list[t.answer].role != "user" {
		t.list = slices.Insert(t.list, t.answer, decodeTurn{role: "user"})
	}
	t.list[t.answer].results = append(t.list[t.answer].results, result)
}

// loopLacksReasoning reports whether the conversation ends inside a tool loop whose first turn has no reasoning.
func (t *decodeTurns) loopLacksReasoning() (lacks bool) {
	answering := false
	for _, turn := range slices.Backward(t.list) {
		switch {
		case turn.role != "assistant":
			answering = answering || len(turn.results) > 0
		case !answering:
			return lacks
		default:
			answering, lacks = false, !decodeIsReasoning(turn.blocks[0])
		}
	}
	return lacks
}

func decodeIsReasoning(block j.Value) bool {
	return block.Type() == "thinking" || block.Type() == "redacted_thinking"
}

// decodePlaceholder keeps a blank user turn, without which the model would continue the assistant's last one.
var decodePlaceholder = hub.Text(j.String("(no content)"))

func (d *decodeState) conversation(body j.Value) {
	var system []j.Value
	var turns decodeTurns
	d.Each(body, "messages", func(message j.Value) {
		role := hub.Role(message)
		if role != "tool" && message.Get("name").OmitEmpty().Exists() {
			d.Lose("messages[].name")
		}
		switch role {
		case "system", "developer":
			if len(turns.list) == 0 {
				system = d.plain(system, message, false)
			} else if blocks := d.plain(nil, message, false); len(blocks) > 0 {
				turn := turns.open("system")
				turn.blocks = append(turn.blocks, blocks...)
			}
		case "user":
			turn := turns.open(role)
			turn.blocks = d.plain(turn.blocks, message, true)
		case "assistant":
			if blocks := d.assistant(message); len(blocks) > 0 {
				turn := turns.open(role)
				turn.blocks = append(turn.blocks, blocks...)
			}
		case "tool":
			turns.addResult(d.result(message))
		case "function":
			d.Refuse(`role "function"`)
		default:
			d.Invalid("role", `must be "system", "developer", "user", "assistant" or "tool"`)
		}
	})
	if len(turns.list) == 0 {
		d.Invalid("messages", "must hold at least one message that is not a system message")
	}
	if d.Body.Get("thinking").Type() == "adaptive" && turns.loopLacksReasoning() {
		d.forgetReasoning()
	}
	messages := make([]j.Value, len(turns.list))
	for i, turn := range turns.list {
		content := j.Array(turn.results...).Append(turn.blocks...)
		if content.Len() == 0 {
			content = j.Array(decodePlaceholder)
			d.Changes.Add(hub.RuleAdded, "placeholder_text", d.Cause)
		}
		messages[i] = hub.Message(turn.role, content)
	}
	d.Set("system", j.Array(system...).OmitEmpty())
	d.Set("messages", j.Array(messages...))
}

func (d *decodeState) forgetReasoning() {
	d.Changes.Add(hub.RuleDropped, "reasoning_history", "the client, which did not return reasoning_details")
}

// plain appends the blocks of a system or user message.
func (d *decodeState) plain(blocks []j.Value, message j.Value, media bool) []j.Value {
	d.Only(message, "role", "content", "name", "cache_control")
	if !message.Get("content").Present() {
		d.Invalid("content", decodeContentShape)
	}
	return d.mark(d.content(blocks, message, media), message)
}

func (d *decodeState) assistant(message j.Value) (blocks []j.Value) {
	// Clients echo a reply whole, with what their SDK derived from it.
	d.Only(message, "role", "content", "name", "cache_control", "tool_calls", "refusal",
		"reasoning_details", "reasoning_content", "reasoning", "annotations", "parsed", "provider_specific_fields")
	d.Each(message, "reasoning_details", func(detail j.Value) {
		data := detail.Get("data")
		switch block := openai.Unseal(data); {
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
	blocks = decodeText(d.content(blocks, message, false), d.Optional(message, "refusal", j.KindString))
	d.Each(message, "tool_calls", func(call j.Value) { blocks = d.mark(append(blocks, d.toolCall(call)), call) })
	return d.mark(blocks, message)
}

func (d *decodeState) toolCall(call j.Value) j.Value {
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
	input, ok := openai.Input(d.Optional(function, "arguments", j.KindString))
	if !ok {
		d.Invalid("arguments", "must be the JSON text of an object")
	}
	return j.Typed("tool_use", j.Field("id", id), j.Field("name", d.Need(function, "name", j.KindString)), j.Field("input", input))
}

func (d *decodeState) result(message j.Value) j.Value {
	d.Only(message, "role", "content", "name", "cache_control", "tool_call_id")
	// A marker is taken on the result, and not within it.
	marker := d.marker(message)
	blocks := d.content(nil, message, true)
	for i, block := range blocks {
		marker, blocks[i] = marker.Or(block.Get("cache_control")), block.Delete("cache_control")
	}
	return j.Typed("tool_result", j.Field("tool_use_id", d.Need(message, "tool_call_id", j.KindString)),
		j.Field("content", j.Array(blocks...).OmitEmpty()), j.Field("cache_control", marker))
}
