apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata:
  name: default
spec:
  gatewayRef:
    name: main
  # Models that answer 400 to a thinking budget, besides those in the built-in catalogue.
  brokenModels: [opus-4-7, opus-4-8, fable-5, sonnet-5, mythos]
  exceptModels: [mythos-preview]
  builtinModels: true
  # Budgets above mediumUpTo become high.
  effort:
    lowUpTo: 2048
    mediumUpTo: 8192
    withoutBudget: medium
  display: Summarized
