package requests_test

import (
	"net/http"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Tool changes that cannot be sent", func() {
	const changes = `"tools":[{"name":"old","input_schema":{"type":"object"}},{"name":"late","defer_loading":true,"input_schema":{"type":"object"}}],` +
		`"messages":[{"role":"user","content":"Hi"},{"role":"system","content":[{"type":"tool_removal","tool":{"type":"tool_reference","name":"old"}},` +
		`{"type":"tool_addition","tool":{"type":"tool_reference","name":"late"}},` +
		`{"type":"tool_addition","tool":{"type":"tool_definition","definition":{"name":"new","input_schema":{"type":"object"}}}}]}]`

	DescribeTable("are applied to the tools", func(target, names string) {
		gateway := serve(target)
		Expect(gateway.served(messagesPath, changes).Changes()).To(ContainSubstring("reshaped=tool_removal"))
		Expect(gateway.sent(names)).To(MatchJSON(`["late","new"]`))
		Expect(gateway.sent("@this")).NotTo(MatchRegexp(`tool_removal|tool_addition|defer_loading`))
	},
		Entry(nil, claude, "tools.#.name"),
		Entry(nil, `{model: us.anthropic.claude-opus-5-5}`, "tools.#.name"),
		Entry(nil, nova, "toolConfig.tools.#.toolSpec.name"),
		Entry(nil, gpt, "tools.#.name"),
		Entry(nil, gptChat, "tools.#.function.name"),
	)

	It("refuse a choice of the removed tool", func() {
		reply := serve(claude).post(messagesPath, changes+`,"tool_choice":{"type":"tool","name":"old"}`)
		Expect(reply.Status).To(Equal(http.StatusBadRequest))
		Expect(reply.Get("error.message")).To(HavePrefix("tool_choice"))
	})
})

var _ = DescribeTable("A tool that OpenAI defines and the client runs goes both ways", func(kind, input, field, written, output string) {
	script := gatewaytest.Script{
		Unary: converseReply(`{"toolUse":{"toolUseId":"c1","name":"`+kind+`","input":`+input+`}}`, "tool_use"),
		Frames: converseStream("tool_use", `contentBlockStart {"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"c1","name":"`+kind+`"}}}`,
			`contentBlockDelta {"contentBlockIndex":0,"delta":{"toolUse":{"input":`+strconv.Quote(input)+`}}}`, `contentBlockStop {"contentBlockIndex":0}`),
	}
	gateway := serve(claudeConverse, script.Upstream)
	offer := `"tools":[{"type":"` + kind + `"}],`

	reply := gateway.served(responsesPath, offer+`"input":"Go","tool_choice":{"type":"`+kind+`"}`)
	Expect(gateway.sent("toolConfig.[tools.0.toolSpec.name,toolChoice.tool.name]")).To(MatchJSON(`["` + kind + `","` + kind + `"]`))
	item := `["` + kind + `_call","c1",` + written + `]`
	Expect(reply.Get("output.0.[type,call_id," + field + "]")).To(MatchJSON(item))

	stream := events(gateway.served(responsesPath, offer+`"input":"Go","stream":true`))
	Expect(stream.Get(`#(type%"response.output_item.*")#.item.[type,call_id,` + field + `]`)).To(MatchJSON("[" + item + "," + item + "]"))
	Expect(stream.Body).NotTo(ContainSubstring("function_call"))

	gateway.served(responsesPath, offer+`"input":[{"role":"user","content":"Go"},`+reply.Get("output.0")+`,{"type":"`+kind+`_call_output",`+output+`}]`)
	Expect(gateway.sent("messages.1.content.0.toolUse.input")).To(MatchJSON(input))
	Expect(gateway.sent("messages.2.content.0.toolResult")).To(MatchRegexp(`"c1".*all done`))
},
	Entry("apply_patch", "apply_patch", `{"type":"create_file","path":"a","diff":"+x"}`, "operation", `{"type":"create_file","path":"a","diff":"+x"}`,
		`"call_id":"c1","status":"completed","output":"all done"`),
	Entry("shell", "shell", `{"commands":["ls"]}`, "action", `{"commands":["ls"],"timeout_ms":null,"max_output_length":null}`,
		`"call_id":"c1","output":[{"stdout":"all done","stderr":"","outcome":{"type":"exit","exit_code":0}}]`),
	Entry("local_shell", "local_shell", `{"command":["ls"]}`, "action", `{"type":"exec","command":["ls"],"env":{}}`, `"id":"c1","output":"all done"`),
)
