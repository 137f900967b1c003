package gateway_test

import (
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	chatRoute, responsesRoute = "/v1/chat/completions", "/v1/responses"

	budgetClaude = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
	citySchema   = `{"type":"object","properties":{"city":{"type":"string"}},"required":["city"],"additionalProperties":false}`
	chatTools    = `,"tools":[{"type":"function","function":{"name":"weather","parameters":` + citySchema + `}},{"type":"function","function":{"name":"clock"}}]`
	weatherTool  = `{"type":"function","name":"weather","parameters":` + citySchema + `}`
	chatFormat   = `,"response_format":{"type":"json_schema","json_schema":{"name":"place","strict":true,"schema":` + citySchema + `}}`
)

// askChat and askResponses are like ask. Later turns follow the prompt, each after a comma.
func askChat(model, prompt, extra string, later ...string) string {
	return fmt.Sprintf(`{"model":%q,"messages":[{"role":"user","content":%q}%s]%s}`, model, prompt, strings.Join(later, ""), extra)
}

func askResponses(model, prompt, extra string, later ...string) string {
	return strings.Replace(askChat(model, prompt, extra, later...), `"messages"`, `"input"`, 1)
}

// askAs is a plain question from one kind of caller.
func askAs(api, model, prompt string, stream bool) (path, body string) {
	extra := map[bool]string{true: streamed}[stream]
	switch api {
	case "chat":
		return chatRoute, askChat(model, prompt, chatStreaming(stream))
	case "responses":
		return responsesRoute, askResponses(model, prompt, extra)
	case "converse":
		return bedrockPath(model, operationOf(viaConverse, stream)), askConverse(prompt, "")
	case "invoke":
		return bedrockPath(model, operationOf(viaInvoke, stream)), askInvoke(prompt, "")
	}
	return messagesPath, ask(model, prompt, extra)
}

func chatStreaming(stream bool) string {
	return map[bool]string{true: streamed + `,"stream_options":{"include_usage":true}`}[stream]
}

// served posts a request that must succeed.
func served(stack *Stack, path, body string, headers ...string) Reply {
	GinkgoHelper()
	reply := stack.Post(path, body, headers...)
	Expect(reply.Status).To(Equal(200), reply.Body)
	return reply
}

// refusedNaming matches a 400 whose body holds a name.
func refusedNaming(name string) OmegaMatcher {
	return And(HaveField("Status", 400), HaveField("Body", ContainSubstring(name)))
}

// eventsAt lists the values at a path in a stream's events.
func eventsAt(reply Reply, path string) (values []string) {
	for _, frame := range gistFrames([]byte(reply.Body)) {
		if value := gjson.Get(frame.Data, path); value.Exists() {
			values = append(values, value.String())
		}
	}
	return values
}

var _ = DescribeTable("A stream has its caller's framing and terminator, whatever the upstream", func(api, contentType, last string) {
	stack := startVia("Auto")
	for _, model := range []string{sonnet46, nova, mantleGPT} {
		path, body := askAs(api, model, "hi", true)
		reply := served(stack, path, body)
		Expect(reply.Header.Get("Content-Type")).To(HavePrefix(contentType), model)
		frames := gistFrames([]byte(reply.Body))
		Expect(frames[len(frames)-1].Name+" "+frames[len(frames)-1].Data).To(HavePrefix(last), model)
	}
},
	Entry("Chat", "chat", "text/event-stream", " [DONE]"),
	Entry("Responses", "responses", "text/event-stream", "response.completed"),
	Entry("Messages", "messages", "text/event-stream", "message_stop"),
	Entry("Converse", "converse", "application/vnd.amazon.eventstream", "metadata"),
	Entry("InvokeModel", "invoke", "application/vnd.amazon.eventstream", "message_stop"),
)

var _ = DescribeTable("A hosted tool is left out when offered, and refused by name when forced", func(path, model, tool, own, force, name string) {
	stack := startVia("Auto")
	write := map[string]func(string) string{
		messagesPath:   func(extra string) string { return ask(model, "hi", extra) },
		responsesRoute: func(extra string) string { return askResponses(model, "hi", extra) },
	}[path]
	for _, tools := range []string{tool, tool + "," + own} {
		reply := served(stack, path, write(`,"tools":[`+tools+`]`))
		Expect(reply.Changes()).To(ContainSubstring("dropped=tool:" + name))
		Expect(string(stack.Sent().Body)).NotTo(ContainSubstring("web_search"))
		Expect(strings.Contains(string(stack.Sent().Body), "weather")).To(Equal(tools != tool))
		Expect(stack.Post(path, write(`,"tools":[`+tools+`],"tool_choice":`+force))).To(refusedNaming(name))
	}
	some := map[string]string{messagesPath: `{"type":"any"}`, responsesRoute: `"required"`}[path]
	Expect(stack.Post(path, write(`,"tools":[`+tool+`],"tool_choice":`+some))).To(refusedNaming(name))
}, func() (entries []TableEntry) {
	for _, model := range []string{sonnet46, nova, mantleGPT} {
		entries = append(entries,
			Entry("from Messages to "+model, messagesPath, model, `{"type":"web_search_20250305","name":"web_search"}`,
				`{"name":"weather","input_schema":`+citySchema+`}`, `{"type":"tool","name":"web_search"}`, "web_search_20250305"),
			Entry("from Responses to "+model, responsesRoute, model, `{"type":"web_search"}`, weatherTool, `{"type":"web_search"}`, "web_search"))
	}
	return entries
}())

var _ = It("The model list suits both vendors' SDKs, and so do its errors", func(ctx SpecContext) {
	stack := Start(Setup{Objects: []string{Route("two", "models: [deep, fast], targets: [{model: "+sonnet46+"}]")}})
	client := openai.NewClient(option.WithBaseURL(stack.URL+"/v1"), option.WithAPIKey(Key), option.WithMaxRetries(0))
	list, err := client.Models.List(ctx)
	Expect(err).NotTo(HaveOccurred())
	Expect(list.Object).To(Equal("list"))
	Expect(list.Data).To(HaveExactElements(HaveField("ID", "deep"), HaveField("ID", "fast")))
	Expect(client.Models.Get(ctx, "fast")).To(And(HaveField("Object", BeEquivalentTo("model")), HaveField("OwnedBy", "outcrop")))
	_, err = client.Models.Get(ctx, "slow")
	Expect(err).To(And(HaveField("StatusCode", 404), HaveField("Code", "model_not_found")))

	theirs, err := anthropicClient(stack).Models.List(ctx, anthropic.ModelListParams{})
	Expect(err).NotTo(HaveOccurred())
	Expect(theirs.Data).To(HaveExactElements(HaveField("DisplayName", "deep"), HaveField("DisplayName", "fast")))
	Expect(theirs.RawJSON()).NotTo(ContainSubstring(`"object"`))
})
