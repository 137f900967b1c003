package controllers

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// These keep a gateway far below the size of object that the API server stores.
const (
	maxLearnedModels = 32
	maxModelName     = 2048
	maxSummary       = 1024
	maxProfile       = 8192
)

const factSeparator = "; "

// learnedBy is what any pod has learned, in order of model.
func learnedBy(pods fleet, gateway types.NamespacedName, profiles []policy.Profile) (learned []v1alpha1.LearnedModel) {
	union := map[string]v1alpha1.ModelFacts{}
	for _, pod := range pods.serving {
		for _, report := range pod.learned {
			if report.Model != "" && len(report.Model) <= maxModelName {
				union[report.Model] = joinFacts(union[report.Model], report.Facts)
			}
		}
	}
	models := slices.Sorted(maps.Keys(union))
	for _, model := range models[:min(len(models), maxLearnedModels)] {
		text, _ := json.Marshal(union[model], json.OmitZeroStructFields(true)) // plain data always encodes
		entry := v1alpha1.LearnedModel{Model: model, Summary: clip(strings.Join(leaves("", text), factSeparator), maxSummary)}
		entry.Profile, entry.Advice = howToKeep(gateway, model, union[model], profiles)
		learned = append(learned, entry)
	}
	return learned
}

// joinFacts keeps only the effort levels that neither side has seen refused.
func joinFacts(a, b v1alpha1.ModelFacts) v1alpha1.ModelFacts {
	joined := (&catalog.Model{ModelFacts: a}).With(&b, "").ModelFacts
	if a.EffortLevels != nil {
		joined.EffortLevels = slices.DeleteFunc(joined.EffortLevels, func(level string) bool { return !slices.Contains(a.EffortLevels, level) })
	}
	return joined
}

func howToKeep(gateway types.NamespacedName, model string, facts v1alpha1.ModelFacts, profiles []policy.Profile) (profile, advice string) {
	if catalog.ParseID(model).ARN != "" {
		return "", "Set baseModel on the route's target to the model that this ARN stands for"
	}
	if profile = policy.ProfileYAML(gateway, model, facts); len(profile) > maxProfile {
		return "", "The facts are too many to show; GET /policy on a pod's admin port lists them"
	}
	// A second profile for the model would lose to the first.
	if i := slices.IndexFunc(profiles, func(p policy.Profile) bool { return slices.Contains(p.Models, model) }); i >= 0 {
		return profile, "Add the facts of the profile in status.learned to " + profiles[i].Source + ", which already lists this model"
	}
	return profile, "Commit the profile in status.learned, as pods forget what they learn"
}

// leaves lists the values in a JSON object as path=value, in order of path.
func leaves(path string, value jsontext.Value) (lines []string) {
	var members map[string]jsontext.Value
	if json.Unmarshal(value, &members) != nil {
		return []string{path[1:] + "=" + strings.ReplaceAll(string(value), `"`, "")}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		lines = append(lines, leaves(path+"."+name, members[name])...)
	}
	return lines
}

// newFacts are those of a model that an earlier status did not show.
func newFacts(before []v1alpha1.LearnedModel, now v1alpha1.LearnedModel) []string {
	var known []string
	if i := slices.IndexFunc(before, func(l v1alpha1.LearnedModel) bool { return l.Model == now.Model }); i >= 0 {
		known = strings.Split(before[i].Summary, factSeparator)
	}
	return without(strings.Split(now.Summary, factSeparator), known)
}

func without(lines, known []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" || slices.Contains(known, line) })
}
