package responses

import (
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// MendReply implements hub.Dialect. A response has no stop reason for a call, so only its ids can need correcting.
func (Dialect) MendReply(reply string, m *hub.Mending) {
	if m.Salt != "" {
		mendOutput(gjson.Get(reply, "output"), m)
	}
}

// MendFrame implements hub.Dialect.
func (Dialect) MendFrame(frame hub.Frame, m *hub.Mending) {
	if m.Salt == "" {
		return
	}
	switch frame.Name {
	case "response.output_item.added", "response.output_item.done":
		m.Call(0, gjson.Get(frame.Data, "output_index").Int(), gjson.Get(frame.Data, "item.call_id"))
	case "response.completed", "response.incomplete":
		mendOutput(gjson.Get(frame.Data, "response.output"), m)
	}
}

func mendOutput(output gjson.Result, m *hub.Mending) {
	output.ForEach(func(place, item gjson.Result) bool {
		m.Call(0, place.Int(), item.Get("call_id"))
		return true
	})
}
