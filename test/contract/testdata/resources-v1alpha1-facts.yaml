apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata: {name: main, namespace: llm}
spec: {region: us-east-1}
status:
  learned:
  - {model: acme.widget-1, scope: {provider: Bedrock, protocol: Converse}, summary: stopSequences=Refused, advice: Commit the profile}
  unmended:
  - {model: acme.widget-1, shape: the field is not accepted, count: 3}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelRoute
metadata: {name: batch, namespace: llm}
spec:
  gatewayRef: {name: main}
  models: [batch]
  targets: [{model: acme.widget-1, serviceTier: flex}]
---
apiVersion: outcrop.dev/v1alpha1
kind: ThinkingPolicy
metadata: {name: thrifty, namespace: llm}
spec:
  gatewayRef: {name: main}
  effort: {ceiling: medium, default: low}
---
apiVersion: outcrop.dev/v1alpha1
kind: ModelProfile
metadata: {name: widget, namespace: llm}
spec:
  gatewayRef: {name: main}
  models: [acme.widget-1]
  scope: {provider: Bedrock, protocol: Converse, endpoint: Runtime}
  rejections: [{message: "widget models take no stop words", facts: {stopSequences: Refused}, once: true}]
  inferenceProfiles: None
  minOutputTokens: 16
  defaultOutputTokens: 4096
  contextTokens: 128000
  inputs: {emptyToolResults: Refused, images: Refused, documents: Refused, tools: Accepted}
  placement: {textDocumentsBesideResults: Refused, systemPrompt: Refused, systemMessagesAnywhere: Refused, mediaInToolResults: Refused, textBesideToolBlocks: Refused, prefill: Refused}
  schemas: {olderDrafts: Refused, anyArgumentNames: Refused, rootCombinators: Refused, openObjects: Refused, enforcedKeywords: {minimum: Refused}, keywords: {examples: Refused}}
  replies: {callMarkup: "<call>", reasoningTag: think, callIDs: Repeated}
  thinking: {withTools: Refused, defaultEffort: medium, replay: Unsigned, withForcedTool: Refused}
  chatCapField: max_tokens
  reservedNamespaces: [functions]
  namedTool: Refused
  streamedTools: Refused
  blankStopSequences: Refused
  cacheMarkers: {onTools: Refused, onToolBlocks: Refused, onTextDocuments: Refused, ttl: Refused, max: 2}
