package chat

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// openBlock is what a stream must remember of its open block.
type openBlock struct {
	// awaitsInput is set while a call has had no arguments.
	awaitsInput bool
	// A signature covers the whole of its thinking, so both are kept until the block ends.
	thinking, signature strings.Builder
	// custom is the call of a custom tool. Its input is inside JSON, so it waits for the block's end.
	custom j.Value
	input  strings.Builder
	// A text's citations wait for its end, since they say where it starts and ends in the content.
	citations j.Value
	start     int
}

func (w *writer) WriteEvent(event hub.Event, emit func(hub.Frame)) (err error) {
	var delta j.Value
	switch event.Kind {
	case hub.Start:
		w.identify(event.Value)
		delta = j.Object(j.Field("role", j.String("assistant")), j.Field("content", j.String("")), j.Field("refusal", j.Null))
	case hub.BlockStart:
		delta, err = w.startBlock(event.Value)
	case hub.Delta:
		delta = w.continueBlock(event.Value)
	case hub.BlockStop:
		delta = w.stopBlock()
	case hub.Finish:
		if refusal := writeDelta("refusal", hub.Explanation(event.Value)); refusal.Len() > 0 {
			emit(w.chunk(writeChoices("delta", refusal, j.Null), j.Null))
		}
		emit(w.chunk(writeChoices("delta", j.Object(), writeFinishReason(event.Value)), j.Null))
		if w.wantsUsage {
			emit(w.chunk(j.Array(), w.usage.Or(writeUsage(event.Value))))
		}
		emit(hub.Frame{Data: "[DONE]"})
	}
	if delta.Len() > 0 {
		emit(w.chunk(writeChoices("delta", delta, j.Null), j.Null))
	}
	return err
}

func (w *writer) chunk(choices, usage j.Value) hub.Frame {
	if !w.wantsUsage {
		usage = j.Value{}
	}
	return hub.Frame{Data: w.completion("chat.completion.chunk", choices, usage).String()}
}

// writeDelta is empty if the value is.
func writeDelta(name string, value j.Value) j.Value {
	return j.Object(j.Field(name, value.OmitEmpty()))
}

func (w *writer) startBlock(block j.Value) (j.Value, error) {
	switch block.Type() {
	case "text":
		w.open.start, w.open.citations = w.characters, block.Get("citations")
		return w.say(block.Get("text")), nil
	case "image":
		return writeDelta("images", j.Array(writeImage(block))), nil
	case "thinking":
		return w.think(block), nil
	case "redacted_thinking":
		return writeDelta("reasoning_details", j.Array(w.detail(block))), nil
	case "tool_use":
		w.calls++
		if w.custom[block.Get("name").Text()] {
			w.open.custom = block
			return j.Value{}, nil
		}
		w.open.awaitsInput = true
		return writeDelta("tool_calls", j.Array(w.call(j.Int(w.calls-1), block, j.String("")))), nil
	}
	return j.Value{}, unknownBlock(block)
}

func (w *writer) continueBlock(delta j.Value) j.Value {
	switch delta.Type() {
	case "text_delta":
		return w.say(delta.Get("text"))
	case "citations_delta":
		w.open.citations = w.open.citations.Append(delta.Get("citation"))
	case "thinking_delta", "signature_delta":
		return w.think(delta)
	case "input_json_delta":
		if fragment := delta.Get("partial_json").OmitEmpty(); w.open.custom.Exists() {
			w.open.input.WriteString(fragment.Text())
		} else if fragment.Exists() {
			w.open.awaitsInput = w.open.awaitsInput && fragment.Blank()
			return w.arguments(fragment)
		}
	}
	return j.Value{}
}

func (w *writer) stopBlock() (delta j.Value) {
	switch {
	case w.open.custom.Exists():
		delta = writeDelta("tool_calls", j.Array(w.call(j.Int(w.calls-1), w.open.custom, j.String(w.open.input.String()))))
	case w.open.citations.Len() > 0:
		delta = writeDelta("annotations", w.annotate(w.open.citations, w.open.start))
	case w.open.awaitsInput:
		delta = w.arguments(j.String("{}"))
	case w.open.signature.Len() > 0:
		delta = writeDelta("reasoning_details", j.Array(w.detail(j.Typed("thinking",
			j.Field("thinking", j.String(w.open.thinking.String())), j.Field("signature", j.String(w.open.signature.String()))))))
	}
	w.open = openBlock{}
	return delta
}

func (w *writer) say(text j.Value) j.Value {
	w.characters += openai.Characters(text)
	return writeDelta("content", text)
}

// think takes a thinking block's start, or one of its deltas.
func (w *writer) think(part j.Value) j.Value {
	w.open.thinking.WriteString(part.Get("thinking").Text())
	w.open.signature.WriteString(part.Get("signature").Text())
	return writeDelta(w.reasoningField, part.Get("thinking"))
}

func (w *writer) arguments(fragment j.Value) j.Value {
	return writeDelta("tool_calls", j.Array(j.Object(
		j.Field("index", j.Int(w.calls-1)), j.Field("function", j.Object(j.Field("arguments", fragment))))))
}
