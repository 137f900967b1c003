package gateway_test

import (
	"bytes"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

// wireFrame is an event of a stream, outside its envelope.
type wireFrame struct{ Name, Data string }

// wireReply is one reply as an upstream would send it, whole and streamed.
type wireReply struct {
	Whole  string
	Frames []wireFrame
}

// wireStream frames events as text or with the AWS SDK's encoder, and returns the offset at which each ends.
func wireStream(protocol string, frames []wireFrame) (stream []byte, ends []int) {
	var wire bytes.Buffer
	for _, frame := range frames {
		if offlineMantle[protocol] != "" {
			if frame.Name != "" {
				wire.WriteString("event: " + frame.Name + "\n")
			}
			wire.WriteString("data: " + frame.Data + "\n\n")
			ends = append(ends, wire.Len())
			continue
		}
		if protocol == "InvokeModel" {
			frame = wireFrame{"chunk", toJSON(jsonObject{"bytes": []byte(frame.Data)})}
		}
		var headers eventstream.Headers
		headers.Set(":message-type", eventstream.StringValue("event"))
		headers.Set(":event-type", eventstream.StringValue(frame.Name))
		if err := eventstream.NewEncoder().Encode(&wire, eventstream.Message{Headers: headers, Payload: []byte(frame.Data)}); err != nil {
			panic(err)
		}
		ends = append(ends, wire.Len())
	}
	return wire.Bytes(), ends
}

// wire writes a reply in an upstream protocol.
func (g *generator) wire(protocol string, reply gist) wireReply {
	switch protocol {
	case "Converse":
		return g.converseWire(reply)
	case "ChatCompletions":
		return g.chatWire(reply)
	case "Responses":
		return g.responsesWire(reply)
	}
	return g.invokeWire(reply)
}

// arguments are the deltas of a tool call. One with no arguments may have none, or an empty one.
func (g *generator) arguments(block gistBlock) []string {
	if block.Text == "{}" {
		return pick(g, nil, []string{""}, []string{"", "{", "}"})
	}
	return g.pieces(block.Text)
}

func (g *generator) invokeWire(reply gist) (wire wireReply) {
	send := func(name string, event jsonObject) {
		event["type"] = name
		wire.Frames = append(wire.Frames, wireFrame{name, toJSON(event)})
	}
	usage := jsonObject{"input_tokens": reply.Input, "output_tokens": 1, "cache_read_input_tokens": reply.CacheRead, "cache_creation_input_tokens": reply.CacheWrite}
	content := []jsonObject{}
	message := jsonObject{"type": "message", "id": "msg_1", "role": "assistant", "model": "claude", "content": content, "usage": usage}
	send("message_start", jsonObject{"message": message})
	for index, block := range reply.Blocks {
		whole := jsonObject{"type": block.Kind}
		start := func() { send("content_block_start", jsonObject{"index": index, "content_block": whole}) }
		delta := func(kind, field string, value any) {
			send("content_block_delta", jsonObject{"index": index, "delta": jsonObject{"type": kind + "_delta", field: value}})
		}
		switch block.Kind {
		case "redacted_thinking":
			whole["data"] = block.Text
			start()
		case "tool_use":
			whole["id"], whole["name"], whole["input"] = block.ID, block.Name, jsonObject{}
			start()
			for _, piece := range g.arguments(block) {
				delta("input_json", "partial_json", piece)
			}
			whole["input"] = gistValue(block.Text)
		default:
			whole[block.Kind] = ""
			start()
			var citations []jsonObject
			for i, c := range block.Citations {
				citations = append(citations, jsonObject{"type": "char_location", "cited_text": c.Text, "document_title": c.Title,
					"document_index": c.Document, "start_char_index": c.Start, "end_char_index": c.End})
				delta("citations", "citation", citations[i])
				whole["citations"] = citations
			}
			for _, piece := range g.pieces(block.Text) {
				delta(block.Kind, block.Kind, piece)
			}
			if whole[block.Kind] = block.Text; block.Signature != "" {
				whole["signature"] = block.Signature
				delta("signature", "signature", block.Signature)
			}
		}
		send("content_block_stop", jsonObject{"index": index})
		content = append(content, whole)
	}
	send("message_delta", jsonObject{"delta": jsonObject{"stop_reason": reply.Stop}, "usage": jsonObject{"output_tokens": reply.Output}})
	send("message_stop", jsonObject{})
	message["content"], message["stop_reason"], usage["output_tokens"] = content, reply.Stop, reply.Output
	wire.Whole = toJSON(message)
	return wire
}

func (g *generator) converseWire(reply gist) (wire wireReply) {
	send := func(name string, event jsonObject) {
		event["p"] = "abcdefgh"[:g.IntN(8)] // Bedrock pads its events
		wire.Frames = append(wire.Frames, wireFrame{name, toJSON(event)})
	}
	content := []jsonObject{}
	send("messageStart", jsonObject{"role": "assistant"})
	for index, block := range reply.Blocks {
		delta := func(name string, value any) {
			send("contentBlockDelta", jsonObject{"contentBlockIndex": index, "delta": jsonObject{name: value}})
		}
		var whole jsonObject
		switch block.Kind {
		case "redacted_thinking":
			whole = jsonObject{"reasoningContent": jsonObject{"redactedContent": block.Text}}
			delta("reasoningContent", whole["reasoningContent"])
		case "thinking":
			whole = jsonObject{"reasoningContent": jsonObject{"reasoningText": jsonObject{"text": block.Text, "signature": block.Signature}}}
			for _, piece := range g.pieces(block.Text) {
				delta("reasoningContent", jsonObject{"text": piece})
			}
			delta("reasoningContent", jsonObject{"signature": block.Signature})
		case "tool_use":
			call := jsonObject{"toolUseId": block.ID, "name": block.Name}
			whole = jsonObject{"toolUse": call}
			send("contentBlockStart", jsonObject{"contentBlockIndex": index, "start": whole})
			for _, piece := range g.arguments(block) {
				delta("toolUse", jsonObject{"input": piece})
			}
			call["input"] = gistValue(block.Text)
		default:
			whole = jsonObject{"text": block.Text}
			var citations []jsonObject
			for i, c := range block.Citations {
				citations = append(citations, jsonObject{"title": c.Title, "sourceContent": []jsonObject{{"text": c.Text}},
					"location": jsonObject{"documentChar": jsonObject{"documentIndex": c.Document, "start": c.Start, "end": c.End}}})
				delta("citation", citations[i])
			}
			for _, piece := range g.pieces(block.Text) {
				delta("text", piece)
			}
			if citations != nil {
				whole = jsonObject{"citationsContent": jsonObject{"content": []jsonObject{whole}, "citations": citations}}
			}
		}
		send("contentBlockStop", jsonObject{"contentBlockIndex": index})
		content = append(content, whole)
	}
	stop := strings.Replace(reply.Stop, "refusal", "content_filtered", 1)
	usage := jsonObject{"inputTokens": reply.Input, "outputTokens": reply.Output, "cacheReadInputTokens": reply.CacheRead, "cacheWriteInputTokens": reply.CacheWrite}
	send("messageStop", jsonObject{"stopReason": stop})
	send("metadata", jsonObject{"usage": usage})
	wire.Whole = toJSON(jsonObject{"output": jsonObject{"message": jsonObject{"role": "assistant", "content": content}}, "stopReason": stop, "usage": usage})
	return wire
}
