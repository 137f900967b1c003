package gatewaytest

import (
	"context"
	"fmt"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/go-json-experiment/json"
	"github.com/onsi/ginkgo/v2"
)

// Bedrock is AWS's own client, aimed at the gateway. It does not retry, and carries key as its session token.
func (s *Stack) Bedrock(key string, options ...func(*bedrockruntime.Options)) *bedrockruntime.Client {
	transport := &http.Transport{}
	ginkgo.DeferCleanup(transport.CloseIdleConnections)
	return bedrockruntime.New(bedrockruntime.Options{
		Region: "us-east-1", BaseEndpoint: &s.URL, Retryer: aws.NopRetryer{}, HTTPClient: &http.Client{Transport: transport},
		Credentials: credentials.NewStaticCredentialsProvider("AKIDCALLER", "caller-secret", key),
	}, options...)
}

// Converse calls Converse, or else ConverseStream and adds its events up as an application would. After a stream's
// error, the output holds what came before.
func Converse(ctx context.Context, client *bedrockruntime.Client, in *bedrockruntime.ConverseInput, stream bool) (*bedrockruntime.ConverseOutput, error) {
	if !stream {
		return client.Converse(ctx, in)
	}
	opened, err := client.ConverseStream(ctx, &bedrockruntime.ConverseStreamInput{
		ModelId: in.ModelId, Messages: in.Messages, System: in.System, InferenceConfig: in.InferenceConfig, ToolConfig: in.ToolConfig,
		AdditionalModelRequestFields: in.AdditionalModelRequestFields, AdditionalModelResponseFieldPaths: in.AdditionalModelResponseFieldPaths,
		OutputConfig: in.OutputConfig,
	})
	if err != nil {
		return nil, err
	}
	events := opened.GetStream()
	defer events.Close()
	var (
		message = &types.ConverseOutputMemberMessage{}
		out     = &bedrockruntime.ConverseOutput{Output: message, ResultMetadata: opened.ResultMetadata}
		open    openBlock
	)
	for event := range events.Events() {
		switch e := event.(type) {
		case *types.ConverseStreamOutputMemberMessageStart:
			message.Value.Role = e.Value.Role
		case *types.ConverseStreamOutputMemberContentBlockStart:
			open.call, _ = e.Value.Start.(*types.ContentBlockStartMemberToolUse)
		case *types.ConverseStreamOutputMemberContentBlockDelta:
			open.add(e.Value.Delta)
		case *types.ConverseStreamOutputMemberContentBlockStop:
			if index := int(aws.ToInt32(e.Value.ContentBlockIndex)); index != len(message.Value.Content) {
				return out, fmt.Errorf("block %d stopped out of order", index)
			}
			block, err := open.finish()
			if err != nil {
				return out, err
			}
			message.Value.Content, open = append(message.Value.Content, block), openBlock{}
		case *types.ConverseStreamOutputMemberMessageStop:
			out.StopReason, out.AdditionalModelResponseFields = e.Value.StopReason, e.Value.AdditionalModelResponseFields
		case *types.ConverseStreamOutputMemberMetadata:
			out.Usage = e.Value.Usage
		}
	}
	return out, events.Err()
}

// Said is the message of a Converse reply.
func Said(out *bedrockruntime.ConverseOutput) types.Message {
	return out.Output.(*types.ConverseOutputMemberMessage).Value
}

type openBlock struct {
	call            *types.ContentBlockStartMemberToolUse
	reasoning       bool
	text, signature string
	redacted        []byte
}

func (b *openBlock) add(delta types.ContentBlockDelta) {
	switch d := delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		b.text += d.Value
	case *types.ContentBlockDeltaMemberToolUse:
		b.text += aws.ToString(d.Value.Input)
	case *types.ContentBlockDeltaMemberReasoningContent:
		b.reasoning = true
		switch r := d.Value.(type) {
		case *types.ReasoningContentBlockDeltaMemberText:
			b.text += r.Value
		case *types.ReasoningContentBlockDeltaMemberSignature:
			b.signature += r.Value
		case *types.ReasoningContentBlockDeltaMemberRedactedContent:
			b.redacted = append(b.redacted, r.Value...)
		}
	}
}

func (b openBlock) finish() (types.ContentBlock, error) {
	switch {
	case b.call != nil:
		input := map[string]any{}
		if b.text != "" {
			if err := json.Unmarshal([]byte(b.text), &input); err != nil {
				return nil, err
			}
		}
		return &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{
			ToolUseId: b.call.Value.ToolUseId, Name: b.call.Value.Name, Input: document.NewLazyDocument(input),
		}}, nil
	case b.redacted != nil:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberRedactedContent{Value: b.redacted}}, nil
	case b.reasoning:
		thought := types.ReasoningTextBlock{Text: &b.text}
		if b.signature != "" {
			thought.Signature = &b.signature
		}
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{Value: thought}}, nil
	}
	return &types.ContentBlockMemberText{Value: b.text}, nil
}

// Invoke calls InvokeModel and returns its body, or else InvokeModelWithResponseStream and returns its chunks.
func Invoke(ctx context.Context, client *bedrockruntime.Client, model, body string, stream bool) (parts []string, err error) {
	if !stream {
		out, err := client.InvokeModel(ctx, &bedrockruntime.InvokeModelInput{ModelId: &model, Body: []byte(body), ContentType: aws.String("application/json")})
		if err != nil {
			return nil, err
		}
		return []string{string(out.Body)}, nil
	}
	opened, err := client.InvokeModelWithResponseStream(ctx, &bedrockruntime.InvokeModelWithResponseStreamInput{
		ModelId: &model, Body: []byte(body), ContentType: aws.String("application/json"),
	})
	if err != nil {
		return nil, err
	}
	events := opened.GetStream()
	defer events.Close()
	for event := range events.Events() {
		parts = append(parts, string(event.(*types.ResponseStreamMemberChunk).Value.Bytes))
	}
	return parts, events.Err()
}
