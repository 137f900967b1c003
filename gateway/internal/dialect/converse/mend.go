package converse

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// MendReply implements hub.Dialect.
func (Dialect) MendReply(reply string, m *hub.Mending) {
	if strings.Contains(reply, `"toolUse"`) {
		gjson.Get(reply, "output.message.content").ForEach(func(i, block gjson.Result) bool {
			mendCall(i.Int(), block.Get("toolUse"), m)
			return true
		})
	}
	m.Stop(0, gjson.Get(reply, "stopReason"), "end_turn", "tool_use")
}

// MendFrame implements hub.Dialect.
func (Dialect) MendFrame(frame hub.Frame, m *hub.Mending) {
	switch frame.Name {
	case "contentBlockStart":
		mendCall(gjson.Get(frame.Data, "contentBlockIndex").Int(), gjson.Get(frame.Data, "start.toolUse"), m)
	case "messageStop":
		m.Stop(0, gjson.Get(frame.Data, "stopReason"), "end_turn", "tool_use")
	}
}

// mendCall passes over the call of a tool that Bedrock has run itself.
func mendCall(place int64, call gjson.Result, m *hub.Mending) {
	if call.IsObject() && call.Get("type").Str != "server_tool_use" {
		m.Call(0, place, call.Get("toolUseId"))
	}
}
