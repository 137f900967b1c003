package bedrocksim

import (
	"crypto/sha256"
	"slices"
	"sync"
	"time"
)

const (
	ttlShort = "5m"
	ttlLong  = "1h"

	maxCacheEntries = 4096
)

// boundary is the end of a tool or block: a place where a cached prefix can end.
type boundary struct {
	key    digest
	tokens int64 // from the start of the prompt
	ttl    string
}

// boundaries lists them in the order in which the model reads, up to the last cache marker.
func boundaries(c *conversation) []boundary {
	var (
		all    []boundary
		tokens int64
		marked int
	)
	history := prefix{hash: sha256.New()}
	history.write(c.id)
	note := func(size int64, ttl string) {
		tokens += size
		if all = append(all, boundary{history.sum(), tokens, ttl}); ttl != "" {
			marked = len(all)
		}
	}
	for _, t := range c.tools {
		history.write(t.canonical)
		note(t.tokens(), t.cacheTTL)
	}
	for _, m := range slices.Concat([]message{{blocks: c.system}}, c.messages) {
		for _, b := range m.blocks {
			history.add(m.role, b)
			history.write(b.signature)
			ttl := b.cacheTTL
			for _, child := range b.children {
				if ttl == "" {
					ttl = child.cacheTTL
				}
			}
			note(countTokens([]block{b}), ttl)
		}
	}
	return all[:marked]
}

// promptCache remembers the digests of the latest marked prefixes. Unlike Bedrock's, it has no minimum length.
type promptCache struct {
	mu      sync.Mutex
	entries map[digest]cacheEntry
	order   []digest
}

type cacheEntry struct {
	used     time.Time
	lifetime time.Duration
}

// account moves the longest known prefix from input to read, and the marked remainder to written.
func (p *promptCache) account(c *conversation, u *usage) {
	if c.cacheMarkers == 0 {
		return
	}
	all := boundaries(c)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range all {
		if entry, ok := p.entries[b.key]; ok && time.Since(entry.used) < entry.lifetime {
			u.read = b.tokens
			p.store(b.key, entry.lifetime)
		}
	}
	for _, b := range all {
		switch fresh := b.tokens - u.read - u.written(); {
		case fresh <= 0:
		case b.ttl == ttlShort:
			u.writtenShort += fresh
			p.store(b.key, 5*time.Minute)
		case b.ttl == ttlLong:
			u.writtenLong += fresh
			p.store(b.key, time.Hour)
		}
	}
	u.input -= u.read + u.written()
}

func (p *promptCache) store(key digest, lifetime time.Duration) {
	if p.entries == nil {
		p.entries = map[digest]cacheEntry{}
	}
	if _, known := p.entries[key]; !known {
		p.order = append(p.order, key)
	}
	p.entries[key] = cacheEntry{time.Now(), lifetime}
	if len(p.order) > maxCacheEntries {
		delete(p.entries, p.order[0])
		p.order = p.order[1:]
	}
}

func (p *promptCache) reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.entries, p.order = nil, nil
}
