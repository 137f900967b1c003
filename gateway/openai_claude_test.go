package gateway_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// scriptOf streams a reply, with no deltas for the block at the index bare.
func scriptOf(protocol string, reply gist, bare int) (script Script) {
	for _, frame := range newGenerator(1).wire(protocol, reply).Frames {
		index := gjson.Get(frame.Data, "[index,contentBlockIndex].0").Int()
		if index != int64(bare) || frame.Name != "content_block_delta" && frame.Name != "contentBlockDelta" {
			script.Frames = append(script.Frames, map[string]string{viaInvoke: "chunk", viaConverse: frame.Name}[protocol]+" "+frame.Data)
		}
	}
	return script
}

var _ = Describe("An OpenAI caller of Claude", func() {
	eachUpstream(func(protocol string, stream bool) {
		hear := func(stack *Stack, api string) gist {
			GinkgoHelper()
			path, body := askAs(api, sonnet46, "hi", stream)
			return gistReaders[api]([]byte(served(stack, path, body).Body), stream)
		}
		chat := func(stack *Stack, model, prompt, extra string, later ...string) (Reply, gist) {
			GinkgoHelper()
			reply := served(stack, chatRoute, askChat(model, prompt, extra+chatStreaming(stream), later...))
			return reply, gistOfChat([]byte(reply.Body), stream)
		}

		It("is told of cached tokens as part of the prompt", func() {
			stack := startScripted(protocol, cachedReply(protocol, "end_turn"))
			for _, api := range []string{"chat", "responses"} {
				got := hear(stack, api)
				Expect([]int64{got.Input + got.CacheRead, got.CacheRead, got.Output}).To(Equal([]int64{1000, 900, 30}), api)
			}
		})

		It("is never shown an abnormal stop as a normal one", func() {
			filtered, full := []string{"content_filter", "incomplete content_filter"}, []string{"length", "incomplete max_output_tokens"}
			stops := map[string][]string{"refusal": filtered, "model_context_window_exceeded": full}
			if protocol == viaConverse {
				stops = map[string][]string{"guardrail_intervened": filtered, "content_filtered": filtered, "model_context_window_exceeded": full}
			}
			for stop, want := range stops {
				stack := startScripted(protocol, cachedReply(protocol, stop))
				Expect([]string{hear(stack, "chat").Stop, hear(stack, "responses").Stop}).To(Equal(want), stop)
			}
		})

		It("finishes a Chat tool loop without the thinking that it cannot return, and is told so", func() {
			stack, extra := startVia(protocol), chatTools+`,"reasoning_effort":"low"`
			_, first := chat(stack, budgetClaude, "weather Oslo", extra)
			Expect(string(stack.Sent().Body)).To(ContainSubstring("budget_tokens"))
			Expect(first.Stop).To(Equal("tool_calls"))
			call := first.Blocks[1]
			reply, second := chat(stack, budgetClaude, "weather Oslo", extra, fmt.Sprintf(`,{"role":"assistant","tool_calls":[{"id":%q,"type":"function",`+
				`"function":{"name":"weather","arguments":%q}}]},{"role":"tool","tool_call_id":%[1]q,"content":"rain"}`, call.ID, call.Text))
			Expect(second.Blocks[0].Text).To(Equal("The tool returned: rain"))
			Expect(reply.Changes()).To(ContainSubstring("dropped=thinking"))
		})

		It("keeps signed thinking through a Responses tool loop", func() {
			stack := startVia(protocol)
			extra := `,"tools":[` + weatherTool + `],"reasoning":{"effort":"low"},"include":["reasoning.encrypted_content"]` + map[bool]string{true: streamed}[stream]
			first := served(stack, responsesRoute, askResponses(budgetClaude, "weather Oslo", extra))
			output := first.Get("output")
			if stream {
				outputs := eventsAt(first, "response.output")
				output = outputs[len(outputs)-1]
			}
			second := served(stack, responsesRoute, askResponses(budgetClaude, "weather Oslo", extra, ","+output[1:len(output)-1],
				`,{"type":"function_call_output","output":"rain","call_id":`+gjson.Get(output, "1.call_id").Raw+`}`))
			Expect(second.Changes()).NotTo(ContainSubstring("dropped=thinking"))
			Expect(string(stack.Sent().Body)).To(And(ContainSubstring("budget_tokens"), ContainSubstring(`"signature"`)))
		})

		It("gets JSON for a schema, natively or by a tool", func() {
			stack := startVia(protocol)
			for model, native := range map[string]bool{sonnet46: true, opus56: true, "us.anthropic.claude-opus-4-7": false} {
				_, got := chat(stack, model, "hi", chatFormat+`,"reasoning_effort":"low"`)
				Expect(got.Stop).To(Equal("stop"), model)
				Expect(got.Blocks).To(HaveExactElements(HaveField("Text", MatchJSON(`{"city":"simulated"}`))), model)
				Expect(sent(stack, "output_config.format")+sent(stack, "outputConfig.textFormat") != "").To(Equal(native), model)
				Expect(sent(stack, "tool_choice")+sent(stack, "toolConfig") == "").To(Equal(native), model)
			}
			// This model can only be asked in words, and the simulator calls a tool only if the prompt names it.
			const asked = "us.anthropic.claude-fable-5-1"
			_, got := chat(stack, asked, "final_answer_json Oslo", chatFormat)
			Expect(got.Blocks).To(HaveExactElements(HaveField("Text", MatchJSON(`{"city":"Oslo"}`))))
			Expect(stack.Post(chatRoute, askChat(asked, "hi", chatFormat)).Get("error.message")).To(HavePrefix("structured output:"))
		})

		if !stream {
			return
		}
		It("gets {} where the tool that stands in for a schema streams no input", func() {
			script := scriptOf(protocol, gist{Stop: "tool_use", Blocks: []gistBlock{{Kind: "tool_use", ID: "a", Name: "final_answer_json", Text: "{}"}}}, 0)
			_, got := chat(startScripted(protocol, script), "us.anthropic.claude-opus-4-7", "hi", chatFormat)
			Expect(got.Blocks).To(Equal([]gistBlock{{Kind: "text", Text: "{}"}}))
		})

		DescribeTable("sees tools numbered from zero, and {} for a call with no arguments", func(blocks ...gistBlock) {
			calls := []gistBlock{{Kind: "tool_use", ID: "a", Name: "clock", Text: "{}"}, {Kind: "tool_use", ID: "b", Name: "weather", Text: `{"city":"Oslo"}`}}
			script := scriptOf(protocol, gist{Stop: "tool_use", Blocks: append(blocks, calls...)}, len(blocks))
			stack := startScripted(protocol, script)
			reply, got := chat(stack, sonnet46, "hi", chatTools)
			Expect(got.Blocks[1:]).To(Equal(calls))
			Expect(slices.Compact(eventsAt(reply, "choices.0.delta.tool_calls.0.index"))).To(Equal([]string{"0", "1"}))
			Expect(eventsAt(reply, "choices.0.index")).To(HaveEach("0"))
			Expect(hear(stack, "responses").Blocks[len(blocks):]).To(Equal(calls))
		}, Entry("after text", gistBlock{Kind: "text", Text: "Looking."}), Entry("from the first block"))
	})

	for _, protocol := range []string{viaInvoke, viaConverse} {
		Context("over "+protocol, func() {
			var stack *Stack
			BeforeEach(func() {
				stack = Start(Setup{Objects: []string{routeVia(protocol, ", defaultMaxTokens: 5000")}})
			})
			either := func(invoke, converse string) string {
				return sent(stack, map[string]string{viaInvoke: invoke, viaConverse: converse}[protocol])
			}

			It("goes without thinking where no budget fits under its cap", func() {
				reply := served(stack, chatRoute, askChat(budgetClaude, "hi", `,"reasoning_effort":"medium","max_tokens":300`))
				Expect(either("max_tokens", "inferenceConfig.maxTokens")).To(Equal("300"))
				Expect(string(stack.Sent().Body)).NotTo(ContainSubstring("thinking"))
				Expect(reply.Changes()).To(ContainSubstring("dropped=thinking"))
				served(stack, chatRoute, askChat(budgetClaude, "hi", `,"reasoning_effort":"medium","max_tokens":1025`))
				Expect(either("thinking.budget_tokens", "additionalModelRequestFields.thinking.budget_tokens")).To(Equal("1024"))
			})

			It("has its own cap sent, and otherwise the route's", func() {
				for path, body := range map[string]string{
					chatRoute: askChat(sonnet46, "hi", `,"max_completion_tokens":700`), responsesRoute: askResponses(sonnet46, "hi", `,"max_output_tokens":700`),
				} {
					served(stack, path, body)
					Expect(either("max_tokens", "inferenceConfig.maxTokens")).To(Equal("700"))
				}
				served(stack, chatRoute, askChat(sonnet46, "hi", ""))
				Expect(either("max_tokens", "inferenceConfig.maxTokens")).To(Equal("5000"))
			})

			It("has parallel results sent as one turn, blank arguments as {}, and no blank text", func() {
				served(stack, chatRoute, askChat(sonnet46, "hi", chatTools, `,{"role":"assistant","content":"","tool_calls":[`+
					`{"id":"a","type":"function","function":{"name":"weather","arguments":"{\"city\":\"Oslo\"}"}},{"id":"b","type":"function","function":{"name":"clock","arguments":""}}]},`+
					`{"role":"tool","tool_call_id":"a","content":"rain"},{"role":"tool","tool_call_id":"b","content":""}`))
				Expect(sent(stack, "messages.#.content.#")).To(HaveSuffix("2,2]"))
				Expect(sent(stack, "messages.#.role")).To(Equal(`["user","assistant","user"]`))
				Expect(either("messages.1.content.#.input", "messages.1.content.#.toolUse.input")).To(MatchJSON(`[{"city":"Oslo"},{}]`))
				Expect(either("messages.2.content.#.tool_use_id", "messages.2.content.#.toolResult.toolUseId")).To(Equal(`["a","b"]`))
				Expect(sent(stack, "messages")).NotTo(MatchRegexp(`"text":"\s*"`))
			})

			It("has namespace and custom tools restored on calls, and output parts carried", func() {
				const tools = `,"tools":[{"type":"namespace","name":"mcp__geo","description":"Maps","tools":[` + weatherTool + `]},{"type":"custom","name":"apply_patch"}]`
				served(stack, responsesRoute, askResponses(sonnet46, "hi", tools))
				names := gjson.Parse(either("tools.#.name", "toolConfig.tools.#.toolSpec.name")).Array()
				Expect(names).To(HaveLen(2))
				prompt := names[0].Str + " Oslo " + names[1].Str + " diff"
				first := served(stack, responsesRoute, askResponses(sonnet46, prompt, tools))
				Expect(first.Get("output.#.{type,namespace,name,input}")).To(MatchJSON(
					`[{"type":"function_call","namespace":"mcp__geo","name":"weather"},{"type":"custom_tool_call","name":"apply_patch","input":"diff"}]`))
				second := served(stack, responsesRoute, askResponses(sonnet46, prompt, tools, fmt.Sprintf(`,%s,%s,`+
					`{"type":"function_call_output","call_id":%q,"output":[{"type":"input_text","text":"rain"}]},{"type":"custom_tool_call_output","call_id":%q,"output":"patched"}`,
					first.Get("output.0"), first.Get("output.1"), first.Get("output.0.call_id"), first.Get("output.1.call_id"))))
				Expect(second.Get("output.0.content.0.text")).To(Equal("The tool returned: rain\nThe tool returned: patched"))
				Expect(either("messages.1.content.0.name", "messages.1.content.0.toolUse.name")).To(Equal(names[0].Raw))
			})

			It("gets cache markers only on a route that adds them, which other callers never do", func() {
				long := askChat(sonnet46, "hi", "", `,{"role":"assistant","content":"Hello"},{"role":"user","content":"more"}`)
				long = strings.Replace(long, "[", `[{"role":"system","content":"`+strings.Repeat("Be brief. ", 2000)+`"},`, 1)
				markers := func(path, body string) int {
					served(stack, path, body)
					return strings.Count(string(stack.Sent().Body), `"ttl":"1h"`)
				}
				Expect(markers(chatRoute, long)).To(BeZero())
				stack.Apply("", routeVia(protocol, ", promptCaching: {ttl: 1h}"))
				Expect(markers(chatRoute, long)).To(Equal(2))
				again := served(stack, responsesRoute, strings.Replace(long, `"messages"`, `"input"`, 1))
				Expect(again.Changes()).To(ContainSubstring("added=cache_control"))
				Expect(gistOfResponses([]byte(again.Body), false).CacheRead).To(BeNumerically(">", 2000))
				Expect(markers(messagesPath, ask(sonnet46, "hi", ""))).To(BeZero())
			})
		})
	}
})
