package upstream

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/eventstream"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/sse"
)

const (
	// maxFrame is the event stream format's own limit on a payload, and room for headers.
	maxFrame = 25 << 20
	// A stream waits with restingSize bytes of buffer, which grows to burstSize while reads fill it.
	restingSize = 2 << 10
	burstSize   = 32 << 10
)

// Stream reads the frames of a streamed reply.
type Stream struct {
	body io.Reader
	// next decodes the frame at the start of some bytes, and returns a size of zero if it is not whole.
	next func([]byte) (hub.Frame, int, error)
	// pending is what has been read of frames that are not yet whole.
	pending []byte
	// These describe the last read.
	filled, small bool
	readErr       error
}

// NewStream starts reading a successful response.
func NewStream(response *http.Response) *Stream {
	s := &Stream{body: response.Body, next: nextFrame, pending: make([]byte, 0, restingSize)}
	if strings.HasPrefix(response.Header.Get("Content-Type"), sse.ContentType) {
		s.next = nextEvent
	}
	return s
}

// Wait waits for bytes once.
func (s *Stream) Wait() {
	switch size := cap(s.pending); {
	case len(s.pending) == size || s.filled && size < burstSize:
		s.pending = append(make([]byte, 0, max(2*size, burstSize)), s.pending...)
	case !s.filled && size > restingSize && len(s.pending) == 0 && (s.small || size > burstSize):
		s.pending = make([]byte, 0, restingSize)
	}
	var n int
	n, s.readErr = s.body.Read(s.pending[len(s.pending):cap(s.pending)])
	s.pending = s.pending[:len(s.pending)+n]
	s.filled, s.small = len(s.pending) == cap(s.pending), n < restingSize/2
}

// Buffered is how many bytes are waiting for Each.
func (s *Stream) Buffered() int { return len(s.pending) }

// Each passes on every frame that is whole, so that a burst costs one write to the caller and no frame waits for a
// later one. At a clean end it returns io.EOF.
func (s *Stream) Each(each func(hub.Frame) error) error {
	data := s.pending
	rest := data
	for {
		frame, size, err := s.next(rest)
		if err == nil && frame.Data != "" {
			err = each(frame)
		}
		if err != nil {
			return err
		}
		if size == 0 {
			break
		}
		rest = rest[size:]
	}
	if len(rest) < len(data) {
		s.pending = append(data[:0], rest...)
	}
	if errors.Is(s.readErr, io.EOF) && len(rest) > 0 {
		return io.ErrUnexpectedEOF
	}
	return s.readErr
}

// nextEvent names an event by its type if it has no name, as Mantle's Responses events have none.
func nextEvent(data []byte) (hub.Frame, int, error) {
	event, size, err := sse.Next(data, maxFrame)
	frame := hub.Frame{Name: string(event.Name), Data: string(event.Data)}
	if frame.Name == "" {
		frame.Name = gjson.Get(frame.Data, "type").Str
	}
	return frame, size, err
}

func nextFrame(data []byte) (hub.Frame, int, error) {
	frame, size, err := eventstream.Next(data, maxFrame)
	switch {
	case size == 0:
		return hub.Frame{}, 0, err
	case string(frame.MessageType) != "event":
		return hub.Frame{}, 0, exceptionOf(string(frame.Name), string(frame.Payload))
	case string(frame.Name) != "chunk":
		return hub.Frame{Name: string(frame.Name), Data: string(frame.Payload)}, size, nil
	}
	// The payload and the event are only read, and the first not beyond this call.
	encoded := gjson.Get(view(frame.Payload), "bytes").Str
	event, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return hub.Frame{}, 0, fmt.Errorf("a chunk is not base64: %w", err)
	}
	return hub.Frame{Name: gjson.Get(view(event), "type").Str, Data: view(event)}, size, nil
}

func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
