package meaning_test

import (
	"bufio"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// simulated serves every model under its own id, and Claude on Converse as claude-converse.
func simulated(objects ...string) *gatewaytest.Stack {
	return gatewaytest.Start(gatewaytest.Setup{Objects: append(objects,
		gatewaytest.Route("all", `models: ["*"], targets: [{}]`),
		gatewaytest.Route("converse", `models: [claude-converse], targets: [{model: us.anthropic.claude-opus-4-7, protocol: Converse}]`))})
}

const (
	opus   = "us.anthropic.claude-opus-5-6"
	haiku  = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
	nova   = "us.amazon.nova-2-lite-v1:0"
	gpt    = "us.openai.gpt-5.6-sol"
	gptOSS = "openai.gpt-oss-120b-1:0"
	llama  = "us.meta.llama4-maverick-17b-instruct-v1:0"
)

var _ = DescribeTable("The simulator takes, at the first try,",
	func(caller, model string, request ask, change string) {
		stack := simulated()
		got := call(stack, caller, model, request)
		Expect(got.Status).To(Equal(http.StatusOK), got.Body)
		Expect(got.Changes()).To(ContainSubstring(change))
		Expect(stack.Simulator.Requests()).To(HaveLen(1))
	},
	Entry("Claude Code's cap, on Nova", "Messages", "us.amazon.nova-pro-v1:0", ask{limit: "32000"}, "max_tokens=10000"),
	Entry("a cap of 1, on GPT", "Messages", gpt, ask{limit: "1"}, "max_tokens=16"),
	Entry("a cap of 1, on Mantle", "Messages", "openai.gpt-5.5", ask{limit: "1"}, "max_tokens=16"),
	Entry("a cap of 1, on Grok", "Messages", "us.xai.grok-4.6", ask{limit: "1"}, "max_tokens=16"),
	Entry("a cap of 1, on Kimi", "Messages", "global.moonshotai.kimi-k3", ask{limit: "1"}, "max_tokens=16"),
	Entry("a cap of 0, on Converse", "Messages", "claude-converse", ask{limit: "0"}, "max_tokens=1"),
	Entry("no cap, for Claude on Converse", "ChatCompletions", "claude-converse", ask{}, "max_tokens=128000"),
	Entry("a stop, on Qwen", "ChatCompletions", "qwen.qwen3-235b-a22b-2507-v1:0", ask{stops: `["\nResult:"]`}, "reshaped=stop_sequences"),
	Entry("a stop, on DeepSeek", "Converse", "deepseek.v3-v1:0", ask{stops: `["\nResult:"]`}, "reshaped=stop_sequences"),
	Entry("a blank stop, on Claude", "ChatCompletions", opus, ask{stops: `["\n"]`}, "reshaped=stop_sequences"),
	Entry("tools in a stream, on Llama", "ChatCompletions", llama, ask{stream: true, tools: true}, "reshaped=stream"),
	Entry("a forced tool, on Sonnet 5", "ChatCompletions", "us.anthropic.claude-sonnet-5", ask{tools: true, choice: "look"}, "thinking=disabled"),
	Entry("a forced tool beside thinking, on Sonnet 5", "Messages", "us.anthropic.claude-sonnet-5",
		ask{tools: true, choice: "any", extra: `"thinking":{"type":"adaptive"}`}, "dropped=thinking"),
	Entry("structured output from Messages, on Opus 4.7", "Messages", "us.anthropic.claude-opus-4-7", ask{format: "true"}, "reshaped=structured_output"),
)

var _ = It("A replayed stream fails over like any other", func() {
	stack := simulated(gatewaytest.Route("two", `models: [two], targets: [{model: "`+llama+`"}, {model: "us.meta.llama4-scout-17b-instruct-v1:0", priority: 1}]`))
	stack.Simulator.Inject(bedrocksim.FaultThrottle)
	got := call(stack, "Messages", "two", ask{stream: true, tools: true})
	Expect(got.stop).NotTo(BeEmpty(), got.Body)
	Expect(stack.Sent().Path).To(And(ContainSubstring("scout"), HaveSuffix("/converse")))
})

var _ = It("A replayed stream is kept alive by pings while the model works", func(ctx SpecContext) {
	stack := simulated()
	stack.Simulator.Inject(bedrocksim.FaultStall)
	path, body := ask{stream: true, tools: true}.render("Messages", llama)
	line, err := bufio.NewReader(stack.Open(ctx, http.MethodPost, path, body).Body).ReadString('\n')
	Expect(err).NotTo(HaveOccurred())
	Expect(line).To(Or(ContainSubstring("ping"), HavePrefix(":")))
	Expect(stack.Sent().Path).To(HaveSuffix("/converse"))
}, NodeTimeout(2*time.Minute))

var _ = Describe("A ThinkingPolicy", func() {
	check := func(effort, caller, model string, request ask, path, want string) {
		GinkgoHelper()
		stack := simulated(gatewaytest.Object("ThinkingPolicy", "policy", "effort: "+effort))
		got := call(stack, caller, model, request)
		Expect(got.Status).To(Equal(http.StatusOK), got.Body)
		Expect(gjson.GetBytes(stack.Sent().Body, path).String()).To(Equal(want), string(stack.Sent().Body))
	}
	const own = "additionalModelRequestFields."
	additional := func(fields string) ask {
		return ask{limit: "20000", extra: `"additionalModelRequestFields":{` + fields + `}`}
	}
	budget := ask{limit: "32000", extra: `"thinking":{"type":"enabled","budget_tokens":31999}`}

	DescribeTable("holds every request to its ceiling", check,
		Entry("an effort", "{ceiling: medium}", "Messages", opus, ask{extra: `"output_config":{"effort":"max"}`}, "output_config.effort", "medium"),
		Entry("a lower one stays", "{ceiling: medium}", "Messages", opus, ask{extra: `"output_config":{"effort":"low"}`}, "output_config.effort", "low"),
		Entry("a word that is no level", "{ceiling: medium}", "Messages", opus, ask{extra: `"output_config":{"effort":"ultra"}`}, "output_config.effort", "medium"),
		Entry("a budget", "{ceiling: medium}", "Messages", haiku, budget, "thinking.budget_tokens", "8192"),
		Entry("a budget that becomes an effort", "{ceiling: low}", "Messages", opus, budget, "output_config.effort", "low"),
		Entry("an effort that becomes a budget", "{ceiling: low}", "ChatCompletions", haiku, ask{extra: `"reasoning_effort":"high"`}, "thinking.budget_tokens", "2048"),
		Entry("a model that thinks harder unasked", "{ceiling: low}", "Responses", opus, ask{}, "output_config.effort", "low"),
		Entry("a model that does not think unasked", "{ceiling: low}", "Messages", nova, ask{}, own+"reasoningConfig", ""),
		Entry("an excepted model", "{ceiling: low}, exceptModels: [haiku]", "Messages", haiku, budget, "thinking.budget_tokens", "2048"),
		Entry("Claude on Converse", "{ceiling: low}", "Converse", "claude-converse", additional(`"output_config":{"effort":"max"}`), own+"output_config.effort", "low"),
		Entry("Nova's own field", "{ceiling: low}", "Converse", nova, additional(`"reasoningConfig":{"type":"enabled","maxReasoningEffort":"medium"}`), own+"reasoningConfig.maxReasoningEffort", "low"),
		Entry("gpt-oss's own field", "{ceiling: low}", "Converse", gptOSS, additional(`"reasoning_effort":"high"`), own+"reasoning_effort", "low"),
		Entry("gpt-oss, unasked", "{ceiling: low}", "Converse", gptOSS, ask{}, own+"reasoning_effort", "low"),
		Entry("a model with no level low enough", "{ceiling: low}", "Converse", "deepseek.v3-v1:0", additional(`"reasoning_config":"high"`), own+"reasoning_config", ""),
		Entry("Responses to Responses", "{ceiling: medium}", "Responses", "openai.gpt-5.5", ask{extra: `"reasoning":{"effort":"xhigh"}`}, "reasoning.effort", "medium"),
		Entry("its own default", "{ceiling: low, default: high}", "Messages", opus, ask{}, "output_config.effort", "low"),
	)

	DescribeTable("gives its default to a request that says nothing", check,
		Entry("Claude", "{default: low}", "ChatCompletions", opus, ask{}, "output_config.effort", "low"),
		Entry("not over the caller's", "{default: low}", "Messages", opus, ask{extra: `"output_config":{"effort":"high"}`}, "output_config.effort", "high"),
		Entry("as a budget", "{default: low}", "Messages", haiku, ask{limit: "8000"}, "thinking.budget_tokens", "2048"),
		Entry("no budget beside a forced tool", "{default: low}", "Messages", haiku, ask{tools: true, choice: "any"}, "thinking", ""),
		Entry("Nova, on Converse", "{default: low}", "Converse", nova, ask{}, own+"reasoningConfig.maxReasoningEffort", "low"),
		Entry("GPT", "{default: none}", "Responses", "openai.gpt-5.5", ask{}, "reasoning.effort", "none"),
		Entry("not a model without reasoning", "{default: low}", "Messages", llama, ask{}, "additionalModelRequestFields", ""),
	)

	It("bounds a message's own effort, and a body in a model's own format", func() {
		stack := simulated(gatewaytest.Object("ThinkingPolicy", "policy", "effort: {ceiling: low}"))
		stack.Post("/v1/messages", `{"model":"`+opus+`","max_tokens":99,"messages":[{"role":"user","content":"Hi"},`+
			`{"role":"system","content":"Think.","output_config":{"effort":"max"}}]}`)
		Expect(string(stack.Sent().Body)).To(And(ContainSubstring(`"effort":"low"`), Not(ContainSubstring(`"effort":"max"`))))

		for _, effort := range []string{"", `,"reasoning_effort":"high"`} {
			reply := stack.Post("/model/"+gptOSS+"/invoke", `{"messages": []`+effort+`}`)
			Expect(reply.Changes()).To(Equal("effort=low"))
			Expect(stack.Sent().Body).To(MatchJSON(`{"messages":[],"reasoning_effort":"low"}`))
		}
	})
})

var _ = DescribeTable("A target's service tier takes the place of the caller's",
	func(target, caller, extra string, tier func(bedrocksim.Request) string) {
		stack := simulated(gatewaytest.Route("flex", "models: [flex], targets: [{serviceTier: flex, "+target+"}]"))
		Expect(call(stack, caller, "flex", ask{extra: extra}).Changes()).To(ContainSubstring("added=service_tier:flex"))
		Expect(tier(stack.Sent())).To(Equal("flex"))
	},
	Entry("InvokeModel", "model: "+opus, "ChatCompletions", `"service_tier":"priority"`, tierHeader),
	Entry("Messages", "protocol: Messages, model: "+opus, "Messages", "", tierHeader),
	Entry("Converse", `model: "`+nova+`"`, "Converse", `"serviceTier":{"type":"priority"}`, tierAt("serviceTier.type")),
	Entry("Responses", "model: openai.gpt-5.5", "Responses", `"service_tier":"priority"`, tierAt("service_tier")),
	Entry("ChatCompletions", `protocol: ChatCompletions, model: "`+gptOSS+`"`, "Messages", "", tierAt("service_tier")),
)

func tierHeader(sent bedrocksim.Request) string {
	return sent.Header.Get("X-Amzn-Bedrock-Service-Tier")
}

func tierAt(path string) func(bedrocksim.Request) string {
	return func(sent bedrocksim.Request) string { return gjson.GetBytes(sent.Body, path).Str }
}
