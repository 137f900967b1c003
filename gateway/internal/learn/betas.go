package learn

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// betaRemedies suspects the unknown betas first, and then also those that the built-in catalogue accepts. One that
// unlocks fields is never suspected, since they would go with it, and may be tools or content.
func betaRemedies(to *policy.Destination, sent, named []string) (remedies []Remedy) {
	// Betas belong to the Messages dialect, so this is what holds for an ARN that hides its model.
	usual := catalog.Builtin().Lookup(catalog.ParseID("claude-"))
	var unknown, suspects []string
	for _, name := range slices.Sorted(slices.Values(sent)) {
		facts, known := to.Model.Beta(name)
		if !known {
			facts, _ = usual.Beta(name)
			known = facts.Support == v1alpha1.Accepted
		}
		if len(named) > 0 && !slices.Contains(named, name) || known && len(facts.Fields) > 0 || pinsBeta(to.Model, name) {
			continue
		}
		name = strings.Clone(name) // it outlives the request's body
		suspects = append(suspects, name)
		if !known {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		remedies = append(remedies, Remedy{refusedBetas(unknown)})
	}
	if len(suspects) > len(unknown) {
		remedies = append(remedies, Remedy{refusedBetas(suspects)})
	}
	return remedies
}

func pinsBeta(model *catalog.Model, name string) bool {
	_, stated := (&catalog.Model{ModelFacts: model.Unlearned().Stated}).Beta(name)
	return stated
}

func refusedBetas(names []string) *Lesson {
	l := &Lesson{fact: fact{Kind: betas}, betas: names, facts: facts{Betas: map[string]v1alpha1.BetaFacts{}}}
	for _, name := range names {
		l.facts.Betas[name] = v1alpha1.BetaFacts{Support: v1alpha1.Refused}
	}
	return l
}
