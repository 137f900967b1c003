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

// learnedBy is what any pod has learned, in order of model and scope.
func learnedBy(pods fleet, gateway types.NamespacedName, profiles []policy.Profile) (learned []v1alpha1.LearnedModel) {
	var reports []policy.Learned
	for _, pod := range pods.serving {
		reports = append(reports, pod.learned...)
	}
	slices.SortStableFunc(reports, policy.CompareLearned)
	var union []policy.Learned
	for _, report := range reports {
		switch last := len(union) - 1; {
		case report.Model == "" || len(report.Model) > maxModelName:
		case last >= 0 && policy.CompareLearned(union[last], report) == 0:
			union[last].Facts = joinFacts(union[last].Facts, report.Facts)
		default:
			union = append(union, report)
		}
	}
	for _, joined := range union[:min(len(union), maxLearnedModels)] {
		text, _ := json.Marshal(joined.Facts, json.OmitZeroStructFields(true)) // plain data always encodes
		entry := v1alpha1.LearnedModel{Model: joined.Model, Scope: joined.Scope, Summary: clip(strings.Join(leaves("", text), factSeparator), maxSummary)}
		entry.Profile, entry.Advice = howToKeep(gateway, joined, profiles)
		learned = append(learned, entry)
	}
	return learned
}

// joinFacts keeps the lower limit on output, and only the effort levels that neither side has seen refused.
func joinFacts(a, b v1alpha1.ModelFacts) v1alpha1.ModelFacts {
	joined := (&catalog.Model{ModelFacts: a}).With(&b, "").ModelFacts
	if a.EffortLevels != nil {
		joined.EffortLevels = slices.DeleteFunc(joined.EffortLevels, func(level string) bool { return !slices.Contains(a.EffortLevels, level) })
	}
	if a.MaxOutputTokens > 0 {
		joined.MaxOutputTokens = min(joined.MaxOutputTokens, a.MaxOutputTokens)
	}
	return joined
}

func howToKeep(gateway types.NamespacedName, learned policy.Learned, profiles []policy.Profile) (profile, advice string) {
	if catalog.ParseID(learned.Model).ARN != "" {
		return "", "Set baseModel on the route's target to the model that this ARN stands for"
	}
	if profile = learned.ProfileYAML(gateway); len(profile) > maxProfile {
		return "", "The facts are too many to show; GET /policy on a pod's admin port lists them"
	}
	// A second profile for the model and scope would lose to the first.
	if i := slices.IndexFunc(profiles, func(p policy.Profile) bool {
		return p.Scope == learned.Scope && slices.Contains(p.Models, learned.Model)
	}); i >= 0 {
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
	if i := slices.IndexFunc(before, func(l v1alpha1.LearnedModel) bool { return l.Model == now.Model && l.Scope == now.Scope }); i >= 0 {
		known = strings.Split(before[i].Summary, factSeparator)
	}
	return without(strings.Split(now.Summary, factSeparator), known)
}

func without(lines, known []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" || slices.Contains(known, line) })
}
