package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A required guardrail", func() {
	const (
		required = `, guardrail: {identifier: gr1, version: "3"}`
		blocked  = "SIM_guardrail_END"
		harmless = `{"guardContent":{"text":{"text":"harmless"}}}`
		tagged   = blocked + " <amazon-bedrock-guardrails-guardContent_x>harmless</amazon-bedrock-guardrails-guardContent_x>"
		suffix   = `"amazon-bedrock-guardrailConfig":{"tagSuffix":"x"}`
	)
	named := []string{"X-Amzn-Bedrock-GuardrailIdentifier: gr1", "X-Amzn-Bedrock-GuardrailVersion: 3"}
	conversePath, invokePath := bedrockPath(sonnet46, "converse"), bedrockPath(sonnet46, "invoke")
	saying := func(blocks string) string { return `{"messages":[{"role":"user","content":[` + blocks + `]}]}` }
	grounding := func(text, qualifier string) string {
		return fmt.Sprintf(`{"guardContent":{"text":{"text":%q,"qualifiers":[%q]}}}`, text, qualifier)
	}
	intervened := Or(ContainSubstring(`"guardrail_intervened"`), ContainSubstring(`"INTERVENED"`))

	DescribeTable("examines what a caller's marks would hide", func(protocol, path, body, change string) {
		stack := startVia(protocol)
		own := stack.Post(path, body, named...)
		Expect(own.Status).To(Equal(200), own.Body)
		Expect(own.Body).NotTo(intervened, "with a guardrail of its own, a caller chooses what is examined")

		stack.Apply("", routeVia(protocol, required))
		for _, headers := range [][]string{nil, named} {
			reply := stack.Post(path, body, headers...)
			Expect(reply.Body).To(intervened)
			Expect(reply.Header.Get("X-Outcrop-Changes")).To(ContainSubstring(change))
		}
	},
		Entry("beside a marked block", viaConverse, conversePath, saying(`{"text":"`+blocked+`"},`+harmless), "reshaped=guardContent"),
		Entry("after a mark in an earlier turn", viaConverse, conversePath,
			`{"messages":[{"role":"user","content":[`+harmless+`]},{"role":"assistant","content":[{"text":"Yes?"}]},{"role":"user","content":[{"text":"`+blocked+`"}]}]}`,
			"reshaped=guardContent"),
		Entry("marked only for the grounding check", viaConverse, conversePath, saying(grounding(blocked, "query")), "reshaped=guardContent"),
		Entry("beside a grounding source", viaConverse, conversePath, saying(grounding("A fact.", "grounding_source")+`,{"text":"`+blocked+`"}`), "reshaped=guardContent"),
		Entry("outside InvokeModel's tags", viaInvoke, invokePath, askInvoke(tagged, ","+suffix), "dropped=amazon-bedrock-guardrailConfig"),
		Entry("outside tags sent to the Messages API", viaInvoke, messagesPath, ask(sonnet46, tagged, ","+suffix), "dropped=amazon-bedrock-guardrailConfig"),
		Entry("outside tags that Converse passes on", viaInvoke, conversePath, askConverse(tagged, `,"additionalModelRequestFields":{`+suffix+`}`),
			"dropped=amazon-bedrock-guardrailConfig"),
	)

	It("keeps the marks that the grounding check needs", func() {
		stack := Start(Setup{Objects: []string{routeVia(viaConverse, required)}})
		Expect(stack.Post(conversePath, saying(grounding("A fact.", "grounding_source"))).Status).To(Equal(200))
		Expect(sent(stack, "messages.0.content.0.guardContent.text.qualifiers")).To(MatchJSON(`["grounding_source","guard_content"]`))
	})

	It("reads a stream before the caller does", func() {
		stack := Start(Setup{Objects: []string{routeVia(viaConverse, required)}})
		config := `,"guardrailConfig":{"guardrailIdentifier":"gr1","guardrailVersion":"3","streamProcessingMode":"async"}`
		Expect(stack.Post(bedrockPath(sonnet46, "converse-stream"), askConverse("hi", config)).Status).To(Equal(200))
		Expect(sent(stack, "guardrailConfig")).To(MatchJSON(`{"guardrailIdentifier":"gr1","guardrailVersion":"3"}`))
	})

	It("holds for a body in a model's own format", func() {
		stack := Start(Setup{Objects: []string{routeOver("{}", required)}, Upstream: func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				w.Write(body)
			})
		}})
		path := bedrockPath("amazon.titan-text-express-v1", "invoke")
		Expect(stack.Post(path, `{"inputText":"hi",`+suffix+`}`).Body).To(MatchJSON(`{"inputText":"hi"}`))
		Expect(stack.Post(path, `{"inputText":"hi",`+suffix+`,`+suffix+`}`).Status).To(Equal(400))
	})

	Describe("on a route over two regions", func() {
		arnIn := func(region string) string { return "arn:aws:bedrock:" + region + ":111122223333:guardrail/gr1" }
		guardrailIn := func(region string) string { return `guardrail: {identifier: "` + arnIn(region) + `", version: "1"}` }

		It("is the target's own after a failover, even if the caller named the route's", func() {
			targets := `{inferenceProfile: us}, {inferenceProfile: us, backend: west, priority: 1, ` + guardrailIn(west) + `}`
			stack := Start(regionsWhere(throttling).setup(targets, ", "+guardrailIn(east)))
			for _, headers := range [][]string{nil, {"X-Amzn-Bedrock-GuardrailIdentifier: " + arnIn(east), "X-Amzn-Bedrock-GuardrailVersion: 1"}} {
				reply := stack.Post(invokePath, askInvoke(blocked, ""), headers...)
				Expect(reply.Body).To(intervened)
				Expect(stack.Sent().Header.Get("X-Amzn-Bedrock-GuardrailIdentifier")).To(Equal(arnIn(west)))
			}
		})

		It("is an error if its ARN is of another region than a target's", func() {
			all := regionsWhere()
			reply := Start(all.setup(eastThenWest, ", "+guardrailIn(east))).Post(invokePath, askInvoke("hi", ""))
			Expect(reply.Status).To(Equal(400))
			Expect(strings.ToLower(reply.Body)).To(ContainSubstring("the target is in us-west-2 and its guardrail in us-east-1"))
			Expect(all.take()).To(BeEmpty())
		})
	})
})
