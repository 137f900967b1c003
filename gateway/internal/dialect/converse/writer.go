package converse

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const maxResponsePaths = 10

// writer answers a Converse caller.
type writer struct {
	start       time.Time
	translation *hub.Translation
	// paths are the caller's additionalModelResponseFieldPaths.
	paths []jsontext.Pointer
}

func newWriter(paths j.Value, translation *hub.Translation) (*writer, error) {
	w := &writer{start: time.Now(), translation: translation}
	for _, path := range paths.Items() {
		pointer := jsontext.Pointer(strings.Clone(path.Text()))
		if pointer == "" || len(pointer) > 256 || !pointer.IsValid() || len(w.paths) == maxResponsePaths {
			return nil, apierror.Invalid("additionalModelResponseFieldPaths: must be at most %d JSON pointers, such as /stop_sequence", maxResponsePaths)
		}
		w.paths = append(w.paths, pointer)
	}
	return w, nil
}

func (w *writer) WriteReply(message j.Value) (j.Value, error) {
	var content []j.Value
	for _, block := range message.Get("content").Items() {
		written, err := writeBlock(block)
		if err != nil {
			return written, err
		}
		content = append(content, written)
	}
	fields := []j.Member{
		j.Field("output", j.Object(j.Field("message", hub.Message("assistant", j.Array(content...))))),
		j.Field("stopReason", writeStopReason(message)), j.Field("additionalModelResponseFields", w.responseFields(message)),
	}
	return j.Object(append(fields, w.metadata(message)...)...), nil
}

func union(name string, fields ...j.Member) j.Value {
	return j.Object(j.Field(name, j.Object(fields...)))
}

func writeBlock(block j.Value) (j.Value, error) {
	switch block.Type() {
	case "text":
		text := j.Object(j.Field("text", block.Get("text")))
		citations := block.Get("citations").Map(func(_ int, citation j.Value) j.Value { return encodeCitation(citation) })
		if citations.Len() == 0 {
			return text, nil
		}
		return union("citationsContent", j.Field("content", j.Array(text)), j.Field("citations", citations)), nil
	case hub.Native:
		return block.Get("value"), nil
	case "tool_use":
		return union("toolUse", j.Field("toolUseId", block.Get("id")), j.Field("name", block.Get("name")), j.Field("input", block.Get("input"))), nil
	case "thinking":
		return union("reasoningContent", j.Field("reasoningText", j.Object(
			j.Field("text", block.Get("thinking")), j.Field("signature", block.Get("signature").OmitEmpty())))), nil
	case "redacted_thinking":
		// AWS clients fail on a bytes field that is not base64.
		if _, err := base64.StdEncoding.DecodeString(block.Get("data").Text()); err == nil {
			return union("reasoningContent", j.Field("redactedContent", block.Get("data"))), nil
		}
	}
	return j.Value{}, apierror.Untranslatable("Converse has no form for its %.40q block", block.Type())
}

func (w *writer) WriteEvent(event hub.Event, emit func(hub.Frame)) error {
	send := func(name string, fields ...j.Member) { emit(hub.Frame{Name: name, Data: j.Object(fields...).String()}) }
	index := j.Field("contentBlockIndex", j.Int(event.Index))
	switch value := event.Value; event.Kind {
	case hub.Start:
		send("messageStart", j.Field("role", j.String("assistant")))
	case hub.BlockStart:
		block, err := writeBlock(value)
		switch {
		case err != nil:
			return err
		case value.Type() == "tool_use":
			send("contentBlockStart", index, j.Field("start", setWithin(block, "toolUse", "input", j.Value{})))
		case value.Type() == hub.Native:
			send("contentBlockStart", index, j.Field("start", block))
		case value.Type() == "redacted_thinking":
			send("contentBlockDelta", index, j.Field("delta", block))
		}
	case hub.Delta:
		if delta := writeDelta(value); delta.Exists() {
			send("contentBlockDelta", index, j.Field("delta", delta))
		}
	case hub.BlockStop:
		send("contentBlockStop", index)
	case hub.Finish:
		// In a stream Bedrock looks for the paths in the last events, where the stop fields are under delta.
		ending := value.Set("delta", value)
		send("messageStop", j.Field("stopReason", writeStopReason(value)), j.Field("additionalModelResponseFields", w.responseFields(ending)))
		send("metadata", w.metadata(value)...)
	}
	return nil
}

func writeDelta(delta j.Value) j.Value {
	switch delta.Type() {
	case hub.Native:
		return delta.Get("value")
	case "text_delta":
		return j.Object(j.Field("text", delta.Get("text")))
	case "input_json_delta":
		return union("toolUse", j.Field("input", delta.Get("partial_json")))
	case "thinking_delta":
		return union("reasoningContent", j.Field("text", delta.Get("thinking")))
	case "signature_delta":
		return union("reasoningContent", j.Field("signature", delta.Get("signature")))
	case "citations_delta":
		return j.Object(j.Field("citation", encodeCitation(delta.Get("citation")))).OmitEmpty()
	}
	return j.Value{}
}

func writeStopReason(message j.Value) j.Value {
	switch {
	case message.Get(hub.FieldGuardrailAction).Text() == "INTERVENED":
		return j.String("guardrail_intervened")
	case hub.StopReason(message) == "refusal":
		return j.String("content_filtered")
	case hub.StopReason(message) == "pause_turn", hub.StopReason(message) == "compaction":
		return j.String("end_turn") // Converse has neither, and strict clients fail on a reason that they do not know
	}
	return message.Get("stop_reason")
}

// metadata is what a whole reply and a stream's last event share.
func (w *writer) metadata(message j.Value) (fields []j.Member) {
	if native := message.Get(hub.FieldNative); native.Present() {
		for name, value := range native.Delete("additionalModelResponseFields").Fields() {
			fields = append(fields, j.Field(name, value))
		}
		return fields
	}
	usage, header := meter.UsageOf(message.Get("usage")), w.translation.Header
	var details []j.Value
	for _, ttl := range [...]string{"1h", "5m"} {
		if tokens := message.Get("usage", "cache_creation", "ephemeral_"+ttl+"_input_tokens"); tokens.Int() > 0 {
			details = append(details, j.Object(j.Field("ttl", j.String(ttl)), j.Field("inputTokens", tokens)))
		}
	}
	return []j.Member{
		j.Field("usage", j.Object(
			j.Field("inputTokens", j.Int(usage.Input)), j.Field("outputTokens", j.Int(usage.Output)),
			j.Field("totalTokens", j.Int(usage.Prompt()+usage.Output)),
			j.Field("cacheReadInputTokens", j.Int(usage.CacheRead)), j.Field("cacheWriteInputTokens", j.Int(usage.CacheWrite)),
			j.Field("cacheDetails", j.Array(details...).OmitEmpty()))),
		j.Field("metrics", j.Object(j.Field("latencyMs", j.Int(int(time.Since(w.start).Milliseconds()))))),
		j.Field("trace", writeTrace(message.Get(hub.FieldTrace))),
		j.Field("performanceConfig", j.Object(j.Field("latency", j.NonEmpty(header.Get(hub.HeaderLatency)))).OmitEmpty()),
		j.Field("serviceTier", j.Object(j.Field("type", j.NonEmpty(header.Get(hub.HeaderTier)))).OmitEmpty()),
	}
}

// writeTrace renames the parts of InvokeModel's guardrail trace, whose outputs are a list of what Converse has by guardrail.
func writeTrace(trace j.Value) j.Value {
	guardrail := trace.Get("guardrail")
	if !guardrail.Present() {
		return j.Value{}
	}
	outputs := guardrail.Get("outputAssessments")
	for _, output := range guardrail.Get("outputs").Items() {
		for id, assessment := range output.Fields() {
			outputs = outputs.Set(id, outputs.Get(id).Append(assessment))
		}
	}
	input := guardrail.Get("input").Or(guardrail.Get("inputAssessment"))
	return trace.Set("guardrail", guardrail.Delete("input", "outputs").Set("inputAssessment", input).Set("outputAssessments", outputs))
}

// responseFields copies what the caller's paths point at. A path that finds nothing is skipped, as Bedrock does.
func (w *writer) responseFields(message j.Value) (fields j.Value) {
	if native := message.Get(hub.FieldNative); native.Present() {
		return native.Get("additionalModelResponseFields")
	}
	for _, pointer := range w.paths {
		fields = copyPath(fields, message, slices.Collect(pointer.Tokens()))
	}
	return fields
}

func copyPath(to, from j.Value, path []string) j.Value {
	if len(path) == 0 {
		return from
	}
	next := from.Get(path[0])
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && from.Kind() == j.KindArray {
		next = from.At(i)
	}
	return to.Set(path[0], copyPath(to.Get(path[0]), next, path[1:]))
}
