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
	// characters counts the content so far, for annotations.
	characters     int
	reasoningField string
	// upstream and usage are what a reply in this dialect said of itself, and its token counts.
	upstream, usage j.Value
}

func newWriter(r *hub.Request, custom map[string]bool) *writer {
	return &writer{
		custom: custom, translation: r.Translation, model: j.String(r.Call.Model), created: j.Int(int(time.Now().Unix())),
		wantsUsage: r.Call.Body.Get("stream_options", "include_usage").True(), reasoningField: "reasoning_content",
	}
}

func (w *writer) WriteReply(message j.Value) (j.Value, error) {
	var texts, thoughts, details, calls, annotations, images []j.Value
	for _, block := range message.Get("content").Items() {
		switch block.Type() {
		case "text":
			start := w.characters
			w.characters += openai.Characters(block.Get("text"))
			texts = append(texts, block.Get("text"))
			annotations = append(annotations, w.annotate(block.Get("citations"), start).List()...)
		case "image":
			images = append(images, writeImage(block))
		case "tool_use":
			calls = append(calls, w.call(j.Value{}, block, j.String(block.Get("input").Or(j.Object()).String())))
		case "thinking", "redacted_thinking":
			thoughts, details = append(thoughts, block.Get("thinking")), append(details, w.detail(block))
		default:
			return j.Value{}, unknownBlock(block)
		}
	}
	content := j.Concat(texts...)
	refusal := hub.Explanation(message)
	if len(calls) > 0 || refusal.Exists() {
		content = content.OmitEmpty().Or(j.Null)
	}
	w.identify(message)
	reply := j.Object(j.Field("role", j.String("assistant")), j.Field("content", content), j.Field("refusal", refusal.Or(j.Null)),
		j.Field(w.reasoningField, j.Concat(thoughts...).OmitEmpty()), j.Field("reasoning_details", j.Array(details...).OmitEmpty()),
		j.Field("tool_calls", j.Array(calls...).OmitEmpty()), j.Field("annotations", j.Array(annotations...).OmitEmpty()),
		j.Field("images", j.Array(images...).OmitEmpty()))
	return w.completion("chat.completion", writeChoices("message", reply, writeFinishReason(message)), w.usage.Or(writeUsage(message))), nil
}

// identify names the completion after the upstream's message, so that the two can be matched.
func (w *writer) identify(message j.Value) {
	w.id = j.String("chatcmpl-" + cmp.Or(strings.TrimPrefix(message.Get("id").Text(), "msg_"), rand.Text()))
}

func (w *writer) completion(object string, choices, usage j.Value) j.Value {
	if w.upstream.Exists() {
		return w.upstream.Set("object", j.String(object)).Set("choices", choices).Set("usage", usage)
	}
	return j.Object(j.Field("id", w.id), j.Field("object", j.String(object)), j.Field("created", w.created), j.Field("model", w.model),
		j.Field("service_tier", j.NonEmpty(w.translation.Header.Get(hub.HeaderTier))), j.Field("choices", choices), j.Field("usage", usage))
}

func writeChoices(name string, value, finishReason j.Value) j.Value {
	return j.Array(j.Object(j.Field("index", j.Int(0)), j.Field(name, value), j.Field("logprobs", j.Null), j.Field("finish_reason", finishReason)))
}

// annotate writes the citations of the content from start to here.
func (w *writer) annotate(citations j.Value, start int) j.Value {
	return citations.Map(func(_ int, citation j.Value) j.Value {
		if cited := openai.URLCitation(citation, start, w.characters); cited.Exists() {
			return j.Typed("url_citation", j.Field("url_citation", cited))
		}
		return j.Value{}
	})
}

// writeImage follows the other servers of this API, since OpenAI's own has no image in a reply.
func writeImage(block j.Value) j.Value {
	address := j.Concat(j.String("data:"), block.Get("source", "media_type"), j.String(";base64,"), block.Get("source", "data"))
	return j.Typed("image_url", j.Field("image_url", j.Object(j.Field("url", address))))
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
	count := func(name string, tokens int) j.Member {
		if tokens == 0 {
			return j.Member{}
		}
		return j.Field(name, j.Int(tokens))
	}
	return j.Object(j.Field("prompt_tokens", j.Int(usage.Prompt())), j.Field("completion_tokens", j.Int(usage.Output)),
		j.Field("total_tokens", j.Int(usage.Prompt()+usage.Output)),
		j.Field("prompt_tokens_details", j.Object(j.Field("cached_tokens", j.Int(usage.CacheRead)), count("cache_write_tokens", usage.CacheWrite))),
		j.Field("completion_tokens_details", j.Object(count("reasoning_tokens", usage.Reasoning)).OmitEmpty()))
}
