package bedrocksim

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	maxStoredResponses = 1000
	maxStoredBytes     = 64 << 20
)

// storedResponse holds the input and output items of a response, as one JSON array.
type storedResponse struct{ id, items string }

// responseStore keeps the latest responses. As on Bedrock, any caller in the account can continue any of them.
type responseStore struct {
	mu      sync.Mutex
	entries []storedResponse
	bytes   int
}

func (s *responseStore) put(id string, items []gjson.Result) {
	var raw []string
	for _, item := range items {
		raw = append(raw, item.Raw)
	}
	entry := storedResponse{id, "[" + strings.Join(raw, ",") + "]"}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries, s.bytes = append(s.entries, entry), s.bytes+len(entry.items)
	for len(s.entries) > maxStoredResponses || s.bytes > maxStoredBytes {
		s.bytes -= len(s.entries[0].items)
		s.entries = slices.Delete(s.entries, 0, 1)
	}
}

// history is nil for a response that is not stored.
func (s *responseStore) history(id string) []gjson.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.entries, func(e storedResponse) bool { return e.id == id }); i >= 0 {
		return gjson.Parse(s.entries[i].items).Array()
	}
	return nil
}

func (s *responseStore) item(id string) gjson.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range slices.Backward(s.entries) {
		for _, item := range gjson.Parse(entry.items).ForEach {
			if id != "" && item.Get("id").Str == id {
				return item
			}
		}
	}
	return gjson.Result{}
}

func (s *responseStore) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries, s.bytes = nil, 0
}
