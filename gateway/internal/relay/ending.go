package relay

import (
	"context"
	"io"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

const (
	// trailingWait is for what an upstream sends right behind its success marker: further frames, and the body's end.
	trailingWait = 250 * time.Millisecond
	// An upstream that has not ended its body after a further drainWait, or drainBytes, loses its connection.
	drainWait  = 2 * time.Second
	drainBytes = 64 << 10
)

// relayTrailing follows the success marker, which the caller has already. Nothing that comes now can fail the reply.
func (s *Stream) relayTrailing(frames *upstream.Stream, step func() error) {
	s.detach() // a caller may well hang up at the marker, which should not cost the upstream's connection
	limit := time.NewTimer(trailingWait)
	defer limit.Stop()
	for {
		// Only cancelling its request interrupts a read, and that would close the connection.
		read := make(chan struct{})
		go func() {
			defer close(read)
			frames.Wait()
		}()
		select {
		case <-limit.C:
			s.reading = read
			return
		case <-read:
			if step() != nil {
				return
			}
		}
	}
}

// drain reads a body to its end after the caller has left, since HTTP/1.1 can reuse a connection only then.
func drain(body io.ReadCloser, reading <-chan struct{}, abort context.CancelCauseFunc) {
	defer abort(nil)
	defer body.Close()
	limit := time.AfterFunc(drainWait, func() { abort(nil) })
	defer limit.Stop()
	<-reading
	_, _ = io.CopyN(io.Discard, body, drainBytes) // at worst the connection is not reused
}
