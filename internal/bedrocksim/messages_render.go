package bedrocksim

import (
	"fmt"
	"iter"
	"strings"
)

// event is one event of a Messages stream.
type event struct {
	data []byte
	// output marks a delta of text or tool input, which is where pacing and faults apply.
	output bool
}

func eventf(format string, args ...any) event { return event{data: fmt.Appendf(nil, format, args...)} }

func renderMessage(r *reply) []byte {
	var content []string
	for _, b := range r.blocks {
		content = append(content, renderBlock(b.block))
	}
	return renderEnvelope(r, strings.Join(content, ","), encode(r.stopReason), r.outputTokens)
}

func renderEnvelope(r *reply, content string, stopReason []byte, outputTokens int64) []byte {
	return fmt.Appendf(nil, `{"model":%s,"id":"msg_bdrk_%s","type":"message","role":"assistant","content":[%s],`+
		`"stop_reason":%s,"stop_sequence":null,"stop_details":null,"usage":{"input_tokens":%d,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,`+
		`"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},"output_tokens":%d}}`,
		encode(r.model), r.id, content, stopReason, r.inputTokens, outputTokens)
}

func renderBlock(b block) string {
	switch b.kind {
	case kindThinking:
		return fmt.Sprintf(`{"type":"thinking","thinking":%s,"signature":%s}`, encode(b.text), encode(b.signature))
	case kindToolUse:
		return fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%s,"input":%s}`, encode(b.id), encode(b.name), b.input)
	}
	return fmt.Sprintf(`{"type":"text","text":%s}`, encode(b.text))
}

var deltaFormats = map[string]string{
	kindText:     `{"type":"content_block_delta","index":%d,"delta":{"type":"text_delta","text":%s}}`,
	kindThinking: `{"type":"content_block_delta","index":%d,"delta":{"type":"thinking_delta","thinking":%s}}`,
	kindToolUse:  `{"type":"content_block_delta","index":%d,"delta":{"type":"input_json_delta","partial_json":%s}}`,
}

// renderEvents yields the stream up to message_stop, whose content depends on the route.
func renderEvents(r *reply) iter.Seq[event] {
	return func(yield func(event) bool) {
		if !yield(eventf(`{"type":"message_start","message":%s}`, renderEnvelope(r, "", []byte("null"), 1))) {
			return
		}
		for i, b := range r.blocks {
			if !yieldBlock(i, b, yield) {
				return
			}
		}
		yield(eventf(`{"type":"message_delta","delta":{"stop_reason":%s,"stop_sequence":null,"stop_details":null},`+
			`"usage":{"input_tokens":%d,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":%d}}`,
			encode(r.stopReason), r.inputTokens, r.outputTokens))
	}
}

func yieldBlock(index int, b replyBlock, yield func(event) bool) bool {
	empty := block{kind: b.kind, id: b.id, name: b.name, input: "{}"}
	if !yield(eventf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, renderBlock(empty))) {
		return false
	}
	for _, piece := range b.deltas {
		delta := eventf(deltaFormats[b.kind], index, encode(piece))
		delta.output = b.kind != kindThinking
		if !yield(delta) {
			return false
		}
	}
	if b.signature != "" && !yield(eventf(`{"type":"content_block_delta","index":%d,"delta":{"type":"signature_delta","signature":%s}}`, index, encode(b.signature))) {
		return false
	}
	return yield(eventf(`{"type":"content_block_stop","index":%d}`, index))
}
