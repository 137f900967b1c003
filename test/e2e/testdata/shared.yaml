apiVersion: v1
kind: Secret
metadata: {name: metrics, namespace: outcrop-e2e}
stringData: {token: dummy-token}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: shared, namespace: outcrop-e2e}
spec:
  region: us-east-1
  replicas: 1
  credentialsSecretRef: {name: aws}
  endpoints: {runtime: "http://bedrock.outcrop-e2e.svc:9400"}
  sharedWith:
  - {namespace: outcrop-e2e-system, modelPrefixes: [tenant/]}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: tenant, namespace: outcrop-e2e-system}
spec:
  gatewayRef: {name: shared, namespace: outcrop-e2e}
  models: [tenant/coder]
  targets: [{model: us.anthropic.claude-opus-4-7}]
