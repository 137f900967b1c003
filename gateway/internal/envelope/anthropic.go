package envelope

import (
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/gateway/internal/sse"
)

// Anthropic is the envelope of the Messages API.
var Anthropic Envelope = anthropic{}

type anthropic struct{}

func (anthropic) RequestIDHeader() string { return "Request-Id" }

func (anthropic) StreamType() string { return sse.ContentType }

func (anthropic) TokenCount(tokens int) []byte {
	return j.Object(j.Field("input_tokens", j.Int(tokens))).Bytes()
}

func (anthropic) Error(failure *apierror.Error, requestID string, _ http.Header) (int, []byte) {
	return failure.Status, anthropicError(failure, requestID).Bytes()
}

func (anthropic) AppendFrame(dst []byte, frame hub.Frame) []byte {
	return sse.Append(dst, frame.Name, frame.Data)
}

var ping = hub.Frame{Name: "ping", Data: `{"type":"ping"}`}

func (a anthropic) AppendPing(dst []byte, _ bool) []byte { return a.AppendFrame(dst, ping) }

func (anthropic) AppendError(dst []byte, failure *apierror.Error, requestID string, _ int) []byte {
	return sse.Append(dst, "error", anthropicError(failure, requestID).String())
}

func anthropicError(failure *apierror.Error, requestID string) j.Value {
	return j.Typed("error",
		j.Field("error", j.Typed(string(failure.Type), j.Field("message", j.String(failure.Message)))),
		j.Field("request_id", j.String(requestID)))
}
