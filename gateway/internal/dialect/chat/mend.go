package chat

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// MendReply implements hub.Dialect.
func (Dialect) MendReply(reply string, m *hub.Mending) {
	if strings.Contains(reply, `"tool_calls"`) {
		mendChoices(reply, "message.tool_calls", m)
	}
}

// MendFrame implements hub.Dialect.
func (Dialect) MendFrame(frame hub.Frame, m *hub.Mending) {
	if strings.Contains(frame.Data, `"tool_calls"`) || strings.Contains(frame.Data, `"stop"`) {
		mendChoices(frame.Data, "delta.tool_calls", m)
	}
}

func mendChoices(body, calls string, m *hub.Mending) {
	gjson.Get(body, "choices").ForEach(func(_, choice gjson.Result) bool {
		number := choice.Get("index").Int()
		choice.Get(calls).ForEach(func(place, call gjson.Result) bool {
			if index := call.Get("index"); index.Exists() {
				place = index
			}
			if call.IsObject() {
				m.Call(number, place.Int(), call.Get("id"))
			}
			return true
		})
		m.Stop(number, choice.Get("finish_reason"), "stop", "tool_calls")
		return true
	})
}
