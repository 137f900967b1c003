// Package probe asks Bedrock what each routed Claude model accepts, and compares the answers with the policy's facts.
package probe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
	"github.com/outcrop-dev/outcrop/internal/policy/pattern"
)

// spellings are the prefixes under which callers name a model, plainest first.
var spellings = []string{"", "anthropic.", "us.anthropic.", "eu.anthropic.", "apac.anthropic.", "jp.anthropic.", "au.anthropic.", "us-gov.anthropic.", "global.anthropic."}

// Plan is what a probe would ask. Making one sends nothing.
type Plan struct {
	Subjects []Subject
	// Skipped says which targets cannot be probed, and why.
	Skipped []string
	table   *policy.Table
}

// Subject is one model id on one backend.
type Subject struct {
	*policy.Destination
	region string
}

func (s Subject) String() string {
	if s.Target.Backend == "" {
		return s.ModelID() + " in " + s.region
	}
	return fmt.Sprintf("%s in %s (backend %s)", s.ModelID(), s.region, s.Target.Backend)
}

// NewPlan finds the Claude models that a snapshot routes to, or only those that the given names reach.
func NewPlan(snapshot []byte, names []string) (*Plan, error) {
	table, err := policy.Open(snapshot)
	if err != nil {
		return nil, err
	}
	all := &Plan{table: table}
	for i := range table.Routes {
		all.addRoute(&table.Routes[i])
	}
	p := all
	if len(names) > 0 {
		p = &Plan{table: table}
	}
	for _, name := range names {
		if !p.addName(name, all) {
			return nil, fmt.Errorf("no ModelRoute sends %q to a Claude model; give a name that callers use, or a routed base model", name)
		}
	}
	if len(p.Subjects) == 0 {
		return nil, errors.New(strings.Join(append([]string{"no ModelRoute leads to a Claude model, so there is nothing to probe"}, p.Skipped...), "; "))
	}
	slices.SortFunc(p.Subjects, func(a, b Subject) int { return cmp.Compare(a.String(), b.String()) })
	return p, nil
}

// MostRequests is how many requests Run may send.
func (p *Plan) MostRequests() int {
	each := 1 // the baseline
	for _, check := range checks {
		each += check.requests
	}
	return each * len(p.Subjects)
}

func (p *Plan) addRoute(route *policy.Route) {
	known := catalog.Builtin().Names()
	for _, profile := range p.table.Snapshot.Profiles {
		for _, model := range profile.Models {
			if !pattern.IsWild(model) {
				known = append(known, model)
			}
		}
	}
	p.addTargets(route, "")
	for _, listed := range route.Spec.Models {
		if !pattern.IsWild(listed) {
			p.addTargets(route, string(listed))
			continue
		}
		for _, model := range known {
			for _, spelling := range spellings {
				if name := spelling + strings.TrimPrefix(model, "anthropic."); pattern.Matches(listed, name) && p.table.Route(name) == route {
					p.addTargets(route, name)
					break
				}
			}
		}
	}
}

// addName takes a caller's name, or else the base model behind an alias.
func (p *Plan) addName(name string, all *Plan) (found bool) {
	if route := p.table.Route(name); route != nil && name != "" && p.addTargets(route, name) {
		return true
	}
	for _, subject := range all.Subjects {
		if subject.ID.Name() == catalog.ParseID(name).Name() {
			found = true
			p.add(subject)
		}
	}
	return found
}

// addTargets adds the Claude models that a route sends a name to. With no name, only targets with a model resolve.
func (p *Plan) addTargets(route *policy.Route, name string) (found bool) {
	// A tenant's baseModel is only its word, and must not end up in the owner's profiles.
	if route.Problem != "" || route.Tenant != "" {
		return false
	}
	for i := range route.Spec.Targets {
		target := &route.Spec.Targets[i]
		switch to, err := p.table.Resolve(route, target, name, ""); {
		case err != nil:
		case to.ID.IsClaude() && to.Endpoint == v1alpha1.EndpointMantle:
			found = true
			if note := fmt.Sprintf("%s is called on Mantle, and the probe tries only bedrock-runtime", to.ModelName()); !slices.Contains(p.Skipped, note) {
				p.Skipped = append(p.Skipped, note)
			}
		case to.ID.IsClaude():
			found = true
			p.add(Subject{to, p.table.Backends[target.Backend].Region})
		case to.Hidden():
			if note := fmt.Sprintf("target %s of ModelRoute %s needs a baseModel", to.TargetName(), route.Name); !slices.Contains(p.Skipped, note) {
				p.Skipped = append(p.Skipped, note)
			}
		}
	}
	return found
}

func (p *Plan) add(subject Subject) {
	if !slices.ContainsFunc(p.Subjects, func(s Subject) bool { return s.String() == subject.String() }) {
		p.Subjects = append(p.Subjects, subject)
	}
}
