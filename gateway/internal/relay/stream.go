package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// maxHeld bounds the opening events that are held back, and the buffer that a stream keeps between writes.
const maxHeld = 256 << 10

const restingOut = 2 << 10

// Terms are those of one attempt at a stream.
type Terms struct {
	// Idle is how long the upstream may be silent.
	Idle time.Duration
	// Replaceable is set if another target could take over. FirstContent, if set, then limits the wait for content.
	Replaceable  bool
	FirstContent time.Duration
	// Confirm is asked before FirstContent ends an attempt, since only planning shows that a target can take over.
	Confirm func() bool
	// Committing is called when the attempt can no longer be replaced.
	Committing func()
}

// Stream is one attempt at a streamed reply. It holds the opening events back until content follows, so that a
// failure before then can go to another target, or reach the caller as a status.
type Stream struct {
	*Relay
	terms Terms
	plan  *plan.Plan
	abort context.CancelCauseFunc
	timer *time.Timer

	// header is the upstream's, once it has answered.
	header http.Header
	// out is what has not been written yet.
	out                      []byte
	started, heard, heldFrom time.Time
	closed                   bool
}

// Open starts an attempt, before its request is sent. The context ends if the upstream stalls. Close must follow.
func (r *Relay) Open(ctx context.Context, p *plan.Plan, terms Terms) (context.Context, *Stream) {
	now := time.Now()
	s := &Stream{Relay: r, terms: terms, plan: p, started: now, heard: now}
	ctx, s.abort = context.WithCancelCause(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.silentSince.IsZero() {
		r.silentSince = now
	}
	r.allow(writePatience)
	s.timer = time.AfterFunc(s.nextCheck(now), s.check)
	return ctx, s
}

// Close stops the watchdog.
func (s *Stream) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.timer.Stop()
	s.abort(nil)
}

// Copy relays frames as they arrive. It returns the usage reported so far, even with an error.
func (s *Stream) Copy(ctx context.Context, response *http.Response) (meter.Usage, error) {
	var progress hub.Progress
	p := s.plan
	emit := func(frame hub.Frame) { s.out = s.Envelope.AppendFrame(s.out, frame) }
	pass := func(frame hub.Frame) error { emit(frame); return nil }
	if p.Translation != nil {
		copyBedrockHeaders(p.Translation.Header, response.Header)
		pass = p.Translation.Frames(emit)
	}
	each := func(frame hub.Frame) error {
		if p.Dialect == nil {
			progress.Content = true
		} else if p.Dialect.WatchFrame(frame, &progress); progress.Err != nil {
			return upstream.Reword(progress.Err)
		}
		if p.Edit != nil {
			if frame.Data = p.Edit(frame.Data); frame.Data == "" {
				return nil
			}
		}
		err := pass(frame)
		progress.Done = progress.Done && err == nil
		return err
	}
	s.mu.Lock()
	s.header = response.Header
	s.mu.Unlock()

	for frames := upstream.NewStream(response); ; {
		frames.Wait()
		switch err := s.step(ctx, frames, each, &progress); {
		// A model's own format has no success marker that the gateway knows, so a clean end must do.
		case err != nil && progress.Done, p.Dialect == nil && progress.Content && errors.Is(err, io.EOF):
			return progress.Usage, nil
		case err != nil:
			return progress.Usage, broken(ctx, err)
		}
	}
}

// step relays what one read delivered, in one write.
func (s *Stream) step(ctx context.Context, frames *upstream.Stream, each func(hub.Frame) error, progress *hub.Progress) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Content that crosses with the watchdog's verdict must not commit an attempt that has been cancelled.
	if !s.Committed && ctx.Err() != nil {
		return ctx.Err()
	}
	// Frames seldom grow on their way out. A large one that is still arriving needs no room yet.
	s.out = slices.Grow(s.out, min(frames.Buffered(), maxHeld/8))
	err := frames.Each(each)
	if progress.Content && s.FirstContent.IsZero() {
		s.FirstContent = time.Now()
	}
	switch {
	case len(s.out) > 0 && (s.Committed || progress.Content || progress.Done || len(s.out) > maxHeld):
		if gone := s.flush(); gone != nil {
			progress.Done = false
			return gone
		}
		s.heard = s.silentSince // a slow caller is not the upstream's silence
	case len(s.out) > 0 && s.heldFrom.IsZero():
		s.heard = time.Now()
		s.heldFrom = s.heard
		s.timer.Reset(s.nextCheck(s.heard))
	default:
		s.heard = time.Now()
	}
	return err
}

// send leaves the upstream's headers until the first write, so that a replaced attempt leaves none behind.
func (s *Stream) send(frames []byte) error {
	if s.Status == 0 {
		copyBedrockHeaders(s.Caller.Header(), s.header)
	}
	return s.write(frames)
}

func (s *Stream) flush() error {
	if !s.Committed {
		s.Committed = true
		s.terms.Committing()
	}
	err := s.send(s.out)
	// A stream that has gone back to single frames lets go of a burst's buffer.
	if cap(s.out) > maxHeld || cap(s.out) > restingOut && len(s.out) < restingOut/2 {
		s.out = nil
	}
	s.out = s.out[:0]
	return err
}
