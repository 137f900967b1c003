- models: &v3 [deepseek.v3.2, deepseek.v3.1, deepseek.v3]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *v3
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
  stopSequences: Refused
- models: [deepseek.v3.2, deepseek.v3]
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  thinking: {converseField: reasoning_config, defaultEffort: none}
  effortLevels: [high]
  notes: On Converse, reasoning is either off or high.
- {models: *v3, scope: {provider: Bedrock}, confidence: Reported, contextTokens: 163840, maxOutputTokens: 81920, inputs: {images: Refused}, forcedTools: Accepted}
- {models: [deepseek.v3], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "deepseek.v3-v1:0"}
- {models: [deepseek.v3], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it deepseek.v3.1.}
- {models: [deepseek.v3.1], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it deepseek.v3.}

- models: ["deepseek.r1*"]
  confidence: Documented
  effortLevels: []
  thinking: {replay: None}
  notes: It always reasons, and has no setting.
- {models: [deepseek.r1], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "deepseek.r1-v1:0", contextTokens: 128000, maxOutputTokens: 32768, inferenceProfiles: Required, protocols: [Converse], mantle: {protocols: []}}
- models: [deepseek.r1]
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  inputs: {images: Refused, tools: Refused}
  structuredOutput: Refused
  promptCaching: Refused
  systemMessages: Refused

- {models: [deepseek.v3.2], scope: {provider: Bedrock}, confidence: Reported, replies: {callMarkup: "<｜DSML｜function_calls"}}
