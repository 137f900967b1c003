package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A request's settings", func() {
	const (
		bodyOptions = `"guardrailConfig":{"guardrailIdentifier":"gr1","guardrailVersion":"3","trace":"enabled"},` +
			`"performanceConfig":{"latency":"optimized"},"serviceTier":{"type":"flex"},"requestMetadata":{"team":"search"}`
		required = `, guardrail: {identifier: gr1, version: "3"}`
	)
	headerOptions := []string{
		"X-Amzn-Bedrock-GuardrailIdentifier: gr1", "X-Amzn-Bedrock-GuardrailVersion: 3", "X-Amzn-Bedrock-Trace: ENABLED",
		"X-Amzn-Bedrock-PerformanceConfig-Latency: optimized", "X-Amzn-Bedrock-Service-Tier: flex", `X-Amzn-Bedrock-Request-Metadata: {"team":"search"}`,
	}
	conversePath, invokePath := bedrockPath(sonnet46, "converse"), bedrockPath(sonnet46, "invoke")

	DescribeTable("cap the output", func(protocol, route, extra, want string) {
		stack := Start(Setup{Objects: []string{routeVia(protocol, route)}})
		reply := stack.Post(conversePath, askConverse("hi", extra))
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(sent(stack, "max_tokens") + sent(stack, "inferenceConfig.maxTokens")).To(Equal(want))
	},
		Entry("at the caller's cap on InvokeModel", viaInvoke, ", defaultMaxTokens: 5000", `,"inferenceConfig":{"maxTokens":700}`, "700"),
		Entry("at the caller's cap on Converse", viaConverse, ", defaultMaxTokens: 5000", `,"inferenceConfig":{"maxTokens":700}`, "700"),
		Entry("not at all on Converse", viaConverse, ", defaultMaxTokens: 5000", "", ""),
		Entry("on Converse if its default is below the budget", viaConverse, ", defaultMaxTokens: 5000", `,"additionalModelRequestFields":{`+legacyThinking[1:]+`}`, "13000"),
		Entry("at the route's default", viaInvoke, ", defaultMaxTokens: 5000", "", "5000"),
		Entry("at the model's maximum", viaInvoke, "", "", "128000"),
		Entry("above the thinking budget", viaInvoke, ", defaultMaxTokens: 5000", `,"additionalModelRequestFields":{`+legacyThinking[1:]+`}`, "13000"),
	)

	It("go from Converse to InvokeModel's fields and headers, and no Converse key leaks", func() {
		stack := startVia(viaInvoke)
		reply := stack.Post(conversePath, askConverse("hi", `,"inferenceConfig":{"maxTokens":700,"topP":0.5,"stopSequences":["END"]},`+
			`"additionalModelRequestFields":{"top_k":40,"anthropic_beta":["context-1m-2025-08-07"]},"additionalModelResponseFieldPaths":["/stop_reason"],`+bodyOptions))
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(stack.Sent().Body).To(MatchJSON(`{"anthropic_version":"bedrock-2023-05-31","anthropic_beta":["context-1m-2025-08-07"],
			"messages":[{"role":"user","content":[{"type":"text","text":"hi"}]}],"max_tokens":700,"top_p":0.5,"top_k":40,"stop_sequences":["END"]}`))
		for _, line := range headerOptions {
			name, value, _ := strings.Cut(line, ": ")
			Expect(stack.Sent().Header.Get(name)).To(Equal(value), name)
		}
		Expect(reply.Get("additionalModelResponseFields")).To(MatchJSON(`{"stop_reason":"end_turn"}`))
	})

	It("go from InvokeModel's fields and headers to Converse, and no Anthropic key leaks", func() {
		stack := startVia(viaConverse)
		reply := stack.Post(invokePath, askInvoke("hi", `,"temperature":0.5,"top_k":40,"anthropic_beta":["context-1m-2025-08-07"]`), headerOptions...)
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(stack.Sent().Body).To(MatchJSON(askConverse("hi", `,"inferenceConfig":{"maxTokens":32000,"temperature":0.5},`+
			`"additionalModelRequestFields":{"top_k":40,"anthropic_beta":["context-1m-2025-08-07"]},`+bodyOptions)))
	})

	DescribeTable("are refused by name where the other protocol has no place for them", func(protocol, path, body, name string) {
		stack := startVia(protocol)
		reply := stack.Post(path, body)
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("message")).To(ContainSubstring(name))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	},
		Entry(nil, viaInvoke, conversePath, askConverse("hi", `,"promptVariables":{"a":{"text":"b"}}`), "promptVariables"),
		Entry(nil, viaInvoke, conversePath, askConverse("hi", `,"inferenceConfig":{"topK":4}`), "topK"),
		Entry(nil, viaInvoke, conversePath, `{"messages":[{"role":"user","content":[{"video":{"format":"mp4","source":{"bytes":"AAEC"}}}]}]}`, "video"),
		Entry(nil, viaConverse, invokePath, `{"anthropic_version":"bedrock-2023-05-31","max_tokens":9,"messages":[{"role":"user","content":[{"type":"hologram"}]}]}`, "hologram"),
	)

	eachUpstream(func(protocol string, stream bool) {
		It("get the route's guardrail from every kind of caller, and cannot swap it", func() {
			stack := Start(Setup{Objects: []string{routeVia(protocol, required)}})
			for path, body := range map[string]string{
				messagesPath: ask(sonnet46, "hi", map[bool]string{true: streamed}[stream]),
				bedrockPath(sonnet46, operationOf(viaInvoke, stream)):   askInvoke("hi", ""),
				bedrockPath(sonnet46, operationOf(viaConverse, stream)): askConverse("hi", ""),
			} {
				Expect(stack.Post(path, body).Status).To(Equal(200), path)
				if header := stack.Sent().Header; protocol == viaInvoke {
					Expect(header.Get("X-Amzn-Bedrock-GuardrailIdentifier") + " " + header.Get("X-Amzn-Bedrock-GuardrailVersion")).To(Equal("gr1 3"))
				} else {
					Expect(sent(stack, "guardrailConfig")).To(MatchJSON(`{"guardrailIdentifier":"gr1","guardrailVersion":"3"}`))
				}
				Expect(stack.Post(path, body, "X-Amzn-Bedrock-GuardrailIdentifier: lax", "X-Amzn-Bedrock-GuardrailVersion: 1").Status).To(Equal(400), path)
			}
			Expect(stack.Simulator.Requests()).To(HaveLen(3))
		})

		It("tell a Converse caller that the guardrail intervened", func(ctx SpecContext) {
			stack := Start(Setup{Objects: []string{routeVia(protocol, required)}})
			out, err := Converse(ctx, stack.Bedrock(Key), converseParams(sonnet46, "SIM_guardrail_END"), stream)
			Expect(err).NotTo(HaveOccurred())
			Expect(out.StopReason).To(BeEquivalentTo("guardrail_intervened"))
		})
	})

	Describe("from Converse to Converse", func() {
		const thinking = `{"type":"enabled","budget_tokens":8000}`
		const messages = "[ {\"content\":[{\"text\":\"caf\\u00e9 <\\/b>\"} ,\n{\"guardContent\":{\"text\":{\"text\":\"x\"}}}], \"role\":\"user\"} ]"
		const tools = `{"tools":[ {"toolSpec":{"inputSchema":{"json":{"type":"object", "properties":{"z":{"maximum":1.0e3},"a":{}}}},"name":"t"}} ]}`
		const body = `{ "toolConfig":` + tools + `, "messages" : ` + messages + `,"inferenceConfig":{ "maxTokens":9000},"additionalModelRequestFields":{"thinking":` + thinking + "}}\n"

		It("keep every byte when no rule applies", func() {
			stack := startVia(viaConverse)
			Expect(stack.Post(conversePath, body).Status).To(Equal(200))
			Expect(strings.TrimSpace(string(stack.Sent().Body))).To(Equal(strings.TrimSpace(body)))
		})

		It("keep every value's bytes and place outside a change", func() {
			stack := startVia(viaConverse)
			Expect(stack.Post(bedrockPath(opus56, "converse"), body).Status).To(Equal(200))
			Expect(sent(stack, "@keys")).To(Equal(`["toolConfig","messages","inferenceConfig","additionalModelRequestFields"]`))
			Expect(sent(stack, "messages")).To(Equal(messages))
			Expect(sent(stack, "toolConfig")).To(Equal(tools))
			Expect(sent(stack, "additionalModelRequestFields.thinking")).To(MatchJSON(`{"type":"adaptive","display":"summarized"}`))
		})
	})
})
