package messages

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

type writer struct{}

func (writer) WriteReply(message j.Value) (j.Value, error) {
	return message.Set("stop_reason", stopReason(message)), nil
}

func (writer) WriteEvent(event hub.Event, emit func(hub.Frame)) error {
	send := func(name string, fields ...j.Member) {
		emit(hub.Frame{Name: name, Data: j.Typed(name, fields...).String()})
	}
	index := j.Field("index", j.Int(event.Index))
	switch value := event.Value; event.Kind {
	case hub.Start:
		send("message_start", j.Field("message", value))
	case hub.BlockStart:
		send("content_block_start", index, j.Field("content_block", value))
	case hub.Delta:
		send("content_block_delta", index, j.Field("delta", value))
	case hub.BlockStop:
		send("content_block_stop", index)
	case hub.Finish:
		delta := j.Object(j.Field("stop_reason", stopReason(value)), j.Field("stop_sequence", value.Get("stop_sequence").Or(j.Null)),
			j.Field("stop_details", value.Get("stop_details")), j.Field("container", value.Get("container")))
		send("message_delta", j.Field("delta", delta), j.Field("usage", value.Get("usage")), j.Field("context_management", value.Get("context_management")))
		send("message_stop", j.Field(hub.FieldGuardrailAction, value.Get(hub.FieldGuardrailAction)), j.Field(hub.FieldTrace, value.Get(hub.FieldTrace)))
	}
	return nil
}

func stopReason(message j.Value) j.Value { return j.String(hub.StopReason(message)) }
