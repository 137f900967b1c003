package shape_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A refused field", fits,
	Entry("goes by its Messages path from a Converse call", haikuConverse, `fields: {"tools[].cache_control": Refused}`, converse,
		`"toolConfig":{"tools":[{"toolSpec":{"name":"look","inputSchema":{"json":{"type":"object"}}}},`+point+`]},"messages":[`+hiConverse+`]`,
		"dropped=tools[].cache_control", "toolConfig.tools.#", "1"),
	Entry("goes by its Messages path from a Chat call", gptChat, `fields: {"tools[].strict": Refused}`, chat,
		`"tools":[{"type":"function","function":{"name":"look","strict":false}}],"messages":[`+hi+`]`,
		"dropped=tools[].strict", "tools.0.function", `{"name":"look"}`),
	Entry("goes by its own path from a translated call", gpt, `fields: {parallel_tool_calls: Refused}`, messages,
		messagesTools+`,"tool_choice":{"type":"auto","disable_parallel_tool_use":true},"messages":[`+hi+`]`,
		"dropped=parallel_tool_calls", "parallel_tool_calls", ""),
	Entry("goes from among Converse's additional fields", nova, `fields: {mood: Refused}`, converse,
		`"additionalModelRequestFields":{"mood":"calm"},"messages":[`+hiConverse+`]`, "dropped=mood", "additionalModelRequestFields.mood", ""),
)

var _ = It("never takes a guardrail for a refused field", func() {
	s := start(nova, `fields: {guardrailConfig: Refused}`)
	post(s, converse, `"guardrailConfig":{"guardrailIdentifier":"abc123","guardrailVersion":"1"},"messages":[`+hiConverse+`]`)
	Expect(string(s.Sent().Body)).To(ContainSubstring("abc123"))
})

var _ = DescribeTable("A cache marker", fits,
	Entry("leaves a tool, and the others stay", nova, "", messages,
		`"tools":[{"name":"look","input_schema":{"type":"object"},`+marker+`}],"system":[{"type":"text","text":"s",`+marker+`}],"messages":[`+hi+`]`,
		"dropped=cache_control", "toolConfig.tools.#", "1", "system.1", point),
	Entry("moves from a text document to the next block", haikuConverse, "", messages,
		`"messages":[{"role":"user","content":[{"type":"document","title":"a","source":{"type":"text","media_type":"text/plain","data":"x"},`+marker+`},{"type":"text","text":"hi"}]}]`,
		"reshaped=cache_control", "messages.0.content.1.text", `"hi"`, "messages.0.content.2", point),
	Entry("moves back from a final tool result, without its lifetime", nova, "", converse,
		converseTools+`,"messages":[`+hiConverse+`,`+converseCall+`,{"role":"user","content":[{"toolResult":{"toolUseId":"call00001","content":[{"text":"r"}]}},{"cachePoint":{"type":"default","ttl":"1h"}}]}]`,
		"dropped=cache_control.ttl", "messages.0.content.1", point, "messages.2.content.#", "1"),
	Entry("moves off an empty text block", haiku, "", messages,
		`"messages":[{"role":"user","content":[{"type":"text","text":"hi"},{"type":"text","text":"",`+marker+`}]}]`,
		"reshaped=cache_control", "messages.0.content", `[{"type":"text","text":"hi",`+marker+`}]`),
	Entry("goes for a Claude that takes none", haiku, "promptCaching: Refused", messages,
		`"system":[{"type":"text","text":"s",`+marker+`}],"messages":[`+hi+`]`, "dropped=cache_control", "system.0.cache_control", ""),
	Entry("goes if it is the first of five", haiku, "", messages,
		`"system":[`+strings.Repeat(`{"type":"text","text":"s",`+marker+`},`, 4)+`{"type":"text","text":"s",`+marker+`}],"messages":[`+hi+`]`,
		"dropped=cache_control", "system.0.cache_control", "", "system.#.cache_control|#", "4"),
	Entry("lives as long as a later one", haiku, "", messages,
		`"system":[{"type":"text","text":"s",`+marker+`},{"type":"text","text":"t","cache_control":{"type":"ephemeral","ttl":"1h"}}],"messages":[`+hi+`]`,
		"reshaped=cache_control.ttl", "system.0.cache_control.ttl", `"1h"`),
)

var _ = DescribeTable("A block in a refused place", fits,
	Entry("a developer's message after the assistant", opus, "", responses,
		`"input":[`+hi+`,{"role":"assistant","content":"yes"},{"role":"developer","content":"Be brief."},`+hi+`]`,
		"reshaped=system_message", "messages.2", `{"role":"user","content":[{"type":"text","text":"Be brief."}]}`),
	Entry("a system message before the user, but not one in a legal place", opus, "", messages,
		`"messages":[`+hi+`,{"role":"system","content":"a"},`+hi+`,{"role":"system","content":"b"}]`,
		"reshaped=system_message", "messages.#.role", `["user","user","user","system"]`),
	Entry("a later system message in Chat", gptChat, "systemMessages: Refused", chat,
		`"messages":[{"role":"system","content":"a"},`+hi+`,{"role":"system","content":"b"}]`,
		"reshaped=system_message", "messages.#.role", `["system","user"]`, "messages.1.content.#.text", `["hi","b"]`),
	Entry("a system prompt on Converse", nova, "placement: {systemPrompt: Refused}", converse, `"system":[{"text":"a"}],"messages":[`+hiConverse+`]`,
		"reshaped=system", "system", "", "messages.0.content.#.text", `["a","hi"]`),
	Entry("instructions", gpt, "placement: {systemPrompt: Refused}", responses, `"instructions":"a","input":"hi"`,
		"reshaped=system", "instructions", "", "input.0.content.#.text", `["a","hi"]`),
	Entry("text after a tool result", llama, "", chat,
		chatTools+`,"messages":[`+hi+`,`+chatCall+`,{"role":"tool","tool_call_id":"call00001","content":"r"},{"role":"user","content":"more"}]`,
		"reshaped=tool_turn", "messages.#.role", `["user","assistant","user","assistant","user"]`, "messages.4.content", `[{"text":"more"}]`),
	Entry("text before a tool call", mistral, "", converse,
		converseTools+`,"messages":[`+hiConverse+`,{"role":"assistant","content":[{"text":"Looking."},{"toolUse":{"toolUseId":"call00001","name":"look","input":{}}}]},`+
			`{"role":"user","content":[{"toolResult":{"toolUseId":"call00001","content":[{"text":"r"}]}}]}]`,
		"reshaped=tool_turn", "messages.1.content", `[{"text":"Looking."}]`, "messages.3.content.#", "1"),
	Entry("an image in a tool result", gptConverse, "", messages, imageResult,
		"reshaped=tool_result_media", "messages.2.content.2.image.source.bytes", `"`+png+`"`),
	Entry("an image in a tool result, for a model that also takes nothing beside one", llama, "", messages, imageResult,
		"reshaped=tool_result_media", "messages.4.content.1.image.source.bytes", `"`+png+`"`),
	Entry("an image in a Chat tool message", gptChat, "", chat,
		chatTools+`,"messages":[`+hi+`,`+chatCall+`,{"role":"tool","tool_call_id":"call00001","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,$PNG"}}]}]`,
		"reshaped=tool_result_media", "messages.3.content.1.type", `"image_url"`),
)

var _ = DescribeTable("A bad history", fits,
	Entry("a call without a result", haiku, "", messages, messagesTools+`,"messages":[`+hi+`,`+messagesCall+`,`+hi+`]`,
		"added=tool_result", "messages.2.content.#.type", `["tool_result","text"]`),
	Entry("a call without a result in Responses", gpt, "", responses, responsesTools+`,"input":[`+hi+`,`+responsesCall+`,`+hi+`]`,
		"added=tool_result", "input.2.type", `"function_call_output"`),
	Entry("a result without a call", gptChat, "", chat, `"messages":[`+hi+`,{"role":"tool","tool_call_id":"gone","content":"42"}]`,
		"reshaped=tool_result", "messages.1.content.1.text", `"42"`),
	Entry("a result behind the user's text", gptChat, "", chat,
		chatTools+`,"messages":[`+hi+`,`+chatCall+`,`+hi+`,{"role":"tool","tool_call_id":"call00001","content":"r"}]`,
		"reshaped=tool_result_order", "messages.#.role", `["user","assistant","tool","user"]`),
	Entry("an input that is text", haiku, "", messages,
		messagesTools+`,"messages":[`+hi+`,{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"look","input":"{\"x\":1}"}]},`+
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","is_error":true}]}]`,
		"reshaped=tool_input", "messages.1.content.0.input", `{"x":1}`, "messages.2.content.0.content.#", "1"),
	Entry("a call without a name", nova, "", converse,
		`"toolConfig":{"tools":[{"toolSpec":{"name":"look","description":"","inputSchema":{"json":{"type":"object"}}}}]},"messages":[`+hiConverse+`,`+
			strings.Replace(converseCall, "look", "", 1)+`,`+hiConverse+`]`, "reshaped=tool_name", "toolConfig.tools.0.toolSpec.description", ""),
	Entry("an empty reply", nova, "", converse, `"messages":[`+hiConverse+`,{"role":"assistant","content":[{"text":" "}]},`+hiConverse+`]`,
		"dropped=empty_turn", "messages.#", "1"),
	Entry("a prefill that ends in a space", haiku, "", messages, `"messages":[`+hi+`,{"role":"assistant","content":"It is "}]`,
		"reshaped=prefill", "messages.1.content", `"It is"`),
	Entry("tool blocks without tools", nova, "", converse,
		`"messages":[`+hiConverse+`,`+converseCall+`,{"role":"user","content":[{"toolResult":{"toolUseId":"call00001","content":[{"json":[1]}]}}]}]`,
		"added=toolConfig", "messages.2.content.0.toolResult.content", `[{"text":"[1]"}]`),
	Entry("documents with one illegal name", nova, "", converse,
		`"messages":[{"role":"user","content":[{"document":{"name":"a.txt","format":"txt","source":{"bytes":"eA=="}}},{"document":{"name":"a.txt","format":"txt","source":{"bytes":"eQ=="}}}]}]`,
		"reshaped=document_name", "messages.0.content.#.document.name", `["a txt","a txt (2)"]`),
	Entry("reasoning for a model that takes none back", llama, "", converse,
		`"messages":[`+hiConverse+`,{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},{"text":"yes"}]},`+hiConverse+`]`,
		"dropped=reasoning_history", "messages.1.content", `[{"text":"yes"}]`),
)

var _ = DescribeTable("An input", fits,
	Entry("is labelled by its bytes", haiku, "", chat,
		`"messages":[{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,$PNG"}}]}]`,
		"reshaped=media_type", "messages.0.content.0.source.media_type", `"image/png"`),
	Entry("is labelled by its bytes within Converse", nova, "", converse,
		`"messages":[{"role":"user","content":[{"image":{"format":"gif","source":{"bytes":"$PNG"}}}]}]`,
		"reshaped=media_type", "messages.0.content.0.image.format", `"png"`),
	Entry("becomes a note in a tool result", nova, "inputs: {images: Refused}", messages, imageResult,
		"dropped=tool_result_image", "messages.2.content.0.toolResult.content", `[{"text":"[The tool's image is left out, because this model cannot read it.]"}]`),
	Entry("goes as text if it is a text document", nova, "inputs: {documents: Refused}", converse,
		`"messages":[{"role":"user","content":[{"document":{"name":"a","format":"md","source":{"bytes":"eA=="}}}]}]`,
		"reshaped=document", "messages.0.content", `[{"text":"a\n\nx"}]`),
)

// prefillRefusal is in Bedrock's words, which clients look for.
const prefillRefusal = `This model does not support assistant message prefill\. The conversation must end with a user message\."`

var _ = DescribeTable("The gateway itself refuses", func(target, facts, dialect, fields, words string) {
	s := start(target, facts)
	reply := post(s, dialect, fields)
	Expect(reply.Status).To(Equal(400))
	Expect(reply.Body).To(MatchRegexp(words))
	Expect(s.Simulator.Requests()).To(BeEmpty())
},
	Entry("an image", nova, "inputs: {images: Refused}", converse, `"messages":[{"role":"user","content":[{"text":"hi"},`+converseImage+`]}]`, `messages\.0\.content\.1: .* image`),
	Entry("tools", nova, "inputs: {tools: Refused}", chat, chatTools+`,"messages":[`+hi+`]`, `tools: .* tool use`),
	Entry("a prefill", opus, "", messages, `"messages":[`+hi+`,{"role":"assistant","content":"It"}]`, prefillRefusal),
	Entry("a prefill in a stream by Converse", opus+", protocol: Converse", "", messages,
		`"stream":true,"messages":[`+hi+`,{"role":"assistant","content":"It"}]`, prefillRefusal),
)

var _ = It("sends an image to the route's target that can read it", func() {
	s := start(`model: "us.amazon.nova-micro-v1:0"}, {priority: 1, `+haiku, "")
	serve(s, messages, `"messages":[{"role":"user","content":[`+messagesImage+`]}]`)
	Expect(s.Sent().Path).To(ContainSubstring("haiku"))
})

var _ = It("gives a same-dialect caller its tool's own name back", func() {
	s := start(haiku, "")
	reply := post(s, messages, `"tools":[{"name":"files.read","input_schema":{"type":"object"}}],"tool_choice":{"type":"tool","name":"files.read"},"messages":[`+hi+`]`)
	Expect(reply.Get(`content.#(type=="tool_use").name`)).To(Equal("files.read"), reply.Body)
	Expect(string(s.Sent().Body)).NotTo(ContainSubstring("files.read"))
})

var _ = It("ends a reply that was cut while thinking with text, and keeps its signature good", func() {
	const thinking = `"model":"m","max_tokens":4000,"thinking":{"type":"enabled","budget_tokens":2000},"messages":[` + hi
	s := start(haiku, "")
	thought := s.Post(messages, `{`+thinking+`]}`).Get("content.0")
	reply := s.Post(messages, `{`+thinking+`,{"role":"assistant","content":[`+thought+`]},`+hi+`]}`)
	Expect(reply.Status).To(Equal(200), reply.Body)
	Expect(reply.Changes()).To(Equal("added=placeholder_text"))
	Expect(string(s.Sent().Body)).To(ContainSubstring(thought + `,{"type":"text","text":"(no content)"}]`))
})
