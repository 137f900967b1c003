package rejection_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/internal/rejection"
)

func TestRejection(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Rejection")
}

const conversePrefix = "The model returned the following errors: "

func wrapped(message string) []string {
	return []string{
		message, conversePrefix + message,
		conversePrefix + `{"error":{"code":"x","message":` + strconv.Quote(message) + `}}`,
		conversePrefix + `Mantle streaming error for requestId 1f-2e: ErrorEvent { error: APIError { type: "BadRequestError", code: Some(400), message: "` + message + `", param: None } }`,
		`ErrorEvent { error: APIError { type: "BadRequestError", code: None, message: "` + message + `" } }`,
	}
}

// first is the first finding as JSON, with "once " before it if it is not to be remembered.
func first(message string) string {
	findings := rejection.Read(rejection.Builtin(), message)
	if len(findings) == 0 {
		return ""
	}
	text, err := json.Marshal(findings[0].Facts, json.OmitZeroStructFields(true), json.Deterministic(true))
	Expect(err).NotTo(HaveOccurred())
	if findings[0].Once {
		return "once " + string(text)
	}
	return string(text)
}

var _ = DescribeTable("A rejection states its fact in any wrapper, unless a caller wrote the words",
	func(message, want string) {
		for _, text := range wrapped(message) {
			Expect(first(text)).To(Equal(want), text)
		}
		for _, echo := range []string{"Unknown tool: " + message, message + " X: Extra inputs are not permitted"} {
			Expect(first(echo)).To(BeEmpty(), echo)
			Expect(first(conversePrefix+echo)).To(BeEmpty(), echo)
		}
	},
	Entry(nil, `"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".`, `{"thinking":{"budget":"Refused"}}`),
	Entry(nil, `To turn thinking off on this model, send "thinking": {"type": "between_tools"} instead of {"type": "disabled"}.`, `{"thinking":{"disabled":"BetweenTools"}}`),
	Entry(nil, `output_config.effort 'max' is not supported when thinking is disabled on this model. Use effort 'high'.`, `{"thinking":{"disabled":"UpToHighEffort"}}`),
	Entry(nil, `output_config.effort: Extra inputs are not permitted`, `{"effortLevels":[]}`),
	Entry(nil, `This model does not support effort level 'xhigh'. Supported levels: high, low, novel.`, `{"effortLevels":["low","high"]}`),
	Entry(nil, `This model does not support effort level 'x'. Supported levels: low.'. Supported levels: high, low.`, ``),
	Entry(nil, `Unsupported value: 'minimal' is not supported with the 'gpt-9' model. Supported values are: 'none', 'low', and 'high'.`, `{"effortLevels":["none","low","high"]}`),
	Entry(nil, "`top_p` is deprecated for this model.", `{"sampling":"None"}`),
	Entry(nil, "`temperature` and `top_p` cannot both be specified for this model. Please use only one.", `{"sampling":"NotBoth"}`),
	Entry(nil, "`top_k` must be unset when thinking is enabled.", `once {"fields":{"top_k":"Refused"}}`),
	Entry(nil, "temperature: range: 0..1", ``),

	Entry(nil, "The maximum tokens you requested exceeds the model limit of 10000. Try again.", `{"maxOutputTokens":10000}`),
	Entry(nil, "max_tokens: 99000 > 64000, which is the maximum allowed number of output tokens for m", `{"maxOutputTokens":64000}`),
	Entry(nil, "max_tokens: range: 1..8,192", `{"maxOutputTokens":8192}`),
	Entry(nil, "max_tokens is too large: 32000. This model supports at most 16384 completion tokens", `{"maxOutputTokens":16384}`),
	Entry(nil, "'max_completion_tokens' (32000) exceeds model maximum (8192)", `{"maxOutputTokens":8192}`),
	Entry(nil, "Malformed input request: #/max_gen_len: 8192 is not less or equal to 2048, please reformat", `{"maxOutputTokens":2048}`),
	Entry(nil, "The maximum tokens you requested exceeds the model limit of 99999999999.", ``),
	Entry(nil, "input length and `max_tokens` exceed context limit: 150000 + 64000 > 200000, decrease input length", `once {"maxOutputTokens":50000}`),
	Entry(nil, "Invalid 'max_output_tokens': integer below minimum value. Expected a value >= 16, but got 1 instead.", `{"minOutputTokens":16}`),
	Entry(nil, "This model's maximum context length is 32768 tokens. However, you requested 34000 tokens (2000 in the messages, 32000 in the completion).", `once {"maxOutputTokens":30768}`),
	Entry(nil, "This model's maximum context length is 32768 tokens. However, you requested 64700 tokens (32700 in the messages, 32000 in the completion).", ``),

	Entry(nil, "This model doesn't support the stopSequences field. Remove stopSequences and try again.", `{"stopSequences":"Refused"}`),
	Entry(nil, "Unsupported parameter: 'stop' is not supported with this model.", `{"stopSequences":"Refused"}`),
	Entry(nil, "stop_sequences: each stop sequence must contain non-whitespace", `{"blankStopSequences":"Refused"}`),
	Entry(nil, "This model doesn't support tool use in streaming mode.", `{"streamedTools":"Refused"}`),
	Entry(nil, `tool_choice: type "tool" and "any" are not supported for this model.`, `{"forcedTools":"Refused"}`),
	Entry(nil, "This model doesn't support the toolConfig.toolChoice.tool field. Remove it.", `{"namedTool":"Refused"}`),
	Entry(nil, "This model doesn't support the status field. Remove status and try again.", `{"toolResultStatus":"Refused"}`),
	Entry(nil, "tools.3.custom.strict: Extra inputs are not permitted", `{"fields":{"tools[].strict":"Refused"}}`),
	Entry(nil, "Too many strict tools (25).", `once {"fields":{"tools[].strict":"Refused"}}`),
	Entry(nil, "output_config.format: Extra inputs are not permitted", `{"structuredOutput":"Refused"}`),

	Entry(nil, "This model doesn't support system messages. Try again without one.", `{"placement":{"systemPrompt":"Refused"}}`),
	Entry(nil, `messages: Unexpected role "system".`, `{"systemMessages":"Refused"}`),
	Entry(nil, "messages.2: role 'system' must follow a 'user' message", `{"placement":{"systemMessagesAnywhere":"Refused"}}`),
	Entry(nil, "messages.2.content: Conversation blocks and tool use blocks cannot be provided in the same turn.", `{"placement":{"textBesideToolBlocks":"Refused"}}`),
	Entry(nil, "This model doesn't support the image field for user messages. Remove image and try again.", `{"placement":{"mediaInToolResults":"Refused"}}`),
	Entry(nil, "This model doesn't support the reasoningContent.reasoningText.signature field.", `{"thinking":{"replay":"Unsigned"}}`),
	Entry(nil, "encrypted reasoning was created for a different account or model", `once {"thinking":{"replay":"None"}}`),

	Entry(nil, "Malformed input request: #/toolConfig/tools/0: extraneous key [cachePoint] is not permitted, please reformat", `{"cacheMarkers":{"onTools":"Refused"}}`),
	Entry(nil, "messages.0.content.1.type: Field required", `{"cacheMarkers":{"onTextDocuments":"Refused"}}`),
	Entry(nil, "system.1.cache_control.ephemeral.ttl: Extra inputs are not permitted", `{"cacheMarkers":{"ttl":"Refused"}}`),
	Entry(nil, "A maximum of 4 blocks with cache_control may be provided. Found 5.", `{"cacheMarkers":{"max":4}}`),

	Entry(nil, "output_config.format.schema: For 'integer' type, properties maximum, minimum, required are not supported",
		`{"schemas":{"enforcedKeywords":{"maximum":"Refused","minimum":"Refused"}}}`),
	Entry(nil, "tools.0.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level", `{"schemas":{"rootCombinators":"Refused"}}`),

	Entry(nil, "This model doesn't support the guardrailConfig field.", ``),
	Entry(nil, "This model doesn't support the toolConfig field.", ``),
	Entry(nil, "This model doesn't support tool use.", ``),
	Entry(nil, "Unsupported parameter: 'tools'", ``),
	Entry(nil, "mcp_servers: Extra inputs are not permitted", ``),
	Entry(nil, "Malformed input request: #/messages/0/content/0/toolUse/input: extraneous key [temperature] is not permitted", ``),
)

var _ = It("has only usable rejections and paths in the catalogue", func() {
	Expect(rejection.Builtin()).NotTo(BeEmpty())
	for _, builtin := range rejection.Builtin() {
		Expect(rejection.Check(&builtin)).To(Succeed(), builtin.Message)
	}
	for _, hint := range catalog.BuiltinHints().Fields {
		for _, field := range hint.Fields {
			Expect(catalog.ParsePath(field)).NotTo(BeEmpty())
		}
	}
})

var _ = DescribeTable("The shape and field of a message",
	func(message, shape, field string) {
		for _, text := range wrapped(message) {
			Expect(rejection.Shape(text)).To(Equal(shape))
			Expect(rejection.Field(text)).To(Equal(field))
		}
	},
	Entry(nil, "This model doesn't support the fooBar field. Remove fooBar and try again.", "This model doesn't support the fooBar field", "fooBar"),
	Entry(nil, "tools.12.custom.merger_plan: Extra inputs are not permitted", "tools.N.custom._: Extra inputs are not permitted", "tools[].custom"),
	Entry(nil, "Unsupported parameter: 'logit_bias'", "Unsupported parameter: 'logit_bias'", "logit_bias"),
	Entry(nil, "Invalid value 'do not use the model' for max_tokens", "Invalid value '_' for max_tokens", ""),
	Entry(nil, "Unknown tool: Zoë, 4111 1111 – fired", "Unknown tool: _", ""),
)

var _ = It("keeps a caller's words out of any shape or field", func() {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"'", `"`, "`", " ", ": ", ".", "[", "]", "\n", "\xff", "tools", "Unsupported parameter: '", ": Extra inputs are not permitted", "é"}
	for range 2000 {
		var message strings.Builder
		for range random.IntN(12) {
			message.WriteString(pieces[random.IntN(len(pieces))])
			if random.IntN(2) == 0 {
				fmt.Fprint(&message, "zq", random.IntN(100))
			}
		}
		Expect(rejection.Shape(message.String())+rejection.Field(message.String())).To(MatchRegexp(`^[ -y]*$`), message.String())
	}
})
