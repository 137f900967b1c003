- models: &glm [zai.glm-5, zai.glm-4.7, zai.glm-4.7-flash, zai.glm-4.6]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *glm
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
  stopSequences: Refused
- models: [zai.glm-5, zai.glm-4.7, zai.glm-4.7-flash]
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  thinking: {converseField: reasoning_config, defaultEffort: none}
  effortLevels: [high]
  notes: On Converse, reasoning is either off or high.
- {models: *glm, scope: {provider: Bedrock}, confidence: Reported, contextTokens: 202752, maxOutputTokens: 131072, inputs: {images: Refused}}
- {models: [zai.glm-4.6], scope: {provider: Bedrock}, confidence: Reported, protocols: []}

- models: &profiled [zai.glm-5.4, zai.glm-5.3]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: Required
  contextTokens: 1000000
  inputs: {tools: Accepted}
  structuredOutput: Accepted
- models: *profiled
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- {models: [zai.glm-5.4], scope: {provider: Bedrock}, confidence: Reported, maxOutputTokens: 131072, inputs: {images: Accepted}}
- models: [zai.glm-5.3]
  scope: {provider: Bedrock}
  confidence: Reported
  maxOutputTokens: 128000
  inputs: {images: Refused}
  thinking: {converseField: reasoning_effort, replay: Unsigned}
  effortLevels: [low, medium, high, xhigh, max]
