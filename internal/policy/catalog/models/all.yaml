# The built-in catalogue. Each entry is the spec of a ModelProfile, whose fields "kubectl explain modelprofile.spec"
# describes. A model gets the facts of every entry that matches it: patterns first, then its name, in this order.
#
# - An entry's confidence covers that entry's facts and no others, so facts of different confidence stand apart.
# - An entry without a scope is true of the model, whoever serves it.
# - A pattern holds only what is true of a whole family. What is not known is left out, and learned from a refusal.
# - An output limit is one that Bedrock enforces, unless it is Disputed. Several model cards state a small one that it does not.

- models: ["*"]
  scope: {provider: Bedrock}
  confidence: Reported
  protocols: [Converse, ChatCompletions, Responses]
  mantle: {protocols: [ChatCompletions, Responses]}

- models: ["amazon.titan-embed-*", "amazon.titan-image-*", "amazon.nova-canvas*", "cohere.embed-*", "cohere.rerank-*", "stability.*"]
  scope: {provider: Bedrock}
  confidence: Reported
  protocols: [InvokeModel]
  mantle: {protocols: []}
  notes: They take only their own request format.
