package responses

import (
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// includeReasoning gets reasoning in the one form that can go back when nothing is stored.
var includeReasoning = j.Must(`["reasoning.encrypted_content"]`)

// Encode implements hub.Dialect.
func (Dialect) Encode(r *hub.Request) (j.Value, hub.ReplyReader, error) {
	prompt, err := openai.ReadPrompt(r, true)
	if err != nil {
		return j.Value{}, nil, err
	}
	instructions, turns := openai.JoinText(prompt.System, "\n\n").OmitEmpty(), prompt.Turns
	if openai.HasBreakpoint(prompt.System) {
		// Instructions are one string, which cannot hold a breakpoint.
		instructions, turns = j.Value{}, slices.Insert(turns, 0, openai.Turn{Role: "developer", Parts: prompt.System})
	}
	var text, include j.Value
	if !r.To.Model.Refuses("include") {
		include = includeReasoning
	}
	if prompt.Format.Exists() {
		text = j.Object(j.Field("format", prompt.Format.Set("type", j.String("json_schema"))))
	}
	if prompt.Forced.Exists() {
		prompt.Choice = j.Typed("function", j.Field("name", prompt.Forced))
	}
	return j.Object(
		j.Field("instructions", instructions), j.Field("input", encodeInput(turns, r.To.Model.Fields[phaseField] == v1alpha1.Accepted)),
		j.Field("tools", prompt.Functions.Map(encodeTool)), j.Field("tool_choice", prompt.Choice),
		j.Field("parallel_tool_calls", prompt.Parallel), j.Field("text", text),
		j.Field("reasoning", encodeReasoning(prompt.Effort, r.Body.Get("thinking"))), j.Field("include", include),
		j.Field("max_output_tokens", r.Body.Get("max_tokens").OmitNull()),
		j.Field("temperature", r.Body.Get("temperature").OmitNull()), j.Field("top_p", r.Body.Get("top_p").OmitNull()),
	), &reader{blocks: openai.Sequencer{Model: j.String(r.Call.Model)}}, nil
}

// encodeTool always says whether a tool is strict, since Responses takes silence for yes.
func encodeTool(_ int, function j.Value) j.Value {
	return function.Set("type", j.String("function")).Set("strict", j.Bool(function.Get("strict").True()))
}

func encodeReasoning(effort, thinking j.Value) j.Value {
	var summary j.Value
	display := thinking.Get("display").Text()
	if (display == "summarized" || display == "" && thinking.Type() == "enabled") && effort.Text() != "none" {
		summary = j.String("auto")
	}
	return j.Object(j.Field("effort", effort), j.Field("summary", summary)).OmitEmpty()
}

func encodeInput(turns []openai.Turn, phases bool) j.Value {
	items := make([]j.Value, 0, len(turns))
	for _, turn := range turns {
		for _, result := range turn.Results {
			items = append(items, j.Typed("function_call_output", j.Field("call_id", result.ID), j.Field("output", encodeOutput(result.Parts))))
		}
		switch {
		case turn.Role == "system" || turn.Role == "developer":
			items = append(items, hub.Message(turn.Role, openai.TextContent(turn.Parts, "\n\n", encodePart)))
		case turn.Role == "assistant":
			items = encodeAssistant(items, turn.Parts, phases)
		case len(turn.Parts) > 0 || len(turn.Results) == 0:
			items = append(items, hub.Message(turn.Role, openai.UserContent(turn.Parts, encodePart)))
		}
	}
	return j.Array(items...)
}

func encodeOutput(parts []openai.Part) j.Value {
	if slices.ContainsFunc(parts, openai.Part.IsMedia) {
		return openai.UserContent(parts, encodePart)
	}
	return openai.TextContent(parts, "\n", encodePart)
}

// phaseField is Accepted by a model that labels its messages as commentary or as its answer, and that stops early if
// they come back without the labels.
const phaseField = "input[].phase"

// encodeAssistant keeps the order of reasoning, text and calls. A run of text is one message, unless the model takes
// phases. The hub has none, but they follow from the turn: only the text that ends it is the answer.
func encodeAssistant(items []j.Value, parts []openai.Part, phases bool) []j.Value {
	calls := slices.ContainsFunc(parts, func(part openai.Part) bool { return part.Kind == openai.PartCall })
	for len(parts) > 0 {
		taken := 1
		switch part := parts[0]; part.Kind {
		case openai.PartCall:
			items = append(items, j.Typed("function_call", j.Field("call_id", part.ID), j.Field("name", part.Name), j.Field("arguments", part.Value)))
		case openai.PartReasoning:
			summary := j.Array()
			for _, text := range part.Parts {
				summary = summary.Append(j.Typed("summary_text", j.Field("text", text.Value)))
			}
			items = append(items, j.Typed("reasoning", j.Field("summary", summary), j.Field("encrypted_content", part.Value)))
		default:
			for taken < len(parts) && parts[taken].Kind == openai.PartText && (!phases || parts[taken].Cited || parts[taken-1].Cited) {
				taken++
			}
			message := hub.Message("assistant", openai.JoinText(parts[:taken], ""))
			switch {
			case !phases:
			case calls || slices.ContainsFunc(parts[taken:], func(part openai.Part) bool { return part.Kind == openai.PartText }):
				message = message.Set("phase", j.String("commentary"))
			default:
				message = message.Set("phase", j.String("final_answer"))
			}
			items = append(items, message)
		}
		parts = parts[taken:]
	}
	return items
}

func encodePart(part openai.Part) j.Value {
	switch part.Kind {
	case openai.PartImage:
		return j.Typed("input_image", j.Field("image_url", part.Value), j.Field("detail", j.String("auto")))
	case openai.PartFile:
		return j.Typed("input_file", j.Field("filename", part.Name), j.Field("file_data", part.Value))
	default:
		return j.Typed("input_text", j.Field("text", part.Value))
	}
}
