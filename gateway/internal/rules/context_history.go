package rules

import (
	"cmp"
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
)

// traces are what server-side features have left in a conversation.
type traces struct {
	// summaryBeta is the beta that made its compaction block.
	summaryBeta string
	searched    bool
}

func readTraces(r *hub.Request) (past traces) {
	for _, message := range r.Body.Get("messages").Items() {
		for _, block := range message.Get("content").Items() {
			switch block.Type() {
			case "compaction":
				if !block.Get("signature").Blank() {
					past.summaryBeta = onDemandBeta
				}
				past.summaryBeta = cmp.Or(past.summaryBeta, automaticBeta)
			case "tool_search_tool_result":
				past.searched = true
			case "tool_result":
				past.searched = past.searched || hasType(block.Get("content"), "tool_reference")
			}
		}
	}
	return past
}

func carriesSummaries(r *hub.Request, past traces) bool {
	takes := func(beta string) bool {
		facts, _ := r.To.Model.Beta(beta)
		return r.To.SpeaksMessages() && (facts.Support != v1alpha1.Refused || facts.RenameTo != "")
	}
	return (past.summaryBeta == "" || takes(past.summaryBeta)) && (!r.Body.Get("compaction").Present() || takes(onDemandBeta))
}

// needBeta adds a beta, unless the caller sent it under this or another name.
func needBeta(r *hub.Request, name string) {
	own, _ := r.To.Model.Beta(name)
	if !slices.ContainsFunc(r.Betas, func(sent string) bool {
		facts, _ := r.To.Model.Beta(sent)
		return sent == name || facts.RenameTo == name || own.RenameTo == sent
	}) {
		addBeta(r, name)
	}
}
