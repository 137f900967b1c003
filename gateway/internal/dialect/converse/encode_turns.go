package converse

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// placeholderText stands where Converse demands text and the caller gave none. Changing it changes the prefix of
// conversations under way.
var placeholderText = j.Must(`{"text":"(no content)"}`)

func encodeSystem(r *hub.Request, system j.Value) (j.Value, error) {
	e := newEncoder(r)
	system = e.system(system)
	return system.OmitEmpty(), e.Err
}

// encodeMessages takes any run of turns, and so leaves alone how a conversation starts and ends.
func encodeMessages(r *hub.Request, messages j.Value) (j.Value, error) {
	e := newEncoder(r)
	messages = e.finishTurns(e.turns(messages))
	return messages, e.Err
}

func (e *encoder) system(system j.Value) j.Value {
	if !system.Present() {
		return j.Value{}
	}
	var blocks []j.Value
	for i, block := range e.Content("system", system).Items() {
		depth := e.Enter("system", i)
		if encoded := e.block(block, inSystem); encoded.Exists() {
			blocks = append(blocks, encoded)
		}
		blocks = e.mark(blocks)
		e.Leave(depth)
	}
	return j.Array(blocks...)
}

// foldedTurn is a run of messages from one speaker.
type foldedTurn struct {
	role string
	// results are the tool results, which go before the other blocks.
	results, others []j.Value
}

// tail is the list that ends the turn.
func (t *foldedTurn) tail() *[]j.Value {
	if len(t.others) == 0 && len(t.results) > 0 {
		return &t.results
	}
	return &t.others
}

func (e *encoder) conversation() j.Value {
	turns := e.turns(e.Need(e.Body, "messages", j.KindArray))
	if len(turns) == 0 {
		e.Invalid("messages", "must hold at least one message")
		return j.Value{}
	}
	if turns[0].role == "assistant" {
		turns = slices.Insert(turns, 0, foldedTurn{role: "user"})
	}
	// The model would go on from a placeholder, where an empty prefill asks for nothing.
	if last := &turns[len(turns)-1]; last.role == "assistant" && len(*last.tail()) == 0 {
		turns = turns[:len(turns)-1]
	}
	e.noteMarker(e.Body)
	tail := turns[len(turns)-1].tail()
	*tail = e.mark(*tail)
	return e.finishTurns(turns)
}

func (e *encoder) turns(messages j.Value) []foldedTurn {
	turns := make([]foldedTurn, 0, messages.Len())
	for i, message := range messages.Items() {
		depth := e.Enter("messages", i)
		role := e.role(message)
		if len(turns) == 0 || turns[len(turns)-1].role != role {
			turns = append(turns, foldedTurn{role: role})
		}
		for k, block := range e.Content("content", message.Get("content")).Items() {
			inner := e.Enter("content", k)
			e.addBlock(&turns[len(turns)-1], block)
			e.Leave(inner)
		}
		e.Leave(depth)
	}
	return turns
}

func (e *encoder) role(message j.Value) string {
	role := hub.Role(message)
	switch {
	case role == "user" || role == "assistant" || e.Translation == nil:
	case role == "system":
		e.RefuseValue(message, "role")
	default:
		e.Invalid("role", `must be "user" or "assistant"`)
	}
	e.Only(message, "role", "content")
	return role
}

func (e *encoder) addBlock(turn *foldedTurn, block j.Value) {
	encoded, list := e.block(block, inTurn), &turn.others
	switch {
	case !encoded.Exists():
		list = turn.tail() // its marker goes to the block before it
	case block.Type() == "tool_result":
		if list = &turn.results; len(turn.others) > 0 {
			e.Changes.Add(hub.RuleReshaped, "tool_result_order", e.Cause)
		}
		fallthrough
	default:
		*list = append(*list, encoded)
	}
	*list = e.mark(*list)
}

func (e *encoder) finishTurns(turns []foldedTurn) j.Value {
	messages := make([]j.Value, len(turns))
	for i, turn := range turns {
		blocks := turn.others
		if len(turn.results) > 0 {
			blocks = append(turn.results, blocks...)
		}
		if len(blocks) == 0 || e.Translation != nil && holds(blocks, "document") && !holds(blocks, "text") {
			blocks = append(blocks, e.placeholder())
		}
		messages[i] = hub.Message(turn.role, j.Array(blocks...))
	}
	return j.Array(messages...)
}

func holds(blocks []j.Value, variant string) bool {
	return slices.ContainsFunc(blocks, func(block j.Value) bool { return block.Get(variant).Exists() })
}

func (e *encoder) placeholder() j.Value {
	e.Changes.Add(hub.RuleAdded, "placeholder_text", e.Cause)
	return placeholderText
}
