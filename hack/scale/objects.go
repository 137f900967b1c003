package main

import (
	"crypto/sha256"
	"fmt"
	"sort"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

var (
	gatewayName = types.NamespacedName{Namespace: "default", Name: "main"}
	models      = []string{"anthropic.claude-opus-4-7", "anthropic.claude-sonnet-4-6", "anthropic.claude-haiku-4-5-20251001-v1:0"}
)

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: gatewayName.Namespace, Name: name}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// team is partly random, as names that only count up would compress better than real ones.
func team(i int) string { return fmt.Sprintf("team-%d-%.6s", i, digest(fmt.Sprint(i))) }

func secretOf(i int) string { return "secret-" + team(i) }

func modelOf(i int) string { return team(i) + "-chat" }

func newGateway(bedrockURL string) *v1alpha1.ModelGateway {
	gateway := &v1alpha1.ModelGateway{ObjectMeta: named(gatewayName.Name)}
	gateway.Spec.Region, gateway.Spec.Endpoints = "us-east-1", &v1alpha1.Endpoints{Runtime: bedrockURL}
	return gateway
}

// newRoute has two names, and a second target to fail over to.
func newRoute(i int) *v1alpha1.ModelRoute {
	return &v1alpha1.ModelRoute{ObjectMeta: named(team(i)), Spec: v1alpha1.ModelRouteSpec{
		GatewayRef: v1alpha1.GatewayReference{Name: gatewayName.Name},
		Models:     []v1alpha1.ModelPattern{v1alpha1.ModelPattern(modelOf(i)), v1alpha1.ModelPattern(team(i) + "-code")},
		Targets: []v1alpha1.Target{
			{Model: models[i%len(models)], InferenceProfile: "us"},
			{Model: models[i%len(models)], InferenceProfile: "global", Priority: 1},
		},
	}}
}

// newKey may use its own team's models.
func newKey(i int) *v1alpha1.ClientKey {
	return &v1alpha1.ClientKey{ObjectMeta: named(team(i)), Spec: v1alpha1.ClientKeySpec{
		GatewayRef: v1alpha1.GatewayReference{Name: gatewayName.Name},
		SHA256:     digest(secretOf(i)),
		Models:     []v1alpha1.ModelPattern{v1alpha1.ModelPattern(team(i) + "-*")},
	}}
}

func objectsOf(routes, keys int) policy.Objects {
	objects := policy.Objects{Gateways: []v1alpha1.ModelGateway{*newGateway("https://bedrock-runtime.us-east-1.amazonaws.com")}}
	for i := range routes {
		objects.Routes = append(objects.Routes, *newRoute(i))
	}
	for i := range keys {
		objects.Keys = append(objects.Keys, *newKey(i))
	}
	return objects
}

// ceiling is how many times a step's objects fit in a ConfigMap, by the operator's own compiler and encoder.
func ceiling(step size) (fits size, err error) {
	steps := sort.Search(100_000/(step.routes+step.keys), func(n int) bool {
		packed, failure := policy.Compile(objectsOf((n+1)*step.routes, (n+1)*step.keys), policy.Options{}).Snapshots[gatewayName].Encode()
		if failure != nil {
			err = failure
		}
		return len(packed) > policy.MaxPacked
	})
	return size{steps * step.routes, steps * step.keys}, err
}
