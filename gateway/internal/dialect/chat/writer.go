package chat

import (
	"cmp"
	"crypto/rand"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// writer answers a Chat caller.
type writer struct {
	translation    *hub.Translation
	id, model      j.Value
	created        j.Value
	custom         map[string]bool
	wantsUsage     bool
	calls, details int
	open           openBlock
}

func newWriter(r *hub.Request, custom map[string]bool) *writer {
	return &writer{
		custom: custom, translation: r.Translation, model: j.String(r.Call.Model), created: j.Int(int(time.Now().Unix())),
		wantsUsage: r.Call.Body.Get("stream_options", "include_usage").True(),
	}
}

func (w *writer) WriteReply(message j.Value) (j.Value, error) {
	var texts, thoughts, details, calls []j.Value
	for _, block := range message.Get("content").Items() {
		switch block.Type() {
		case "text":
			texts = append(texts, block.Get("text"))
		case "tool_use":
			calls = append(calls, w.call(j.Value{}, block, j.String(block.Get("input").Or(j.Object()).String())))
		case "thinking", "redacted_thinking":
			thoughts, details = append(thoughts, block.Get("thinking")), append(details, w.detail(block))
		default:
			return j.Value{}, unknownBlock(block)
		}
	}
	content := j.Concat(texts...)
	if len(calls) > 0 {
		content = content.OmitEmpty().Or(j.Null)
	}
	w.identify(message)
	reply := j.Object(j.Field("role", j.String("assistant")), j.Field("content", content), j.Field("refusal", j.Null),
		j.Field("reasoning_content", j.Concat(thoughts...).OmitEmpty()), j.Field("reasoning_details", j.Array(details...).OmitEmpty()),
		j.Field("tool_calls", j.Array(calls...).OmitEmpty()))
	return w.completion("chat.completion", writeChoices("message", reply, writeFinishReason(message)), writeUsage(message)), nil
}

// identify names the completion after the upstream's message, so that the two can be matched.
func (w *writer) identify(message j.Value) {
	w.id = j.String("chatcmpl-" + cmp.Or(strings.TrimPrefix(message.Get("id").Text(), "msg_"), rand.Text()))
}

func (w *writer) completion(object string, choices, usage j.Value) j.Value {
	return j.Object(j.Field("id", w.id), j.Field("object", j.String(object)), j.Field("created", w.created), j.Field("model", w.model),
		j.Field("service_tier", j.NonEmpty(w.translation.Header.Get(hub.HeaderTier))), j.Field("choices", choices), j.Field("usage", usage))
}

func writeChoices(name string, value, finishReason j.Value) j.Value {
	return j.Array(j.Object(j.Field("index", j.Int(0)), j.Field(name, value), j.Field("logprobs", j.Null), j.Field("finish_reason", finishReason)))
}

// call takes an index only in a stream.
func (w *writer) call(index, block, arguments j.Value) j.Value {
	if w.custom[block.Get("name").Text()] {
		// If the model ignored the schema, the tool gets what it wrote, and can say what is wrong.
		if input, _ := openai.Input(arguments); input.Get("input").Kind() == j.KindString {
			arguments = input.Get("input")
		}
		return j.Object(j.Field("index", index), j.Field("id", block.Get("id")), j.Field("type", j.String("custom")),
			j.Field("custom", j.Object(j.Field("name", block.Get("name")), j.Field("input", arguments))))
	}
	return j.Object(j.Field("index", index), j.Field("id", block.Get("id")), j.Field("type", j.String("function")),
		j.Field("function", j.Object(j.Field("name", block.Get("name")), j.Field("arguments", arguments))))
}

// detail seals a reasoning block for the client to send back. An unsigned one has nothing that a model would check.
func (w *writer) detail(block j.Value) j.Value {
	if block.Type() == "thinking" && block.Get("signature").Blank() {
		return j.Value{}
	}
	w.details++
	return j.Typed("reasoning.encrypted", j.Field("data", openai.Seal(block)), j.Field("index", j.Int(w.details-1)))
}

func unknownBlock(block j.Value) error {
	return apierror.Untranslatable("Chat Completions has no form for its %.40q block", block.Type())
}

func writeFinishReason(message j.Value) j.Value {
	switch hub.StopReason(message) {
	case "tool_use":
		return j.String("tool_calls")
	case "refusal":
		return j.String("content_filter")
	case "max_tokens", "model_context_window_exceeded":
		return j.String("length")
	}
	return j.String("stop")
}

func writeUsage(message j.Value) j.Value {
	usage := meter.UsageOf(message.Get("usage"))
	return j.Object(j.Field("prompt_tokens", j.Int(usage.Prompt())), j.Field("completion_tokens", j.Int(usage.Output)),
		j.Field("total_tokens", j.Int(usage.Prompt()+usage.Output)),
		j.Field("prompt_tokens_details", j.Object(j.Field("cached_tokens", j.Int(usage.CacheRead)))))
}
