package responses

import (
	"cmp"
	"crypto/rand"
	"strconv"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/meter"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// writer answers a Responses caller. Each block of the message is one output item.
type writer struct {
	translation *hub.Translation
	origins     map[string]toolOrigin
	id          string
	// fixed holds the fields of the response that are known from the start.
	fixed    j.Value
	output   []j.Value
	sequence int
	open     openBlock
	original *original
}

func newWriter(r *hub.Request, origins map[string]toolOrigin) *writer {
	echo := func(name string, fallback j.Value) j.Member { return j.Field(name, r.Call.Body.Get(name).Or(fallback)) }
	return &writer{translation: r.Translation, origins: origins, fixed: detach(j.Object(
		j.Field("id", j.Null), j.Field("object", j.String("response")), j.Field("created_at", j.Int(int(time.Now().Unix()))),
		j.Field("model", j.String(r.Call.Model)), j.Field("error", j.Null), j.Field("store", j.Bool(false)),
		echo("max_output_tokens", j.Null), echo("temperature", j.Null), echo("top_p", j.Null),
		echo("parallel_tool_calls", j.Bool(true)), echo("tool_choice", j.String("auto")),
		// SDKs expect these, but echoing them would keep much of the request in memory.
		j.Field("instructions", j.Null), j.Field("tools", j.Array()), j.Field("metadata", j.Object())))}
}

// detach copies a value out of the document that it came in.
func detach(value j.Value) j.Value {
	clone, _ := j.Parse(value.Bytes()) // it was valid before
	return clone
}

func (w *writer) WriteReply(message j.Value) (j.Value, error) {
	w.identify(message)
	for _, block := range message.Get("content").Items() {
		item, err := w.item(block, w.original.itemOf(block), j.String(block.Get("input").Or(j.Object()).String()))
		if err != nil {
			return item, err
		}
		w.output = append(w.output, item)
	}
	if refusal := hub.Explanation(message); refusal.Exists() {
		w.output = append(w.output, w.message(refusalPart(refusal)))
	}
	return w.finished(message), nil
}

// identify names the response after the upstream's message, so that the two can be matched.
func (w *writer) identify(message j.Value) {
	w.id = strings.Clone(cmp.Or(strings.TrimPrefix(message.Get("id").Text(), "msg_"), rand.Text()))
}

func (w *writer) response(status string, incomplete, usage j.Value) j.Value {
	response := w.fixed.Set("id", j.String("resp_"+w.id)).Set("service_tier", j.NonEmpty(w.translation.Header.Get(hub.HeaderTier)))
	if w.original != nil {
		response = w.original.response.Or(response)
		if usage.Present() { // a replayed reply has its usage from the start
			usage = response.Get("usage").Or(usage)
		}
	}
	return response.Set("status", j.String(status)).Set("incomplete_details", incomplete).Set("output", j.Array(w.output...)).Set("usage", usage)
}

var incompleteReasons = map[string]string{
	"max_tokens": "max_output_tokens", "model_context_window_exceeded": "max_output_tokens", "refusal": "content_filter",
}

func (w *writer) finished(message j.Value) j.Value {
	counts := meter.UsageOf(message.Get("usage"))
	usage := j.Object(j.Field("input_tokens", j.Int(counts.Prompt())),
		j.Field("input_tokens_details", j.Object(j.Field("cached_tokens", j.Int(counts.CacheRead)), j.Field("cache_write_tokens", j.Int(counts.CacheWrite)))),
		j.Field("output_tokens", j.Int(counts.Output)),
		j.Field("output_tokens_details", j.Object(j.Field("reasoning_tokens", j.Int(counts.Reasoning)))),
		j.Field("total_tokens", j.Int(counts.Prompt()+counts.Output)))
	if reason := incompleteReasons[hub.StopReason(message)]; reason != "" {
		return w.response("incomplete", j.Object(j.Field("reason", j.String(reason))), usage)
	}
	return w.response("completed", j.Null, usage)
}

// item writes the next output item. Arguments are a call's input as JSON text, which a stream may have cut short.
// Source is the upstream's own item, if it speaks this dialect.
func (w *writer) item(block, source, arguments j.Value) (j.Value, error) {
	status := j.Field("status", j.String("completed"))
	switch block.Type() {
	case "text":
		return restore(w.message(citedPart(block)), source), nil
	case hub.Native:
		return block.Get("value"), nil
	case "image":
		return j.Typed("image_generation_call", w.itemID("ig_"), status, j.Field("result", block.Get("source", "data")),
			j.Field("output_format", j.String(strings.TrimPrefix(block.Get("source", "media_type").Text(), "image/")))), nil
	case "thinking", "redacted_thinking":
		summary := j.Array()
		if text := block.Get("thinking").OmitEmpty(); text.Exists() {
			summary = j.Array(summaryPart(text))
		}
		return j.Typed("reasoning", w.itemID("rs_"), j.Field("summary", summary), j.Field("encrypted_content", openai.Seal(block))), nil
	case "tool_use":
		input, whole := openai.Input(arguments)
		if !whole {
			status = j.Field("status", j.String("incomplete"))
		}
		origin := w.origins[block.Get("name").Text()]
		if origin.builtin {
			return w.builtinItem(origin.name, block.Get("id"), input, whole), nil
		}
		kind, prefix, payload := "function_call", "fc_", j.Field("arguments", arguments)
		if origin.custom || source.Type() == "custom_tool_call" {
			// If the model ignored the schema, the tool gets what it wrote, and can say what is wrong.
			if text := input.Get("input"); whole && text.Kind() == j.KindString {
				arguments = text
			}
			kind, prefix, payload = "custom_tool_call", "ctc_", j.Field("input", arguments)
		}
		return restore(j.Typed(kind, w.itemID(prefix), status, j.Field("call_id", block.Get("id")), j.Field("namespace", j.NonEmpty(origin.namespace)),
			j.Field("name", j.NonEmpty(origin.name).Or(block.Get("name"))), payload), source), nil
	}
	return j.Value{}, apierror.Untranslatable("Responses has no form for its %.40q block", block.Type())
}

func (w *writer) itemID(prefix string) j.Member {
	return j.Field("id", j.String(prefix+w.id+"_"+strconv.Itoa(len(w.output))))
}

func (w *writer) message(part j.Value) j.Value {
	return j.Typed("message", w.itemID("msg_"), j.Field("status", j.String("completed")), j.Field("role", j.String("assistant")), j.Field("content", j.Array(part)))
}

// citedPart is a text block's part, with an annotation for each web page that it cites.
func citedPart(block j.Value) j.Value {
	text := block.Get("text")
	return textPart(text).Set("annotations", block.Get("citations").Or(j.Array()).Map(func(_ int, citation j.Value) j.Value {
		if cited := openai.URLCitation(citation, 0, openai.Characters(text)); cited.Exists() {
			return cited.Set("type", j.String("url_citation"))
		}
		return j.Value{}
	}))
}

func refusalPart(text j.Value) j.Value { return j.Typed("refusal", j.Field("refusal", text)) }

func textPart(text j.Value) j.Value {
	return j.Typed("output_text", j.Field("text", text), j.Field("annotations", j.Array()), j.Field("logprobs", j.Array()))
}

func summaryPart(text j.Value) j.Value { return j.Typed("summary_text", j.Field("text", text)) }
