# Open models that read only text. Converse extracts a document's text for most of them, and OpenAI's routes do not.
- models:
  - deepseek.v3*
  - minimax.minimax-m2*
  - mistral.devstral-2-123b
  - mistral.voxtral-*
  - moonshot.kimi-k2-thinking
  - moonshotai.kimi-k2-thinking
  - nvidia.nemotron-nano-3-30b
  - nvidia.nemotron-nano-9b-v2
  - nvidia.nemotron-super-3-120b
  - openai.gpt-oss-*
  - qwen.qwen3-235b-a22b-2507
  - qwen.qwen3-32b
  - qwen.qwen3-coder-*
  - qwen.qwen3-next-*
  - zai.glm-4.6
  - zai.glm-4.7
  - zai.glm-4.7-flash
  - zai.glm-5
  - zai.glm-5.3
  scope: {provider: Bedrock, protocol: ChatCompletions}
  confidence: Reported
  inputs: {documents: Refused}
- {models: ["openai.gpt-oss-*"], scope: {provider: Bedrock, protocol: Responses}, confidence: Reported, inputs: {documents: Refused}}
- {models: ["qwen.qwen3-*", zai.glm-5.3, zai.glm-5.4], scope: {provider: Bedrock, protocol: Converse}, confidence: Reported, inputs: {documents: Refused}}
