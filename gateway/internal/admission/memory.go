// Package admission decides whether the gateway can take another request, and accounts for the memory that it takes.
package admission

import (
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
)

// Memory bounds the bytes that requests and their replies hold between them.
type Memory struct {
	// Limit of zero means none.
	Limit int64

	mu   sync.Mutex
	used int64
	// unadmitted is what requests that were not admitted hold while they are answered. It is apart from used, so that
	// callers without a key cannot crowd out those with one.
	unadmitted atomic.Int64
}

// Used is the sum of all claims.
func (m *Memory) Used() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

// ErrBusy refuses what would fit if other requests held less.
var ErrBusy = &apierror.Error{
	Status: http.StatusServiceUnavailable, Type: apierror.Overloaded, RetryAfter: "1", Cause: apierror.GatewayBusy,
	Message: "This gateway pod has no memory free for the request. Send it again shortly.",
}

// Claim is a share of a Memory. A nil Claim, or one with no Memory, grants everything, as a dry run needs.
type Claim struct {
	Memory *Memory
	// request is set on the claim for a reply.
	request *Claim
	size    int64
}

// ForReply makes the claim for the reply to this claim's request. Requests leave the last eighth of the memory to
// replies, because a reply that is refused has already been paid for.
func (c *Claim) ForReply() Claim { return Claim{Memory: c.Memory, request: c} }

// Grow claims more, or refuses at once, since waiting would itself hold memory.
func (c *Claim) Grow(bytes int64) error {
	if c == nil || c.Memory == nil || bytes == 0 {
		return nil
	}
	c.Memory.mu.Lock()
	defer c.Memory.mu.Unlock()
	return c.resize(c.size + bytes)
}

// Release gives back bytes that Grow claimed.
func (c *Claim) Release(bytes int64) {
	_ = c.Grow(-bytes) // shrinking cannot fail
}

// Shrink gives back all but some bytes.
func (c *Claim) Shrink(bytes int64) {
	if c == nil || c.Memory == nil {
		return
	}
	c.Memory.mu.Lock()
	defer c.Memory.mu.Unlock()
	_ = c.resize(min(bytes, c.size)) // shrinking cannot fail
}

// Resize sets the claim's size. A refusal gives back the whole claim in the same step, so that of two claims that do
// not fit together only one is refused. The owner must then let go of what it holds.
func (c *Claim) Resize(bytes int64) error {
	if c == nil || c.Memory == nil {
		return nil
	}
	c.Memory.mu.Lock()
	defer c.Memory.mu.Unlock()
	err := c.resize(bytes)
	if err != nil {
		_ = c.resize(0) // shrinking cannot fail
	}
	return err
}

// check reports whether the claim could have a size now, and claims nothing.
func (c *Claim) check(size int64) error {
	if c == nil || c.Memory == nil {
		return nil
	}
	c.Memory.mu.Lock()
	defer c.Memory.mu.Unlock()
	return c.refusal(size)
}

// resize needs the Memory's lock.
func (c *Claim) resize(size int64) error {
	if err := c.refusal(size); err != nil {
		return err
	}
	size = max(size, 0)
	c.Memory.used += size - c.size
	c.size = size
	return nil
}

// refusal needs the Memory's lock.
func (c *Claim) refusal(size int64) error {
	// alone is the most that the claim could have if no other request were open.
	limit := c.Memory.Limit - c.Memory.Limit/8
	alone := limit
	if c.request != nil {
		limit, alone = c.Memory.Limit, c.Memory.Limit-c.request.size
	}
	switch {
	case limit == 0 || size <= c.size:
		return nil
	case size > alone:
		return c.neverFits(size, alone)
	case c.Memory.used+size-c.size > limit:
		return ErrBusy
	}
	return nil
}

func (c *Claim) neverFits(size, limit int64) error {
	status, subject := http.StatusRequestEntityTooLarge, "The request"
	if c.request != nil {
		status, subject = http.StatusBadGateway, "The model's reply"
	}
	failure := apierror.Errorf(status, "%s needs at least %.1f MiB of memory, and this gateway can give it %.1f MiB. Make it smaller, "+
		"or raise the gateway's memory limit: resources.limits.memory in the ModelGateway, or --memory-limit of outcrop serve.",
		subject, float64(size)/(1<<20), float64(limit)/(1<<20))
	failure.Final = true
	return failure
}
