package gateway_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// invokedMessage reads what Invoke returns with Anthropic's SDK.
func invokedMessage(parts []string, stream bool) (message anthropic.Message) {
	GinkgoHelper()
	if !stream {
		Expect(json.Unmarshal([]byte(parts[0]), &message)).To(Succeed())
		return message
	}
	for _, part := range parts {
		var event anthropic.MessageStreamEventUnion
		Expect(json.Unmarshal([]byte(part), &event)).To(Succeed())
		Expect(message.Accumulate(event)).To(Succeed())
	}
	Expect(gjson.Get(parts[len(parts)-1], "type").Str).To(Equal("message_stop"))
	return message
}

// beException matches the SDK's own type for an exception, which it picks only if the gateway named it well.
func beException[E error]() OmegaMatcher {
	return MatchError(func(err error) bool { _, ok := errors.AsType[E](err); return ok }, "the typed exception")
}

var _ = Describe("AWS's Go client", func() {
	eachUpstream(func(protocol string, stream bool) {
		var (
			stack  *Stack
			client *bedrockruntime.Client
		)
		BeforeEach(func() { stack = startVia(protocol); client = stack.Bedrock(Key) })

		It("completes parallel tool calls through Converse, with a thinking budget rewritten", func(ctx SpecContext) {
			in := converseParams(opus56, "Use weather Oslo and clock Lima")
			in.AdditionalModelRequestFields = document.NewLazyDocument(map[string]any{"thinking": map[string]any{"type": "enabled", "budget_tokens": 4000}})
			first, err := Converse(ctx, client, in, stream)
			Expect(err).NotTo(HaveOccurred())
			Expect(stack.Sent().Path).To(Equal(bedrockPath(opus56, operationOf(protocol, stream))))
			Expect(string(stack.Sent().Body)).To(And(ContainSubstring(`"adaptive"`), ContainSubstring("Be brief.")))
			Expect(stack.Sent().Header).NotTo(HaveKey("X-Amz-Security-Token"))
			Expect(first.StopReason).To(Equal(types.StopReasonToolUse))
			Expect(*first.Usage.InputTokens).To(BeNumerically(">", 0))
			Expect(*first.Usage.TotalTokens).To(Equal(*first.Usage.InputTokens + *first.Usage.OutputTokens))

			in.Messages = append(in.Messages, Said(first), answerCalls(Said(first)))
			second, err := Converse(ctx, client, in, stream)
			Expect(err).NotTo(HaveOccurred())
			Expect(second.StopReason).To(Equal(types.StopReasonEndTurn))
			Expect(lastText(Said(second))).To(And(ContainSubstring(`weather of {"city":"Oslo"}`), ContainSubstring(`clock of {"city":"Lima"}`)))
		})

		It("gets Anthropic's message through InvokeModel, with a thinking budget rewritten", func(ctx SpecContext) {
			parts, err := Invoke(ctx, client, opus56, askInvoke("hi", legacyThinking), stream)
			Expect(err).NotTo(HaveOccurred())
			Expect(stack.Sent().Path).To(Equal(bedrockPath(opus56, operationOf(protocol, stream))))
			message := invokedMessage(parts, stream)
			Expect(message.Content).To(HaveLen(2))
			Expect(message.Content[0].Signature).NotTo(BeEmpty())
			Expect(message.Content[1].Text).To(ContainSubstring("thinking=adaptive"))
			Expect(message.StopReason).To(Equal(anthropic.StopReasonEndTurn))
			Expect(message.Usage.InputTokens).To(BeNumerically(">", 0))
		})

		DescribeTable("gets Bedrock's refusal typed, with its status, words and request id", func(ctx SpecContext, fault string, status int, words string, typed OmegaMatcher) {
			prompt := "SIM_fault_" + fault + "_END"
			_, conversed := Converse(ctx, client, converseParams(sonnet46, prompt), stream)
			_, invoked := Invoke(ctx, client, sonnet46, askInvoke(prompt, ""), stream)
			for _, err := range []error{conversed, invoked} {
				Expect(err).To(And(typed, MatchError(ContainSubstring(words))))
				response, _ := errors.AsType[*awshttp.ResponseError](err)
				Expect(response.HTTPStatusCode()).To(Equal(status))
				Expect(response.RequestID).To(HaveLen(36))
				Expect(response.Response.Header.Get("Retry-After") == "1").To(Equal(status == 429))
			}
		},
			Entry("too long", "overflow", 400, "too long", beException[*types.ValidationException]()),
			Entry("throttled", "throttle", 429, "Too many", beException[*types.ThrottlingException]()),
			Entry("denied", "denied", 403, "<account>", beException[*types.AccessDeniedException]()),
			Entry("unavailable", "unavailable", 503, "", beException[*types.ServiceUnavailableException]()),
		)

		It("gets the gateway's own refusals typed", func(ctx SpecContext) {
			_, err := Converse(ctx, stack.Bedrock("wrong"), converseParams(sonnet46, "hi"), stream)
			refusal, _ := errors.AsType[smithy.APIError](err)
			Expect(refusal.ErrorCode()).To(Equal("UnrecognizedClientException"))
			stack.Apply("", Route("one", `models: [other], targets: [{model: `+sonnet46+`}]`))
			_, err = Invoke(ctx, client, sonnet46, askInvoke("hi", ""), stream)
			Expect(err).To(beException[*types.ResourceNotFoundException]())
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		})
	})

	It("is served over HTTP/2 without TLS", func(ctx SpecContext) {
		transport := &http.Transport{Protocols: new(http.Protocols)}
		transport.Protocols.SetUnencryptedHTTP2(true)
		defer transport.CloseIdleConnections()
		client := startVia(viaInvoke).Bedrock(Key, func(o *bedrockruntime.Options) { o.HTTPClient = &http.Client{Transport: transport} })
		for _, stream := range []bool{false, true} {
			out, err := Converse(ctx, client, converseParams(sonnet46, "SIM_deltas_2_END"), stream)
			Expect(err).NotTo(HaveOccurred())
			Expect(lastText(Said(out))).To(Equal("word1 word2 "))
			Expect(awsmiddleware.GetRawResponse(out.ResultMetadata).(*smithyhttp.Response).ProtoMajor).To(Equal(2))
		}
	})

	It("gets embeddings from a body that passes through untouched, whatever the Claude switch says", func(ctx SpecContext) {
		const body = "{ \"inputText\" : \"caf\\u00e9\",\n\"dimensions\":256 }"
		stack := Start(Setup{Gateway: "claudeProtocol: Converse", Objects: []string{routeVia("Auto", "")}})
		out, err := stack.Bedrock(Key).InvokeModel(ctx, &bedrockruntime.InvokeModelInput{ModelId: aws.String(titan), Body: []byte(body), ContentType: aws.String("application/json")})
		Expect(err).NotTo(HaveOccurred())
		Expect(stack.Sent().Path).To(Equal(bedrockPath(titan, "invoke")))
		Expect(string(stack.Sent().Body)).To(Equal(body))
		Expect(gjson.GetBytes(out.Body, "embedding").Array()).To(HaveLen(256))
	})
})

var _ = Describe("An ARN", func() {
	start := func(target string) *Stack {
		return Start(Setup{
			Simulator: bedrocksim.Options{Profiles: map[string]string{hiddenARN: "anthropic.claude-opus-4-8"}},
			Objects:   []string{Route("arn", `models: [opus, "`+hiddenARN+`"], targets: [{model: "`+hiddenARN+`", `+target+`}]`)},
		})
	}

	DescribeTable("is taken in any escaping, and sent as one signed path segment", func(spelling string) {
		stack := start("baseModel: anthropic.claude-opus-4-8")
		reply := stack.Post("/model/"+spelling+"/converse", askConverse("hi", ""))
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(stack.Sent().Path).To(Equal("/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A111122223333%3Aapplication-inference-profile%2Fk3x9/invoke"))
	},
		Entry("colons and slash", strings.NewReplacer(":", "%3A", "/", "%2F").Replace(hiddenARN)),
		Entry("slash alone", strings.ReplaceAll(hiddenARN, "/", "%2F")),
		Entry("none", hiddenARN),
	)

	DescribeTable("gets the rules and caching of its declared base model", func(protocol, thinking, marker string) {
		stack := start("baseModel: anthropic.claude-opus-4-8, protocol: " + protocol)
		reply := stack.Post(messagesPath, ask("opus", "hi", legacyThinking+`,"system":[{"type":"text","text":"Rules.","cache_control":{"type":"ephemeral"}}]`))
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(sent(stack, thinking)).To(Equal(`"adaptive"`))
		Expect(sent(stack, marker)).NotTo(BeEmpty())
	},
		Entry("on InvokeModel", viaInvoke, "thinking.type", "system.0.cache_control"),
		Entry("on Converse", viaConverse, "additionalModelRequestFields.thinking.type", "system.1.cachePoint"),
	)
})

var _ = Describe("GET /inference-profiles", func() {
	var stack *Stack
	BeforeEach(func() {
		stack = Start(Setup{Objects: []string{Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`)}})
	})

	It("lists and describes the profiles that the routes send, without asking Bedrock", func() {
		ids := stack.Get("/inference-profiles?type=SYSTEM_DEFINED").Get("inferenceProfileSummaries.#.inferenceProfileId")
		Expect(ids).To(And(ContainSubstring(`"`+opus56+`"`), Not(ContainSubstring(`"eu.`))))
		Expect(stack.Get("/inference-profiles/" + opus56).Get("models.0.modelArn")).To(HaveSuffix("foundation-model/anthropic.claude-opus-5-6"))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	})

	It("tells a caller without a key nothing, and does not fail it", func() {
		reply := stack.Get("/inference-profiles", "Authorization:")
		Expect(reply.Status).To(Equal(200))
		Expect(reply.Body).To(MatchJSON(`{"inferenceProfileSummaries":[]}`))
		Expect(stack.Get("/inference-profiles/"+opus56, "Authorization:").Status).To(Equal(404))
	})
})
