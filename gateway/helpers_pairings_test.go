package gateway_test

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	. "github.com/onsi/ginkgo/v2"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	viaInvoke   = "InvokeModel"
	viaConverse = "Converse"

	opus56   = "us.anthropic.claude-opus-5-6"
	sonnet46 = "us.anthropic.claude-sonnet-4-6"
	nova     = "us.amazon.nova-2-lite-v1:0"
	llama    = "us.meta.llama3-3-70b-instruct-v1:0"
	mistral  = "mistral.mistral-large-2407-v1:0"
	gptOSS   = "openai.gpt-oss-120b-1:0"
	titan    = "amazon.titan-embed-text-v2:0"

	hiddenARN = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/k3x9"
)

// routeVia sends every name, as it is, over one protocol; extra holds further fields of the route, each after a comma.
func routeVia(protocol, extra string) string {
	return Route("all", `models: ["*"], targets: [{protocol: `+protocol+`}]`+extra)
}

func startVia(protocol string) *Stack {
	GinkgoHelper()
	return Start(Setup{Objects: []string{routeVia(protocol, "")}})
}

func startScripted(protocol string, script Script) *Stack {
	GinkgoHelper()
	return Start(Setup{Objects: []string{routeVia(protocol, "")}, Upstream: script.Upstream})
}

// eachUpstream declares specs for both protocols, unary and streamed.
func eachUpstream(specs func(protocol string, stream bool)) {
	for _, protocol := range []string{viaInvoke, viaConverse} {
		Context("over "+protocol+", unary,", func() { specs(protocol, false) })
		Context("over "+protocol+", streamed,", func() { specs(protocol, true) })
	}
}

func operationOf(protocol string, stream bool) string {
	switch {
	case protocol == viaInvoke && stream:
		return "invoke-with-response-stream"
	case protocol == viaInvoke:
		return "invoke"
	case stream:
		return "converse-stream"
	}
	return "converse"
}

func bedrockPath(model, operation string) string {
	return "/model/" + strings.ReplaceAll(url.PathEscape(model), ":", "%3A") + "/" + operation
}

// askConverse and askInvoke are like ask.
func askConverse(prompt, extra string) string {
	return fmt.Sprintf(`{"messages":[{"role":"user","content":[{"text":%q}]}]%s}`, prompt, extra)
}

func askInvoke(prompt, extra string) string {
	return fmt.Sprintf(`{"anthropic_version":"bedrock-2023-05-31","max_tokens":32000,"messages":[{"role":"user","content":%q}]%s}`, prompt, extra)
}

// askTurns is a Messages request with a history.
func askTurns(model, turns, extra string) string {
	return fmt.Sprintf(`{"model":%q,"max_tokens":2000,"messages":[%s]%s}`, model, turns, extra)
}

func userSays(blocks ...types.ContentBlock) types.Message {
	return types.Message{Role: types.ConversationRoleUser, Content: blocks}
}

func converseParams(model, prompt string) *bedrockruntime.ConverseInput {
	in := &bedrockruntime.ConverseInput{
		ModelId: &model, Messages: []types.Message{userSays(&types.ContentBlockMemberText{Value: prompt})},
		System: []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: "Be brief."}}, ToolConfig: &types.ToolConfiguration{},
	}
	for _, name := range []string{"weather", "clock"} {
		in.ToolConfig.Tools = append(in.ToolConfig.Tools, &types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: aws.String(name), InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(map[string]any{
				"type": "object", "required": []string{"city"}, "properties": map[string]any{"city": map[string]string{"type": "string"}},
			})},
		}})
	}
	return in
}

// answerCalls gives each call in a message the result "NAME of INPUT".
func answerCalls(message types.Message) types.Message {
	var results []types.ContentBlock
	for _, block := range message.Content {
		if call, ok := block.(*types.ContentBlockMemberToolUse); ok {
			input, _ := call.Value.Input.MarshalSmithyDocument() // a spec would miss the input in the result
			results = append(results, &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
				ToolUseId: call.Value.ToolUseId,
				Content:   []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: *call.Value.Name + " of " + string(input)}},
			}})
		}
	}
	return userSays(results...)
}

func lastText(message types.Message) string {
	return message.Content[len(message.Content)-1].(*types.ContentBlockMemberText).Value
}
