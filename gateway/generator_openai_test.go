package gateway_test

import "slices"

func genOpenAIUsage(reply gist, input, output string) genObject {
	prompt := reply.Input + reply.CacheRead + reply.CacheWrite
	return genObject{input + "_tokens": prompt, input + "_tokens_details": genObject{"cached_tokens": reply.CacheRead},
		output + "_tokens": reply.Output, "total_tokens": prompt + reply.Output}
}

// chatWire says reasoning, then text, then calls, as a Chat message has no other order.
func (g *generator) chatWire(reply gist) (wire genReply) {
	envelope := func(kind string, choices ...genObject) genObject {
		return genObject{"id": "chatcmpl-1", "object": kind, "created": 1, "model": "m", "choices": append([]genObject{}, choices...)}
	}
	send := func(delta genObject, finish any) {
		wire.Frames = append(wire.Frames, genFrame{"", genJSON(envelope("chat.completion.chunk", genObject{"index": 0, "delta": delta, "finish_reason": finish}))})
	}
	message, blocks := genObject{"role": "assistant"}, reply.shared().Blocks
	send(genObject{"role": "assistant", "content": ""}, nil)
	say := func(field, text string) {
		for _, piece := range g.pieces(text) {
			message[field] = text
			send(genObject{field: piece}, nil)
		}
	}
	if i := slices.IndexFunc(reply.Blocks, func(b gistBlock) bool { return b.Kind == "thinking" }); i >= 0 {
		say("reasoning", reply.Blocks[i].Text)
	}
	say("content", blocks[0].Text)
	var calls []genObject
	for i, block := range blocks[1:] {
		function := genObject{"name": block.Name, "arguments": ""}
		calls = append(calls, genObject{"index": i, "id": block.ID, "type": "function", "function": function})
		send(genObject{"tool_calls": calls[i:]}, nil)
		for _, piece := range g.pieces(block.Text) {
			send(genObject{"tool_calls": []genObject{{"index": i, "function": genObject{"arguments": piece}}}}, nil)
		}
		function["arguments"], message["tool_calls"] = block.Text, calls
	}
	finish := genPick(g, "stop", "tool_calls", "length", "content_filter")
	send(genObject{}, finish)
	last, whole := envelope("chat.completion.chunk"), envelope("chat.completion", genObject{"index": 0, "message": message, "finish_reason": finish})
	last["usage"] = genOpenAIUsage(reply, "prompt", "completion")
	whole["usage"] = last["usage"]
	return genReply{genJSON(whole), append(wire.Frames, genFrame{"", genJSON(last)}, genFrame{"", "[DONE]"})}
}

// responsesWire leaves events unnamed, as Mantle does.
func (g *generator) responsesWire(reply gist) (wire genReply) {
	send := func(name string, event genObject) {
		event["type"], event["sequence_number"] = "response."+name, len(wire.Frames)
		wire.Frames = append(wire.Frames, genFrame{"", genJSON(event)})
	}
	output := []genObject{}
	response := genObject{"id": "resp_1", "object": "response", "model": "m", "status": "in_progress", "output": output}
	send("created", genObject{"response": response})
	for index, block := range reply.Blocks {
		item := genObject{"id": g.name("item_")}
		start := func(kind string) {
			send("output_item.added", genObject{"output_index": index, "item": item})
			for _, piece := range g.pieces(block.Text) {
				send(kind+".delta", genObject{"output_index": index, "item_id": item["id"], "delta": piece})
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
			item["content"] = []genObject{{"type": "output_text", "text": block.Text}}
		case "thinking":
			item["type"] = "reasoning"
			start("reasoning_summary_text")
			item["summary"], item["encrypted_content"] = []genObject{{"type": "summary_text", "text": block.Text}}, block.Signature
		default:
			item["type"] = "reasoning"
			start("reasoning_text")
			item["content"] = []genObject{{"type": "reasoning_text", "text": block.Text}}
		}
		send("output_item.done", genObject{"output_index": index, "item": item})
		output = append(output, item)
	}
	status := genPick(g, "completed", "incomplete")
	if status == "incomplete" {
		response["incomplete_details"] = genObject{"reason": genPick(g, "max_output_tokens", "content_filter")}
	}
	response["status"], response["output"], response["usage"] = status, output, genOpenAIUsage(reply, "input", "output")
	send(status, genObject{"response": response})
	wire.Whole = genJSON(response)
	return wire
}
