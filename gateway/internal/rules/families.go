package rules

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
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
	if r.To.Protocol == v1alpha1.ProtocolConverse {
		r.MapBlocks(func(block j.Value) j.Value {
			if !signedByOpenAI(block) {
				return block
			}
			r.Changes.Lose(hub.RuleDropped, "reasoning_history", r.ProtocolCause())
			return j.Value{}
		})
	}
	drop(r, "metadata", "top_k")
	if r.To.Model.PromptCaching != v1alpha1.Accepted {
		dropCacheMarkers(r)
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

func dropCacheMarkers(r *hub.Request) {
	var unmark func(int, j.Value) j.Value
	unmark = func(_ int, item j.Value) j.Value {
		if item.Get("cache_control").Present() {
			r.Changes.Lose(hub.RuleDropped, "cache_control", r.To.Model.Source)
		}
		if item.Type() == "tool_result" {
			item = item.Set("content", item.Get("content").Map(unmark))
		}
		return item.Delete("cache_control")
	}
	drop(r, "cache_control")
	r.Set("system", r.Body.Get("system").Map(unmark))
	r.Set("tools", r.Body.Get("tools").Map(unmark))
	r.MapBlocks(func(block j.Value) j.Value { return unmark(0, block) })
}
