# Objects as the first release stored them, with every field. Never edit this file: add another beside it.
apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: main, namespace: llm}
spec:
  region: eu-west-1
  credentialsSecretRef: {name: aws}
  roleARN: arn:aws:iam::123456789012:role/inference
  externalID: platform
  endpoints:
    runtime: https://bedrock-runtime.eu-west-1.amazonaws.com
    mantle: https://bedrock-mantle.eu-west-1.api.aws
  backends:
  - {name: spare, region: eu-central-1, apiKeySecretRef: {name: bedrock-key}}
  sharedWith:
  - {namespace: search, modelPrefixes: [search/], backends: [spare], defaultBackend: false}
  allowAnonymous: true
  claudeProtocol: Converse
  streamIdleTimeout: 5m
  drainTimeout: 15m
  tls: {secretRef: {name: serving}}
  tracing: {endpoint: "http://collector.monitoring:4318", samplePercent: 5}
  replicas: 3
  autoscaling: {minReplicas: 3, maxReplicas: 9, targetCPUUtilization: 60}
  service: {type: LoadBalancer, annotations: {example.com/scheme: internal}}
  resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
  serviceAccountAnnotations: {example.com/role: inference}
  nodeSelector: {example.com/pool: edge}
  tolerations: [{key: edge, operator: Equal, value: "yes", effect: NoSchedule}]
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
  imagePullSecrets: [{name: registry}]
  podLabels: {team: platform}
  podAnnotations: {example.com/mesh: "off"}
  priorityClassName: serving
status:
  observedGeneration: 4
  conditions:
  - {type: Ready, status: "True", reason: Served, message: Served, observedGeneration: 4, lastTransitionTime: "2026-12-01T00:00:00Z"}
  url: https://main-gateway.llm.svc:8080
  snapshot: 0123456789ab
  replicas: 3
  readyReplicas: 2
  selector: app.kubernetes.io/instance=main
  pods: [{name: main-gateway-a, snapshot: ba9876543210, error: cannot take traffic}]
  learned: [{model: anthropic.claude-next, summary: thinking.budget=Refused, advice: Commit the profile, profile: "kind: ModelProfile"}]
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: agent, namespace: llm, labels: {tier: agents}}
spec:
  gatewayRef: {name: main}
  models: [agent, "agent-*"]
  targets:
  - {model: anthropic.claude-opus-4-7, inferenceProfile: eu, protocol: InvokeModel, endpoint: Runtime, weight: 3}
  - model: arn:aws:bedrock:eu-central-1:123456789012:application-inference-profile/a1b2
    baseModel: anthropic.claude-opus-4-7
    backend: spare
    priority: 1
  maxAttempts: 2
  firstContentTimeout: 30s
  stampClient: true
  callerProtocols: [Converse]
  defaultMaxTokens: 4096
  guardrail: {identifier: abc123, version: "2"}
  allowStore: true
  promptCaching: {ttl: 1h}
  allowDowngrade: true
  contextManagement:
    clearToolResults: {triggerTokens: 80000, keep: 4}
    compaction: {triggerTokens: 120000}
status:
  observedGeneration: 1
  targets: [{name: eu.anthropic.claude-opus-4-7, baseModel: anthropic.claude-opus-4-7, protocol: InvokeModel, endpoint: Runtime, thinking: rewritten}]
  warnings: ["spec.targets[1]: a warning"]
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: rank, namespace: search}
spec:
  gatewayRef: {name: main, namespace: llm}
  models: [search/rank]
  targets: [{model: eu.anthropic.claude-opus-4-7, backend: spare}]
  strict: true
---
# Valid, but not accepted: the gateway has no such backend.
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: stray, namespace: llm}
spec:
  gatewayRef: {name: main}
  models: [stray]
  targets: [{model: eu.anthropic.claude-opus-4-7, backend: gone}]
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata: {name: agents, namespace: llm}
spec:
  gatewayRef: {name: main}
  routeSelector: {matchLabels: {tier: agents}}
  brokenModels: [opus-4-7]
  exceptModels: [preview]
  builtinModels: true
  learn: true
  effort: {lowUpTo: 1500, mediumUpTo: 6000, withoutBudget: high}
  display: Summarized
status: {observedGeneration: 1}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelProfile
metadata: {name: next, namespace: llm}
spec:
  gatewayRef: {name: main}
  models: [anthropic.claude-next]
  runtimeID: anthropic.claude-next-v1:0
  protocols: [InvokeModel, Converse]
  mantle: {protocols: [Messages], pathPrefix: /anthropic/v1}
  tokenCounter: Mantle
  messagesVersion: "2023-06-01"
  maxOutputTokens: 64000
  thinking: {budget: Refused, adaptive: Accepted, disabled: UpToHighEffort, converseField: reasoning_config}
  effortLevels: [low, high]
  sampling: NotBoth
  systemMessages: Accepted
  structuredOutput: Refused
  forcedTools: Refused
  stopSequences: Accepted
  promptCaching: Accepted
  toolResultStatus: Accepted
  toolIDs: NineCharacters
  fields: {"tools[].strict": Refused}
  betas:
    old-beta: {support: Refused, renameTo: new-beta}
    new-beta: {support: Accepted, fields: [new_field]}
  confidence: Probed
  notes: Seen in one region.
status: {observedGeneration: 1}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelProfile
metadata: {name: plain, namespace: search}
spec:
  gatewayRef: {name: main, namespace: llm}
  models: [anthropic.claude-next]
  # An empty list overrides, where an absent one inherits.
  effortLevels: []
---
apiVersion: outcrop.dev/v1alpha1
kind: ClientKey
metadata: {name: indexer, namespace: search}
spec:
  gatewayRef: {name: main, namespace: llm}
  sha256: "70fa78e5ae55563976b332a6da662e9877dc6ed6965f676453d8f4a35ebdf483"
  models: ["search/*"]
  maxConcurrentRequests: 8
  expiresAt: "2099-01-01T00:00:00Z"
status: {observedGeneration: 1}
