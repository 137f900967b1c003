package catalog

import (
	"sync"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Covers reports whether facts with a scope hold where a request goes. A part that the scope leaves out holds anywhere.
func Covers(scope, place v1alpha1.FactScope) bool {
	return (scope.Provider == "" || scope.Provider == place.Provider) &&
		(scope.Protocol == "" || scope.Protocol == place.Protocol) &&
		(scope.Endpoint == "" || scope.Endpoint == place.Endpoint)
}

// places holds one model's facts at each place, each merged when first asked for.
type places struct {
	// entries are all that apply to the model, in rising order of authority.
	entries []*Entry
	merged  sync.Map
}

func (p *places) at(place v1alpha1.FactScope) *Model {
	if model, found := p.merged.Load(place); found {
		return model.(*Model)
	}
	model := &Model{Source: builtinSource}
	for _, entry := range p.entries {
		if Covers(entry.Scope, place) {
			model = model.withEntry(entry)
		}
	}
	model.places = p
	first, _ := p.merged.LoadOrStore(place, model)
	return first.(*Model)
}

// At is what the policy knows of the model at one provider, protocol and endpoint.
func (m *Model) At(place v1alpha1.FactScope) *Model {
	if m.places == nil {
		return m
	}
	if there := m.places.at(place); there != m.unlearned {
		return there
	}
	return m // with what was learned there
}
