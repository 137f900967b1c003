// Package relay carries Bedrock's reply to the caller.
package relay

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/envelope"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

const maxReply = 64 << 20

// ErrCallerGone reports that the caller hung up.
var ErrCallerGone = &hub.Error{Status: hub.StatusCallerGone, Type: hub.InvalidRequest, Message: "The caller closed the connection."}

// Relay answers one caller.
type Relay struct {
	Caller   http.ResponseWriter
	Envelope envelope.Envelope
	// RequestID is Bedrock's once it has answered, and until then the gateway's own.
	RequestID string

	// Status is what the caller was sent, and zero until then.
	Status int
	Usage  hub.Usage
	// FirstContent is when a stream's content began.
	FirstContent time.Time
}

// Unary relays a whole reply. Reading it first means that a cut one becomes an error, not half a 200.
func (r *Relay) Unary(ctx context.Context, response *http.Response, dialect hub.Dialect) error {
	var reply strings.Builder
	reply.Grow(int(min(max(response.ContentLength, 0), maxReply)))
	if _, err := io.Copy(&reply, io.LimitReader(response.Body, maxReply+1)); err != nil {
		return broken(ctx, err)
	}
	body := reply.String()
	// An endpoint that is not quite Bedrock's can answer 200 with an UnknownOperationException.
	if len(body) > maxReply || !gjson.Valid(body) || gjson.Get(body, "Output.__type").Exists() {
		return hub.Errorf(http.StatusBadGateway, "The Bedrock endpoint answered 200 with something that is not a model's reply.")
	}
	r.Usage = dialect.ReplyUsage(body)
	return r.JSON([]byte(body))
}

// JSON sends a successful reply.
func (r *Relay) JSON(body []byte) error {
	r.begin(http.StatusOK)
	if envelope.WriteJSON(r.Caller, http.StatusOK, body) != nil {
		return ErrCallerGone
	}
	return nil
}

// Stream relays frames as they arrive.
func (r *Relay) Stream(ctx context.Context, response *http.Response, dialect hub.Dialect) error {
	var (
		progress hub.Progress
		out      []byte
	)
	each := func(frame hub.Frame) error {
		if dialect.WatchFrame(frame, &progress); progress.Err != nil {
			return progress.Err
		}
		out = r.Envelope.AppendFrame(out, frame)
		return nil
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
		case err != nil && progress.Done:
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

// Fail tells the caller of a failure: with a status if none has been sent, else as the stream's last event.
func (r *Relay) Fail(failure *hub.Error) {
	switch {
	case r.Status == 0:
		r.begin(failure.Status)
		r.Status = envelope.WriteError(r.Caller, r.Envelope, failure, r.RequestID)
	case failure != ErrCallerGone:
		_ = r.write(r.Envelope.AppendError(nil, failure, r.RequestID)) // nothing more can be done for this caller
	}
}

func (r *Relay) begin(status int) {
	r.Status = status
	r.Caller.Header().Set(r.Envelope.RequestIDHeader(), r.RequestID)
}

// Interrupted explains a context that has ended: by the reason it was given, or else the caller has hung up.
func Interrupted(ctx context.Context) *hub.Error {
	if failure, ok := errors.AsType[*hub.Error](context.Cause(ctx)); ok {
		return failure
	}
	return ErrCallerGone
}

// broken explains a reply that ended before it was whole.
func broken(ctx context.Context, err error) *hub.Error {
	if failure, ok := errors.AsType[*hub.Error](err); ok {
		return failure
	}
	if ctx.Err() != nil {
		return Interrupted(ctx)
	}
	return hub.Errorf(http.StatusBadGateway, "Bedrock's reply ended before it was complete.").Because(err)
}
