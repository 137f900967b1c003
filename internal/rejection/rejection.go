// Package rejection reads what Bedrock's 400 texts say about a model.
package rejection

import (
	"regexp"
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

const conversePrefix = "The model returned the following errors: "

// Errors quote callers' field names and values, so a text counts only from the start of a message. One that has the
// form "path: reason" must be the whole message, since a caller can name a field anything.
var (
	levelList = regexp.MustCompile(`^This model does not support effort level '[a-z]+'\. Supported levels: ([a-z]+(?:, [a-z]+)*)\.$`)

	texts = []struct {
		pattern *regexp.Regexp
		facts   v1alpha1.ModelFacts
	}{
		{sentence(`"thinking\.type\.enabled" is not supported for this model\.`), thinking(v1alpha1.ThinkingFacts{Budget: v1alpha1.Refused})},
		{sentence(`adaptive thinking is not supported on this model\.?`), thinking(v1alpha1.ThinkingFacts{Adaptive: v1alpha1.Refused})},
		{sentence(`"thinking\.type\.disabled" is not supported for this model\.`), thinking(v1alpha1.ThinkingFacts{Disabled: "Refused"})},
		{
			sentence(`To turn thinking off on this model, send "thinking": \{"type": "between_tools"\} instead of \{"type": "disabled"\}\.`),
			thinking(v1alpha1.ThinkingFacts{Disabled: "BetweenTools"}),
		},
		{
			sentence(`output_config\.effort '(?:xhigh|max)' is not supported when thinking is disabled on this model\.`),
			thinking(v1alpha1.ThinkingFacts{Disabled: "UpToHighEffort"}),
		},
		{sentence(`This model does not support the effort parameter\.`), v1alpha1.ModelFacts{EffortLevels: []string{}}},
		{regexp.MustCompile(`^output_config\.effort: Extra inputs are not permitted$`), v1alpha1.ModelFacts{EffortLevels: []string{}}},
		{sentence("`(?:temperature|top_p|top_k)` is deprecated for this model\\."), v1alpha1.ModelFacts{Sampling: "None"}},
	}
)

// sentence matches an opening sentence, and any advice after it.
func sentence(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^` + pattern + `(?:$| [A-Z])`)
}

func thinking(facts v1alpha1.ThinkingFacts) v1alpha1.ModelFacts {
	return v1alpha1.ModelFacts{Thinking: facts}
}

// Facts returns the one fact that a rejection states. Complaints about a pair of samplers, or a sampler together with
// thinking, state none.
func Facts(message string) (v1alpha1.ModelFacts, bool) {
	message = bare(message)
	if strings.Contains(message, "Extra inputs") && !strings.HasPrefix(message, "output_config.effort: ") {
		return v1alpha1.ModelFacts{}, false // a caller's field, named like a rejection
	}
	for _, text := range texts {
		if text.pattern.MatchString(message) {
			return text.facts, true
		}
	}
	if match := levelList.FindStringSubmatch(message); match != nil {
		named := strings.Split(match[1], ", ")
		known := slices.DeleteFunc(slices.Clone(catalog.EffortScale), func(level string) bool { return !slices.Contains(named, level) })
		if len(known) > 0 {
			return v1alpha1.ModelFacts{EffortLevels: known}, true
		}
	}
	return v1alpha1.ModelFacts{}, false
}

// IsInvalidBeta reports whether Bedrock refused one of the request's betas. It never says which.
func IsInvalidBeta(message string) bool {
	return strings.TrimSuffix(bare(message), ".") == "invalid beta flag"
}

func bare(message string) string {
	return strings.TrimPrefix(strings.TrimSpace(message), conversePrefix)
}
