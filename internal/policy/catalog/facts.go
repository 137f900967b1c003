package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Fact is one thing that is known of a model, and how well.
type Fact struct {
	// Path is the fact's field in a ModelProfile, such as thinking.budget.
	Path string
	// Value is as a manifest has it, with a list's items parted by commas.
	Value string
	// Confidence is that of the entry that states the fact. A ModelProfile need not give one.
	Confidence string
	Source     string
}

// statement is the facts of one entry or lesson.
type statement struct {
	facts  *v1alpha1.ModelFacts
	source string
}

// Facts lists what is known of the model, in the order of the paths. It is too slow for the path of a request.
func (m *Model) Facts() []Fact {
	latest := map[string]Fact{}
	for _, s := range m.statements {
		for _, fact := range factsOf(s.facts) {
			fact.Source = s.source
			latest[fact.Path] = fact
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b Fact) int { return strings.Compare(a.Path, b.Path) })
}

// Remarks are the notes of the model's entries.
func (m *Model) Remarks() (notes []string) {
	for _, s := range m.statements {
		if s.facts.Notes != "" {
			notes = append(notes, s.facts.Notes)
		}
	}
	return notes
}

// factsOf takes one entry's facts apart.
func factsOf(stated *v1alpha1.ModelFacts) (facts []Fact) {
	bare := *stated
	bare.Confidence, bare.Notes = "", ""
	text, _ := json.Marshal(&bare, json.OmitZeroStructFields(true)) // plain data always encodes
	var walk func(path string, value gjson.Result)
	walk = func(path string, value gjson.Result) {
		if value.IsObject() {
			for key, inner := range value.ForEach {
				walk(strings.TrimPrefix(path+"."+key.Str, "."), inner)
			}
			return
		}
		var items []string
		for _, item := range value.Array() { // a single value is a list of one
			items = append(items, item.String())
		}
		facts = append(facts, Fact{Path: path, Value: strings.Join(items, ", "), Confidence: stated.Confidence})
	}
	walk("", gjson.ParseBytes(text))
	return facts
}
