package rules

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// fitBetas renames or drops the betas that the model refuses, since one of them fails the request. Unknown ones go on.
func fitBetas(r *hub.Request) {
	model, asked := r.To.Model, r.Betas
	r.Betas = nil
	for _, name := range asked {
		sent := name
		facts, _ := model.Beta(name)
		if facts.Support == v1alpha1.Refused && facts.RenameTo != "" {
			sent = facts.RenameTo
			facts, _ = model.Beta(sent)
		}
		switch {
		case facts.Support == v1alpha1.Refused || !r.To.TakesClaudeFields():
			r.Changes.Lose(hub.RuleDropped, "beta:"+name, model.Source)
			continue
		case r.To.Protocol == v1alpha1.ProtocolConverse && isContextBeta(sent):
			// Its fields are gone by now, or the request has been refused.
			r.Changes.Add(hub.RuleDropped, "beta:"+name, r.ProtocolCause())
			continue
		case sent != name:
			r.Changes.Add(hub.RuleReshaped, "beta:"+name, model.Source)
		}
		if !slices.Contains(r.Betas, sent) {
			r.Betas = append(r.Betas, sent)
		}
	}
}

func addBeta(r *hub.Request, name string) {
	r.Betas = append(slices.Clip(r.Betas), name)
	r.Changes.Add(hub.RuleAdded, "beta:"+name, r.To.Model.Source)
}

// newestVersion only adds restrictions to the first API version, so a request written for it is valid under both.
const newestVersion = "2026-10-21"

// fitVersion replaces a version in the body that the model may not take. The envelope supplies one where there is none.
func fitVersion(r *hub.Request) {
	stated, newest := r.Body.Get("anthropic_version"), r.To.Model.MessagesVersion
	switch {
	case !r.To.SpeaksMessages(): // no other dialect has versions
	case stated.Text() == hub.BedrockVersion || stated.Text() == newestVersion && newest == newestVersion:
	case stated.Present(), r.Call.Header.Get("Anthropic-Version") == newestVersion && newest != newestVersion && newest != "":
		r.Set("anthropic_version", j.String(hub.BedrockVersion))
		r.Changes.Add(hub.RuleReshaped, "anthropic_version", r.To.Model.Source)
	}
}
