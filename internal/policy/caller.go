package policy

import (
	"strings"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/pattern"
)

// Caller is whoever sent a request, and what they may use. Only a Table makes one, and a nil Caller may use nothing.
type Caller struct {
	// Name is what logs, metrics and traces show. It is empty for an anonymous caller.
	Name string
	// Tenant is the namespace that admitted the caller, unless that is the gateway's own.
	Tenant string
	// Secret is the credential that the caller sent. It encrypts the ids of their stored responses.
	Secret string
	// MaxConcurrentRequests applies on each pod. Zero means no cap.
	MaxConcurrentRequests int32

	table *Table
	// models narrows the names that the caller may use. Empty means all that its routes serve.
	models []v1alpha1.ModelPattern
	// everyRoute is set if the caller may also use the routes of namespaces other than its own.
	everyRoute bool
}

// CallerWith is the holder of a key.
func (t *Table) CallerWith(key *Key, secret string) *Caller {
	return &Caller{
		Name: key.Name, Tenant: key.Tenant, Secret: secret, MaxConcurrentRequests: key.MaxConcurrentRequests,
		table: t, models: key.Models, everyRoute: key.Tenant == "",
	}
}

// Anonymous is a caller with no known credential, or nil if the gateway takes none. It reaches only the routes of the
// gateway's own namespace, since no tenant has agreed to be open to everyone.
func (t *Table) Anonymous() *Caller {
	if !t.AllowAnonymous {
		return nil
	}
	return &Caller{table: t}
}

// Reviewer may use every route. It is for dry runs, which send nothing.
func (t *Table) Reviewer() *Caller { return &Caller{table: t, everyRoute: true} }

// Allows reports whether the caller may use a model name.
func (c *Caller) Allows(model string) bool {
	if c == nil {
		return false
	}
	if !c.everyRoute {
		if route := c.table.Route(model); route == nil || route.Tenant != c.Tenant {
			return false
		}
	}
	return len(c.models) == 0 || pattern.MatchesAny(c.models, strings.ToLower(model))
}
