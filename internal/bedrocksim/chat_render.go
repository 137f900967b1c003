package bedrocksim

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// completion renders a reply for Chat Completions, where only open models show their reasoning.
type completion struct {
	*reply
	body    gjson.Result
	created int64
}

var finishReasons = map[string]string{stopToolUse: "tool_calls", stopMaxTokens: "length", stopGuardrail: "content_filter"}

func (o completion) finishReason() string { return cmp.Or(finishReasons[o.stopReason], "stop") }

func (o completion) envelope(object, choices, extra string) []byte {
	return fmt.Appendf(nil, `{"id":"chatcmpl-%s","object":%q,"created":%d,"model":%s,"choices":[%s]%s}`, o.id, object, o.created, o.body.Get("model").Raw, choices, extra)
}

func (o completion) counts() string {
	u := o.usage
	return fmt.Sprintf(`,"usage":{"prompt_tokens":%d,"prompt_tokens_details":{%s},"completion_tokens":%d,`+
		`"completion_tokens_details":{"reasoning_tokens":%d},"total_tokens":%d}`, u.prompt(), o.promptDetails(), u.output, o.reasoningTokens(), u.prompt()+u.output)
}

// Shorter than either tag, so that a stream splits both.
const runesPerTaggedDelta = 7

// tagReasoning moves the reasoning into the text, between tags.
func (r *reply) tagReasoning() {
	if len(r.blocks) == 0 || !r.blocks[0].isThought() {
		return
	}
	tagged := "<reasoning>" + r.blocks[0].text + "</reasoning>"
	r.blocks[0] = replyBlock{block: block{kind: kindText, text: tagged}, deltas: split(tagged, runesPerTaggedDelta)}
}

// callKeys names the members that hold a call and its input.
func callKeys(b replyBlock) (kind, input string) {
	if b.called.freeform {
		return "custom", "input"
	}
	return "function", "arguments"
}

func renderChatCall(b replyBlock, input string) string {
	kind, key := callKeys(b)
	return fmt.Sprintf(`"id":%q,"type":%q,%q:{"name":%s,%q:%s}`, b.id, kind, kind, encode(b.name), key, encode(input))
}

func (o completion) render() []byte {
	var (
		text, extra string
		calls       []string
	)
	for _, b := range o.blocks {
		switch {
		case b.kind == kindText:
			text += b.text
		case b.kind == kindToolUse:
			calls = append(calls, "{"+renderChatCall(b, strings.Join(b.deltas, ""))+"}")
		case !o.request.has(closedGPT):
			extra += fmt.Sprintf(`,"reasoning":%s`, encode(b.text))
		}
	}
	if len(calls) > 0 {
		extra += `,"tool_calls":[` + strings.Join(calls, ",") + "]"
	}
	choice := fmt.Sprintf(`{"index":0,"message":{"role":"assistant","content":%s,"refusal":null%s},"finish_reason":%q}`, stringOrNull(text), extra, o.finishReason())
	return o.envelope("chat.completion", choice, o.counts()+renderGuardrail(o.reply))
}

func (o completion) events(yield func(event) bool) {
	const chunk = "chat.completion.chunk"
	listening, calls := true, 0
	send := func(output bool, frame []byte) { listening = listening && yield(event{frame, output}) }
	delta := func(output bool, format string, args ...any) {
		send(output, o.envelope(chunk, `{"index":0,"delta":{`+fmt.Sprintf(format, args...)+`},"finish_reason":null}`, ""))
	}
	delta(false, `"role":"assistant","content":""`)
	for _, b := range o.blocks {
		if b.kind == kindToolUse {
			delta(false, `"tool_calls":[{"index":%d,%s}]`, calls, renderChatCall(b, ""))
			calls++
		}
		for _, piece := range b.deltas {
			switch kind, key := callKeys(b); {
			case b.kind == kindText:
				delta(true, `"content":%s`, encode(piece))
			case b.kind == kindToolUse:
				delta(true, `"tool_calls":[{"index":%d,%q:{%q:%s}}]`, calls-1, kind, key, encode(piece))
			case !o.request.has(closedGPT):
				delta(false, `"reasoning":%s`, encode(piece))
			}
		}
	}
	send(false, o.envelope(chunk, fmt.Sprintf(`{"index":0,"delta":{},"finish_reason":%q}`, o.finishReason()), renderGuardrail(o.reply)))
	if o.body.Get("stream_options.include_usage").Bool() {
		send(false, o.envelope(chunk, "", o.counts()))
	}
	send(false, []byte("[DONE]"))
}
