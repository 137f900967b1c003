package rules

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// fitSystemMessages makes user text of system-role messages where they are refused. They stay in position: moved
// into the system prompt, each would change the prefix of the whole conversation.
func fitSystemMessages(r *hub.Request) {
	keepLastEffort(r)
	cause := r.To.Model.Source
	switch {
	case r.To.Protocol == v1alpha1.ProtocolConverse:
		cause = r.ProtocolCause()
	case r.To.Model.SystemMessages != v1alpha1.Refused:
		return
	}
	r.Set("messages", r.Body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		if hub.Role(message) != "system" {
			return message
		}
		r.Changes.Add(hub.RuleReshaped, "system_message", cause)
		if message.Get("clear_at").Present() {
			r.Changes.Lose(hub.RuleDropped, "messages[].clear_at", cause)
		}
		if !message.Get("content").OmitEmpty().Exists() {
			return j.Value{}
		}
		return message.Set("role", j.String("user")).Delete("output_config", "clear_at")
	}))
}

// keepLastEffort makes the latest message's effort that of the request, if messages cannot carry their own.
func keepLastEffort(r *hub.Request) {
	native := r.To.Protocol != v1alpha1.ProtocolConverse && r.To.TakesClaudeFields() && r.To.Model.SystemMessages != v1alpha1.Refused
	if native && !r.To.Model.Refuses("messages[].output_config") {
		return
	}
	var effort string
	for _, message := range r.Body.Get("messages").Items() {
		if own := message.Get("output_config", "effort"); own.Present() {
			effort = own.Text()
		}
	}
	if effort != "" && effort != r.Body.Get("output_config", "effort").Text() {
		setEffort(r, effort)
		r.Changes.Add(hub.RuleReshaped, "messages[].output_config", r.To.Model.Source)
	}
}
