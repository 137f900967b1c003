# Other families.
- models: ["amazon.nova-*"]
  protocols: [Converse]
  mantle: {protocols: []}
  confidence: Documented
  promptCaching: Accepted
  toolResultStatus: Accepted
- models: [amazon.nova-2-lite]
  runtimeID: "amazon.nova-2-lite-v1:0"
  thinking: {converseField: reasoningConfig}
  effortLevels: [low, medium, high]
- models: ["amazon.titan-embed-*", "amazon.titan-image-*", "amazon.nova-canvas*", "cohere.embed-*", "cohere.rerank-*", "stability.*"]
  confidence: Reported
  protocols: [InvokeModel]
  mantle: {protocols: []}
  notes: They take only their own request format.
- models: ["meta.llama*", "mistral.mistral-large-2407*"]
  confidence: Documented
  effortLevels: []
- models: ["mistral.*"]
  confidence: Documented
  toolIDs: NineCharacters
- models: ["openai.gpt-oss-*"]
  confidence: Documented
  protocols: [Converse, ChatCompletions]
  mantle: {protocols: [Responses, ChatCompletions]}
  thinking: {converseField: reasoning_effort}
  effortLevels: [low, medium, high]
  stopSequences: Refused
- {models: [openai.gpt-oss-120b], runtimeID: "openai.gpt-oss-120b-1:0"}
- {models: [openai.gpt-oss-20b], runtimeID: "openai.gpt-oss-20b-1:0"}
- models: ["openai.gpt-5*", "openai.gpt-6*"]
  confidence: Reported
  protocols: []
  mantle: {protocols: [Responses], pathPrefix: /openai/v1}
  effortLevels: [none, low, medium, high, xhigh]
  sampling: None
  stopSequences: Refused
- models: ["openai.gpt-5.6*", "openai.gpt-6*"]
  protocols: [Converse, Responses, ChatCompletions]
  thinking: {converseField: reasoning}
  effortLevels: [none, low, medium, high, xhigh, max]
- {models: [openai.gpt-5.5], confidence: Reported}
- {models: [openai.gpt-5.4], confidence: Reported}
- models: ["google.gemma-4*"]
  confidence: Reported
  protocols: []
  mantle: {pathPrefix: /openai/v1}
- models: ["xai.*"]
  confidence: Reported
  mantle: {pathPrefix: /openai/v1}
- models: ["moonshot.kimi-k2*", "moonshotai.kimi-k2*"]
  confidence: Reported
  thinking: {converseField: reasoning_effort}
  effortLevels: [low, medium, high]
- models: ["deepseek.r1*"]
  confidence: Documented
  effortLevels: []
  notes: It always reasons, and has no setting.
- models: ["deepseek.v3*", "qwen.qwen3*"]
  confidence: Disputed
  notes: The reasoning field is unconfirmed, so none is sent. To try one, set thinking.converseField and effortLevels.
