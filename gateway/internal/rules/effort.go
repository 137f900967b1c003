package rules

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// fitEffort replaces a level that the model lacks. One that no model has goes on for Bedrock to judge.
func fitEffort(r *hub.Request) {
	levels, effort := r.To.Model.EffortLevels, r.Body.Get("output_config", "effort").Text()
	switch {
	case levels == nil || effort == "" || slices.Contains(levels, effort):
	case nearestEffort(effort, levels) == "":
		removeEffort(r)
	case slices.Contains(catalog.EffortScale, effort):
		nearest := nearestEffort(effort, levels)
		setEffort(r, nearest)
		r.Changes.Lose(hub.RuleEffort, nearest, r.To.Model.Source)
	}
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
