// Package admission decides whether the gateway can take another request, and reads its body within limits.
package admission

import (
	"net/http"
	"sync/atomic"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
)

// Memory bounds the bytes that requests hold between them.
type Memory struct {
	// Limit of zero means none.
	Limit int64
	used  atomic.Int64
}

// Used is the sum of all claims.
func (m *Memory) Used() int64 { return m.used.Load() }

var errBusy = &apierror.Error{
	Status: http.StatusServiceUnavailable, Type: apierror.Overloaded, RetryAfter: "1",
	Message: "This gateway pod has no memory free for the request. Send it again shortly.",
}

// Claim is one request's share of a Memory.
type Claim struct {
	Memory *Memory
	size   atomic.Int64
}

// Grow claims more, or refuses at once: waiting would itself hold memory. A request that needs more than there is
// gets most of it when the pod is quiet, since a retry could never succeed otherwise.
func (c *Claim) Grow(bytes int64) error {
	m := c.Memory
	if m.Limit > 0 {
		bytes = min(bytes, m.Limit-m.Limit/8-c.size.Load())
	}
	for {
		used := m.used.Load()
		if m.Limit > 0 && used+bytes > m.Limit {
			return errBusy
		}
		if m.used.CompareAndSwap(used, used+bytes) {
			c.size.Add(bytes)
			return nil
		}
	}
}

// Shrink gives back all but some bytes.
func (c *Claim) Shrink(bytes int64) {
	bytes = min(bytes, c.size.Load())
	c.Memory.used.Add(bytes - c.size.Swap(bytes))
}
