package conformance

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/bedrock"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/aws/aws-sdk-go-v2/aws"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

type anthropicDriver struct {
	client anthropic.Client
	params anthropic.MessageNewParams
	stream bool
}

func newMessages(o opening) driver {
	return newAnthropic(o, option.WithoutEnvironmentDefaults(), option.WithAPIKey(gatewaytest.Key))
}

// newInvoke uses the SDK's Bedrock mode, since AWS's SDK does not look inside an InvokeModel body.
func newInvoke(o opening) driver {
	return newAnthropic(o, bedrock.WithConfig(aws.Config{Region: "us-east-1", BearerAuthTokenProvider: bedrock.NewStaticBearerTokenProvider(gatewaytest.Key)}))
}

func newAnthropic(o opening, options ...option.RequestOption) driver {
	content := []anthropic.ContentBlockParamUnion{anthropic.NewTextBlock(o.prompt)}
	if o.image {
		content = append(content, anthropic.NewImageBlockBase64("image/png", pixel))
	}
	params := anthropic.MessageNewParams{
		Model: o.model, MaxTokens: maxTokens, System: []anthropic.TextBlockParam{{Text: system}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(content...)},
	}
	for _, name := range o.toolNames() {
		params.Tools = append(params.Tools, anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: properties, Required: required}, name))
	}
	if o.reasoning {
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{Display: "summarized"}
		params.OutputConfig.Effort = effort
	}
	if o.schemas {
		params.OutputConfig.Format.Schema = schema
	}
	options = append(options, option.WithBaseURL(o.url), option.WithHTTPClient(o.client), option.WithMaxRetries(0))
	return &anthropicDriver{anthropic.NewClient(options...), params, o.stream}
}

func (d *anthropicDriver) send(ctx context.Context, results []result) (reply, error) {
	var answers []anthropic.ContentBlockParamUnion
	for _, r := range results {
		answers = append(answers, anthropic.NewToolResultBlock(r.id, r.text, false))
	}
	if answers != nil {
		d.params.Messages = append(d.params.Messages, anthropic.NewUserMessage(answers...))
	}
	message, err := d.call(ctx)
	if err != nil {
		return reply{}, err
	}
	d.params.Messages = append(d.params.Messages, message.ToParam())
	r := reply{stop: stopOf(message.StopReason, "end_turn", "tool_use"), output: message.Usage.OutputTokens,
		input: message.Usage.InputTokens + message.Usage.CacheReadInputTokens + message.Usage.CacheCreationInputTokens}
	for _, block := range message.Content {
		r.text, r.reasoning = r.text+block.Text, r.reasoning+block.Thinking
		if block.Type == "tool_use" {
			r.calls = append(r.calls, call{block.ID, block.Name, string(block.Input)})
		}
	}
	return r, nil
}

func (d *anthropicDriver) call(ctx context.Context) (*anthropic.Message, error) {
	if !d.stream {
		return d.client.Messages.New(ctx, d.params)
	}
	var message anthropic.Message
	events := d.client.Messages.NewStreaming(ctx, d.params)
	defer events.Close()
	for events.Next() {
		Expect(message.Accumulate(events.Current())).To(Succeed())
	}
	return &message, events.Err()
}

func (*anthropicDriver) failure(err error) (int, string) {
	if failure, ok := errors.AsType[*anthropic.Error](err); ok {
		return failure.StatusCode, gjson.Get(failure.RawJSON(), "[error.message,message].0").Str
	}
	return 0, ""
}
