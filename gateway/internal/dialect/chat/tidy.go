package chat

import (
	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const argumentsField = "tool_calls[].function.arguments"

// Tidy implements hub.Tidier. Clients send an assistant's message back whole, with a null for each field that it lacked
// and with what their SDK derived from it.
func (Dialect) Tidy(r *hub.Request) j.Value {
	t := openai.Tidier{Request: r}
	tidyCall := func(_ int, call j.Value) j.Value {
		call = r.WithoutFields(call, addedBySDK)
		return call.Set("function", t.Arguments(r.WithoutFields(call.Get("function"), addedBySDK), argumentsField))
	}
	body := t.Tier(r.Call.Body)
	return body.Set("messages", body.Get("messages").Map(func(_ int, message j.Value) j.Value {
		message = t.Markers(message)
		if hub.Role(message) != "assistant" {
			return message
		}
		message = r.WithoutFields(message, addedBySDK)
		return message.Set("tool_calls", message.Get("tool_calls").Map(tidyCall))
	}))
}

func addedBySDK(name string, value j.Value) bool {
	switch name {
	case "content":
		return false // null is how a message of calls alone says that it has no text
	case "annotations", "parsed", "parsed_arguments", "provider_specific_fields", "index":
		return true
	case "tool_calls":
		return !value.OmitEmpty().Exists()
	}
	return !value.Present()
}
