package rules

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// requireGuardrail applies the target's guardrail. A caller may name any of the route's, since it cannot know which
// target will answer.
func requireGuardrail(r *hub.Request) error {
	required := r.To.Guardrail()
	named := v1alpha1.Guardrail{Identifier: r.Options.GuardrailID, Version: r.Options.GuardrailVersion}
	if required == nil || r.Call.Count || named == *required {
		return nil
	}
	if named.Identifier != "" && !slices.Contains(r.To.Route.Guardrails(), named) {
		// Bedrock applies one guardrail to a request, and neither may be dropped.
		return apierror.Invalid("guardrail: %s requires its own guardrail, and the request names another; leave yours out", routeCause(r))
	}
	r.Options.GuardrailID, r.Options.GuardrailVersion = required.Identifier, required.Version
	r.Changes.Add(hub.RuleAdded, "guardrail", routeCause(r))
	return nil
}

// invokeSettings is InvokeModel's field for a guardrail's input tags and its streaming mode.
const invokeSettings = "amazon-bedrock-guardrailConfig"

// KeepGuardrailWhole takes out of a caller's body whatever would make a required guardrail examine less. It comes
// before translation, since these fields are Bedrock's own and can ride in any dialect.
func KeepGuardrailWhole(r *hub.Request) error {
	if r.To.Guardrail() == nil || r.Call.Count {
		return nil
	}
	if invoke := r.Call.Invoke; invoke != nil && invoke.Malformed != nil {
		return invoke.Malformed // Bedrock might read it differently, and find marks in it
	}
	const extras = "additionalModelRequestFields"
	body := dropInvokeSettings(r, r.Call.Body)
	body = body.Set(extras, dropInvokeSettings(r, body.Get(extras)))
	if config := body.Get("guardrailConfig"); config.Get("streamProcessingMode").Text() == "async" {
		// In this mode Bedrock sends the reply before the guardrail has read it.
		body = body.Set("guardrailConfig", config.Delete("streamProcessingMode"))
		r.Changes.Lose(hub.RuleDropped, "guardrailConfig.streamProcessingMode", routeCause(r))
	}
	if messages := widenMarks(body.Get("messages")); !messages.Same(body.Get("messages")) {
		body = body.Set("messages", messages)
		r.Changes.Add(hub.RuleReshaped, "guardContent", routeCause(r))
	}
	if !body.Same(r.Call.Body) {
		r.Call = r.Call.WithBody(body)
	}
	return nil
}

// dropInvokeSettings leaves any input tags in the prompt. Without their suffix, Bedrock reads them as plain text.
func dropInvokeSettings(r *hub.Request, object j.Value) j.Value {
	if !object.Get(invokeSettings).Exists() {
		return object
	}
	r.Changes.Lose(hub.RuleDropped, invokeSettings, routeCause(r))
	return object.Delete(invokeSettings)
}

// widenMarks deals with Converse's guardContent blocks, which make Bedrock skip every block that is not one. It removes
// the marks, unless the grounding check needs them. Then it marks every block instead.
func widenMarks(messages j.Value) j.Value {
	edit := unmark
	for _, message := range messages.Items() {
		for _, block := range message.Get("content").Items() {
			if slices.ContainsFunc(block.Get("guardContent", "text", "qualifiers").List(), isForGrounding) {
				edit = mark
			}
		}
	}
	return messages.Map(func(_ int, message j.Value) j.Value {
		content := message.Get("content")
		if edited := content.Map(edit); !edited.Same(content) {
			return message.Set("content", edited)
		}
		return message
	})
}

const forFilters = "guard_content"

func isForGrounding(qualifier j.Value) bool { return qualifier.Text() != forFilters }

func unmark(_ int, block j.Value) j.Value {
	marked := block.Get("guardContent")
	if !marked.Present() {
		return block
	}
	return j.Object(j.Field("text", marked.Get("text", "text")), j.Field("image", marked.Get("image")))
}

func mark(_ int, block j.Value) j.Value {
	marked, text := block.Get("guardContent"), block.Get("guardContent", "text")
	qualifiers := text.Get("qualifiers")
	switch format := block.Get("image", "format").Text(); {
	case block.Get("text").Present():
		marked = j.Object(j.Field("text", block))
	case format == "png" || format == "jpeg": // the only formats that a guardrail reads
		marked = block
	case qualifiers.Len() > 0 && !slices.ContainsFunc(qualifiers.List(), func(q j.Value) bool { return !isForGrounding(q) }):
		marked = marked.Set("text", text.Set("qualifiers", qualifiers.Append(j.String(forFilters))))
	default:
		return block
	}
	return j.Object(j.Field("guardContent", marked))
}
