package rules

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/apierror"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const formatTool = "final_answer_json"

// Changing these words changes the prefix of conversations under way.
var (
	formatToolPurpose = j.String("Give your final answer by calling this, once you need no other tool.")
	askForFormatTool  = j.String("Give your final answer only by calling the tool " + formatTool + ", never in text.")
	askForJSON        = j.String("Give your final answer as one JSON value that fits this schema, with no prose and no code fence:\n")
)

// fitFormat stands in for structured output where the model lacks it, or could only enforce a schema that the caller
// does not want enforced. It forces a tool whose input is the answer, or else asks in words.
func fitFormat(r *hub.Request) {
	format, model := r.Body.Get("output_config", "format"), r.To.Model
	schema, loose := format.Get("schema"), format.Get("strict").Kind() == j.KindBool && !format.Get("strict").True()
	cause := model.Source
	switch {
	case schema.Kind() != j.KindObject:
		return
	case model.StructuredOutput == v1alpha1.Refused:
	case loose && (r.To.SpeaksMessages() || r.To.Protocol == v1alpha1.ProtocolConverse):
		cause = r.ProtocolCause()
	default:
		return
	}
	r.Set("output_config", r.Body.Get("output_config").Delete("format").OmitEmpty())
	if loose {
		r.Changes.Add(hub.RuleReshaped, "structured_output", cause)
	} else {
		r.Changes.Lose(hub.RuleReshaped, "structured_output", cause) // nothing holds the model to the schema
	}

	tools, choice := r.Body.Get("tools"), r.Body.Get("tool_choice")
	answer := &formatAnswer{model: r.To.ModelName(), loose: loose}
	r.EditReply(answer)
	if model.Inputs.Tools == v1alpha1.Refused || schema.Type() != "object" { // a tool's input is always an object
		addToSystem(r, j.Concat(askForJSON, j.String(schema.String())))
		return
	}
	answer.forced = model.ForcedTools == v1alpha1.Accepted && r.Body.Get("thinking").Type() != "enabled"
	switch kind := choice.Type(); {
	case !answer.forced:
		addToSystem(r, askForFormatTool)
		if kind == "none" {
			tools, choice = j.Value{}, j.Value{}
		}
	case isForced(choice):
	case kind == "none" || tools.Len() == 0:
		choice = j.Typed("tool", j.Field("name", j.String(formatTool)))
	default:
		choice = choice.Set("type", j.String("any"))
	}
	r.Set("tools", tools.Append(j.Object(j.Field("name", j.String(formatTool)),
		j.Field("description", formatToolPurpose), j.Field("input_schema", schema))))
	r.Set("tool_choice", choice)
}

// formatAnswer turns the call of formatTool into text. The model's own text is held back, since it must not stand
// beside that answer, and goes out only if no such call follows.
type formatAnswer struct {
	model string
	// loose is set if the caller did not ask for the schema to be enforced, and forced if the model must call a tool.
	loose, forced bool

	open                 blockRole
	text                 strings.Builder
	answered, otherCalls bool
	// blank is set while the answer has had no input.
	blank bool
}

type blockRole int

const (
	passedBlock blockRole = iota
	answerBlock
	textBlock
	surplusBlock
)

func (f *formatAnswer) EditEvent(event hub.Event, emit func(hub.Event) error) error {
	switch {
	case event.Kind == hub.BlockStart:
		return f.startBlock(event, emit)
	case event.Kind == hub.Finish:
		return f.finish(event, emit)
	case f.open == textBlock:
		f.text.WriteString(event.Value.Get("text").Text())
		return nil
	case f.open == surplusBlock:
		return nil
	case f.open == answerBlock && event.Kind == hub.Delta:
		input := event.Value.Get("partial_json")
		f.blank, event = f.blank && input.Blank(), hub.TextDelta(input)
	case f.open == answerBlock && f.blank:
		if err := emit(hub.TextDelta(j.String("{}"))); err != nil {
			return err
		}
	}
	return emit(event)
}

func (f *formatAnswer) startBlock(event hub.Event, emit func(hub.Event) error) error {
	f.open = passedBlock
	switch kind := event.Value.Type(); {
	case kind == "text":
		f.open = textBlock
		return nil
	case kind != "tool_use":
	case event.Value.Get("name").Text() != formatTool:
		f.otherCalls = true
		if err := f.release(f.text.String(), emit); err != nil {
			return err
		}
	case f.answered:
		f.open = surplusBlock
		return nil
	default:
		f.open, f.answered, f.blank = answerBlock, true, true
		event.Value = hub.Text(j.String(""))
	}
	return emit(event)
}

func (f *formatAnswer) finish(event hub.Event, emit func(hub.Event) error) error {
	text := f.text.String()
	switch bare := unfenced(text); {
	case f.answered || f.otherCalls || brokeOff(event.Value):
	case jsontext.Value(j.ViewBytes(bare)).IsValid():
		text = bare
	case !f.loose && !f.forced:
		return apierror.Unmet("structured output: %s takes no JSON schema. It was asked in words, and did not answer in JSON.", f.model)
	}
	if event.Value.Get("stop_reason").Text() == "tool_use" && !f.otherCalls {
		event.Value = event.Value.Set("stop_reason", j.String("end_turn"))
	}
	if err := f.release(text, emit); err != nil {
		return err
	}
	return emit(event)
}

// release sends the text that was held, as one block.
func (f *formatAnswer) release(text string, emit func(hub.Event) error) error {
	f.text.Reset()
	if text == "" || f.answered {
		return nil
	}
	for _, event := range [...]hub.Event{{Kind: hub.BlockStart, Value: hub.Text(j.String(""))}, hub.TextDelta(j.String(text)), {Kind: hub.BlockStop}} {
		if err := emit(event); err != nil {
			return err
		}
	}
	return nil
}

// unfenced is the content of the Markdown code fence that models like to put around JSON, or else all of the text.
func unfenced(text string) string {
	const fence = "```"
	before, rest, found := strings.Cut(text, fence)
	end := strings.LastIndex(rest, fence)
	if !found || end < 0 || strings.ContainsAny(before, `{["`) {
		return text
	}
	return strings.TrimSpace(strings.TrimPrefix(rest[:end], "json"))
}
