package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// Stream relays frames as they arrive.
func (r *Relay) Stream(ctx context.Context, response *http.Response, p *plan.Plan) error {
	var (
		progress hub.Progress
		out      []byte
	)
	emit := func(frame hub.Frame) { out = r.Envelope.AppendFrame(out, frame) }
	pass := func(frame hub.Frame) error { emit(frame); return nil }
	if copyBedrockHeaders(r.Caller.Header(), response.Header); p.Translation != nil {
		copyBedrockHeaders(p.Translation.Header, response.Header)
		pass = p.Translation.Frames(emit)
	}
	each := func(frame hub.Frame) error {
		if p.Dialect == nil {
			progress.Content = true
		} else if p.Dialect.WatchFrame(frame, &progress); progress.Err != nil {
			return progress.Err
		}
		if p.Edit != nil {
			frame.Data = p.Edit(frame.Data)
		}
		err := pass(frame)
		progress.Done = progress.Done && err == nil
		return err
	}
	for stream := upstream.NewStream(response); ; out = out[:0] {
		err := stream.Read(each)
		r.Usage = progress.Usage
		if progress.Content && r.FirstContent.IsZero() {
			r.FirstContent = time.Now()
		}
		if len(out) > 0 && r.write(out) != nil {
			return ErrCallerGone
		}
		switch {
		// A model's own format has no success marker that the gateway knows, so a clean end must do.
		case err != nil && progress.Done, p.Dialect == nil && progress.Content && errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return broken(ctx, err)
		}
	}
}

func (r *Relay) write(frames []byte) error {
	if r.Status == 0 {
		r.begin(http.StatusOK)
		r.Caller.Header().Set("Content-Type", r.Envelope.StreamType())
		r.Caller.Header().Set("Cache-Control", "no-cache")
		r.Caller.Header().Set("X-Accel-Buffering", "no") // or an nginx ingress holds the events back
	}
	if _, err := r.Caller.Write(frames); err != nil {
		return err
	}
	return http.NewResponseController(r.Caller).Flush()
}
