package gateway

import (
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/upstream"
)

// DialWith lets specs put Bedrock on in-memory connections.
func (g *Gateway) DialWith(dial upstream.Dial) { g.policies.Pool.DialWith(dial) }

// ServeCaller lets specs bring their own request body and response writer.
func (g *Gateway) ServeCaller(w http.ResponseWriter, r *http.Request) { g.serveCaller(w, r) }
