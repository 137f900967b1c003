package callers_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestCallers(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Fitting models, for every caller")
}

const (
	messages  = "/v1/messages"
	chat      = "/v1/chat/completions"
	responses = "/v1/responses"

	hi = `"messages":[{"role":"user","content":"hi"}]`
)

// refusing answers 400 to any body in which a gjson path finds something, and passes others to the simulator.
func refusing(path, message string) func(http.Handler) http.Handler {
	return func(simulator http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if gjson.GetBytes(body, path).Exists() {
				http.Error(w, `{"message":"`+message+`"}`, http.StatusBadRequest)
				return
			}
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			simulator.ServeHTTP(w, r)
		})
	}
}

var _ = DescribeTable("An unmended refusal is counted under a name that no caller chose", func(asked, label string) {
	stack := Start(Setup{
		Objects:  []string{Route("all", `models: ["*", us.acme.listed-1], targets: [{}]`)},
		Upstream: refusing("messages", "The body is odd."),
	})
	Expect(stack.Post(chat, `{"model":"`+asked+`",`+hi+`}`).Status).To(Equal(http.StatusBadRequest))
	Expect(stack.Admin("/metrics").Body).To(And(
		ContainSubstring(`outcrop_unmended_refusals_total{model="`+label+`"`), Not(ContainSubstring("merger"))))
},
	Entry(nil, "acme.merger-plan", "*"),
	Entry(nil, "us.acme.listed-1", "acme.listed-1"),
	Entry(nil, "us.amazon.nova-pro-v1:0", "amazon.nova-pro"),
)

// serving routes the name m to a target. Facts, if any, hold for every model.
func serving(target, facts string, upstream func(http.Handler) http.Handler) *Stack {
	objects := []string{Route("m", "models: [m], targets: [{"+target+"}]")}
	if facts != "" {
		objects = append(objects, Object("ModelProfile", "facts", `models: ["*"], `+facts))
	}
	return Start(Setup{Objects: objects, Upstream: upstream})
}

func served(stack *Stack, path, body string) Reply {
	GinkgoHelper()
	reply := stack.Post(path, body)
	Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
	return reply
}

const (
	gpt     = "model: openai.gpt-5.5"
	gptChat = "model: us.openai.gpt-5.6-sol, protocol: ChatCompletions"
)

func converseHistory(input string) string {
	return `{"messages":[{"role":"user","content":[{"text":"hi"}]},` +
		`{"role":"assistant","content":[{"toolUse":{"toolUseId":"call00001","name":"look","input":` + input + `}}]},` +
		`{"role":"user","content":[{"toolResult":{"toolUseId":"call00001","content":[{"text":"done"}]}}]}]}`
}

var _ = It("replays a Converse stream whose only tool is the stand-in for its history", func() {
	stack := serving(`model: "us.meta.llama4-maverick-17b-instruct-v1:0"`, "", nil)
	reply := served(stack, "/model/m/converse-stream", converseHistory("{}"))
	Expect(reply.Changes()).To(And(ContainSubstring("reshaped=stream"), ContainSubstring("added=toolConfig")))
	Expect(reply.Body).To(ContainSubstring("messageStop"))
})

var _ = It("learns to leave out what a Responses upstream refuses by name", func() {
	stack := serving(gpt, "", refusing("include", "Unsupported parameter: 'include'."))
	served(stack, responses, `{"model":"m","input":"hi","reasoning":{"mode":"standard"}}`)
	Expect(served(stack, chat, `{"model":"m",`+hi+`}`).Changes()).NotTo(ContainSubstring("dropped"))
})

var _ = DescribeTable("A refused field is not put back after the body is fitted", func(target, field, path, fields string, lost bool) {
	stack := serving(target, "fields: {"+field+": Refused}", nil)
	changes := served(stack, path, `{"model":"m",`+fields+`}`).Changes()
	Expect(gjson.GetBytes(stack.Sent().Body, field).Exists()).To(BeFalse())
	Expect(strings.Contains(changes, "dropped="+field)).To(Equal(lost), changes)
},
	Entry(nil, gptChat, "stream_options", chat, hi+`,"stream":true`, false),
	Entry(nil, gptChat, "stream_options", chat, hi+`,"stream":true,"stream_options":{"include_usage":true}`, true),
	Entry(nil, gptChat, "stream_options", messages, hi+`,"stream":true,"max_tokens":99`, false),
	Entry(nil, gpt, "include", responses, `"input":"hi"`, false),
	Entry(nil, gpt, "include", chat, hi, false),
	Entry(nil, gptChat, "service_tier", responses, `"input":"hi","service_tier":"flex"`, true),
)

var _ = DescribeTable("A replayed call whose input was cut is translated", func(target string) {
	stack := serving(target, "", nil)
	for path, body := range map[string]string{
		"/model/m/converse": converseHistory(`"{\"shelf\":"`),
		messages: `{"model":"m","max_tokens":99,"messages":[{"role":"user","content":"hi"},` +
			`{"role":"assistant","content":[{"type":"tool_use","id":"call00001","name":"look","input":"{\"shelf\":"}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"call00001","content":"done"}]}]}`,
	} {
		Expect(served(stack, path, body).Changes()).To(ContainSubstring("reshaped=tool_input"))
		Expect(string(stack.Sent().Body)).To(MatchRegexp(`invalid_arguments\W+shelf`))
	}
}, Entry(nil, gpt), Entry(nil, gptChat), Entry(nil, `model: "us.amazon.nova-pro-v1:0"`))

var _ = It("A cap of 0 is raised once InvokeModel refuses it", func() {
	reply := Start(Setup{}).Post(messages, `{"model":"claude-sonnet-4-6","max_tokens":0,`+hi+`}`)
	Expect(reply.Status).To(Equal(200), reply.Body)
	Expect(reply.Header.Get("X-Outcrop-Changes")).To(ContainSubstring("max_tokens=1"))
})
