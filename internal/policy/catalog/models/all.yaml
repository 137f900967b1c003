# The built-in catalogue. Each entry is the spec of a ModelProfile, whose fields "kubectl explain modelprofile.spec"
# describes. A model gets the facts of every entry that matches it: patterns first, then its name, in this order.

- models: ["*"]
  protocols: [Converse, ChatCompletions, Responses]
  mantle: {protocols: [ChatCompletions, Responses]}
