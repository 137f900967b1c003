package gateway

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxLinger is how long a caller has to send its next request on a connection to a stopping gateway.
	maxLinger = 2 * time.Second

	// idleCost is for the buffers and the goroutine of a connection that is in no request.
	idleCost = 32 << 10
	// Headers that are still arriving cost headerByteCost for each byte past usualHeaders, since a line of a few bytes
	// becomes an entry in a map.
	usualHeaders   = 1 << 10
	headerByteCost = 32
	// leastIdleMemory is room for 128 connections. The admin port has just this.
	leastIdleMemory = 4 << 20
	// idleGrace is the time that a connection has to send its request before it can be closed to make room.
	idleGrace = 250 * time.Millisecond
)

// connections tracks the connections of one port that are in no request: those that are new, those whose headers are
// still arriving, and those between requests. It bounds their memory by closing the one that has been idle longest.
//
// It also lets a stopping gateway close them one by one. http.Server.Shutdown closes an HTTP/1.1 connection the moment
// its reply ends. If that reply began before the drain it promised keep-alive, and that is the very moment at which a
// busy caller sends its next request.
type connections struct {
	net.Listener
	// limit bounds idleMemory. Zero means no bound.
	limit int64

	mu   sync.Mutex
	open int
	// idle holds *connection, the longest idle first.
	idle       list.List
	idleMemory int64
}

// connection is one that a connections has accepted.
type connection struct {
	net.Conn
	owner *connections
	// readWhileIdle counts from the time that the connection became idle. It is negative during a request.
	readWhileIdle atomic.Int64
	closed        atomic.Bool

	// The owner's lock guards these. Place is nil during a request.
	place     *list.Element
	idleSince time.Time
	cost      int64
}

// idleLimit is the memory for idle connections of a gateway whose requests have a budget.
func idleLimit(requestMemory int64) int64 {
	if requestMemory == 0 {
		return 0
	}
	return max(requestMemory/4, leastIdleMemory)
}

// trackConnections returns the listener that the server must serve.
func trackConnections(server *http.Server, listener net.Listener, limit int64) *connections {
	c := &connections{Listener: listener, limit: limit}
	server.ConnState = c.track
	return c
}

// Accept leaves new connections in the kernel's queue while there is no room, which lasts for idleGrace at most.
func (c *connections) Accept() (net.Conn, error) {
	c.awaitRoom()
	conn, err := c.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &connection{Conn: conn, owner: c}, nil
}

func (c *connections) awaitRoom() {
	for {
		c.mu.Lock()
		wait := c.makeRoom()
		c.mu.Unlock()
		if wait == 0 {
			return
		}
		time.Sleep(wait)
	}
}

// track is an http.Server's ConnState.
func (c *connections) track(served net.Conn, state http.ConnState) {
	if secured, ok := served.(*tls.Conn); ok {
		served = secured.NetConn()
	}
	conn := served.(*connection)
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn.closed.Load() {
		return
	}
	c.leaveIdle(conn)
	switch state {
	case http.StateNew:
		c.open++
		c.enterIdle(conn)
	case http.StateIdle:
		c.enterIdle(conn)
	case http.StateClosed, http.StateHijacked:
		c.forget(conn)
	case http.StateActive:
	}
	c.makeRoom()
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
	for c.idle.Len() > 0 && time.Since(c.longestIdle().idleSince) >= linger {
		c.evict(c.longestIdle())
	}
	return c.open
}

// The methods from here to evict need the lock.

// makeRoom closes connections until the rest fit. If the next is too recent to close, it returns how long that lasts.
func (c *connections) makeRoom() (wait time.Duration) {
	for c.limit > 0 && c.idleMemory > c.limit {
		conn := c.longestIdle()
		// Large headers can arrive faster than the grace runs out, so it does not hold far past the limit.
		if wait := idleGrace - time.Since(conn.idleSince); wait > 0 && c.idleMemory <= c.limit+c.limit/2 {
			return wait
		}
		c.evict(conn)
	}
	return 0
}

func (c *connections) longestIdle() *connection { return c.idle.Front().Value.(*connection) }

func (c *connections) enterIdle(conn *connection) {
	conn.place, conn.idleSince = c.idle.PushBack(conn), time.Now()
	conn.readWhileIdle.Store(0)
	c.setCost(conn, idleCost)
}

func (c *connections) leaveIdle(conn *connection) {
	if conn.place != nil {
		c.idle.Remove(conn.place)
		conn.place = nil
		conn.readWhileIdle.Store(-1)
		c.setCost(conn, 0)
	}
}

func (c *connections) setCost(conn *connection, cost int64) {
	c.idleMemory += cost - conn.cost
	conn.cost = cost
}

func (c *connections) forget(conn *connection) {
	conn.closed.Store(true)
	c.open--
}

func (c *connections) evict(conn *connection) {
	c.leaveIdle(conn)
	c.forget(conn)
	go func() { _ = conn.Close() }() // Close waits for a read under way, which may be waiting for the lock
}

// Read charges for headers as they arrive.
func (conn *connection) Read(p []byte) (int, error) {
	if conn.closed.Load() {
		return 0, net.ErrClosed // on a busy pod, evict's Close may come many reads later
	}
	n, err := conn.Conn.Read(p)
	before := conn.readWhileIdle.Load()
	read := before + int64(n)
	if before < 0 || !conn.readWhileIdle.CompareAndSwap(before, read) || read <= usualHeaders {
		return n, err
	}
	c := conn.owner
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn.place != nil {
		c.setCost(conn, idleCost+headerByteCost*(min(read, maxHeaderBytes)-usualHeaders))
		c.makeRoom()
	}
	return n, err
}

// Write keeps net/http from answering 400 to headers that were cut short by closing their connection.
func (conn *connection) Write(p []byte) (int, error) {
	if conn.closed.Load() {
		return 0, net.ErrClosed
	}
	return conn.Conn.Write(p)
}

// CloseWrite lets net/http end a connection without resetting it.
func (conn *connection) CloseWrite() error {
	if half, ok := conn.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}
