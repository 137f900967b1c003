package chat

import (
	"slices"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// Encode implements hub.Dialect.
func (Dialect) Encode(r *hub.Request) (j.Value, hub.ReplyReader, error) {
	prompt, err := openai.ReadPrompt(r, false)
	if err != nil {
		return j.Value{}, nil, err
	}
	var format, streamOptions j.Value
	if prompt.Forced.Exists() {
		prompt.Choice = encodeFunction(j.Object(j.Field("name", prompt.Forced)))
	}
	if prompt.Format.Exists() {
		format = j.Typed("json_schema", j.Field("json_schema", prompt.Format))
	}
	if r.Call.Stream && TakesUsageOption(r) {
		streamOptions = j.Object(j.Field("include_usage", j.Bool(true)))
	}
	return j.Object(
		j.Field("messages", encodeMessages(r, prompt)),
		j.Field("tools", prompt.Functions.Map(func(_ int, function j.Value) j.Value { return encodeFunction(function) })),
		j.Field("tool_choice", prompt.Choice), j.Field("parallel_tool_calls", prompt.Parallel),
		j.Field("response_format", format), j.Field("reasoning_effort", prompt.Effort),
		j.Field("max_completion_tokens", r.Body.Get("max_tokens").OmitNull()),
		j.Field("temperature", r.Body.Get("temperature").OmitNull()), j.Field("top_p", r.Body.Get("top_p").OmitNull()),
		j.Field("stop", r.Body.Get("stop_sequences").OmitEmpty()), j.Field("stream_options", streamOptions),
	), &reader{blocks: openai.Sequencer{Model: j.String(r.Call.Model)}}, nil
}

func encodeFunction(function j.Value) j.Value {
	return j.Typed("function", j.Field("function", function))
}

func encodeMessages(r *hub.Request, prompt openai.Prompt) j.Value {
	messages := make([]j.Value, 0, len(prompt.Turns)+1)
	if len(prompt.System) > 0 {
		messages = append(messages, hub.Message("system", openai.TextContent(prompt.System, "\n\n", encodePart)))
	}
	for _, turn := range prompt.Turns {
		switch turn.Role {
		case "system":
			messages = append(messages, hub.Message(turn.Role, openai.TextContent(turn.Parts, "\n\n", encodePart)))
		case "assistant":
			messages = append(messages, encodeAssistant(turn.Parts))
		default:
			messages = encodeUser(r, messages, turn)
		}
	}
	return j.Array(messages...)
}

func encodeAssistant(parts []openai.Part) j.Value {
	var calls []j.Value
	for _, part := range parts {
		if part.Kind == openai.PartCall {
			calls = append(calls, j.Typed("function", j.Field("id", part.ID),
				j.Field("function", j.Object(j.Field("name", part.Name), j.Field("arguments", part.Value)))))
		}
	}
	return hub.Message("assistant", openai.TextContent(parts, "", encodePart).OmitEmpty().Or(j.Null)).Set("tool_calls", j.Array(calls...).OmitEmpty())
}

// encodeUser moves the images and files of tool results to the user's message, since a tool's takes only text.
func encodeUser(r *hub.Request, messages []j.Value, turn openai.Turn) []j.Value {
	var moved []openai.Part
	for _, result := range turn.Results {
		text := openai.TextContent(result.Parts, "\n", encodePart)
		if slices.ContainsFunc(result.Parts, openai.Part.IsMedia) {
			r.Changes.Add(hub.RuleReshaped, "tool_result_media", r.ProtocolCause())
			text = text.OmitEmpty().Or(j.String("The result is attached to the next user message."))
			moved = append(moved, openai.Part{Kind: openai.PartText, Value: j.Concat(j.String("From the result of tool call "), result.ID, j.String(":"))})
			moved = append(moved, slices.DeleteFunc(result.Parts, func(part openai.Part) bool { return !part.IsMedia() })...)
		}
		messages = append(messages, j.Object(j.Field("role", j.String("tool")), j.Field("tool_call_id", result.ID), j.Field("content", text)))
	}
	if parts := append(moved, turn.Parts...); len(parts) > 0 || len(turn.Results) == 0 {
		messages = append(messages, hub.Message("user", openai.UserContent(parts, encodePart)))
	}
	return messages
}

func encodePart(part openai.Part) j.Value {
	switch part.Kind {
	case openai.PartImage:
		return j.Typed("image_url", j.Field("image_url", j.Object(j.Field("url", part.Value))))
	case openai.PartFile:
		return j.Typed("file", j.Field("file", j.Object(j.Field("filename", part.Name), j.Field("file_data", part.Value))))
	default:
		return hub.Text(part.Value)
	}
}

// TakesUsageOption reports whether the model can be asked for a stream's usage.
func TakesUsageOption(r *hub.Request) bool {
	return !r.To.Model.Refuses("stream_options") && !r.To.Model.Refuses("stream_options.include_usage")
}
