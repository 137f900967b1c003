package rules

import (
	"slices"
	"strconv"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// effortPaths are where a request may state its effort: the hub's own field, and then those of the other families,
// which a caller may set on Converse or in a model's own format.
var effortPaths = [...][]string{
	{"output_config", "effort"}, {"reasoning_effort"}, {"reasoning", "effort"}, {"reasoning_config"},
	{"reasoningConfig", "maxReasoningEffort"}, {"inferenceConfig", "reasoningConfig", "maxReasoningEffort"},
}

// statesEffort reports whether a request names an effort, or turns reasoning off in a family's own field.
func statesEffort(body j.Value) bool {
	return body.Get("reasoningConfig").Type() == "disabled" ||
		slices.ContainsFunc(effortPaths[:], func(path []string) bool { return body.Get(path...).Kind() == j.KindString })
}

// fitEffort replaces a level that the model lacks. One that no model has goes on for Bedrock to judge.
func fitEffort(r *hub.Request) {
	levels := r.To.Model.EffortLevels
	for i, path := range effortPaths {
		switch effort := r.Body.Get(path...).Text(); {
		case levels == nil || effort == "" || slices.Contains(levels, effort):
		case nearestEffort(effort, levels) == "" && i == 0:
			removeEffort(r)
		case nearestEffort(effort, levels) == "":
			drop(r, path[0])
		case slices.Contains(catalog.EffortScale, effort):
			nearest := nearestEffort(effort, levels)
			r.Body = r.Body.SetPath(path, j.String(nearest))
			r.Changes.Lose(hub.RuleEffort, nearest, r.To.Model.Source)
		}
	}
}

// supplyEffort gives the policy's default to a request that does not say how hard to think.
func supplyEffort(r *hub.Request) {
	wanted, model, thinking := r.To.Thinking.Effort.Default, r.To.Model, r.Body.Get("thinking").Type()
	if wanted == "" || r.To.ThinkingExcepted || thinking != "" && thinking != "adaptive" || statesEffort(r.Body) {
		return
	}
	cause, claude, off := r.To.Thinking.Source(), r.To.TakesClaudeFields(), model.Thinking.Disabled
	switch {
	case wanted == "none" && thinking != "":
	case wanted == "none" && claude && model.Thinking.Adaptive == v1alpha1.Refused: // it thinks only when given a budget
	case wanted == "none" && claude && off != "" && off != "Refused":
		r.Set("thinking", j.Typed(offType(off)))
		r.Changes.Add(hub.RuleThinking, offType(off), cause)
	case takesEffort(r):
		if level := defaultLevel(r); level != "" {
			setEffort(r, level)
			r.Changes.Add(hub.RuleEffort, level, cause)
		}
	case claude && model.Thinking.Budget == v1alpha1.Accepted && r.To.AdaptiveBy == "" && (thinking != "" || leavesRoomForBudget(r)):
		budget := max(min(r.To.Thinking.BudgetFor(wanted), r.Body.Get("max_tokens").Int()/2), minBudget)
		if budget < r.Body.Get("max_tokens").Int() && !rulesOutBudget(r) {
			r.Set("thinking", r.Body.Get("thinking").Set("type", j.String("enabled")).Set("budget_tokens", j.Int(budget)))
			r.Changes.Add(hub.RuleThinking, "budget:"+strconv.Itoa(budget), cause)
		}
	}
}

// defaultLevel is the model's level for the policy's default. It is empty if the model comes closer to that unasked.
func defaultLevel(r *hub.Request) string {
	wanted, model := r.To.Thinking.Effort.Default, r.To.Model
	if wanted == "" || slices.Contains(model.EffortLevels, wanted) {
		return wanted
	}
	nearest := nearestEffort(wanted, model.EffortLevels)
	if catalog.EffortAbove(nearest, wanted) && model.Thinking.DefaultEffort == "none" {
		return ""
	}
	return nearest
}

// leavesRoomForBudget reports whether a budget that the caller did not ask for would cost it nothing that it did ask for.
func leavesRoomForBudget(r *hub.Request) bool {
	return !r.Body.Get("temperature").Present() && !r.Body.Get("top_p").Present() && !r.Body.Get("top_k").Present() &&
		!loopLacksThinking(r.Body.Get("messages"))
}

// takesEffort reports whether the model is known to have an effort, and the protocol a place for it.
func takesEffort(r *hub.Request) bool {
	return nearestEffort("max", r.To.Model.EffortLevels) != "" &&
		(r.To.Protocol != v1alpha1.ProtocolConverse || r.To.TakesClaudeFields() || r.To.Model.Thinking.ConverseField != "")
}

// nearestEffort is the highest level up to the wanted one, or else the lowest. It never turns reasoning off.
func nearestEffort(wanted string, levels []string) (nearest string) {
	for _, level := range catalog.EffortScale {
		if level != "none" && slices.Contains(levels, level) && (nearest == "" || !catalog.EffortAbove(level, wanted)) {
			nearest = level
		}
	}
	return nearest
}

// effortOf is the policy's level for a token budget, which may be absent.
func effortOf(r *hub.Request, budget j.Value) string {
	if budget.Present() {
		return r.To.Thinking.EffortFor(budget.Float())
	}
	return r.To.Thinking.Effort.WithoutBudget
}

func setEffort(r *hub.Request, effort string) {
	r.Set("output_config", r.Body.Get("output_config").Set("effort", j.String(effort)))
}

func removeEffort(r *hub.Request) {
	if config := r.Body.Get("output_config"); config.Get("effort").Present() {
		r.Set("output_config", config.Delete("effort").OmitEmpty())
		r.Changes.Lose(hub.RuleDropped, "output_config.effort", r.To.Model.Source)
	}
}
