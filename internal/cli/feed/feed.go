// Package feed keeps a gateway supplied with policy snapshots, from files or from a ConfigMap.
package feed

import (
	"bytes"
	"time"
)

// reloadPeriod is how soon a snapshot is offered again after the sink refused it. The cause may pass, as a lack of
// file descriptors does.
const reloadPeriod = 500 * time.Millisecond

// Sink is a gateway. Whatever goes wrong, it goes on serving its last good policy, and shows why.
type Sink interface {
	// Load offers the bytes of policy.Snapshot.Encode.
	Load(snapshot []byte) error
	// Reject reports a policy that could not be read or compiled.
	Reject(err error)
}

// changes tells a sink only what is news to it.
type changes struct {
	sink Sink
	// At most one of these is set: what the sink was last told.
	loaded   []byte
	rejected string
	// refused is when the sink last refused a snapshot. It is zero once the sink has been told something else.
	refused time.Time
}

func (c *changes) load(snapshot []byte) error {
	if c.loaded != nil && bytes.Equal(snapshot, c.loaded) {
		return nil
	}
	c.loaded, c.rejected, c.refused = nil, "", time.Time{}
	if err := c.sink.Load(snapshot); err != nil {
		c.refused = time.Now()
		return err
	}
	c.loaded = snapshot
	return nil
}

// retryDue reports whether it is time to offer a refused snapshot again.
func (c *changes) retryDue() bool {
	return !c.refused.IsZero() && time.Since(c.refused) >= reloadPeriod
}

func (c *changes) reject(err error) {
	if err.Error() != c.rejected {
		c.loaded, c.rejected, c.refused = nil, err.Error(), time.Time{}
		c.sink.Reject(err)
	}
}
