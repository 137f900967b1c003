package responses

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// openBlock is the block being streamed. The closing events repeat all that its deltas said.
type openBlock struct {
	block, source, id j.Value
	// kind is the item's type.
	kind            string
	text, signature joinedText
}

// joinedText joins JSON strings in memory of its own, without decoding them.
type joinedText []byte

func (t *joinedText) add(text j.Value) {
	if text.Kind() == j.KindString {
		literal := text.String()
		*t = append(*t, literal[1:len(literal)-1]...)
	}
}

func (t *joinedText) value() j.Value {
	text, _ := j.ParseString(`"` + string(*t) + `"`) // each piece was a valid string
	return text
}

// eventSender numbers and sends the events that one step of the reply gives.
type eventSender struct {
	*writer
	emit func(hub.Frame)
}

var (
	emptyText    = j.String("")
	firstContent = j.Field("content_index", j.Int(0))
	firstSummary = j.Field("summary_index", j.Int(0))
	noLogprobs   = j.Field("logprobs", j.Array())
)

func (w *writer) WriteEvent(event hub.Event, emit func(hub.Frame)) error {
	switch s := (eventSender{w, emit}); event.Kind {
	case hub.Start:
		w.identify(event.Value)
		response := j.Field("response", w.response("in_progress", j.Null, j.Null))
		s.send("response.created", response)
		s.send("response.in_progress", response)
	case hub.BlockStart:
		return s.start(detach(event.Value))
	case hub.Delta:
		s.delta(event.Value)
	case hub.BlockStop:
		return s.stop()
	case hub.Finish:
		if refusal := hub.Explanation(event.Value); refusal.Exists() {
			s.refuse(refusal)
		}
		response := w.finished(event.Value)
		s.send("response."+response.Get("status").Text(), j.Field("response", response))
	}
	return nil
}

func (s eventSender) send(name string, fields ...j.Member) {
	all := append(make([]j.Member, 0, 8), j.Field("type", j.String(name)), j.Field("sequence_number", j.Int(s.sequence)))
	s.sequence++
	s.emit(hub.Frame{Name: name, Data: j.Object(append(all, fields...)...).String()})
}

func (s eventSender) index() j.Member { return j.Field("output_index", j.Int(len(s.output))) }

// within sends an event about the open item.
func (s eventSender) within(name string, fields ...j.Member) {
	s.send(name, append(append(make([]j.Member, 0, 6), j.Field("item_id", s.open.id), s.index()), fields...)...)
}

func (s eventSender) start(block j.Value) error {
	source := s.original.itemOf(block)
	item, err := s.item(block, source, emptyText)
	if err != nil {
		return err
	}
	s.open = openBlock{block: block, source: source, id: item.Get("id"), kind: item.Type()}
	s.open.signature.add(block.Get("signature"))
	if s.waitsForInput() {
		return nil
	}
	item = item.Delete("encrypted_content", "result")
	if s.open.kind != "reasoning" {
		item = item.Set("status", j.String("in_progress"))
	}
	if s.open.kind == "message" {
		item = item.Set("content", j.Array())
	}
	s.send("response.output_item.added", s.index(), j.Field("item", item))
	if s.open.kind == "message" {
		s.within("response.content_part.added", firstContent, j.Field("part", textPart(emptyText)))
	}
	return nil
}

// waitsForInput reports whether the open item is a built-in tool's call. Clients read its input from its first event.
func (s eventSender) waitsForInput() bool {
	return s.open.block.Type() == "tool_use" && s.origins[s.open.block.Get("name").Text()].builtin
}

func (s eventSender) delta(delta j.Value) {
	switch delta.Type() {
	case "text_delta":
		s.grow(delta.Get("text"))
	case "thinking_delta":
		s.grow(delta.Get("thinking"))
	case "input_json_delta":
		s.grow(delta.Get("partial_json"))
	case "citations_delta":
		s.open.block = s.open.block.Set("citations", s.open.block.Get("citations").Append(detach(delta.Get("citation"))))
	case "signature_delta":
		s.open.signature.add(delta.Get("signature"))
	}
}

// grow adds to the open item. A custom tool's input is inside JSON, so it waits for the block's end.
func (s eventSender) grow(text j.Value) {
	if !text.OmitEmpty().Exists() {
		return
	}
	switch delta := j.Field("delta", text); s.open.kind {
	case "message":
		s.within("response.output_text.delta", firstContent, delta, noLogprobs)
	case "reasoning":
		if len(s.open.text) == 0 {
			s.within("response.reasoning_summary_part.added", firstSummary, j.Field("part", summaryPart(emptyText)))
		}
		s.within("response.reasoning_summary_text.delta", firstSummary, delta)
	case "function_call":
		s.within("response.function_call_arguments.delta", delta)
	}
	s.open.text.add(text)
}

func (s eventSender) stop() error {
	block, text := s.open.block, s.open.text.value()
	switch block.Type() {
	case "text":
		block = block.Set("text", text)
	case "thinking":
		block = block.Set("thinking", text)
		if len(s.open.signature) > 0 {
			block = block.Set("signature", s.open.signature.value())
		}
	case "tool_use":
		if text.Blank() {
			s.grow(j.String("{}"))
			text = s.open.text.value()
		}
	}
	item, err := s.item(block, s.open.source, text)
	if err != nil {
		return err
	}
	if s.waitsForInput() {
		s.send("response.output_item.added", s.index(), j.Field("item", item.Set("status", j.String("in_progress"))))
	}
	switch s.open.kind {
	case "message":
		part := item.Get("content").At(0)
		for i, annotation := range part.Get("annotations").Items() {
			s.within("response.output_text.annotation.added", firstContent, j.Field("annotation_index", j.Int(i)), j.Field("annotation", annotation))
		}
		s.within("response.output_text.done", firstContent, j.Field("text", text), noLogprobs)
		s.within("response.content_part.done", firstContent, j.Field("part", part))
	case "reasoning":
		if len(s.open.text) > 0 {
			s.within("response.reasoning_summary_text.done", firstSummary, j.Field("text", text))
			s.within("response.reasoning_summary_part.done", firstSummary, j.Field("part", summaryPart(text)))
		}
	case "function_call":
		s.within("response.function_call_arguments.done", j.Field("name", item.Get("name")), j.Field("arguments", text))
	case "custom_tool_call":
		s.within("response.custom_tool_call_input.delta", j.Field("delta", item.Get("input")))
		s.within("response.custom_tool_call_input.done", j.Field("input", item.Get("input")))
	}
	s.done(item)
	return nil
}

func (s eventSender) done(item j.Value) {
	s.send("response.output_item.done", s.index(), j.Field("item", item))
	s.output, s.open = append(s.output, item), openBlock{}
}

// refuse sends the model's explanation as an item of its own.
func (s eventSender) refuse(text j.Value) {
	if s.open.id.Exists() {
		// The refusal broke off a block. Its item keeps its place, but is never done, or a client would run a call.
		broken, _ := s.item(s.open.block, s.open.source, emptyText) // it could be written at its start
		s.output = append(s.output, broken.Set("status", j.String("incomplete")))
	}
	item := s.message(refusalPart(text))
	s.open = openBlock{id: item.Get("id")}
	s.send("response.output_item.added", s.index(), j.Field("item", item.Set("status", j.String("in_progress")).Set("content", j.Array())))
	s.within("response.content_part.added", firstContent, j.Field("part", refusalPart(emptyText)))
	s.within("response.refusal.delta", firstContent, j.Field("delta", text))
	s.within("response.refusal.done", firstContent, j.Field("refusal", text))
	s.within("response.content_part.done", firstContent, j.Field("part", refusalPart(text)))
	s.done(item)
}
