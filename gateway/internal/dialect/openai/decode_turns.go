package openai

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Conversation folds a caller's messages into a system prompt and turns.
type Conversation struct {
	system []j.Value
	turns  []foldedTurn
	// answer is the place of the turn that follows the latest assistant turn.
	answer int
}

// foldedTurn is a run of messages from one speaker.
type foldedTurn struct {
	role string
	// results are the tool results, which go before the other blocks.
	results, blocks []j.Value
}

// Begun reports whether there is a turn, after which a system message stays where it is.
func (c *Conversation) Begun() bool { return len(c.turns) > 0 }

// Open returns the blocks that a speaker's next message continues. They are valid until the conversation next grows.
func (c *Conversation) Open(role string) *[]j.Value {
	if role == "system" && !c.Begun() {
		return &c.system
	}
	if !c.Begun() || c.turns[len(c.turns)-1].role != role {
		c.turns = append(c.turns, foldedTurn{role: role})
	}
	if role == "assistant" {
		c.answer = len(c.turns)
	}
	return &c.turns[len(c.turns)-1].blocks
}

// Add takes a message. Only the user's makes a turn when it is blank.
func (c *Conversation) Add(role string, blocks ...j.Value) {
	if role == "user" || len(blocks) > 0 {
		open := c.Open(role)
		*open = append(*open, blocks...)
	}
}

// AddResult puts a result straight after its call's turn, whatever the caller put between them.
func (c *Conversation) AddResult(result j.Value) {
	if c.answer == len(c.turns) || c.turns[c.answer].role != "user" {
		c.turns = slices.Insert(c.turns, c.answer, foldedTurn{role: "user"})
	}
	c.turns[c.answer].results = append(c.turns[c.answer].results, result)
}

// LoopLacksReasoning reports whether the conversation ends inside a tool loop whose first turn has no reasoning.
func (c *Conversation) LoopLacksReasoning() (lacks bool) {
	answering := false
	for _, turn := range slices.Backward(c.turns) {
		switch {
		case turn.role != "assistant":
			answering = answering || len(turn.results) > 0
		case !answering:
			return lacks
		default:
			answering, lacks = false, !IsReasoning(turn.blocks[0])
		}
	}
	return lacks
}

// placeholder keeps a blank user turn, without which the model would continue the assistant's last one.
var placeholder = hub.Text(j.String("(no content)"))

// SetConversation writes the system prompt and the messages.
func (d *Decoder) SetConversation(c *Conversation) {
	messages := make([]j.Value, len(c.turns))
	for i, turn := range c.turns {
		content := j.Array(append(turn.results, turn.blocks...)...)
		if content.Len() == 0 {
			content = j.Array(placeholder)
			d.Changes.Add(hub.RuleAdded, "placeholder_text", d.Cause)
		}
		messages[i] = hub.Message(turn.role, content)
	}
	d.Set("system", j.Array(c.system...).OmitEmpty())
	d.Set("messages", j.Array(messages...))
}
