package messages

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// MendReply implements hub.Dialect.
func (Dialect) MendReply(reply string, m *hub.Mending) {
	if !strings.Contains(reply, `tool_use"`) {
		return
	}
	gjson.Get(reply, "content").ForEach(func(i, block gjson.Result) bool {
		mendBlock(i.Int(), block, m)
		return true
	})
	mendStop(gjson.Get(reply, "stop_reason"), m)
}

// MendFrame implements hub.Dialect.
func (Dialect) MendFrame(frame hub.Frame, m *hub.Mending) {
	switch frame.Name {
	case "content_block_start":
		mendBlock(gjson.Get(frame.Data, "index").Int(), gjson.Get(frame.Data, "content_block"), m)
	case "message_delta":
		mendStop(gjson.Get(frame.Data, "delta.stop_reason"), m)
	}
}

func mendBlock(place int64, block gjson.Result, m *hub.Mending) {
	if block.Get("type").Str == "tool_use" {
		m.Call(0, place, block.Get("id"))
	}
}

// mendStop leaves a guarded reply alone, since its verdict may come later, and a call that it blocked must not run.
func mendStop(reason gjson.Result, m *hub.Mending) {
	if !m.Guarded {
		m.Stop(0, reason, "end_turn", "tool_use")
	}
}
