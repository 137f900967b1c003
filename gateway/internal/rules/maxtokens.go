package rules

import (
	"cmp"
	"strconv"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// commonMaxTokens is within the limit of every Claude model from 4 on.
const commonMaxTokens = 32000

// supplyMaxTokens gives a cap to the protocols that demand one.
func supplyMaxTokens(r *hub.Request) {
	if r.To.Protocol != v1alpha1.ProtocolInvokeModel || r.Body.Get("max_tokens").Present() {
		return
	}
	known, preferred := int(r.To.Model.MaxOutputTokens), int(r.To.Route.Spec.DefaultMaxTokens)
	tokens, cause := cmp.Or(known, commonMaxTokens), r.To.Source()
	if preferred > 0 {
		tokens, cause = preferred, routeCause(r)
	}
	// Thinking counts against the cap, so the answer gets its room on top of the budget.
	budget := r.Body.Get("thinking", "budget_tokens").Int()
	if tokens <= budget {
		tokens += budget
	}
	if known > 0 {
		tokens = min(tokens, max(known, budget+1))
	}
	r.Set("max_tokens", j.Int(tokens))
	if !r.Call.Count {
		r.Changes.Add(hub.RuleMaxTokens, strconv.Itoa(tokens), cause)
	}
}
