package relay

import (
	"crypto/rand"
	"net/http"

	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	"github.com/outcrop-dev/outcrop/gateway/internal/plan"
)

// mending starts the corrections of one reply, each of which is disclosed as it is made.
func (r *Relay) mending(p *plan.Plan) *hub.Mending {
	var options hub.Options
	options.ReadHeader(p.Header)
	m := &hub.Mending{Guarded: options.GuardrailID != "", Changed: func(name string) {
		p.Changes.Add(hub.RuleReshaped, name, "the model's reply")
		header := "X-Outcrop-Changes"
		if r.Status != 0 {
			header = http.TrailerPrefix + header // the stream's headers have been sent
		}
		r.Caller.Header()[header] = []string{p.Changes.String()}
	}}
	// A stored reply keeps its ids, since Bedrock knows each call only by the one that it gave.
	if p.To.Model.Replies.CallIDs == "Repeated" && !p.Stored {
		m.Salt = rand.Text()
	}
	return m
}
