package bedrocksim_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

var _ = Describe("context management", func() {
	var b *bedrock
	BeforeEach(func() { b = start(bedrocksim.Options{}) })
	all := betas("context-management-2025-06-27", "compact-2026-01-12", "tool-search-tool-2025-10-19")
	edit := func(fields string) string { return `"context_management":{"edits":[{` + fields + `}]}` }
	said := func(blocks string) string { return `{"role":"assistant","content":` + blocks + `}` }

	DescribeTable("judges a request", func(model, body, want string) { b.expect(model, body, want) },
		Entry("clearing thinking that is off", opus47, hello(all, edit(`"type":"clear_thinking_20251015"`)), "requires `thinking`"),
		Entry("clearing default thinking", opus56, hello(all, edit(`"type":"clear_thinking_20251015"`)), "ok"),
		Entry("a low trigger", opus47, hello(all, edit(`"type":"compact_20260112","trigger":{"type":"input_tokens","value":49999}`)), "50000"),
		Entry("a wrong unit", opus47, hello(all, edit(`"type":"clear_tool_uses_20250919","keep":{"type":"input_tokens","value":1}`)), "Input tag"),
		Entry("a search result with no search", opus47,
			request(user("a")+","+said(`[{"type":"tool_search_tool_result","tool_use_id":"s1","content":{}}]`)+","+user("b"), all), "corresponding `server_tool_use`"))

	It("takes a signed summary back only first, unchanged and with its beta", func() {
		beta := betas("compact-2026-09-04")
		summary := said(b.reply(opus56, hello(beta, `"compaction":{"type":"summarize"}`)).Get("content").Raw) + "," + user("b")
		b.expect(opus56, request(summary, beta), "ok")
		b.expect(opus56, request(summary, all), "compaction.signature: Extra")
		b.expect(opus56, request(user("a")+","+summary, beta), "must come first")
		b.expect(opus56, request(strings.Replace(summary, "Simulated", "Edited", 1), beta), "Invalid `signature`")
	})

	It("pauses after a summary, and resumes from it", func() {
		pause := edit(`"type":"compact_20260112","pause_after_compaction":true`)
		paused := b.reply(opus56, request(user("SIM_compact_END"), all, pause))
		Expect(paused.Get("stop_reason").Str).To(Equal("compaction"))
		resumed := b.reply(opus56, request(user("SIM_compact_END")+","+said(paused.Get("content").Raw), all, pause))
		Expect(resumed.Get("stop_reason").Str).To(Equal("end_turn"))
	})

	It("wants thinking at the start of a budget's tool loop, and only there", func() {
		const second = `,{"role":"assistant","content":[{"type":"tool_use","id":"t2","name":"Read","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t2"}]}`
		loop := func(fields ...string) string {
			return user("Read a") + "," + answered(b.reply(sonnet45, request(user("Read a"), fields...))) + second
		}
		b.expect(sonnet45, request(loop(tools, legacy), tools, legacy), "ok")
		b.expect(sonnet45, request(loop(tools), tools, legacy), "messages.1.content.0.type: Expected `thinking`")
	})
})

var _ = It("serves an account's own models by the rules of known ones", func() {
	options := bedrocksim.Options{Models: map[string]string{
		"anthropic.claude-opus-6": "anthropic.claude-opus-5-6", "anthropic.claude-opus-4-7": "anthropic.claude-sonnet-4-6",
	}}
	Expect(options.Validate()).To(Succeed())
	b := start(options)
	Expect(b.reply("us.anthropic.claude-opus-6", hello()).Get("model").Str).To(Equal("claude-opus-6"))
	b.expect("us.anthropic.claude-opus-6", hello(legacy), "thinking.type.enabled")
	b.expect(opus47, hello(legacy), "ok")
	for id, like := range map[string]string{"anthropic.claude-opus-6": "opus", "us.anthropic.claude-opus-6": "anthropic.claude-opus-5-6"} {
		Expect(bedrocksim.Options{Models: map[string]string{id: like}}.Validate()).To(MatchError(ContainSubstring(id)))
	}
})
