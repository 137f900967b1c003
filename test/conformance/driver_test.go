package conformance

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"

	. "github.com/onsi/gomega"
)

// driver is one conversation through a vendor's SDK. It keeps the history as an application would.
type driver interface {
	// send answers the calls of the last reply, if any, and gets the next reply.
	send(ctx context.Context, results []result) (reply, error)
	// failure reads the SDK's own error type. The status is 0 for any other error.
	failure(err error) (status int, message string)
}

// opening is how a conversation starts.
type opening struct {
	url, model, prompt               string
	upstream                         Upstream
	client                           *http.Client
	stream                           bool
	tools, reasoning, image, schemas bool
	returnsDetails                   bool
}

type reply struct {
	text, reasoning string
	calls           []call
	stop            stop
	input, output   int64
}

type stop string

const (
	finished stop = "finished"
	calling  stop = "calling"
)

// stopOf leaves an unexpected reason as it is, for the failure's message.
func stopOf[T ~string](reason, whenFinished, whenCalling T) stop {
	switch reason {
	case whenFinished:
		return finished
	case whenCalling:
		return calling
	}
	return stop(reason)
}

type call struct{ id, name, arguments string }

type result struct{ id, text string }

var drivers = map[Ingress]func(opening) driver{
	Messages: newMessages, InvokeModel: newInvoke, Converse: newConverse, Chat: newChat, Responses: newResponses,
}

const (
	system    = "Answer as a geologist would."
	effort    = "low"
	maxTokens = 4096
	pixel     = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	pixelURL  = "data:image/png;base64," + pixel
)

var (
	toolNames  = []string{"weather", "altitude"}
	properties = map[string]any{"place": map[string]any{"type": "string"}}
	required   = []string{"place"}
	// schema serves for the tools' input and for structured output.
	schema = map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
)

func pixelBytes() []byte { return must(base64.StdEncoding.DecodeString(pixel)) }

func schemaText() string { return string(must(json.Marshal(schema))) }

func must[T any](value T, err error) T {
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return value
}

func (o opening) toolNames() []string {
	if o.tools {
		return toolNames
	}
	return nil
}
