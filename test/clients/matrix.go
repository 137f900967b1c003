// Package clients runs real clients against an in-process gateway and the simulator. "make clients" installs them.
// The suite runs every cell of these tables, and docs/support.md is generated from them.
package clients

// Family is a model that stands for its vendor's others.
type Family struct {
	Name, Model string
	SeesImages  bool
}

// Families are those that take tools.
var Families = []Family{
	{"Claude", "us.anthropic.claude-opus-5-6", true},
	{"Nova", "us.amazon.nova-pro-v1:0", true},
	{"GPT", "us.openai.gpt-5.6-sol", true},
	{"gpt-oss", "openai.gpt-oss-120b-1:0", false},
}

// Framework is one provider of an application framework, under its name in testdata/frameworks.mjs.
type Framework struct{ Name, Package, API string }

// Frameworks are the Vercel AI SDK's providers, then LangChain's.
var Frameworks = []Framework{
	{"vercel-responses", "@ai-sdk/openai", "Responses"},
	{"vercel-chat", "@ai-sdk/openai", "Chat Completions"},
	{"vercel-anthropic", "@ai-sdk/anthropic", ""},
	{"vercel-bedrock", "@ai-sdk/amazon-bedrock", ""},
	{"langchain-openai", "@langchain/openai", ""},
	{"langchain-anthropic", "@langchain/anthropic", ""},
	{"langchain-aws", "@langchain/aws", ""},
}
