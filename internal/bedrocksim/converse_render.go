package bedrocksim

import (
	"encoding/base64"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Not a multiple of three, so that the pieces' base64 cannot just be concatenated.
const bytesPerRedactedDelta = 50

func renderConverse(r *reply, paths []string, latency int64) []byte {
	var content []string
	for _, b := range r.blocks {
		content = append(content, renderConverseBlock(b))
	}
	return fmt.Appendf(nil, `{"output":{"message":{"role":"assistant","content":[%s]}},%s,%s}`,
		strings.Join(content, ","), renderConverseStop(r, paths, false), renderConverseMetadata(r, latency))
}

func renderConverseBlock(b replyBlock) string {
	switch {
	case b.kind == kindThinking && b.signature == "":
		return fmt.Sprintf(`{"reasoningContent":{"reasoningText":{"text":%s}}}`, encode(b.text))
	case b.kind == kindThinking:
		return fmt.Sprintf(`{"reasoningContent":{"reasoningText":{"text":%s,"signature":%s}}}`, encode(b.text), encode(b.signature))
	case b.kind == kindRedacted:
		return fmt.Sprintf(`{"reasoningContent":{"redactedContent":%s}}`, encode(b.signature))
	case b.kind == kindToolUse:
		return fmt.Sprintf(`{"toolUse":{"toolUseId":%s,"name":%s,"input":%s,"type":"tool_use"}}`, encode(b.id), encode(b.name), b.input)
	case b.quotation != nil:
		return fmt.Sprintf(`{"citationsContent":{"content":[{"text":%s}],"citations":[%s]}}`, encode(b.text), renderConverseCitation(b.quotation))
	}
	return fmt.Sprintf(`{"text":%s}`, encode(b.text))
}

func renderConverseCitation(q *quotation) string {
	return fmt.Sprintf(`{"title":%s,"sourceContent":[{"text":%s}],"location":{"documentChar":{"documentIndex":%d,"start":0,"end":%d}}}`,
		encode(q.title), encode(q.text), q.document, q.end())
}

// renderConverseStop adds what the paths find in Claude's own reply, which in a stream includes its last delta.
func renderConverseStop(r *reply, paths []string, streamed bool) string {
	members := fmt.Sprintf(`"stopReason":%s`, encode(r.stopReason))
	if len(paths) == 0 || r.request.has(notClaude) {
		return members
	}
	native := renderMessage(r)
	if streamed {
		native = fmt.Appendf(nil, `{"delta":{%s},%s`, renderStop(r), native[1:])
	}
	if found := pick(gjson.ParseBytes(native), "", paths); found != nil {
		members += `,"additionalModelResponseFields":` + string(found)
	}
	return members
}

// pick keeps the members of value that the JSON pointers name. It returns nil if there are none.
func pick(value gjson.Result, at string, pointers []string) jsontext.Value {
	if slices.Contains(pointers, at) {
		return jsontext.Value(value.Raw)
	}
	members := map[string]jsontext.Value{}
	for key, item := range value.Map() {
		if found := pick(item, at+"/"+key, pointers); found != nil {
			members[key] = found
		}
	}
	if len(members) == 0 {
		return nil
	}
	return encode(members)
}

func renderConverseMetadata(r *reply, latency int64) string {
	members := fmt.Sprintf(`"usage":{%s},"metrics":{"latencyMs":%d}`, renderConverseUsage(r), latency)
	options := r.request.options
	if options.latency != "" {
		members += fmt.Sprintf(`,"performanceConfig":{"latency":%s}`, encode(options.latency))
	}
	if options.tier != "" {
		members += fmt.Sprintf(`,"serviceTier":{"type":%s}`, encode(options.tier))
	}
	if options.guardrail != "" && options.traced() {
		members += `,"trace":{"guardrail":{"inputAssessment":` + renderAssessment(r) + `}}`
	}
	return members
}

func renderConverseUsage(r *reply) string {
	u := r.usage
	members := fmt.Sprintf(`"inputTokens":%d,"outputTokens":%d,"totalTokens":%d,"serverToolUsage":{}`, u.input, u.output, u.input+u.output+u.read+u.written())
	if r.request.has(notClaude) && r.request.cacheMarkers == 0 {
		return members
	}
	members += fmt.Sprintf(`,"cacheReadInputTokens":%d,"cacheReadInputTokenCount":%[1]d,"cacheWriteInputTokens":%d,"cacheWriteInputTokenCount":%[2]d`, u.read, u.written())
	var details []string
	if u.writtenLong > 0 {
		details = append(details, fmt.Sprintf(`{"ttl":"1h","inputTokens":%d}`, u.writtenLong))
	}
	if u.writtenShort > 0 {
		details = append(details, fmt.Sprintf(`{"ttl":"5m","inputTokens":%d}`, u.writtenShort))
	}
	if len(details) > 0 {
		members += `,"cacheDetails":[` + strings.Join(details, ",") + `]`
	}
	return members
}

func renderConverseEvents(r *reply, paths []string, elapsedMillis func() int64) iter.Seq[event] {
	return func(yield func(event) bool) {
		send := func(name, members string) bool { return yield(event{frame: converseFrame(name, members)}) }
		if !send("messageStart", `"role":"assistant"`) {
			return
		}
		for i, b := range r.blocks {
			index := fmt.Sprintf(`"contentBlockIndex":%d`, i)
			if b.kind == kindToolUse &&
				!send("contentBlockStart", fmt.Sprintf(`%s,"start":{"toolUse":{"toolUseId":%s,"name":%s,"type":"tool_use"}}`, index, encode(b.id), encode(b.name))) {
				return
			}
			for n, delta := range converseDeltas(b) {
				output := !b.isThought() && (b.quotation == nil || n > 0)
				if !yield(event{converseFrame("contentBlockDelta", index+`,"delta":`+delta), output}) {
					return
				}
			}
			if !send("contentBlockStop", index) {
				return
			}
		}
		if send("messageStop", renderConverseStop(r, paths, true)) {
			send("metadata", renderConverseMetadata(r, elapsedMillis()))
		}
	}
}

var converseDeltaFormats = map[string]string{
	kindText:     `{"text":%s}`,
	kindThinking: `{"reasoningContent":{"text":%s}}`,
	kindToolUse:  `{"toolUse":{"input":%s}}`,
}

func converseDeltas(b replyBlock) []string {
	var deltas []string
	if b.quotation != nil {
		deltas = append(deltas, `{"citation":`+renderConverseCitation(b.quotation)+`}`)
	}
	for _, piece := range b.deltas {
		deltas = append(deltas, fmt.Sprintf(converseDeltaFormats[b.kind], encode(piece)))
	}
	if b.kind == kindRedacted {
		data, _ := base64.StdEncoding.DecodeString(b.signature) // the simulator encoded it
		for piece := range slices.Chunk(data, bytesPerRedactedDelta) {
			deltas = append(deltas, fmt.Sprintf(`{"reasoningContent":{"redactedContent":%s}}`, encode(piece)))
		}
	} else if b.signature != "" {
		deltas = append(deltas, fmt.Sprintf(`{"reasoningContent":{"signature":%s}}`, encode(b.signature)))
	}
	return deltas
}
