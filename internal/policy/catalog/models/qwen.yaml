- models: &qwen
  - qwen.qwen3-235b-a22b-2507
  - qwen.qwen3-32b
  - qwen.qwen3-coder-next
  - qwen.qwen3-coder-480b-a35b
  - qwen.qwen3-coder-480b-a35b-instruct
  - qwen.qwen3-coder-30b-a3b
  - qwen.qwen3-coder-30b-a3b-instruct
  - qwen.qwen3-next-80b-a3b
  - qwen.qwen3-next-80b-a3b-instruct
  - qwen.qwen3-vl-235b-a22b
  - qwen.qwen3-vl-235b-a22b-instruct
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
  thinking: {replay: Unsigned}
- models: *qwen
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
  stopSequences: Refused
- models: [qwen.qwen3-32b]
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  thinking: {converseField: reasoning_config, defaultEffort: none}
  effortLevels: [high]
  notes: On Converse, reasoning is either off or high.

- {models: [qwen.qwen3-235b-a22b-2507], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 131072, inputs: {images: Refused}}
- {models: [qwen.qwen3-32b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 32768, maxOutputTokens: 16384, inputs: {images: Refused}}
- {models: [qwen.qwen3-coder-next], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 65536, inputs: {images: Refused}}
- {models: [qwen.qwen3-coder-480b-a35b, qwen.qwen3-coder-480b-a35b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 131072, maxOutputTokens: 65536, inputs: {images: Refused}}
- {models: [qwen.qwen3-coder-30b-a3b, qwen.qwen3-coder-30b-a3b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 131072, inputs: {images: Refused}}
- {models: [qwen.qwen3-next-80b-a3b, qwen.qwen3-next-80b-a3b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 262000, inputs: {images: Refused}}
- {models: [qwen.qwen3-vl-235b-a22b, qwen.qwen3-vl-235b-a22b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 262000, inputs: {images: Accepted}}
- {models: [qwen.qwen3-235b-a22b-2507], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "qwen.qwen3-235b-a22b-2507-v1:0"}
- {models: [qwen.qwen3-32b], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "qwen.qwen3-32b-v1:0"}
- {models: [qwen.qwen3-coder-480b-a35b], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "qwen.qwen3-coder-480b-a35b-v1:0"}
- {models: [qwen.qwen3-coder-30b-a3b], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "qwen.qwen3-coder-30b-a3b-v1:0"}

# These have one name on each endpoint.
- {models: [qwen.qwen3-coder-480b-a35b], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it qwen.qwen3-coder-480b-a35b-instruct.}
- {models: [qwen.qwen3-coder-480b-a35b-instruct], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it qwen.qwen3-coder-480b-a35b.}
- {models: [qwen.qwen3-coder-30b-a3b], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it qwen.qwen3-coder-30b-a3b-instruct.}
- {models: [qwen.qwen3-coder-30b-a3b-instruct], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it qwen.qwen3-coder-30b-a3b.}
- {models: [qwen.qwen3-next-80b-a3b], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it qwen.qwen3-next-80b-a3b-instruct.}
- {models: [qwen.qwen3-next-80b-a3b-instruct], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it qwen.qwen3-next-80b-a3b.}
- {models: [qwen.qwen3-vl-235b-a22b], scope: {provider: Bedrock}, confidence: Reported, mantle: {protocols: []}, notes: Mantle calls it qwen.qwen3-vl-235b-a22b-instruct.}
- {models: [qwen.qwen3-vl-235b-a22b-instruct], scope: {provider: Bedrock}, confidence: Reported, protocols: [], notes: Runtime calls it qwen.qwen3-vl-235b-a22b.}
