package meaning_test

import (
	"math/rand/v2"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

// Each dialect's words for a finished answer, and for a wait on tools.
var (
	ended   = map[string]string{"Messages": "end_turn", "Converse": "end_turn", "ChatCompletions": "stop", "Responses": "completed"}
	calling = map[string]string{"Messages": "tool_use", "Converse": "tool_use", "ChatCompletions": "tool_calls", "Responses": "completed"}
)

// first is the first of some paths that a body has, whichever dialect it is in.
func first(body gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := body.Get(path); value.Exists() && value.Raw != "[]" {
			return value
		}
	}
	return gjson.Result{}
}

func stopsOf(body gjson.Result) string {
	return first(body, "stop_sequences", "inferenceConfig.stopSequences", "stop").Raw
}

func toolsOf(body gjson.Result) string {
	return first(body, "tools.#.name", "tools.#.function.name", "toolConfig.tools.#.toolSpec.name").Raw
}

func choiceOf(body gjson.Result) string {
	return first(body, "tool_choice", "toolConfig.toolChoice").Raw
}

func formatOf(body gjson.Result) string {
	return first(body, "output_config.format", "outputConfig.textFormat", "response_format", "text.format").Raw
}

var _ = Describe("Stop sequences that cannot be sent", func() {
	It("end the reply, even when split between pieces, and keep its usage", func() {
		b := start("stopSequences: Refused", "")
		b.say("look", "Thought: \nRes", "t well.\nRe", "su", "lt: secret")
		forEachPairing(func(caller, upstream string, stream bool) {
			if caller == "Responses" {
				return // it has no stop sequences
			}
			got := call(b.Stack, caller, upstream, ask{stream: stream, stops: `["\nResult:","never"]`, tools: true})
			Expect(got.text).To(Equal("Thought: \nRest well."), got.Body)
			Expect(got.Body).NotTo(Or(ContainSubstring("secret"), ContainSubstring("look")))
			Expect(got.stop).To(Equal(map[bool]string{true: "stop", false: "stop_sequence"}[caller == "ChatCompletions"]))
			Expect(got.outputTokens).To(BeEquivalentTo(outputTokens))
			Expect(got.Changes()).To(ContainSubstring("reshaped=stop_sequences"))
			if caller == "Messages" {
				Expect(got.Body).To(ContainSubstring(`"stop_sequence":"\nResult:"`))
			}
			sent, _ := b.last()
			Expect(stopsOf(sent)).To(BeEmpty())
		})
	})

	It("leave a reply without one whole, and never cut a tool's input", func() {
		b := start("stopSequences: Refused", "")
		b.say("look", "Almost 7")
		forEachPairing(func(caller, upstream string, stream bool) {
			got := call(b.Stack, caller, upstream, ask{stream: stream, stops: `["7}"]`, tools: true})
			Expect([]string{got.text, got.calls, got.input, got.stop}).To(HaveExactElements("Almost 7", "look", toolInput, calling[caller]), got.Body)
		})
	})

	It("are only the blank ones, where the model takes the others", func() {
		b := start("blankStopSequences: Refused", "")
		b.say("", "one\ntwo")
		for _, upstream := range []string{"Messages", "Converse", "ChatCompletions"} {
			Expect(call(b.Stack, "ChatCompletions", upstream, ask{stops: `["\n","END"]`}).text).To(Equal("one"))
			sent, _ := b.last()
			Expect(stopsOf(sent)).To(Equal(`["END"]`))
		}
	})

	It("are all of them on Responses, which has none", func() {
		b := start("sampling: Any", "strict: true")
		b.say("", "one END two")
		Expect(call(b.Stack, "Messages", "Responses", ask{stops: `["END"]`}).text).To(Equal("one "))
	})

	It("are refused by name when there are too many to apply", func() {
		got := call(start("stopSequences: Refused", "").Stack, "Messages", "Converse", ask{stops: `[` + strings.Repeat(`"a",`, 64) + `"b"]`})
		Expect(got.Status).To(Equal(http.StatusBadRequest))
		Expect(got.Get("error.message")).To(HavePrefix("stop_sequences:"))
	})

	It("cut any text where a model would have stopped, however it is split", func() {
		b, random := start("stopSequences: Refused", ""), rand.New(rand.NewPCG(1, 2))
		word := func(most int) (text string) {
			for range 1 + random.IntN(most) {
				text += []string{"a", "b", "é", "\n"}[random.IntN(4)]
			}
			return text
		}
		for range 150 {
			pieces, stops := []string{word(4), word(2), word(1), word(5)}, []string{"a" + word(3), "é" + word(3)}
			b.say("", pieces...)
			text := strings.Join(pieces, "")
			want := text
			for end := len(text); end > 0; end-- {
				longest := 0
				for _, stop := range stops {
					if strings.HasSuffix(text[:end], stop) && len(stop) > longest {
						want, longest = text[:end-len(stop)], len(stop)
					}
				}
			}
			for _, stream := range []bool{false, true} {
				got := call(b.Stack, "Messages", "Converse", ask{stream: stream, stops: "[" + quote(stops[0]) + "," + quote(stops[1]) + "]"})
				Expect(got.Status).To(Equal(http.StatusOK))
				Expect(got.text).To(Equal(want), "%q with the stops %q", pieces, stops)
			}
		}
	})
})

var _ = Describe("A model that takes no tools in a stream", func() {
	It("is called without one, and its reply is streamed to the caller", func() {
		b := start("streamedTools: Refused", "")
		b.say("look", "Let me ", "see.")
		forEachPairing(func(caller, upstream string, stream bool) {
			got := call(b.Stack, caller, upstream, ask{stream: stream, tools: true})
			Expect([]string{got.text, got.calls, got.input, got.stop}).To(HaveExactElements("Let me see.", "look", toolInput, calling[caller]), got.Body)
			Expect(got.outputTokens).To(BeEquivalentTo(outputTokens))
			Expect(strings.Contains(got.Changes(), "reshaped=stream")).To(Equal(stream))
			sent, streamed := b.last()
			Expect(streamed).To(BeFalse())
			Expect(sent.Get("stream_options").Exists()).To(BeFalse())
		})
	})

	It("still streams a request without tools", func() {
		b := start("streamedTools: Refused", "")
		b.say("", "Hello")
		Expect(call(b.Stack, "Converse", "Converse", ask{stream: true}).Changes()).To(BeEmpty())
		_, streamed := b.last()
		Expect(streamed).To(BeTrue())
	})
})

var _ = Describe("Structured output that the model lacks", func() {
	const tool = "final_answer_json"

	DescribeTable("comes from a tool, with no other text",
		func(facts string, forced bool) {
			b := start("structuredOutput: Refused, "+facts, "")
			b.say(tool, "Here it is:")
			forEachPairing(func(caller, upstream string, stream bool) {
				got := call(b.Stack, caller, upstream, ask{stream: stream, format: "true"})
				Expect([]string{got.text, got.calls, got.stop}).To(HaveExactElements(toolInput, "", ended[caller]), got.Body)
				Expect(got.Changes()).To(ContainSubstring("reshaped=structured_output"))
				sent, _ := b.last()
				Expect(formatOf(sent)).To(BeEmpty())
				Expect(toolsOf(sent)).To(Equal(`["` + tool + `"]`))
				Expect(strings.Contains(choiceOf(sent), tool)).To(Equal(forced))
				Expect(strings.Contains(sent.Raw, "only by calling the tool")).To(Equal(!forced))
			})
		},
		Entry("that is forced", "forcedTools: Accepted", true),
		Entry("that is asked for in words", "forcedTools: Refused", false),
	)

	It("leaves the caller's own tools to be called first", func() {
		b := start("structuredOutput: Refused, forcedTools: Accepted", "")
		b.say("look", "Let me see.")
		forEachPairing(func(caller, upstream string, stream bool) {
			got := call(b.Stack, caller, upstream, ask{stream: stream, format: "true", tools: true})
			Expect([]string{got.text, got.calls, got.stop}).To(HaveExactElements("Let me see.", "look", calling[caller]), got.Body)
			sent, _ := b.last()
			Expect(toolsOf(sent)).To(Equal(`["look","leap","` + tool + `"]`))
			Expect(choiceOf(sent)).To(MatchRegexp("any|required"))
		})
	})

	It("is asked for in words of a model without tools, and an answer that is not JSON is an error", func() {
		b := start("structuredOutput: Refused, inputs: {tools: Refused}", "")
		forEachPairing(func(caller, upstream string, stream bool) {
			b.say("", "```json\n", toolInput, "\n```")
			Expect(call(b.Stack, caller, upstream, ask{stream: stream, format: "true"}).text).To(Equal(toolInput))
			sent, _ := b.last()
			Expect(sent.Raw).To(ContainSubstring(`\"required\":[\"n\"]`))
			b.say("", "Seven.")
			Expect(call(b.Stack, caller, upstream, ask{stream: stream, format: "true"}).Body).To(And(ContainSubstring("did not answer in JSON"), Not(ContainSubstring("Seven"))))
		})
	})

	It("is not enforced for a caller that does not ask for that, which is no loss", func() {
		b := start("structuredOutput: Accepted, forcedTools: Accepted", "strict: true")
		for _, caller := range []string{"ChatCompletions", "Responses"} {
			for _, upstream := range dialects {
				canBeLoose := upstream == "ChatCompletions" || upstream == "Responses"
				b.say(map[bool]string{false: tool}[canBeLoose], toolInput)
				Expect(call(b.Stack, caller, upstream, ask{format: "false"}).text).To(Equal(toolInput))
				sent, _ := b.last()
				if canBeLoose {
					Expect(formatOf(sent)).To(ContainSubstring(`"strict":false`))
				} else {
					Expect(formatOf(sent)).To(BeEmpty())
				}
			}
		}
	})
})

var _ = Describe("A forced tool", func() {
	It("is the only one offered to a model that cannot be given its name", func() {
		b := start("namedTool: Refused, forcedTools: Accepted", "")
		b.say("leap", "Up.")
		forEachPairing(func(caller, upstream string, stream bool) {
			got := call(b.Stack, caller, upstream, ask{stream: stream, tools: true, choice: "leap"})
			Expect(got.calls).To(Equal("leap"), got.Body)
			Expect(got.Changes()).To(ContainSubstring("reshaped=tool_choice"))
			sent, _ := b.last()
			Expect(toolsOf(sent)).To(Equal(`["leap"]`))
			Expect(choiceOf(sent)).To(MatchRegexp("any|required"))
		})
	})

	It("is refused, with what to set, where the model cannot be forced", func() {
		b := start("forcedTools: Refused", "")
		forEachPairing(func(caller, upstream string, stream bool) {
			got := call(b.Stack, caller, upstream, ask{stream: stream, tools: true, choice: "any"})
			Expect(got.Status).To(Equal(http.StatusBadRequest))
			Expect(got.Get("error.message") + got.Get("message")).To(And(
				HavePrefix(`tool_choice: type "tool" and "any" are not supported for this model.`), ContainSubstring("allowDowngrade")))
		})
	})

	It("is asked for in words if the route allows, and a reply without the call is an error", func() {
		b := start("forcedTools: Refused", "allowDowngrade: true")
		forEachPairing(func(caller, upstream string, stream bool) {
			request := ask{stream: stream, tools: true, choice: "leap"}
			b.say("leap", "Up.")
			got := call(b.Stack, caller, upstream, request)
			Expect([]string{got.calls, got.input, got.stop}).To(HaveExactElements("leap", toolInput, calling[caller]), got.Body)
			Expect(got.Changes()).To(ContainSubstring("reshaped=tool_choice"))
			sent, _ := b.last()
			Expect(choiceOf(sent)).To(BeEmpty())
			Expect(sent.Raw).To(ContainSubstring("calling the tool leap"))
			for _, instead := range []string{"", "look"} {
				b.say(instead, "No.")
				got = call(b.Stack, caller, upstream, request)
				Expect(got.Body).To(ContainSubstring("did not make the call"))
				Expect(got.calls).To(BeEmpty())
			}
		})
	})
})

var _ = Describe("The output cap", func() {
	DescribeTable("is fitted to the model",
		func(facts, asked, want string) {
			b := start(facts, "")
			b.say("", "Hello")
			forEachPairing(func(caller, upstream string, stream bool) {
				if asked == "" && caller == "Messages" {
					return // it always has one
				}
				got := call(b.Stack, caller, upstream, ask{stream: stream, limit: asked})
				sent, _ := b.last()
				limit := first(sent, "max_tokens", "inferenceConfig.maxTokens", "max_completion_tokens", "max_output_tokens").Raw
				if asked == "" && caller == upstream {
					Expect(limit).To(BeEmpty(), "a caller of the upstream's own API gets its default")
					return
				}
				Expect(limit).To(MatchRegexp("^" + want + "$"))
				Expect(strings.Contains(got.Changes(), "max_tokens="+limit)).To(Equal(limit != asked))
			})
		},
		Entry("from above", "maxOutputTokens: 10000", "32000", "10000"),
		Entry("from below", "minOutputTokens: 16", "1", "16"),
		Entry("where none would cut the reply short", "defaultOutputTokens: 512, maxOutputTokens: 8192", "", "8192"),
		Entry("where it would fill the context window", "contextTokens: 32000", "32000", `30\d\d\d`),
		Entry("only when it must be", "minOutputTokens: 16, maxOutputTokens: 32000, contextTokens: 32001", "32000", "32000"),
	)

	It("of 0 gives a Messages caller no content, on a protocol that demands more", func() {
		b := start("sampling: Any", "")
		b.say("", "He")
		for _, stream := range []bool{false, true} {
			got := call(b.Stack, "Messages", "Converse", ask{stream: stream, limit: "0"})
			Expect([]string{got.text, got.stop, got.Changes()}).To(HaveExactElements("", "max_tokens", "max_tokens=1"), got.Body)
		}
	})
})

var _ = It("A request in the upstream's own dialect keeps its bytes when no rule applies", func() {
	b := start("structuredOutput: Accepted, forcedTools: Accepted, maxOutputTokens: 9000", "")
	b.say("look", "Hello")
	request := ask{limit: "100", stops: `["END"]`, tools: true, choice: "look", format: "true"}
	_, body := request.render("Converse", "Converse")
	Expect(call(b.Stack, "Converse", "Converse", request).Changes()).To(BeEmpty())
	sent, _ := b.last()
	Expect(sent.Raw).To(Equal(body))

	_, body = request.render("ChatCompletions", "acme.widget")
	Expect(call(b.Stack, "ChatCompletions", "ChatCompletions", request).Changes()).To(BeEmpty())
	sent, _ = b.last()
	Expect(sent.Raw).To(Equal(body))
})
