// Package relay carries Bedrock's reply to the caller.
package relay

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/envelope"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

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

// JSON sends a successful reply.
func (r *Relay) JSON(body []byte) error {
	r.begin(http.StatusOK)
	if envelope.WriteJSON(r.Caller, http.StatusOK, body) != nil {
		return ErrCallerGone
	}
	return nil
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

// copyBedrockHeaders passes on what Bedrock says of a reply: token counts, latency, tier.
func copyBedrockHeaders(to, from http.Header) {
	for name, values := range from {
		if strings.HasPrefix(name, "X-Amzn-Bedrock-") {
			to[name] = values
		}
	}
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
