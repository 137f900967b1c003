package replies_test

import (
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// calling has the model call a tool with the id call_0, and end as if it had not.
func (b *bench) calling(protocol string) {
	switch protocol {
	case "Converse":
		b.whole = converseReply(`{"toolUse":{"toolUseId":"call_0","name":"look","input":{}}}`, "end_turn")
		b.frames = converseStream("end_turn", `contentBlockStart {"contentBlockIndex":0,"start":{"toolUse":{"toolUseId":"call_0","name":"look"}}}`, converseDelta(`{"toolUse":{"input":"{}"}}`))
	case "ChatCompletions":
		const calls = `{"tool_calls":[{"index":0,"id":"call_0","type":"function","function":{"name":"look","arguments":"{}"}}]}`
		b.whole, b.frames = chatReply(calls, "stop"), chatStream("stop", calls)
	case "InvokeModel":
		const call, ending = `{"type":"tool_use","id":"call_0","name":"look","input":{}}`, `"stop_reason":"end_turn"`
		b.whole, b.frames = messagesReply(call, ending), messagesStream(call, ending)
	default:
		const call = `{"type":"function_call","id":"fc_1","call_id":"call_0","name":"look","arguments":"{}"}`
		b.whole, b.frames = responsesReply(call), responsesStream(call)
	}
}

var _ = Describe("Tool calls", func() {
	DescribeTable("end the reply with the reason that has callers run them", func(protocol string) {
		b := start("")
		b.calling(protocol)
		for caller, reason := range map[string]string{"Messages": `"stop_reason":"tool_use"`, "Chat": `"finish_reason":"tool_calls"`, "Converse": `"stopReason":"tool_use"`} {
			Expect(b.call(caller, protocol, false).Body).To(And(ContainSubstring(reason), ContainSubstring(`"call_0"`)), caller)
			Expect(events(b.call(caller, protocol, true)).Body).To(ContainSubstring(reason), caller)
		}
	}, Entry(nil, "Converse"), Entry(nil, "ChatCompletions"), Entry(nil, "Responses"), Entry(nil, "InvokeModel"))

	It("changes only the reason for a caller of the same dialect, and says so", func() {
		b := start("")
		b.calling("Converse")
		reply := b.call("Converse", "Converse", false)
		Expect(reply.Body).To(Equal(strings.Replace(b.whole, "end_turn", "tool_use", 1)))
		Expect(reply.Changes()).To(Equal("reshaped=stop_reason"))
		Eventually(b.Log.Contents).Should(ContainSubstring("reshaped=stop_reason"))
	})

	It("keeps a caller from waiting for a call that never came, and from running one that was cut", func() {
		b := start("")
		b.whole = converseReply(`{"text":"Done"}`, "tool_use")
		Expect(b.call("Chat", "Converse", false).Get("choices.0.finish_reason")).To(Equal("stop"))
		b.whole = converseReply(`{"toolUse":{"toolUseId":"a","name":"look","input":{}}}`, "max_tokens")
		Expect(b.call("Chat", "Converse", false).Get("choices.0.finish_reason")).To(Equal("length"))
		b.whole = converseReply(`{"toolUse":{"toolUseId":"a","name":"search","input":{},"type":"server_tool_use"}},{"text":"Found"}`, "end_turn")
		Expect(b.call("Converse", "Converse", false).Body).To(Equal(b.whole))
	})

	It("have an id, and an object as their input, whatever Converse gave", func() {
		b := start("")
		b.whole = converseReply(`{"toolUse":{"toolUseId":"","name":"look","input":""}},{"toolUse":{"toolUseId":"b","name":"look","input":"{\"n\":1}"}}`, "tool_use")
		reply := b.call("Messages", "Converse", false)
		Expect(reply.Get("content.#.input")).To(Equal(`[{},{"n":1}]`))
		Expect(reply.Get("content.0.id")).To(HavePrefix("tooluse_"))
	})

	DescribeTable("get one new id in each reply from a model that repeats its ids", func(protocol string) {
		b := start("replies: {callIDs: Repeated}")
		b.calling(protocol)
		var seen []string
		for _, caller := range callers {
			for _, reply := range []gatewaytest.Reply{b.call(caller, protocol, false), events(b.call(caller, protocol, true))} {
				ids := slices.Compact(regexp.MustCompile(`"call_[0-9a-f]+"`).FindAllString(reply.Body, -1))
				Expect(ids).To(HaveLen(1), reply.Body)
				Expect(append(seen, `"call_0"`)).NotTo(ContainElement(ids[0]))
				seen = append(seen, ids[0])
			}
			Expect(b.call(caller, protocol, false).Changes()).To(ContainSubstring("reshaped=tool_id"))
		}
	}, Entry(nil, "Converse"), Entry(nil, "ChatCompletions"), Entry(nil, "Responses"))

	It("keeps the ids of a response that Bedrock stores, since results must name them", func() {
		b := start("replies: {callIDs: Repeated}")
		b.calling("Stored")
		Expect(b.call("Responses", "Stored", false).Get("output.0.call_id")).To(Equal("call_0"))
		Expect(b.call("Responses", "Stored", false, `,"store":false`).Get("output.0.call_id")).To(MatchRegexp(`^call_\w{24}$`))
		Expect(b.call("Messages", "Stored", false).Get("content.0.id")).To(MatchRegexp(`^call_\w{24}$`))
	})

	DescribeTable("are separated where a history repeats an id, in the same way on each turn", func(target string) {
		s := gatewaytest.Start(gatewaytest.Setup{Objects: []string{gatewaytest.Route("r", "models: [m], targets: [{"+target+"}]")}})
		const (
			call   = `{"type":"tool_use","id":"call_0","name":"look","input":{}}`
			result = `{"type":"tool_result","tool_use_id":"call_0","content":"ok"}`
			once   = `,{"role":"assistant","content":[` + call + `]},{"role":"user","content":[` + result + `]}`
			twice  = `,{"role":"assistant","content":[` + call + `,` + call + `]},{"role":"user","content":[` + result + `,` + result + `]}`
		)
		sent := func(turns string) (ids []string) {
			reply := s.Post("/v1/messages", `{"model":"m","max_tokens":99,"tools":[{"name":"look","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":"Go"}`+turns+`]}`)
			Expect(reply.Status).To(Equal(200), reply.Body)
			Expect(reply.Changes()).To(ContainSubstring("reshaped=tool_id"))
			for _, match := range regexp.MustCompile(`(?:id|Id)":"(\w+)"`).FindAllStringSubmatch(string(s.Sent().Body), -1) {
				ids = append(ids, match[1])
			}
			return ids
		}
		ids := sent(once + once + twice)
		Expect(ids).To(HaveLen(8))
		calls := []string{ids[0], ids[2], ids[4], ids[5]}
		Expect([]string{ids[1], ids[3], ids[6], ids[7]}).To(Equal(calls))
		Expect(slices.Compact(slices.Sorted(slices.Values(calls)))).To(HaveLen(4))
		Expect(sent(once + once)).To(Equal(ids[:4]))
	}, Entry(nil, "model: us.anthropic.claude-sonnet-4-6"), Entry(nil, `model: "us.amazon.nova-pro-v1:0"`), Entry(nil, "model: openai.gpt-5.5"),
		Entry(nil, "model: zai.glm-5, endpoint: Mantle"))
})
