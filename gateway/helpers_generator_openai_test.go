package gateway_test

import "slices"

func openAIUsage(reply gist, input, output string) jsonObject {
	prompt := reply.Input + reply.CacheRead + reply.CacheWrite
	return jsonObject{input + "_tokens": prompt, input + "_tokens_details": jsonObject{"cached_tokens": reply.CacheRead},
		output + "_tokens": reply.Output, "total_tokens": prompt + reply.Output}
}

// chatWire says reasoning, then text, then calls, as a Chat message has no other order.
func (g *generator) chatWire(reply gist) (wire wireReply) {
	envelope := func(kind string, choices ...jsonObject) jsonObject {
		return jsonObject{"id": "chatcmpl-1", "object": kind, "created": 1, "model": "m", "choices": append([]jsonObject{}, choices...)}
	}
	send := func(delta jsonObject, finish any) {
		wire.Frames = append(wire.Frames, wireFrame{"", toJSON(envelope("chat.completion.chunk", jsonObject{"index": 0, "delta": delta, "finish_reason": finish}))})
	}
	message, blocks := jsonObject{"role": "assistant"}, reply.shared().Blocks
	send(jsonObject{"role": "assistant", "content": ""}, nil)
	say := func(field, text string) {
		for _, piece := range g.pieces(text) {
			message[field] = text
			send(jsonObject{field: piece}, nil)
		}
	}
	if i := slices.IndexFunc(reply.Blocks, func(b gistBlock) bool { return b.Kind == "thinking" }); i >= 0 {
		say("reasoning", reply.Blocks[i].Text)
	}
	say("content", blocks[0].Text)
	var calls []jsonObject
	for i, block := range blocks[1:] {
		function := jsonObject{"name": block.Name, "arguments": ""}
		calls = append(calls, jsonObject{"index": i, "id": block.ID, "type": "function", "function": function})
		send(jsonObject{"tool_calls": calls[i:]}, nil)
		for _, piece := range g.pieces(block.Text) {
			send(jsonObject{"tool_calls": []jsonObject{{"index": i, "function": jsonObject{"arguments": piece}}}}, nil)
		}
		function["arguments"], message["tool_calls"] = block.Text, calls
	}
	finish := pick(g, "stop", "tool_calls", "length", "content_filter")
	send(jsonObject{}, finish)
	last, whole := envelope("chat.completion.chunk"), envelope("chat.completion", jsonObject{"index": 0, "message": message, "finish_reason": finish})
	last["usage"] = openAIUsage(reply, "prompt", "completion")
	whole["usage"] = last["usage"]
	return wireReply{toJSON(whole), append(wire.Frames, wireFrame{"", toJSON(last)}, wireFrame{"", "[DONE]"})}
}

// responsesWire leaves events unnamed, as Mantle does.
func (g *generator) responsesWire(reply gist) (wire wireReply) {
	send := func(name string, event jsonObject) {
		event["type"], event["sequence_number"] = "response."+name, len(wire.Frames)
		wire.Frames = append(wire.Frames, wireFrame{"", toJSON(event)})
	}
	output := []jsonObject{}
	response := jsonObject{"id": "resp_1", "object": "response", "model": "m", "status": "in_progress", "output": output}
	send("created", jsonObject{"response": response})
	for index, block := range reply.Blocks {
		item := jsonObject{"id": g.name("item_")}
		start := func(kind string) {
			send("output_item.added", jsonObject{"output_index": index, "item": item})
			for _, piece := range g.pieces(block.Text) {
				send(kind+".delta", jsonObject{"output_index": index, "item_id": item["id"], "delta": piece})
			}
		}
		switch block.Kind {
		case "tool_use":
			item["type"], item["call_id"], item["name"], item["arguments"] = "function_call", block.ID, block.Name, ""
			start("function_call_arguments")
			item["arguments"] = block.Text
		case "text":
			item["type"], item["role"] = "message", "assistant"
			start("output_text")
			item["content"] = []jsonObject{{"type": "output_text", "text": block.Text}}
		case "thinking":
			item["type"] = "reasoning"
			start("reasoning_summary_text")
			item["summary"], item["encrypted_content"] = []jsonObject{{"type": "summary_text", "text": block.Text}}, block.Signature
		default:
			item["type"] = "reasoning"
			start("reasoning_text")
			item["content"] = []jsonObject{{"type": "reasoning_text", "text": block.Text}}
		}
		send("output_item.done", jsonObject{"output_index": index, "item": item})
		output = append(output, item)
	}
	status := pick(g, "completed", "incomplete")
	if status == "incomplete" {
		response["incomplete_details"] = jsonObject{"reason": pick(g, "max_output_tokens", "content_filter")}
	}
	response["status"], response["output"], response["usage"] = status, output, openAIUsage(reply, "input", "output")
	send(status, jsonObject{"response": response})
	wire.Whole = toJSON(response)
	return wire
}
