package rules

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// fitSamplers removes the samplers that the model would refuse, and no others.
func fitSamplers(r *hub.Request) {
	sampling, thinking := r.To.Model.Sampling, r.Body.Get("thinking").Type()
	// OpenAI's scale goes up to 2.
	if r.Translation != nil && sampling != "None" && r.Body.Get("temperature").Float() > 1 && (r.To.SpeaksMessages() || r.To.Protocol == v1alpha1.ProtocolConverse) {
		r.Set("temperature", j.Int(1))
		r.Changes.Lose(hub.RuleReshaped, "temperature", r.ProtocolCause())
	}
	switch {
	case sampling == "":
		return
	case sampling == "None":
		drop(r, "temperature", "top_p", "top_k")
	case r.To.TakesClaudeFields() && (thinking == "enabled" || thinking == "adaptive"):
		drop(r, "top_k")
		if r.Body.Get("temperature").Float() != 1 {
			drop(r, "temperature")
		}
		if r.Body.Get("top_p").Float() < 0.95 {
			drop(r, "top_p")
		}
	}
	if sampling == "NotBoth" && r.Body.Get("temperature").Present() {
		drop(r, "top_p")
	}
}
