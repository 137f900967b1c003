package chat

import (
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// reader gives a Chat Completions reply the Messages shape.
type reader struct {
	blocks  openai.Sequencer
	outcome openai.Outcome
	// stopped is set by a finish_reason, which the usage follows.
	stopped bool

	// The rest is for a caller of this dialect.
	writer *writer
	custom []customCall
}

func (r *reader) ReadReply(body j.Value) (j.Value, error) {
	if failure := body.Get("error"); failure.Present() {
		return body, openai.Failure(gjson.Parse(failure.String()))
	}
	message := body.Get("choices").At(0).Get("message")
	if content := message.Get("content"); message.Kind() != j.KindObject || content.Present() && content.Kind() != j.KindString {
		return body, apierror.Untranslatable("it has no message of text")
	}
	if err := r.note(body, message); err != nil {
		return body, err
	}
	var content openai.Gathered
	content.Thinking(readReasoning(message), j.Value{})
	content.Text(message.Get("content"))
	content.Text(r.refusal(message))
	for i, call := range message.Get("tool_calls").Items() {
		if !r.gatherCustom(i, call) {
			content.Call(call.Get("id"), call.Get("function", "name"), call.Get("function", "arguments"))
		}
	}
	for _, call := range r.custom {
		content.Call(call.id, call.name, call.arguments())
	}
	return content.Message(r.blocks.Model, r.outcome)
}

func (r *reader) ReadFrame(frame hub.Frame, emit func(hub.Event) error) error {
	if frame.Data == doneMarker {
		return r.finish(emit)
	}
	chunk, err := hub.ParseUpstream(frame.Data)
	if err != nil {
		return err
	}
	delta := chunk.Get("choices").At(0).Get("delta")
	noted := r.note(chunk, delta)
	if !r.blocks.Begin(emit) {
		return nil
	}
	if delta.Get("content").Len() > 0 {
		return apierror.Untranslatable("its content is not text")
	}
	r.blocks.Thinking(readReasoning(delta))
	r.blocks.Text(delta.Get("content"))
	r.blocks.Text(r.refusal(delta))
	for _, call := range delta.Get("tool_calls").Items() {
		if index := call.Get("index").Int(); !r.gatherCustom(index, call) {
			r.blocks.Call(index, call.Get("id"), call.Get("function", "name"), call.Get("function", "arguments"))
		}
	}
	r.blocks.Fail(noted)
	return r.blocks.Err()
}

func (r *reader) finish(emit func(hub.Event) error) error {
	if !r.blocks.Begin(emit) {
		return nil
	}
	if !r.stopped {
		return apierror.BrokenStream("it ended without a finish_reason")
	}
	for _, call := range r.custom {
		r.blocks.Call(call.index, call.id, call.name, call.arguments())
	}
	r.blocks.Finish(r.outcome)
	return r.blocks.Err()
}

// refusal is text for a caller of another dialect. One of this dialect gets it back in its own field.
func (r *reader) refusal(message j.Value) j.Value {
	if r.writer == nil {
		return message.Get("refusal")
	}
	r.outcome.Explanation += message.Get("refusal").Text()
	return j.Value{}
}

// note takes what a reply or a chunk says of the outcome.
func (r *reader) note(body, message j.Value) error {
	if r.writer != nil {
		r.writer.adopt(body, message)
	}
	if usage := body.Get("usage"); usage.Present() {
		r.outcome.Usage = usageOf(gjson.Parse(usage.String()))
	}
	reason := body.Get("choices").At(0).Get("finish_reason").Text()
	if reason == "error" {
		return apierror.Errorf(http.StatusBadGateway, "The model failed before it finished.")
	}
	r.stopped = r.stopped || reason != ""
	r.outcome.Capped = r.outcome.Capped || reason == "length" || reason == "model_length" || reason == "max_tokens"
	r.outcome.Refused = r.outcome.Refused || reason == "content_filter" || reason == "guardrail_intervened" ||
		openai.HasText(message.Get("refusal"))
	return nil
}

// readReasoning takes one of the two fields, since some servers fill both alike.
func readReasoning(message j.Value) j.Value {
	if reasoning := message.Get("reasoning"); openai.HasText(reasoning) {
		return reasoning
	}
	return message.Get("reasoning_content")
}
