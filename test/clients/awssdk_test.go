//go:build e2e

package clients

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	// profileARN has both characters that the SDK escapes in a path.
	profileARN = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/k3x9"

	legacyThinking = `"thinking":{"type":"enabled","budget_tokens":3000}`
	rewrittenReply = "Simulated reply (thinking=adaptive, effort=medium)."
	invokeBody     = `"body":{"anthropic_version":"bedrock-2023-05-31","max_tokens":4000,` + legacyThinking + `,"messages":[{"role":"user","content":"Hello"}]}`
	invokeInput    = `"contentType":"application/json",` + invokeBody
	converseInput  = `"messages":[{"role":"user","content":[{"text":"Hello"}]}],"additionalModelRequestFields":{` + legacyThinking + `}`
)

// sdkCall is a command of the SDK, and the gjson paths to the parts of its result.
type sdkCall struct{ command, input, text, stopReason, outputTokens string }

var (
	invoke = sdkCall{"InvokeModel", invokeInput,
		"output.body.content.#.text", "output.body.stop_reason", "output.body.usage.output_tokens"}
	invokeStream = sdkCall{"InvokeModelWithResponseStream", invokeInput,
		"events.#.delta.text", "events.#.delta.stop_reason", "events.#.usage.output_tokens|0"}
	converse = sdkCall{"Converse", converseInput,
		"output.output.message.content.#.text", "output.stopReason", "output.usage.outputTokens"}
	converseStream = sdkCall{"ConverseStream", converseInput,
		"events.#.contentBlockDelta.delta.text", "events.#.messageStop.stopReason", "events.#.metadata.usage.outputTokens|0"}
)

// sendJS runs one command in a process of its own. The result's shape is that of testdata/awssdk.cjs.
func sendJS(stack *Stack, command, model, input string, env ...string) gjson.Result {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "node", "testdata/awssdk.cjs", command, fmt.Sprintf(`{"modelId":%q,%s}`, model, input))
	if len(env) == 0 {
		env = []string{"AWS_BEARER_TOKEN_BEDROCK=" + Key}
	}
	cmd.Env = append(env, "HOME="+GinkgoT().TempDir(), "NODE_PATH="+filepath.Join(installed("aws-sdk-js"), "node_modules"),
		"AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-east-1", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME="+stack.URL)
	cmd.Stderr = GinkgoWriter
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred())
	GinkgoWriter.Printf("%s: %s", command, out)
	result := gjson.ParseBytes(out)
	Expect(result.Get("handler").Str).To(Equal("h2"))
	return result
}

func joined(result gjson.Result, path string) string {
	var text strings.Builder
	for _, part := range result.Get(path).Array() {
		text.WriteString(part.String())
	}
	return text.String()
}

func expectTypedError(result gjson.Result, name, message string) {
	GinkgoHelper()
	Expect(result.Get("error.name").Str).To(Equal(name))
	Expect(result.Get("error.typed").Bool()).To(BeTrue())
	Expect(result.Get("error.message").Str).To(ContainSubstring(message))
}

var _ = DescribeTableSubtree("The AWS SDK for JavaScript", func(protocol, upstreamOperation string) {
	var stack *Stack
	BeforeEach(func() {
		stack = Start(Setup{Objects: []string{
			Route("opus", fmt.Sprintf(`models: [opus, %q], targets: [{model: us.anthropic.claude-opus-4-7, protocol: %s}]`, profileARN, protocol)),
			Route("sonnet", fmt.Sprintf(`models: [sonnet], targets: [{model: us.anthropic.claude-sonnet-4-6, protocol: %s}]`, protocol)),
			Route("uncounted", fmt.Sprintf(`models: [uncounted], targets: [{model: us.anthropic.claude-opus-5-6, protocol: %s}]`, protocol)),
			ClientKey("narrow", "narrow-key", "models: [sonnet]"),
		}})
	})

	for _, call := range []sdkCall{invoke, invokeStream, converse, converseStream} {
		It("gets a whole reply to legacy thinking from "+call.command+", for a model named by ARN", func() {
			result := sendJS(stack, call.command, profileARN, call.input)
			Expect(result.Get("error").Raw).To(BeEmpty())
			Expect(joined(result, call.text)).To(Equal(rewrittenReply))
			Expect(joined(result, call.stopReason)).To(Equal("end_turn"))
			Expect(result.Get(call.outputTokens).Int()).To(BeNumerically(">", 0))
			Expect(stack.Sent().Path).To(HavePrefix("/model/us.anthropic.claude-opus-4-7/" + upstreamOperation))
		})

		It("throws Bedrock's throttling from "+call.command, func() {
			stack.Simulator.Inject(bedrocksim.FaultThrottle)
			result := sendJS(stack, call.command, "opus", call.input)
			expectTypedError(result, "ThrottlingException", "Too many tokens")
			Expect(result.Get("error.httpStatusCode").Int()).To(BeEquivalentTo(429))
			Expect(result.Get("error.requestId").Str).To(MatchRegexp(`^[0-9a-f-]{36}$`))
		})
	}

	for _, call := range []sdkCall{invokeStream, converseStream} {
		for _, fault := range []bedrocksim.Fault{bedrocksim.FaultEOF, bedrocksim.FaultException} {
			It(fmt.Sprintf("throws from %s after the fault %q, and reports no stop reason", call.command, fault), func() {
				stack.Simulator.Inject(fault)
				result := sendJS(stack, call.command, "opus", call.input)
				Expect(result.Get("error.typed").Bool()).To(BeTrue())
				Expect(joined(result, call.text)).NotTo(BeEmpty())
				Expect(joined(result, call.stopReason)).To(BeEmpty())
			})
		}
	}

	It("replays thinking and a tool call that Converse returned", func() {
		const (
			ask   = `{"role":"user","content":[{"text":"Use read hello.txt"}]}`
			tools = `"additionalModelRequestFields":{` + legacyThinking + `},"toolConfig":{"tools":[{"toolSpec":{"name":"read",` +
				`"inputSchema":{"json":{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}}}}]}`
		)
		turn := sendJS(stack, "Converse", "opus", tools+`,"messages":[`+ask+`]`).Get("output.output.message")
		Expect(turn.Get("content.0.reasoningContent.reasoningText.signature").Str).NotTo(BeEmpty())
		Expect(turn.Get("content.1.toolUse.input").Raw).To(MatchJSON(`{"path":"hello.txt"}`))
		result := sendJS(stack, "Converse", "opus", fmt.Sprintf(
			`%s,"messages":[%s,%s,{"role":"user","content":[{"toolResult":{"toolUseId":%s,"content":[{"text":"42"}]}}]}]`,
			tools, ask, turn.Raw, turn.Get("content.1.toolUse.toolUseId").Raw))
		Expect(joined(result, converse.text)).To(Equal("The tool returned: 42"))
	})

	DescribeTable("gets Bedrock's count from CountTokens",
		func(input string) {
			Expect(sendJS(stack, "CountTokens", "sonnet", input).Get("output.inputTokens").Int()).To(BeNumerically(">", 0))
			Expect(stack.Sent().Path).To(Equal("/model/anthropic.claude-sonnet-4-6/count-tokens"))
		},
		Entry("for an InvokeModel body", `"input":{"invokeModel":{`+invokeBody+`}}`),
		Entry("for a Converse request", `"input":{"converse":{`+converseInput+`}}`),
	)

	DescribeTable("throws the gateway's own refusals as typed errors",
		func(command, model, input, key, name, message string) {
			expectTypedError(sendJS(stack, command, model, input, "AWS_BEARER_TOKEN_BEDROCK="+key), name, message)
			Expect(stack.Simulator.Requests()).To(BeEmpty())
		},
		Entry("an unrouted model", "Converse", "absent", converseInput, Key, "ResourceNotFoundException", "no ModelRoute"),
		Entry("a model outside the key's list", "InvokeModel", "opus", invokeInput, "narrow-key", "AccessDeniedException", "may not use"),
		Entry("a model with no counter", "CountTokens", "uncounted", `"input":{"converse":{`+converseInput+`}}`, Key, "ValidationException", "counting tokens"),
	)

	It("names an unknown key as AWS does", func() {
		result := sendJS(stack, "Converse", "opus", converseInput, "AWS_BEARER_TOKEN_BEDROCK=wrong")
		Expect(result.Get("error.name").Str).To(Equal("UnrecognizedClientException"))
	})

	It("signs with any key pair, and sends its key as the session token", func() {
		result := sendJS(stack, "Converse", "opus", converseInput, "AWS_ACCESS_KEY_ID=any", "AWS_SECRET_ACCESS_KEY=any", "AWS_SESSION_TOKEN="+Key)
		Expect(joined(result, converse.text)).To(Equal(rewrittenReply))
	})
},
	Entry("with a target on InvokeModel", "InvokeModel", "invoke"),
	Entry("with a target on Converse", "Converse", "converse"),
)
