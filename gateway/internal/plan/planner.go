package plan

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/learn"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// FindRoute returns the route that serves a model name to a key. A route that cannot serve comes with an error.
func FindRoute(table *policy.Table, key *policy.Key, model string) (*policy.Route, error) {
	route := table.Route(model)
	switch {
	case route == nil:
		return nil, hub.Errorf(http.StatusNotFound, "model: no ModelRoute serves %q. GET /v1/models lists the names that you can use.", model)
	case !key.Allows(model):
		return nil, hub.Errorf(http.StatusForbidden, "model: this client key may not use %q.", model)
	case route.Problem != "":
		return route, hub.Invalid("model: ModelRoute %s, which has the name %q, is not accepted: %s", route.Name, model, route.Problem)
	}
	return route, nil
}

// Planner plans one call for the targets of its route. Live traffic and dry runs both go through it.
type Planner struct {
	Table *policy.Table
	Route *policy.Route
	Call  *hub.Call
	// Lessons may be nil.
	Lessons *learn.Store
}

// First plans for the first target that can carry the call whole, or else with a downgrade. If none can, the error is
// the first one's.
func (p *Planner) First() (*Plan, error) {
	var (
		downgraded *Plan
		first      error
	)
	for i := range p.Route.Spec.Targets {
		planned, err := p.plan(&p.Route.Spec.Targets[i])
		switch {
		case err != nil:
			first = cmp.Or(first, err)
		case planned.Downgraded:
			downgraded = cmp.Or(downgraded, planned)
		default:
			return planned, nil
		}
	}
	if downgraded != nil {
		return downgraded, nil
	}
	return nil, first
}

func (p *Planner) plan(target *v1alpha1.Target) (*Plan, error) {
	wished, err := wishedProtocol(p.Call.Header)
	if err != nil {
		return nil, err
	}
	to, err := p.Table.Resolve(p.Route, target, p.Call.Model, wished)
	switch {
	case errors.Is(err, policy.ErrNotAModel):
		return nil, hub.Errorf(http.StatusNotFound, "model: %v", err)
	case err != nil:
		return nil, hub.Invalid("%v", err)
	}
	var changes hub.Changes
	if wished != "" && to.Protocol != wished {
		changes.Add(hub.RuleProtocol, string(to.Protocol), "claudeProtocol of ModelGateway "+p.Table.Gateway)
	}
	return p.buildInformed(to, changes)
}

func wishedProtocol(header http.Header) (v1alpha1.Protocol, error) {
	name := header.Get("X-Outcrop-Protocol")
	if name == "" || strings.EqualFold(name, string(v1alpha1.ProtocolAuto)) {
		return "", nil
	}
	for protocol := range protocols {
		if strings.EqualFold(name, string(protocol)) {
			return protocol, nil
		}
	}
	return "", hub.Invalid("X-Outcrop-Protocol: %.40q is not one of %v", name, slices.Sorted(maps.Keys(protocols)))
}
