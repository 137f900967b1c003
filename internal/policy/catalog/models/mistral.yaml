- {models: ["mistral.*"], confidence: Documented, toolIDs: NineCharacters}

# The models that have only Converse.
- models: &first
  - mistral.pixtral-large-2502
  - mistral.mistral-large-2407
  - mistral.mistral-large-2402
  - mistral.mistral-small-2402
  - mistral.mixtral-8x7b-instruct
  - mistral.mistral-7b-instruct
  scope: {provider: Bedrock}
  confidence: Documented
  protocols: [Converse]
  mantle: {protocols: []}
  effortLevels: []
  thinking: {replay: None}
- models: *first
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused, textBesideToolBlocks: Refused}
  namedTool: Refused
  streamedTools: Refused
  promptCaching: Refused
  systemMessages: Refused
  structuredOutput: Refused
  fields: {"tools[].strict": Refused}
- {models: [mistral.mistral-large-2407, mistral.mistral-large-2402], scope: {provider: Bedrock, protocol: Converse}, confidence: Reported, forcedTools: Accepted}
- models: [mistral.mixtral-8x7b-instruct, mistral.mistral-7b-instruct]
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  defaultOutputTokens: 512
  placement: {systemPrompt: Refused}
- {models: [mistral.pixtral-large-2502], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.pixtral-large-2502-v1:0", contextTokens: 128000, inferenceProfiles: Required, inputs: {images: Accepted, tools: Accepted}}
- {models: [mistral.mistral-large-2407], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.mistral-large-2407-v1:0", contextTokens: 128000, maxOutputTokens: 8192, inferenceProfiles: None, inputs: {images: Refused, tools: Accepted}}
- {models: [mistral.mistral-large-2402], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.mistral-large-2402-v1:0", contextTokens: 32000, maxOutputTokens: 8192, inferenceProfiles: None, inputs: {images: Refused, tools: Accepted}}
- {models: [mistral.mistral-small-2402], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.mistral-small-2402-v1:0", contextTokens: 32000, maxOutputTokens: 8192, inferenceProfiles: None, inputs: {images: Refused, tools: Accepted}}
- {models: [mistral.mixtral-8x7b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.mixtral-8x7b-instruct-v0:1", contextTokens: 32000, maxOutputTokens: 4096, inferenceProfiles: None, inputs: {images: Refused, tools: Refused}}
- {models: [mistral.mistral-7b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "mistral.mistral-7b-instruct-v0:2", contextTokens: 32000, maxOutputTokens: 8192, inferenceProfiles: None, inputs: {images: Refused, tools: Refused}}

# The models that Mantle serves too.
- models: &later
  - mistral.mistral-large-3-675b-instruct
  - mistral.devstral-2-123b
  - mistral.magistral-small-2509
  - mistral.ministral-3-14b-instruct
  - mistral.ministral-3-8b-instruct
  - mistral.ministral-3-3b-instruct
  - mistral.voxtral-small-24b-2507
  - mistral.voxtral-mini-3b-2507
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [ChatCompletions]}
  inputs: {tools: Accepted}
  structuredOutput: Accepted
- models: *later
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  placement: {mediaInToolResults: Refused}
  promptCaching: Refused
  systemMessages: Refused
- {models: [mistral.mistral-large-3-675b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, inputs: {images: Accepted}}
- {models: [mistral.devstral-2-123b], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 262144, inputs: {images: Refused}}
- {models: [mistral.magistral-small-2509], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 128000, maxOutputTokens: 40000, inputs: {images: Accepted}}
- {models: [mistral.ministral-3-14b-instruct, mistral.ministral-3-8b-instruct, mistral.ministral-3-3b-instruct], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 128000, inputs: {images: Accepted}}
- {models: [mistral.voxtral-small-24b-2507, mistral.voxtral-mini-3b-2507], scope: {provider: Bedrock}, confidence: Reported, contextTokens: 32768, maxOutputTokens: 8192, inputs: {images: Refused}}
