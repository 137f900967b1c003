package replies_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Errors", func() {
	DescribeTable("an overflow has the words and the code that clients compact on", func(words string) {
		b := start("")
		b.status, b.whole = 400, fmt.Sprintf(`{"message":%q}`, words)
		Expect(b.call("Messages", "Converse", false).Get("error.message")).To(Equal("prompt is too long: " + words))
		Expect(b.call("Chat", "Converse", false).Get("error.code")).To(Equal("context_length_exceeded"))

		b.status, b.frames = 200, []string{b.whole}
		reply := b.call("Responses", "Responses", true)
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("error.code")).To(Equal("context_length_exceeded"))
	},
		Entry(nil, "prompt tokens (1100321) exceed model maximum (1050000) for openai.gpt-5.5"),
		Entry(nil, "Your input exceeds the context window of this model."),
		Entry(nil, "The model returned the following errors: This model's maximum context length is 1048576 tokens. Please reduce the length of the prompt"),
		Entry(nil, "The model returned the following errors: Input Tokens Exceeded: Number of input tokens exceeds maximum length."),
		Entry(nil, "Prompt contains 140000 tokens, too large for model with 131072 maximum context length"),
		Entry(nil, "The input (300000 tokens) is longer than the model's context length (262144 tokens)."),
		Entry(nil, "This model's maximum prompt length is 256000 but the request contains 300000 tokens."),
		Entry(nil, "too many total text bytes: 17929476 > 16000000"),
	)

	DescribeTable("other errors about size keep their words", func(status int, words string) {
		b := start("")
		b.status, b.whole = status, fmt.Sprintf(`{"message":%q}`, words)
		reply := b.call("Messages", "Converse", false)
		Expect(reply.Status).To(Equal(status))
		Expect(reply.Get("error.message")).To(Equal(words))
	},
		Entry(nil, 429, "Too many input tokens, please wait before trying again."),
		Entry(nil, 400, "input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000"),
		Entry(nil, 400, "Input is too long."),
	)

	DescribeTable("an error with no type that ends a stream keeps its words", func(protocol, content, name string) {
		b := start("")
		for _, failure := range []string{`{"message":"Capacity ran out"}`, `{"error":"Capacity ran out"}`, `{"error":{"message":"Capacity ran out"}}`} {
			b.frames = []string{content, name + failure}
			for _, caller := range callers {
				Expect(b.call(caller, protocol, true).Body).To(ContainSubstring(`"message":"Capacity ran out"`), caller)
			}
		}
	},
		Entry(nil, "Responses", `{"type":"response.output_text.delta","output_index":0,"delta":"Good"}`, ""),
		Entry(nil, "ChatCompletions", `{"choices":[{"delta":{"content":"Good"}}]}`, ""),
		Entry(nil, "InvokeModel", `{"type":"message_start","message":{"id":"msg_1"}}`, ""),
		Entry(nil, "Converse", converseDelta(`{"text":"Good"}`), "failure "),
	)

	It("judges a failure inside a 200 as it does in a stream, for every caller", func() {
		b := start("")
		b.whole = `{"id":"resp_1","status":"failed","output":[],"error":{"code":"rate_limit_exceeded","message":"Slow down"}}`
		for _, caller := range callers {
			reply := b.call(caller, "Responses", false)
			Expect(reply.Status).To(Equal(429), caller)
			Expect(reply.Body).To(ContainSubstring("Slow down"))
		}
	})
})
