- models: ["*"]
  protocols: [Converse]
- models: ["anthropic.claude-*"]
  protocols: [InvokeModel, Converse]
  promptCaching: Accepted
  toolResultStatus: Accepted
- models:
  - anthropic.claude-opus-5-6
  - anthropic.claude-sonnet-5-6
  - anthropic.claude-fable-5-2
  - anthropic.claude-mythos-5-2
  - anthropic.claude-haiku-5-5
  - anthropic.claude-sonnet-5-5
  - anthropic.claude-opus-5-5
  - anthropic.claude-fable-5-1
  - anthropic.claude-mythos-5-1
  - anthropic.claude-fable-5
  - anthropic.claude-mythos-5
  - anthropic.claude-opus-5
  - anthropic.claude-sonnet-5
  - anthropic.claude-opus-4-8
  - anthropic.claude-opus-4-7
  thinking: {budget: Refused}
  maxOutputTokens: 128000
  tokenCounter: None
- {models: [anthropic.claude-sonnet-4-6], maxOutputTokens: 128000}
- {models: [anthropic.claude-opus-4-6], maxOutputTokens: 128000, runtimeID: anthropic.claude-opus-4-6-v1}
- {models: [anthropic.claude-haiku-4-5], maxOutputTokens: 64000, runtimeID: "anthropic.claude-haiku-4-5-20251001-v1:0"}
- {models: [anthropic.claude-opus-4-5], maxOutputTokens: 64000, runtimeID: "anthropic.claude-opus-4-5-20251101-v1:0"}
- {models: [anthropic.claude-sonnet-4-5], maxOutputTokens: 64000, runtimeID: "anthropic.claude-sonnet-4-5-20250929-v1:0"}
- {models: [anthropic.claude-sonnet-4, anthropic.claude-sonnet-4-0], maxOutputTokens: 64000, runtimeID: "anthropic.claude-sonnet-4-20250514-v1:0"}
- {models: [anthropic.claude-opus-4-1], maxOutputTokens: 32000, runtimeID: "anthropic.claude-opus-4-1-20250805-v1:0"}
- models: ["amazon.nova-*"]
  promptCaching: Accepted
  toolResultStatus: Accepted
- models: [amazon.nova-2-lite]
  runtimeID: "amazon.nova-2-lite-v1:0"
  thinking: {converseField: reasoningConfig}
  effortLevels: [low, medium, high]
- models: ["amazon.titan-embed-*", "amazon.titan-image-*", "amazon.nova-canvas*", "cohere.embed-*", "cohere.rerank-*", "stability.*"]
  protocols: [InvokeModel]
- models: ["meta.llama*", "mistral.mistral-large-2407*"]
  effortLevels: []
- models: ["mistral.*"]
  toolIDs: NineCharacters
- models: ["openai.gpt-oss-*"]
  thinking: {converseField: reasoning_effort}
  effortLevels: [low, medium, high]
  stopSequences: Refused
