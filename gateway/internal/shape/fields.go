package shape

import (
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// rename pairs the start of a Messages path with the same place in another dialect.
type rename struct{ from, to []catalog.Step }

func renames(pairs ...string) (list []rename) {
	parse := func(text string) []catalog.Step {
		steps, err := catalog.ParsePath(text)
		if err != nil {
			panic(err)
		}
		return steps
	}
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, rename{parse(pair[0]), parse(pair[1])})
	}
	return list
}

// removeFields takes out the fields that the model refuses. A path counts as it stands, and also as a Messages path.
// The rules have applied the second meaning to a translated request, and both to the Messages dialect.
func (p *pass) removeFields() {
	if p.layout == &messagesLayout {
		return
	}
	for _, gate := range p.r.To.Model.Gates {
		// A profile must not be able to take a route's guardrail off.
		if len(gate.Betas) > 0 || gate.Path[0].Name == "guardrailConfig" {
			continue
		}
		var removed Removal
		body := removed.Without(p.body, gate.Path)
		if p.layout == &converseLayout {
			body = removed.within(body, additionalFields, gate.Path)
		}
		if p.r.Translation == nil {
			body = p.withoutRenamed(&removed, body, gate.Path)
		}
		switch {
		case body.Same(p.body):
		case removed.Meaningful:
			p.lose(hub.RuleDropped, gate.Field)
		default:
			p.byModel(hub.RuleDropped, gate.Field)
		}
		p.body = body
	}
}

func (p *pass) withoutRenamed(removed *Removal, body j.Value, steps []catalog.Step) j.Value {
	for _, name := range p.renames {
		if len(steps) >= len(name.from) && slices.Equal(steps[:len(name.from)], name.from) {
			renamed := append(make([]catalog.Step, 0, 8), name.to...)
			return removed.Without(body, append(renamed, steps[len(name.from):]...))
		}
	}
	return body
}

// Removal takes fields out by their path.
type Removal struct {
	// Meaningful is set if something that was taken out asked for something, which null and false do not.
	Meaningful bool
}

func (m *Removal) within(object j.Value, name string, steps []catalog.Step) j.Value {
	before := object.Get(name)
	if after := m.Without(before, steps); !after.Same(before) {
		return object.Set(name, after.OmitEmpty())
	}
	return object
}

// Without removes what a path points at, and any object or list that this leaves empty.
func (m *Removal) Without(object j.Value, steps []catalog.Step) j.Value {
	step, rest := steps[0], steps[1:]
	before := object.Get(step.Name)
	if !before.Exists() || step.Equals != "" && before.Text() != step.Equals {
		return object
	}
	inside := func(value j.Value) j.Value {
		if len(rest) == 0 {
			m.Meaningful = m.Meaningful || value.Present() && (value.Kind() != j.KindBool || value.True())
			return j.Value{}
		}
		if after := m.Without(value, rest); !after.Same(value) {
			return after.OmitEmpty()
		}
		return value
	}
	var after j.Value
	if step.Each {
		after = before.Map(func(_ int, item j.Value) j.Value {
			if step.Type != "" && !strings.HasPrefix(item.Type(), step.Type) {
				return item
			}
			return inside(item)
		})
	} else {
		after = inside(before)
	}
	if after.Same(before) {
		return object
	}
	return object.Set(step.Name, after.OmitEmpty())
}
