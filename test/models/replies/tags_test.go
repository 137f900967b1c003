package replies_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Reasoning in tags", func() {
	var b *bench
	BeforeEach(func() { b = start("replies: {reasoningTag: reasoning}") })

	// say has the model write a text in these pieces.
	say := func(pieces ...string) {
		deltas := make([]string, len(pieces))
		for i, piece := range pieces {
			deltas[i] = fmt.Sprintf(`{"content":%q}`, piece)
		}
		b.whole, b.frames = chatReply(fmt.Sprintf(`{"content":%q}`, strings.Join(pieces, "")), "stop"), chatStream("stop", deltas...)
	}

	It("becomes each caller's own form of thinking", func() {
		say("<reaso", "ning>They greet me.</rea", "soning>Good day")
		Expect(b.call("Messages", "ChatCompletions", false).Get("content")).To(MatchJSON(
			`[{"type":"thinking","thinking":"They greet me.","signature":""},{"type":"text","text":"Good day"}]`))
		Expect(b.call("Responses", "ChatCompletions", false).Get("[output.0.summary.0.text,output.1.content.0.text]")).To(Equal(`["They greet me.","Good day"]`))
		Expect(b.call("Converse", "ChatCompletions", false).Get("output.message.content.1.text")).To(Equal("Good day"))
		reply := b.call("Chat", "ChatCompletions", false)
		Expect(reply.Get("choices.0.message.[reasoning_content,content]")).To(Equal(`["They greet me.","Good day"]`))
		Expect(reply.Changes()).To(ContainSubstring("reshaped=reasoning_tags"))
		stream := events(b.call("Messages", "ChatCompletions", true))
		Expect(stream.Get("#.index")).To(Equal("[0,0,0,1,1,1]"))
		Expect(stream.Get("#.content_block.type")).To(Equal(`["thinking","text"]`))
	})

	It("is divided alike wherever a stream is cut", func() {
		random := rand.New(rand.NewPCG(1, 2))
		some := func(most int, words ...string) (text string) {
			for range random.IntN(most + 1) {
				text += words[random.IntN(len(words))]
			}
			return text
		}
		for range 150 {
			var text, reasoning string
			for range random.IntN(3) {
				thought := some(4, "a", " ", "<", "</reason", "<reasoning>", "é", "\n")
				text, reasoning = text+some(2, " ", "\n")+"<reasoning>"+thought+"</reasoning>", reasoning+thought
			}
			answer := some(1, "b", "<b", "<reason ", "</reasoning>")
			if answer != "" {
				answer += some(3, "c", " ", "<reasoning>", "</reasoning>")
			}
			var pieces []string
			for rest := []rune(text + answer); len(rest) > 0; {
				size := min(1+random.IntN(14), len(rest))
				pieces, rest = append(pieces, string(rest[:size])), rest[size:]
			}
			say(pieces...)
			stream, whole := events(b.call("Messages", "ChatCompletions", true)), b.call("Chat", "ChatCompletions", false)
			Expect([]string{joined(stream, "delta.thinking"), joined(stream, "delta.text")}).To(Equal([]string{reasoning, answer}), "%q", pieces)
			Expect([]string{whole.Get("choices.0.message.reasoning_content"), whole.Get("choices.0.message.content")}).To(Equal([]string{reasoning, answer}))
		}
	})

	It("loses nothing of a reply that ends inside a tag", func() {
		say("<reasoning>Cut </reas")
		Expect(joined(events(b.call("Messages", "ChatCompletions", true)), "delta.thinking")).To(Equal("Cut </reas"))
		say(" <reas")
		Expect(joined(events(b.call("Messages", "ChatCompletions", true)), "delta.text")).To(Equal(" <reas"))
	})

	Describe("for a caller of the upstream's own dialect", func() {
		It("leaves alone a Chat reply with several choices", func() {
			say("<reasoning>Hm</reasoning>Hi")
			Expect(b.call("Chat", "ChatCompletions", false, `,"n":2`).Body).To(Equal(b.whole))
		})

		It("keeps Chat's id and custom tools", func() {
			const call = `"id":"c1","type":"custom","custom":{"name":"patch","input":"*** x`
			b.whole = chatReply(`{"tool_calls":[{`+call+`y"}}]}`, "tool_calls")
			reply := b.call("Chat", "ChatCompletions", false)
			Expect(reply.Get("[id,system_fingerprint]")).To(Equal(`["up-1","fp"]`))
			Expect(reply.Get("choices.0.message.tool_calls.0")).To(MatchJSON(`{` + call + `y"}}`))
			b.frames = chatStream("tool_calls", `{"tool_calls":[{"index":0,`+call+`"}}]}`, `{"tool_calls":[{"index":0,"custom":{"input":"y"}}]}`)
			Expect(joined(events(b.call("Chat", "ChatCompletions", true)), "choices.0.delta.tool_calls.0")).To(MatchJSON(`{"index":0,` + call + `y"}}`))
		})

		It("keeps every item of a response, and the id that it is stored under", func() {
			items := []string{
				`{"type":"reasoning","id":"rs_9","summary":[{"type":"summary_text","text":"Hm"}],"encrypted_content":"secret"}`,
				`{"type":"message","id":"msg_9","status":"completed","role":"assistant","phase":"commentary","content":[{"type":"output_text","text":"Hi","annotations":[],"logprobs":[]}]}`,
				`{"type":"function_call","id":"fc_9","status":"completed","call_id":"a","namespace":"shop","name":"look","arguments":"{}"}`,
				`{"type":"custom_tool_call","id":"ctc_9","status":"completed","call_id":"b","name":"patch","input":"*** x"}`,
				`{"type":"shell_call","id":"sh_9","call_id":"c","action":{"commands":["ls"]}}`,
			}
			b.whole, b.frames = responsesReply(items...), responsesStream(items...)
			want := "[" + strings.Join(items, ",") + "]"
			reply, stream := b.call("Responses", "Stored", false), events(b.call("Responses", "Stored", true))
			Expect(reply.Get("output")).To(MatchJSON(want))
			Expect(stream.Get(`#(type=="response.output_item.done")#.item`)).To(MatchJSON(want))
			Expect(stream.Get("#.response.id")).To(Equal(fmt.Sprintf("[%[1]q,%[1]q,%[1]q]", reply.Get("id"))))
			Expect(b.call("Responses", "Stored", false, `,"previous_response_id":"`+reply.Get("id")+`"`).Status).To(Equal(200))
		})

		It("keeps Converse's own blocks, trace and metrics", func() {
			b.whole = converseReply(`{"toolUse":{"toolUseId":"a","name":"search","input":{},"type":"server_tool_use"}},{"toolResult":{"toolUseId":"a","content":[]}},{"text":"Found"}`, "end_turn")
			b.whole = `{"trace":{"promptRouter":{"invokedModelId":"x"}},"additionalModelResponseFields":{"a":1},` + b.whole[1:]
			Expect(b.call("Converse", "Converse", false).Body).To(MatchJSON(b.whole))
			b.frames = converseStream("end_turn", `contentBlockStart {"contentBlockIndex":0,"start":{"toolResult":{"toolUseId":"a"}}}`, converseDelta(`{"toolResult":[{"text":"x"}]}`))
			stream := events(b.call("Converse", "Converse", true))
			Expect(stream.List("@this")).To(HaveLen(len(b.frames)))
			for i, event := range stream.List("@this") {
				_, payload, _ := strings.Cut(b.frames[i], " ")
				Expect(event.Raw).To(MatchJSON(payload))
			}
		})
	})
})
