package bedrocksim

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// The rules in this file are known from one or two users' reports each. test/models/reports names the sources.

const (
	maxStrictTools        = 20
	maxOptionalProperties = 24
	propertyKeyPattern    = `^[a-zA-Z0-9_.-]{1,64}$`
)

var (
	propertyKey        = regexp.MustCompile(propertyKeyPattern)
	reservedNamespaces = []string{"functions", "web", "image_gen", "browser", "python"}
)

// is reports whether the model, or the one that it behaves like, has an id that starts so.
func (m *model) is(prefix string) bool { return strings.HasPrefix(m.like, prefix) }

func (m *model) lacksPriority() bool { return m.is("openai.gpt-5.5") || m.is("openai.gpt-5.6-luna") }

func checkReportedConverse(t *target, root gjson.Result) *apiError {
	switch {
	case t.has(novaAdapter) && t.extras["reasoningConfig"] == nil && root.Get("additionalModelRequestFields.reasoningConfig").Exists():
		return fromModel(invalid("Malformed input request: the provided reasoning config value is invalid, please reformat your input and try again."))
	case t.lacksPriority() && root.Get("serviceTier.type").Str == "priority":
		return invalid("The provided service tier is not supported for this model.")
	}
	for i, item := range root.Get("toolConfig.tools").Array() {
		if t.is("amazon.nova-premier") && item.Get("toolSpec.inputSchema.json.definitions").Exists() {
			return fromModel(extraneous(fmt.Sprintf("/toolConfig/tools/%d/toolSpec/inputSchema/json", i), "definitions"))
		}
	}
	for i, m := range root.Get("messages").Array() {
		answered := m.Get("content.#.toolResult.toolUseId|0")
		for j, item := range m.Get("content").Array() {
			path := fmt.Sprintf("messages.%d.content.%d", i, j)
			kind, v := chosen(item)
			plainDocument := kind == "document" && !v.Get("citations.enabled").Bool()
			switch {
			case kind == "toolUse" && hasEmptyKey(v.Get("input")):
				return invalid("The format of the value at %s.toolUse.input is invalid. Provide a json object for the field and try again.", path)
			case kind == "toolResult" && t.is("nvidia.") && !v.Get("content.0").Exists():
				// The report does not quote the refusal.
				return fromModel(invalid("%s.toolResult.content is empty", path))
			case plainDocument && v.Get("source.[text,content].0").Exists():
				return invalid("DocumentSource object at %s.document.source must set one of the following keys: bytes, s3Location.", path)
			case plainDocument && answered.Exists() && !t.has(notClaude) && v.Get("format").Str != "pdf":
				// Bedrock makes text of such a document, and puts it before the results.
				return fromModel(invalid("messages.%d: `tool_use` ids were found without `tool_result` blocks immediately after: %s. "+
					"Each `tool_use` block must have a corresponding `tool_result` block in the next message.", i, answered.Str))
			}
		}
	}
	return nil
}

func hasEmptyKey(value gjson.Result) bool {
	if value.Type != gjson.JSON {
		return false
	}
	for key, child := range value.ForEach {
		if value.IsObject() && key.Str == "" || hasEmptyKey(child) {
			return true
		}
	}
	return false
}

// checkRoom refuses a stated cap that does not fit in the window together with the prompt.
func checkRoom(c *conversation, limit int64) *apiError {
	tokens := c.inputTokens()
	if !c.is("qwen.") || tokens > c.context || tokens+limit <= c.context {
		return nil
	}
	return fromModel(invalid(`Mantle streaming error for requestId simulated: ErrorEvent { error: APIError { type: "BadRequestError", code: Some(400), `+
		`message: "This model's maximum context length is %d tokens. However, you requested %d output tokens and your prompt contains %d input tokens, `+
		`for a total of %d tokens." } }`, c.context, limit, tokens, tokens+limit))
}

func checkReportedOpenAI(c *conversation, api openAIAPI, root gjson.Result) *apiError {
	if c.lacksPriority() && root.Get("service_tier").Str == "priority" {
		return invalid("'priority' is not supported for 'service_tier' on this model")
	}
	for _, name := range root.Get(`tools.#(type=="namespace")#.name`).Array() {
		if slices.Contains(reservedNamespaces, name.Str) {
			return invalid("invalid request body: Invalid Value: 'tools.namespace'. User-defined namespace '%s' collides with an existing tool namespace.", name.Str)
		}
	}
	if root.Get(`input.#(type=="local_shell_call")`).Exists() {
		return invalid("invalid request body: Invalid 'input': value did not match any expected variant")
	}
	if !c.is("google.gemma-4") || api.onMantle != mantleChat {
		return nil
	}
	for _, name := range []string{"max_tokens", "top_p", "presence_penalty", "frequency_penalty"} {
		if root.Get(name).Type != gjson.Null {
			return invalid("Unsupported parameter: '%s' is not supported with this model.", name).coded("unsupported_parameter", name)
		}
	}
	switch temperature := root.Get("temperature"); {
	case temperature.Type == gjson.Number && temperature.Num != 1:
		return invalid("Unsupported value: 'temperature' does not support %s with this model. Only the default (1) value is supported.", temperature.Raw).
			coded("unsupported_value", "temperature")
	case root.Get("tools.0").Exists() && root.Get("reasoning_effort").Str != "none":
		return invalid("Function tools with reasoning_effort are not supported for %s in /v1/chat/completions. "+
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'.", c.id)
	}
	return nil
}

// checkToolLimits holds Claude's tools to the form of schema that it reads, and its strict ones to what it can compile.
func checkToolLimits(c *conversation) *apiError {
	strict, optional := 0, 0
	for i, t := range c.tools {
		schema := gjson.Parse(t.schema)
		names := schema.Get("properties").Map()
		for name := range names {
			if !propertyKey.MatchString(name) {
				return invalid("tools.%d.custom.input_schema.properties: Property keys should match pattern '%s'", i, propertyKeyPattern)
			}
		}
		if hasOldTuple(schema) {
			return invalid("tools.%d.custom.input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12 "+
				"(https://json-schema.org/draft/2020-12). Learn more about tool use at https://docs.anthropic.com/en/docs/tool-use.", i)
		}
		if t.strict {
			strict++
			optional += len(names) - len(schema.Get("required").Array())
		}
	}
	switch {
	case strict > maxStrictTools:
		return invalid("Too many strict tools (%d). The maximum number of strict tools supported is %d. Try reducing the number of tools marked as strict.", strict, maxStrictTools)
	case optional > maxOptionalProperties:
		// Bedrock's limit is on the grammar's size. Anthropic's documented limit on optional properties stands in for it.
		return invalid("Compiled grammar size (410.4MB) exceeds maximum allowed size (300MB)")
	}
	return nil
}

func hasOldTuple(schema gjson.Result) bool {
	items := schema.Get("items")
	if items.IsArray() || items.IsObject() && hasOldTuple(items) {
		return true
	}
	for _, child := range schema.Get("properties").Map() {
		if hasOldTuple(child) {
			return true
		}
	}
	return false
}
