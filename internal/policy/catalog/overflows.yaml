# How each family says that a request does not fit its context window. Clients shorten their history when they
# recognise this, so the gateway puts it in their own API's words.
#
# message is RE2, matched anywhere in the upstream's message, in any letter case. The first entry that matches holds.
# With verbatim the message is not reworded, because clients recover from it in a way of their own.

# The prompt fits, but not together with the output cap.
- {message: 'input.length and .?max_tokens.? exceed context limit', verbatim: true}
- {message: 'max_(completion_)?tokens.? is too large: \d+\. This model.s maximum context length', verbatim: true}
# Bedrock's limit on a body's bytes.
- {message: '^Input is too long\.$', verbatim: true}

# Claude, and Bedrock itself for any model.
- message: 'prompt is too long'
- message: 'input is too long for (the )?requested model'
- message: 'too many total text bytes'
- message: 'input exceeds the max(imum)? input token limit|the input is too long'
# Nova and Titan.
- message: 'input tokens exceeded|number of input tokens exceeds'
- message: 'too many input tokens'
# GPT.
- message: 'prompt tokens (\(\d+\) )?exceeds? (\w+ )?model maximum'
- message: 'exceeds? (the )?(model.s )?(available |maximum )?context (window|length|size)'
- message: 'input tokens exceed the configured limit'
- message: 'context[ _](length|window)[ _](limit )?exceeded'
# Llama, and the open models: Qwen, DeepSeek, gpt-oss, Gemma, Nemotron and Palmyra.
- message: 'maximum context length (is|of) \(?\d'
- message: 'is longer than the (model.s context length|maximum model length)'
- message: 'exceeds the maximum allowed (input )?length( of \d+ tokens| \(\d+ tokens)'
- message: 'input token count \S* ?exceeds the maximum'
- message: 'max_tokens must be at least 1, got -\d'
- message: 'reduce the length of the (messages|prompt|input)'
# Mistral.
- message: 'too large for model with \d+ maximum context length'
# Grok.
- message: 'maximum prompt length is \d'
# Kimi.
- message: 'exceeded model token limit'
# MiniMax.
- message: 'context window exceeds limit'
# GLM.
- message: 'prompt (exceeds max length|too long)'
# Cohere.
- message: 'too many tokens: (total number|size limit)'
