package rules

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// usualEffort is the highest effort at which any known model works unasked. It is assumed where the catalogue does not say.
const usualEffort = "high"

// applyCeiling holds a request to its route's ceiling. It follows every other rule about thinking, so that none can lift it.
func applyCeiling(r *hub.Request) {
	if r.To.Route.Ceiling == nil {
		return
	}
	boundStated(r)
	r.Set("messages", r.Body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		return r.BoundEffort(message, "output_config", "effort")
	}))
	// A model that the catalogue does not know has an effort if it has adaptive thinking.
	adaptive := r.To.Model.EffortLevels == nil && r.To.TakesClaudeFields() && r.Body.Get("thinking").Type() == "adaptive"
	if thinksHarderUnasked(r) && (takesEffort(r) || adaptive) {
		setEffort(r, r.To.HighestEffort())
		r.Changes.Add(hub.RuleEffort, r.To.HighestEffort(), r.To.Route.Ceiling.Source())
	}
}

// boundStated lowers each effort and budget that the request names.
func boundStated(r *hub.Request) {
	for _, path := range effortPaths {
		r.Body = r.BoundEffort(r.Body, path...)
	}
	ceiling, thinking := r.To.Route.Ceiling, r.Body.Get("thinking")
	if most := max(ceiling.Budget, minBudget); thinking.Get("budget_tokens").Int() > most {
		r.Set("thinking", thinking.Set("budget_tokens", j.Int(most)))
		r.Changes = slices.DeleteFunc(r.Changes, func(change hub.Change) bool { return change.Rule == hub.RuleThinking })
		r.Changes.Lose(hub.RuleThinking, "budget:"+strconv.Itoa(most), ceiling.Source())
	}
}

func thinksHarderUnasked(r *hub.Request) bool {
	if statesEffort(r.Body) || r.To.TakesClaudeFields() && r.Body.Get("thinking").Type() == "enabled" {
		return false // the level or the budget has been bounded
	}
	unasked := cmp.Or(r.To.Model.Thinking.DefaultEffort, usualEffort)
	if r.Body.Get("reasoningConfig").Type() == "enabled" {
		unasked = usualEffort
	}
	return r.To.ExceedsCeiling(unasked)
}

// ApplyToOwnFormat applies the thinking policy's default and ceiling to an InvokeModel body in a model's own format.
// Outcrop knows where such bodies state an effort, but can add one only to those in the shape of Chat Completions.
func ApplyToOwnFormat(r *hub.Request) (j.Value, error) {
	r.Body = r.Call.Body
	ceiling, levels := r.To.Route.Ceiling, r.To.Model.EffortLevels
	if ceiling != nil && r.Call.Invoke.Malformed != nil && len(levels) > 0 {
		return r.Body, r.Call.Invoke.Malformed // Bedrock might read it differently, and find an effort in it
	}
	chatShaped := len(levels) > 0 && r.Body.Get("messages").Present() && r.To.Model.Thinking.ConverseField == "reasoning_effort"
	add := func(effort, cause string) {
		r.Set("reasoning_effort", j.String(effort))
		r.Changes.Add(hub.RuleEffort, effort, cause)
	}
	if level := defaultLevel(r); level != "" && chatShaped && !r.To.ThinkingExcepted && !statesEffort(r.Body) {
		add(level, r.To.Thinking.Source())
	}
	if ceiling == nil {
		return r.Body, nil
	}
	boundStated(r)
	switch {
	case len(levels) == 0 || !thinksHarderUnasked(r):
	case chatShaped:
		add(r.To.HighestEffort(), ceiling.Source())
	default:
		return r.Body, apierror.Invalid("body: %s allows no effort above %s, and %s may think harder unless the body names an effort; name one, or use Converse",
			ceiling.Source(), ceiling.Effort, r.To.ModelName())
	}
	return r.Body, nil
}
