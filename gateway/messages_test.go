package gateway_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func sdkParams(model, prompt string) anthropic.MessageNewParams {
	return anthropic.MessageNewParams{
		Model: model, MaxTokens: 9000, Thinking: anthropic.ThinkingConfigParamOfEnabled(4000),
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))},
		Tools:    []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{Name: "weather", InputSchema: anthropic.ToolInputSchemaParam{Properties: struct{}{}}}}},
	}
}

func sdkStream(ctx context.Context, stack *Stack, params anthropic.MessageNewParams) (*anthropic.Message, error) {
	var message anthropic.Message
	stream := anthropicClient(stack).Messages.NewStreaming(ctx, params)
	defer stream.Close()
	for stream.Next() {
		Expect(message.Accumulate(stream.Current())).To(Succeed())
	}
	return &message, stream.Err()
}

var _ = Describe("POST /v1/messages", func() {
	var stack *Stack
	BeforeEach(func() { stack = Start(Setup{}) })

	It("completes a tool loop with signed thinking for the Anthropic SDK, streamed and then unary", func(ctx SpecContext) {
		params := sdkParams("claude-opus-5-6", "Use weather")
		first, err := sdkStream(ctx, stack, params)
		Expect(err).NotTo(HaveOccurred())
		Expect(first.Content[0].Signature).NotTo(BeEmpty())
		call := first.Content[len(first.Content)-1]
		Expect(call.Name).To(Equal("weather"))

		params.Messages = append(params.Messages, first.ToParam(), anthropic.NewUserMessage(anthropic.NewToolResultBlock(call.ID, "sunny", false)))
		second, err := anthropicClient(stack).Messages.New(ctx, params)
		Expect(err).NotTo(HaveOccurred())
		Expect(second.Content[len(second.Content)-1].Text).To(ContainSubstring("sunny"))
	})

	It("merges betas from the body and every header line, and sends none of the caller's headers", func() {
		reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", `,"anthropic_beta":["effort-2025-11-24"]`),
			"Anthropic-Beta: claude-code-20250219, effort-2025-11-24,", "Anthropic-Beta: context-1m-2025-08-07",
			"X-Api-Key: "+Key, "X-Forwarded-For: 127.0.0.2", "X-Amz-Date: 20200101T000000Z", "Cookie: a=b")
		Expect(reply.Status).To(Equal(200))
		Expect(sent(stack, "anthropic_beta")).To(Equal(`["effort-2025-11-24","claude-code-20250219","context-1m-2025-08-07"]`))
		Expect(stack.Sent().Header).NotTo(Or(HaveKey("X-Api-Key"), HaveKey("X-Forwarded-For"), HaveKey("Cookie"), HaveKey("Anthropic-Beta")))
	})

	It("keeps Bedrock's status, wording, Retry-After and request id", func(ctx SpecContext) {
		stack.Simulator.Inject(bedrocksim.FaultThrottle)
		_, err := anthropicClient(stack).Messages.New(ctx, sdkParams("claude-opus-4-7", "hi"))
		failure, ok := errors.AsType[*anthropic.Error](err)
		Expect(ok).To(BeTrue(), "%v", err)
		Expect(failure.StatusCode).To(Equal(429))
		Expect(failure.RawJSON()).To(ContainSubstring(`{"type":"rate_limit_error","message":"Too many tokens, please wait before trying again."}`))
		Expect(failure.Response.Header.Get("Retry-After")).NotTo(BeEmpty())
		Expect(failure.RequestID).To(MatchRegexp(`^[0-9a-f-]{36}$`))
	})

	DescribeTable("ends a broken stream with an error event and no success marker",
		func(ctx SpecContext, fault bedrocksim.Fault, errorType string) {
			stack.Simulator.Inject(fault, fault)
			reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", streamed))
			Expect(reply.Body).To(MatchRegexp(`event: error\ndata: \{"type":"error","error":\{"type":"%s".*\n\n$`, errorType))
			Expect(reply.Body).NotTo(ContainSubstring("message_stop"))
			_, err := sdkStream(ctx, stack, sdkParams("claude-opus-4-7", "hi"))
			Expect(err).To(MatchError(ContainSubstring(errorType)))
		},
		Entry(nil, bedrocksim.FaultCut, "api_error"),
		Entry(nil, bedrocksim.FaultEOF, "api_error"),
		Entry(nil, bedrocksim.FaultException, "api_error"),
		Entry(nil, bedrocksim.FaultErrorEvent, "overloaded_error"),
	)

	It("relays events as they arrive, and cancels the upstream call when the caller hangs up", func(ctx SpecContext) {
		response := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "SIM_deltas_1000_delayms_1000_END", streamed))
		Expect(response.Header.Get("Content-Type")).To(Equal("text/event-stream"))
		Expect(bufio.NewReader(response.Body).ReadString('\n')).To(Equal("event: message_start\n"))
		response.Body.Close()
		Eventually(func() bool { return stack.Sent().Canceled }, "5s").Should(BeTrue())
	})

	DescribeTable("refuses bad input without asking Bedrock",
		func(body string, status int, message string) {
			reply := stack.Post(messagesPath, body)
			Expect(reply.Status).To(Equal(status))
			Expect(reply.Get("error.message")).To(ContainSubstring(message))
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		},
		Entry("nothing", "", 400, "empty"),
		Entry("cut JSON", `{"model":"a"`, 400, "not valid JSON"),
		Entry("two documents", `{"model":"a"} {}`, 400, "more text"),
		Entry("an array", `[]`, 400, "must be a JSON object"),
		Entry("a duplicate key", ask("a", "hi", `,"mod\u0065l":"b"`), 400, "duplicate"),
		Entry("a nested duplicate key", ask("a", "hi", `,"x":{"y":1,"y":2}`), 400, "duplicate"),
		Entry("bytes that are not UTF-8", "{\"model\":\"\xff\\u00e9\"}", 400, "UTF-8"),
		Entry("deep nesting", ask("a", "hi", `,"x":`+strings.Repeat("[", 300)+strings.Repeat("]", 300)), 400, "nested"),
		Entry("no model", `{"max_tokens":1}`, 400, "model"),
		Entry("a stream that is no boolean", ask("a", "hi", `,"stream":"yes"`), 400, "stream"),
		Entry("a model that would leave its path segment", ask("../../x?y", "hi", ""), 404, "../../x?y"),
	)

	It("answers 413 to a body over 32 MiB, with or without a length", func(ctx SpecContext) {
		body := ask("claude-opus-4-7", strings.Repeat("a", 32<<20), "")
		for _, reader := range []io.Reader{strings.NewReader(body), io.MultiReader(strings.NewReader(body))} {
			request, err := http.NewRequestWithContext(ctx, http.MethodPost, stack.URL+messagesPath, reader)
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set("X-Api-Key", Key)
			response, err := http.DefaultClient.Do(request)
			Expect(err).NotTo(HaveOccurred())
			Expect(ReadReply(response).Get("error.type")).To(Equal("request_too_large"))
		}
	})

	It("follows no redirect", func() {
		stack = Start(Setup{Upstream: func(http.Handler) http.Handler {
			return http.RedirectHandler(stack.UpstreamURL, http.StatusTemporaryRedirect)
		}})
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Get("error.message")).To(ContainSubstring("follows no redirect"))
	})
})
