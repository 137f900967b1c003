package admission

import (
	"net/http"
	"sync"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

// Clients counts each key's open requests, across policy edits.
type Clients struct {
	mu   sync.Mutex
	open map[string]int32
}

// Enter counts a request in, unless its key is at its cap. Leave must follow a success.
func (c *Clients) Enter(key *policy.Key) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key.MaxConcurrentRequests > 0 && c.open[key.Name] >= key.MaxConcurrentRequests {
		return apierror.Errorf(http.StatusTooManyRequests, "This client key may have %d requests open on a gateway pod at once.", key.MaxConcurrentRequests)
	}
	if c.open == nil {
		c.open = map[string]int32{}
	}
	c.open[key.Name]++
	return nil
}

// Leave counts a request out.
func (c *Clients) Leave(key *policy.Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[key.Name]--; c.open[key.Name] == 0 {
		delete(c.open, key.Name)
	}
}
