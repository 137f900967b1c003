package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	adaptiveThinking = `,"thinking":{"type":"adaptive"}`
	disabledThinking = `,"thinking":{"type":"disabled"}`
	schemaFormat     = `"format":{"type":"json_schema","schema":{"type":"object","additionalProperties":false}}`
	hiTurn           = `{"role":"user","content":"hi"}`
	inAdditional     = "additionalModelRequestFields."
)

func withEffort(level string) string { return `,"output_config":{"effort":"` + level + `"}` }

// withClock declares the tool "clock"; extra holds further fields, each after a comma.
func withClock(extra string) string {
	return `,"tools":[{"name":"clock","input_schema":{"type":"object"}` + extra + `}]`
}

func withCap(body, tokens string) string { return strings.Replace(body, "32000", tokens, 1) }

// usRouteVia serves short names and ids under the us profile, over one protocol.
func usRouteVia(protocol, extra string) string {
	return Route("all", `models: ["*"], targets: [{inferenceProfile: us, protocol: `+protocol+`}]`+extra)
}

func startUSVia(protocol, extra string) *Stack {
	GinkgoHelper()
	return Start(Setup{Objects: []string{usRouteVia(protocol, extra)}})
}

// expectAdapted wants a 200 with just these changes, and pairs of a path and the JSON sent there.
func expectAdapted(stack *Stack, reply Reply, changes string, pairs ...string) {
	GinkgoHelper()
	Expect(reply.Status).To(Equal(200), reply.Body)
	Expect(reply.Changes()).To(Equal(changes))
	for i := 0; i < len(pairs); i += 2 {
		Expect(sent(stack, pairs[i])).To(Equal(pairs[i+1]), pairs[i])
	}
}

var _ = Describe("Model rules", func() {
	for _, protocol := range []string{viaInvoke, viaConverse} {
		// Paths are those of Messages, and Converse has the same fields elsewhere.
		DescribeTable("over "+protocol, func(body, changes string, pairs ...string) {
			stack := startUSVia(protocol, "")
			for i := 0; protocol == viaConverse && i < len(pairs); i += 2 {
				moved, found := map[string]string{"max_tokens": "inferenceConfig.maxTokens", "temperature": "inferenceConfig.temperature", "top_p": "inferenceConfig.topP"}[pairs[i]]
				if pairs[i] = inAdditional + pairs[i]; found {
					pairs[i] = moved
				}
			}
			expectAdapted(stack, stack.Post(messagesPath, body), changes, pairs...)
		},
			Entry("make a budget adaptive, with readable thinking", ask("claude-opus-5", "hi", `,"thinking":{"type":"enabled","budget_tokens":6000}`),
				"thinking=adaptive, effort=medium, display=summarized", "thinking", `{"type":"adaptive","display":"summarized"}`, "output_config", `{"effort":"medium"}`),
			Entry("keep the caller's effort and display", ask("claude-sonnet-5", "hi", `,"thinking":{"type":"enabled","budget_tokens":6000,"display":"omitted"}`+withEffort("max")),
				"thinking=adaptive", "thinking", `{"type":"adaptive","display":"omitted"}`, "output_config", `{"effort":"max"}`),
			Entry("make adaptive thinking a budget for an older model", ask("claude-haiku-4-5", "hi", adaptiveThinking+withEffort("high")),
				"thinking=budget:16384, dropped=output_config.effort", "thinking", `{"type":"enabled","budget_tokens":16384}`, "output_config", ""),
			Entry("fit a generated budget under the cap", withCap(ask("claude-haiku-4-5", "hi", adaptiveThinking), "1025"),
				"thinking=budget:1024", "thinking.budget_tokens", "1024", "max_tokens", "1025"),
			Entry("go without thinking where no budget fits, and keep the cap", withCap(ask("claude-haiku-4-5", "hi", adaptiveThinking+withEffort("medium")), "300"),
				"dropped=thinking, dropped=output_config.effort", "thinking", "", "max_tokens", "300"),
			Entry("generate no budget beside a forced tool", ask("claude-haiku-4-5", "hi", adaptiveThinking+withClock("")+`,"tool_choice":{"type":"any"}`),
				"dropped=thinking", "thinking", ""),
			Entry("remove disabled where it is refused", ask("claude-fable-5", "hi", disabledThinking), "dropped=thinking", "thinking", ""),
			Entry("turn thinking off in the model's own way", ask("claude-sonnet-5-5", "hi", disabledThinking+withEffort("max")),
				"thinking=between_tools, effort=high", "thinking", `{"type":"between_tools"}`, "output_config.effort", `"high"`),
			Entry("remove samplers for a new model", ask("claude-opus-4-7", "hi", `,"temperature":0.3,"top_p":0.8,"top_k":5`),
				"dropped=temperature, dropped=top_p, dropped=top_k", "temperature", "", "top_p", "", "top_k", ""),
			Entry("leave another model's samplers alone", ask("claude-sonnet-4", "hi", `,"temperature":0.3,"top_p":0.8,"top_k":5`),
				"", "temperature", "0.3", "top_p", "0.8", "top_k", "5"),
			Entry("keep temperature where only one sampler is taken", ask("claude-sonnet-4-6", "hi", `,"temperature":0.3,"top_p":0.8`),
				"dropped=top_p", "temperature", "0.3"),
			Entry("send effort beside thinking", ask("claude-opus-4-7", "hi", adaptiveThinking+withEffort("low")),
				"", "thinking", `{"type":"adaptive"}`, "output_config", `{"effort":"low"}`),
			Entry("lower an effort that the model lacks, and add its beta", ask("claude-opus-4-5", "hi", withEffort("max")),
				"effort=high, added=beta:effort-2025-11-24", "output_config.effort", `"high"`, "anthropic_beta", `["effort-2025-11-24"]`),
			Entry("lower a cap above the model's limit, and its budget", withCap(ask("claude-haiku-4-5", "hi", `,"thinking":{"type":"enabled","budget_tokens":70000}`), "128000"),
				"max_tokens=64000, thinking=budget:63999", "max_tokens", "64000", "thinking.budget_tokens", "63999"),
			Entry("drop unsigned thinking", askTurns("claude-opus-4-7", hiTurn+`,{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":""},{"type":"text","text":"yes"}]},`+hiTurn, ""),
				"dropped=unsigned_thinking"),
		)

		It("adapt a Converse caller's request over "+protocol, func() {
			stack, prefix := startUSVia(protocol, ""), map[string]string{viaConverse: inAdditional}[protocol]
			expectAdapted(stack, stack.Post("/model/claude-opus-4-7/converse", askConverse("hi", `,"inferenceConfig":{"maxTokens":99,"temperature":0.3,"topP":0.8}`)),
				"dropped=temperature, dropped=top_p", "inferenceConfig.temperature", "", "inferenceConfig.topP", "", "temperature", "", "top_p", "")
			expectAdapted(stack, stack.Post("/model/claude-haiku-4-5/converse", askConverse("hi",
				`,"inferenceConfig":{"maxTokens":300},"outputConfig":{"effort":"medium"},"additionalModelRequestFields":{"thinking":{"type":"adaptive"}}`)),
				"dropped=thinking, dropped=output_config.effort", prefix+"thinking", "", map[string]string{viaInvoke: "max_tokens", viaConverse: "inferenceConfig.maxTokens"}[protocol], "300")
		})

		It("send structured output in the native field beside thinking, and else force a tool, over "+protocol, func() {
			stack := startUSVia(protocol, "")
			const converseFormat = `,"inferenceConfig":{"maxTokens":32000},"additionalModelRequestFields":{"thinking":{"type":"enabled","budget_tokens":8000}},` +
				`"outputConfig":{"textFormat":{"type":"json_schema","structure":{"jsonSchema":{"schema":"{\"type\":\"object\",\"additionalProperties\":false}"}}}}`
			want := []string{"output_config", `{` + schemaFormat + `,"effort":"medium"}`, "tool_choice", ""}
			if protocol == viaConverse {
				want = []string{"outputConfig.textFormat.structure.jsonSchema.schema", `"{\"type\":\"object\",\"additionalProperties\":false}"`, inAdditional + "output_config", `{"effort":"medium"}`, "toolConfig", ""}
			}
			for _, post := range []func(string) Reply{
				func(model string) Reply {
					return stack.Post(messagesPath, ask(model, "hi", legacyThinking+`,"output_config":{`+schemaFormat+`}`))
				},
				func(model string) Reply {
					return stack.Post(bedrockPath(model, "converse"), askConverse("hi", converseFormat))
				},
			} {
				expectAdapted(stack, post("claude-opus-5-5"), "thinking=adaptive, effort=medium, display=summarized", want...)
				lacking := post("claude-opus-4-7")
				Expect(lacking.Status).To(Equal(200), lacking.Body)
				Expect(lacking.Changes()).To(ContainSubstring("reshaped=structured_output"))
			}
		})
	}

	DescribeTable("reach nested fields", func(body, changes string, pairs ...string) {
		stack := startUSVia(viaInvoke, "")
		expectAdapted(stack, stack.Post(messagesPath, body), strings.NewReplacer("[", "%5B", "]", "%5D").Replace(changes), pairs...)
	},
		Entry("remove a marker's scope, and keep its type and ttl", ask("claude-opus-5-6", "hi", `,"system":[{"type":"text","text":"A","cache_control":{"type":"ephemeral","scope":"global","ttl":"1h"}}]`),
			"dropped=system[].cache_control.scope", "system.0.cache_control", `{"type":"ephemeral","ttl":"1h"}`),
		Entry("remove eager streaming for an older model", ask("claude-haiku-4-5", "hi", withClock(`,"eager_input_streaming":true`)),
			"dropped=tools[].eager_input_streaming", "tools.0.eager_input_streaming", ""),
		Entry("keep eager streaming for a new model", ask("claude-opus-4-7", "hi", withClock(`,"eager_input_streaming":true`)), "", "tools.0.eager_input_streaming", "true"),
		Entry("move a refused top-level marker to the last block, without its scope", ask("claude-sonnet-4-5", "hi", `,"cache_control":{"type":"ephemeral","scope":"global"}`),
			"reshaped=cache_control, dropped=messages[].content[].cache_control.scope", "cache_control", "",
			"messages.0.content", `[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]`),
		Entry("make no marker of null", ask("claude-sonnet-4-5", "hi", `,"cache_control":null`), "dropped=cache_control", "messages.0.content", `"hi"`),
		Entry("keep the effort of a message that loses all its blocks", askTurns("claude-opus-5-6", hiTurn+`,{"role":"system","content":[{"type":"tool_addition"}],"output_config":{"effort":"low"}}`, ""),
			"dropped=tool_addition, added=beta:mid-conversation-output-config-2026-07-01", "messages.1.content", "[]", "messages.1.output_config.effort", `"low"`),
	)

	It("supply a cap within the model's limit, whatever the budget", func() {
		stack, body := startUSVia(viaInvoke, ""), askConverse("hi", `,"additionalModelRequestFields":{"thinking":{"type":"enabled","budget_tokens":200000}}`)
		expectAdapted(stack, stack.Post("/model/claude-haiku-4-5/converse", body), "max_tokens=64000, thinking=budget:63999")
		expectAdapted(stack, stack.Post("/model/claude-opus-4-7/converse", body), "max_tokens=128000, thinking=adaptive, effort=high, display=summarized")
	})

	It("generate a budget by the policy's thresholds, and none against its lists", func() {
		stack := Start(Setup{Objects: []string{usRouteVia(viaInvoke, ""),
			Object("ThinkingPolicy", "p", `brokenModels: [opus-4-1], exceptModels: [sonnet-4-5], effort: {lowUpTo: 3000}`)}})
		expectAdapted(stack, stack.Post(messagesPath, ask("claude-haiku-4-5", "hi", adaptiveThinking+withEffort("low"))), "thinking=budget:3000, dropped=output_config.effort")
		for _, model := range []string{"claude-opus-4-1", "claude-sonnet-4-5"} {
			stack.Post(messagesPath, ask(model, "hi", adaptiveThinking))
			Expect(sent(stack, "thinking")).To(Equal(`{"type":"adaptive"}`), model)
		}
	})

	It("leave a Converse caller's unsigned reasoning alone for an ARN that hides its model", func() {
		stack := startVia(viaConverse)
		body := `{"messages":[{"role":"user","content":[{"text":"hi"}]},{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},{"text":"yes"}]},{"role":"user","content":[{"text":"hi"}]}]}`
		stack.Post(bedrockPath(hiddenARN, "converse"), body)
		Expect(string(stack.Sent().Body)).To(Equal(body))
	})
})
