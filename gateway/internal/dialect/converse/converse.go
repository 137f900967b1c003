// Package converse is the dialect of Bedrock's Converse API. Decode and the writer serve its callers; Encode and the
// reader serve it as an upstream.
package converse

// Dialect implements hub.Dialect.
type Dialect struct{}
