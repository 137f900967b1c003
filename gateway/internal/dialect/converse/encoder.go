package converse

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// encoder writes a request as Converse.
type encoder struct {
	hub.Checker
	claude bool

	// marker is the cache marker that waits for the end of the current top-level block.
	marker      j.Value
	cachePoints int
	toolHistory bool
	// documentNames holds each name given out, with the last suffix tried for it.
	documentNames map[string]int
}

func newEncoder(r *hub.Request) *encoder {
	return &encoder{Checker: hub.NewChecker(r), claude: r.To.TakesClaudeFields()}
}
