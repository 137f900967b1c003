# Every Claude model, under the names that clients already use.
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: claude
spec:
  gatewayRef:
    name: main
  models: ["claude-*", "anthropic.claude-*", "us.anthropic.claude-*"]
  targets:
  # With no model, the caller's name becomes its Bedrock id under this prefix.
  - inferenceProfile: us
---
# An alias, which can move to another model without a change to any client.
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata:
  name: coder
spec:
  gatewayRef:
    name: main
  models: [coder]
  targets:
  - model: us.anthropic.claude-opus-4-7
  - model: arn:aws:bedrock:us-west-2:111122223333:application-inference-profile/k3x9
    baseModel: anthropic.claude-opus-4-7
    backend: west
    priority: 1
