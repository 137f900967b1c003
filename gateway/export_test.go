package gateway

import "github.com/outcrop-dev/outcrop/gateway/internal/upstream"

// DialWith lets specs put Bedrock on in-memory connections.
func (g *Gateway) DialWith(dial upstream.Dial) { g.policies.Pool.DialWith(dial) }
