package gateway_test

import (
	"bytes"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
)

// genFrame is an event of a stream, outside its envelope.
type genFrame struct{ Name, Data string }

// genReply is one reply as an upstream would send it, whole and streamed.
type genReply struct {
	Whole  string
	Frames []genFrame
}

// genStream frames events as text or with the AWS SDK's encoder, and returns the offset at which each ends.
func genStream(protocol string, frames []genFrame) (stream []byte, ends []int) {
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
			frame = genFrame{"chunk", genJSON(genObject{"bytes": []byte(frame.Data)})}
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
func (g *generator) wire(protocol string, reply gist) genReply {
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
		return genPick(g, nil, []string{""}, []string{"", "{", "}"})
	}
	return g.pieces(block.Text)
}

func (g *generator) invokeWire(reply gist) (wire genReply) {
	send := func(name string, event genObject) {
		event["type"] = name
		wire.Frames = append(wire.Frames, genFrame{name, genJSON(event)})
	}
	usage := genObject{"input_tokens": reply.Input, "output_tokens": 1, "cache_read_input_tokens": reply.CacheRead, "cache_creation_input_tokens": reply.CacheWrite}
	content := []genObject{}
	message := genObject{"type": "message", "id": "msg_1", "role": "assistant", "model": "claude", "content": content, "usage": usage}
	send("message_start", genObject{"message": message})
	for index, block := range reply.Blocks {
		whole := genObject{"type": block.Kind}
		start := func() { send("content_block_start", genObject{"index": index, "content_block": whole}) }
		delta := func(kind, field string, value any) {
			send("content_block_delta", genObject{"index": index, "delta": genObject{"type": kind + "_delta", field: value}})
		}
		switch block.Kind {
		case "redacted_thinking":
			whole["data"] = block.Text
			start()
		case "tool_use":
			whole["id"], whole["name"], whole["input"] = block.ID, block.Name, genObject{}
			start()
			for _, piece := range g.arguments(block) {
				delta("input_json", "partial_json", piece)
			}
			whole["input"] = gistValue(block.Text)
		default:
			whole[block.Kind] = ""
			start()
			var citations []genObject
			for i, c := range block.Citations {
				citations = append(citations, genObject{"type": "char_location", "cited_text": c.Text, "document_title": c.Title,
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
		send("content_block_stop", genObject{"index": index})
		content = append(content, whole)
	}
	send("message_delta", genObject{"delta": genObject{"stop_reason": reply.Stop}, "usage": genObject{"output_tokens": reply.Output}})
	send("message_stop", genObject{})
	message["content"], message["stop_reason"], usage["output_tokens"] = content, reply.Stop, reply.Output
	wire.Whole = genJSON(message)
	return wire
}

func (g *generator) converseWire(reply gist) (wire genReply) {
	send := func(name string, event genObject) {
		event["p"] = "abcdefgh"[:g.IntN(8)] // Bedrock pads its events
		wire.Frames = append(wire.Frames, genFrame{name, genJSON(event)})
	}
	content := []genObject{}
	send("messageStart", genObject{"role": "assistant"})
	for index, block := range reply.Blocks {
		delta := func(name string, value any) {
			send("contentBlockDelta", genObject{"contentBlockIndex": index, "delta": genObject{name: value}})
		}
		var whole genObject
		switch block.Kind {
		case "redacted_thinking":
			whole = genObject{"reasoningContent": genObject{"redactedContent": block.Text}}
			delta("reasoningContent", whole["reasoningContent"])
		case "thinking":
			whole = genObject{"reasoningContent": genObject{"reasoningText": genObject{"text": block.Text, "signature": block.Signature}}}
			for _, piece := range g.pieces(block.Text) {
				delta("reasoningContent", genObject{"text": piece})
			}
			delta("reasoningContent", genObject{"signature": block.Signature})
		case "tool_use":
			call := genObject{"toolUseId": block.ID, "name": block.Name}
			whole = genObject{"toolUse": call}
			send("contentBlockStart", genObject{"contentBlockIndex": index, "start": whole})
			for _, piece := range g.arguments(block) {
				delta("toolUse", genObject{"input": piece})
			}
			call["input"] = gistValue(block.Text)
		default:
			whole = genObject{"text": block.Text}
			var citations []genObject
			for i, c := range block.Citations {
				citations = append(citations, genObject{"title": c.Title, "sourceContent": []genObject{{"text": c.Text}},
					"location": genObject{"documentChar": genObject{"documentIndex": c.Document, "start": c.Start, "end": c.End}}})
				delta("citation", citations[i])
			}
			for _, piece := range g.pieces(block.Text) {
				delta("text", piece)
			}
			if citations != nil {
				whole = genObject{"citationsContent": genObject{"content": []genObject{whole}, "citations": citations}}
			}
		}
		send("contentBlockStop", genObject{"contentBlockIndex": index})
		content = append(content, whole)
	}
	stop := strings.Replace(reply.Stop, "refusal", "content_filtered", 1)
	usage := genObject{"inputTokens": reply.Input, "outputTokens": reply.Output, "cacheReadInputTokens": reply.CacheRead, "cacheWriteInputTokens": reply.CacheWrite}
	send("messageStop", genObject{"stopReason": stop})
	send("metadata", genObject{"usage": usage})
	wire.Whole = genJSON(genObject{"output": genObject{"message": genObject{"role": "assistant", "content": content}}, "stopReason": stop, "usage": usage})
	return wire
}
