apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata:
  name: chaos
spec:
  replicas: 3
  region: us-east-1
  credentialsSecretRef: {name: aws}
  endpoints: {runtime: "http://east.outcrop-e2e.svc:9400"}
  backends:
  - name: west
    region: us-west-2
    credentialsSecretRef: {name: aws-west}
    endpoints: {runtime: "http://west.outcrop-e2e.svc:9400"}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: chaos
spec:
  gatewayRef: {name: chaos}
  models: ["claude-*"]
  targets:
  - {inferenceProfile: us}
  - {inferenceProfile: us, backend: west}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: west-only
spec:
  gatewayRef: {name: chaos}
  models: [west-only]
  targets:
  - {model: us.anthropic.claude-opus-4-7, backend: west}
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata:
  name: chaos
spec:
  gatewayRef: {name: chaos}
  brokenModels: [opus-4-7]
