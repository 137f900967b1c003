// Package messages is the dialect of Anthropic's Messages API, which InvokeModel speaks for Claude too.
// The hub has the same shape, so there is little to translate.
package messages

// Dialect implements hub.Dialect.
type Dialect struct{}
