package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = It("carries a Chat caller's custom tool to Claude and its call back, as free text", func() {
	stack := Start(Setup{})
	const path, opening = "/v1/chat/completions", `{"model":"claude-opus-4-7","tools":[{"type":"custom","custom":{"name":"shell",` +
		`"format":{"type":"grammar","grammar":{"syntax":"regex","definition":"[a-z]+"}}}}],"messages":[{"role":"user","content":"shell whoami"}`
	const call = `"type":"custom","custom":{"name":"shell","input":"whoami"}`

	reply := stack.Post(path, opening+`]}`)
	Expect(reply.Body).To(ContainSubstring(call))
	Expect(sent(stack, "tools.0.description")).To(ContainSubstring("[a-z]+"))
	Expect(strings.Count(stack.Post(path, opening+`],"stream":true}`).Body, call)).To(Equal(1))

	reply = stack.Post(path, opening+","+reply.Get("choices.0.message")+
		`,{"role":"tool","tool_call_id":"`+reply.Get("choices.0.message.tool_calls.0.id")+`","content":"root"}]}`)
	Expect(reply.Get("choices.0.message.content")).To(ContainSubstring("root"), reply.Body)
	Expect(sent(stack, "messages.1.content.0.input")).To(Equal(`{"input":"whoami"}`))
})
