package rules

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/shape"
)

// fitOtherFamily prepares a request for a model other than Claude. Afterwards output_config.effort alone
// says how much to reason, and each dialect writes that in its own way.
func fitOtherFamily(r *hub.Request) {
	if r.Translation == nil {
		// The caller wrote for this model, which may have a top_k or a thinking of its own.
		if takesEffort(r) && r.Body.Get("thinking", "budget_tokens").Present() && !statesEffort(r.Body) {
			thinkingToEffort(r)
			r.Body = r.Body.Delete("thinking")
		}
		return
	}
	thinkingToEffort(r)
	drop(r, "metadata", "top_k")
	if r.To.Model.PromptCaching != v1alpha1.Accepted {
		shape.DropMarkers(r)
	}
}

func thinkingToEffort(r *hub.Request) {
	thinking, levels := r.Body.Get("thinking"), r.To.Model.EffortLevels
	var effort string
	switch kind := thinking.Type(); {
	case kind == "disabled" && slices.Contains(levels, "none"):
		effort = "none"
	case kind == "disabled":
		r.Body = r.Body.Delete("thinking")
		removeEffort(r)
		return
	case len(levels) == 0:
		drop(r, "thinking")
		removeEffort(r)
		return
	case kind == "" || r.Body.Get("output_config", "effort").Present():
		return
	default:
		effort = effortOf(r, thinking.Get("budget_tokens"))
	}
	setEffort(r, effort)
	r.Changes.Add(hub.RuleEffort, effort, r.To.Thinking.Source())
}
