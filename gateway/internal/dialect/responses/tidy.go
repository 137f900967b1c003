package responses

import (
	"strings"

	"github.com/outcrop-dev/outcrop/gateway/internal/dialect/openai"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

const argumentsField = "function_call.arguments"

// Tidy implements hub.Tidier. Clients send output items back whole, with a null for each field that they lacked and
// with what their SDK derived from them.
func (Dialect) Tidy(r *hub.Request) j.Value {
	t := openai.Tidier{Request: r}
	tidyPart := func(_ int, part j.Value) j.Value { return r.WithoutFields(part, addedBySDK) }
	body := t.Tier(r.Call.Body)
	return body.Set("input", body.Get("input").Map(func(_ int, item j.Value) j.Value {
		switch item.Type() {
		case "agent_message":
			return agentMessage(r, item)
		case "local_shell_call":
			return shellCall(r, item)
		case "local_shell_call_output":
			r.Changes.Add(hub.RuleReshaped, "local_shell_call", hub.TidyCause)
			return j.Typed("function_call_output", j.Field("call_id", item.Get("call_id").Or(item.Get("id"))), j.Field("output", item.Get("output")))
		case "function_call":
			item = t.Arguments(item, argumentsField)
		}
		item = t.Markers(r.WithoutFields(item, addedBySDK))
		return item.Set("content", item.Get("content").Map(tidyPart))
	}))
}

func addedBySDK(name string, value j.Value) bool {
	return !value.Present() || name == "parsed" || name == "parsed_arguments" || name == "created_by"
}

// shellCall makes a function's call of one to the local shell, which Bedrock does not know.
func shellCall(r *hub.Request, item j.Value) j.Value {
	r.Changes.Add(hub.RuleReshaped, "local_shell_call", hub.TidyCause)
	return j.Typed("function_call", j.Field("call_id", item.Get("call_id").Or(item.Get("id"))), j.Field("name", j.String("local_shell")),
		j.Field("arguments", j.String(item.Get("action").Or(j.Object()).String())))
}

// ciphertextStart begins every text that OpenAI has encrypted.
const ciphertextStart = "gAAAA"

// agentMessage makes a user's message of one that Codex passes between its agents, which only OpenAI's own service takes.
func agentMessage(r *hub.Request, item j.Value) j.Value {
	r.Changes.Add(hub.RuleReshaped, "agent_message", hub.TidyCause)
	text := func(text j.Value) j.Value { return j.Typed("input_text", j.Field("text", text)) }
	heading := j.String("Message from another agent")
	if author := item.Get("author"); !author.Blank() {
		heading = j.Concat(j.String("Message from agent "), author)
	}
	if recipient := item.Get("recipient"); !recipient.Blank() {
		heading = j.Concat(heading, j.String(" to "), recipient)
	}
	parts, content := []j.Value{text(j.Concat(heading, j.String(":\n")))}, item.Get("content")
	if content.Kind() == j.KindString {
		parts = append(parts, text(content))
	}
	for _, part := range content.Items() {
		// Codex labels a task as encrypted even if a model that cannot encrypt wrote it.
		switch task := part.Get("encrypted_content"); {
		case part.Type() != "encrypted_content":
			parts = append(parts, part)
		case strings.HasPrefix(task.Text(), ciphertextStart):
			r.Changes.Lose(hub.RuleDropped, "agent_message.encrypted_content", hub.TidyCause)
		default:
			parts = append(parts, text(task))
		}
	}
	return j.Typed("message", j.Field("role", j.String("user")), j.Field("content", j.Array(parts...)))
}
