package requests_test

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

var _ = Describe("A replayed history", func() {
	chat := func(assistant string) string {
		return `"tools":[{"type":"function","function":{"name":"t","parameters":{"type":"object"}}}],"messages":[{"role":"user","content":"Hi"},` +
			assistant + `,{"role":"tool","tool_call_id":"c1","content":"r"}]`
	}
	responses := func(items string) string {
		return `"tools":[{"type":"function","name":"t","strict":false,"parameters":{"type":"object"}}],"input":[{"role":"user","content":"Hi"},` +
			items + `,{"type":"function_call_output","call_id":"c1","output":"r"}]`
	}

	for _, target := range []string{claude, nova, gpt, gptChat} {
		Describe("to "+target, func() {
			It("may hold a call that was cut short", func() {
				gateway := serve(target)
				for path, fields := range map[string]string{
					chatPath:      chat(`{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"t","arguments":"{\"shelf\":"}}]}`),
					responsesPath: responses(`{"type":"function_call","call_id":"c1","name":"t","arguments":"{\"shelf\":"}`),
				} {
					Expect(gateway.served(path, fields).Changes()).To(ContainSubstring("arguments"))
					Expect(gateway.sent("@this")).To(MatchRegexp(`invalid_arguments\W+shelf`))
				}
			})

			It("may hold a message between Codex's agents", func() {
				gateway := serve(target)
				gateway.served(responsesPath, `"input":[{"type":"agent_message","author":"/root","recipient":"/root/clerk","content":[`+
					`{"type":"input_text","text":"New task"},{"type":"encrypted_content","encrypted_content":"Count the shelves"}]}]`)
				Expect(gateway.sent("@this")).To(MatchRegexp(`/root to /root/clerk.*New task.*Count the shelves`))
				Expect(gateway.sent("@this")).NotTo(ContainSubstring("agent_message"))
			})

			It("is told how to stop referring to stored items", func() {
				Expect(serve(target).post(responsesPath, `"input":[{"type":"item_reference","id":"msg_1"}]`).Get("error.message")).
					To(ContainSubstring("providerOptions: {openai: {store: false}}"))
			})
		})
	}

	It("keeps the text of arguments that were cut at any point", func() {
		const whole = `{"a": [1.0, null, {"b":"\"x\\\u00e9"}]}`
		gateway := serve(gptChat)
		for end := 1; end <= len(whole); end++ {
			gateway.served(chatPath, chat(`{"role":"assistant","tool_calls":[{"id":"c1","type":"function","function":{"name":"t","arguments":`+strconv.Quote(whole[:end])+`}}]}`))
			arguments := gjson.Parse(gateway.sent("messages.1.tool_calls.0.function.arguments")).Str
			Expect(gjson.Valid(arguments)).To(BeTrue(), arguments)
			if end < len(whole) {
				arguments = gjson.Get(arguments, "invalid_arguments").Str
			}
			Expect(arguments).To(Equal(whole[:end]))
		}
	})

	It("loses what Anthropic's SDK added, and nothing else", func() {
		gateway := serve(claude)
		reply := gateway.served(messagesPath, `"tools":[{"name":"t","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":[`+
			`{"citations":null,"text":"a<b", "type":"text","parsed_output":{"a":1}},{"id":"c1","caller":null,"input":{"caller":null, "n":1.0},"name":"t","type":"tool_use"}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"r"}]}]`)
		Expect(gateway.sent("messages.1.content")).To(Equal(`[{"text":"a<b", "type":"text"},{"id":"c1","input":{"caller":null, "n":1.0},"name":"t","type":"tool_use"}]`))
		Expect(reply.Changes()).To(Equal("dropped=citations, dropped=parsed_output, dropped=caller"))
	})

	It("loses what OpenAI's SDK added to a Chat message", func() {
		gateway := serve(gptChat)
		gateway.served(chatPath, chat(`{"content":null,"refusal":null,"role":"assistant","annotations":[],"audio":null,"function_call":null,"parsed":null,`+
			`"tool_calls":[{"id":"c1","index":0,"function":{"arguments":"{\"a\": null}","name":"t","parsed_arguments":{"a":null}},"type":"function"}]}`))
		Expect(gateway.sent("messages.1")).To(Equal(`{"content":null,"role":"assistant","tool_calls":[{"id":"c1","function":{"arguments":"{\"a\": null}","name":"t"},"type":"function"}]}`))
	})

	It("loses what OpenAI's SDK added to Responses items", func() {
		gateway := serve(gpt)
		gateway.served(responsesPath, responses(`{"type":"message","role":"assistant","phase":null,"content":[{"type":"output_text","text":"a","annotations":[],"logprobs":null,"parsed":null}]},`+
			`{"type":"function_call","call_id":"c1","name":"t","arguments":"{}","caller":null,"status":null,"parsed_arguments":{}}`))
		Expect(gateway.sent("input.1")).To(Equal(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"a","annotations":[]}]}`))
		Expect(gateway.sent("input.2")).To(Equal(`{"type":"function_call","call_id":"c1","name":"t","arguments":"{}"}`))
	})

	It("gives GPT back the phases of its messages", func() {
		gateway := serve(gpt)
		gateway.served(messagesPath, `"tools":[{"name":"t","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":"Hi"},`+
			`{"role":"assistant","content":[{"type":"text","text":"Looking"},{"type":"tool_use","id":"c1","name":"t","input":{}}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"r"}]},`+
			`{"role":"assistant","content":[{"type":"text","text":"Nearly"},{"type":"text","text":"Done"}]},{"role":"user","content":"Thanks"}]`)
		Expect(gateway.sent(`input.#(role=="assistant")#.[content,phase]`)).To(MatchJSON(`[["Looking","commentary"],["Nearly","commentary"],["Done","final_answer"]]`))
	})
})
