- models: &palmyra [writer.palmyra-x5, writer.palmyra-x4]
  scope: {provider: Bedrock}
  confidence: Documented
  inferenceProfiles: Required
  protocols: [Converse]
  mantle: {protocols: []}
  inputs: {images: Refused, tools: Accepted}
  effortLevels: []
- models: *palmyra
  scope: {provider: Bedrock, protocol: Converse}
  confidence: Reported
  thinking: {replay: None}
  streamedTools: Refused
  toolResultStatus: Refused
  promptCaching: Refused
  systemMessages: Refused
  structuredOutput: Refused
  fields: {"tools[].strict": Refused}
- {models: [writer.palmyra-x5], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "writer.palmyra-x5-v1:0", contextTokens: 1040000, maxOutputTokens: 8192}
- {models: [writer.palmyra-x4], scope: {provider: Bedrock}, confidence: Documented, runtimeID: "writer.palmyra-x4-v1:0", contextTokens: 122880, maxOutputTokens: 8192}

- {models: [writer.palmyra-vision-7b], scope: {provider: Bedrock}, confidence: Reported, inferenceProfiles: None, inputs: {images: Accepted}}
