package gateway_test

import (
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Switching protocol", func() {
	const choosable = ", callerProtocols: [InvokeModel, Converse]"
	expectVia := func(stack *Stack, reply Reply, protocol string) {
		GinkgoHelper()
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(reply.Header.Get("X-Outcrop-Protocol")).To(Equal(protocol))
		Expect(stack.Sent().Path).To(HaveSuffix("/" + operationOf(protocol, false)))
	}

	It("follows each edit on the next request, and names route, target and protocol", func() {
		stack := Start(Setup{})
		for _, step := range []struct{ gateway, target, header, want string }{
			{"", "Auto", "", viaInvoke},
			{"", viaConverse, "", viaConverse},
			{"claudeProtocol: Converse", "Auto", "", viaConverse},
			{"claudeProtocol: Converse", viaInvoke, "", viaInvoke},
			{"", "Auto", "converse", viaConverse},
			{"", viaConverse, viaInvoke, viaInvoke},
			{"claudeProtocol: Converse", "Auto", viaInvoke, viaConverse},
		} {
			stack.Apply(step.gateway, Route("chat", `models: [chat], targets: [{model: `+sonnet46+`, protocol: `+step.target+`}]`+choosable))
			reply := stack.Post(messagesPath, ask("chat", "hi", ""), "X-Outcrop-Protocol: "+step.header)
			expectVia(stack, reply, step.want)
			Expect(reply.Header.Get("X-Outcrop-Route")).To(Equal("default/chat"))
			Expect(reply.Header.Get("X-Outcrop-Target")).To(Equal(sonnet46))
			overruled := step.header != "" && !strings.EqualFold(step.header, step.want)
			Expect(strings.Contains(reply.Changes(), "protocol="+step.want)).To(Equal(overruled))
		}
	})

	DescribeTable("refuses a caller's choice, and sends nothing", func(route, model, choice, words string) {
		stack := Start(Setup{Objects: []string{routeVia("Auto", route)}})
		reply := stack.Post(messagesPath, ask(model, "hi", ""), "X-Outcrop-Protocol: "+choice)
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("error.message")).To(ContainSubstring(words))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	},
		Entry("that the route does not list", "", sonnet46, viaConverse, "callerProtocols"),
		Entry("that is no protocol", choosable, sonnet46, "gopher", "gopher"),
		Entry("that the model cannot speak", choosable, llama, viaInvoke, "meta.llama3-3-70b-instruct"),
	)

	DescribeTable("claudeProtocol moves Claude alone", func(model, setting, want string) {
		stack := Start(Setup{
			Gateway: "claudeProtocol: " + setting, Simulator: bedrocksim.Options{Profiles: map[string]string{hiddenARN: "anthropic.claude-opus-4-8"}},
			Objects: []string{Route("chat", `models: [chat], targets: [{model: `+model+`}]`)},
		})
		expectVia(stack, stack.Post(bedrockPath("chat", "converse"), askConverse("hi", "")), want)
		expectVia(stack, stack.Post(messagesPath, askTurns("chat", `{"role":"user","content":"hi"}`, "")), want)
	},
		Entry("under a prefix", "global.anthropic.claude-opus-5-6", viaConverse, viaConverse),
		Entry("in a profile's ARN", `"arn:aws:bedrock:us-east-1:111122223333:inference-profile/`+opus56+`"`, viaInvoke, viaInvoke),
		Entry("behind an opaque ARN", `"`+hiddenARN+`", baseModel: anthropic.claude-opus-4-8`, viaInvoke, viaInvoke),
		Entry("not an ARN of an unknown model", `"`+hiddenARN+`"`, viaInvoke, viaConverse),
		Entry("not Nova", `"`+nova+`"`, viaInvoke, viaConverse),
		Entry("not Llama", `"`+llama+`"`, viaInvoke, viaConverse),
		Entry("not Mistral", `"`+mistral+`"`, viaInvoke, viaConverse),
		Entry("not gpt-oss", `"`+gptOSS+`"`, viaInvoke, viaConverse),
	)

	DescribeTable("an impossible protocol is an error that names the model", func(target string) {
		stack := Start(Setup{Objects: []string{Route("all", `models: ["*"], targets: [{protocol: InvokeModel`+target+`}]`)}})
		reply := stack.Post(bedrockPath(nova, "converse"), askConverse("hi", ""))
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("message")).To(ContainSubstring("amazon.nova-2-lite"))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	}, Entry("that the target names", `, model: "`+nova+`"`), Entry("that the caller names", ""))

	DescribeTable("keeps thinking valid after content that Converse spells differently", func(content string) {
		stack, turns := startVia(viaInvoke), `{"role":"user","content":[`+content+`]}`
		for _, next := range []string{viaConverse, viaInvoke, viaConverse} {
			reply := stack.Post(messagesPath, askTurns(opus56, turns, ""))
			Expect(reply.Status).To(Equal(200), reply.Body)
			turns += `,{"role":"assistant","content":` + reply.Get("content") + `},{"role":"user","content":"Go on"}`
			stack.Apply("", routeVia(next, ""))
		}
	},
		Entry("a cache marker", `{"type":"text","text":"Read","cache_control":{"type":"ephemeral"}}`),
		Entry("neighbouring turns", `{"type":"text","text":"Read"}]},{"role":"user","content":[{"type":"text","text":"this"}`),
		Entry("a titled PDF with citations", `{"type":"document","title":"Plan","citations":{"enabled":true},"source":{"type":"base64","media_type":"application/pdf","data":"JVBERi0xLjQK"}},{"type":"text","text":"Read"}`),
		Entry("a text document", `{"type":"document","title":"Plan","source":{"type":"text","media_type":"text/plain","data":"Grow."}},{"type":"text","text":"Read"}`),
	)

	It("discloses the name that Converse forces on a document, and does not hide that this unbinds earlier thinking", func() {
		const turn = `{"role":"user","content":[{"type":"document","source":{"type":"text","media_type":"text/plain","data":"Grow."}},{"type":"text","text":"Read"}]}`
		stack := startVia(viaInvoke)
		answer := stack.Post(messagesPath, askTurns(opus56, turn, "")).Get("content")
		stack.Apply("", routeVia(viaConverse, ""))
		reply := stack.Post(messagesPath, askTurns(opus56, turn+`,{"role":"assistant","content":`+answer+`},{"role":"user","content":"Go on"}`, ""))
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("error.message")).To(ContainSubstring("bound to a different conversation"))
		Expect(reply.Changes()).To(ContainSubstring("reshaped=document_name"))
	})

	Describe("on every turn of a tool loop whose thinking is bound to its prefix", func() {
		prompts := []string{"Use weather Oslo and clock Lima", "SIM_redacted_END Use weather Bern", "Use weather Riga"}
		flip := func(stack *Stack, from string) string {
			to := map[string]string{viaInvoke: viaConverse, viaConverse: viaInvoke}[from]
			stack.Apply("claudeProtocol: "+to, routeVia("Auto", ""))
			return to
		}

		eachUpstream(func(first string, stream bool) {
			It("keeps a Messages caller's conversation going", func(ctx SpecContext) {
				stack, protocol, params := startVia(first), first, sdkParams(opus56, "")
				params.Messages, params.Thinking = nil, anthropic.ThinkingConfigParamUnion{}
				turn := func(blocks ...anthropic.ContentBlockParamUnion) *anthropic.Message {
					params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
					message, err := sdkSend(ctx, stack, params, stream)
					Expect(err).NotTo(HaveOccurred())
					Expect(stack.Sent().Path).To(HaveSuffix(operationOf(protocol, stream)))
					params.Messages, protocol = append(params.Messages, message.ToParam()), flip(stack, protocol)
					return message
				}
				for _, prompt := range prompts {
					called := turn(anthropic.NewTextBlock(prompt))
					answered := turn(anthropic.NewToolResultBlock(called.Content[len(called.Content)-1].ID, "sunny", false))
					Expect(answered.Content[len(answered.Content)-1].Text).To(ContainSubstring("sunny"))
				}
				Expect(strings.Count(string(stack.Sent().Body), `"signature"`)).To(BeNumerically(">=", 4))
				Expect(string(stack.Sent().Body)).To(MatchRegexp(`redacted_thinking|redactedContent`))
			})

			It("keeps a Converse caller's conversation going, and Bedrock still catches a changed prefix", func(ctx SpecContext) {
				stack, protocol, in := startVia(first), first, converseParams(opus56, "")
				in.Messages = nil
				client := stack.Bedrock(Key)
				turn := func(message types.Message) types.Message {
					in.Messages = append(in.Messages, message)
					out, err := Converse(ctx, client, in, stream)
					Expect(err).NotTo(HaveOccurred())
					Expect(stack.Sent().Path).To(HaveSuffix(operationOf(protocol, stream)))
					in.Messages, protocol = append(in.Messages, Said(out)), flip(stack, protocol)
					return Said(out)
				}
				for _, prompt := range prompts {
					called := turn(userSays(&types.ContentBlockMemberText{Value: prompt}))
					Expect(lastText(turn(answerCalls(called)))).To(ContainSubstring("weather of"))
				}
				Expect(strings.Count(string(stack.Sent().Body), `"signature"`)).To(BeNumerically(">=", 4))
				Expect(string(stack.Sent().Body)).To(MatchRegexp(`redacted_thinking|redactedContent`))

				in.Messages, in.System = in.Messages[:len(in.Messages)-1], nil
				_, err := Converse(ctx, client, in, stream)
				Expect(err).To(MatchError(ContainSubstring("bound to a different conversation")))
			})
		})
	})
})
