package relay

import (
	"crypto/rand"
	"net/http"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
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
	if p.To.Model.Replies.CallIDs == "Repeated" && !mayStore(p) {
		m.Salt = rand.Text()
	}
	return m
}

// mayStore reports whether Bedrock may keep the reply. It then knows each call only by the id that it gave.
func mayStore(p *plan.Plan) bool {
	return p.To.Route.Spec.AllowStore && p.To.Protocol == v1alpha1.ProtocolResponses && p.Edit != nil
}
