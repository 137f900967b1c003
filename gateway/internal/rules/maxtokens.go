package rules

import (
	"cmp"
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/messages"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// commonMaxTokens is within the limit of every Claude model from 4 on.
const commonMaxTokens = 32000

// fitMaxTokens gives a request a cap that its model takes.
func fitMaxTokens(r *hub.Request) {
	if r.Call.Count && !r.To.SpeaksMessages() {
		return // such a count is sent without one
	}
	supplyMaxTokens(r)
	lowerMaxTokens(r)
	raiseMaxTokens(r)
}

// supplyMaxTokens gives a cap where the protocol demands one, or where the reply would be cut short without one.
func supplyMaxTokens(r *hub.Request) {
	known, preferred := int(r.To.Model.MaxOutputTokens), int(r.To.Route.Spec.DefaultMaxTokens)
	budget, unstated := r.Body.Get("thinking", "budget_tokens").Int(), int(r.To.Model.DefaultOutputTokens)
	// A caller of the upstream's own API expects its default, unless that leaves no room for the thinking budget.
	cutShort := unstated > 0 && (r.Translation != nil || budget >= unstated) && (known+preferred > 0 || r.To.TakesClaudeFields())
	if !r.To.SpeaksMessages() && !cutShort || r.Body.Get("max_tokens").Present() {
		return
	}
	tokens, cause := cmp.Or(known, commonMaxTokens), r.To.Model.Source
	if preferred > 0 {
		tokens, cause = preferred, routeCause(r)
	}
	// Thinking counts against the cap, so the answer gets its room on top of the budget.
	if tokens <= budget {
		tokens += budget
	}
	wanted := tokens
	tokens = max(withinLimits(r, tokens), int(r.To.Model.MinOutputTokens))
	r.Set("max_tokens", j.Int(tokens))
	if !r.Call.Count {
		r.Changes.Add(hub.RuleMaxTokens, strconv.Itoa(tokens), cause)
	}
	if tokens < wanted {
		lowerBudget(r, tokens)
	}
}

// lowerMaxTokens brings the cap within the model's limit, and with it a budget that was valid before.
func lowerMaxTokens(r *hub.Request) {
	asked := r.Body.Get("max_tokens").Int()
	limit := withinLimits(r, asked)
	if asked == limit {
		return
	}
	r.Set("max_tokens", j.Int(limit))
	r.Changes.Lose(hub.RuleMaxTokens, strconv.Itoa(limit), r.To.Model.Source)
	if r.Body.Get("thinking", "budget_tokens").Int() < asked {
		lowerBudget(r, limit)
	}
}

// withinLimits lowers a cap to the model's maximum. The prompt's size in tokens is not known, so the context window
// lowers a cap only if that would leave no room for any prompt.
func withinLimits(r *hub.Request, tokens int) int {
	if most := int(r.To.Model.MaxOutputTokens); most > 0 {
		tokens = min(tokens, most)
	}
	if window := int(r.To.Model.ContextTokens); window > 0 && tokens >= window {
		// No token is shorter than a byte, and a model's template adds a few.
		const template = 1024
		return max(window-int(r.Call.Size.Bytes)-template, window/8, 1)
	}
	return tokens
}

// raiseMaxTokens brings the cap up to the least that the model takes. In the Messages API a cap of 0 asks only to
// fill the cache. No other protocol has that, so the reply's content is left out instead.
func raiseMaxTokens(r *hub.Request) {
	asked, least, cause := r.Body.Get("max_tokens"), int(r.To.Model.MinOutputTokens), r.To.Model.Source
	if asked.Kind() != j.KindNumber || asked.Int() < 0 {
		return
	}
	warming := asked.Float() == 0 && r.Call.Dialect == messages.Dialect{}
	if warming && least == 0 && !r.To.SpeaksMessages() {
		least, cause = 1, r.ProtocolCause()
	}
	if asked.Int() >= least {
		return
	}
	r.Set("max_tokens", j.Int(least))
	if warming {
		r.Changes.Add(hub.RuleMaxTokens, strconv.Itoa(least), cause)
		r.EditReply(noContent{})
		return
	}
	r.Changes.Lose(hub.RuleMaxTokens, strconv.Itoa(least), cause)
}

// noContent gives a reply as it would be under a cap of 0.
type noContent struct{}

func (noContent) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch event.Kind {
	case hub.Start:
		return emit(event)
	case hub.Finish:
		event.Value = event.Value.Set("stop_reason", j.String("max_tokens")).Set("stop_sequence", j.Null)
		return emit(event)
	}
	return nil
}

// lowerBudget keeps a budget below a cap that the caller did not choose.
func lowerBudget(r *hub.Request, limit int) {
	thinking := r.Body.Get("thinking")
	if thinking.Get("budget_tokens").Int() >= limit && r.To.AdaptiveBy == "" && !r.To.ThinkingExcepted {
		r.Set("thinking", thinking.Set("budget_tokens", j.Int(limit-1)))
		r.Changes.Lose(hub.RuleThinking, "budget:"+strconv.Itoa(limit-1), r.To.Model.Source)
	}
}
