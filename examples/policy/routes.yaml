apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: claude
spec:
  gatewayRef:
    name: main
  models: ["claude-*"]
  targets:
  - inferenceProfile: us
