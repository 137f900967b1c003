package learn

import (
	"maps"
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// Open returns the lessons that a policy does not state yet. Of several betas refused together, none is a fact.
// Tenants' lessons are left out, or the gateway's owner would be advised to commit them for everyone.
func (s *Store) Open(table *policy.Table) (open []*Lesson) {
	for _, l := range slices.Concat(s.own.models.live(), s.own.betas.live()) {
		if to := l.destination(table); len(l.betas) <= 1 && to != nil && l.fills(to) {
			open = append(open, l)
		}
	}
	return open
}

// destination finds the lesson's model under a policy: by the name that it was learned under, or else by its own.
func (l *Lesson) destination(table *policy.Table) *policy.Destination {
	for _, name := range []string{l.askedAs, l.Model} {
		route := table.Route(name)
		if route == nil || route.Problem != "" || route.Tenant != "" {
			continue
		}
		for i := range route.Spec.Targets {
			if to, err := table.Resolve(route, &route.Spec.Targets[i], name, ""); err == nil && modelOf(to) == l.Model {
				return to
			}
		}
	}
	return nil
}

// Report joins lessons by model.
func Report(lessons []*Lesson) (report []policy.Learned) {
	joined := map[string]*catalog.Model{}
	for _, l := range lessons {
		if joined[l.Model] == nil {
			joined[l.Model] = &catalog.Model{}
		}
		joined[l.Model] = joined[l.Model].With(&l.facts, "")
	}
	for _, model := range slices.Sorted(maps.Keys(joined)) {
		report = append(report, policy.Learned{Model: model, Facts: joined[model].ModelFacts})
	}
	return report
}

// Restore remembers what another gateway reported.
func (s *Store) Restore(report []policy.Learned) {
	for _, learned := range report {
		for _, l := range split(learned.Model, &learned.Facts) {
			s.Remember(l, learned.Model)
		}
		for _, name := range slices.Sorted(maps.Keys(learned.Facts.Betas)) {
			if learned.Facts.Betas[name].Support == v1alpha1.Refused {
				s.Remember(refusedBetas(learned.Model, "", []string{name}), learned.Model)
			}
		}
	}
}
