package rules

import (
	"cmp"
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// commonMaxTokens is within the limit of every Claude model from 4 on.
const commonMaxTokens = 32000

// supplyMaxTokens gives a cap to the protocols that demand one.
func supplyMaxTokens(r *hub.Request) {
	if !r.To.SpeaksMessages() || r.Body.Get("max_tokens").Present() {
		return
	}
	known, preferred := int(r.To.Model.MaxOutputTokens), int(r.To.Route.Spec.DefaultMaxTokens)
	tokens, cause := cmp.Or(known, commonMaxTokens), r.To.Model.Source
	if preferred > 0 {
		tokens, cause = preferred, routeCause(r)
	}
	// Thinking counts against the cap, so the answer gets its room on top of the budget.
	budget := r.Body.Get("thinking", "budget_tokens").Int()
	if tokens <= budget {
		tokens += budget
	}
	if known > 0 {
		tokens = min(tokens, known)
	}
	r.Set("max_tokens", j.Int(tokens))
	if !r.Call.Count {
		r.Changes.Add(hub.RuleMaxTokens, strconv.Itoa(tokens), cause)
	}
	if tokens == known {
		lowerBudget(r, known)
	}
}

// lowerMaxTokens brings the cap within the model's limit, and with it a budget that was valid before.
func lowerMaxTokens(r *hub.Request) {
	limit, asked := int(r.To.Model.MaxOutputTokens), r.Body.Get("max_tokens").Int()
	if limit == 0 || asked <= limit {
		return
	}
	r.Set("max_tokens", j.Int(limit))
	r.Changes.Lose(hub.RuleMaxTokens, strconv.Itoa(limit), r.To.Model.Source)
	if r.Body.Get("thinking", "budget_tokens").Int() < asked {
		lowerBudget(r, limit)
	}
}

// lowerBudget keeps a budget below a cap that the caller did not choose.
func lowerBudget(r *hub.Request, limit int) {
	thinking := r.Body.Get("thinking")
	if thinking.Get("budget_tokens").Int() >= limit && r.To.AdaptiveBy == "" && !r.To.ThinkingExcepted {
		r.Set("thinking", thinking.Set("budget_tokens", j.Int(limit-1)))
		r.Changes.Lose(hub.RuleThinking, "budget:"+strconv.Itoa(limit-1), r.To.Model.Source)
	}
}
