// Package rules adapts a request to what its model accepts. Each rule is written once, against the hub's shape,
// touches protocol fields only, and records what it changed.
package rules

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Apply adapts a request to its destination. Applying it twice changes nothing more.
func Apply(request *hub.Request, to *policy.Destination) {
	budgetToAdaptive(request, to)
}

// budgetToAdaptive serves models that answer 400 to a token budget. It is a shim, not a validator: what it does
// not recognise goes on for Bedrock to judge.
func budgetToAdaptive(request *hub.Request, to *policy.Destination) {
	thinking := request.Body.Get("thinking")
	budget := thinking.Get("budget_tokens")
	if to.AdaptiveBy == "" || thinking.Type() != "enabled" || budget.Present() && budget.Kind() != j.KindNumber {
		return
	}
	thinking = thinking.Set("type", j.String("adaptive")).Delete("budget_tokens")
	request.Changes.Add(hub.RuleThinking, "adaptive", to.AdaptiveBy)

	effort := to.Thinking.Effort.WithoutBudget
	if budget.Present() {
		effort = to.Thinking.EffortFor(budget.Float())
	}
	// The caller's own effort outranks our estimate.
	if config := request.Body.Get("output_config"); !config.Present() || config.Kind() == j.KindObject && !config.Get("effort").Present() {
		request.Set("output_config", config.Set("effort", j.String(effort)))
		request.Changes.Add(hub.RuleEffort, effort, to.Thinking.Source())
	}
	// These models omit the thinking text by default, where older ones returned it.
	if to.Thinking.Summarize && !thinking.Get("display").Present() {
		thinking = thinking.Set("display", j.String("summarized"))
		request.Changes.Add(hub.RuleDisplay, "summarized", to.Thinking.Source())
	}
	request.Set("thinking", thinking)
}
