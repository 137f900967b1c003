package property_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// caller is an API in which a client can speak to the gateway.
type caller struct {
	name string
	// protocols are those that speak its dialect.
	protocols []string
	// write returns a path and a body. Thoughts holds each donor's reasoning, as this caller was given it.
	write func(c *conversation, model string, thoughts []string) (path, body string)
	// reasoning is the gjson path of that reasoning in a reply, and end is what a whole stream has near its end.
	reasoning, end string
}

const claudeReasoning = `content.#(type%"*thinking")#`

var callers = []caller{
	{"Messages", []string{"Messages", "InvokeModel"}, writeMessages, claudeReasoning, "message_stop"},
	{"InvokeModel", []string{"Messages", "InvokeModel"}, writeInvoke, claudeReasoning, "chunk"},
	{"Converse", []string{"Converse"}, writeConverse, `output.message.content.#(reasoningContent)#`, "metadata"},
	{"ChatCompletions", []string{"ChatCompletions"}, writeChat, `choices.0.message.{reasoning,reasoning_content,reasoning_details}`, "[DONE]"},
	{"Responses", []string{"Responses"}, writeResponses, `output.#(type=="reasoning")#`, `"usage":{`},
}

// The spaces in these show whether the gateway has written again what it had no reason to touch.
func object(members ...string) string { return "{" + joined(members) + "}" }
func array(items ...string) string    { return "[" + joined(items) + "]" }

func joined(items []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" }), ", ")
}

// member is left out if its value is empty.
func member(key, value string) string {
	return when(value != "" && value != "[]" && value != "{}" && value != `""`, `"`+key+`": `+value)
}

func named(key, value string) string { return member(key, strconv.Quote(value)) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func each[T any](items []T, write func(T) string) []string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}

func (c *conversation) cap() string { return when(c.limit > 0, strconv.Itoa(c.limit)) }

func (c *conversation) stopList() string { return array(each(c.stops, strconv.Quote)...) }

const arguments = `{"shelf": "nine"}`

func cacheControl(ttl string) string {
	return when(ttl != "", member("cache_control", object(`"type":"ephemeral"`, when(ttl == "1h", `"ttl":"1h"`))))
}

func claudeBlocks(parts []part, thoughts []string) string {
	return array(each(parts, func(p part) string {
		var members string
		switch p.kind {
		case thought:
			return thoughts[p.donor]
		case text:
			members = `"type":"text", ` + named("text", p.word)
		case image:
			members = `"type":"image", "source":{"type":"base64","media_type":"image/png","data":"` + pngData + `"}`
		case pdf:
			members = `"type":"document", "source":{"type":"base64","media_type":"application/pdf","data":"` + pdfData + `"}`
		case note:
			members = `"type":"document", ` + named("title", p.word) + `, "source":{"type":"text","media_type":"text/plain","data":"` + noteText + `"}`
		case call:
			members = `"type":"tool_use", "name":"lookup", "input":` + arguments + ", " + named("id", p.word)
		case result:
			members = joined([]string{`"type":"tool_result"`, named("tool_use_id", p.word), member("content", claudeBlocks(p.parts, nil)), when(p.odd, `"is_error":true`)})
		}
		return object(members, cacheControl(p.ttl))
	})...)
}

func claudeMembers(c *conversation, thoughts []string) string {
	choice := object(named("type", c.choice))
	if c.choice == "lookup" {
		choice = `{"type":"tool","name":"lookup"}`
	}
	adaptive := c.effort != "" && !c.budget
	return joined([]string{
		member("max_tokens", cmp.Or(c.cap(), "1024")), member("system", claudeBlocks(c.system, nil)),
		member("messages", array(each(c.turns, func(t turn) string {
			return object(named("role", t.role), member("content", claudeBlocks(t.parts, thoughts)))
		})...)),
		member("tools", array(each(c.tools, func(t tool) string {
			return object(named("name", t.name), member("input_schema", t.schema), when(t.strict, `"strict":true`), cacheControl(t.ttl))
		})...)),
		member("tool_choice", choice), member("stop_sequences", c.stopList()), member("temperature", c.temperature), member("top_p", c.topP),
		when(c.budget, `"thinking":{"type":"enabled","budget_tokens":2048}`), when(adaptive, `"thinking":{"type":"adaptive"}`),
		member("output_config", object(when(adaptive, named("effort", c.effort)), when(c.schema != "", `"format":{"type":"json_schema","schema":`+c.schema+`}`))),
	})
}

func writeMessages(c *conversation, model string, thoughts []string) (path, body string) {
	return "/v1/messages", object(named("model", model), when(c.stream, `"stream":true`), claudeMembers(c, thoughts))
}

func writeInvoke(c *conversation, model string, thoughts []string) (path, body string) {
	return "/model/" + model + "/invoke" + when(c.stream, "-with-response-stream"), object(`"anthropic_version":"bedrock-2023-05-31"`, claudeMembers(c, thoughts))
}

func cachePoint(ttl string) string {
	return when(ttl != "", `{"cachePoint":`+object(`"type":"default"`, when(ttl == "1h", `"ttl":"1h"`))+`}`)
}

func converseBlocks(parts []part, thoughts []string) string {
	return array(each(parts, func(p part) string {
		var block string
		switch p.kind {
		case thought:
			return thoughts[p.donor]
		case text:
			block = named("text", p.word)
		case image:
			block = `"image":{"format":"png","source":{"bytes":"` + pngData + `"}}`
		case pdf:
			block = fmt.Sprintf(`"document":{"name":%q,"format":"pdf","source":{"bytes":%q}}`, p.word, pdfData)
		case note:
			block = fmt.Sprintf(`"document":{"name":%q,"format":"txt","source":{"bytes":%q}}`, p.word, noteData)
		case call:
			block = member("toolUse", object(named("toolUseId", p.word), `"name":"lookup"`, member("input", arguments)))
		case result:
			block = member("toolResult", object(named("toolUseId", p.word), member("content", converseBlocks(p.parts, nil)), when(p.odd, `"status":"error"`)))
		}
		return joined([]string{object(block), cachePoint(p.ttl)})
	})...)
}

func writeConverse(c *conversation, model string, thoughts []string) (path, body string) {
	// Converse's roles alternate, so an instruction joins a user's turn.
	var turns []turn
	for _, t := range c.turns {
		if last := len(turns) - 1; t.role != "assistant" && last >= 0 && turns[last].role == "user" {
			turns[last].parts = slices.Concat(turns[last].parts, t.parts)
		} else {
			turns = append(turns, turn{strings.Replace(t.role, "system", "user", 1), t.parts})
		}
	}
	choice := map[string]string{"auto": `{"auto":{}}`, "any": `{"any":{}}`, "lookup": `{"tool":{"name":"lookup"}}`}[c.choice]
	return "/model/" + model + "/converse" + when(c.stream, "-stream"), object(
		member("system", converseBlocks(c.system, nil)),
		member("messages", array(each(turns, func(t turn) string {
			return object(named("role", t.role), member("content", converseBlocks(t.parts, thoughts)))
		})...)),
		member("toolConfig", object(member("toolChoice", choice), member("tools", array(each(c.tools, func(t tool) string {
			spec := object(named("name", t.name), `"inputSchema":{"json":`+t.schema+`}`, when(t.strict, `"strict":true`))
			return joined([]string{`{"toolSpec":` + spec + `}`, cachePoint(t.ttl)})
		})...)))),
		member("inferenceConfig", object(member("maxTokens", c.cap()), member("stopSequences", c.stopList()), member("temperature", c.temperature), member("topP", c.topP))),
		when(c.schema != "", fmt.Sprintf(`"outputConfig":{"textFormat":{"type":"json_schema","structure":{"jsonSchema":{"name":"answer","schema":%q}}}}`, c.schema)),
	)
}

func breakpoint(p part) string {
	return when(p.ttl != "", `"prompt_cache_breakpoint":{"mode":"explicit"}`)
}

// dataURL may mislabel an image, since OpenAI ignores the label.
func dataURL(p part) string {
	switch {
	case p.kind == pdf:
		return "data:application/pdf;base64," + pdfData
	case p.kind == note:
		return "data:text/plain;base64," + noteData
	case p.odd:
		return "data:image/jpeg;base64," + pngData
	}
	return "data:image/png;base64," + pngData
}

func fileMembers(p part) string {
	return named("filename", p.word+map[kind]string{pdf: ".pdf", note: ".txt"}[p.kind]) + ", " + named("file_data", dataURL(p))
}

func callMembers(p part) string {
	if p.odd {
		return `"name":"lookup", "arguments":"{\"shelf\":"`
	}
	return `"name":"lookup", ` + named("arguments", arguments)
}

func functionMembers(t tool) string {
	return fmt.Sprintf(`"name":%q, "parameters":%s, "strict":%t`, t.name, t.schema, t.strict)
}

func (c *conversation) openAIChoice(byName string) string {
	return member("tool_choice", map[string]string{"auto": `"auto"`, "none": `"none"`, "any": `"required"`, "lookup": byName}[c.choice])
}

func (c *conversation) formatMembers() string {
	return `"name":"answer", "strict":true, "schema":` + c.schema
}

func chatParts(parts []part) string {
	return array(each(parts, func(p part) string {
		switch p.kind {
		case text:
			return object(`"type":"text"`, named("text", p.word), breakpoint(p))
		case image:
			return object(`"type":"image_url"`, member("image_url", object(named("url", dataURL(p)))))
		case pdf, note:
			return object(`"type":"file"`, member("file", object(fileMembers(p))))
		}
		return ""
	})...)
}

func chatMessages(t turn, thoughts []string) string {
	var messages, calls, extra []string
	var said []part
	for _, p := range t.parts {
		switch p.kind {
		case thought:
			extra = append(extra, thoughts[p.donor])
		case call:
			calls = append(calls, object(named("id", p.word), `"type":"function"`, member("function", object(callMembers(p)))))
		case result:
			// A tool's message holds only text.
			messages = append(messages, object(`"role":"tool"`, named("tool_call_id", p.word), named("content", p.parts[0].word)))
			said = append(said, p.parts[1:]...)
		default:
			said = append(said, p)
		}
	}
	content := member("content", chatParts(said))
	if t.role == "assistant" && len(said) > 0 {
		content = named("content", said[0].word)
	}
	if len(said)+len(calls) > 0 {
		messages = append(messages, object(named("role", t.role), content, member("tool_calls", array(calls...)), joined(extra)))
	}
	return joined(messages)
}

func (c *conversation) withSystem() []turn {
	return slices.Concat([]turn{{"system", c.system}}, c.turns)
}

func writeChat(c *conversation, model string, thoughts []string) (path, body string) {
	return "/v1/chat/completions", object(
		named("model", model), when(c.stream, `"stream":true`),
		member("messages", array(each(c.withSystem(), func(t turn) string { return chatMessages(t, thoughts) })...)),
		member("tools", array(each(c.tools, func(t tool) string { return `{"type":"function","function":` + object(functionMembers(t)) + `}` })...)),
		c.openAIChoice(`{"type":"function","function":{"name":"lookup"}}`),
		member([]string{"max_tokens", "max_completion_tokens"}[len(c.system)%2], c.cap()),
		member("stop", c.stopList()), member("temperature", c.temperature), member("top_p", c.topP), named("reasoning_effort", c.effort),
		when(c.schema != "", `"response_format":{"type":"json_schema","json_schema":`+object(c.formatMembers())+`}`),
	)
}

func inputParts(parts []part) string {
	return array(each(parts, func(p part) string {
		switch p.kind {
		case text:
			return object(`"type":"input_text"`, named("text", p.word), breakpoint(p))
		case image:
			return object(`"type":"input_image"`, named("image_url", dataURL(p)))
		case pdf, note:
			return object(`"type":"input_file"`, fileMembers(p))
		}
		return ""
	})...)
}

func inputItems(t turn, thoughts []string) string {
	items := each(t.parts, func(p part) string {
		switch {
		case p.kind == thought:
			return thoughts[p.donor]
		case p.kind == call:
			return object(`"type":"function_call"`, named("call_id", p.word), callMembers(p))
		case p.kind == result:
			return object(`"type":"function_call_output"`, named("call_id", p.word), member("output", inputParts(p.parts)))
		case t.role == "assistant":
			return `{"type":"message","role":"assistant","content":[{"type":"output_text",` + named("text", p.word) + `}]}`
		}
		return ""
	})
	if content := inputParts(t.parts); t.role != "assistant" && content != "[]" {
		items = append(items, object(named("role", strings.Replace(t.role, "system", "developer", 1)), member("content", content)))
	}
	return joined(items)
}

func writeResponses(c *conversation, model string, thoughts []string) (path, body string) {
	return "/v1/responses", object(
		named("model", model), when(c.stream, `"stream":true`), `"store":false`, `"include":["reasoning.encrypted_content"]`,
		member("input", array(each(c.withSystem(), func(t turn) string { return inputItems(t, thoughts) })...)),
		member("tools", array(each(c.tools, func(t tool) string { return object(`"type":"function"`, functionMembers(t)) })...)),
		c.openAIChoice(`{"type":"function","name":"lookup"}`),
		member("max_output_tokens", c.cap()), member("temperature", c.temperature), member("top_p", c.topP), member("reasoning", object(named("effort", c.effort))),
		when(c.schema != "", `"text":{"format":`+object(`"type":"json_schema"`, c.formatMembers())+`}`),
	)
}
