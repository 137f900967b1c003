# What holds for Bedrock as a whole, and so for a Claude model that is not listed yet.
- models: ["anthropic.claude-*"]
  protocols: [InvokeModel, Converse, Messages]
  mantle: {protocols: [Messages]}
  promptCaching: Accepted
  toolResultStatus: Accepted
  fields:
    service_tier: Refused
    diagnostics: Refused
  betas:
    claude-code-20250219: {support: Accepted}
    computer-use-2025-01-24: {support: Accepted, fields: ["tools[type=computer_20250124]"]}
    computer-use-2025-11-24: {support: Accepted, fields: ["tools[type=computer_20251124]"]}
    context-1m-2025-08-07: {support: Accepted}
    dangerous-tool-use-2026-09-03: {support: Accepted, fields: [safeguards]}
    dev-full-thinking-2025-05-14: {support: Accepted}
    effort-2025-11-24: {support: Accepted}
    fine-grained-tool-streaming-2025-05-14: {support: Accepted}
    interleaved-thinking-2025-05-14: {support: Accepted}
    output-128k-2025-02-19: {support: Accepted}
    thinking-token-count-2026-05-13: {support: Accepted}
    token-efficient-tools-2025-02-19: {support: Accepted}
    tool-examples-2025-10-29: {support: Accepted, fields: ["tools[].input_examples"]}
    tool-search-tool-2025-10-19:
      support: Accepted
      fields:
      - tools[].defer_loading
      - tools[type=tool_search_tool]
      - messages[].content[type=tool_search_tool_result]
      - messages[].content[type=tool_result].content[type=tool_reference]
    context-management-2025-06-27: {support: Accepted, fields: ["context_management.edits[type=clear_]"]}
    compact-2026-01-12: {support: Accepted, fields: ["context_management.edits[type=compact_20260112]"]}
    compact-2026-09-04: {support: Accepted, fields: [compaction]}
    thinking-binding-controls-2026-08-01: {support: Accepted, fields: [thinking.block_binding]}
    thinking-display-updates-2026-08-18: {support: Accepted, fields: [thinking.display=updates]}
    thinking-display-titles-2026-12-01: {support: Accepted, fields: [thinking.display=titles]}
    mid-conversation-system-clear-at-2026-08-21: {support: Accepted, fields: ["messages[].clear_at"]}
    mid-conversation-output-config-2026-07-01: {support: Accepted, fields: ["messages[].output_config"]}
    advanced-tool-use-2025-11-20: {support: Refused, renameTo: tool-search-tool-2025-10-19}
    per-turn-control-2026-07-01:
      support: Refused
      renameTo: mid-conversation-output-config-2026-07-01
      fields: ["messages[].output_config"]
    mid-conversation-tool-changes-2026-07-01:
      support: Refused
      fields: ["messages[].content[type=tool_addition]", "messages[].content[type=tool_removal]"]
    prompt-caching-scope-2026-01-05:
      support: Refused
      fields:
      - cache_control.scope
      - system[].cache_control.scope
      - tools[].cache_control.scope
      - messages[].content[].cache_control.scope
      - messages[].content[type=tool_result].content[].cache_control.scope
    fast-mode-2026-02-01: {support: Refused, fields: [speed]}
    task-budgets-*: {support: Refused, fields: [output_config.task_budget]}
    server-side-fallback-*: {support: Refused, fields: [fallbacks]}
    extended-cache-ttl-2025-04-11: {support: Refused}
    oauth-2025-04-20: {support: Refused}
    structured-outputs-*: {support: Refused}
    redact-thinking-*: {support: Refused}
    # A request means something else without the fields of these, so those stay, and Bedrock's 400 names them.
    advisor-tool-*: {support: Refused}
    code-execution-*: {support: Refused}
    files-api-*: {support: Refused}
    inline-tools-*: {support: Refused}
    mcp-client-*: {support: Refused}
    message-threads-*: {support: Refused}
    skills-*: {support: Refused}
    web-*: {support: Refused}

# Claude 4.7 and later.
- models:
  - anthropic.claude-opus-5-6
  - anthropic.claude-sonnet-5-6
  - anthropic.claude-fable-5-2
  - anthropic.claude-mythos-5-2
  - anthropic.claude-opus-5-5
  - anthropic.claude-sonnet-5-5
  - anthropic.claude-haiku-5-5
  - anthropic.claude-fable-5-1
  - anthropic.claude-mythos-5-1
  - anthropic.claude-fable-5
  - anthropic.claude-mythos-5
  - anthropic.claude-opus-5
  - anthropic.claude-sonnet-5
  - anthropic.claude-opus-4-8
  - anthropic.claude-opus-4-7
  - anthropic.claude-mythos-preview
  confidence: Documented
  messagesVersion: "2026-10-21"
  maxOutputTokens: 128000
  tokenCounter: Mantle
  forcedTools: Refused
  thinking: {budget: Refused, adaptive: Accepted, disabled: Refused}
  effortLevels: [low, medium, high, xhigh, max]
  sampling: None
  systemMessages: Accepted

- models: [anthropic.claude-opus-5-6, anthropic.claude-sonnet-5-6, anthropic.claude-fable-5-2, anthropic.claude-mythos-5-2]
  mantle: {protocols: []}
  tokenCounter: None
- models: [anthropic.claude-haiku-5-5, anthropic.claude-fable-5, anthropic.claude-mythos-5, anthropic.claude-opus-5, anthropic.claude-opus-4-8, anthropic.claude-opus-4-7]
  forcedTools: Accepted
- models: [anthropic.claude-opus-5-6, anthropic.claude-sonnet-5-6]
  betas:
    per-turn-control-2026-07-01: {support: Accepted}
  notes: Converse, token counting, thinking titles and prefixes besides us and global are unconfirmed. Claude Code sends per-turn-control to Bedrock for these, though one source drops it.
- models: [anthropic.claude-fable-5-2, anthropic.claude-mythos-5-2]
  notes: Converse, token counting and on-demand compaction are unconfirmed. The account needs 30-day data retention.
- models: [anthropic.claude-sonnet-5-5]
  thinking: {disabled: BetweenTools}
- models: [anthropic.claude-haiku-5-5, anthropic.claude-opus-5]
  thinking: {disabled: UpToHighEffort}
- models: [anthropic.claude-sonnet-5]
  thinking: {disabled: Accepted}
  systemMessages: Refused
  confidence: Disputed
  notes: One source says that it cannot turn thinking off.
- models: [anthropic.claude-opus-4-8, anthropic.claude-opus-4-7]
  thinking: {disabled: Accepted}
# Only Mantle serves it.
- models: [anthropic.claude-mythos-preview]
  protocols: []
  thinking: {budget: Accepted}
  effortLevels: [low, medium, high, max]
- models: [anthropic.claude-opus-4-7, anthropic.claude-mythos-5-1, anthropic.claude-mythos-5, anthropic.claude-mythos-preview]
  systemMessages: Refused
- models: [anthropic.claude-opus-4-8, anthropic.claude-opus-4-7, anthropic.claude-fable-5-2, anthropic.claude-fable-5-1, anthropic.claude-fable-5]
  structuredOutput: Refused
  fields: {"tools[].strict": Refused}

# Claude 4.6.
- models: [anthropic.claude-opus-4-6, anthropic.claude-sonnet-4-6]
  confidence: Documented
  messagesVersion: "2023-06-01"
  maxOutputTokens: 128000
  protocols: [InvokeModel, Converse]
  mantle: {protocols: []}
  tokenCounter: Runtime
  thinking: {budget: Accepted, adaptive: Accepted, disabled: Accepted}
  effortLevels: [low, medium, high, max]
  sampling: NotBoth
  systemMessages: Refused
  fields: {"tools[].eager_input_streaming": Refused}
  notes: One report has eager_input_streaming working on Sonnet 4.6. A top-level cache_control is documented for Opus 4.6 alone.
- {models: [anthropic.claude-opus-4-6], runtimeID: anthropic.claude-opus-4-6-v1}

# Claude 4.5 and earlier.
- models:
  - anthropic.claude-haiku-4-5
  - anthropic.claude-opus-4-5
  - anthropic.claude-sonnet-4-5
  - anthropic.claude-sonnet-4
  - anthropic.claude-sonnet-4-0
  - anthropic.claude-opus-4-1
  confidence: Documented
  messagesVersion: "2023-06-01"
  maxOutputTokens: 64000
  protocols: [InvokeModel, Converse]
  mantle: {protocols: []}
  tokenCounter: Runtime
  thinking: {budget: Accepted, adaptive: Refused, disabled: Accepted}
  effortLevels: []
  sampling: NotBoth
  systemMessages: Refused
  fields: {cache_control: Refused, "tools[].eager_input_streaming": Refused}
  betas:
    compact-2026-01-12: {support: Refused}
    thinking-token-count-2026-05-13: {support: Refused}

- {models: [anthropic.claude-haiku-4-5], mantle: {protocols: [Messages]}, runtimeID: "anthropic.claude-haiku-4-5-20251001-v1:0"}
- {models: [anthropic.claude-sonnet-4-5], runtimeID: "anthropic.claude-sonnet-4-5-20250929-v1:0"}
- models: [anthropic.claude-opus-4-5]
  runtimeID: "anthropic.claude-opus-4-5-20251101-v1:0"
  effortLevels: [low, medium, high]
  betas:
    effort-2025-11-24: {fields: [output_config.effort]}
  notes: That effort needs its beta comes from users' reports.
- models: [anthropic.claude-sonnet-4, anthropic.claude-sonnet-4-0]
  runtimeID: "anthropic.claude-sonnet-4-20250514-v1:0"
  sampling: Any
  confidence: Reported
  notes: The output limit was not checked.
- models: [anthropic.claude-opus-4-1]
  runtimeID: "anthropic.claude-opus-4-1-20250805-v1:0"
  maxOutputTokens: 32000
  sampling: Any
  confidence: Reported
  notes: The output limit was not checked.

# Models without an effort for each message.
- models:
  - anthropic.claude-sonnet-5-5
  - anthropic.claude-haiku-5-5
  - anthropic.claude-mythos-5-1
  - anthropic.claude-fable-5
  - anthropic.claude-mythos-5
  - anthropic.claude-opus-5
  - anthropic.claude-sonnet-5
  - anthropic.claude-mythos-preview
  - anthropic.claude-opus-4-*
  - anthropic.claude-sonnet-4*
  - anthropic.claude-haiku-4-*
  betas:
    mid-conversation-output-config-2026-07-01: {support: Refused}

# Models without progress updates in their thinking.
- models:
  - anthropic.claude-haiku-5-5
  - anthropic.claude-mythos-5
  - anthropic.claude-opus-5
  - anthropic.claude-sonnet-5
  - anthropic.claude-mythos-preview
  - anthropic.claude-opus-4-*
  - anthropic.claude-sonnet-4*
  - anthropic.claude-haiku-4-*
  betas:
    thinking-display-updates-2026-08-18: {support: Refused}

# Models without titles in their thinking: all before 5.6.
- models:
  - anthropic.claude-fable-5-2
  - anthropic.claude-mythos-5-2
  - anthropic.claude-opus-5-5
  - anthropic.claude-sonnet-5-5
  - anthropic.claude-haiku-5-5
  - anthropic.claude-fable-5-1
  - anthropic.claude-mythos-5-1
  - anthropic.claude-fable-5
  - anthropic.claude-mythos-5
  - anthropic.claude-opus-5
  - anthropic.claude-sonnet-5
  - anthropic.claude-mythos-preview
  - anthropic.claude-opus-4-*
  - anthropic.claude-sonnet-4*
  - anthropic.claude-haiku-4-*
  betas:
    thinking-display-titles-2026-12-01: {support: Refused}
