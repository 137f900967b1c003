// Package meaning_test checks the rules about what a request means, for every caller and protocol.
package meaning_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestMeaning(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Meaning")
}

var dialects = []string{"Messages", "Converse", "ChatCompletions", "Responses"}

// ask is a request that any dialect can make.
type ask struct {
	stream bool
	// limit is the output cap, as JSON.
	limit string
	stops string
	// tools offers look and leap. Choice is any, or one of their names.
	tools  bool
	choice string
	// format asks for schema. In OpenAI's dialects it is the value of strict.
	format string
	// extra holds further fields, in the caller's own dialect.
	extra string
}

const schema = `{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"],"additionalProperties":false}`

// object joins the fields that are not empty.
func object(fields ...string) string {
	var kept []string
	for _, field := range fields {
		if field != "" {
			kept = append(kept, field)
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}

// with fills a template, or gives nothing if the first value is empty.
func with(template, value string) string {
	if value == "" {
		return ""
	}
	return strings.ReplaceAll(template, "$", value)
}

func (a ask) render(dialect, model string) (path, body string) {
	tools := func(template string) string {
		if !a.tools {
			return ""
		}
		return `"tools":[` + with(template, "look") + "," + with(template, "leap") + "]"
	}
	choice := func(anyTool, named string) string {
		if a.choice == "any" {
			return anyTool
		}
		return with(named, a.choice)
	}
	common := fmt.Sprintf(`"model":%q,"stream":%t`, model, a.stream)
	described := `"name":"answer","strict":$,"schema":` + schema
	switch dialect {
	case "Messages":
		if a.limit == "" {
			a.limit = "4000"
		}
		return "/v1/messages", object(common, `"messages":[{"role":"user","content":"Hi"}]`, `"max_tokens":`+a.limit, with(`"stop_sequences":$`, a.stops),
			tools(`{"name":"$","input_schema":`+schema+`}`), choice(`"tool_choice":{"type":"any"}`, `"tool_choice":{"type":"tool","name":"$"}`),
			with(`"output_config":{"format":{"type":"json_schema","schema":`+schema+`}}`, a.format), a.extra)
	case "ChatCompletions":
		var usage string
		if a.stream {
			usage = `"stream_options":{"include_usage":true}`
		}
		return "/v1/chat/completions", object(common, usage, `"messages":[{"role":"user","content":"Hi"}]`, with(`"max_tokens":$`, a.limit), with(`"stop":$`, a.stops),
			tools(`{"type":"function","function":{"name":"$","parameters":`+schema+`}}`),
			choice(`"tool_choice":"required"`, `"tool_choice":{"type":"function","function":{"name":"$"}}`),
			with(`"response_format":{"type":"json_schema","json_schema":{`+described+`}}`, a.format), a.extra)
	case "Responses":
		return "/v1/responses", object(common, `"input":"Hi"`, with(`"max_output_tokens":$`, a.limit),
			tools(`{"type":"function","name":"$","parameters":`+schema+`}`), choice(`"tool_choice":"required"`, `"tool_choice":{"type":"function","name":"$"}`),
			with(`"text":{"format":{"type":"json_schema",`+described+`}}`, a.format), a.extra)
	}
	path = "/model/" + model + "/converse"
	if a.stream {
		path += "-stream"
	}
	var config string
	if a.tools {
		config = `"toolConfig":` + object(tools(`{"toolSpec":{"name":"$","inputSchema":{"json":`+schema+`}}}`),
			choice(`"toolChoice":{"any":{}}`, `"toolChoice":{"tool":{"name":"$"}}`))
	}
	return path, object(`"messages":[{"role":"user","content":[{"text":"Hi"}]}]`, config,
		`"inferenceConfig":`+object(with(`"maxTokens":$`, a.limit), with(`"stopSequences":$`, a.stops)),
		with(fmt.Sprintf(`"outputConfig":{"textFormat":{"type":"json_schema","structure":{"jsonSchema":{"schema":%q}}}}`, schema), a.format), a.extra)
}

// heard is what a caller makes of a reply. Stop is in its dialect's own words.
type heard struct {
	gatewaytest.Reply
	text, calls, input, stop string
	outputTokens             int64
}

// replyPaths are where each dialect has the text, the calls' names and input, the stop reason and the output tokens:
// first in a whole reply, then in the events of a stream.
var replyPaths = map[string][2][5]string{
	"Messages": {
		{"content.#.text", "content.#.name", "content.#.input", "stop_reason", "usage.output_tokens"},
		{"#.delta.text", "#.content_block.name", "#.delta.partial_json", "#.delta.stop_reason", "#.usage.output_tokens"}},
	"Converse": {
		{"output.message.content.#.text", "output.message.content.#.toolUse.name", "output.message.content.#.toolUse.input", "stopReason", "usage.outputTokens"},
		{"#.delta.text", "#.start.toolUse.name", "#.delta.toolUse.input", "#.stopReason", "#.usage.outputTokens"}},
	"ChatCompletions": {
		{"choices.0.message.content", "choices.0.message.tool_calls.#.function.name", "choices.0.message.tool_calls.#.function.arguments", "choices.0.finish_reason", "usage.completion_tokens"},
		{"#.choices.0.delta.content", "#.choices.0.delta.tool_calls.0.function.name", "#.choices.0.delta.tool_calls.0.function.arguments", "#.choices.0.finish_reason", "#.usage.completion_tokens"}},
	"Responses": {
		{"output.#.content.0.text", "output.#.name", "output.#.arguments", "status", "usage.output_tokens"},
		{`#(type=="response.output_text.delta")#.delta`, `#(type=="response.output_item.done")#.item.name`, `#(type=="response.function_call_arguments.delta")#.delta`,
			`#(type=="response.completed")#.response.status`, "#.response.usage.output_tokens"}},
}

func call(stack *gatewaytest.Stack, dialect, model string, a ask) heard {
	GinkgoHelper()
	reply := stack.Post(a.render(dialect, model))
	document, paths := reply.Body, replyPaths[dialect][0]
	if a.stream && reply.Status == 200 {
		document, paths = "["+strings.Join(eventsOf(reply), ",")+"]", replyPaths[dialect][1]
	}
	joined := func(path string) (all string) {
		for _, part := range gjson.Get(document, path).Array() {
			all += part.String()
		}
		return all
	}
	return heard{reply, joined(paths[0]), joined(paths[1]), joined(paths[2]), joined(paths[3]), gjson.Parse(joined(paths[4])).Int()}
}

func eventsOf(reply gatewaytest.Reply) (events []string) {
	GinkgoHelper()
	if reply.Header.Get("Content-Type") == "text/event-stream" {
		for line := range strings.Lines(reply.Body) {
			if data, found := strings.CutPrefix(line, "data: {"); found {
				events = append(events, "{"+data)
			}
		}
		return events
	}
	for wire := bytes.NewReader([]byte(reply.Body)); wire.Len() > 0; {
		message, err := eventstream.NewDecoder().Decode(wire, nil)
		Expect(err).NotTo(HaveOccurred())
		if chunk := gjson.GetBytes(message.Payload, "bytes"); chunk.Exists() {
			message.Payload, err = base64.StdEncoding.DecodeString(chunk.Str)
			Expect(err).NotTo(HaveOccurred())
		}
		events = append(events, string(message.Payload))
	}
	return events
}

// forEachPairing runs a check for every caller and upstream, streamed and not.
func forEachPairing(check func(caller, upstream string, stream bool)) {
	for _, caller := range dialects {
		for _, upstream := range dialects {
			for _, stream := range []bool{false, true} {
				By(fmt.Sprintf("%s to %s, streamed: %t", caller, upstream, stream))
				check(caller, upstream, stream)
			}
		}
	}
}
