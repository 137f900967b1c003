package gateway_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// startAnswering serves every name through one target, whose answer is always the same. Headers come in pairs.
func startAnswering(target string, status int, body string, headers ...string) *Stack {
	GinkgoHelper()
	return Start(Setup{Objects: []string{routeTo(target, "")}, Upstream: func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for i := 0; i < len(headers); i += 2 {
				w.Header().Set(headers[i], headers[i+1])
			}
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		})
	}})
}

func postAs(stack *Stack, api, model, prompt string, stream bool, headers ...string) Reply {
	GinkgoHelper()
	path, body := askAs(api, model, prompt, stream)
	return stack.Post(path, body, headers...)
}

var _ = Describe("The wire contract", func() {
	const auto, overChat = "protocol: Auto", "protocol: ChatCompletions, " + onMantle

	DescribeTable("gives a stated wait to each SDK in the header that it obeys", func(name, value, seconds, milliseconds string) {
		stack := startAnswering(auto, 429, `{"message":"m"}`, name, value)
		for _, api := range everyCaller {
			header := postAs(stack, api, sonnet46, "hi", false).Header
			Expect(header.Get("Retry-After")).To(Equal(seconds), api)
			Expect(header.Get("X-Amz-Retry-After")).To(Equal(map[string]string{"invoke": milliseconds, "converse": milliseconds}[api]), api)
		}
	},
		Entry(nil, "X-Amz-Retry-After", "2500", "3", "2500"), Entry(nil, "Retry-After-Ms", "4000", "4", "4000"), Entry(nil, "Retry-After", "7", "7", "7000"),
		Entry(nil, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT", "60", "60000"), Entry(nil, "Retry-After", "soon", "1", ""),
	)

	DescribeTable("knows an exception however the AWS SDKs would", func(header, body string) {
		stack := startAnswering(auto, 400, body, "X-Amzn-Errortype", header)
		Expect(postAs(stack, "messages", sonnet46, "hi", false).Get("error")).To(MatchJSON(`{"type":"rate_limit_error","message":"m"}`))
		Expect(postAs(stack, "converse", sonnet46, "hi", false).Header.Get("X-Amzn-Errortype")).To(Equal("ServiceQuotaExceededException"))
	},
		Entry("with a namespace and a URL", "com.amazon.bedrock#ServiceQuotaExceededException:http://example.com/#x", `{"message":"m"}`),
		Entry("in the body", "", `{"__type":"com.amazon.bedrock#ServiceQuotaExceededException","message":"m"}`),
		Entry("with only the model's own message", "ServiceQuotaExceededException", `{"originalMessage":"m"}`),
	)

	DescribeTable("advises a retry after refused credentials only if they had expired", func(exception, should string) {
		reply := postAs(startAnswering(auto, 403, `{"message":"m"}`, "X-Amzn-Errortype", exception), "messages", sonnet46, "hi", false)
		Expect(reply.Status).To(Equal(500))
		Expect(reply.Header.Get("X-Should-Retry")).To(Equal(should))
	}, Entry(nil, "ExpiredTokenException", "true"), Entry(nil, "UnrecognizedClientException", "false"))

	DescribeTable("says which model id Bedrock refused, without its account", func(model string, status int, words, named string) {
		stack := startAnswering(`model: "`+model+`", baseModel: claude-sonnet-4-6`, status, `{"message":"`+words+`"}`)
		for _, api := range everyCaller {
			Expect(postAs(stack, api, "alias", "hi", false).Get("[message,error.message].0")).
				To(Equal(words+` The gateway asked Bedrock's Runtime endpoint for "`+named+`".`), api)
		}
	},
		Entry(nil, sonnet46+"-v1", 400, "The provided model identifier is invalid.", sonnet46+"-v1"),
		Entry(nil, hiddenARN, 400, "The provided model identifier is invalid.", strings.Replace(hiddenARN, "111122223333", "<account>", 1)),
		Entry(nil, sonnet46, 403, "You don't have access to the model with the specified model ID.", sonnet46),
	)

	DescribeTable("words an error event as it does a status", func(details, want string) {
		stack := startScripted(viaInvoke, Script{Frames: []string{`chunk {"type":"error","error":` + details + `}`}})
		Expect(postAs(stack, "messages", sonnet46, "hi", true).Get("error")).To(MatchJSON(want))
	},
		Entry("that names an account", `{"type":"api_error","message":"account 111122223333"}`, `{"type":"api_error","message":"account <account>"}`),
		Entry("for an overflow", `{"type":"invalid_request_error","message":"Input is too long for requested model."}`,
			`{"type":"invalid_request_error","message":"prompt is too long: Input is too long for requested model."}`),
		Entry("that says nothing", `{}`, `{"type":"api_error","message":"Internal Server Error"}`),
	)

	DescribeTable("keeps a refusal's status, words and request id for OpenAI's clients, with their code", func(status int, words, code string) {
		stack := startAnswering(auto, status, `{"message":"`+words+`"}`, "X-Amzn-Requestid", "theirs")
		for _, api := range []string{"chat", "responses"} {
			reply := postAs(stack, api, sonnet46, "hi", false)
			Expect(reply.Status).To(Equal(status))
			Expect([]string{reply.Get("error.code"), reply.Header.Get("X-Request-Id")}).To(Equal([]string{code, "theirs"}), api)
			Expect(reply.Get("error.message")).To(HaveSuffix(words))
		}
	},
		Entry(nil, 400, "Input is too long for requested model.", "context_length_exceeded"),
		Entry(nil, 400, "input length and `max_tokens` exceed context limit", "context_length_exceeded"),
		Entry(nil, 429, "Too many tokens.", "rate_limit_exceeded"),
	)

	DescribeTable("never passes off a 200 that holds no reply as one", func(body string) {
		for target, model := range map[string]string{auto: sonnet46, "protocol: Converse": sonnet46, onMantle: mantleGPT, overChat: gptOSS} {
			stack := startAnswering(target, 200, body)
			for _, api := range everyCaller[2:] {
				Expect(postAs(stack, api, model, "hi", false).Status).To(Equal(502), "%s to %s", api, target)
			}
			for _, stream := range []bool{false, true} {
				Expect(postAs(stack, "messages", model, "hi", stream).Status).To(Equal(502), target)
			}
		}
	}, Entry(nil, ""), Entry(nil, "{}"), Entry(nil, "null"), Entry(nil, `{"type":"error","error":{"message":"m"}}`))

	DescribeTable("ends a stream that is cut inside tool input with an error for OpenAI's clients", func(protocol string) {
		stack := startVia(protocol)
		stack.Simulator.Inject(bedrocksim.FaultCut, bedrocksim.FaultCut)
		chat := served(stack, chatRoute, askChat(sonnet46, "weather Oslo", chatTools+streamed))
		Expect(eventsAt(chat, "error.type")).To(Equal([]string{"server_error"}))
		Expect(chat.Body).To(And(ContainSubstring("tool_calls"), Not(MatchRegexp(`\[DONE]|"finish_reason":"`))))
		events := eventsAt(served(stack, responsesRoute, askResponses(sonnet46, "weather Oslo", `,"tools":[`+weatherTool+`]`+streamed)), "type")
		Expect(events[len(events)-3:]).To(Equal([]string{"response.function_call_arguments.delta", "error", "response.failed"}))
	}, Entry(nil, viaInvoke), Entry(nil, viaConverse))

	eachUpstream(func(protocol string, stream bool) {
		It("counts cached tokens in a Chat caller's total", func() {
			reply := postAs(startScripted(protocol, cachedReply(protocol, "end_turn")), "chat", sonnet46, "hi", stream)
			Expect(reply.Body).To(And(ContainSubstring(`"prompt_tokens":1000,`), ContainSubstring(`"total_tokens":1030`)))
		})
	})

	DescribeTable("meters a Chat stream from a Chat upstream, and shows its usage only on request", func(options, changes string, chunks int) {
		stack := startTo(overChat, ", strict: true")
		reply := served(stack, chatRoute, askChat(gptOSS, "hi", streamed+options))
		Expect(reply.Changes()).To(Equal(changes))
		Expect(eventsAt(reply, "usage.total_tokens")).To(HaveLen(chunks))
		Expect(strings.Count(reply.Body, `"choices":[]`)).To(Equal(chunks))
		Expect(reply.Body).To(HaveSuffix("data: [DONE]\n\n"))
		Eventually(stack.Log).Should(gbytes.Say(`"input_tokens":[1-9]\d*,"output_tokens":[1-9]`))
	},
		Entry("unasked", "", "added=include_usage", 0), Entry("declined", `,"stream_options":{"include_usage":false}`, "added=include_usage", 0),
		Entry("asked for", `,"stream_options":{"include_usage":true}`, "", 1),
	)

	It("logs the request id that a ping gave the caller, and Bedrock's beside it", func() {
		log := gbytes.NewBuffer()
		setup := regionsWhere(late(time.Minute)).setup("{}", "")
		setup.Options.Logger = slog.New(slog.NewJSONHandler(log, nil))
		var told string
		InFakeTime(suiteT, setup, func(stack *TimedStack) {
			told = stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", streamed)).Header.Get("Request-Id")
		})
		line := gjson.GetBytes(log.Contents(), `..#(msg=="request")`)
		Expect(line.Get("request_id").Str).To(And(Equal(told), HavePrefix("outcrop_")))
		Expect(line.Get("upstream_request_id").Str).To(HaveLen(36))
	})

	DescribeTable("carries a user profile's header to Claude, and discloses the headers that stay behind", func(target, model, want, changes string) {
		stack := startTo(target, "")
		reply := served(stack, messagesPath, withCap(ask(model, "hi", ""), "900"), "Anthropic-User-Profile-Id: u1", "Anthropic-Workspace-Id: w1")
		Expect(sent(stack, "[user_profile_id,additionalModelRequestFields.user_profile_id].0") + stack.Sent().Header.Get("Anthropic-User-Profile-Id")).To(Equal(want))
		Expect(reply.Changes()).To(Equal("dropped=header:Anthropic-Workspace-Id" + changes))
	},
		Entry(nil, auto, opus56, `"u1"`, ""), Entry(nil, "protocol: Converse", opus56, `"u1"`, ""), Entry(nil, onMantle, mantleClaude, "u1", ""),
		Entry(nil, auto, nova, "", ", dropped=header:Anthropic-User-Profile-Id"),
	)

	It("takes a refused nested field from a ModelProfile, and an edit beside a broken route", func() {
		stack, body := startUSVia(viaInvoke, ""), ask("claude-opus-4-7", "hi", withClock(`,"eager_input_streaming":true`))
		stack.Apply("", usRouteVia(viaInvoke, ""), Route("broken", `models: [other], targets: [{model: `+sonnet46+`, backend: missing}], guardrail: {identifier: gr1, version: "3"}`),
			Object("ModelProfile", "p", `models: [anthropic.claude-opus-4-7], fields: {"tools[].eager_input_streaming": Refused}`))
		expectAdapted(stack, stack.Post(messagesPath, body), "dropped=tools%5B%5D.eager_input_streaming", "tools.0.eager_input_streaming", "")
		Expect(stack.Post(messagesPath, ask("other", "hi", ""))).To(refusedNaming("not accepted"))
	})
})
