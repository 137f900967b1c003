// Package messages is the dialect of Anthropic's Messages API, which InvokeModel speaks for Claude too.
// The hub has the same shape, so there is little to translate.
package messages

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Dialect implements hub.Dialect.
type Dialect struct{}

// Decode implements hub.Dialect.
func (Dialect) Decode(request *hub.Request) (hub.ReplyWriter, error) { return writer{}, lift(request) }

// Encode implements hub.Dialect.
func (Dialect) Encode(request *hub.Request) (rawjson.Value, hub.ReplyReader, error) {
	return request.Body, new(reader), nil
}

// Splice implements hub.Dialect.
func (Dialect) Splice(request *hub.Request, adapt func() error) (rawjson.Value, error) {
	err := lift(request)
	if err == nil {
		err = adapt()
	}
	return request.Body, err
}

// lift collects the betas from the body and from every header line. Bedrock's own routes read only the body, and
// Claude Code sends them another list in the header.
func lift(request *hub.Request) (err error) {
	call := request.Call
	var lines []string
	if call.Invoke == nil {
		lines = call.Header["Anthropic-Beta"]
	}
	request.Body = call.Body
	request.Betas, err = hub.MergeBetas(call.Body.Get("anthropic_beta"), lines)
	return err
}
