package messages

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Encode implements hub.Dialect.
func (Dialect) Encode(r *hub.Request) (j.Value, hub.ReplyReader, error) {
	return r.Body, new(reader), nil
}
