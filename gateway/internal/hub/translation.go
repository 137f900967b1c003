package hub

import (
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// ReplyFilter undoes in a reply what was done to its request.
type ReplyFilter interface {
	FilterReply(message rawjson.Value) rawjson.Value
	// FilterEvent returns the zero Event to leave one out.
	FilterEvent(event Event) Event
}

// Translation carries one reply from the upstream's dialect to the caller's.
type Translation struct {
	Reader  ReplyReader
	Filters []ReplyFilter
	Writer  ReplyWriter
	// Header holds the upstream's X-Amzn-Bedrock-* response headers once it has answered, and goes to the caller.
	// Readers add what their dialect says in the body, and writers may read it.
	Header http.Header
	// Held is an estimate of the memory that the reader and the writer have kept of a stream so far.
	Held int64
}

// Reply translates a whole reply.
func (t *Translation) Reply(body string) ([]byte, error) {
	reply, err := ParseUpstream(body)
	if err == nil {
		reply, err = t.Reader.ReadReply(reply)
	}
	if err != nil {
		return nil, err
	}
	for _, filter := range t.Filters {
		reply = filter.FilterReply(reply)
	}
	reply, err = t.Writer.WriteReply(reply)
	return reply.Bytes(), err
}

// Frames returns a function that translates each frame of a stream into any number of the caller's.
func (t *Translation) Frames(emit func(Frame)) func(Frame) error {
	write := func(event Event) error {
		for _, filter := range t.Filters {
			if event = filter.FilterEvent(event); event.Kind == 0 {
				return nil
			}
		}
		t.hold(event)
		return t.Writer.WriteEvent(event, emit)
	}
	if len(t.Filters) > 0 {
		write = spellEmptyInput(write)
	}
	var events int
	count := func(event Event) error {
		events++
		return write(event)
	}
	return func(frame Frame) error {
		events = 0
		err := t.Reader.ReadFrame(frame, count)
		if events == 0 {
			t.Held += int64(len(frame.Data)) // the reader may be keeping it until its block's turn
		}
		return err
	}
}

// spellEmptyInput streams {} for a call with no input, since a filter may turn the call into text and can add no event.
func spellEmptyInput(write func(Event) error) func(Event) error {
	var empty bool
	return func(event Event) error {
		switch {
		case event.Kind == BlockStart:
			empty = event.Value.Type() == "tool_use"
		case empty && event.Kind == Delta:
			empty = event.Value.Get("partial_json").Blank()
		case empty && event.Kind == BlockStop:
			delta := rawjson.Typed("input_json_delta", rawjson.Field("partial_json", rawjson.String("{}")))
			if err := write(Event{Kind: Delta, Index: event.Index, Value: delta}); err != nil {
				return err
			}
		}
		return write(event)
	}
}

// ParseUpstream parses a reply or a frame.
func ParseUpstream(text string) (rawjson.Value, error) {
	value, err := rawjson.ParseString(text)
	if err != nil {
		return value, apierror.Untranslatable("it is not valid JSON")
	}
	return value, nil
}
