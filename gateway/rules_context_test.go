package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	haiku45 = "us.anthropic.claude-haiku-4-5-20251001-v1:0"

	editsBeta       = "context-management-2025-06-27"
	autoCompactBeta = "compact-2026-01-12"
	onDemandBeta    = "compact-2026-09-04"
	searchBeta      = "tool-search-tool-2025-10-19"

	compactEdit         = `{"type":"compact_20260112"}`
	clearEdit           = `{"type":"clear_tool_uses_20250919","trigger":{"type":"tool_uses","value":1},"keep":{"type":"tool_uses","value":1}}`
	summarizeNow        = `,"compaction":{"type":"summarize"}`
	clockTool           = `{"name":"clock","input_schema":{"type":"object"}}`
	deferredWeatherTool = `{"name":"weather","input_schema":{"type":"object"},"defer_loading":true}`
	deferredTools       = `,"tools":[` + clockTool + `,` + deferredWeatherTool + `]`
	searchTools         = `,"tools":[{"type":"tool_search_tool_regex_20251119","name":"tool_search_tool_regex"},` + deferredWeatherTool + `]`

	helloTurn       = `{"role":"user","content":"Hello"}`
	summarizedTurns = `{"role":"assistant","content":[{"type":"compaction","content":"So far."},{"type":"text","text":"Hi"}]},` + helloTurn
	referencedTurns = helloTurn + `,{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"clock","input":{}}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":[{"type":"tool_reference","tool_name":"clock"}]}]}`
	routeEdits = `, contextManagement: {clearToolResults: {triggerTokens: 30000, keep: 2}, compaction: {triggerTokens: 50000}}`
)

func withEdits(edits ...string) string {
	return `,"context_management":{"edits":[` + strings.Join(edits, ",") + `]}`
}

func sentBetas(stack *Stack) (names []string) {
	for _, name := range gjson.Parse(sent(stack, "anthropic_beta")).Array() {
		names = append(names, name.Str)
	}
	return names
}

// betaChat is a conversation held with the SDK's beta API, which names no beta.
type betaChat struct {
	stack   *Stack
	stream  bool
	history []anthropic.BetaMessageParam
	last    *anthropic.BetaMessage
}

// say answers the open tool calls, adds the prompt, and keeps the reply; extra holds further fields, each after a comma.
func (c *betaChat) say(ctx context.Context, prompt, extra string) *anthropic.BetaMessage {
	GinkgoHelper()
	var blocks []anthropic.BetaContentBlockParamUnion
	if c.last != nil {
		for _, block := range c.last.Content {
			if block.Type == "tool_use" {
				blocks = append(blocks, anthropic.NewBetaToolResultBlock(block.ID, strings.Repeat("sunny ", 100), false))
			}
		}
	}
	if prompt != "" {
		blocks = append(blocks, anthropic.NewBetaTextBlock(prompt))
	}
	c.history = append(c.history, anthropic.NewBetaUserMessage(blocks...))
	var options []option.RequestOption
	for name, value := range gjson.Parse("{" + strings.TrimPrefix(extra, ",") + "}").Map() {
		options = append(options, option.WithJSONSet(name, json.RawMessage(value.Raw)))
	}
	api, params := anthropicClient(c.stack).Beta.Messages, anthropic.BetaMessageNewParams{Model: opus56, MaxTokens: 2000, Messages: c.history}
	if c.stream {
		c.last = &anthropic.BetaMessage{}
		events := api.NewStreaming(ctx, params, options...)
		for events.Next() {
			Expect(c.last.Accumulate(events.Current())).To(Succeed())
		}
		Expect(events.Err()).NotTo(HaveOccurred())
	} else {
		var err error
		c.last, err = api.New(ctx, params, options...)
		Expect(err).NotTo(HaveOccurred())
	}
	c.history = append(c.history, c.last.ToParam())
	return c.last
}

func blockKinds(message *anthropic.BetaMessage) (kinds []string) {
	for _, block := range message.Content {
		kinds = append(kinds, block.Type)
	}
	return kinds
}

var _ = Describe("Server-side context management", func() {
	DescribeTableSubtree("over InvokeModel", func(stream bool) {
		var (
			stack *Stack
			chat  *betaChat
		)
		BeforeEach(func() {
			stack = startVia(viaInvoke)
			chat = &betaChat{stack: stack, stream: stream}
		})

		It("sends a compaction edit with its beta, meters every pass, and replays the block", func(ctx SpecContext) {
			reply := chat.say(ctx, "SIM_compact_END "+strings.Repeat("long ", 400), withEdits(compactEdit))
			Expect(sentBetas(stack)).To(ConsistOf(autoCompactBeta))
			Expect(sent(stack, "context_management.edits")).To(MatchJSON("[" + compactEdit + "]"))
			Expect(blockKinds(reply)).To(Equal([]string{"compaction", "thinking", "text"}))
			Expect(reply.Content[0].AsCompaction().Content).To(HavePrefix("Simulated summary"))
			Expect(reply.Usage.Iterations).To(HaveLen(2))
			summarizing := reply.Usage.Iterations[0].AsCompaction()
			Expect(summarizing.InputTokens).To(BeNumerically(">", 500))
			Eventually(stack.Log.Contents).Should(ContainSubstring(`"input_tokens":%d,"output_tokens":%d,`,
				summarizing.InputTokens+reply.Usage.InputTokens, summarizing.OutputTokens+reply.Usage.OutputTokens))

			Expect(chat.say(ctx, "Go on", "").Usage.InputTokens).To(BeNumerically("<", 100))
			Expect(sentBetas(stack)).To(ConsistOf(autoCompactBeta))
			chat.history = chat.history[1:]
			Expect(blockKinds(chat.say(ctx, "The summarized turn is gone", ""))).To(Equal([]string{"thinking", "text"}))
		})

		It("returns a signed summary on demand, meters it, and replays it beside an automatic edit's beta", func(ctx SpecContext) {
			reply := chat.say(ctx, "Hello", summarizeNow)
			Expect(sentBetas(stack)).To(ConsistOf(onDemandBeta))
			Expect(reply.StopReason).To(Equal(anthropic.BetaStopReasonCompaction))
			Expect(blockKinds(reply)).To(Equal([]string{"compaction"}))
			Expect(reply.Content[0].Signature).NotTo(BeEmpty())
			Eventually(stack.Log.Contents).Should(ContainSubstring(`"output_tokens":%d,`, reply.Usage.Iterations[0].OutputTokens))

			chat.history = chat.history[1:]
			chat.say(ctx, "Go on", `,"anthropic_beta":["`+autoCompactBeta+`"]`)
			Expect(sentBetas(stack)).To(ConsistOf(autoCompactBeta, onDemandBeta))
		})

		It("reports the tool results and thinking that were cleared", func(ctx SpecContext) {
			extra := `,"tools":[` + clockTool + `]` + withEdits(`{"type":"clear_thinking_20251015"}`, clearEdit)
			for _, prompt := range []string{"clock", "", "clock", ""} {
				chat.say(ctx, prompt, extra)
			}
			Expect(sentBetas(stack)).To(ConsistOf(editsBeta))
			applied := chat.last.ContextManagement.AppliedEdits
			Expect(applied).To(HaveLen(2))
			Expect(applied[0].AsClearThinking20251015().ClearedThinkingTurns).To(BeEquivalentTo(2))
			Expect(applied[1].AsClearToolUses20250919().ClearedToolUses).To(BeEquivalentTo(1))
			Expect(applied[1].ClearedInputTokens).To(BeNumerically(">", 100))
		})

		It("carries a tool search and replays it", func(ctx SpecContext) {
			reply := chat.say(ctx, "weather", searchTools)
			Expect(sentBetas(stack)).To(ConsistOf(searchBeta))
			Expect(blockKinds(reply)).To(Equal([]string{"thinking", "server_tool_use", "tool_search_tool_result", "tool_use"}))
			Expect(reply.Content[1].Input).To(MatchJSON(`{"pattern":"weather"}`))
			Expect(reply.Content[2].AsToolSearchToolResult().Content.ToolReferences).To(ConsistOf(HaveField("ToolName", "weather")))
			Expect(chat.say(ctx, "", searchTools).Content[1].Text).To(ContainSubstring("sunny"))
		})

		It("compacts at a route's trigger, and leaves compaction on demand to its caller", func(ctx SpecContext) {
			stack.Apply("", routeVia(viaInvoke, routeEdits))
			Expect(blockKinds(chat.say(ctx, "Hello", ""))).NotTo(ContainElement("compaction"))
			Expect(blockKinds(chat.say(ctx, strings.Repeat("long ", 41_000), ""))).To(ContainElement("compaction"))
			chat.say(ctx, "Sum up", summarizeNow)
			Expect(sent(stack, "context_management")).To(BeEmpty())
			chat.history = chat.history[len(chat.history)-1:]
			chat.say(ctx, "Go on", "")
			Expect(sent(stack, "context_management.edits.#.type")).To(MatchJSON(`["clear_tool_uses_20250919"]`))
		})
	}, Entry("unary,", false), Entry("streamed,", true))

	DescribeTable("adds the beta that is needed with no edit or deferred tool in sight", func(turns, extra, beta string) {
		stack := startVia(viaInvoke)
		reply := stack.Post(messagesPath, askTurns(opus56, turns, extra))
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		Expect(sentBetas(stack)).To(ConsistOf(beta))
		Expect(reply.Changes()).To(Equal("added=beta:" + beta))
	},
		Entry("an empty list of edits", helloTurn, withEdits(), editsBeta),
		Entry("a tool reference", referencedTurns, `,"tools":[`+clockTool+`]`, searchBeta),
		Entry("a summary", summarizedTurns, "", autoCompactBeta))

	const (
		routeClear   = `{"type":"clear_tool_uses_20250919","trigger":{"type":"input_tokens","value":30000},"keep":{"type":"tool_uses","value":2}}`
		routeCompact = `{"type":"compact_20260112","trigger":{"type":"input_tokens","value":50000}}`
	)
	DescribeTable("adds a route's edits, or says that it did not", func(protocol, path, body, edits string, changes ...string) {
		stack := Start(Setup{Objects: []string{routeVia(protocol, routeEdits)}})
		reply := stack.Post(path, body)
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		Expect(sent(stack, "[context_management.edits,additionalModelRequestFields.context_management.edits].@flatten")).To(MatchJSON("[" + edits + "]"))
		for _, change := range changes {
			Expect(reply.Changes()).To(ContainSubstring(change))
		}
	},
		Entry("a Messages caller", viaInvoke, messagesPath, ask(opus56, "Hi", ""), routeClear+","+routeCompact, "added=clear_tool_uses", "added=compact_"),
		Entry("an InvokeModel caller", viaInvoke, bedrockPath(opus56, "invoke"), askInvoke("Hi", ""), routeClear+","+routeCompact, "added=compact_"),
		Entry("the caller's own clearing wins", viaInvoke, messagesPath, ask(opus56, "Hi", withEdits(clearEdit)), clearEdit+","+routeCompact),
		Entry("the caller's own compaction wins", viaInvoke, messagesPath, ask(opus56, "Hi", withEdits(compactEdit)), compactEdit+","+routeClear),
		Entry("a model without compaction", viaInvoke, messagesPath, ask(haiku45, "Hi", ""), routeClear, "skipped=compact_"),
		Entry("a Converse caller", viaInvoke, bedrockPath(opus56, "converse"), askConverse("Hi", ""), routeClear, "skipped=compact_"),
		Entry("a Converse target", viaConverse, messagesPath, ask(opus56, "Hi", ""), "", "skipped=clear_tool_uses", "skipped=compact_"),
		Entry("Converse on both sides", viaConverse, bedrockPath(opus56, "converse"), askConverse("Hi", ""), "", "skipped=clear_tool_uses", "skipped=compact_"),
		Entry("a token count", viaInvoke, messagesPath+"/count_tokens", `{"model":"`+sonnet46+`","messages":[`+helloTurn+`]}`, ""))

	// Each outcome is the disclosure of a downgrade, or empty for a 400 that names the feature.
	DescribeTable("never loses a feature silently on Converse", func(turns, extra, feature, byDefault, ifAllowed string) {
		body := askTurns(opus56, turns, extra)
		stack := Start(Setup{Objects: []string{Route("all", `models: ["*"], allowDowngrade: true, targets: [{protocol: Converse}, {protocol: InvokeModel}]`)}})
		Expect(stack.Post(messagesPath, body).Status).To(Equal(http.StatusOK))
		Expect(stack.Sent().Path).To(HaveSuffix("/invoke"))

		for setting, disclosed := range map[string]string{"": byDefault, ", allowDowngrade: true": ifAllowed, ", strict: true": ""} {
			stack.Apply("", routeVia(viaConverse, setting))
			stack.Simulator.Reset()
			reply := stack.Post(messagesPath, body)
			if disclosed == "" {
				Expect(reply.Status).To(Equal(http.StatusBadRequest), setting)
				Expect(reply.Get("error.message")).To(ContainSubstring(feature))
				Expect(stack.Simulator.Requests()).To(BeEmpty())
				continue
			}
			Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
			Expect(reply.Changes()).To(ContainSubstring("dropped=" + disclosed))
		}
	},
		Entry("automatic compaction", helloTurn, withEdits(compactEdit), "compaction", "", "compaction"),
		Entry("compaction on demand", helloTurn, summarizeNow, "compaction", "", ""),
		Entry("a summary in the history", summarizedTurns, "", "compaction", "", ""),
		Entry("tool-result clearing", helloTurn, withEdits(clearEdit), "clear_tool_uses", "", "context_management.clear_tool_uses"),
		Entry("thinking clearing", helloTurn, withEdits(`{"type":"clear_thinking_20251015"}`), "clear_thinking", "", "context_management.clear_thinking"),
		Entry("tool search", helloTurn, searchTools, "tool_search", "", "tool_search"),
		Entry("deferred tools", helloTurn, deferredTools, "defer_loading", "tools%5B%5D.defer_loading", "tools%5B%5D.defer_loading"),
		Entry("a tool reference", referencedTurns, deferredTools, "defer_loading", "tools%5B%5D.defer_loading", "tools%5B%5D.defer_loading"))

	It("drops an edit that clears nothing, even on a strict Converse route", func() {
		reply := Start(Setup{Objects: []string{routeVia(viaConverse, ", strict: true")}}).
			Post(messagesPath, ask(opus56, "Hi", withEdits(`{"type":"clear_thinking_20251015","keep":"all"}`)), "Anthropic-Beta: "+editsBeta)
		Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
		Expect(reply.Changes()).To(ContainSubstring("dropped=context_management.clear_thinking"))
	})

	DescribeTable("passes over a model without compaction", func(turns, extra string) {
		stack := Start(Setup{Objects: []string{Route("all", fmt.Sprintf(`models: [team], targets: [{model: %q}, {model: %q}]`, haiku45, opus56))}})
		Expect(stack.Post(messagesPath, askTurns("team", turns, extra)).Get("model")).To(Equal("claude-opus-5-6"))
	}, Entry("for an edit", helloTurn, withEdits(compactEdit)), Entry("for a summary in the history", summarizedTurns, ""))

	DescribeTable("refuses by name, before Bedrock is called", func(protocol, path, body, named string) {
		stack := Start(Setup{Objects: []string{routeVia(protocol, ", allowDowngrade: true"+routeEdits)}})
		reply := stack.Post(path, body)
		Expect(reply.Status).To(Equal(http.StatusBadRequest))
		Expect(reply.Body).To(ContainSubstring(named))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	},
		Entry("compaction for a Converse caller", viaInvoke, bedrockPath(opus56, "converse"),
			askConverse("Hi", `,"additionalModelRequestFields":{`+withEdits(compactEdit)[1:]+`}`), "compaction"),
		Entry("a summary for a model that cannot read it", viaInvoke, messagesPath, askTurns(haiku45, summarizedTurns, ""), "compaction"),
		Entry("edits that are no list", viaInvoke, messagesPath, ask(opus56, "Hi", `,"context_management":{"edits":`+compactEdit+`}`), "context_management"),
		Entry("a setting that is no object", viaConverse, messagesPath, ask(opus56, "Hi", `,"context_management":[`+compactEdit+`]`), "context_management"))
})
