- models: &m2 [minimax.minimax-m2.5, minimax.minimax-m2.1, minimax.minimax-m2]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *m2
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- {models: *m2, confidence: Reported, inputs: {images: Refused}, notes: "It always reasons, and has no setting."}
- {models: [minimax.minimax-m2.5], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 196608, maxOutputTokens: 98304}
- {models: [minimax.minimax-m2.1], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 196608, maxOutputTokens: 131072}
- {models: [minimax.minimax-m2], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 204608, maxOutputTokens: 128000}
