apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: main, namespace: llm}
spec:
  region: us-east-1
  fips: true
  proxy: http://proxy.egress.svc:3128
  caBundleSecretRef: {name: proxy-ca}
  unaryTimeout: 20m
  metricsTokenSecretRef: {name: metrics}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: guarded, namespace: llm}
spec:
  gatewayRef: {name: main}
  models: [guarded]
  guardrail: {identifier: a1b2c3, version: "1"}
  targets:
  - model: us.anthropic.claude-opus-4-7
    guardrail: {identifier: d4e5f6, version: "2"}
