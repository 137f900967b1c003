package policy

import (
	"cmp"
	"strings"
	"time"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Expired reports whether the key has stopped working.
func (k *Key) Expired(now time.Time) bool { return !k.ExpiresAt.IsZero() && !now.Before(k.ExpiresAt) }

func (g *gateway) addKey(object *v1alpha1.ClientKey, tenant string) *problem {
	key := Key{
		Name: keyOf(object), Tenant: tenant, SHA256: strings.ToLower(object.Spec.SHA256),
		Models: lowered(object.Spec.Models), MaxConcurrentRequests: object.Spec.MaxConcurrentRequests,
	}
	if object.Spec.ExpiresAt != nil {
		key.ExpiresAt = object.Spec.ExpiresAt.UTC()
		// A zone can push a time into a year that cannot be encoded, which would hold up the whole snapshot.
		if year := key.ExpiresAt.Year(); year < 1970 || year > 9999 {
			return problemf(ReasonInvalid, "spec.expiresAt", "the year in UTC must be from 1970 to 9999; remove the field for a key that does not expire")
		}
	}
	// Tenants do not compete for a digest, or one could disable another's key by copying it.
	owner := cmp.Or(g.keyOwners[scoped{"", key.SHA256}], g.keyOwners[scoped{tenant, key.SHA256}])
	if owner != (holder{}) {
		return problemf(ReasonConflicted, "spec.sha256",
			"%s has the same digest; make another key with \"outcrop key new\", or delete one of the two", owner.shownTo(tenant, "ClientKey"))
	}
	g.keyOwners[scoped{tenant, key.SHA256}] = holder{tenant, key.Name}
	g.snapshot.Keys = append(g.snapshot.Keys, key)
	return nil
}
