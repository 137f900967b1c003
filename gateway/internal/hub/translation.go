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
	Editors []ReplyEditor
	Writer  ReplyWriter
	// Header holds the upstream's X-Amzn-Bedrock-* response headers once it has answered, and goes to the caller.
	// Readers add what their dialect says in the body, and writers may read it.
	Header http.Header
	// Held is an estimate of the memory that the reader and the writer have kept of a stream so far.
	Held int64
}

// Reply translates a whole reply.
func (t *Translation) Reply(body string) ([]byte, error) {
	reply, err := t.read(body)
	if err != nil {
		return nil, err
	}
	if len(t.Editors) > 0 {
		gathered := gatherer{message: reply}
		if err := streamOf(reply, t.edited(gathered.add)); err != nil {
			return nil, err
		}
		reply = gathered.message
	}
	reply, err = t.Writer.WriteReply(reply)
	return reply.Bytes(), err
}

// Replay translates a whole reply into the frames of a stream.
func (t *Translation) Replay(body string, emit func(Frame)) error {
	reply, err := t.read(body)
	if err != nil {
		return err
	}
	return streamOf(reply, t.edited(func(event Event) error { return t.Writer.WriteEvent(event, emit) }))
}

func (t *Translation) read(body string) (rawjson.Value, error) {
	reply, err := ParseUpstream(body)
	if err == nil {
		reply, err = t.Reader.ReadReply(reply)
	}
	if err != nil {
		return reply, err
	}
	for _, filter := range t.Filters {
		reply = filter.FilterReply(reply)
	}
	return reply, nil
}

// Frames returns a function that translates each frame of a stream into any number of the caller's.
func (t *Translation) Frames(emit func(Frame)) func(Frame) error {
	var written bool
	write := t.edited(func(event Event) error {
		written = true
		t.hold(event)
		return t.Writer.WriteEvent(event, emit)
	})
	filter := func(event Event) error {
		for _, filter := range t.Filters {
			event = filter.FilterEvent(event)
			if event.Kind == 0 {
				return nil
			}
		}
		return write(event)
	}
	return func(frame Frame) error {
		written = false
		err := t.Reader.ReadFrame(frame, filter)
		if !written {
			t.Held += int64(len(frame.Data)) // the reader or an editor may be keeping it for later
		}
		return err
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
