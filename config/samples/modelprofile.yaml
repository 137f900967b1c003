apiVersion: outcrop.dev/v1alpha1
kind: ModelProfile
metadata:
  name: next-opus
spec:
  gatewayRef:
    name: main
  # A made-up model that the built-in catalogue does not list. Facts that are left out keep the catalogue's values.
  models: ["anthropic.claude-opus-9*"]
  thinking:
    budget: Refused
    adaptive: Accepted
  effortLevels: [low, medium, high, max]
  sampling: None
  maxOutputTokens: 128000
