// Package hub is the vocabulary that the rest of the gateway shares: a request and a reply shaped like Anthropic's
// Messages API, whose leaves are the caller's own bytes. Each dialect translates to and from it, and each model
// rule is written against it.
package hub

import (
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Call is a caller's request as it arrived. Nothing changes it.
type Call struct {
	Dialect Dialect
	// Model is the name that the caller asked for.
	Model  string
	Stream bool
	Header http.Header
	Body   rawjson.Value
}

// Request is a call in the Messages shape, on its way to one destination.
type Request struct {
	Body    rawjson.Value
	Betas   []string
	Changes Changes
}

// Set replaces a top-level field of the body; an absent value removes it.
func (r *Request) Set(name string, value rawjson.Value) { r.Body = r.Body.Set(name, value) }

// Dialect is one way to write requests and replies, whatever envelope carries them.
type Dialect interface {
	// DecodeRequest gives a call the Messages shape.
	DecodeRequest(call *Call) (*Request, error)
	// WatchFrame notes what a frame of a streamed reply says about the stream.
	WatchFrame(frame Frame, progress *Progress)
	// ReplyUsage reads the token counts of a whole reply.
	ReplyUsage(reply string) Usage
}
