// Package ingress knows the routes that callers use, and reads a request on one of them into a hub.Call.
package ingress

import (
	"net/http"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/chat"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/converse"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/messages"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/responses"
	"github.com/outcrop-dev/outcrop/gateway/internal/envelope"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// Operation is what a route is for.
type Operation int

// The operations.
const (
	Unknown Operation = iota
	Infer
	Count
	ListModels
	ListProfiles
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

	dialect hub.Dialect
	stream  bool
}

var paths = map[string]Route{
	"/v1/messages":              {API: "messages", Operation: Infer, Envelope: envelope.Anthropic, dialect: messages.Dialect{}},
	"/v1/messages/count_tokens": {API: "count_tokens", Operation: Count, Envelope: envelope.Anthropic, dialect: messages.Dialect{}},
	"/v1/chat/completions":      {API: "chat", Operation: Infer, Envelope: envelope.Chat, dialect: chat.Dialect{}},
	"/v1/responses":             {API: "responses", Operation: Infer, Envelope: envelope.Responses, dialect: responses.Dialect{}},
	"/v1/models":                {API: "models", Operation: ListModels, Envelope: envelope.Anthropic},
	"/inference-profiles":       {API: "profiles", Operation: ListProfiles, Envelope: envelope.Converse},
	// Claude Code opens its connection with this.
	"/api/hello": {API: "hello", Operation: Hello, Envelope: envelope.Anthropic},
}

// modelOperations follow /model/{id}/.
var modelOperations = map[string]Route{
	"invoke":                      {API: "invoke", Operation: Infer, Envelope: envelope.Invoke, dialect: messages.Dialect{}},
	"invoke-with-response-stream": {API: "invoke", Operation: Infer, Envelope: envelope.Invoke, dialect: messages.Dialect{}, stream: true},
	"converse":                    {API: "converse", Operation: Infer, Envelope: envelope.Converse, dialect: converse.Dialect{}},
	"converse-stream":             {API: "converse", Operation: Infer, Envelope: envelope.Converse, dialect: converse.Dialect{}, stream: true},
	"count-tokens":                {API: "count_tokens", Operation: Count, Envelope: envelope.Invoke},
}

// Match finds the route of a request. With an error it still returns the envelope to report it in.
func Match(r *http.Request) (Route, error) {
	route, method := find(r.URL.Path), http.MethodGet
	// Both vendors' clients list models at one path. Anthropic's always send their version.
	if route.Envelope == envelope.Anthropic && (strings.HasPrefix(r.URL.Path, "/openai/") ||
		route.Operation == ListModels && r.Header["Anthropic-Version"] == nil && !strings.HasPrefix(r.URL.Path, "/anthropic/")) {
		route.Envelope = envelope.Chat
	}
	switch route.Operation {
	case Unknown:
		route.API = "unknown"
		return route, apierror.Errorf(http.StatusNotFound, "Outcrop serves nothing at %.200q.", r.URL.Path)
	case Hello:
		method = r.Method
	case Infer, Count:
		method = http.MethodPost
	}
	if r.Method != method {
		return route, apierror.Errorf(http.StatusMethodNotAllowed, "Use %s for %.200q.", method, r.URL.Path)
	}
	return route, nil
}

// find takes the path unescaped. A model is then all that lies between the fixed parts, however an ARN was written.
func find(path string) Route {
	if rest, found := strings.CutPrefix(path, "/model/"); found {
		slash := strings.LastIndexByte(rest, '/')
		route, found := modelOperations[rest[slash+1:]]
		if !found || slash < 1 {
			return Route{Envelope: envelope.Converse}
		}
		route.Model = rest[:slash]
		return route
	}
	path = strings.TrimPrefix(strings.TrimPrefix(path, "/anthropic"), "/openai")
	if route, found := paths[path]; found {
		return route
	}
	for _, list := range [...]string{"/v1/models", "/inference-profiles"} {
		if name, found := strings.CutPrefix(path, list+"/"); found {
			route := paths[list]
			route.Model = name
			return route
		}
	}
	return Route{Envelope: envelope.Anthropic}
}
