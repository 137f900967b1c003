- models: ["google.gemma-4*"]
  scope: {provider: Bedrock}
  confidence: Reported
  protocols: []
  mantle: {pathPrefix: /openai/v1}
- models: &v4 [google.gemma-4-31b, google.gemma-4-26b-a4b, google.gemma-4-e2b]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  mantle: {protocols: [Responses, ChatCompletions]}
  inputs: {images: Accepted, tools: Accepted}
  effortLevels: [none, high]
  sampling: None
  stopSequences: Refused
  structuredOutput: Accepted
  notes: Chat Completions takes tools only with the effort none, so Auto takes Responses.
- models: *v4
  scope: {provider: Bedrock, protocol: ChatCompletions}
  confidence: Reported
  fields: {presence_penalty: Refused, frequency_penalty: Refused}
- models: *v4
  scope: {provider: Bedrock, protocol: ChatCompletions}
  confidence: Reported
  chatCapField: max_completion_tokens
  thinking: {withTools: Refused}
  fields: {frequency_penalty: Refused, presence_penalty: Refused}
- {models: [google.gemma-4-31b, google.gemma-4-26b-a4b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, maxOutputTokens: 32768}
- {models: [google.gemma-4-e2b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 131072}

- models: &v3 [google.gemma-3-27b-it, google.gemma-3-12b-it, google.gemma-3-4b-it]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  structuredOutput: Accepted
  thinking: {replay: None}
- models: *v3
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- models: *v3
  confidence: Reported
  contextTokens: 131072
  inputs: {images: Accepted}
  effortLevels: []
  notes: Converse takes tools, and is reported to refuse their results.
