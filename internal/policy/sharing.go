package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/pattern"
)

// A tenant is a namespace other than the gateway's own. Wherever one is named, the empty name is the gateway's own.

// GatewayOf is the gateway that an object in the given namespace refers to.
func GatewayOf(namespace string, ref v1alpha1.GatewayReference) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

func tenantOf(object metav1.Object, ref v1alpha1.GatewayReference) string {
	if ref.Namespace == "" || ref.Namespace == object.GetNamespace() {
		return ""
	}
	return object.GetNamespace()
}

// scoped is a name that each tenant can hold for itself.
type scoped struct{ tenant, name string }

// holder is the object that won a claim which all namespaces compete for.
type holder struct{ tenant, name string }

// shownTo keeps the names of one namespace's objects out of another's status.
func (h holder) shownTo(tenant, kind string) string {
	if h.tenant != tenant {
		return "a " + kind + " of another namespace"
	}
	return kind + " " + h.name
}

// sharing is what a gateway consents to.
type sharing struct {
	grants map[string]*v1alpha1.Grant
	// prefixes gives each granted prefix, in lower case, to one tenant.
	prefixes map[string]string
}

func compileSharing(object *v1alpha1.ModelGateway) sharing {
	s := sharing{map[string]*v1alpha1.Grant{}, map[string]string{}}
	for i, grant := range object.Spec.SharedWith {
		s.grants[grant.Namespace] = &object.Spec.SharedWith[i]
		for _, prefix := range lowered(grant.ModelPrefixes) {
			// Two tenants under one prefix could take each other's names by being more exact.
			s.prefixes[string(prefix)] = cmp.Or(s.prefixes[string(prefix)], grant.Namespace)
		}
	}
	return s
}

func (s sharing) admits(tenant string) bool { return tenant == "" || s.grants[tenant] != nil }

// notFound reads the same for a missing gateway as for one that does not consent, so that it reveals neither.
func notFound(gateway types.NamespacedName, tenant string) *problem {
	if tenant == "" {
		return problemf(ReasonGatewayNotFound, "spec.gatewayRef", "ModelGateway %s does not exist; create it, or correct spec.gatewayRef", gateway)
	}
	return problemf(ReasonGatewayNotFound, "spec.gatewayRef",
		"ModelGateway %s does not exist or is not shared with namespace %s; ask its owner for an entry in spec.sharedWith, or correct spec.gatewayRef",
		gateway, tenant)
}

// prefixOf is the longest granted prefix of a name, or empty.
func (s sharing) prefixOf(name string) (longest string) {
	for prefix := range s.prefixes {
		if len(prefix) > len(longest) && strings.HasPrefix(name, prefix) {
			longest = prefix
		}
	}
	return longest
}

// checkName takes the name or pattern at an index of a route's models, in lower case.
func (s sharing) checkName(tenant string, index int, model v1alpha1.ModelPattern) *problem {
	if tenant == "" {
		return nil
	}
	stem, wild := pattern.Split(model)
	own, trespasses := s.prefixes[s.prefixOf(stem)] == tenant, false
	for prefix, holder := range s.prefixes {
		trespasses = trespasses || wild && holder != tenant && strings.HasPrefix(prefix, stem)
	}
	if own && !trespasses {
		return nil
	}
	field, granted := fmt.Sprintf("spec.models[%d]", index), lowered(s.grants[tenant].ModelPrefixes)
	if slices.ContainsFunc(granted, func(prefix v1alpha1.ModelPrefix) bool { return strings.HasPrefix(stem, string(prefix)) }) {
		return problemf(ReasonNotGranted, field, "%q reaches into names that are granted to another namespace; choose another name or a narrower pattern", model)
	}
	return problemf(ReasonNotGranted, field,
		"%q does not start with one of %q, the prefixes granted to namespace %s; rename it, or ask the gateway's owner for another prefix", model, granted, tenant)
}

// checkBackend does not say whether a backend that was not granted exists.
func (s sharing) checkBackend(tenant string, index int, backend string) *problem {
	if tenant == "" {
		return nil
	}
	grant := s.grants[tenant]
	allowed := slices.Contains(grant.Backends, backend)
	if backend == "" {
		allowed = grant.DefaultBackend == nil || *grant.DefaultBackend
	}
	if allowed {
		return nil
	}
	return problemf(ReasonNotGranted, fmt.Sprintf("spec.targets[%d].backend", index),
		"%s is not granted to namespace %s, whose named backends are %q; use a granted one, or ask the gateway's owner for it", BackendName(backend), tenant, grant.Backends)
}
