package shape_test

import (
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestShape(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Shapes")
}

// The callers' dialects.
const (
	messages  = "/v1/messages"
	converse  = "/model/m/converse"
	chat      = "/v1/chat/completions"
	responses = "/v1/responses"
)

// Targets, as in a ModelRoute.
const (
	opus          = "model: us.anthropic.claude-opus-5-5"
	haiku         = "model: us.anthropic.claude-haiku-4-5"
	haikuConverse = haiku + ", protocol: Converse"
	nova          = `model: "us.amazon.nova-2-lite-v1:0"`
	llama         = `model: "us.meta.llama4-maverick-17b-instruct-v1:0"`
	mistral       = `model: "mistral.mistral-large-2407-v1:0"`
	gptConverse   = "model: us.openai.gpt-5.6-sol, protocol: Converse"
	gptChat       = "model: us.openai.gpt-5.6-sol, protocol: ChatCompletions"
	gpt           = "model: openai.gpt-5.5"
)

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// start serves the name m from a target. Facts, if any, hold for every model of the specs.
func start(target, facts string) *gatewaytest.Stack {
	GinkgoHelper()
	objects := []string{gatewaytest.Route("m", "models: [m], targets: [{"+target+"}]")}
	if facts != "" {
		objects = append(objects, gatewaytest.Object("ModelProfile", "facts",
			`models: ["anthropic.*", "amazon.*", "meta.*", "mistral.*", "openai.*"], `+facts))
	}
	return gatewaytest.Start(gatewaytest.Setup{Objects: objects})
}

func post(s *gatewaytest.Stack, dialect, fields string) gatewaytest.Reply {
	GinkgoHelper()
	switch dialect {
	case messages:
		fields = `"model":"m","max_tokens":64,` + fields
	case chat, responses:
		fields = `"model":"m",` + fields
	}
	return s.Post(dialect, "{"+strings.ReplaceAll(fields, "$PNG", png)+"}")
}

// serve demands that the simulator take a request at the first try, and returns what it got.
func serve(s *gatewaytest.Stack, dialect, fields string) (sent gjson.Result, changes string) {
	GinkgoHelper()
	before := len(s.Simulator.Requests())
	reply := post(s, dialect, fields)
	Expect(reply.Status).To(Equal(200), "%s\nfor %s", reply.Body, fields)
	Expect(s.Simulator.Requests()).To(HaveLen(before+1), fields)
	changes, err := url.PathUnescape(reply.Changes())
	Expect(err).NotTo(HaveOccurred())
	return gjson.ParseBytes(s.Sent().Body), changes
}

// fits checks a disclosed change, and pairs of a gjson path and the JSON that the upstream got there.
func fits(target, facts, dialect, fields, change string, pairs ...string) {
	sent, changes := serve(start(target, facts), dialect, fields)
	Expect(changes).To(ContainSubstring(change))
	for i := 0; i < len(pairs); i += 2 {
		if got := sent.Get(pairs[i]); pairs[i+1] == "" {
			Expect(got.Exists()).To(BeFalse(), "%s in %s", pairs[i], sent.Raw)
		} else {
			Expect(got.Raw).To(MatchJSON(pairs[i+1]), "%s in %s", pairs[i], sent.Raw)
		}
	}
}

// Pieces of requests, by dialect.
const (
	hi         = `{"role":"user","content":"hi"}`
	hiConverse = `{"role":"user","content":[{"text":"hi"}]}`
	marker     = `"cache_control":{"type":"ephemeral"}`
	point      = `{"cachePoint":{"type":"default"}}`

	messagesTools  = `"tools":[{"name":"look","input_schema":{"type":"object"}}]`
	converseTools  = `"toolConfig":{"tools":[{"toolSpec":{"name":"look","inputSchema":{"json":{"type":"object"}}}}]}`
	chatTools      = `"tools":[{"type":"function","function":{"name":"look","parameters":{"type":"object"}}}]`
	responsesTools = `"tools":[{"type":"function","name":"look","strict":false,"parameters":{"type":"object"}}]`

	messagesCall  = `{"role":"assistant","content":[{"type":"tool_use","id":"call00001","name":"look","input":{}}]}`
	converseCall  = `{"role":"assistant","content":[{"toolUse":{"toolUseId":"call00001","name":"look","input":{}}}]}`
	chatCall      = `{"role":"assistant","tool_calls":[{"type":"function","id":"call00001","function":{"name":"look","arguments":"{}"}}]}`
	responsesCall = `{"type":"function_call","call_id":"call00001","name":"look","arguments":"{}"}`

	messagesImage = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"$PNG"}}`
	converseImage = `{"image":{"format":"png","source":{"bytes":"$PNG"}}}`
	imageResult   = messagesTools + `,"messages":[` + hi + `,` + messagesCall +
		`,{"role":"user","content":[{"type":"tool_result","tool_use_id":"call00001","content":[` + messagesImage + `]}]}]`
)
