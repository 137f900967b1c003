// Package feed keeps a gateway supplied with policy snapshots, from files or from a ConfigMap.
package feed

import "bytes"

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
}

func (c *changes) load(snapshot []byte) error {
	if c.loaded != nil && bytes.Equal(snapshot, c.loaded) {
		return nil
	}
	c.loaded, c.rejected = nil, ""
	if err := c.sink.Load(snapshot); err != nil {
		return err
	}
	c.loaded = snapshot
	return nil
}

func (c *changes) reject(err error) {
	if err.Error() != c.rejected {
		c.loaded, c.rejected = nil, err.Error()
		c.sink.Reject(err)
	}
}
