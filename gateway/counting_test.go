package gateway_test

import (
	"encoding/base64"
	"strconv"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Counting tokens", func() {
	const countPath = messagesPath + "/count_tokens"
	const question = `"messages":[{"role":"user","content":"hi"}]`

	for _, protocol := range []string{viaInvoke, viaConverse} {
		Context("over "+protocol, func() {
			var stack *Stack
			BeforeEach(func() { stack = startVia(protocol) })

			It("gives the number that the request is then billed, tools included, by the base model's id", func(ctx SpecContext) {
				params := sdkParams(sonnet46, "hi")
				count := anthropic.MessageCountTokensParams{Model: params.Model, Messages: params.Messages, Thinking: params.Thinking}
				bare, err := anthropicClient(stack).Messages.CountTokens(ctx, count)
				Expect(err).NotTo(HaveOccurred())
				count.Tools = []anthropic.MessageCountTokensToolUnionParam{{OfTool: params.Tools[0].OfTool}}
				counted, err := anthropicClient(stack).Messages.CountTokens(ctx, count)
				Expect(err).NotTo(HaveOccurred())
				Expect(stack.Sent().Path).To(Equal("/model/anthropic.claude-sonnet-4-6/count-tokens"))
				Expect(counted.InputTokens).To(BeNumerically(">", bare.InputTokens))
				message, err := anthropicClient(stack).Messages.New(ctx, params)
				Expect(err).NotTo(HaveOccurred())
				Expect(counted.InputTokens).To(Equal(message.Usage.InputTokens))
			})

			It("serves both forms of AWS's CountTokens", func(ctx SpecContext) {
				client, in := stack.Bedrock(Key), converseParams(sonnet46, "hi")
				counted, err := client.CountTokens(ctx, &bedrockruntime.CountTokensInput{ModelId: in.ModelId, Input: &types.CountTokensInputMemberConverse{
					Value: types.ConverseTokensRequest{Messages: in.Messages, System: in.System, ToolConfig: in.ToolConfig},
				}})
				Expect(err).NotTo(HaveOccurred())
				out, err := client.Converse(ctx, in)
				Expect(err).NotTo(HaveOccurred())
				Expect(counted.InputTokens).To(Equal(out.Usage.InputTokens))

				body := askInvoke("How many tokens are in this?", "")
				counted, err = client.CountTokens(ctx, &bedrockruntime.CountTokensInput{ModelId: in.ModelId, Input: &types.CountTokensInputMemberInvokeModel{
					Value: types.InvokeModelTokensRequest{Body: []byte(body)},
				}})
				Expect(err).NotTo(HaveOccurred())
				Expect(stack.Post(bedrockPath(sonnet46, "invoke"), body).Get("usage.input_tokens")).To(Equal(strconv.Itoa(int(*counted.InputTokens))))
			})

			It("gives no number where Bedrock has no counter", func(ctx SpecContext) {
				reply := stack.Post(countPath, `{"model":"`+opus56+`",`+question+`,"tools":[{"name":"weather","input_schema":{"type":"object"}}]}`)
				Expect(reply.Status).To(Equal(501))
				Expect(reply.Header.Get("X-Should-Retry")).To(Equal("false"))
				Expect(reply.Body).NotTo(ContainSubstring("input_tokens"))
				in := converseParams(opus56, "hi")
				_, err := stack.Bedrock(Key).CountTokens(ctx, &bedrockruntime.CountTokensInput{
					ModelId: in.ModelId, Input: &types.CountTokensInputMemberConverse{Value: types.ConverseTokensRequest{Messages: in.Messages}},
				})
				Expect(err).To(And(beException[*types.ValidationException](), MatchError(ContainSubstring("doesn't support counting tokens"))))
			})
		})
	}

	It("answers alike when only Bedrock knows that it has no counter", func() {
		stack := startVia("Auto")
		Expect(stack.Post(countPath, `{"model":"`+llama+`",`+question+`}`).Status).To(Equal(501))
		Expect(stack.Sent().Status).To(Equal(400))
	})

	It("sends an InvokeModel body with a cap above the budget, and no model or empty tools", func() {
		stack := startVia(viaInvoke)
		Expect(stack.Post(countPath, `{"model":"`+sonnet46+`",`+question+`,"tools":[]`+legacyThinking+`}`).Status).To(Equal(200))
		inner, err := base64.StdEncoding.DecodeString(gjson.GetBytes(stack.Sent().Body, "input.invokeModel.body").Str)
		Expect(err).NotTo(HaveOccurred())
		Expect(inner).To(MatchJSON(`{` + question + legacyThinking + `,"anthropic_version":"bedrock-2023-05-31","max_tokens":128000}`))
	})
})
