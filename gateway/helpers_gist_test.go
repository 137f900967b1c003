package gateway_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"
	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

// gist is what a reply means, in whichever dialect it is written. It is read without the gateway's code.
type gist struct {
	Blocks                               []gistBlock
	Stop                                 string
	Input, Output, CacheRead, CacheWrite int64
}

type gistBlock struct {
	// Text is the text, the thought, the redacted data or the tool's input.
	Kind, Text, Signature, ID, Name string
	Citations                       []gistCitation
}

type gistCitation struct {
	Title, Text          string
	Document, Start, End int64
}

// gistValue decodes JSON and keeps each number's digits.
func gistValue(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		panic(fmt.Errorf("%q: %w", text, err))
	}
	return value
}

// gistJSON gives equal JSON one spelling.
func gistJSON(text string) string { return toJSON(gistValue(text)) }

// gistOfMessages reads a reply with Anthropic's SDK, and a stream with its accumulator.
func gistOfMessages(body []byte, stream bool) gist {
	GinkgoHelper()
	var message anthropic.Message
	if stream {
		events := ssestream.NewStream[anthropic.MessageStreamEventUnion](ssestream.NewDecoder(&http.Response{Body: io.NopCloser(bytes.NewReader(body))}), nil)
		var last string
		for events.Next() {
			Expect(message.Accumulate(events.Current())).To(Succeed())
			last = events.Current().Type
		}
		Expect(events.Err()).NotTo(HaveOccurred())
		Expect(last).To(Equal("message_stop"))
	} else {
		Expect(json.Unmarshal(body, &message)).To(Succeed())
	}
	Expect([]string{message.ID, message.Model, string(message.Role)}).NotTo(ContainElement(""))
	usage := message.Usage
	reply := gist{Stop: string(message.StopReason), Input: usage.InputTokens, Output: usage.OutputTokens,
		CacheRead: usage.CacheReadInputTokens, CacheWrite: usage.CacheCreationInputTokens}
	for _, content := range message.Content {
		reply.Blocks = append(reply.Blocks, gistOfContent(content))
	}
	return reply
}

func gistOfContent(content anthropic.ContentBlockUnion) gistBlock {
	block := gistBlock{Kind: content.Type, Text: content.Text + content.Thinking + content.Data, Signature: content.Signature, ID: content.ID, Name: content.Name}
	if content.Type == "tool_use" {
		block.Text = gistJSON(string(content.Input))
	}
	for _, c := range content.Citations {
		block.Citations = append(block.Citations, gistCitation{c.DocumentTitle, c.CitedText, c.DocumentIndex, c.StartCharIndex, c.EndCharIndex})
	}
	return block
}

// gistOfConverse reads a reply, or adds up a stream.
func gistOfConverse(body []byte, stream bool) (reply gist) {
	GinkgoHelper()
	ending := func(event gjson.Result) {
		reply.Stop += strings.Replace(event.Get("stopReason").Str, "content_filtered", "refusal", 1)
		reply.Input += event.Get("usage.inputTokens").Int()
		reply.Output += event.Get("usage.outputTokens").Int()
		reply.CacheRead += event.Get("usage.cacheReadInputTokens").Int()
		reply.CacheWrite += event.Get("usage.cacheWriteInputTokens").Int()
	}
	if !stream {
		ending(gjson.ParseBytes(body))
		for _, content := range gjson.GetBytes(body, "output.message.content").Array() {
			reply.Blocks = append(reply.Blocks, gistOfConverseBlock(content))
		}
		return reply
	}
	var parts []gjson.Result
	for _, frame := range gistFrames(body) {
		event := gjson.Parse(frame.Data)
		if ending(event); !strings.HasPrefix(frame.Name, "contentBlock") {
			continue
		}
		Expect(event.Get("contentBlockIndex").Int()).To(BeEquivalentTo(len(reply.Blocks)))
		if parts = append(parts, event.Get("start"), event.Get("delta")); frame.Name == "contentBlockStop" {
			reply.Blocks, parts = append(reply.Blocks, gistOfConverseBlock(parts...)), nil
		}
	}
	Expect(parts).To(BeEmpty(), "a block was left open")
	return reply
}

// gistOfConverseBlock takes a whole block, or its start and deltas.
func gistOfConverseBlock(parts ...gjson.Result) gistBlock {
	block := gistBlock{Kind: "text"}
	for _, part := range parts {
		thought, call := part.Get("reasoningContent"), part.Get("toolUse")
		switch {
		case thought.Get("redactedContent").Exists():
			block.Kind = "redacted_thinking"
		case thought.Exists():
			block.Kind = "thinking"
		case call.Exists():
			block.Kind = "tool_use"
		}
		block.Text += part.Get("text").Str + part.Get("citationsContent.content.0.text").Str + call.Get("input").String() +
			thought.Get("text").Str + thought.Get("reasoningText.text").Str + thought.Get("redactedContent").Str
		block.Signature += thought.Get("signature").Str + thought.Get("reasoningText.signature").Str
		block.ID += call.Get("toolUseId").Str
		block.Name += call.Get("name").Str
		for _, c := range append(part.Get("citation").Array(), part.Get("citationsContent.citations").Array()...) {
			at := c.Get("location.documentChar")
			block.Citations = append(block.Citations, gistCitation{
				c.Get("title").Str, c.Get("sourceContent.0.text").Str, at.Get("documentIndex").Int(), at.Get("start").Int(), at.Get("end").Int()})
		}
	}
	if block.Kind == "tool_use" {
		block.Text = gistJSON(cmp.Or(block.Text, "{}"))
	}
	return block
}

// gistFrames splits an event stream, or server-sent events, with the vendors' decoders. A failure is named "error".
func gistFrames(body []byte) (frames []wireFrame) {
	wire := bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte("event:")) || bytes.HasPrefix(body, []byte("data:")) || bytes.HasPrefix(body, []byte(":")) {
		for events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(wire)}); events.Next(); {
			frames = append(frames, wireFrame{events.Event().Type, string(events.Event().Data)})
		}
		return frames
	}
	for wire.Len() > 0 {
		message, err := eventstream.NewDecoder().Decode(wire, nil)
		if err != nil {
			panic(err)
		}
		frame := wireFrame{"error", string(message.Payload)}
		if name := message.Headers.Get(":event-type"); name != nil {
			frame.Name = name.String()
		}
		if frame.Name == "chunk" {
			var chunk struct{ Bytes []byte }
			if err := json.Unmarshal(message.Payload, &chunk); err != nil {
				panic(err)
			}
			frame = wireFrame{gjson.GetBytes(chunk.Bytes, "type").Str, string(chunk.Bytes)}
		}
		frames = append(frames, frame)
	}
	return frames
}
