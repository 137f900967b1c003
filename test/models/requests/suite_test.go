// Package requests_test checks that what a vendor's API allows reaches the model.
package requests_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestRequests(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Requests")
}

// Targets.
const (
	claude         = `{model: us.anthropic.claude-sonnet-4-6}`
	claudeInvoke   = `{model: us.anthropic.claude-sonnet-4-6, protocol: InvokeModel}`
	claudeConverse = `{model: us.anthropic.claude-sonnet-4-6, protocol: Converse}`
	nova           = `{model: us.amazon.nova-pro-v1:0}`
	gpt            = `{model: openai.gpt-5.6-sol, endpoint: Mantle, protocol: Responses}`
	gptChat        = `{model: us.openai.gpt-5.6-sol, protocol: ChatCompletions}`
)

const (
	messagesPath  = "/v1/messages"
	chatPath      = "/v1/chat/completions"
	responsesPath = "/v1/responses"
	conversePath  = "/model/m/converse"

	pdf = "JVBERi0xLjQK"
)

// bench is a gateway that serves the name m by one target.
type bench struct{ *gatewaytest.Stack }

func serve(target string, upstream ...func(http.Handler) http.Handler) bench {
	setup := gatewaytest.Setup{Objects: []string{gatewaytest.Route("m", "models: [m], targets: ["+target+"]")}}
	if len(upstream) > 0 {
		setup.Upstream = upstream[0]
	}
	return bench{gatewaytest.Start(setup)}
}

// post sends the fields of a body, with the others that its API demands.
func (b bench) post(path, fields string) gatewaytest.Reply {
	GinkgoHelper()
	if path == messagesPath {
		fields = `"max_tokens":2000,` + fields
	}
	if path != conversePath {
		fields = `"model":"m",` + fields
	}
	return b.Post(path, "{"+fields+"}")
}

// served is post for a request that must succeed.
func (b bench) served(path, fields string) gatewaytest.Reply {
	GinkgoHelper()
	reply := b.post(path, fields)
	Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
	return reply
}

// sent is the JSON text at a gjson path of what last went upstream.
func (b bench) sent(path string) string { return gjson.GetBytes(b.Sent().Body, path).Raw }

// events is a stream of server-sent events, as one JSON list.
func events(reply gatewaytest.Reply) gatewaytest.Reply {
	var all []string
	for line := range strings.Lines(reply.Body) {
		if data, found := strings.CutPrefix(line, "data: "); found {
			all = append(all, data)
		}
	}
	reply.Body = "[" + strings.Join(all, ",") + "]"
	return reply
}

const usage = `"usage":{"inputTokens":3,"outputTokens":2,"totalTokens":5},"metrics":{"latencyMs":1}`

func converseReply(content, reason string) string {
	return `{"output":{"message":{"role":"assistant","content":[` + content + `]}},"stopReason":"` + reason + `",` + usage + `}`
}

func converseStream(reason string, frames ...string) []string {
	return append(append([]string{`messageStart {"role":"assistant"}`}, frames...), `messageStop {"stopReason":"`+reason+`"}`, `metadata {`+usage+`}`)
}
