package admission

import (
	"net/http"
	"sync"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Callers counts each caller's open requests, across policy edits.
type Callers struct {
	mu   sync.Mutex
	open map[string]int32
}

// Enter counts a request in, unless its caller is at its cap. Leave must follow a success.
func (c *Callers) Enter(caller *policy.Caller) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if caller.MaxConcurrentRequests > 0 && c.open[caller.Name] >= caller.MaxConcurrentRequests {
		return apierror.Errorf(http.StatusTooManyRequests, "This client key may have %d requests open on a gateway pod at once.", caller.MaxConcurrentRequests)
	}
	if c.open == nil {
		c.open = map[string]int32{}
	}
	c.open[caller.Name]++
	return nil
}

// Leave counts a request out.
func (c *Callers) Leave(caller *policy.Caller) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open[caller.Name]--
	if c.open[caller.Name] == 0 {
		delete(c.open, caller.Name)
	}
}
