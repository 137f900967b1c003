package rules

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// budgetToAdaptive serves models that answer 400 to a token budget. It is a shim, not a validator: what it does
// not recognise goes on for Bedrock to judge.
func budgetToAdaptive(r *hub.Request) {
	to := r.To
	thinking := r.Body.Get("thinking")
	budget := thinking.Get("budget_tokens")
	if to.AdaptiveBy == "" || thinking.Type() != "enabled" || budget.Present() && budget.Kind() != j.KindNumber {
		return
	}
	thinking = thinking.Set("type", j.String("adaptive")).Delete("budget_tokens")
	r.Changes.Add(hub.RuleThinking, "adaptive", to.AdaptiveBy)

	// The caller's own effort outranks our estimate.
	if config := r.Body.Get("output_config"); !config.Present() || config.Kind() == j.KindObject && !config.Get("effort").Present() {
		effort := effortOf(r, budget)
		setEffort(r, effort)
		r.Changes.Add(hub.RuleEffort, effort, to.Thinking.Source())
	}
	// These models omit the thinking text by default, where older ones returned it.
	if to.Thinking.Summarize && !thinking.Get("display").Present() {
		thinking = thinking.Set("display", j.String("summarized"))
		r.Changes.Add(hub.RuleDisplay, "summarized", to.Thinking.Source())
	}
	r.Set("thinking", thinking)
}
