package gateway

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// maxLinger is how long a caller has to send its next request on a connection to a stopping gateway.
const maxLinger = 2 * time.Second

// connections lets a stopping gateway part with its callers one by one.
//
// http.Server.Shutdown closes an HTTP/1.1 connection the moment its reply ends. If that reply began before the drain
// it promised keep-alive, and that is the very moment at which a busy caller sends its next request.
type connections struct {
	mu sync.Mutex
	// idleSince is zero for a connection that is in a request.
	idleSince map[net.Conn]time.Time
}

// track is an http.Server's ConnState.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch state {
	case http.StateNew, http.StateIdle:
		c.idleSince[conn] = time.Now()
	case http.StateActive:
		c.idleSince[conn] = time.Time{}
	case http.StateClosed, http.StateHijacked:
		delete(c.idleSince, conn)
	}
}

// retire closes each connection once it has been idle for linger, and returns when none is left or ctx ends.
// A request that comes sooner is served, and its reply tells the caller to reconnect.
func (c *connections) retire(ctx context.Context, linger time.Duration) {
	for ctx.Err() == nil && c.closeIdle(linger) > 0 {
		time.Sleep(50 * time.Millisecond)
	}
}

func (c *connections) closeIdle(linger time.Duration) (left int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn, since := range c.idleSince {
		if !since.IsZero() && time.Since(since) >= linger {
			delete(c.idleSince, conn)
			go func() { _ = conn.Close() }() // TLS can block on its last alert
		}
	}
	return len(c.idleSince)
}
