- models: &nemotron [nvidia.nemotron-super-3-120b, nvidia.nemotron-nano-3-30b, nvidia.nemotron-nano-12b-v2, nvidia.nemotron-nano-9b-v2]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *nemotron
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  inputs: {emptyToolResults: Refused}
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- {models: [nvidia.nemotron-super-3-120b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 131072, inputs: {images: Refused}}
- {models: [nvidia.nemotron-nano-3-30b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, inputs: {images: Refused}}
- {models: [nvidia.nemotron-nano-12b-v2], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 131072, inputs: {images: Accepted}}
- {models: [nvidia.nemotron-nano-9b-v2], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 131072, inputs: {images: Refused}}
