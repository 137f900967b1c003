package main

import (
	"crypto/sha256"
	"fmt"
)

const (
	clientKey = "bench-key"

	gatewayManifests = `apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: main}
spec: {region: us-east-1, endpoints: {runtime: %q}}
---
apiVersion: outcrop.dev/v1alpha1
kind: ClientKey
metadata: {name: bench}
spec: {gatewayRef: {name: main}, sha256: "%x"}
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata: {name: default}
spec: {gatewayRef: {name: main}, brokenModels: [opus-4-7]}
`
	routeManifest = `---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: route-%d}
spec: {gatewayRef: {name: main}, models: [%q], targets: [{model: %q, protocol: %s}]}
`
)

// policy is the manifests of the row's gateway.
func (r row) policy(upstreamURL string) []byte {
	protocol := "InvokeModel"
	if r.converse {
		protocol = "Converse"
	}
	manifests := fmt.Appendf(nil, gatewayManifests, upstreamURL, sha256.Sum256([]byte(clientKey)))
	manifests = fmt.Appendf(manifests, routeManifest, 0, model, model, protocol)
	for i := 1; i < r.routes; i++ {
		manifests = fmt.Appendf(manifests, routeManifest, i, fmt.Sprintf("team-%d-*", i), model, protocol)
	}
	return manifests
}
