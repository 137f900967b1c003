package learn

import "github.com/outcrop-dev/outcrop/api/v1alpha1"

type facts = v1alpha1.ModelFacts

// Kind names a fact that can be learned, by its path in a ModelProfile.
type Kind string

const (
	budget   Kind = "thinking.budget"
	adaptive Kind = "thinking.adaptive"
	disabled Kind = "thinking.disabled"
	effort   Kind = "effortLevels"
	sampling Kind = "sampling"
	betas    Kind = "betas"
)

// Kinds is every Kind.
var Kinds = []Kind{budget, adaptive, disabled, effort, sampling, betas}

// pick returns the one fact of this kind, if it is known. Betas are picked by name instead.
func (k Kind) pick(from *facts) (one facts, known bool) {
	switch k {
	case budget:
		one.Thinking.Budget = from.Thinking.Budget
	case adaptive:
		one.Thinking.Adaptive = from.Thinking.Adaptive
	case disabled:
		one.Thinking.Disabled = from.Thinking.Disabled
	case effort:
		one.EffortLevels = from.EffortLevels
	case sampling:
		one.Sampling = from.Sampling
	}
	return one, one.Thinking != v1alpha1.ThinkingFacts{} || one.EffortLevels != nil || one.Sampling != ""
}

// implied are the facts that usually come with a Claude model's stated one.
func implied(stated *facts) (likely facts) {
	switch {
	case stated.Thinking.Budget != "", stated.Thinking.Disabled != "", stated.Sampling != "":
		likely.Thinking.Budget, likely.Sampling = v1alpha1.Refused, "None"
	case stated.Thinking.Adaptive != "", stated.EffortLevels != nil && len(stated.EffortLevels) == 0:
		likely.Thinking.Adaptive, likely.EffortLevels = v1alpha1.Refused, []string{}
	}
	return likely
}
