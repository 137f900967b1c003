- {models: ["meta.llama*"], confidence: Documented, effortLevels: [], thinking: {replay: None}}

- models: &llama
  - meta.llama4-maverick-17b-instruct
  - meta.llama4-scout-17b-instruct
  - meta.llama3-3-70b-instruct
  - meta.llama3-2-90b-instruct
  - meta.llama3-2-11b-instruct
  - meta.llama3-2-3b-instruct
  - meta.llama3-2-1b-instruct
  - meta.llama3-1-405b-instruct
  - meta.llama3-1-70b-instruct
  - meta.llama3-1-8b-instruct
  - meta.llama3-70b-instruct
  - meta.llama3-8b-instruct
  scope: {provider: Bedrock}
  confidence: Documented
  protocols: [Converse]
  mantle: {protocols: []}
- models: *llama
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  defaultOutputTokens: 512
  maxOutputTokens: 8192
  placement: {mediaInToolResults: Refused, textBesideToolBlocks: Refused}
  forcedTools: Refused
  namedTool: Refused
  streamedTools: Refused
  toolResultStatus: Refused
  promptCaching: Refused
  systemMessages: Refused
  structuredOutput: Refused
  fields: {"tools[].strict": Refused}

- {models: [meta.llama4-maverick-17b-instruct], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "meta.llama4-maverick-17b-instruct-v1:0", contextTokens: 1000000, inferenceProfiles: Required, inputs: {images: Accepted, tools: Accepted}}
- {models: [meta.llama4-scout-17b-instruct], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "meta.llama4-scout-17b-instruct-v1:0", contextTokens: 3500000, inferenceProfiles: Required, inputs: {images: Accepted, tools: Accepted}}
- {models: [meta.llama3-3-70b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-3-70b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Optional, inputs: {images: Refused, tools: Accepted}}
- {models: [meta.llama3-2-90b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-2-90b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Required, inputs: {images: Accepted, tools: Accepted}}
- {models: [meta.llama3-2-11b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-2-11b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Required, inputs: {images: Accepted, tools: Accepted}}
- {models: [meta.llama3-2-3b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-2-3b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Required, inputs: {images: Refused, tools: Refused}}
- {models: [meta.llama3-2-1b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-2-1b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Required, inputs: {images: Refused, tools: Refused}}
- {models: [meta.llama3-1-405b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-1-405b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Optional, inputs: {images: Refused, tools: Accepted}}
- {models: [meta.llama3-1-70b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-1-70b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Optional, inputs: {images: Refused, tools: Accepted}}
- {models: [meta.llama3-1-8b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-1-8b-instruct-v1:0", contextTokens: 128000, inferenceProfiles: Optional, inputs: {images: Refused, tools: Accepted}}
- {models: [meta.llama3-70b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-70b-instruct-v1:0", contextTokens: 8192, maxOutputTokens: 2048, inferenceProfiles: None, inputs: {images: Refused, tools: Refused}}
- {models: [meta.llama3-8b-instruct], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "meta.llama3-8b-instruct-v1:0", contextTokens: 8192, maxOutputTokens: 2048, inferenceProfiles: None, inputs: {images: Refused, tools: Refused}}
