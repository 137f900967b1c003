package gateway_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A ModelProfile", func() {
	It("changes live traffic for its models alone, until it is removed", func() {
		stack := Start(Setup{})
		everything := Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`)
		send := func(model string) []string {
			GinkgoHelper()
			reply := stack.Post(messagesPath, ask(model, "hi", legacyThinking), "Anthropic-Beta: context-1m-2025-08-07")
			Expect(reply.Status).To(Equal(200), reply.Body)
			return []string{sent(stack, "thinking.type"), sent(stack, "max_tokens"), sent(stack, "anthropic_beta")}
		}
		untouched := []string{`"enabled"`, "32000", `["context-1m-2025-08-07"]`}
		Expect(send("claude-sonnet-4-6")).To(Equal(untouched))

		stack.Apply("", everything, Object("ModelProfile", "p",
			`models: [us.anthropic.claude-sonnet-4-6], thinking: {budget: Refused}, maxOutputTokens: 9000, betas: {context-1m-2025-08-07: {support: Refused}}`))
		Expect(send("claude-sonnet-4-6")).To(Equal([]string{`"adaptive"`, "9000", ""}))
		Expect(send("claude-opus-4-6")).To(Equal(untouched))

		stack.Apply("", everything)
		Expect(send("claude-sonnet-4-6")).To(Equal(untouched))
	})
})
