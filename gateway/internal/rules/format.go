package rules

import (
	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const formatTool = "final_answer_json"

// formatByTool gets structured output from a model that lacks it, by forcing a tool whose input is the answer.
// A caller of the upstream's own dialect gets Bedrock's refusal, which Claude Code repairs itself from.
func formatByTool(r *hub.Request) error {
	config := r.Body.Get("output_config")
	if r.Translation == nil || !config.Get("format").Present() || r.To.Model.StructuredOutput != v1alpha1.Refused {
		return nil
	}
	if r.To.Model.ForcedTools != v1alpha1.Accepted || r.Body.Get("thinking").Type() == "enabled" {
		return apierror.Invalid("structured output: %s takes no JSON schema for its output on Bedrock, and no forced tool can stand in for one here", r.To.ModelName())
	}
	tools, choice := r.Body.Get("tools"), r.Body.Get("tool_choice")
	switch kind := choice.Type(); {
	case kind == "any" || kind == "tool": // this turn is a call, and has no answer to shape
	case kind == "none" || tools.Len() == 0:
		choice = j.Typed("tool", j.Field("name", j.String(formatTool)))
	default:
		choice = choice.Set("type", j.String("any"))
	}
	r.Set("tools", tools.Append(j.Object(j.Field("name", j.String(formatTool)),
		j.Field("description", j.String("Give your final answer by calling this, once you need no other tool.")),
		j.Field("input_schema", config.Get("format", "schema")))))
	r.Set("tool_choice", choice)
	r.Set("output_config", config.Delete("format").OmitEmpty())
	r.Changes.Lose(hub.RuleReshaped, "structured_output", r.To.Model.Source) // nothing holds the model to the schema
	r.FilterReply(new(formatAnswer))
	return nil
}

// formatAnswer turns the call of formatTool into text.
type formatAnswer struct {
	// open is set inside that call's block.
	open       bool
	otherCalls bool
}

func (f *formatAnswer) isAnswer(block j.Value) bool {
	answer := block.Type() == "tool_use" && block.Get("name").Text() == formatTool
	f.otherCalls = f.otherCalls || block.Type() == "tool_use" && !answer
	return answer
}

func (f *formatAnswer) ending(message j.Value) j.Value {
	if message.Get("stop_reason").Text() == "tool_use" && !f.otherCalls {
		return message.Set("stop_reason", j.String("end_turn"))
	}
	return message
}

func (f *formatAnswer) FilterReply(message j.Value) j.Value {
	return f.ending(message.Set("content", message.Get("content").Map(func(_ int, block j.Value) j.Value {
		if f.isAnswer(block) {
			return hub.Text(j.String(block.Get("input").String()))
		}
		return block
	})))
}

func (f *formatAnswer) FilterEvent(event hub.Event) hub.Event {
	switch {
	case event.Kind == hub.BlockStart:
		if f.open = f.isAnswer(event.Value); f.open {
			event.Value = hub.Text(j.String(""))
		}
	case event.Kind == hub.Delta && f.open:
		event.Value = j.Typed("text_delta", j.Field("text", event.Value.Get("partial_json")))
	case event.Kind == hub.Finish:
		event.Value = f.ending(event.Value)
	}
	return event
}
