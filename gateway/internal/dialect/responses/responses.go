// Package responses is the dialect of OpenAI's Responses API.
package responses

// Dialect implements hub.Dialect.
type Dialect struct{}
