// Package shape fits the body that goes upstream to its model, whether it was translated or is the caller's own.
// Each mechanism is written once, over a layout that says where a dialect keeps things. It changes only what would be
// refused, in the same way on every turn, and discloses it.
package shape

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// pass is one run over one body. It keeps its first error, so that steps need no checks.
type pass struct {
	*layout
	r     *hub.Request
	facts *v1alpha1.ModelFacts
	body  j.Value
	// found is what the conversation held at the start.
	found    survey
	reserved bool
	err      error
}

func newPass(r *hub.Request, l *layout, body j.Value) pass {
	return pass{layout: l, r: r, facts: &r.To.Model.ModelFacts, body: body}
}

// Prepare fits a request in the hub's shape before it is encoded, as far as an encoder would refuse or repeat what is
// about to change.
func Prepare(r *hub.Request) error {
	p := newPass(r, &messagesLayout, r.Body)
	p.survey()
	p.fitInputs()
	p.fitNames()
	p.mendCalls()
	r.Body = p.body
	return p.err
}

// Apply fits the final body, in the dialect of the request's protocol.
func Apply(r *hub.Request, body j.Value) (j.Value, error) {
	p := newPass(r, layoutOf(r.To.Protocol), body)
	p.removeFields()
	p.survey()
	if r.Translation == nil {
		p.fitInputs()
		p.fitNames()
	}
	p.fitSettings()
	p.fitSchemas()
	p.fitArgumentNames()
	p.fitReasoning()
	p.mendBlocks()
	p.fitSystemPrompt()
	p.fitSystemMessages()
	p.alternate()
	p.pairCalls()
	p.moveResultMedia()
	p.mendConverseBlocks()
	p.mendConverse()
	p.separateToolBlocks()
	p.fitPrefill()
	p.fitMarkers()
	return p.body, p.err
}

func (p *pass) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// reserve claims the memory for building the conversation anew.
func (p *pass) reserve() bool {
	if !p.reserved {
		p.reserved = true
		p.fail(p.r.Reserve(p.r.Call.Size.TranslationCost()))
	}
	return p.err == nil
}

// byModel discloses a change that a fact asks for, and byProtocol one that the protocol does.
func (p *pass) byModel(rule hub.Rule, detail string) {
	p.r.Changes.Add(rule, detail, p.r.To.Model.Source)
}

func (p *pass) byProtocol(rule hub.Rule, detail string) {
	p.r.Changes.Add(rule, detail, p.r.ProtocolCause())
}

// lose discloses a loss that a fact asks for.
func (p *pass) lose(rule hub.Rule, detail string) {
	p.r.Changes.Lose(rule, detail, p.r.To.Model.Source)
}

func refused(support v1alpha1.Support) bool { return support == v1alpha1.Refused }
