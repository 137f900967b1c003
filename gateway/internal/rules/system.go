package rules

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/shape"
)

// fitSystemMessages comes before the rules that depend on a turn's role, or on the fields of system messages.
func fitSystemMessages(r *hub.Request) {
	keepLastEffort(r)
	shape.FitSystemMessages(r)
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
