# How the vendors' own APIs name their models, where Bedrock's ids differ.
- {prefix: claude-, vendor: anthropic., dated: true, listShort: true}
- {prefix: gpt-, vendor: openai.}
