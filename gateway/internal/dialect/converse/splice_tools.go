package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// WithIdleTool declares a stand-in tool in a caller's own body, whose history holds calls. No call of it gets through.
func WithIdleTool(r *hub.Request, body j.Value) j.Value {
	r.Changes.Add(hub.RuleAdded, "toolConfig", r.ProtocolCause())
	r.FilterReply(&callLimit{limit: 0})
	return body.Set("toolConfig", body.Get("toolConfig").Set("tools", idleTools))
}
