- {models: ["xai.*"], scope: {provider: Bedrock}, confidence: Reported, mantle: {pathPrefix: /openai/v1}}

- models: [xai.grok-4.7, xai.grok-4.6, xai.grok-4.3]
  confidence: Reported
  inputs: {images: Accepted, tools: Accepted}
  thinking: {replay: Encrypted}
  structuredOutput: Accepted
- models: &onRuntime [xai.grok-4.7, xai.grok-4.6]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: Required
  thinking: {converseField: reasoning}
  effortLevels: [low, medium, high, xhigh]
- models: *onRuntime
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  sampling: None
  promptCaching: Refused
  systemMessages: Refused

- {models: [xai.grok-4.7], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 524288, maxOutputTokens: 524288, mantle: {protocols: []}}
- {models: [xai.grok-4.6], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 500000, maxOutputTokens: 500000, minOutputTokens: 16}
- {models: [xai.grok-4.6], scope: {provider: Bedrock, protocol: Converse}, confidence: Reported, structuredOutput: Refused}
- models: [xai.grok-4.3]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: []
  contextTokens: 1000000
  maxOutputTokens: 131072
  effortLevels: [none, low, medium, high]
