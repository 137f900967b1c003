package bedrocksim

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

const (
	versionBedrock = "bedrock-2023-05-31"
	versionStrict  = "2026-10-21"
)

// parseInvoke validates an InvokeModel body for a Claude model and makes it a conversation.
func parseInvoke(m *model, doubtful bool, body []byte) (*conversation, *apiError) {
	root := gjson.ParseBytes(body)
	if !jsontext.Value(body).IsValid() || !root.IsObject() {
		return nil, invalid("Malformed input request, please reformat your input and try again.")
	}
	top := root.Map()
	c := &conversation{target: target{model: m, doubtful: doubtful}}
	version := top["anthropic_version"]
	c.strictVersion = version.Str == versionStrict && m.modern()
	if version.Exists() && version.Str != versionBedrock && !c.strictVersion {
		return nil, invalid("Invalid API version: %s", version.String())
	}
	for _, beta := range top["anthropic_beta"].Array() {
		c.betas = append(c.betas, beta.String())
	}
	if err := c.checkBetas(); err != nil {
		return nil, err
	}
	if err := invokeBody(&c.target, "", root); err != nil {
		return nil, err
	}
	if top["compaction"].IsObject() && top["context_management"].IsObject() {
		return nil, invalid("compaction: cannot be combined with context_management")
	}
	c.readMessagesBody(top)
	return c, nil
}

func (c *conversation) readMessagesBody(top map[string]gjson.Result) {
	c.maxTokens = top["max_tokens"].Int()
	c.effort = top["output_config"].Get("effort").Str
	c.temperature, c.topP, c.topK = optional(top["temperature"]), optional(top["top_p"]), optional(top["top_k"])
	think, choice := top["thinking"], top["tool_choice"]
	c.thinking = thinking{
		kind:       think.Get("type").Str,
		display:    think.Get("display").Str,
		onMismatch: think.Get("block_binding.prefix_mismatch_behavior").Str,
		budget:     think.Get("budget_tokens").Int(),
	}
	c.choice = toolChoice{kind: choice.Get("type").Str, name: choice.Get("name").Str, single: choice.Get("disable_parallel_tool_use").Bool()}
	c.countMarker(top)
	c.system = c.readBlocks(top["system"])
	for _, item := range top["tools"].Array() {
		f := item.Map()
		c.countMarker(f)
		c.tools = append(c.tools, tool{name: f["name"].Str, schema: f["input_schema"].Raw, deferred: f["defer_loading"].Bool(), canonical: canonical(f)})
	}
	for _, item := range top["messages"].Array() {
		f := item.Map()
		c.messages = append(c.messages, message{role: f["role"].Str, blocks: c.readBlocks(f["content"]), effort: f["output_config"].Get("effort").Str})
	}
}

func (c *conversation) readBlocks(content gjson.Result) []block {
	if content.Type == gjson.String {
		if content.Str == "" {
			return nil
		}
		return []block{{kind: kindText, text: content.Str}}
	}
	var blocks []block
	for _, item := range content.Array() {
		blocks = append(blocks, c.readBlock(item.Map()))
	}
	return blocks
}

func (c *conversation) readBlock(f map[string]gjson.Result) block {
	c.countMarker(f)
	b := block{kind: f["type"].Str}
	switch b.kind {
	case kindText:
		b.text, b.cited = f["text"].Str, len(f["citations"].Array()) > 0
	case kindThinking:
		b.text, b.signature = f["thinking"].Str, f["signature"].Str
	case kindRedacted:
		b.signature = f["data"].Str
	case kindToolUse:
		b.id, b.name, b.input = f["id"].Str, f["name"].Str, canonicalJSON(f["input"].Raw)
	case kindToolResult:
		b.id, b.children = f["tool_use_id"].Str, c.readBlocks(f["content"])
		if f["is_error"].Bool() {
			b.canonical = "error"
		}
	case kindReference:
		b.name = f["tool_name"].Str
	default:
		b.canonical = canonical(f)
		if source := f["source"]; source.Get("type").Str == "base64" {
			b.mediaBytes = len(source.Get("data").Str)
		} else {
			b.text = source.Get("data").Str
		}
	}
	return b
}

func (c *conversation) countMarker(f map[string]gjson.Result) {
	if f["cache_control"].IsObject() {
		c.cacheMarkers++
	}
}

func optional(number gjson.Result) *float64 {
	if !number.Exists() {
		return nil
	}
	return &number.Num
}

func canonical(f map[string]gjson.Result) string {
	var members []string
	for key, value := range f {
		if key != "cache_control" && value.Type != gjson.Null {
			members = append(members, key+":"+canonicalJSON(value.Raw))
		}
	}
	slices.Sort(members)
	return strings.Join(members, ",")
}

// canonicalJSON sorts keys and normalises numbers, escapes and spacing.
func canonicalJSON(raw string) string {
	value := jsontext.Value(raw)
	_ = value.Canonicalize() // the body was already found valid
	return string(value)
}
