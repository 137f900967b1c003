package shape

import (
	"math"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/gateway/internal/hub"
	j "github.com/outcrop-dev/outcrop/gateway/internal/rawjson"
)

// kind is what a block is, in any dialect.
type kind uint8

const (
	kindOther kind = iota
	kindText
	kindImage
	kindDocument
	kindCall
	kindResult
	kindReasoning
	// kindMarker is a cache marker that is a block of its own.
	kindMarker
)

// path leads through nested objects. An empty one leads to the object itself.
type path []string

func (p path) get(object j.Value) j.Value { return object.Get(p...) }

func (p path) set(object, value j.Value) j.Value {
	if len(p) == 0 {
		return value
	}
	if p.get(object).Same(value) {
		return object
	}
	return object.Set(p[0], p[1:].set(object.Get(p[0]), value))
}

// layout says where a dialect keeps things.
type layout struct {
	// turns names the conversation, and system the system prompt if it has a field of its own.
	turns, system string
	// flat is set if a tool result is an item of the conversation, and not a block of a user's turn.
	flat bool
	// kindOf tells blocks apart, and the items of a flat conversation. A turn is kindOther.
	kindOf func(block j.Value) kind
	// textType is the type of a user's text block, if blocks have types.
	textType string

	callID, callName, callInput path
	resultID, resultContent     path
	// missingResult makes the result for a call that has none.
	missingResult func(call, id j.Value) j.Value

	// tools leads to their list, function from one of them to its name and strictness, and schema on from there.
	tools, function, schema path
	// choices lead to the name of a forced tool.
	choices []path
	formats []format
	// maxName and maxID are the longest tool name and call id.
	maxName, maxID int

	// marker names a cache marker, which is a field of the block that it marks unless markerBlocks is set.
	marker       string
	markerBlocks bool
	// maxMarkers is the protocol's own limit, if it has one.
	maxMarkers int

	// renames give Messages paths in this dialect. The first that matches holds.
	renames []rename
}

// format is a place for the schema of the answer.
type format struct {
	schema path
	// strict leads to the flag that has it enforced. Without one it always is.
	strict path
}

func layoutOf(protocol v1alpha1.Protocol) *layout {
	switch protocol {
	case v1alpha1.ProtocolConverse:
		return &converseLayout
	case v1alpha1.ProtocolChatCompletions:
		return &chatLayout
	case v1alpha1.ProtocolResponses:
		return &responsesLayout
	default:
		return &messagesLayout
	}
}

// text makes a text block.
func (l *layout) text(text j.Value) j.Value {
	return j.Object(j.Field("type", j.NonEmpty(l.textType)), j.Field("text", text))
}

// blocks gives content as a list, which most dialects also let callers write as one string.
func (l *layout) blocks(content j.Value) j.Value {
	if content.Kind() == j.KindString {
		return j.Array(l.text(content))
	}
	return content
}

// say makes a turn of one text.
func (l *layout) say(role string, text j.Value) j.Value {
	if l.flat {
		return hub.Message(role, text)
	}
	return hub.Message(role, j.Array(l.text(text)))
}

// The gateway's own words in a conversation. Changing one changes the prefix of conversations under way.
var (
	noContent = j.String("(no content)")
	noResult  = j.String("The tool call was interrupted, and has no result.")
)

var messagesLayout = layout{
	turns: "messages", system: "system", textType: "text",
	kindOf: func(block j.Value) kind {
		switch block.Type() {
		case "text":
			return kindText
		case "image":
			return kindImage
		case "document":
			return kindDocument
		case "tool_use":
			return kindCall
		case "tool_result":
			return kindResult
		case "thinking", "redacted_thinking":
			return kindReasoning
		}
		return kindOther
	},
	callID: path{"id"}, callName: path{"name"}, callInput: path{"input"},
	resultID: path{"tool_use_id"}, resultContent: path{"content"},
	missingResult: func(_, id j.Value) j.Value {
		return j.Typed("tool_result", j.Field("tool_use_id", id), j.Field("content", noResult))
	},
	tools: path{"tools"}, schema: path{"input_schema"},
	choices: []path{{"tool_choice", "name"}},
	formats: []format{{schema: path{"output_config", "format", "schema"}}},
	maxName: 128, maxID: math.MaxInt,
	marker: "cache_control", maxMarkers: 4,
}

const additionalFields = "additionalModelRequestFields"

var converseLayout = layout{
	turns: "messages", system: "system",
	kindOf: func(block j.Value) kind {
		for name, value := range block.Fields() {
			if !value.Present() {
				continue
			}
			switch name {
			case "text":
				return kindText
			case "image":
				return kindImage
			case "document":
				return kindDocument
			case "toolUse":
				if value.Type() != "server_tool_use" {
					return kindCall
				}
			case "toolResult":
				if value.Type() == "" { // a typed result is that of a tool which Bedrock ran
					return kindResult
				}
			case "reasoningContent":
				return kindReasoning
			case "cachePoint":
				return kindMarker
			}
		}
		return kindOther
	},
	callID: path{"toolUse", "toolUseId"}, callName: path{"toolUse", "name"}, callInput: path{"toolUse", "input"},
	resultID: path{"toolResult", "toolUseId"}, resultContent: path{"toolResult", "content"},
	missingResult: func(_, id j.Value) j.Value {
		content := j.Array(j.Object(j.Field("text", noResult)))
		return j.Object(j.Field("toolResult", j.Object(j.Field("toolUseId", id), j.Field("content", content))))
	},
	tools: path{"toolConfig", "tools"}, function: path{"toolSpec"}, schema: path{"inputSchema", "json"},
	choices: []path{{"toolConfig", "toolChoice", "tool", "name"}, {additionalFields, "tool_choice", "name"}},
	formats: []format{
		{schema: path{"outputConfig", "textFormat", "structure", "jsonSchema", "schema"}},
		{schema: path{additionalFields, "output_config", "format", "schema"}},
	},
	maxName: 64, maxID: 64,
	marker: "cachePoint", markerBlocks: true, maxMarkers: 4,
	renames: renames(
		"max_tokens", "inferenceConfig.maxTokens", "temperature", "inferenceConfig.temperature", "top_p", "inferenceConfig.topP",
		"stop_sequences", "inferenceConfig.stopSequences", "tool_choice", "toolConfig.toolChoice",
		"service_tier=priority", "serviceTier.type=priority", "service_tier=flex", "serviceTier.type=flex",
		"output_config.effort", "outputConfig.effort", "output_config.format", "outputConfig.textFormat",
		"tools[].cache_control", "toolConfig.tools[].cachePoint", "tools[].input_schema", "toolConfig.tools[].toolSpec.inputSchema.json",
		"tools[]", "toolConfig.tools[].toolSpec", "tools", "toolConfig", "system[].cache_control", "system[].cachePoint",
		"messages[].content[].cache_control", "messages[].content[].cachePoint",
		"messages[].content[].is_error", "messages[].content[].toolResult.status",
		"messages[].content[type=tool_result].is_error", "messages[].content[].toolResult.status",
		"messages[].content[type=thinking]", "messages[].content[].reasoningContent"),
}

var chatLayout = layout{
	turns: "messages", flat: true, textType: "text",
	kindOf: func(block j.Value) kind {
		switch block.Type() {
		case "text":
			return kindText
		case "image_url":
			return kindImage
		case "file":
			return kindDocument
		case "function", "custom":
			return kindCall
		}
		if hub.Role(block) == "tool" {
			return kindResult
		}
		if block.Get("function").Present() {
			return kindCall
		}
		return kindOther
	},
	callID: path{"id"}, callName: path{"function", "name"},
	resultID: path{"tool_call_id"}, resultContent: path{"content"},
	missingResult: func(_, id j.Value) j.Value { return hub.Message("tool", noResult).Set("tool_call_id", id) },
	tools:         path{"tools"}, function: path{"function"}, schema: path{"parameters"},
	choices: []path{{"tool_choice", "function", "name"}},
	formats: []format{{path{"response_format", "json_schema", "schema"}, path{"response_format", "json_schema", "strict"}}},
	maxName: 64, maxID: math.MaxInt,
	marker: "prompt_cache_breakpoint",
	renames: renames(
		"max_tokens", "max_completion_tokens", "stop_sequences", "stop", "output_config.effort", "reasoning_effort",
		"output_config.format", "response_format", "tool_choice.disable_parallel_tool_use", "parallel_tool_calls",
		"tools[].input_schema", "tools[].function.parameters", "tools[]", "tools[].function",
		"messages[].content[].cache_control", "messages[].content[].prompt_cache_breakpoint"),
}

var responsesLayout = layout{
	turns: "input", system: "instructions", flat: true, textType: "input_text",
	kindOf: func(block j.Value) kind {
		switch block.Type() {
		case "input_text", "output_text":
			return kindText
		case "input_image":
			return kindImage
		case "input_file":
			return kindDocument
		case "function_call", "custom_tool_call":
			return kindCall
		case "function_call_output", "custom_tool_call_output":
			return kindResult
		case "reasoning":
			return kindReasoning
		}
		return kindOther
	},
	callID: path{"call_id"}, callName: path{"name"},
	resultID: path{"call_id"}, resultContent: path{"output"},
	missingResult: func(call, id j.Value) j.Value {
		return j.Typed(call.Type()+"_output", j.Field("call_id", id), j.Field("output", noResult))
	},
	tools: path{"tools"}, schema: path{"parameters"},
	choices: []path{{"tool_choice", "name"}},
	formats: []format{{path{"text", "format", "schema"}, path{"text", "format", "strict"}}},
	maxName: 128, maxID: 64,
	marker: "prompt_cache_breakpoint",
	renames: renames(
		"max_tokens", "max_output_tokens", "output_config.effort", "reasoning.effort", "output_config.format", "text.format",
		"tool_choice.disable_parallel_tool_use", "parallel_tool_calls", "tools[].input_schema", "tools[].parameters",
		"system", "instructions", "messages[].content[].cache_control", "input[].content[].prompt_cache_breakpoint"),
}
