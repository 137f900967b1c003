- models: &all [ai21.jamba-1-5-large, ai21.jamba-1-5-mini]
  scope: {provider: Bedrock}
  confidence: Reported
  inferenceProfiles: None
  protocols: [Converse]
  mantle: {protocols: []}
  contextTokens: 256000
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
- models: *all
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Disputed
  streamedTools: Refused
  notes: AWS lists tools in a stream, and users report a refusal.
- {models: [ai21.jamba-1-5-large], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "ai21.jamba-1-5-large-v1:0"}
- {models: [ai21.jamba-1-5-mini], scope: {provider: Bedrock}, confidence: Reported, runtimeID: "ai21.jamba-1-5-mini-v1:0"}
