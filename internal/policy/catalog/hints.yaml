# What a request may lose because an upstream refuses it by name. A field that is not here is never learned away.
#
# names:    as error messages write them, with [] for an index. A leading * stands for any parent.
# facts:    what the refusal teaches.
# fields:   the paths at which a request may hold the field. The first whose removal mends the request is learned.
# pinnedBy: a fact with which a ModelProfile also says that the model takes the field.
# beta:     the field may only lack this beta, so nothing is remembered of a request that went without it.
# once:     the request's content may be the cause, so nothing is remembered.
fields:
# Samplers.
- names: [temperature, inferenceConfig.temperature]
  fields: [additionalModelRequestFields.temperature, temperature, inferenceConfig.temperature]
  pinnedBy: sampling
- names: [top_p, topP, inferenceConfig.topP]
  fields: [additionalModelRequestFields.top_p, additionalModelRequestFields.topP, top_p, inferenceConfig.topP]
  pinnedBy: sampling
- names: [top_k, topK, inferenceConfig.topK]
  fields: [top_k, topK, inferenceConfig.topK]
  pinnedBy: sampling
- {names: [frequency_penalty], fields: [frequency_penalty]}
- {names: [presence_penalty], fields: [presence_penalty]}
- {names: [repetition_penalty], fields: [repetition_penalty]}
- {names: [min_p], fields: [min_p]}
- {names: [seed], fields: [seed]}
- names: [stop, stop_sequences, stopSequences, inferenceConfig.stopSequences]
  facts: {stopSequences: Refused}

# Thinking and effort.
- {names: [output_config.effort], facts: {effortLevels: []}, beta: effort-2025-11-24}
- names: [effort, outputConfig.effort, reasoning_effort, reasoning.effort, reasoning, reasoning_config, reasoningConfig, output_config]
  facts: {effortLevels: []}
- {names: [reasoning_effort], fields: [reasoning_effort], pinnedBy: effortLevels}
- {names: [reasoning_config], fields: [reasoning_config], pinnedBy: effortLevels}
- {names: [reasoningConfig], fields: [reasoningConfig], pinnedBy: effortLevels}
- {names: [reasoning], fields: [reasoning], pinnedBy: effortLevels}
- {names: [thinking], fields: [thinking]}
- {names: [thinking.display, thinking.adaptive.display, thinking.enabled.display], fields: [thinking.display]}
- {names: [reasoning.summary], fields: [reasoning.summary]}
- {names: ["messages[].output_config"], fields: ["messages[].output_config"], beta: mid-conversation-output-config-2026-07-01}
- {names: [reasoning.mode], fields: [reasoning.mode=standard]}
- {names: [verbosity, text.verbosity], fields: [verbosity, text.verbosity]}

# Reasoning in the history.
- {names: [reasoningContent.reasoningText.signature], facts: {thinking: {replay: Unsigned}}}
- {names: [reasoningContent.reasoningText.text, reasoningContent.reasoningText], facts: {thinking: {replay: Encrypted}}}
- names: [reasoningContent, reasoningContent.reasoningText, reasoningContent.reasoningText.text, reasoningContent.reasoningText.signature]
  facts: {thinking: {replay: None}}
- names: [reasoningContent.redactedContent, "messages[].content[].reasoningContent", "messages[].reasoning_content", "messages[].reasoning"]
  facts: {thinking: {replay: None}}
  once: true

# Tools: how they are called, never which there are.
- names: [strict, "tools[].strict", "tools[].custom.strict", "tools[].function.strict", "*.toolSpec.strict"]
  fields: ["tools[].strict", "tools[].function.strict", "toolConfig.tools[].toolSpec.strict"]
- names: ["tools[].eager_input_streaming", "tools[].custom.eager_input_streaming"]
  fields: ["tools[].eager_input_streaming"]
- {names: ["tools[].input_examples", "tools[].custom.input_examples"], fields: ["tools[].input_examples"], beta: tool-examples-2025-10-29}
- {names: ["tools[].defer_loading", "tools[].custom.defer_loading"], fields: ["tools[].defer_loading"], beta: tool-search-tool-2025-10-19}
- {names: [parallel_tool_calls], fields: [parallel_tool_calls]}
- {names: [toolConfig.toolChoice.tool], facts: {namedTool: Refused}}
- {names: [toolConfig.toolChoice.any, toolConfig.toolChoice, toolChoice], facts: {forcedTools: Refused}}
- {names: [toolConfig.toolChoice.auto, toolConfig.toolChoice, toolChoice], fields: [toolConfig.toolChoice.auto]}
- {names: [status, toolResult.status, "*.toolResult.status"], facts: {toolResultStatus: Refused}}
- names: [output_config.format, output_config, outputConfig, outputConfig.textFormat, textFormat, response_format, text.format]
  facts: {structuredOutput: Refused}
- {names: [output_config, outputConfig], facts: {structuredOutput: Refused, effortLevels: []}}

# Cache markers.
- {names: [cache_control], fields: [cache_control]}
- names: ["toolConfig.tools[].cachePoint", "tools[].cache_control", "tools[].custom.cache_control"]
  facts: {cacheMarkers: {onTools: Refused}}
- {names: ["messages[].content[].cachePoint"], facts: {cacheMarkers: {onToolBlocks: Refused}}}
- {names: ["messages[].content[].cachePoint"], facts: {promptCaching: Refused}, once: true}
- names: [cachePoint, "system[].cachePoint", "system[].cache_control", "messages[].content[].text.cache_control", "*.prompt_cache_breakpoint"]
  facts: {promptCaching: Refused}
- names: [ttl, cachePoint.ttl, "*.cachePoint.ttl", "*.cache_control.ttl", "*.cache_control.ephemeral.ttl"]
  facts: {cacheMarkers: {ttl: Refused}}
- names: ["*.cache_control.scope", "*.cache_control.ephemeral.scope"]
  facts:
    fields:
      system[].cache_control.scope: Refused
      tools[].cache_control.scope: Refused
      messages[].content[].cache_control.scope: Refused
- {names: [prompt_cache_key], fields: [prompt_cache_key]}
- {names: [prompt_cache_retention], fields: [prompt_cache_retention]}
- {names: [prompt_cache_options], fields: [prompt_cache_options]}

# Speed and bookkeeping.
- {names: [context_management], fields: ["context_management.edits[type=clear_]"], beta: context-management-2025-06-27}
- {names: [service_tier], fields: [service_tier]}
- {names: [speed], fields: [speed], beta: fast-mode-2026-02-01}
- {names: [performanceConfig, performanceConfig.latency], fields: [performanceConfig]}
- {names: [include], fields: [include]}
- {names: [prediction], fields: [prediction]}
- {names: [metadata], fields: [metadata]}
- {names: ["input[].status"], fields: ["input[].status"]}
- {names: [client_metadata], fields: [client_metadata]}
- {names: [user], fields: [user]}
- {names: [safety_identifier], fields: [safety_identifier]}
- {names: [stream_options], fields: [additionalModelRequestFields.stream_options]}
- {names: [stream_options.include_obfuscation], fields: [stream_options.include_obfuscation]}

# The schema keywords that only narrow or describe a value, and so can be said in its description instead.
keywords: [
  minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf, minLength, maxLength, pattern, format,
  minItems, maxItems, uniqueItems, contains, minContains, maxContains, minProperties, maxProperties, propertyNames,
  default, examples, title, deprecated, readOnly, writeOnly, contentEncoding, contentMediaType,
]
