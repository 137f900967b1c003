apiVersion: v1
kind: Secret
metadata:
  name: aws
stringData:
  AWS_ACCESS_KEY_ID: AKIDSIMULATED
  AWS_SECRET_ACCESS_KEY: simulated-secret
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata:
  name: main
spec:
  region: us-east-1
  replicas: 2
  credentialsSecretRef: {name: aws}
  endpoints: {runtime: "http://bedrock.outcrop-e2e.svc:9400"}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: claude
spec:
  gatewayRef: {name: main}
  models: ["claude-*"]
  targets:
  - inferenceProfile: us
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata:
  name: default
spec:
  gatewayRef: {name: main}
  brokenModels: [opus-4-7, opus-4-8, fable-5, sonnet-5, mythos]
