package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const withCompaction = `,"context_management":{"edits":[{"type":"compact_20260112"}]}`

var _ = Describe("Model rules for betas", func() {
	DescribeTable("send", func(model, header, extra, betas string, pairs ...string) {
		stack := startUSVia(viaInvoke, "")
		var lines []string
		for line := range strings.SplitSeq(header, "\n") {
			lines = append(lines, "Anthropic-Beta: "+line)
		}
		reply := stack.Post(messagesPath, ask("claude-"+model, "hi", extra), lines...)
		expectAdapted(stack, reply, pairs[0], append(pairs[1:], "anthropic_beta", betas)...)
	},
		Entry("the accepted ones, and drop the refused", "opus-4-7", "context-management-2025-06-27, prompt-caching-scope-2026-01-05", "",
			`["context-management-2025-06-27"]`, "dropped=beta:prompt-caching-scope-2026-01-05"),
		Entry("those of every line and the body, once each", "opus-4-7", "effort-2025-11-24\n context-1m-2025-08-07 ,effort-2025-11-24", `,"anthropic_beta":["context-1m-2025-08-07","files-api-2025-04-14"]`,
			`["context-1m-2025-08-07","effort-2025-11-24"]`, "dropped=beta:files-api-2025-04-14"),
		Entry("Bedrock's name for one", "opus-4-7", "advanced-tool-use-2025-11-20,tool-search-tool-2025-10-19", "",
			`["tool-search-tool-2025-10-19"]`, "reshaped=beta:advanced-tool-use-2025-11-20"),
		Entry("a name that this model takes", "opus-5-6", "per-turn-control-2026-07-01", "", `["per-turn-control-2026-07-01"]`, ""),
		Entry("the name that another model takes", "opus-5-5", "per-turn-control-2026-07-01", "", `["mid-conversation-output-config-2026-07-01"]`, "reshaped=beta:per-turn-control-2026-07-01"),
		Entry("neither name to a model without the feature", "opus-4-7", "per-turn-control-2026-07-01", "", "", "dropped=beta:per-turn-control-2026-07-01"),
		Entry("the beta that a field needs", "opus-4-7", "", withCompaction, `["compact-2026-01-12"]`, "added=beta:compact-2026-01-12", "context_management.edits.0.type", `"compact_20260112"`),
		Entry("the beta that a tool type needs", "opus-4-7", "", `,"tools":[{"type":"computer_20251124","name":"computer","display_width_px":1,"display_height_px":1}]`,
			`["computer-use-2025-11-24"]`, "added=beta:computer-use-2025-11-24"),
		Entry("the beta that a value needs", "opus-5-6", "", `,"thinking":{"type":"adaptive","display":"titles"}`,
			`["thinking-display-titles-2026-12-01"]`, "added=beta:thinking-display-titles-2026-12-01"),
		Entry("no field without its beta", "opus-4-7", "fast-mode-2026-02-01", `,"speed":"fast"`, "", "dropped=beta:fast-mode-2026-02-01, dropped=speed", "speed", ""),
	)

	It("forward an unknown one, for Bedrock to judge", func() {
		stack := startUSVia(viaInvoke, "")
		stack.Apply("", usRouteVia(viaInvoke, ""), Object("ThinkingPolicy", "p", "learn: false"))
		reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", ""), "Anthropic-Beta: next-2027-01-01")
		Expect(sent(stack, "anthropic_beta")).To(Equal(`["next-2027-01-01"]`))
		Expect(reply.Get("error.message")).To(Equal("invalid beta flag"))
	})

	It("prefer a target that can compact to one that cannot", func() {
		stack := Start(Setup{Objects: []string{Route("r", `models: [coder], targets: [{model: "us.anthropic.claude-haiku-4-5-20251001-v1:0"}, {model: `+sonnet46+`, priority: 1}]`)}})
		expectAdapted(stack, stack.Post(messagesPath, ask("coder", "hi", withCompaction)), "added=beta:compact-2026-01-12")
		Expect(stack.Sent().Path).To(ContainSubstring(sonnet46))
	})
})

var _ = Describe("Model rules for API versions", func() {
	DescribeTable("send one that the model takes", func(model, stated, want, changes string) {
		stack := startUSVia(viaInvoke, "")
		body := strings.Replace(askInvoke("hi", ""), "bedrock-2023-05-31", stated, 1)
		expectAdapted(stack, stack.Post(bedrockPath(model, "invoke"), body), changes, "anthropic_version", `"`+want+`"`)
		reply := stack.Post(messagesPath, ask(model, "hi", `,"temperature":1`), "Anthropic-Version: "+stated)
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(sent(stack, "anthropic_version")).To(Equal(`"bedrock-2023-05-31"`))
	},
		Entry(nil, opus56, "2026-10-21", "2026-10-21", ""),
		Entry(nil, opus56, "2023-06-01", "bedrock-2023-05-31", "reshaped=anthropic_version"),
		Entry(nil, sonnet46, "2026-10-21", "bedrock-2023-05-31", "reshaped=anthropic_version"),
		Entry(nil, sonnet46, "bedrock-2023-05-31", "bedrock-2023-05-31", ""),
	)

	It("put none into a Converse body", func() {
		stack := startUSVia(viaConverse, "")
		expectAdapted(stack, stack.Post(bedrockPath(sonnet46, "converse"), askConverse("hi", `,"inferenceConfig":{"maxTokens":99}`), "Anthropic-Version: 2026-10-21"), "", "additionalModelRequestFields", "")
	})
})

var _ = Describe("Model rules on a strict route", func() {
	for _, protocol := range []string{viaInvoke, viaConverse} {
		DescribeTable("refuse a loss by name, and send nothing, over "+protocol, func(model, extra, named string) {
			stack := startUSVia(protocol, ", strict: true")
			reply := stack.Post(messagesPath, ask("claude-"+model, "hi", extra))
			Expect(reply.Status).To(Equal(400))
			Expect(reply.Get("error.message")).To(And(ContainSubstring("is strict"), HaveSuffix(named)))
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		},
			Entry(nil, "opus-4-7", `,"temperature":0.3,"top_k":1`, "dropped=temperature, dropped=top_k"),
			Entry(nil, "opus-5-6", disabledThinking, "dropped=thinking"),
			Entry(nil, "sonnet-4-6", withEffort("xhigh"), "effort=high"),
			Entry(nil, "opus-4-7", withClock(`,"strict":true`), "dropped=tools[].strict"),
			Entry(nil, "opus-4-7", `,"anthropic_beta":["oauth-2025-04-20"]`, "dropped=beta:oauth-2025-04-20"),
		)

		DescribeTable("still make a change that loses nothing, over "+protocol, func(model, extra string) {
			reply := startUSVia(protocol, ", strict: true").Post(messagesPath, ask("claude-"+model, "hi", extra))
			Expect(reply.Status).To(Equal(200), reply.Body)
			Expect(reply.Changes()).NotTo(BeEmpty())
		},
			Entry(nil, "opus-4-7", legacyThinking),
			Entry(nil, "haiku-4-5", adaptiveThinking+withEffort("low")),
			Entry(nil, "opus-4-7", withClock(`,"strict":false`)+`,"speed":null`),
		)
	}
})

var _ = Describe("Model rules leave in Bedrock's words, after one call,", func() {
	eachUpstream(func(protocol string, stream bool) {
		DescribeTable("the 400 for", func(turns, extra, words string) {
			stack := startUSVia(protocol, "")
			if stream {
				extra += streamed
			}
			reply := stack.Post(messagesPath, askTurns(opus56, turns, extra))
			Expect(reply.Status).To(Equal(400))
			Expect(reply.Get("error.type")).To(Equal("invalid_request_error"))
			Expect(reply.Get("error.message")).To(HaveSuffix(words))
			Expect(stack.Simulator.Requests()).To(HaveLen(1))
		},
			Entry("a foreign signature", hiTurn+`,{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"c2ln"},{"type":"text","text":"yes"}]},`+hiTurn, "",
				"messages.1.content.0: Invalid `signature` in `thinking` block"),
			Entry("an overflow, behind Anthropic's words for it", `{"role":"user","content":"SIM_fault_overflow_END"}`, "", "prompt is too long: Input is too long for requested model."),
		)
	})
})
