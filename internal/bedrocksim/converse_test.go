package bedrocksim_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

var _ = Describe("Converse", func() {
	const (
		byModel = "The model returned the following errors: "
		point   = `{"cachePoint":{"type":"default"}}`
		notes   = `{"document":{"name":"notes","format":"txt","source":{"text":"A"}}}`
	)
	var b *bedrock
	BeforeEach(func() { b = start(bedrocksim.Options{}) })
	loop := func(id, result string) string {
		return asks("Hi") + "," + turnOf("assistant", `{"toolUse":{"toolUseId":"`+id+`","name":"Read","input":{}}}`) + "," +
			turnOf("user", `{"toolResult":{"toolUseId":"`+id+`",`+result+`}}`)
	}
	const fine = `"content":[{"json":{"a":1}}]`

	DescribeTable("judges a request as Bedrock does", func(model, body, want string) {
		status, reply := b.post(model, "converse", body)
		if want == "ok" {
			Expect(status).To(Equal(http.StatusOK), reply)
			return
		}
		Expect(status).To(Equal(http.StatusBadRequest), reply)
		Expect(gjson.Get(reply, "message").Str).To(ContainSubstring(want))
	},
		func(model, _, want string) string { return model + ": " + want },
		Entry(nil, opus47, hi(`"max_tokens":5`), "max_tokens: Extra inputs"),
		Entry(nil, opus47, chat(turnOf("user", `{"text":"a","cachePoint":{"type":"default"}}`)), "exactly one key"),
		Entry(nil, opus47, chat(asks("a")+","+asks("b")), "must alternate"),
		Entry(nil, opus47, chat(turnOf("assistant", `{"text":"a"}`)), "must start with a user message"),
		Entry(nil, opus47, chat(asks(" ")), "messages.0.content.0 is blank"),
		Entry(nil, opus47, chat(loop("a", fine)), "toolConfig field must be defined"),
		Entry(nil, opus47, chat(strings.Replace(loop("a", fine), `"a"`, `"b"`, 1), readSpec), "at messages.2.content for the following Ids: b"),
		Entry(nil, opus47, chat(loop("a", `"status":"error","content":[]`), readSpec), "cannot be empty when status value is error"),
		Entry(nil, opus47, chat(loop("a", `"content":[`+point+`]`), readSpec), "cachePoint: Extra inputs"),
		Entry(nil, opus47, hi(`"toolConfig":{"tools":[`+point+`]}`), "nothing available to cache"),
		Entry(nil, opus47, chat(asks("a", notes, notes)), "duplicate document names"),
		Entry(nil, opus47, chat(asks("a", strings.Replace(notes, "notes", "a.txt", 1))), "document file name"),
		Entry(nil, opus47, chat(turnOf("user", notes)), "text block must be included"),
		Entry(nil, opus47, hi(`"inferenceConfig":{"temperature":1.5}`), "less than or equal to 1"),
		Entry(nil, opus47, hi(`"requestMetadata":{"team":"a!"}`), "regular expression"),
		Entry(nil, opus47, hi(`"guardrailConfig":{"guardrailIdentifier":"g1"}`), "specified together"),
		Entry(nil, opus47, hi(extras(legacy)), byModel+`"thinking.type.enabled" is not supported`),
		Entry(nil, opus47, hi(extras(`"reasoning_config":{"type":"enabled","budget_tokens":2000}`)), byModel+`"thinking.type.enabled"`),
		Entry(nil, opus47, hi(extras(betas("context-management-2025-06-27")+`,"context_management":{}`)), byModel+"context_management: Extra"),
		Entry(nil, opus47, hi(extras(betas("tool-search-tool-2025-10-19"))), "not supported on the Converse API"),
		Entry(nil, opus47, hi(strings.Replace(readSpec, `"name"`, `"strict":true,"name"`, 1)), "strict: Extra inputs"),
		Entry(nil, opus47, hi(readSpec, extras(`"tool_choice":{"type":"any","disable_parallel_tool_use":true},"metadata":{"user_id":"u"}`)), "ok"),
		Entry(nil, nova, hi(extras(adaptive)), "extraneous key [thinking]"),
		Entry(nil, nova, chat(asks("a", point), extras(`"reasoningConfig":{"type":"enabled","maxReasoningEffort":"high"}`)), "ok"),
		Entry(nil, llama, chat(asks("a", point)), "doesn't support the cachePoint field"),
		Entry(nil, llama, chat(loop("a", fine+`,"status":"success"`), readSpec), "doesn't support the status field"),
		Entry(nil, mistral, chat(loop("toolu_1", fine), readSpec), "length of 9"),
		Entry(nil, mistral, chat(loop("abcDEF123", fine), readSpec), "ok"),
		Entry(nil, gptOSS, hi(`"inferenceConfig":{"stopSequences":["x"]}`), "stopSequences"),
		Entry(nil, gptOSS, hi(extras(`"reasoning_effort":"low"`)), "ok"),
		Entry(nil, titan, hi(), "doesn't support the model"),
	)

	It("streams in Bedrock's order, with redacted pieces that add up to the unary block", func() {
		messages := said("Read a.txt SIM_redacted_END")
		config := &types.ToolConfiguration{Tools: []types.Tool{&types.ToolMemberToolSpec{Value: types.ToolSpecification{Name: aws.String("Read"),
			InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(map[string]string{"type": "object"})}}}}}
		events, err := b.converseStream(&bedrockruntime.ConverseStreamInput{ModelId: aws.String(opus56), Messages: messages, ToolConfig: config})
		Expect(err).NotTo(HaveOccurred())
		var order []string
		var pieces [][]byte
		for _, event := range events {
			order = append(order, strings.TrimPrefix(fmt.Sprintf("%T", event), "*types.ConverseStreamOutputMember"))
			if delta, ok := event.(*types.ConverseStreamOutputMemberContentBlockDelta); ok && *delta.Value.ContentBlockIndex == 1 {
				reasoning := delta.Value.Delta.(*types.ContentBlockDeltaMemberReasoningContent).Value
				pieces = append(pieces, reasoning.(*types.ReasoningContentBlockDeltaMemberRedactedContent).Value)
			}
		}
		Expect(strings.Join(slices.Compact(order), " ")).To(Equal("MessageStart ContentBlockDelta ContentBlockStop ContentBlockDelta ContentBlockStop " +
			"ContentBlockStart ContentBlockDelta ContentBlockStop MessageStop Metadata"))
		Expect(len(pieces)).To(BeNumerically(">", 1))

		out, err := b.client.Converse(context.Background(), &bedrockruntime.ConverseInput{ModelId: aws.String(opus56), Messages: messages, ToolConfig: config})
		Expect(err).NotTo(HaveOccurred())
		Expect(out.Output.(*types.ConverseOutputMemberMessage).Value.Content[1]).To(Equal(&types.ContentBlockMemberReasoningContent{
			Value: &types.ReasoningContentBlockMemberRedactedContent{Value: slices.Concat(pieces...)}}))
	})

	DescribeTable("breaks a stream after its first delta", func(fault, want string) {
		events, err := b.converseStream(&bedrockruntime.ConverseStreamInput{ModelId: aws.String(nova), Messages: said("SIM_deltas_5_END SIM_fault_" + fault + "_END")})
		Expect(events).To(HaveLen(2))
		Expect(fmt.Sprint(err)).To(ContainSubstring(want))
	},
		Entry(nil, "eof", "<nil>"),
		// The SDK mistakes a cut for a clean end.
		Entry(nil, "cut", "<nil>"),
		Entry(nil, "exception", "InternalServerException"),
		Entry(nil, "errorevent", "ServiceUnavailableException"),
	)

	It("binds thinking to what the conversation means, whichever protocol carries it", func() {
		const prompt = "Read a.txt SIM_redacted_END"
		first := b.reply(opus56, request(user(prompt), `"tools":[`+readTool+`]`))
		id := first.Get("content.2.id").Raw
		replay := asks(prompt) + "," + turnOf("assistant",
			`{"reasoningContent":{"reasoningText":{"text":"","signature":`+first.Get("content.0.signature").Raw+`}}}`,
			`{"reasoningContent":{"redactedContent":`+first.Get("content.1.data").Raw+`}}`,
			`{"toolUse":{"toolUseId":`+id+`,"name":"Read","input":{"file_path":"a.txt"}}}`) + "," +
			turnOf("user", `{"toolResult":{"toolUseId":`+id+`,"content":[{"text":"hi there"}]}}`)
		second := b.converse(opus56, chat(replay, readSpec))
		_, refusal := b.post(opus56, "converse", chat(replay, readSpec, `"system":[{"text":"New"}]`))
		Expect(refusal).To(ContainSubstring("bound to a different conversation"))

		back := user(prompt) + "," + answered(first) + "," + turnOf("assistant",
			`{"type":"thinking","thinking":"","signature":`+second.Get("output.message.content.0.reasoningContent.reasoningText.signature").Raw+`}`,
			`{"type":"text","text":"Done"}`) + "," + user("Thanks")
		b.expect(opus56, request(back, `"tools":[`+readTool+`]`), "ok")
		b.expect(opus56, request(strings.Replace(back, "hi there", "edited", 1), `"tools":[`+readTool+`]`), "bound to a different conversation")
	})

	It("accepts what Bedrock accepted, but for signatures that only Bedrock can verify", func() {
		folder := os.Getenv("OUTCROP_RECORDINGS")
		if folder == "" {
			Skip("OUTCROP_RECORDINGS is not set")
		}
		files, err := filepath.Glob(filepath.Join(folder, "*.json"))
		Expect(err).NotTo(HaveOccurred())
		accepted := 0
		for _, file := range files {
			data, err := os.ReadFile(file)
			Expect(err).NotTo(HaveOccurred())
			for _, exchange := range gjson.GetBytes(data, `#(status==200)#|#(path%"/model/*")#`).Array() {
				path, body := strings.Split(exchange.Get("path").Str, "/"), exchange.Get("request").Str
				// Signatures are checked last, so this refusal shows that every other rule passed.
				if gjson.Get(body, "messages.1.content.0.reasoningContent.reasoningText.signature").Exists() {
					_, refusal := b.post(path[2], path[3], body)
					Expect(refusal).To(ContainSubstring("Invalid `signature`"))
					own := b.converse(path[2], chat(gjson.Get(body, "messages.0").Raw, `"additionalModelRequestFields":`+gjson.Get(body, "additionalModelRequestFields").Raw))
					body = strings.Replace(body, gjson.Get(body, "messages.1.content.0").Raw, own.Get("output.message.content.0").Raw, 1)
				}
				status, reply := b.post(path[2], path[3], body)
				Expect(status).To(Equal(http.StatusOK), "%s: %s", file, reply)
				accepted++
			}
		}
		Expect(accepted).To(BeNumerically(">=", 14))
	})
})
