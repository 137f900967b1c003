package messages

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Splice implements hub.Dialect.
func (Dialect) Splice(r *hub.Request, adapt func() error) (j.Value, error) {
	err := lift(r)
	if err == nil {
		err = adapt()
	}
	return r.Body, err
}

// Recode implements hub.Dialect.
func (Dialect) Recode(*hub.Request) (hub.ReplyReader, hub.ReplyWriter, error) {
	return new(reader), writer{}, nil
}
