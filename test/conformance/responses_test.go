package conformance

import (
	"context"
	"encoding/json"

	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"
)

type responsesDriver struct {
	openAI
	params responses.ResponseNewParams
}

func newResponses(o opening) driver {
	content := responses.ResponseInputMessageContentListParam{responses.ResponseInputContentParamOfInputText(o.prompt)}
	if o.image {
		content = append(content, responses.ResponseInputContentUnionParam{
			OfInputImage: &responses.ResponseInputImageParam{ImageURL: openai.String(pixelURL), Detail: "auto"},
		})
	}
	d := &responsesDriver{newOpenAI(o), responses.ResponseNewParams{Model: o.model, Instructions: openai.String(system)}}
	d.add(responses.ResponseInputItemParamOfMessage(content, "user"))
	for _, name := range o.toolNames() {
		d.params.Tools = append(d.params.Tools, responses.ToolParamOfFunction(name, schema, false))
	}
	if o.reasoning {
		d.params.Reasoning = shared.ReasoningParam{Effort: effort, Summary: "auto"}
		d.params.Include = []responses.ResponseIncludable{"reasoning.encrypted_content"}
	}
	if o.schemas {
		d.params.Text.Format = responses.ResponseFormatTextConfigParamOfJSONSchema("answer", schema)
	}
	return d
}

func (d *responsesDriver) add(item responses.ResponseInputItemUnionParam) {
	d.params.Input.OfInputItemList = append(d.params.Input.OfInputItemList, item)
}

func (d *responsesDriver) send(ctx context.Context, results []result) (reply, error) {
	for _, r := range results {
		item := responses.ResponseInputItemParamOfFunctionCallOutput(r.text)
		item.OfFunctionCallOutput.CallID = openai.String(r.id)
		d.add(item)
	}
	response, err := d.call(ctx)
	if err != nil {
		return reply{}, err
	}
	r := reply{text: response.OutputText(), stop: stop(response.Status), input: response.Usage.InputTokens, output: response.Usage.OutputTokens}
	for _, output := range response.Output {
		switch item := output.AsAny().(type) {
		case responses.ResponseOutputMessage:
			d.add(responses.ResponseInputItemUnionParam{OfOutputMessage: new(item.ToParam())})
		case responses.ResponseFunctionToolCall:
			d.add(responses.ResponseInputItemUnionParam{OfFunctionCall: new(item.ToParam())})
			r.calls = append(r.calls, call{item.CallID, item.Name, item.Arguments})
		case responses.ResponseReasoningItem:
			d.add(responses.ResponseInputItemUnionParam{OfReasoning: new(item.ToParam())})
			for _, part := range item.Summary {
				r.reasoning += part.Text
			}
			for _, part := range item.Content {
				r.reasoning += part.Text
			}
		}
	}
	if response.Status == "completed" {
		if r.stop = finished; r.calls != nil {
			r.stop = calling
		}
	}
	return r, nil
}

func (d *responsesDriver) call(ctx context.Context) (*responses.Response, error) {
	if !d.stream {
		return d.client.Responses.New(ctx, d.params)
	}
	var sum responses.ResponseAccumulator
	var text, arguments string
	events := d.client.Responses.NewStreaming(ctx, d.params)
	defer events.Close()
	for events.Next() {
		switch event := events.Current(); event.Type {
		case "response.output_text.delta":
			text += event.Delta
		case "response.function_call_arguments.delta":
			arguments += event.Delta
		}
		// The accumulator takes the WebSocket form of the same events.
		var event responses.ResponsesServerEventUnion
		Expect(json.Unmarshal([]byte(events.Current().RawJSON()), &event)).To(Succeed())
		Expect(sum.AddEvent(event)).To(Succeed())
	}
	if err := events.Err(); err != nil {
		return nil, err
	}
	response := must(sum.ReconstructedResponse())
	var whole string
	for _, item := range response.Output {
		whole += item.AsFunctionCall().Arguments
	}
	Expect([]string{text, arguments}).To(Equal([]string{response.OutputText(), whole}), "the deltas must add up to the final response")
	return response, nil
}
