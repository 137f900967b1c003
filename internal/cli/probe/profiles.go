package probe

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// differences gives the facts that a topic's profile must state, or nil if it needs none. A profile holds for every
// backend, so it takes only what they agree on.
func differences(t topic, findings []finding, report *Report, progress io.Writer) *v1alpha1.ModelFacts {
	facts, differs := v1alpha1.ModelFacts{Betas: map[string]v1alpha1.BetaFacts{}}, false
	for i, f := range findings {
		switch {
		case slices.ContainsFunc(findings[:i], func(other finding) bool { return other.name == f.name }):
		case slices.ContainsFunc(findings, func(other finding) bool { return other.name == f.name && other.value != f.value }):
			report.Inconclusive++
			fmt.Fprintf(progress, "%s: %s: inconclusive: its targets disagree\n", t.model, f.name)
		case f.differs():
			differs = true
			f.set(&facts, f.known, f.value)
		}
	}
	if !differs {
		return nil
	}
	return &facts
}

// profile is the manifest for a topic. It replaces the policy's own profile of that topic, so it keeps what that says.
func (p *Plan) profile(t topic, facts *v1alpha1.ModelFacts) string {
	var earlier catalog.Entry
	for _, profile := range p.table.Snapshot.Profiles {
		if profile.Scope == t.scope && slices.Contains(profile.Models, t.model) {
			earlier = profile.Entry
		}
	}
	merged := (&catalog.Model{ModelFacts: earlier.ModelFacts}).With(facts, "the probe").ModelFacts
	merged.Confidence, merged.Notes = "Probed", earlier.Notes
	namespace, name, _ := strings.Cut(p.table.Gateway, "/")
	return policy.EntryYAML(types.NamespacedName{Namespace: namespace, Name: name}, t.model,
		catalog.Entry{Scope: t.scope, Rejections: earlier.Rejections, ModelFacts: merged})
}
