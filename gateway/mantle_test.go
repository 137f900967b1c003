package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	mantleGPT    = "openai.gpt-5.5"
	mantleClaude = "us.anthropic.claude-opus-4-8"
	onMantle     = "endpoint: Mantle"
)

// routeTo sends every name, as it is, to one target.
func routeTo(target, extra string) string {
	return Route("all", `models: ["*"], targets: [{`+target+`}]`+extra)
}

func startTo(target, extra string) *Stack {
	GinkgoHelper()
	return Start(Setup{Objects: []string{routeTo(target, extra)}})
}

var _ = DescribeTable("A model is called at its own path, by the id and signing name of its endpoint", func(target, model, path, id string) {
	stack, service := startTo(target, ""), "bedrock"
	if strings.HasPrefix(path, "/mantle") {
		service = "bedrock-mantle"
	}
	for api := range gistReaders {
		route, body := askAs(api, model, "hi", false)
		served(stack, route, strings.Replace(body, "32000", "2000", 1))
		Expect([]string{stack.Sent().Path, stack.Sent().Service, sent(stack, "model")}).To(Equal([]string{path, service, `"` + id + `"`}), api)
	}
},
	Entry("Claude on Mantle", onMantle, mantleClaude, "/mantle/anthropic/v1/messages", "anthropic.claude-opus-4-8"),
	Entry("a dated Claude on Mantle", onMantle, budgetClaude, "/mantle/anthropic/v1/messages", "anthropic.claude-haiku-4-5"),
	Entry("gpt-oss on Mantle", onMantle, gptOSS, "/mantle/v1/responses", "openai.gpt-oss-120b"),
	Entry("an open model on Mantle", onMantle, "qwen.qwen3-32b", "/mantle/v1/chat/completions", "qwen.qwen3-32b"),
	Entry("GPT-5.5 under Auto", "inferenceProfile: us", "gpt-5.5", "/mantle/openai/v1/responses", mantleGPT),
	Entry("Mythos Preview under Auto", "inferenceProfile: us", "claude-mythos-preview", "/mantle/anthropic/v1/messages", "anthropic.claude-mythos-preview"),
	Entry("Messages with a profile", "protocol: Messages", mantleClaude, "/anthropic/v1/messages", mantleClaude),
	Entry("Responses with a profile", "protocol: Responses", "us.openai.gpt-5.6-sol", "/openai/v1/responses", "us.openai.gpt-5.6-sol"),
	Entry("Chat on Runtime", "protocol: ChatCompletions, endpoint: Runtime", "openai.gpt-oss-120b", "/openai/v1/chat/completions", gptOSS),
)

var _ = Describe("Mantle", func() {
	const countPath, question = messagesPath + "/count_tokens", `{"model":"` + mantleClaude + `","messages":[{"role":"user","content":"hi"}]}`

	It("is not asked for a protocol that the model lacks", func() {
		stack := startTo("protocol: ChatCompletions, "+onMantle, "")
		for _, model := range []string{mantleClaude, mantleGPT} {
			Expect(stack.Post(chatRoute, askChat(model, "hi", ""))).To(refusedNaming("does not speak ChatCompletions"))
		}
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	})

	It("gets Claude's rules, with betas in a header", func() {
		stack := startTo(onMantle, "")
		for path, body := range map[string]string{
			messagesPath:                        ask(mantleClaude, "hi", legacyThinking+`,"temperature":0.3`),
			bedrockPath(mantleClaude, "invoke"): askInvoke("hi", legacyThinking+`,"temperature":0.3,"anthropic_beta":["context-1m-2025-08-07"]`),
		} {
			reply := served(stack, path, body, "Anthropic-Beta: context-1m-2025-08-07")
			Expect(reply.Changes()).To(And(ContainSubstring("thinking=adaptive"), ContainSubstring("dropped=temperature")))
			Expect(sent(stack, "[thinking.type,temperature,anthropic_beta,anthropic_version]")).To(Equal(`["adaptive"]`))
			Expect(stack.Sent().Header.Get("Anthropic-Beta")).To(Equal("context-1m-2025-08-07"))
		}
	})

	It("gets a GPT model's rules, from its own dialect and from another", func() {
		stack := startVia("Auto")
		for path, body := range map[string]string{
			messagesPath:   ask(mantleGPT, "hi", `,"temperature":0.3,"stop_sequences":["END"],"output_config":{"effort":"max"}`),
			chatRoute:      askChat(mantleGPT, "hi", `,"temperature":0.3,"reasoning_effort":"max"`),
			responsesRoute: askResponses(mantleGPT, "hi", `,"temperature":0.3,"reasoning":{"effort":"max"}`),
		} {
			Expect(served(stack, path, body).Changes()).To(And(ContainSubstring("effort=xhigh"), ContainSubstring("dropped=temperature")), path)
			Expect(sent(stack, "[reasoning.effort,temperature]")).To(Equal(`["xhigh"]`), path)
		}
	})

	It("gets Converse's parameters in its own words", func() {
		stack := startTo(onMantle, "")
		const settings = `,"inferenceConfig":{"maxTokens":700,"topP":0.5},"serviceTier":{"type":"flex"}`
		served(stack, bedrockPath(gptOSS, "converse"), askConverse("hi", settings+`,"additionalModelRequestFields":{"reasoning_effort":"low"}`))
		Expect(sent(stack, "[max_output_tokens,top_p,service_tier,reasoning.effort]")).To(Equal(`[700,0.5,"flex","low"]`))
		served(stack, bedrockPath(mantleGPT, "converse"), askConverse("hi", `,"additionalModelRequestFields":{"reasoning":{"effort":"max"}}`))
		Expect(sent(stack, "reasoning.effort")).To(Equal(`"xhigh"`))
		served(stack, bedrockPath("qwen.qwen3-32b", "converse"), askConverse("hi", settings))
		Expect(sent(stack, "[max_completion_tokens,max_tokens,top_p,service_tier]")).To(Equal(`[700,0.5,"flex"]`))
	})

	DescribeTable("is spared a Converse parameter that it has no place for, which is refused by name", func(name, value string) {
		stack := startTo(onMantle, "")
		for _, model := range []string{mantleClaude, mantleGPT, "qwen.qwen3-32b"} {
			Expect(stack.Post(bedrockPath(model, "converse"), askConverse("hi", fmt.Sprintf(",%q:%s", name, value)))).To(refusedNaming(name), model)
		}
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	},
		Entry(nil, "performanceConfig", `{"latency":"optimized"}`),
		Entry(nil, "requestMetadata", `{"team":"search"}`),
		Entry(nil, "promptVariables", `{"city":{"text":"Oslo"}}`),
	)

	Describe("never gets a request that needs a guardrail", func() {
		const required = `, guardrail: {identifier: gr1, version: "3"}`
		headers := []string{"X-Amzn-Bedrock-GuardrailIdentifier: gr1", "X-Amzn-Bedrock-GuardrailVersion: 3"}

		DescribeTable("whoever asks for it", func(route string, headers []string) {
			stack := startTo(onMantle, route)
			for _, model := range []string{mantleClaude, mantleGPT, "qwen.qwen3-32b"} {
				for _, api := range everyCaller {
					path, body := askAs(api, model, "hi", false)
					Expect(stack.Post(path, body, headers...)).To(refusedNaming("guardrail"), "%s to %s", api, model)
				}
				Expect(stack.Post(bedrockPath(model, "converse"), askConverse("hi", `,"guardrailConfig":{"guardrailIdentifier":"gr1","guardrailVersion":"3"}`))).
					To(refusedNaming("guardrail"), model)
			}
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		}, Entry("the route", required, nil), Entry("the caller", "", headers))

		It("and a later target that enforces it does", func() {
			stack := Start(Setup{Objects: []string{Route("all", `models: ["*"], targets: [{`+onMantle+`}, {protocol: ChatCompletions, endpoint: Runtime}]`)}})
			served(stack, chatRoute, askChat(gptOSS, "hi", ""), headers...)
			Expect(stack.Sent().Service).To(Equal("bedrock"))
			Expect(stack.Sent().Header.Get("X-Amzn-Bedrock-GuardrailIdentifier")).To(Equal("gr1"))
		})

		It("even to count it", func() {
			stack := startTo("protocol: Auto", required)
			Expect(stack.Post(countPath, question).Status).To(Equal(501))
			stack.Apply("", routeVia("Auto", ""))
			Expect(stack.Post(countPath, question, headers...).Status).To(Equal(501))
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		})
	})

	DescribeTable("counts the tokens that only it can, as they are then billed", func(target string) {
		stack := startTo(target, "")
		counted := served(stack, countPath, question)
		Expect(stack.Sent().Path).To(Equal("/mantle/anthropic/v1/messages/count_tokens"))
		Expect(counted.Get("input_tokens")).To(Equal(served(stack, messagesPath, ask(mantleClaude, "hi", "")).Get("usage.input_tokens")))
		Expect(served(stack, bedrockPath(mantleClaude, "count-tokens"), `{"input":{"converse":`+askConverse("hi", "")+`}}`).Get("inputTokens")).
			To(Equal(counted.Get("input_tokens")))
		Expect(stack.Post(countPath, strings.Replace(question, mantleClaude, mantleGPT, 1)).Status).To(BeElementOf(400, 501))
	}, Entry(nil, "protocol: Auto"), Entry(nil, "protocol: Converse"), Entry(nil, onMantle))
})

var _ = DescribeTable("Within an OpenAI dialect every other byte is kept, both ways", func(protocol, path, request string) {
	const reply = `{ "id":"x", "future" : [1.50e+3, 9007199254740993, "\u00E9\/"] }`
	stack := Start(Setup{Objects: []string{routeTo("model: openai.gpt-oss-120b, protocol: "+protocol+", "+onMantle, "")},
		Upstream: func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				simulator.ServeHTTP(httptest.NewRecorder(), r)
				fmt.Fprint(w, reply)
			})
		}})
	got := served(stack, path, request)
	Expect(string(stack.Sent().Body)).To(Equal(strings.Replace(request, "alias", "openai.gpt-oss-120b", 1)))
	Expect([]string{got.Body, got.Changes()}).To(Equal([]string{reply, ""}))
},
	Entry("Chat", "ChatCompletions", chatRoute,
		`{"seed":9007199254740993,"model":"alias","messages":[ {"role":"developer", "name":"a","content":"\u00E9\/"} ],"n":2,"top_p":0.50,"future":{"a" : null}}`),
	Entry("Responses", "Responses", responsesRoute,
		`{"store":false,"model":"alias","input":[ {"type":"reasoning", "summary":[],"encrypted_content":"\u00E9\/"} ],"reasoning":{"effort" : "low"},"top_p":0.50,"future":{"a" : null}}`),
)
