// Package policy compiles Outcrop's resources into the snapshot that gateway pods serve, and answers a request's
// questions from it. The operator and the command line share it, so they cannot disagree.
package policy

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// Objects are resources that have passed their schema and have its defaults. Compile never changes them.
type Objects struct {
	Gateways         []v1alpha1.ModelGateway
	Routes           []v1alpha1.ModelRoute
	ThinkingPolicies []v1alpha1.ThinkingPolicy
	Profiles         []v1alpha1.ModelProfile
	Keys             []v1alpha1.ClientKey
}

// Options are the administrator's settings.
type Options struct {
	// AllowedEndpoints are URL origins that may receive traffic, besides Bedrock's own hosts.
	AllowedEndpoints []string
}

// Result is what Compile made of some objects.
type Result struct {
	// Snapshots has an entry for each accepted ModelGateway.
	Snapshots map[types.NamespacedName]*Snapshot
	// Verdicts has an entry for each object.
	Verdicts []Verdict
}

// Compile does no I/O, and the order of its input never affects its result.
func Compile(objects Objects, options Options) Result {
	c := compiler{gateways: map[types.NamespacedName]*gateway{}}
	for _, object := range oldestFirst(objects.Gateways) {
		c.addGateway(object, options)
	}
	// Profiles come before routes, whose targets are judged by them.
	for _, object := range oldestFirst(objects.Profiles) {
		c.add("ModelProfile", object, object.Spec.GatewayRef, func(g *gateway) *problem { return g.addProfile(object) })
	}
	for _, g := range c.gateways {
		g.catalog = catalogWith(g.snapshot.Profiles)
	}
	for _, object := range oldestFirst(objects.Routes) {
		c.add("ModelRoute", object, object.Spec.GatewayRef, func(g *gateway) *problem { return g.addRoute(object) })
	}
	// Policies come after routes, since they select among them.
	for _, object := range oldestFirst(objects.ThinkingPolicies) {
		c.add("ThinkingPolicy", object, object.Spec.GatewayRef, func(g *gateway) *problem { return g.addThinking(object) })
	}
	for _, object := range oldestFirst(objects.Keys) {
		c.add("ClientKey", object, object.Spec.GatewayRef, func(g *gateway) *problem { return g.addKey(object) })
	}
	c.describeRoutes()

	result := Result{Snapshots: map[types.NamespacedName]*Snapshot{}, Verdicts: c.verdicts}
	for name, g := range c.gateways {
		if g.accepted {
			result.Snapshots[name] = g.snapshot
		}
	}
	return result
}

// GatewayOf is the gateway that an object in the given namespace refers to.
func GatewayOf(namespace string, ref v1alpha1.GatewayReference) types.NamespacedName {
	return types.NamespacedName{Namespace: namespace, Name: ref.Name}
}

type compiler struct {
	gateways map[types.NamespacedName]*gateway
	verdicts []Verdict
}

// gateway is one snapshot in the making.
type gateway struct {
	snapshot *Snapshot
	accepted bool
	catalog  *catalog.Catalog
	// routes runs parallel to snapshot.Routes.
	routes []*v1alpha1.ModelRoute
	// Who holds each model name, base model, key digest and route, and the policy for routes that none selects.
	modelOwners, profileOwners, keyOwners map[string]string
	selected                              map[int]string
	defaultThinking                       string
}

func (c *compiler) addGateway(object *v1alpha1.ModelGateway, options Options) {
	backends, p := compileBackends(object.Spec, options.AllowedEndpoints)
	verdict := verdictOf("ModelGateway", object, p)
	c.verdicts = append(c.verdicts, verdict)
	c.gateways[types.NamespacedName{Namespace: object.Namespace, Name: object.Name}] = &gateway{
		accepted: p == nil,
		snapshot: &Snapshot{
			Version:           SchemaVersion,
			Gateway:           keyOf(object),
			AllowAnonymous:    object.Spec.AllowAnonymous,
			ClaudeProtocol:    object.Spec.ClaudeProtocol,
			StreamIdleTimeout: object.Spec.StreamIdleTimeout,
			Backends:          backends,
			Stamps:            []string{verdict.Stamp},
		},
		profileOwners: map[string]string{},
		modelOwners:   map[string]string{},
		keyOwners:     map[string]string{},
		selected:      map[int]string{},
	}
}

// add judges an object that belongs to a gateway.
func (c *compiler) add(kind string, object metav1.Object, ref v1alpha1.GatewayReference, compile func(*gateway) *problem) {
	name := GatewayOf(object.GetNamespace(), ref)
	g, found := c.gateways[name]
	if !found {
		c.verdicts = append(c.verdicts, verdictOf(kind, object, problemf(ReasonGatewayNotFound, "spec.gatewayRef",
			"ModelGateway %s does not exist; create it, or correct spec.gatewayRef", name)))
		return
	}
	verdict := verdictOf(kind, object, compile(g))
	c.verdicts = append(c.verdicts, verdict)
	if verdict.Accepted() {
		g.snapshot.Stamps = append(g.snapshot.Stamps, verdict.Stamp)
	}
}

// describeRoutes comes last, as what a route does depends on every other kind.
func (c *compiler) describeRoutes() {
	verdicts := make(map[Ref]*Verdict, len(c.verdicts))
	for i := range c.verdicts {
		verdicts[c.verdicts[i].Object] = &c.verdicts[i]
	}
	for _, g := range c.gateways {
		t := resolver(g.snapshot, g.catalog)
		for i, object := range g.routes {
			if route := &g.snapshot.Routes[i]; route.Problem == "" {
				verdict := verdicts[Ref{"ModelRoute", object.Namespace, object.Name}]
				verdict.Targets, verdict.Warnings = t.describeRoute(route, &object.Spec)
			}
		}
	}
}

func (g *gateway) addKey(object *v1alpha1.ClientKey) *problem {
	key := Key{Name: keyOf(object), SHA256: strings.ToLower(object.Spec.SHA256), Models: lowered(object.Spec.Models)}
	key.MaxConcurrentRequests = object.Spec.MaxConcurrentRequests
	if owner, taken := g.keyOwners[key.SHA256]; taken {
		return problemf(ReasonConflicted, "spec.sha256",
			"ClientKey %s has the same digest; make another key with \"outcrop key new\", or delete one of the two", owner)
	}
	if object.Spec.ExpiresAt != nil {
		key.ExpiresAt = object.Spec.ExpiresAt.UTC()
	}
	g.keyOwners[key.SHA256] = key.Name
	g.snapshot.Keys = append(g.snapshot.Keys, key)
	return nil
}

// oldestFirst puts objects in the order in which they win equal claims.
func oldestFirst[T any, P interface {
	*T
	metav1.Object
}](objects []T) []P {
	sorted := make([]P, len(objects))
	for i := range objects {
		sorted[i] = &objects[i]
	}
	slices.SortFunc(sorted, func(a, b P) int {
		return cmp.Or(
			a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time),
			cmp.Compare(a.GetNamespace(), b.GetNamespace()),
			cmp.Compare(a.GetName(), b.GetName()),
		)
	})
	return sorted
}

func keyOf(object metav1.Object) string { return object.GetNamespace() + "/" + object.GetName() }

func lowered[S ~string](texts []S) (lower []S) {
	for _, text := range texts {
		lower = append(lower, S(strings.ToLower(string(text))))
	}
	return lower
}
