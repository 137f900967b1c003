package conformance

import (
	"context"
	"errors"

	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// openAI is what the two drivers of OpenAI's SDK share.
type openAI struct {
	client openai.Client
	stream bool
}

func newOpenAI(o opening) openAI {
	return openAI{openai.NewClient(option.WithBaseURL(o.url+"/v1"), option.WithAPIKey(gatewaytest.Key),
		option.WithHTTPClient(o.client), option.WithMaxRetries(0)), o.stream}
}

func (openAI) failure(err error) (int, string) {
	if failure, ok := errors.AsType[*openai.Error](err); ok {
		return failure.StatusCode, failure.Message
	}
	return 0, ""
}

type chatDriver struct {
	openAI
	params openai.ChatCompletionNewParams
	// returnsDetails does what the SDK does not: it sends a reply's reasoning_details back.
	returnsDetails bool
	details        []any
}

func newChat(o opening) driver {
	user := openai.UserMessage(o.prompt)
	if o.image {
		user = openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{
			openai.TextContentPart(o.prompt), openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{URL: pixelURL}),
		})
	}
	params := openai.ChatCompletionNewParams{Model: o.model, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(system), user}}
	for _, name := range o.toolNames() {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{Name: name, Parameters: schema}))
	}
	if o.reasoning {
		params.ReasoningEffort = effort
	}
	if o.schemas {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: schema, Strict: openai.Bool(true)},
		}
	}
	if o.stream {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	return &chatDriver{openAI: newOpenAI(o), params: params, returnsDetails: o.returnsDetails}
}

func (d *chatDriver) send(ctx context.Context, results []result) (reply, error) {
	for _, r := range results {
		d.params.Messages = append(d.params.Messages, openai.ToolMessage(r.text, r.id))
	}
	completion, err := d.call(ctx)
	if err != nil {
		return reply{}, err
	}
	Expect(completion.Choices).To(HaveLen(1))
	choice, usage := completion.Choices[0], completion.Usage
	said := choice.Message.ToParam()
	if d.keepDetails(choice.Message.RawJSON()); d.details != nil {
		said.OfAssistant.SetExtraFields(map[string]any{"reasoning_details": d.details})
	}
	d.params.Messages, d.details = append(d.params.Messages, said), nil
	r := reply{text: choice.Message.Content, stop: stopOf(choice.FinishReason, "stop", "tool_calls"), input: usage.PromptTokens, output: usage.CompletionTokens}
	for _, c := range choice.Message.ToolCalls {
		r.calls = append(r.calls, call{c.ID, c.Function.Name, c.Function.Arguments})
	}
	return r, nil
}

func (d *chatDriver) call(ctx context.Context) (*openai.ChatCompletion, error) {
	if !d.stream {
		return d.client.Chat.Completions.New(ctx, d.params)
	}
	var sum openai.ChatCompletionAccumulator
	chunks := d.client.Chat.Completions.NewStreaming(ctx, d.params)
	defer chunks.Close()
	for chunks.Next() {
		Expect(sum.AddChunk(chunks.Current())).To(BeTrue(), "the accumulator refused %s", chunks.Current().RawJSON())
		d.keepDetails(gjson.Get(chunks.Current().RawJSON(), "choices.0.delta").Raw)
	}
	return &sum.ChatCompletion, chunks.Err()
}

func (d *chatDriver) keepDetails(message string) {
	if details, ok := gjson.Get(message, "reasoning_details").Value().([]any); ok && d.returnsDetails {
		d.details = append(d.details, details...)
	}
}
