- models: ["moonshot.kimi-k2*", "moonshotai.kimi-k2*"]
  scope: {provider: Bedrock}
  confidence: Disputed
  thinking: {converseField: reasoning_effort}
  effortLevels: [low, medium, high]
  notes: One source turns reasoning on with reasoning_config.
- models: &k2 [moonshotai.kimi-k2.5, moonshotai.kimi-k2-thinking, moonshot.kimi-k2-thinking]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *k2
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- {models: *k2, scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, inputs: {images: Refused}}
- {models: [moonshotai.kimi-k2.5], confidence: Reported, inputs: {images: Accepted}}
- {models: *k2, scope: {provider: Bedrock}, confidence: Disputed, maxOutputTokens: 16384, notes: "AWS's model cards give this limit. Whether Bedrock enforces it is unconfirmed."}
- {models: [moonshot.kimi-k2-thinking], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it moonshotai.kimi-k2-thinking.}
- {models: [moonshotai.kimi-k2-thinking], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it moonshot.kimi-k2-thinking.}

- models: &k3 [moonshotai.kimi-k3.1, moonshotai.kimi-k3]
  scope: {provider: Bedrock}
  confidence: Documented
  inferenceProfiles: Required
  protocols: [Converse, ChatCompletions, Responses]
  contextTokens: 1048576
  inputs: {images: Accepted, tools: Accepted}
  structuredOutput: Accepted
- models: *k3
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- models: *k3
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Disputed
  thinking: {replay: None}
  notes: AWS says that Converse fails on earlier reasoning, and one source replays it.
- {models: [moonshotai.kimi-k3], scope: {provider: Bedrock}, confidence: Reported, minOutputTokens: 16, maxOutputTokens: 128000, sampling: None, stopSequences: Refused}
- models: [moonshotai.kimi-k3.1]
  scope: {provider: Bedrock}
  confidence: Reported
  maxOutputTokens: 1048576
  thinking: {converseField: reasoning_effort}
  effortLevels: [none, low, medium, high, xhigh, max]
