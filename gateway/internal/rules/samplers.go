package rules

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// fitSamplers removes the samplers that the model would refuse, and no others.
func fitSamplers(r *hub.Request) {
	sampling, thinking := r.To.Model.Sampling, r.Body.Get("thinking").Type()
	switch {
	case sampling == "":
		return
	case sampling == "None":
		drop(r, "temperature", "top_p", "top_k")
	case r.To.ID.IsClaude() && (thinking == "enabled" || thinking == "adaptive"):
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
