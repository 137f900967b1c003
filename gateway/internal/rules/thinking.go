package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

const minBudget = 1024

// fitThinking gives thinking a form that a Claude model takes. It is a shim, not a validator: what it does not
// recognise goes on for Bedrock to judge.
func fitThinking(r *hub.Request) {
	stripped := dropUnsignedThinking(r)
	if r.To.ThinkingExcepted {
		return
	}
	thinking, generated := r.Body.Get("thinking"), false
	switch thinking.Type() {
	case "enabled":
		budgetToAdaptive(r, thinking)
	case "adaptive":
		// A policy that says the model rejects budgets outranks the catalogue, in both directions.
		if generated = r.To.Model.Thinking.Adaptive == v1alpha1.Refused && r.To.AdaptiveBy == ""; generated {
			adaptiveToBudget(r, thinking)
		}
	case "disabled", "between_tools":
		turnOff(r, thinking)
	}
	// A caller that wrote its own budget and history gets Bedrock's verdict on them.
	if (stripped || generated || r.Translation != nil) && r.Body.Get("thinking").Type() == "enabled" && loopLacksThinking(r.Body.Get("messages")) {
		dropThinking(r, "the tool loop, which began without thinking")
	}
}

func budgetToAdaptive(r *hub.Request, thinking j.Value) {
	to, budget := r.To, thinking.Get("budget_tokens")
	if to.AdaptiveBy == "" || budget.Present() && budget.Kind() != j.KindNumber {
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

// adaptiveToBudget never raises the caller's cap. Where no budget can be valid, the request goes without thinking.
func adaptiveToBudget(r *hub.Request, thinking j.Value) {
	config, model := r.Body.Get("output_config"), r.To.Model
	budget := max(r.To.Thinking.BudgetFor(config.Get("effort").Text()), minBudget)
	limit := r.Body.Get("max_tokens").Or(j.Int(int(model.MaxOutputTokens))).Int()
	if limit > 0 && budget >= limit {
		budget = max(limit/2, minBudget) // the answer needs room too
	}
	if len(model.EffortLevels) == 0 {
		r.Set("output_config", config.Delete("effort").OmitEmpty()) // the budget stands for it
	}
	switch {
	case limit > 0 && budget >= limit:
		dropThinking(r, "max_tokens, which leaves no room for a budget")
	case rulesOutBudget(r):
		dropThinking(r, "a forced tool or a prefill, which a budget rules out")
	default:
		r.Set("thinking", thinking.Set("type", j.String("enabled")).Set("budget_tokens", j.Int(budget)))
		r.Changes.Add(hub.RuleThinking, "budget:"+strconv.Itoa(budget), model.Source)
	}
	if config.Get("effort").Present() && len(model.EffortLevels) == 0 {
		r.Changes.Add(hub.RuleDropped, "output_config.effort", model.Source)
	}
}

func rulesOutBudget(r *hub.Request) bool {
	return isForced(r.Body.Get("tool_choice")) || hub.Role(r.Body.Get("messages").At(-1)) == "assistant"
}

// offType is the type of thinking that turns it off, for a model that has the given way to do so.
func offType(way string) string {
	if way == "BetweenTools" {
		return "between_tools"
	}
	return "disabled"
}

// turnOff says "no thinking" in the model's own way, as far as it has one.
func turnOff(r *hub.Request, thinking j.Value) {
	way, cause := r.To.Model.Thinking.Disabled, r.To.Model.Source
	switch way {
	case "":
		return
	case "Refused":
		dropThinking(r, cause)
		return
	}
	if form := offType(way); thinking.Type() != form {
		r.Set("thinking", j.Typed(form))
		r.Changes.Lose(hub.RuleThinking, form, cause)
	}
	if effort := r.Body.Get("output_config", "effort").Text(); way != "Accepted" && catalog.EffortAbove(effort, "high") {
		setEffort(r, "high")
		r.Changes.Lose(hub.RuleEffort, "high", cause)
	}
}

// dropThinking also takes out the edit that clears thinking, which is refused without it.
func dropThinking(r *hub.Request, cause string) {
	r.Body = r.Body.Delete("thinking")
	r.Changes = slices.DeleteFunc(r.Changes, func(change hub.Change) bool { return change.Rule == hub.RuleThinking })
	r.Changes.Lose(hub.RuleDropped, "thinking", cause)
	if r.To.Model.Thinking.Disabled != "Refused" && removeEdits(r, "clear_thinking") {
		r.Changes.Add(hub.RuleDropped, "context_management.clear_thinking", cause)
	}
}

// dropUnsignedThinking removes what an aborted stream or another family's model left in the history. Claude would
// refuse it on every later turn.
func dropUnsignedThinking(r *hub.Request) (dropped bool) {
	if r.To.Hidden() && !r.To.SpeaksMessages() && r.Translation == nil {
		return false // nothing says that this is Claude, and other families sign nothing
	}
	r.MapBlocks(func(block j.Value) j.Value {
		if block.Type() != "thinking" || !block.Get("signature").Blank() && !signedByOpenAI(block) {
			return block
		}
		dropped = true
		r.Changes.Lose(hub.RuleDropped, "unsigned_thinking", "Claude's signature check")
		return j.Value{}
	})
	return dropped
}

func signedByOpenAI(block j.Value) bool {
	return strings.HasPrefix(block.Get("signature").Text(), hub.ResponsesSignature)
}

// loopLacksThinking reports whether the conversation is inside a tool loop whose first turn has no thinking.
// With a budget, Claude demands one there.
func loopLacksThinking(messages j.Value) (lacks bool) {
	answering := false
	for i := messages.Len() - 1; i >= 0; i-- {
		message := messages.At(i)
		first := message.Get("content").At(0)
		if first.Type() == "compaction" {
			first = message.Get("content").At(1)
		}
		native := first.Get("block") // a block that stays within Converse is not decoded
		switch {
		case hub.Role(message) != "assistant":
			answering = answering || first.Type() == "tool_result" || native.Get("toolResult").Present()
		case !answering:
			return lacks
		default:
			answering, lacks = false, first.Type() != "thinking" && first.Type() != "redacted_thinking" && !native.Get("reasoningContent").Present()
		}
	}
	return lacks
}
