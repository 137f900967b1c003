package bedrocksim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	editClearThinking = "clear_thinking_20251015"
	editClearTools    = "clear_tool_uses_20250919"
	editCompact       = "compact_20260112"

	defaultClearTrigger = 100_000
	defaultToolUsesKept = 3
)

// edit finds the request's context edit of one type.
func (c *conversation) edit(kind string) gjson.Result {
	return c.management.Get(`edits.#(type=="` + kind + `")`)
}

func checkEdits(c *conversation) *apiError {
	off := c.thinking.kind == thinkingDisabled || c.thinking.kind == "" && !c.has(thinksByDefault)
	if off && c.edit(editClearThinking).Exists() {
		return invalid("`%s` strategy requires `thinking` to be enabled or adaptive", editClearThinking)
	}
	return nil
}

// applyEdits leaves the conversation as the model will read it. Signatures bind to it as it was sent.
func (c *conversation) applyEdits() {
	c.messages = c.messages[c.lastSummary():]
	for _, edit := range c.management.Get("edits").Array() {
		before, kind := c.inputTokens(), edit.Get("type").Str
		count, unit := 0, ""
		switch kind {
		case editClearThinking:
			count, unit = c.clearThinking(edit), "thinking_turns"
		case editClearTools:
			count, unit = c.clearToolUses(edit), "tool_uses"
		}
		if count > 0 {
			c.applied = append(c.applied, fmt.Sprintf(`{"type":%q,"cleared_%s":%d,"cleared_input_tokens":%d}`, kind, unit, count, before-c.inputTokens()))
		}
	}
}

func (c *conversation) clearThinking(edit gjson.Result) (cleared int) {
	keep := edit.Get("keep")
	if keep.Str == "all" || keep.Get("type").Str == "all" {
		return 0
	}
	left := cmp.Or(keep.Get("value").Int(), 1)
	for i, m := range slices.Backward(c.messages) {
		if !slices.ContainsFunc(m.blocks, block.isThought) {
			continue
		}
		if left--; left < 0 {
			c.messages[i].blocks = slices.DeleteFunc(m.blocks, block.isThought)
			cleared++
		}
	}
	return cleared
}

func (c *conversation) clearToolUses(edit gjson.Result) int {
	var results []*block
	names := map[string]string{}
	for _, m := range c.messages {
		for j, b := range m.blocks {
			switch b.kind {
			case kindToolUse:
				names[b.id] = b.name
			case kindToolResult:
				results = append(results, &m.blocks[j])
			}
		}
	}
	size := c.inputTokens()
	if edit.Get("trigger.type").Str == "tool_uses" {
		size = int64(len(results))
	}
	if size <= cmp.Or(edit.Get("trigger.value").Int(), defaultClearTrigger) {
		return 0
	}
	keep := int64(defaultToolUsesKept)
	if stated := edit.Get("keep.value"); stated.Exists() {
		keep = stated.Int()
	}
	excluded := stringsOf(edit.Get("exclude_tools"))
	results = slices.DeleteFunc(results[:max(int64(len(results))-keep, 0)], func(b *block) bool { return slices.Contains(excluded, names[b.id]) })
	var saved int64
	for _, b := range results {
		saved += countTokens(b.children)
	}
	if saved < edit.Get("clear_at_least.value").Int() {
		return 0
	}
	for _, b := range results {
		b.children = nil
	}
	return len(results)
}

// renderApplied is the member that reports the edits, in a message or in its message_delta.
func renderApplied(c *conversation) string {
	if !c.management.IsObject() {
		return ""
	}
	return `,"context_management":{"applied_edits":[` + strings.Join(c.applied, ",") + `]}`
}
