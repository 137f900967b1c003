# Faults that users of other gateways and clients have reported. The inputs are our own, and the right results are our
# judgement. The type report, in reports_test.go, explains the fields.

parts:
- &ask {role: user, content: Look for the kettle.}
- &converseAsk {role: user, content: [{text: Look for the kettle.}]}
- &schema {type: object, properties: {room: {type: string}}, required: [room], additionalProperties: false}
- &chatTool {type: function, function: {name: find, description: Finds a thing., parameters: *schema}}
- &chatCall {role: assistant, tool_calls: [{id: call12345, type: function, function: {name: find, arguments: '{"room":"attic"}'}}]}
- &chatResult {role: tool, tool_call_id: call12345, content: On the third shelf.}
- &chatFormat {type: json_schema, json_schema: {name: place, strict: true, schema: *schema}}
- &tool {name: find, description: Finds a thing., input_schema: *schema}
- &call {role: assistant, content: [{type: tool_use, id: call12345, name: find, input: {room: attic}}]}
- &result {type: tool_result, tool_use_id: call12345, content: On the third shelf.}
- &image {type: image, source: {type: base64, media_type: image/png, data: iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==}}
- &toolConfig {tools: [{toolSpec: {name: find, description: Finds a thing., inputSchema: {json: *schema}}}]}
- &converseCall {role: assistant, content: [{toolUse: {toolUseId: call12345, name: find, input: {room: attic}}}]}
- &converseResult {role: user, content: [{toolResult: {toolUseId: call12345, content: [{text: On the third shelf.}]}}]}
- &converseAgain {role: user, content: [{text: Now the teapot.}]}
- &again {role: user, content: Now the teapot.}

reports:

# The model refuses a field or a value.

- name: Grok refuses samplers
  url: https://github.com/NousResearch/hermes-agent/issues/111043
  caller: Chat
  model: global.xai.grok-4.6
  target: "protocol: Converse"
  request: {messages: [*ask], temperature: 0.4, top_p: 0.9}
  notSent: [temperature, topP]
  learnable: true
- name: GPT refuses a temperature on Converse
  url: https://github.com/activepieces/activepieces/issues/15261
  caller: Converse
  model: us.openai.gpt-5.6-luna
  target: "protocol: Converse"
  request: {messages: [*converseAsk], inferenceConfig: {temperature: 0, maxTokens: 300}}
  sent: ['"maxTokens":300']
  notSent: [temperature]
  learnable: true
- name: Nova Pro has no reasoning to set
  url: https://github.com/UKGovernmentBEIS/inspect_ai/issues/5301
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {messages: [*converseAsk], additionalModelRequestFields: {reasoningConfig: {type: enabled, maxReasoningEffort: low}}}
  notSent: [reasoningConfig]
  learnable: true
- name: Nova refuses top_k under Claude's name for it
  url: https://github.com/UKGovernmentBEIS/inspect_ai/issues/3939
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {messages: [*converseAsk], additionalModelRequestFields: {top_k: 40}}
  notSent: [top_k]
  learnable: true
- name: GPT has no minimal effort, and takes its effort only when nested
  url: https://github.com/kortix-ai/suna/pull/6893
  caller: Chat
  model: global.openai.gpt-5.6-sol
  target: "protocol: Converse"
  request: {messages: [*ask], reasoning_effort: minimal}
  sent: ['"reasoning":{"effort":']
  notSent: [minimal, reasoning_effort]
- name: Nova refuses a cap at high effort
  url: https://github.com/UKGovernmentBEIS/inspect_ai/issues/3767
  caller: Converse
  model: us.amazon.nova-2-lite-v1:0
  request: {messages: [*converseAsk], inferenceConfig: {maxTokens: 900}, additionalModelRequestFields: {reasoningConfig: {type: enabled, maxReasoningEffort: high}}}
  sent: ['"maxReasoningEffort":"high"']
  notSent: [maxTokens]
- name: Llama writes at most 8,192 tokens
  url: https://github.com/pollinations/pollinations/pull/5503
  caller: Responses
  model: us.meta.llama3-1-8b-instruct-v1:0
  request: {input: Look for the kettle., max_output_tokens: 20000}
  sent: ['"maxTokens":819']
  learnable: true
- name: Converse refuses a temperature above 1
  url: https://github.com/stdapi-ai/stdapi.ai/issues/224
  caller: Chat
  model: us.amazon.nova-micro-v1:0
  request: {messages: [*ask], temperature: 1.7}
  sent: ['"temperature":1']
- name: Gemma refuses samplers, penalties and stop sequences
  url: https://github.com/BerriAI/litellm/issues/36970
  caller: Chat
  model: google.gemma-4-31b
  target: "endpoint: Mantle, protocol: ChatCompletions"
  request: {messages: [*ask], temperature: 0.2, top_p: 0.5, presence_penalty: 0.3, frequency_penalty: 0.3, stop: [END]}
  notSent: [temperature, top_p, penalty, END]
- name: Gemma refuses max_tokens by that name
  url: https://github.com/BerriAI/litellm/pull/37083
  caller: Chat
  model: google.gemma-4-31b
  target: "endpoint: Mantle, protocol: ChatCompletions"
  request: {messages: [*ask], max_tokens: 50}
  notSent: ['"max_tokens"']
- name: Gemma takes no tools on Chat while it reasons
  url: https://github.com/BerriAI/litellm/issues/36970
  caller: Chat
  model: google.gemma-4-31b
  target: "endpoint: Mantle"
  request: {messages: [*ask], tools: [*chatTool]}
  sent: ['"find"']
  unchanged: true
- name: Gemma stops reasoning where only Chat can bring it tools
  url: https://github.com/BerriAI/litellm/issues/36970
  caller: Messages
  model: google.gemma-4-31b
  target: "endpoint: Mantle, protocol: ChatCompletions"
  request: {max_tokens: 300, messages: [*ask], tools: [*tool]}
  sent: ['"find"', '"reasoning_effort":"none"']
- name: GPT wants max_completion_tokens
  url: https://github.com/aws-samples/sample-apj-sup-sa/pull/231
  caller: Chat
  model: us.openai.gpt-5.6-sol
  target: "protocol: ChatCompletions"
  request: {messages: [*ask], max_tokens: 700}
  sent: ['"max_completion_tokens":700']
  learnable: true
- name: GPT has no priority tier on Converse
  url: https://github.com/maximhq/bifrost/pull/7270
  caller: Chat
  model: us.openai.gpt-5.6-luna
  target: "protocol: Converse"
  request: {messages: [*ask], service_tier: priority}
  notSent: [priority]
  learnable: true
- name: GPT has no priority tier on Mantle
  url: https://github.com/BerriAI/litellm/pull/34058
  caller: Responses
  model: openai.gpt-5.5
  target: "endpoint: Mantle"
  request: {input: Look for the kettle., service_tier: priority}
  notSent: [priority]
- name: Llama cannot be forced to call the tool that stands in for a schema
  url: https://github.com/maximhq/bifrost/pull/3196
  caller: Chat
  model: us.meta.llama4-maverick-17b-instruct-v1:0
  request: {messages: [*ask], response_format: *chatFormat}
  answer: {call: last}
  notSent: ['"toolChoice":{"tool"', '"toolChoice":{"any"']
  text: '{"room":"attic"}'
- name: Nova refuses a cache marker's lifetime
  url: https://github.com/timothy-agent/timothy/issues/755
  caller: Messages
  model: us.amazon.nova-2-lite-v1:0
  request: {max_tokens: 300, system: [{type: text, text: Be brief., cache_control: {type: ephemeral, ttl: 1h}}], messages: [*ask]}
  sent: [cachePoint]
  notSent: ['"ttl"']
- name: Nova refuses a cache point's lifetime
  url: https://github.com/LibreChat-AI/agents/pull/256
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {system: [{text: Be brief.}, {cachePoint: {type: default, ttl: 1h}}], messages: [*converseAsk]}
  sent: [cachePoint]
  notSent: ['"ttl"']
  learnable: true
- name: Claude takes at most 20 strict tools
  url: https://github.com/usestrix/strix/pull/1050
  caller: Messages
  model: us.anthropic.claude-sonnet-4-6
  request: {max_tokens: 300, messages: [*ask], tools: [{name: find, strict: true, input_schema: *schema}]}
  copies: 22
  sent: ['"find21"']
  learnable: true
- name: Claude cannot compile the grammar of many strict tools
  url: https://github.com/BerriAI/litellm/issues/34388
  caller: Chat
  model: us.anthropic.claude-sonnet-4-6
  request:
    messages: [*ask]
    tools: [{type: function, function: {name: find, strict: true, parameters: {type: object, additionalProperties: false, properties: {room: {type: string}, shelf: {type: string}, box: {type: string}}}}}]
  copies: 12
  sent: ['"find11"']
  learnable: true
- name: Palmyra refuses a result's status
  url: https://github.com/pydantic/pydantic-ai/pull/6318
  caller: Converse
  model: us.writer.palmyra-x5-v1:0
  request:
    toolConfig: *toolConfig
    messages: [*converseAsk, *converseCall, {role: user, content: [{toolResult: {toolUseId: call12345, status: error, content: [{text: The attic is locked.}]}}]}]
  sent: [The attic is locked.]
  notSent: ['"status"']
  learnable: true
- name: Palmyra takes no tools in a stream
  url: https://github.com/langchain-ai/langchain-aws/pull/466
  caller: Responses
  model: us.writer.palmyra-x4-v1:0
  request: {input: find attic, tools: [{type: function, name: find, strict: false, parameters: *schema}]}
  has: [function_call, attic]
  unchanged: true
  learnable: true
- name: Converse refuses an empty description
  url: https://github.com/vercel/ai/pull/10260
  caller: Converse
  model: mistral.mistral-large-2407-v1:0
  request: {messages: [*converseAsk], toolConfig: {tools: [{toolSpec: {name: find, description: "", inputSchema: {json: *schema}}}]}}
  sent: ['"find"']
- name: Qwen refuses a cap that leaves no room for the prompt
  url: https://github.com/gsd-build/gsd-2/pull/5409
  caller: Messages
  model: qwen.qwen3-next-80b-a3b
  request: {max_tokens: 262144, messages: [*ask]}
  notSent: ["262144"]

# The model refuses a block in that place.

- name: Claude refuses a spreadsheet beside a tool result
  url: https://github.com/pydantic/pydantic-ai/issues/6081
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request:
    toolConfig: *toolConfig
    messages:
    - *converseAsk
    - *converseCall
    - role: user
      content:
      - toolResult: {toolUseId: call12345, content: [{text: On the third shelf.}]}
      - text: Check it against this.
      - document: {name: stock, format: csv, source: {bytes: a2V0dGxlLDE=}}
  sent: [On the third shelf., Check it against this., a2V0dGxlLDE=]
  learnable: true
- name: Pixtral takes an image neither in a tool result nor beside it
  url: https://github.com/pydantic/pydantic-ai/pull/6098
  caller: Messages
  model: us.mistral.pixtral-large-2502-v1:0
  request: {max_tokens: 300, tools: [*tool], messages: [*ask, *call, {role: user, content: [{type: tool_result, tool_use_id: call12345, content: [*image]}]}]}
  sent: [iVBORw0KGgo]
  learnable: true
- name: Kimi takes an image only outside a tool result
  url: https://github.com/pydantic/pydantic-ai/pull/6318
  caller: Messages
  model: moonshotai.kimi-k2.5
  target: "protocol: Converse"
  request: {max_tokens: 300, tools: [*tool], messages: [*ask, *call, {role: user, content: [{type: tool_result, tool_use_id: call12345, content: [*image]}]}]}
  sent: [iVBORw0KGgo]
  learnable: true
- name: Palmyra takes no text beside a tool result
  url: https://github.com/pydantic/pydantic-ai/pull/6318
  caller: Chat
  model: us.writer.palmyra-x5-v1:0
  request: {tools: [*chatTool], messages: [*ask, *chatCall, *chatResult, *again]}
  sent: [On the third shelf., Now the teapot.]
  learnable: true
- name: A document needs text beside it
  url: https://github.com/BerriAI/litellm/pull/36499
  caller: Messages
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request: {max_tokens: 300, messages: [{role: user, content: [{type: document, source: {type: base64, media_type: application/pdf, data: JVBERi0xLjQK}}]}]}
  sent: [JVBERi0xLjQK]
- name: A Converse caller's document needs text beside it too
  url: https://github.com/maximhq/bifrost/pull/5817
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {messages: [{role: user, content: [{document: {name: stock, format: pdf, source: {bytes: JVBERi0xLjQK}}}]}]}
  sent: [JVBERi0xLjQK]
- name: A document's source may be text only with citations
  url: https://github.com/maximhq/bifrost/issues/7072
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request: {messages: [{role: user, content: [{text: Sum it up.}, {document: {name: stock, format: txt, source: {text: "kettle,1"}}}]}]}
  sent: [a2V0dGxlLDE=]
- name: A trimmed history starts with the assistant
  url: https://github.com/strands-agents/sdk-typescript/issues/727
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {messages: [{role: assistant, content: [{text: It is upstairs.}]}, *converseAgain]}
  sent: [It is upstairs., Now the teapot.]
- name: A Chat history starts with the assistant
  url: https://github.com/langgenius/dify/issues/12340
  caller: Chat
  model: us.meta.llama3-3-70b-instruct-v1:0
  request: {messages: [{role: system, content: Be brief.}, {role: assistant, content: It is upstairs.}, *again]}
  sent: [It is upstairs., Now the teapot.]
- name: Two turns in a row are the user's
  url: https://github.com/langgenius/dify/issues/9294
  caller: Converse
  model: us.meta.llama3-3-70b-instruct-v1:0
  request: {messages: [*converseAsk, *converseAgain]}
  sent: [Look for the kettle., Now the teapot.]
- name: A cache point follows reasoning
  url: https://github.com/0xPlaygrounds/rig/issues/1673
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request:
    messages:
    - *converseAsk
    - {role: assistant, content: [{reasoningContent: {reasoningText: {text: Upstairs perhaps.}}}, {cachePoint: {type: default}}, {text: It is upstairs.}]}
    - *converseAgain
  sent: [It is upstairs.]

# A schema is legal for the caller's API, and not for the model.

- name: Nova refuses definitions at a schema's root
  url: https://github.com/zed-industries/zed/issues/31815
  caller: Chat
  model: us.amazon.nova-premier-v1:0
  request:
    messages: [*ask]
    tools:
    - type: function
      function:
        name: find
        parameters: {type: object, properties: {room: {$ref: "#/definitions/Room"}}, definitions: {Room: {type: string, enum: [attic, cellar]}}}
  sent: [cellar]
  notSent: [definitions]
  learnable: true
- name: Converse wants a type at a composed root
  url: https://github.com/earendil-works/pi/issues/8279
  caller: Converse
  model: zai.glm-5
  target: "protocol: Converse"
  request:
    messages: [*converseAsk]
    toolConfig: {tools: [{toolSpec: {name: find, inputSchema: {json: {oneOf: [*schema, {type: object, properties: {shelf: {type: integer}}}]}}}}]}
  sent: ['"room"', '"shelf"']
- name: Converse refuses an empty schema
  url: https://github.com/aaif-goose/goose/pull/5064
  caller: Chat
  model: us.amazon.nova-pro-v1:0
  request: {messages: [*ask], tools: [{type: function, function: {name: list, parameters: {}}}]}
  sent: ['"type":"object"']
  unchanged: true
- name: Claude refuses a property whose name has a space
  url: https://github.com/aws-solutions-library-samples/accelerated-intelligent-document-processing-on-aws/issues/709
  caller: Chat
  model: us.anthropic.claude-sonnet-4-6
  request:
    messages: [{role: user, content: find attic}]
    tools: [{type: function, function: {name: find, parameters: {type: object, properties: {Room Name: {type: string}}, required: [Room Name]}}}]
  text: '{"Room Name":"attic"}'
  learnable: true
- name: Claude refuses maxItems in a strict tool
  url: https://github.com/BerriAI/litellm/pull/39115
  caller: Responses
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request:
    input: Look for the kettle.
    tools: [{type: function, name: find, strict: true, parameters: {type: object, additionalProperties: false, required: [rooms], properties: {rooms: {type: array, items: {type: string}, maxItems: 3}}}}]
  sent: ['"strict":true']
  notSent: ['"maxItems"']
  learnable: true
- name: Claude refuses multipleOf and a minItems above 1, and takes properties of those names
  url: https://github.com/567-labs/instructor/pull/2530
  caller: Messages
  model: us.anthropic.claude-haiku-4-5-20251001-v1:0
  request:
    max_tokens: 300
    messages: [*ask]
    output_config:
      format:
        type: json_schema
        schema:
          type: object
          additionalProperties: false
          required: [minimum, rooms]
          properties: {minimum: {type: integer, multipleOf: 5}, rooms: {type: array, items: {type: string}, minItems: 2}}
  sent: ['"minimum":{']
  notSent: ['"multipleOf"', '"minItems":2']
  learnable: true
- name: Claude refuses a tuple in the form of draft 7
  url: https://github.com/anthropics/claude-code/issues/586
  caller: Messages
  model: us.anthropic.claude-sonnet-4-6
  request:
    max_tokens: 300
    messages: [*ask]
    tools: [{name: find, input_schema: {type: object, properties: {spot: {type: array, items: [{type: string}, {type: integer}]}}}}]
  sent: ['"prefixItems":[{"type":"string"},{"type":"integer"}]']
  learnable: true

# One bad block in the history fails every later turn.

- name: DeepSeek refuses its own reasoning
  url: https://github.com/aws-samples/bedrock-chat/issues/845
  caller: Converse
  model: us.deepseek.r1-v1:0
  request: {messages: [*converseAsk, {role: assistant, content: [{reasoningContent: {reasoningText: {text: Upstairs perhaps.}}}, {text: It is upstairs.}]}, *converseAgain]}
  sent: [It is upstairs.]
  notSent: [reasoningContent]
  learnable: true
- name: Nova Pro refuses reasoning
  url: https://github.com/can1357/oh-my-pi/pull/9086
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {messages: [*converseAsk, {role: assistant, content: [{reasoningContent: {reasoningText: {text: Upstairs perhaps.}}}, {text: It is upstairs.}]}, *converseAgain]}
  sent: [It is upstairs.]
  notSent: [reasoningContent]
  learnable: true
- name: Kimi refuses Claude's signature
  url: https://github.com/maximhq/bifrost/pull/6593
  caller: Messages
  model: moonshotai.kimi-k2.5
  target: "protocol: Converse"
  request: {max_tokens: 300, messages: [*ask, {role: assistant, content: [{type: thinking, thinking: Upstairs perhaps., signature: c2lnbmVk}, {type: text, text: It is upstairs.}]}, *again]}
  sent: [It is upstairs.]
  notSent: [signature]
  learnable: true
- name: gpt-oss refuses an empty signature
  url: https://github.com/strands-agents/harness-sdk/pull/682
  caller: Converse
  model: openai.gpt-oss-20b-1:0
  target: "protocol: Converse"
  request: &emptySignature
    messages: [*converseAsk, {role: assistant, content: [{reasoningContent: {reasoningText: {text: Upstairs perhaps., signature: ""}}}, {text: It is upstairs.}]}, *converseAgain]
  sent: [It is upstairs.]
  notSent: [signature]
  learnable: true
- name: MiniMax refuses an empty signature
  url: https://github.com/maximhq/bifrost/pull/6942
  caller: Converse
  model: minimax.minimax-m2.5
  target: "protocol: Converse"
  request: *emptySignature
  sent: [It is upstairs.]
  notSent: [signature]
- name: GPT refuses reasoning as text
  url: https://github.com/UKGovernmentBEIS/inspect_ai/issues/5217
  caller: Converse
  model: us.openai.gpt-5.6-sol
  target: "protocol: Converse"
  request: {messages: [*converseAsk, {role: assistant, content: [{reasoningContent: {reasoningText: {text: Upstairs perhaps.}}}, {text: It is upstairs.}]}, *converseAgain]}
  sent: [It is upstairs.]
  notSent: [reasoningText]
  learnable: true
- name: An aborted turn leaves only a cache point
  url: https://github.com/vercel/ai/issues/19851
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  target: "protocol: Converse"
  request: {messages: [*converseAsk, {role: assistant, content: [{cachePoint: {type: default}}]}, *converseAgain]}
  sent: [Look for the kettle., Now the teapot.]
- name: A turn has no content
  url: https://github.com/strands-agents/harness-sdk/issues/514
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  request: {messages: [*converseAsk, {role: assistant, content: []}, *converseAgain]}
  sent: [Look for the kettle., Now the teapot.]
- name: Saved reasoning has no text
  url: https://github.com/danny-avila/LibreChat/pull/13888
  caller: Converse
  model: us.anthropic.claude-opus-4-8
  target: "protocol: Converse"
  request: {messages: [*converseAsk, {role: assistant, content: [{reasoningContent: {reasoningText: {}}}, {text: It is upstairs.}]}, *converseAgain]}
  sent: [It is upstairs.]
- name: Nemotron refuses a result without content
  url: https://github.com/strands-agents/harness-sdk/issues/2122
  caller: Converse
  model: nvidia.nemotron-super-3-120b
  target: "protocol: Converse"
  request: {toolConfig: *toolConfig, messages: [*converseAsk, *converseCall, {role: user, content: [{toolResult: {toolUseId: call12345, content: []}}]}]}
  sent: [toolResult]
- name: A failed tool said nothing
  url: https://github.com/aws-samples/sample-multi-agent-orchestration-chat-on-agentcore/issues/15
  caller: Messages
  model: us.amazon.nova-pro-v1:0
  request: {max_tokens: 300, tools: [*tool], messages: [*ask, *call, {role: user, content: [{type: tool_result, tool_use_id: call12345, is_error: true}]}]}
  sent: ['"status":"error"']
- name: A result's JSON is a list
  url: https://github.com/sigoden/aichat/issues/1542
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {toolConfig: *toolConfig, messages: [*converseAsk, *converseCall, {role: user, content: [{toolResult: {toolUseId: call12345, content: [{json: [pantry, cellar]}]}}]}]}
  sent: [pantry, cellar]
- name: A call's input is a string
  url: https://github.com/vercel/ai/pull/19023
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {toolConfig: *toolConfig, messages: [*converseAsk, {role: assistant, content: [{toolUse: {toolUseId: call12345, name: find, input: '{"room":"pan'}}]}, *converseResult]}
  sent: [pan, On the third shelf.]
- name: A call's input is null
  url: https://github.com/aaif-goose/goose/pull/8121
  caller: Converse
  model: us.anthropic.claude-sonnet-4-6
  request: {toolConfig: *toolConfig, messages: [*converseAsk, {role: assistant, content: [{toolUse: {toolUseId: call12345, name: find, input: null}}]}, *converseResult]}
  sent: ['"input":{}']
- name: A call's input has an empty key
  url: https://github.com/earendil-works/pi/issues/7782
  caller: Chat
  model: us.amazon.nova-pro-v1:0
  request:
    tools: [*chatTool]
    messages: [*ask, {role: assistant, tool_calls: [{id: call12345, type: function, function: {name: find, arguments: '{"spots":[{"room":"pantry","":""}]}'}}]}, *chatResult]
  sent: [pantry]
- name: A call has a name that the model made up
  url: https://github.com/NousResearch/hermes-agent/issues/90008
  caller: Converse
  model: openai.gpt-oss-120b-1:0
  target: "protocol: Converse"
  request: {toolConfig: *toolConfig, messages: [*converseAsk, {role: assistant, content: [{toolUse: {toolUseId: call12345, name: "find<|channel|>commentary", input: {}}}]}, *converseResult]}
  sent: [On the third shelf.]
- name: A call has no name
  url: https://github.com/anomalyco/opencode/pull/48750
  caller: Chat
  model: us.anthropic.claude-sonnet-5
  target: "protocol: Converse"
  request: {tools: [*chatTool], messages: [*ask, {role: assistant, tool_calls: [{id: call12345, type: function, function: {name: "", arguments: "{}"}}]}, *chatResult]}
  sent: [On the third shelf.]
- name: A call has two results
  url: https://github.com/docker/docker-agent/pull/3162
  caller: Chat
  model: us.amazon.nova-pro-v1:0
  request: {tools: [*chatTool], messages: [*ask, *chatCall, *chatResult, {role: tool, tool_call_id: call12345, content: Behind the jars.}]}
  sent: [On the third shelf., Behind the jars.]
- name: A result has no call
  url: https://github.com/strands-agents/harness-sdk/issues/1435
  caller: Converse
  model: us.amazon.nova-pro-v1:0
  request: {toolConfig: *toolConfig, messages: [*converseAsk, {role: assistant, content: [{text: I will look.}]}, *converseResult]}
  sent: [On the third shelf.]
- name: Mantle does not know Codex's shell calls
  url: https://github.com/BerriAI/litellm/issues/36546
  caller: Responses
  model: openai.gpt-5.6-terra
  target: "endpoint: Mantle"
  request:
    input:
    - *ask
    - {type: local_shell_call, id: lsh_1, call_id: call12345, status: completed, action: {type: exec, command: [ls, pantry], env: {}}}
    - {type: function_call_output, call_id: call12345, output: kettle.txt}
  sent: [pantry, kettle.txt]
- name: Mantle keeps the namespace functions for itself
  url: https://github.com/BerriAI/litellm/issues/36545
  caller: Responses
  model: openai.gpt-5.6-terra
  target: "endpoint: Mantle"
  request:
    input: Look for the kettle.
    tool_choice: required
    tools: [{type: namespace, name: functions, description: Ours., tools: [{type: function, name: find, strict: false, parameters: *schema}]}]
  has: ['"name":"find"', '"namespace":"functions"']
- name: Bedrock keeps the namespace web for itself
  url: https://github.com/maximhq/bifrost/pull/7039
  caller: Responses
  model: us.openai.gpt-5.6-sol
  target: "protocol: Responses"
  request:
    input: Look for the kettle.
    tool_choice: required
    tools: [{type: namespace, name: web, description: Ours., tools: [{type: function, name: run, strict: false, parameters: *schema}]}]
  has: ['"name":"run"', '"namespace":"web"']
  learnable: true

# The reply means something else to the caller.

- name: DeepSeek leaves its markup before a call
  url: https://github.com/stdapi-ai/stdapi.ai/issues/182
  caller: Messages
  model: deepseek.v3.2
  target: "protocol: Converse"
  request: {max_tokens: 300, tools: [*tool], messages: [*ask]}
  answer: {text: ["I will look.<｜DS", "ML｜function_calls"], call: find}
  text: 'I will look.{"room":"attic"}'
- name: A malformed call is no finished answer
  url: https://github.com/anomalyco/opencode/pull/46193
  caller: Chat
  model: us.amazon.nova-2-lite-v1:0
  request: {tools: [*chatTool], messages: [*ask]}
  answer: {text: [I will look.], stopReason: malformed_tool_use}
  fails: true
  lacks: ['"finish_reason":"stop"']
- name: A real call stays a call beside a schema's stand-in
  url: https://github.com/BerriAI/litellm/pull/34230
  caller: Chat
  model: us.amazon.nova-pro-v1:0
  request: {tools: [*chatTool], messages: [*ask], response_format: *chatFormat}
  answer: {call: find}
  has: ['"name":"find"', '"finish_reason":"tool_calls"']
- name: MiniMax's reasoning reaches the caller
  url: https://github.com/JetBrains/koog/pull/2062
  caller: Messages
  model: minimax.minimax-m2.5
  target: "protocol: Converse"
  request: {max_tokens: 3000, thinking: {type: enabled, budget_tokens: 1024}, messages: [*ask]}
  answer: {reasoning: Upstairs perhaps., text: [It is upstairs.]}
  has: ['"thinking":"Upstairs perhaps."']
  text: It is upstairs.
  unchanged: true
- name: Qwen's overflow comes inside two wrappers
  url: https://github.com/gsd-build/gsd-2/issues/5411
  caller: Chat
  model: qwen.qwen3-32b-v1:0
  target: "protocol: Converse"
  request: {messages: [*ask], max_tokens: 8192}
  answer:
    refusal: >-
      The model returned the following errors: Mantle streaming error for requestId 7c1e: ErrorEvent { error: APIError { type:
      "BadRequestError", code: Some(400), message: "This model's maximum context length is 32768 tokens. However, you requested
      8192 output tokens and your prompt contains 50000 input tokens, for a total of 58192 tokens." } }
  fails: true
  has: [context_length_exceeded]
- name: An overflow names the input limit
  url: https://github.com/openclaw/openclaw/issues/58839
  caller: Messages
  model: us.amazon.nova-pro-v1:0
  request: {max_tokens: 300, messages: [*ask]}
  answer: {refusal: Input exceeds the max input token limit}
  fails: true
  has: [prompt is too long]
