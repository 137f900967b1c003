// Package chat is the dialect of OpenAI's Chat Completions API, both as callers speak it and as Bedrock serves it.
package chat

// Dialect implements hub.Dialect.
type Dialect struct{}
