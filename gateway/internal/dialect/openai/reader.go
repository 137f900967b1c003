package openai

import (
	"crypto/rand"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Outcome is how an upstream's reply ended.
type Outcome struct {
	Refused bool
	// Capped is set if the output cap cut the reply short.
	Capped bool
	Usage  meter.Usage
	// Explanation is the text of a refusal, where it is kept out of the content.
	Explanation string
}

// cut reports whether the model was stopped, perhaps in the middle of a call.
func (o Outcome) cut() bool { return o.Refused || o.Capped }

// end adds the outcome to a message. The calls themselves say whether the model waits for a tool, since Responses
// has no such reason and Chat gives "stop" for a forced call.
func (o Outcome) end(message j.Value, called bool) j.Value {
	reason := "end_turn"
	switch {
	case o.Refused:
		reason = "refusal"
	case o.Capped:
		reason = "max_tokens"
	case called:
		reason = "tool_use"
	}
	if o.Explanation != "" {
		message = message.Set("stop_details", j.Typed("refusal", j.Field("explanation", j.String(o.Explanation))))
	}
	return message.Set("stop_reason", j.String(reason)).Set("stop_sequence", j.Null).Set("usage", o.Usage.Value())
}

// Gathered is the content of a whole reply, on its way to the Messages shape.
type Gathered struct {
	blocks            []j.Value
	called, malformed bool
}

// Text adds a text block, unless it is empty, which Messages refuses when it is replayed.
func (g *Gathered) Text(text j.Value) {
	if HasText(text) {
		g.blocks = append(g.blocks, hub.Text(text))
	}
}

// Thinking adds a thinking block, if there is anything to put in it.
func (g *Gathered) Thinking(text, signature j.Value) {
	if HasText(text) || signature.Exists() {
		g.blocks = append(g.blocks, hub.Thinking(text, signature))
	}
}

// Whole adds a block as it is.
func (g *Gathered) Whole(block j.Value) { g.blocks = append(g.blocks, block) }

// Call adds a tool call.
func (g *Gathered) Call(id, name, arguments j.Value) {
	input, valid := Input(arguments)
	if !valid || name.Blank() || arguments.Present() && arguments.Kind() != j.KindString {
		g.malformed = true
		return
	}
	g.blocks, g.called = append(g.blocks, toolUseBlock(id, name, input)), true
}

// Message is the reply. It leaves out a call that was cut short.
func (g *Gathered) Message(model j.Value, outcome Outcome) (j.Value, error) {
	if g.malformed && !outcome.cut() {
		return j.Value{}, malformedCall()
	}
	return outcome.end(hub.Reply(model, j.Array(g.blocks...)), g.called), nil
}

// HasText reports whether a value is a string that is not empty.
func HasText(value j.Value) bool { return value.Kind() == j.KindString && value.OmitEmpty().Exists() }

// CustomArguments gives the input of a custom tool's call the form of a function's arguments.
func CustomArguments(input j.Value) j.Value {
	return j.String(j.Object(j.Field("input", input.Or(j.String("")))).String())
}

func toolUseBlock(id, name, input j.Value) j.Value {
	if id.Blank() {
		id = j.String("call_" + rand.Text())
	}
	return j.Typed("tool_use", j.Field("id", id), j.Field("name", name), j.Field("input", input))
}

// malformedCall is not final, since the model may do better on a retry.
func malformedCall() error {
	return apierror.Errorf(http.StatusBadGateway, "The model's output was not usable: a tool call lacks a name, or its arguments are not a JSON object.")
}
