// Package replies_test checks that a reply means to its caller what it meant to the model.
package replies_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestReplies(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Replies")
}

// bench is a gateway before an upstream that answers as a spec tells it to. A model's name is its protocol.
type bench struct {
	*gatewaytest.Stack
	status int
	whole  string
	// frames are written as in a gatewaytest.Script for Converse, and are the data of each event otherwise.
	frames []string
}

// start takes the facts of the model, in YAML flow style.
func start(facts string) *bench {
	b := &bench{status: http.StatusOK}
	objects := []string{gatewaytest.Object("ModelProfile", "widget", "models: [acme.widget], "+facts),
		gatewaytest.Route("invoke", "models: [InvokeModel], targets: [{model: us.anthropic.claude-sonnet-4-6}]"),
		gatewaytest.Route("stored", "models: [Stored], allowStore: true, targets: [{model: acme.widget, protocol: Responses}]")}
	for _, protocol := range []string{"Converse", "ChatCompletions", "Responses"} {
		objects = append(objects, gatewaytest.Route(strings.ToLower(protocol), fmt.Sprintf("models: [%s], targets: [{model: acme.widget, protocol: %[1]s}]", protocol)))
	}
	b.Stack = gatewaytest.Start(gatewaytest.Setup{Objects: objects, Upstream: func(http.Handler) http.Handler { return b }})
	return b
}

func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case b.status == http.StatusOK && strings.HasSuffix(r.URL.Path, "-stream"):
		for _, frame := range b.frames {
			if strings.Contains(r.URL.Path, "invoke") {
				frame = "chunk " + frame
			}
			_, _ = w.Write(gatewaytest.Frame(frame))
		}
	case b.status == http.StatusOK && gjson.GetBytes(body, "stream").Bool():
		w.Header().Set("Content-Type", "text/event-stream")
		for _, frame := range b.frames {
			_, _ = fmt.Fprintf(w, "data: %s\n\n", frame)
		}
	default:
		w.WriteHeader(b.status)
		_, _ = io.WriteString(w, b.whole)
	}
}

var callers = []string{"Messages", "Chat", "Responses", "Converse"}

// call greets a model in a caller's dialect. More is further fields, each after a comma.
func (b *bench) call(caller, model string, stream bool, more ...string) gatewaytest.Reply {
	GinkgoHelper()
	rest := fmt.Sprintf(`"model":%q,"stream":%t%s}`, model, stream, strings.Join(more, ""))
	switch caller {
	case "Messages":
		return b.Post("/v1/messages", `{"max_tokens":99,"messages":[{"role":"user","content":"Hello"}],`+rest)
	case "Chat":
		return b.Post("/v1/chat/completions", `{"messages":[{"role":"user","content":"Hello"}],`+rest)
	case "Responses":
		return b.Post("/v1/responses", `{"input":"Hello",`+rest)
	}
	path := "/model/" + model + "/converse"
	if stream {
		path += "-stream"
	}
	return b.Post(path, `{"messages":[{"role":"user","content":[{"text":"Hello"}]}]}`)
}

// events is a stream of any envelope, as one JSON list.
func events(reply gatewaytest.Reply) gatewaytest.Reply {
	GinkgoHelper()
	Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
	var all []string
	if strings.HasPrefix(reply.Header.Get("Content-Type"), "text/event-stream") {
		for line := range strings.Lines(reply.Body) {
			if data, found := strings.CutPrefix(line, "data: "); found && gjson.Valid(data) {
				all = append(all, data)
			}
		}
	} else {
		for wire := bytes.NewBufferString(reply.Body); wire.Len() > 0; {
			message, err := eventstream.NewDecoder().Decode(wire, nil)
			Expect(err).NotTo(HaveOccurred())
			if chunk, _ := base64.StdEncoding.DecodeString(gjson.GetBytes(message.Payload, "bytes").Str); len(chunk) > 0 {
				message.Payload = chunk
			}
			all = append(all, string(message.Payload))
		}
	}
	reply.Body = "[" + strings.Join(all, ",") + "]"
	return reply
}

// joined is the text at a path of each event.
func joined(stream gatewaytest.Reply, path string) (text string) {
	for _, event := range stream.List("@this") {
		text += event.Get(path).String()
	}
	return text
}

func converseReply(content, reason string) string {
	return `{"output":{"message":{"role":"assistant","content":[` + content + `]}},"stopReason":"` + reason + `","usage":{"inputTokens":3,"outputTokens":2,"totalTokens":5},"metrics":{"latencyMs":4321}}`
}

func converseStream(reason string, frames ...string) []string {
	return append(append([]string{`messageStart {"role":"assistant"}`}, frames...), `contentBlockStop {"contentBlockIndex":0}`,
		`messageStop {"stopReason":"`+reason+`"}`, `metadata {"usage":{"inputTokens":3,"outputTokens":2,"totalTokens":5},"metrics":{"latencyMs":4321}}`)
}

func converseDelta(delta string) string {
	return `contentBlockDelta {"contentBlockIndex":0,"delta":` + delta + `}`
}

func chatReply(message, reason string) string {
	return `{"id":"up-1","system_fingerprint":"fp","choices":[{"index":0,"finish_reason":"` + reason + `","message":` + message + `}]}`
}

func chatStream(reason string, deltas ...string) (frames []string) {
	for _, delta := range deltas {
		frames = append(frames, `{"id":"up-1","choices":[{"index":0,"delta":`+delta+`}]}`)
	}
	return append(frames, `{"id":"up-1","choices":[{"index":0,"delta":{},"finish_reason":"`+reason+`"}]}`, "[DONE]")
}

func responsesReply(items ...string) string {
	return `{"id":"resp_1","object":"response","status":"completed","output":[` + strings.Join(items, ",") + `],"usage":{"input_tokens":3,"output_tokens":2}}`
}

func responsesStream(items ...string) []string {
	frames := []string{`{"type":"response.created","response":{"id":"resp_1","object":"response","output":[]}}`}
	for i, item := range items {
		for _, step := range []string{"added", "done"} {
			frames = append(frames, fmt.Sprintf(`{"type":"response.output_item.%s","output_index":%d,"item":%s}`, step, i, item))
		}
	}
	return append(frames, `{"type":"response.completed","response":`+responsesReply(items...)+`}`)
}

func messagesReply(content, ending string) string {
	return `{"id":"msg_1","type":"message","role":"assistant","content":[` + content + `],` + ending + `,"usage":{"input_tokens":3,"output_tokens":9,"output_tokens_details":{"thinking_tokens":7}}}`
}

func messagesStream(block, ending string) []string {
	return []string{`{"type":"message_start","message":{"id":"msg_1","content":[],"usage":{"input_tokens":3}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`, `{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{` + ending + `},"usage":{"output_tokens":9}}`, `{"type":"message_stop"}`}
}
