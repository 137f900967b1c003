package probe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// fact is one thing about a model, with its values as text. The empty value means unknown.
type fact struct {
	name string
	get  func(*catalog.Model) string
	// set writes a value into a profile that will lie over the known facts.
	set func(profile *v1alpha1.ModelFacts, known *catalog.Model, value string)
	// doubt, if it returns a reason, keeps a value out of the profile.
	doubt func(known *catalog.Model, value string) string
}

var (
	budgetFact   = textFact("thinking.budget", func(f *v1alpha1.ModelFacts) *v1alpha1.Support { return &f.Thinking.Budget })
	adaptiveFact = textFact("thinking.adaptive", func(f *v1alpha1.ModelFacts) *v1alpha1.Support { return &f.Thinking.Adaptive })
	disabledFact = textFact("thinking.disabled", func(f *v1alpha1.ModelFacts) *string { return &f.Thinking.Disabled })
	samplingFact = textFact("sampling", func(f *v1alpha1.ModelFacts) *string { return &f.Sampling })
	systemFact   = textFact("systemMessages", func(f *v1alpha1.ModelFacts) *v1alpha1.Support { return &f.SystemMessages })
)

func textFact[T ~string](name string, field func(*v1alpha1.ModelFacts) *T) fact {
	return fact{
		name: name,
		get:  func(m *catalog.Model) string { return string(*field(&m.ModelFacts)) },
		set:  func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) { *field(f) = T(value) },
	}
}

func supportOf(takes bool) string {
	if takes {
		return accepted
	}
	return refused
}

// listOf writes the probed levels in one order, so that equal sets compare equal.
func listOf(levels []string) string {
	return "[" + strings.Join(slices.DeleteFunc(slices.Clone(effortLevels), func(level string) bool { return !slices.Contains(levels, level) }), " ") + "]"
}

var effortFact = fact{
	name: "effortLevels",
	get: func(m *catalog.Model) string {
		if m.EffortLevels == nil {
			return ""
		}
		return listOf(m.EffortLevels)
	},
	set: func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) {
		f.EffortLevels = strings.Fields(strings.Trim(value, "[]"))
	},
}

const effortField = "output_config.effort"

var effortBetaFact = fact{
	name: "effort only with beta " + effortBeta,
	get: func(m *catalog.Model) string {
		if beta, _ := m.Beta(effortBeta); slices.Contains(beta.Fields, effortField) {
			return string(beta.Support)
		}
		return ""
	},
	set: func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) {
		f.Betas[effortBeta] = v1alpha1.BetaFacts{Support: v1alpha1.Support(value), Fields: []string{effortField}}
	},
}

var outputFact = fact{
	name: "maxOutputTokens",
	get: func(m *catalog.Model) string {
		if m.MaxOutputTokens == 0 {
			return ""
		}
		return strconv.Itoa(int(m.MaxOutputTokens))
	},
	set: func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) {
		limit, _ := strconv.ParseInt(value, 10, 32) // outputLimit takes nine digits at most
		f.MaxOutputTokens = int32(limit)
	},
}

var converseFact = fact{
	name: "Converse",
	get: func(m *catalog.Model) string {
		return supportOf(slices.Contains(m.Protocols, v1alpha1.ProtocolConverse))
	},
	set: func(f *v1alpha1.ModelFacts, known *catalog.Model, value string) {
		f.Protocols = slices.DeleteFunc(slices.Clone(known.Protocols), func(p v1alpha1.Protocol) bool { return p == v1alpha1.ProtocolConverse })
		if value == accepted {
			f.Protocols = append(f.Protocols, v1alpha1.ProtocolConverse)
		} else if len(f.Protocols) == 0 {
			f.Protocols = append(f.Protocols, v1alpha1.ProtocolInvokeModel) // the baseline went by it
		}
	},
}

// counterFact is about bedrock-runtime alone, so a refusal agrees with a counter on Mantle.
var counterFact = fact{
	name: "CountTokens",
	get: func(m *catalog.Model) string {
		if m.TokenCounter == "" {
			return ""
		}
		return supportOf(m.TokenCounter == "Runtime")
	},
	set: func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) {
		if f.TokenCounter = "None"; value == accepted {
			f.TokenCounter = "Runtime"
		}
	},
}

func betaFact(name string) fact {
	return fact{
		name: "beta " + name,
		get: func(m *catalog.Model) string {
			beta, _ := m.Beta(name)
			return string(beta.Support)
		},
		set: func(f *v1alpha1.ModelFacts, _ *catalog.Model, value string) {
			f.Betas[name] = v1alpha1.BetaFacts{Support: v1alpha1.Support(value)}
		},
		// An Accepted beta lets its fields through, and a model can take the flag yet refuse those.
		doubt: func(m *catalog.Model, value string) string {
			if beta, _ := m.Beta(name); value == accepted && len(beta.Fields) > 0 {
				return "only the flag was tried, not its fields"
			}
			return ""
		},
	}
}
