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

// cachedReply is signature-only thinking, redacted thinking and text, with cached tokens, in either protocol.
func cachedReply(protocol, stop string) Script {
	if protocol == viaConverse {
		const usage = `"usage":{"inputTokens":12,"outputTokens":30,"totalTokens":1030,"cacheReadInputTokens":900,"cacheWriteInputTokens":88},"metrics":{"latencyMs":5}`
		return Script{
			Unary: `{"output":{"message":{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"","signature":"c2lnMQ=="}}},` +
				`{"reasoningContent":{"redactedContent":"AAEC"}},{"text":"Hi"}]}},"stopReason":"` + stop + `",` + usage + `}`,
			Frames: []string{
				`messageStart {"role":"assistant"}`,
				`contentBlockDelta {"contentBlockIndex":0,"delta":{"reasoningContent":{"signature":"c2lnMQ=="}}}`, `contentBlockStop {"contentBlockIndex":0}`,
				`contentBlockDelta {"contentBlockIndex":1,"delta":{"reasoningContent":{"redactedContent":"AA=="}}}`,
				`contentBlockDelta {"contentBlockIndex":1,"delta":{"reasoningContent":{"redactedContent":"AQI="}}}`, `contentBlockStop {"contentBlockIndex":1}`,
				`contentBlockDelta {"contentBlockIndex":2,"delta":{"text":"Hi"}}`, `contentBlockStop {"contentBlockIndex":2}`,
				`messageStop {"stopReason":"` + stop + `"}`, `metadata {` + usage + `}`,
			},
		}
	}
	const head = `{"id":"msg_1","type":"message","role":"assistant","model":"m","usage":{"input_tokens":12,"cache_read_input_tokens":900,"cache_creation_input_tokens":88,`
	return Script{
		Unary: head + `"output_tokens":30},"content":[{"type":"thinking","thinking":"","signature":"c2lnMQ=="},{"type":"redacted_thinking","data":"AAEC"},` +
			`{"type":"text","text":"Hi"}],"stop_reason":"` + stop + `"}`,
		Frames: []string{
			`chunk {"type":"message_start","message":` + head + `"output_tokens":1},"content":[]}}`,
			`chunk {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
			`chunk {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"c2lnMQ=="}}`, `chunk {"type":"content_block_stop","index":0}`,
			`chunk {"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"AAEC"}}`, `chunk {"type":"content_block_stop","index":1}`,
			`chunk {"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}`,
			`chunk {"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Hi"}}`, `chunk {"type":"content_block_stop","index":2}`,
			`chunk {"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":30}}`, `chunk {"type":"message_stop"}`,
		},
	}
}

var _ = Describe("A reply", func() {
	eachUpstream(func(protocol string, stream bool) {
		// The simulator refuses these made-up signatures, but records them first.
		replayed := map[string][]string{
			viaInvoke:   {"messages.1.content.0", `{"type":"thinking","thinking":"","signature":"c2lnMQ=="}`, "messages.1.content.1", `{"type":"redacted_thinking","data":"AAEC"}`},
			viaConverse: {"messages.1.content.0.reasoningContent", `{"reasoningText":{"text":"","signature":"c2lnMQ=="}}`, "messages.1.content.1.reasoningContent", `{"redactedContent":"AAEC"}`},
		}[protocol]
		expectReplayed := func(stack *Stack) {
			GinkgoHelper()
			Expect(sent(stack, replayed[0])).To(MatchJSON(replayed[1]))
			Expect(sent(stack, replayed[2])).To(MatchJSON(replayed[3]))
		}

		It("keeps signature-only and redacted thinking both ways, and cached tokens apart, for a Messages caller", func(ctx SpecContext) {
			stack, params := startScripted(protocol, cachedReply(protocol, "end_turn")), sdkParams(sonnet46, "hi")
			message, err := sdkSend(ctx, stack, params, stream)
			Expect(err).NotTo(HaveOccurred())
			usage := message.Usage
			Expect([]int64{usage.InputTokens, usage.CacheReadInputTokens, usage.CacheCreationInputTokens, usage.OutputTokens}).To(Equal([]int64{12, 900, 88, 30}))
			params.Messages = append(params.Messages, message.ToParam(), params.Messages[0])
			_, _ = sdkSend(ctx, stack, params, stream)
			expectReplayed(stack)
		})

		It("keeps signature-only and redacted thinking both ways, and cached tokens apart, for a Converse caller", func(ctx SpecContext) {
			stack, in := startScripted(protocol, cachedReply(protocol, "end_turn")), converseParams(sonnet46, "hi")
			out, err := Converse(ctx, stack.Bedrock(Key), in, stream)
			Expect(err).NotTo(HaveOccurred())
			usage := out.Usage
			Expect([]int32{*usage.InputTokens, *usage.CacheReadInputTokens, *usage.CacheWriteInputTokens, *usage.OutputTokens, *usage.TotalTokens}).To(Equal([]int32{12, 900, 88, 30, 1030}))
			in.Messages = append(in.Messages, Said(out), in.Messages[0])
			_, _ = Converse(ctx, stack.Bedrock(Key), in, stream)
			expectReplayed(stack)
		})

		DescribeTable("keeps a refusal's status, words, request id and Retry-After for a Messages caller", func(fault string, status int, kind, words, retry string) {
			reply := startVia(protocol).Post(messagesPath, ask(sonnet46, "SIM_fault_"+fault+"_END", map[bool]string{true: streamed}[stream]))
			Expect(reply.Status).To(Equal(status))
			Expect(reply.Get("error.type")).To(Equal(kind))
			Expect(reply.Get("error.message")).To(ContainSubstring(words))
			Expect(reply.Header.Get("Request-Id")).To(HaveLen(36))
			Expect(reply.Header.Get("Retry-After")).To(Equal(retry))
		}, Entry("too long", "overflow", 400, "invalid_request_error", "too long", ""), Entry("throttled", "throttle", 429, "rate_limit_error", "Too many", "1"))
	})

	DescribeTable("from InvokeModel tells a Converse caller which stop sequence matched", func(ctx SpecContext, stream bool, path, want string) {
		script, in := cachedReply(viaInvoke, `stop_sequence","stop_sequence":"END`), converseParams(sonnet46, "hi")
		in.AdditionalModelResponseFieldPaths = []string{path, "/absent"}
		out, err := Converse(ctx, startScripted(viaInvoke, script).Bedrock(Key), in, stream)
		Expect(err).NotTo(HaveOccurred())
		Expect(out.AdditionalModelResponseFields).NotTo(BeNil())
		Expect(out.AdditionalModelResponseFields.MarshalSmithyDocument()).To(MatchJSON(want))
	},
		Entry("unary", false, "/stop_sequence", `{"stop_sequence":"END"}`),
		Entry("streamed", true, "/stop_sequence", `{"stop_sequence":"END"}`),
		Entry("streamed, where Claude's own event has it", true, "/delta/stop_sequence", `{"delta":{"stop_sequence":"END"}}`),
	)

	DescribeTable("shows an abnormal stop as one", func(ctx SpecContext, protocol, stop, want string) {
		stack := startScripted(protocol, cachedReply(protocol, stop))
		for _, stream := range []bool{false, true} {
			if protocol == viaConverse {
				Expect(sdkSend(ctx, stack, sdkParams(sonnet46, "hi"), stream)).To(HaveField("StopReason", anthropic.StopReason(want)))
			} else {
				Expect(Converse(ctx, stack.Bedrock(Key), converseParams(sonnet46, "hi"), stream)).To(HaveField("StopReason", types.StopReason(want)))
			}
		}
	},
		Entry(nil, viaConverse, "guardrail_intervened", "refusal"), Entry(nil, viaConverse, "content_filtered", "refusal"),
		Entry(nil, viaConverse, "model_context_window_exceeded", "model_context_window_exceeded"), Entry(nil, viaInvoke, "refusal", "content_filtered"),
	)

	for _, protocol := range []string{viaInvoke, viaConverse} {
		Context("streamed over "+protocol, func() {
			It("has the caller's own framing", func() {
				stack := startVia(protocol)
				reply := stack.Post(messagesPath, ask(sonnet46, "hi", streamed))
				Expect(reply.Header.Get("Content-Type")).To(HavePrefix("text/event-stream"))
				Expect(reply.Body).To(MatchRegexp(`(?s)^event: message_start\n.*event: message_stop\ndata: [^\n]*\n\n$`))
				for caller, body := range map[string]string{viaInvoke: askInvoke("hi", ""), viaConverse: askConverse("hi", "")} {
					Expect(stack.Post(bedrockPath(sonnet46, operationOf(caller, true)), body).Header.Get("Content-Type")).To(Equal("application/vnd.amazon.eventstream"))
				}
			})

			DescribeTable("ends in an error, with no finished call, when it is cut inside tool input", func(ctx SpecContext, fault bedrocksim.Fault) {
				const tools = `,"tools":[{"name":"weather","input_schema":{"type":"object","required":["a_long_name"]}}]`
				stack := startVia(protocol)
				stack.Simulator.Inject(fault, fault, fault)
				reply := stack.Post(messagesPath, ask(sonnet46, "Use weather", tools+streamed))
				Expect(reply.Body).To(MatchRegexp(`(?s)input_json_delta.*event: error\n`))
				Expect(reply.Body).NotTo(MatchRegexp(`content_block_stop|message_delta|message_stop`))

				out, err := Converse(ctx, stack.Bedrock(Key), converseParams(sonnet46, "Use weather Oslo"), true)
				Expect(err).To(beException[*types.InternalServerException]())
				Expect(out.StopReason).To(BeEmpty())
				Expect(Said(out).Content).To(BeEmpty())

				parts, err := Invoke(ctx, stack.Bedrock(Key), sonnet46, askInvoke("Use weather", tools), true)
				Expect(err).To(beException[*types.InternalServerException]())
				Expect(parts[len(parts)-1]).To(ContainSubstring("input_json_delta"))
				Eventually(func() int { return strings.Count(string(stack.Log.Contents()), `"api_error"`) }).Should(Equal(3))
			}, Entry("inside a frame", bedrocksim.FaultCut), Entry("between frames", bedrocksim.FaultEOF))

			DescribeTable("keeps the kind of an exception frame that follows some text", func(ctx SpecContext, name, kind string, typed OmegaMatcher) {
				script := cachedReply(protocol, "end_turn")
				script.Frames = append(script.Frames[:len(script.Frames)-3], name+` {"message":"Not now."}`)
				stack := startScripted(protocol, script)
				Expect(stack.Post(messagesPath, ask(sonnet46, "hi", streamed)).Body).To(MatchRegexp(`(?s)"Hi".*event: error\n[^\n]*"` + kind + `"[^\n]*\n\n$`))
				_, conversed := Converse(ctx, stack.Bedrock(Key), converseParams(sonnet46, "hi"), true)
				_, invoked := Invoke(ctx, stack.Bedrock(Key), sonnet46, askInvoke("hi", ""), true)
				Expect([]error{conversed, invoked}).To(HaveEach(And(typed, MatchError(ContainSubstring("Not now.")))))
			},
				Entry("a throttle", "throttlingException", "rate_limit_error", beException[*types.ThrottlingException]()),
				Entry("a server's fault", "internalServerException", "api_error", beException[*types.InternalServerException]()),
				Entry("a model's fault", "modelStreamErrorException", "api_error", beException[*types.ModelStreamErrorException]()),
			)
		})
	}
})
