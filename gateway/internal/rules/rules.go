// Package rules adapts a request to what its model accepts. Each rule is written once, against the hub's shape,
// touches protocol fields only, and records what it changed.
package rules

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// Apply adapts a request to its destination. Applying it twice changes nothing more.
func Apply(r *hub.Request) error {
	if err := ApplyOptions(r); err != nil {
		return err
	}
	supplyMaxTokens(r)
	if r.To.TakesClaudeFields() {
		budgetToAdaptive(r)
	} else if r.Translation != nil {
		fitOtherFamily(r)
	}
	if r.Translation != nil {
		aliasTools(r)
	}
	return nil
}

// drop removes top-level fields that the model would refuse.
func drop(r *hub.Request, names ...string) {
	for _, name := range names {
		if r.Body.Get(name).Present() {
			r.Changes.Lose(hub.RuleDropped, name, r.To.Source())
		}
		r.Body = r.Body.Delete(name)
	}
}

func routeCause(r *hub.Request) string { return "ModelRoute " + r.To.Route.Name }
