package messages

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// reader gathers a stream's ending, which is spread over its first event and its last two.
type reader struct {
	ending j.Value
	blocks blockOrder
}

func (*reader) ReadReply(body j.Value) (j.Value, error) {
	if body.Get("content").Kind() != j.KindArray {
		return body, apierror.Untranslatable("it has no content")
	}
	return body, nil
}

func (r *reader) ReadFrame(frame hub.Frame, emit func(hub.Event) error) error {
	event, err := hub.ParseUpstream(frame.Data)
	if err != nil {
		return err
	}
	// A guardrail's verdict may come on any event, and a later one does not undo an intervention.
	if r.intervened() {
		event = event.Delete(hub.FieldGuardrailAction)
	}
	for _, name := range [...]string{hub.FieldGuardrailAction, hub.FieldTrace} {
		if value := event.Get(name); value.Present() {
			r.ending = r.ending.Set(name, value)
		}
	}
	r.blocks.guarded = r.intervened()
	index := event.Get("index").Int()
	switch frame.Name {
	case "message_start":
		r.ending = r.ending.Set("usage", event.Get("message", "usage"))
		return emit(hub.Event{Kind: hub.Start, Value: event.Get("message")})
	case "content_block_start":
		return r.blocks.start(index, event.Get("content_block"), emit)
	case "content_block_delta":
		return r.blocks.delta(index, event.Get("delta"), emit)
	case "content_block_stop":
		return r.blocks.stop(index, emit)
	case "message_delta":
		usage := overlay(r.ending.Get("usage"), event.Get("usage"))
		r.ending = overlay(overlay(r.ending, event.Delete("type", "delta")), event.Get("delta")).Set("usage", usage)
	case "message_stop":
		if err := r.blocks.endGuardedText(emit); err != nil {
			return err
		}
		// A refusal may break off anywhere, and is not passed off as a whole answer.
		if reason := hub.StopReason(r.ending); reason == "" || r.blocks.open != "" && reason != "refusal" {
			return apierror.BrokenStream("it lacks the end of a content block or the stop reason")
		}
		return emit(hub.Event{Kind: hub.Finish, Value: r.ending})
	}
	return nil
}

func (r *reader) intervened() bool {
	return r.ending.Get(hub.FieldGuardrailAction).Text() == "INTERVENED"
}

func overlay(base, newer j.Value) j.Value {
	for name, value := range newer.Fields() {
		if value.Present() {
			base = base.Set(name, value)
		}
	}
	return base
}
