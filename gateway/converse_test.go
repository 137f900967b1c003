package gateway_test

import (
	"context"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func sdkSend(ctx context.Context, stack *Stack, params anthropic.MessageNewParams, stream bool) (*anthropic.Message, error) {
	if stream {
		return sdkStream(ctx, stack, params)
	}
	return anthropicClient(stack).Messages.New(ctx, params)
}

var _ = Describe("Messages over Converse", func() {
	const (
		tools  = `,"tools":[{"name":"weather","input_schema":{"type":"object"}}]`
		called = `{"role":"user","content":"Use weather"},{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"weather","input":{}}]},`
		png    = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
		image  = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"` + png + `"}}`
		hour   = `"cache_control":{"type":"ephemeral","ttl":"1h"}`

		signed   = `{"type":"thinking","thinking":"Hm.","signature":"c2lnMQ=="}`
		redacted = `{"type":"redacted_thinking","data":"AAEC"}`
	)
	result := func(fields string) string {
		return called + `{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1",` + fields + `}]}`
	}
	var stack *Stack
	BeforeEach(func() { stack = startVia(viaConverse) })
	accepted := func(body string) Reply {
		GinkgoHelper()
		reply := stack.Post(messagesPath, body)
		Expect(reply.Status).To(Equal(200), reply.Body)
		return reply
	}

	DescribeTable("completes a tool loop for Anthropic's SDK, streamed and then unary", func(ctx SpecContext, model string) {
		params := sdkParams(model, "Use weather")
		params.MaxTokens, params.Thinking = 2000, anthropic.ThinkingConfigParamOfEnabled(1024)
		first, err := sdkStream(ctx, stack, params)
		Expect(err).NotTo(HaveOccurred())
		Expect(first.StopReason).To(Equal(anthropic.StopReasonToolUse))
		params.Messages = append(params.Messages, first.ToParam(), anthropic.NewUserMessage(anthropic.NewToolResultBlock(first.Content[len(first.Content)-1].ID, "sunny", false)))
		second, err := sdkSend(ctx, stack, params, false)
		Expect(err).NotTo(HaveOccurred())
		Expect(second.Content[len(second.Content)-1].Text).To(ContainSubstring("sunny"))
	}, Entry(nil, opus56), Entry(nil, sonnet46), Entry(nil, nova), Entry(nil, llama), Entry(nil, mistral), Entry(nil, gptOSS))

	DescribeTable("serves a history that holds Claude's thinking to another family", func(model, block string) {
		reply := accepted(askTurns(model, `{"role":"user","content":"hi"},{"role":"assistant","content":[`+block+
			`,{"type":"text","text":"Hello."}]},{"role":"user","content":"Again"}`, ""))
		Expect(sent(stack, "messages.1.content")).To(Equal(`[{"text":"Hello."}]`))
		Expect(reply.Changes()).To(ContainSubstring("dropped=thinking_block"))
	},
		Entry("Nova", nova, signed), Entry("gpt-oss", gptOSS, signed), Entry("Llama", llama, signed), Entry("Mistral", mistral, signed),
		Entry("Llama, redacted", llama, redacted), Entry("Mistral, redacted", mistral, redacted),
	)

	It("puts effort beside thinking", func() {
		accepted(ask(sonnet46, "hi", `,"thinking":{"type":"adaptive"},"output_config":{"effort":"low"}`))
		Expect(sent(stack, "additionalModelRequestFields")).To(MatchJSON(`{"thinking":{"type":"adaptive"},"output_config":{"effort":"low"}}`))
	})

	It("keeps the output format when it adds an effort", func() {
		accepted(ask(opus56, "hi", legacyThinking+`,"output_config":{"format":{"type":"json_schema","schema":{"type":"object","additionalProperties":false}}}`))
		Expect(sent(stack, "additionalModelRequestFields.output_config.effort")).To(Equal(`"medium"`))
		Expect(sent(stack, "outputConfig.textFormat.structure.jsonSchema.schema")).To(Equal(`"{\"type\":\"object\",\"additionalProperties\":false}"`))
	})

	It("carries images, calls and a screenshot inside a result, from an InvokeModel caller too", func() {
		turns := strings.Replace(result(`"content":[`+image+`]`), `"Use weather"`, `[`+image+`,{"type":"text","text":"Look"}]`, 1)
		body := `{"anthropic_version":"bedrock-2023-05-31","max_tokens":900,"messages":[` + turns + `]` + tools + `}`
		Expect(stack.Post(bedrockPath(sonnet46, "invoke"), body).Status).To(Equal(200))
		const picture = `{"image":{"format":"png","source":{"bytes":"` + png + `"}}}`
		Expect(sent(stack, "messages.#.content")).To(MatchJSON(`[[` + picture + `,{"text":"Look"}],
			[{"toolUse":{"toolUseId":"t1","name":"weather","input":{}}}], [{"toolResult":{"toolUseId":"t1","content":[` + picture + `]}}]]`))

		stack.Apply("", routeVia(viaInvoke, ""))
		body = strings.Replace(body, `{"type":"text","text":"Look"}`, `{"type":"hologram"}`, 1)
		stack.Post(bedrockPath(sonnet46, "invoke"), body)
		Expect(string(stack.Sent().Body)).To(Equal(body))
	})

	It("puts a cache point with its TTL after each marked tool, system block and result", func() {
		accepted(askTurns(sonnet46, result(`"content":"sunny",`+hour),
			`,"tools":[{"name":"weather","input_schema":{"type":"object"},`+hour+`}],"system":[{"type":"text","text":"Rules.",`+hour+`}]`))
		for _, path := range []string{"toolConfig.tools.1", "system.1", "messages.2.content.1"} {
			Expect(sent(stack, path)).To(MatchJSON(`{"cachePoint":{"type":"default","ttl":"1h"}}`), path)
		}
		Expect(strings.Count(string(stack.Sent().Body), "cachePoint")).To(Equal(3))
	})

	It("keeps the last four cache points of more", func() {
		const marked = `{"type":"text","text":"Rules.",` + hour + `}`
		accepted(askTurns(sonnet46, result(`"content":"sunny",`+hour), tools+`,"system":[`+strings.Repeat(marked+",", 3)+marked+`]`))
		Expect(strings.Count(string(stack.Sent().Body), "cachePoint")).To(Equal(4))
		Expect(sent(stack, "messages.2.content.1.cachePoint")).NotTo(BeEmpty())
	})

	It("keeps a schema's key order, and gives equal bytes on another replica", func() {
		const schema = `{"type":"object","properties":{"zone":{"type":"string"},"amount":{"type":"number"},"memo":{"type":"string"}}}`
		body := ask(sonnet46, "hi", `,"tools":[{"name":"pay","input_schema":`+schema+`}]`)
		accepted(body)
		Expect(sent(stack, "toolConfig.tools.0.toolSpec.inputSchema.json")).To(Equal(schema))
		first := stack.Sent().Body
		stack = startVia(viaConverse)
		accepted(body)
		Expect(stack.Sent().Body).To(Equal(first))
	})

	It("folds neighbouring turns, and batches their results", func() {
		accepted(askTurns(sonnet46, strings.Replace(result(`"content":"a"`), `{}}]},`, `{}}]},{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"weather","input":{}}]},`, 1)+
			`,{"role":"user","content":[{"type":"tool_result","tool_use_id":"t2","content":"b"}]}`, tools))
		Expect(sent(stack, "messages.#.role")).To(Equal(`["user","assistant","user"]`))
		Expect(sent(stack, "messages.2.content.#.toolResult.toolUseId")).To(Equal(`["t1","t2"]`))
	})

	DescribeTable("serves tool history, and never returns a call that was ruled out", func(extra string) {
		reply := accepted(askTurns(sonnet46, result(`"content":"sunny"`)+`,{"role":"assistant","content":"Sunny."},{"role":"user","content":"Use weather again"}`, extra))
		Expect(sent(stack, "toolConfig.tools.0")).NotTo(BeEmpty())
		Expect(reply.Body).NotTo(ContainSubstring("tool_use"))
	},
		Entry("with no tools", ""), Entry("with no tools, streamed", streamed),
		Entry("with the choice none", tools+`,"tool_choice":{"type":"none"}`), Entry("with the choice none, streamed", tools+`,"tool_choice":{"type":"none"}`+streamed),
	)

	It("aliases illegal tool names and ids everywhere, without collisions, and shows the caller the original", func() {
		turns := strings.NewReplacer(`"weather"`, `"crm.find contact"`, `"t1"`, `"call|`+strings.Repeat("x", 85)+`"`).Replace(result(`"content":"none"`))
		turns += `,{"role":"assistant","content":"None."},{"role":"user","content":"Again"}`
		extra := `,"tool_choice":{"type":"tool","name":"crm.find contact"},"tools":[{"name":"crm.find contact","input_schema":{"type":"object"}},` +
			`{"name":"crm find.contact","input_schema":{"type":"object"}},{"name":"crm_find_contact","input_schema":{"type":"object"}}]`
		Expect(accepted(askTurns(sonnet46, turns, extra)).Get("content.0.name")).To(Equal("crm.find contact"))
		alias := sent(stack, "toolConfig.tools.0.toolSpec.name")
		Expect(sent(stack, "toolConfig.tools.1.toolSpec.name")).NotTo(Equal(alias))
		Expect(sent(stack, "toolConfig.tools.2.toolSpec.name")).To(And(Equal(`"crm_find_contact"`), Not(Equal(alias))))
		Expect(accepted(askTurns(sonnet46, turns, extra+streamed)).Body).To(ContainSubstring(`"name":"crm.find contact"`))
		Expect([]string{sent(stack, "toolConfig.toolChoice.tool.name"), sent(stack, "messages.1.content.0.toolUse.name")}).To(HaveEach(alias))
		Expect(sent(stack, "messages.1.content.0.toolUse.toolUseId")).To(And(MatchRegexp(`^"[\w-]{1,64}"$`), Equal(sent(stack, "messages.2.content.0.toolResult.toolUseId"))))
	})

	DescribeTable("omits blank text, and uses a placeholder only where content is required", func(model, fields, want string) {
		accepted(askTurns(model, strings.Replace(result(fields), `[{"type":"tool_use"`, `[{"type":"text","text":""},{"type":"text","text":" "},{"type":"tool_use"`, 1), tools))
		Expect(sent(stack, "messages.1.content.#")).To(Equal("1"))
		Expect(sent(stack, "messages.2.content.0.toolResult.content")).To(Equal(want))
	},
		Entry("an empty result for Claude", sonnet46, `"content":""`, `[]`),
		Entry("an empty error for Claude", sonnet46, `"is_error":true`, `[{"text":"(no content)"}]`),
		Entry("a blank result for Nova", nova, `"content":[{"type":"text","text":" "}]`, `[{"text":"(no content)"}]`),
	)

	DescribeTable("gives documents legal names that are unique, and stable as the conversation grows", func(title string) {
		pdf := `{"type":"document",` + title + `"source":{"type":"base64","media_type":"application/pdf","data":"JVBERi0xLjQK"}}`
		turn := `{"role":"user","content":[` + pdf + `,` + pdf + `,{"type":"text","text":"Compare"}]}`
		accepted(askTurns(sonnet46, turn, ""))
		first := sent(stack, "messages.0")
		accepted(askTurns(sonnet46, turn+`,{"role":"assistant","content":"Alike."},`+turn, ""))
		Expect(sent(stack, "messages.0")).To(Equal(first))
		names := map[string]bool{}
		for _, name := range gjson.Parse(sent(stack, "messages.#.content.#.document.name|@flatten")).Array() {
			Expect(name.Str).To(MatchRegexp(`^[a-zA-Z0-9 ()\[\]-]{1,200}$`))
			names[name.Str] = true
		}
		Expect(names).To(HaveLen(4))
	}, Entry("untitled", ""), Entry("with dots", `"title":"Q3 plan_v2.final.pdf",`), Entry("too long", `"title":"`+strings.Repeat("a", 300)+`",`))
})
