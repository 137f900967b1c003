# The shapes that the API began with. They stay valid and accepted as written.
apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: edge}
spec:
  region: eu-west-1
  replicas: 3
  allowAnonymous: false
  claudeProtocol: InvokeModel
  credentialsSecretRef: {name: bedrock}
  endpoints: {runtime: "https://bedrock-runtime.eu-west-1.amazonaws.com", mantle: "https://bedrock-mantle.eu-west-1.api.aws"}
  backends:
  - {name: spare, region: eu-central-1, roleARN: "arn:aws:iam::123456789012:role/inference"}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: reviewer}
spec:
  gatewayRef: {name: edge}
  models: [reviewer]
  targets:
  - {model: eu.anthropic.claude-opus-4-7, protocol: InvokeModel, endpoint: Runtime}
  - model: arn:aws:bedrock:eu-central-1:123456789012:application-inference-profile/a1b2
    baseModel: anthropic.claude-opus-4-7
    backend: spare
    priority: 1
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: by-name}
spec:
  gatewayRef: {name: edge}
  models: ["claude-*", "anthropic.claude-*", "eu.anthropic.claude-*"]
  targets: [{inferenceProfile: eu}]
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata: {name: everywhere}
spec:
  gatewayRef: {name: edge}
  brokenModels: [mythos, sonnet-5, fable-5, opus-4-8, opus-4-7]
  exceptModels: [mythos-preview]
  builtinModels: true
  learn: true
  effort: {lowUpTo: 2048, mediumUpTo: 8192, withoutBudget: medium}
  display: Summarized
---
apiVersion: outcrop.dev/v1alpha1
kind: ClientKey
metadata: {name: nightly}
spec:
  gatewayRef: {name: edge}
  sha256: "abababababababababababababababababababababababababababababababab"
  models: ["claude-*"]
