package messages

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// screenOwnFields deals with the top-level fields that only Anthropic's own service acts on. Converse would hand them
// to the model, as it does any field that it lacks. A model that takes this dialect's fields is left to its facts.
func screenOwnFields(r *hub.Request) error {
	if r.To.TakesClaudeFields() {
		return nil
	}
	for name, value := range r.Body.Fields() {
		var usual []string
		hint := true
		switch name {
		case "service_tier":
			usual = []string{"auto", "standard_only"}
		case "speed":
			usual = []string{"standard"}
		case "diagnostics", "fallbacks", "fallback_credit_token", "safeguards", "user_profile_id":
		case "inference_geo":
			usual, hint = []string{"global"}, false
		case "container", "mcp_servers", "thread", "billing_policy", "output_format":
			hint = false
		default:
			continue
		}
		switch {
		case !value.Present():
		case !value.OmitEmpty().Exists() || slices.Contains(usual, value.Text()):
			r.Changes.Add(hub.RuleDropped, name, r.ProtocolCause())
		case hint:
			r.Changes.Lose(hub.RuleDropped, name, r.ProtocolCause())
		default:
			// No other protocol would help, since the model itself lacks the feature.
			return apierror.Invalid("%s: cannot be sent to %s by %s", name, r.To.ModelName(), r.To.Protocol)
		}
		r.Body = r.Body.Delete(name)
	}
	return nil
}

// liftOutputFormat gives a format its current name.
func liftOutputFormat(r *hub.Request) {
	format, config := r.Body.Get("output_format"), r.Body.Get("output_config")
	if format.Present() && !config.Get("format").Present() {
		r.Body = r.Body.Delete("output_format").Set("output_config", config.Set("format", format))
	}
}

// describeExamples moves a tool's examples into its description, since no other dialect has a field for them.
func describeExamples(r *hub.Request) {
	r.Set("tools", r.Body.Get("tools").Map(func(_ int, tool j.Value) j.Value {
		examples := tool.Get("input_examples")
		if examples.Len() == 0 {
			return tool.Delete("input_examples")
		}
		r.Changes.Add(hub.RuleReshaped, "tools[].input_examples", r.ProtocolCause())
		text := j.String("Example inputs: " + examples.String())
		if description := tool.Get("description"); !description.Blank() {
			text = j.Concat(description, j.String("\n\n"), text)
		}
		return tool.Delete("input_examples").Set("description", text)
	}))
}
