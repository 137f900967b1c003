package gateway_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"
)

// gistReaders read what each kind of caller gets.
var gistReaders = map[string]func([]byte, bool) gist{
	"messages": gistOfMessages, "converse": gistOfConverse, "chat": gistOfChat, "responses": gistOfResponses,
}

// shared keeps what every dialect can say: the text as one, the calls, and the counts without cache writes apart.
func (g gist) shared() gist {
	kept := gist{Blocks: []gistBlock{{Kind: "text"}}, Input: g.Input + g.CacheWrite, CacheRead: g.CacheRead, Output: g.Output}
	for _, block := range g.Blocks {
		switch block.Kind {
		case "text":
			kept.Blocks[0].Text += block.Text
		case "tool_use":
			kept.Blocks = append(kept.Blocks, block)
		}
	}
	return kept
}

func gistEvents[T any](body []byte) *ssestream.Stream[T] {
	return ssestream.NewStream[T](ssestream.NewDecoder(&http.Response{Body: io.NopCloser(bytes.NewReader(body))}), nil)
}

// gistOfChat reads a reply with OpenAI's SDK, and a stream with its accumulator.
func gistOfChat(body []byte, stream bool) gist {
	GinkgoHelper()
	var sum openai.ChatCompletionAccumulator
	if stream {
		chunks := gistEvents[openai.ChatCompletionChunk](body)
		for chunks.Next() {
			Expect(sum.AddChunk(chunks.Current())).To(BeTrue())
		}
		Expect(chunks.Err()).NotTo(HaveOccurred())
		Expect(string(body)).To(HaveSuffix("data: [DONE]\n\n"))
	} else {
		Expect(json.Unmarshal(body, &sum.ChatCompletion)).To(Succeed())
	}
	Expect(sum.Choices).To(HaveLen(1))
	choice, usage := sum.Choices[0], sum.Usage
	Expect([]string{sum.ID, sum.Model, choice.FinishReason}).NotTo(ContainElement(""))
	Expect(usage.TotalTokens).To(Equal(usage.PromptTokens + usage.CompletionTokens))
	cached := usage.PromptTokensDetails.CachedTokens
	reply := gist{Stop: choice.FinishReason, Input: usage.PromptTokens - cached, CacheRead: cached, Output: usage.CompletionTokens,
		Blocks: []gistBlock{{Kind: "text", Text: choice.Message.Content}}}
	for _, call := range choice.Message.ToolCalls {
		reply.Blocks = append(reply.Blocks, gistBlock{Kind: "tool_use", ID: call.ID, Name: call.Function.Name, Text: gistJSON(call.Function.Arguments)})
	}
	return reply
}

// gistOfResponses reads a reply with OpenAI's SDK. A stream's deltas and items must agree with its last event.
func gistOfResponses(body []byte, stream bool) gist {
	GinkgoHelper()
	var (
		response responses.Response
		done     []gistBlock
		deltas   = map[int64]string{}
	)
	if stream {
		events := gistEvents[responses.ResponseStreamEventUnion](body)
		for n := int64(0); events.Next(); n++ {
			event := events.Current()
			Expect(event.SequenceNumber).To(Equal(n))
			if response = event.Response; strings.HasSuffix(event.Type, ".delta") {
				deltas[event.OutputIndex] += event.Delta
			} else if event.Type == "response.output_item.done" {
				Expect(event.OutputIndex).To(BeEquivalentTo(len(done)))
				done = append(done, gistOfItem(event.Item))
				Expect(deltas[event.OutputIndex]).To(Equal(done[event.OutputIndex].Text))
			}
		}
		Expect(events.Err()).NotTo(HaveOccurred())
	} else {
		Expect(json.Unmarshal(body, &response)).To(Succeed())
	}
	Expect([]string{response.ID, string(response.Status)}).NotTo(ContainElement(""))
	usage, cached := response.Usage, response.Usage.InputTokensDetails.CachedTokens
	Expect(usage.TotalTokens).To(Equal(usage.InputTokens + usage.OutputTokens))
	reply := gist{Stop: strings.TrimSpace(string(response.Status) + " " + response.IncompleteDetails.Reason),
		Input: usage.InputTokens - cached, CacheRead: cached, Output: usage.OutputTokens}
	for i, item := range response.Output {
		block := gistOfItem(item)
		if stream {
			Expect(done).To(HaveLen(len(response.Output)))
			Expect(done[i]).To(Equal(block))
		}
		if block.Kind == "tool_use" {
			block.Text = gistJSON(block.Text)
		}
		reply.Blocks = append(reply.Blocks, block)
	}
	return reply
}

func gistOfItem(item responses.ResponseOutputItemUnion) gistBlock {
	if item.Type == "function_call" {
		call := item.AsFunctionCall()
		return gistBlock{Kind: "tool_use", ID: call.CallID, Name: call.Name, Text: call.Arguments}
	}
	block := gistBlock{Kind: map[string]string{"message": "text", "reasoning": "thinking"}[item.Type]}
	for _, part := range item.Summary {
		block.Text += part.Text
	}
	for _, part := range item.Content {
		block.Text += part.Text
	}
	return block
}
