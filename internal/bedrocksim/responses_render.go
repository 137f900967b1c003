package bedrocksim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// response renders a reply for the Responses API.
type response struct {
	*reply
	body       gjson.Result
	responseID string
	created    int64
}

func reasoningID(replyID string) string { return "rs_" + replyID }

func (o response) stored() bool { return o.body.Get("store").Type != gjson.False }

func (o response) envelope(status, output, failure, incomplete, extra string) string {
	echo := func(key, otherwise string) string { return canonicalJSON(cmp.Or(o.body.Get(key).Raw, otherwise)) }
	return fmt.Sprintf(`{"id":%q,"object":"response","created_at":%d.0,"model":%s,"status":%q,"error":%s,"incomplete_details":%s,"output":%s,`+
		`"instructions":%s,"metadata":%s,"parallel_tool_calls":%s,"previous_response_id":%s,"store":%t,"temperature":%s,"top_p":%s,"tool_choice":%s,"tools":%s%s}`,
		o.responseID, o.created, o.body.Get("model").Raw, status, failure, incomplete, output, echo("instructions", "null"), echo("metadata", "{}"),
		echo("parallel_tool_calls", "true"), echo("previous_response_id", "null"), o.stored(), echo("temperature", "1"), echo("top_p", "1"),
		echo("tool_choice", `"auto"`), echo("tools", "[]"), extra)
}

func (o response) status() (status, incomplete string) {
	switch o.stopReason {
	case stopMaxTokens:
		return "incomplete", `{"reason":"max_output_tokens"}`
	case stopGuardrail:
		return "incomplete", `{"reason":"content_filter"}`
	}
	return "completed", "null"
}

func (o response) finished() string {
	status, incomplete := o.status()
	u := o.usage
	return o.envelope(status, o.output(), "null", incomplete, fmt.Sprintf(`,"usage":{"input_tokens":%d,"input_tokens_details":{%s},`+
		`"output_tokens":%d,"output_tokens_details":{"reasoning_tokens":%d},"total_tokens":%d}%s`,
		u.prompt(), o.promptDetails(), u.output, o.reasoningTokens(), u.prompt()+u.output, renderGuardrail(o.reply)))
}

func (o response) output() string {
	var items []string
	for i := range o.blocks {
		items = append(items, o.item(i).render(true))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// outputItem is how one block appears, whole and in a stream.
type outputItem struct {
	id, text string
	deltas   []string
	// head and tail are the members known when the item opens, and only when it is done.
	head, tail string
	// holder is the member for its text, or for its one part if it has a part type.
	holder, partType, partExtra string
	// The names of its events, less "response." and the last word, and what places them within the item.
	partEvent, textEvent, place string
}

func (o response) item(index int) outputItem {
	b := o.blocks[index]
	it := outputItem{id: fmt.Sprintf("msg_%s%02d", o.id, index), text: strings.Join(b.deltas, ""), deltas: b.deltas, holder: "content", place: `,"content_index":0`}
	closed := o.request.has(closedGPT)
	if !closed { // as Mantle numbers the parts of gpt-oss
		it.place = fmt.Sprintf(`,"content_index":%d`, index)
	}
	switch b.kind {
	case kindText:
		it.head, it.partExtra = `"type":"message","role":"assistant"`, `,"annotations":[]`
		it.partType, it.partEvent, it.textEvent = "output_text", "content_part", "output_text"
	case kindThinking:
		it.id, it.head = reasoningID(o.id), `"type":"reasoning","summary":[]`
		it.partType, it.partEvent, it.textEvent = "reasoning_text", "reasoning_part", "reasoning_text"
		if closed {
			it.head, it.holder, it.place = `"type":"reasoning"`, "summary", `,"summary_index":0`
			it.partType, it.partEvent, it.textEvent = "summary_text", "reasoning_summary_part", "reasoning_summary_text"
			if o.body.Get("reasoning.summary").Str == "" {
				it.text, it.deltas = "", nil
			}
		}
		if slices.Contains(stringsOf(o.body.Get("include")), includeReasoning) {
			it.tail = fmt.Sprintf(`,"encrypted_content":%q`, b.signature)
		}
	default:
		kind := "function_call"
		it.id, it.holder, it.textEvent, it.place = fmt.Sprintf("fc_%s%02d", o.id, index), "arguments", "function_call_arguments", ""
		if b.called.freeform {
			kind, it.id, it.holder, it.textEvent = "custom_tool_call", fmt.Sprintf("ctc_%s%02d", o.id, index), "input", "custom_tool_call_input"
		}
		it.head = fmt.Sprintf(`"type":%q,"call_id":%q,"name":%s`, kind, b.id, encode(b.name))
		if b.called.namespace != "" {
			it.head += fmt.Sprintf(`,"namespace":%s`, encode(b.called.namespace))
		}
	}
	return it
}

func (it outputItem) part(text string) string {
	return fmt.Sprintf(`{"type":%q,"text":%s%s}`, it.partType, encode(text), it.partExtra)
}

func (it outputItem) render(done bool) string {
	status := "completed"
	if !done {
		status, it.text, it.tail = "in_progress", "", ""
	}
	held := "[]"
	if it.partType == "" {
		held = string(encode(it.text))
	} else if it.text != "" {
		held = "[" + it.part(it.text) + "]"
	}
	return fmt.Sprintf(`{"id":%q,%s,"status":%q,%q:%s%s}`, it.id, it.head, status, it.holder, held, it.tail)
}

func (o response) events(yield func(event) bool) {
	sequence, listening := 0, true
	send := func(output bool, name, format string, args ...any) {
		if listening {
			e := eventf(`{"type":"response.%s","sequence_number":%d,%s}`, name, sequence, fmt.Sprintf(format, args...))
			e.output = output
			sequence, listening = sequence+1, yield(e)
		}
	}
	begun := o.envelope("in_progress", "[]", "null", "null", "")
	send(false, "created", `"response":%s`, begun)
	send(false, "in_progress", `"response":%s`, begun)
	for i, b := range o.blocks {
		it := o.item(i)
		at := fmt.Sprintf(`"item_id":%q,"output_index":%d%s`, it.id, i, it.place)
		hasPart := it.partType != "" && it.text != ""
		send(false, "output_item.added", `"output_index":%d,"item":%s`, i, it.render(false))
		if hasPart {
			send(false, it.partEvent+".added", `%s,"part":%s`, at, it.part(""))
		}
		for _, piece := range it.deltas {
			send(!b.isThought(), it.textEvent+".delta", `%s,"delta":%s`, at, encode(piece))
		}
		if hasPart {
			send(false, it.textEvent+".done", `%s,"text":%s`, at, encode(it.text))
			send(false, it.partEvent+".done", `%s,"part":%s`, at, it.part(it.text))
		} else if it.partType == "" {
			send(false, it.textEvent+".done", `%s,%q:%s`, at, it.holder, encode(it.text))
		}
		send(false, "output_item.done", `"output_index":%d,"item":%s`, i, it.render(true))
	}
	status, _ := o.status()
	send(false, status, `"response":%s`, o.finished())
}

func (o response) framing() framing {
	failure := func(err *apiError) string {
		return fmt.Sprintf(`"code":"server_error","message":%s`, encode(err.message))
	}
	failed := eventf(`{"type":"response.failed","response":%s}`, o.envelope("failed", "[]", "{"+failure(errInternal)+"}", "null", ""))
	overloaded := eventf(`{"type":"error",%s,"param":null}`, failure(errUnavailable))
	return framing{chatFraming.contentType, bareEvent, bareEvent(failed.frame), bareEvent(overloaded.frame), untypedEvent}
}
