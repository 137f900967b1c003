- models: &all [cohere.command-r-plus, cohere.command-r]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse]
  mantle: {protocols: []}
  contextTokens: 128000
  inputs: {images: Refused, documents: Accepted, tools: Accepted}
  effortLevels: []
- models: *all
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  maxOutputTokens: 4096
  thinking: {replay: None}
  promptCaching: Refused
  systemMessages: Refused
  structuredOutput: Refused
  fields: {"tools[].strict": Refused}
- {models: [cohere.command-r-plus], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "cohere.command-r-plus-v1:0"}
- {models: [cohere.command-r], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "cohere.command-r-v1:0"}
