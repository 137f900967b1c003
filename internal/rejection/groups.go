package rejection

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// leastRoom is the shortest reply worth asking for. With less room, the caller is better told that the prompt is too long.
const leastRoom = 1024

// groups are the named groups of one match. The Rejection type says what each means.
type groups struct {
	expression *regexp.Regexp
	match      []string
}

func statesFact(group string) bool {
	return slices.Contains([]string{
		"maxOutputTokens", "minOutputTokens", "maxCacheMarkers", "contextTokens", "effortLevels", "keywords", "enforcedKeywords", "betas", "field",
	}, group)
}

func (g groups) text(name string) string {
	if i := g.expression.SubexpIndex(name); i >= 0 {
		return g.match[i]
	}
	return ""
}

// number is 0 unless the group holds a positive one.
func (g groups) number(name string) int32 {
	n, err := strconv.ParseInt(strings.ReplaceAll(g.text(name), ",", ""), 10, 32)
	if err != nil {
		return 0
	}
	return int32(max(n, 0))
}

var listItem = regexp.MustCompile(`[\w.-]+`)

func (g groups) list(name string) []string { return listItem.FindAllString(g.text(name), -1) }

// among gives those of the allowed words that a group lists. Any other may be a caller's.
func (g groups) among(name string, allowed []string) []string {
	listed := g.list(name)
	return slices.DeleteFunc(slices.Clone(allowed), func(word string) bool { return !slices.Contains(listed, word) })
}

func findingsOf(rejection *v1alpha1.Rejection, g groups) (findings []Finding) {
	stated := Finding{Facts: *rejection.Facts.DeepCopy(), Once: rejection.Once}
	facts := &stated.Facts
	facts.MaxOutputTokens = cmp.Or(g.number("maxOutputTokens"), facts.MaxOutputTokens)
	facts.MinOutputTokens = cmp.Or(g.number("minOutputTokens"), facts.MinOutputTokens)
	facts.CacheMarkers.Max = cmp.Or(g.number("maxCacheMarkers"), facts.CacheMarkers.Max)
	if prompt := g.number("promptTokens"); prompt > 0 && g.number("contextTokens")-prompt >= leastRoom {
		facts.MaxOutputTokens, stated.Once = g.number("contextTokens")-prompt, true
	}
	if levels := g.among("effortLevels", catalog.EffortScale); len(levels) > 0 {
		facts.EffortLevels = levels
	}
	keywords := catalog.BuiltinHints().Keywords
	facts.Schemas.Keywords = refuse(facts.Schemas.Keywords, g.among("keywords", keywords)...)
	facts.Schemas.EnforcedKeywords = refuse(facts.Schemas.EnforcedKeywords, g.among("enforcedKeywords", keywords)...)
	if !isZero(facts) {
		findings = append(findings, stated)
	}
	if g.expression.SubexpIndex("betas") >= 0 {
		findings = append(findings, Finding{RefusesBetas: true, Betas: g.list("betas"), Once: rejection.Once})
	}
	if field := g.text("field"); field != "" {
		findings = append(findings, hintsNamed(fieldPath(g.text("parent"), field), rejection.Once)...)
	}
	return findings
}

func refuse(known map[string]v1alpha1.Support, names ...string) map[string]v1alpha1.Support {
	if known == nil && len(names) > 0 {
		known = map[string]v1alpha1.Support{}
	}
	for _, name := range names {
		known[name] = v1alpha1.Refused
	}
	return known
}

var index = regexp.MustCompile(`\.\d+\b|\[\d+\]`)

// fieldPath writes /tools/0 and strict, tools.0.strict or tools[0].strict as tools[].strict.
func fieldPath(parent, field string) string {
	path := strings.TrimLeft(strings.ReplaceAll(parent+"."+field, "/", "."), ".")
	return strings.TrimPrefix(index.ReplaceAllString(path, "[]"), "additionalModelRequestFields.")
}

func hintsNamed(path string, once bool) (findings []Finding) {
	for _, hint := range catalog.BuiltinHints().Fields {
		if !hint.Named(path) {
			continue
		}
		finding := Finding{Facts: hint.Facts, Once: once || hint.Once, UnlessBeta: hint.Beta, PinnedBy: []string{hint.PinnedBy}}
		for _, field := range hint.Fields {
			finding.PinnedBy = append(finding.PinnedBy, "fields."+field)
		}
		if !isZero(&hint.Facts) {
			findings = append(findings, finding)
		}
		for _, field := range hint.Fields {
			finding.Facts = v1alpha1.ModelFacts{Fields: refuse(nil, field)}
			findings = append(findings, finding)
		}
	}
	return findings
}
