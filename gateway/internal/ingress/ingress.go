// Package ingress knows the routes that callers use, and reads a request on one of them into a hub.Call.
package ingress

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/messages"
	"github.com/outcrop-dev/outcrop/gateway/internal/envelope"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Limits on a request.
const (
	MaxBody      = 32 << 20
	maxModelName = 2048
)

// Operation is what a route is for.
type Operation int

// The operations.
const (
	Unknown Operation = iota
	Infer
	ListModels
	Hello
)

// Route is a path that the gateway serves.
type Route struct {
	// API names the route in logs and metrics.
	API       string
	Operation Operation
	Envelope  envelope.Envelope
	// Model is the model or profile that the path names, if it does.
	Model string

	method  string
	dialect hub.Dialect
}

// Match finds the route of a request. With an error it still returns the envelope to report it in.
func Match(r *http.Request) (Route, error) {
	route := find(r.URL.Path)
	switch {
	case route.Operation == Unknown:
		return route, hub.Errorf(http.StatusNotFound, "Outcrop serves nothing at %.200q.", r.URL.Path)
	case route.method != "" && route.method != r.Method:
		return route, hub.Errorf(http.StatusMethodNotAllowed, "Use %s for %.200q.", route.method, r.URL.Path)
	}
	return route, nil
}

func find(path string) Route {
	path = strings.TrimPrefix(path, "/anthropic")
	switch model, named := strings.CutPrefix(path, "/v1/models/"); {
	case path == "/v1/messages":
		return Route{API: "messages", Operation: Infer, Envelope: envelope.Anthropic, method: http.MethodPost, dialect: messages.Dialect{}}
	case path == "/v1/models":
		return Route{API: "models", Operation: ListModels, Envelope: envelope.Anthropic, method: http.MethodGet}
	case named:
		return Route{API: "models", Operation: ListModels, Envelope: envelope.Anthropic, method: http.MethodGet, Model: model}
	case path == "/api/hello": // Claude Code opens its connection with this
		return Route{API: "hello", Operation: Hello, Envelope: envelope.Anthropic}
	}
	return Route{API: "unknown", Envelope: envelope.Anthropic}
}

// ErrTooLarge refuses a body over MaxBody.
var ErrTooLarge = hub.Errorf(http.StatusRequestEntityTooLarge, "The request body is over the gateway's limit of %d MiB.", MaxBody>>20)

// Call reads a request's body. The call keeps the bytes.
func (r Route) Call(header http.Header, body []byte) (*hub.Call, error) {
	if len(body) > MaxBody {
		return nil, ErrTooLarge
	}
	if encoding := header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, hub.Errorf(http.StatusUnsupportedMediaType, "Content-Encoding %.40q is not supported; send the body uncompressed.", encoding)
	}
	parsed, err := rawjson.Parse(bytes.TrimPrefix(body, []byte("\uFEFF")))
	if err != nil {
		return nil, hub.Invalid("The request body is not valid JSON: %.300v", err)
	}
	model, stream := parsed.Get("model"), parsed.Get("stream")
	switch {
	case parsed.Kind() != rawjson.KindObject:
		return nil, hub.Invalid("The request body must be a JSON object.")
	case model.Blank() || len(model.Text()) > maxModelName:
		return nil, hub.Invalid("model: a name of 1 to %d characters is required", maxModelName)
	case stream.Present() && stream.Kind() != rawjson.KindBool:
		return nil, hub.Invalid("stream: must be true or false")
	}
	return &hub.Call{Dialect: r.dialect, Model: strings.Clone(model.Text()), Stream: stream.True(), Header: header, Body: parsed}, nil
}
