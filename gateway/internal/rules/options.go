package rules

import "github.com/outcrop-dev/outcrop/gateway/internal/hub"

// ApplyOptions applies the rules that need no body, and so also hold for one in a model's own format.
func ApplyOptions(r *hub.Request) error {
	options, required := &r.Options, r.To.Route.Spec.Guardrail
	switch {
	case required == nil || r.Call.Count:
	case options.GuardrailID == "":
		options.GuardrailID, options.GuardrailVersion = required.Identifier, required.Version
		r.Changes.Add(hub.RuleAdded, "guardrail", routeCause(r))
	case options.GuardrailID != required.Identifier || options.GuardrailVersion != required.Version:
		// Bedrock applies one guardrail a request, and neither may be dropped.
		return hub.Invalid("guardrail: %s requires its own guardrail, and the request names another; leave yours out", routeCause(r))
	}
	return nil
}
