package rules

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// addCacheMarkers marks the fixed start of the prompt, which conversations share, and the end of this conversation,
// which its next turn starts with.
func addCacheMarkers(r *hub.Request) {
	caching := r.To.Route.Spec.PromptCaching
	if caching == nil || !r.Unmarked || r.To.Model.PromptCaching != v1alpha1.Accepted {
		return
	}
	marker := j.Typed("ephemeral", j.Field("ttl", j.NonEmpty(caching.TTL)))
	for _, name := range [...]string{"system", "tools"} {
		if list := hub.Blocks(r.Body.Get(name)); list.Len() > 0 && (name == "system" || r.To.Model.CacheMarkers.OnTools == v1alpha1.Accepted) {
			r.Set(name, list.SetAt(list.Len()-1, list.At(-1).Set("cache_control", marker)))
			break
		}
	}
	r.Body = markLastBlock(r.Body, marker)
	r.Changes.Add(hub.RuleAdded, "cache_control", routeCause(r))
}
