package bedrocksim_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

var _ = Describe("model rules", func() {
	const (
		prefill    = `{"role":"user","content":"Hi"},{"role":"assistant","content":"Well"}`
		systemTurn = `{"role":"user","content":"Hi"},{"role":"system","content":"Be brief"}`
		marked     = `{"type":"text","text":"a","cache_control":{"type":"ephemeral","ttl":"1h"}}`
		call       = `{"role":"user","content":"Hi"},{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"Read","input":{"stream":1,"cache_control":{"x":1}}}]},`
		result     = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1"}]}`
		forced     = `"tool_choice":{"type":"any"}`
		deferred   = `"tools":[` + readTool + `,{"name":"b","input_schema":{"type":"object"},"defer_loading":true}]`
	)
	newVersion := func(body string) string { return strings.Replace(body, "bedrock-2023-05-31", "2026-10-21", 1) }
	probes := []struct{ name, body string }{
		{"budget", hello(legacy)}, {"adaptive", hello(adaptive)}, {"disabled", hello(disabled)},
		{"high", hello(effort("high"))}, {"xhigh", hello(effort("xhigh"))}, {"sampling", hello(`"temperature":0.5`)},
		{"prefill", request(prefill)}, {"forced", hello(tools, forced)}, {"system", request(systemTurn)}, {"version", newVersion(hello())},
	}

	DescribeTable("each model accepts exactly its own features",
		func(models, want string) {
			b := start(bedrocksim.Options{})
			for model := range strings.FieldsSeq(models) {
				var accepted []string
				for _, probe := range probes {
					if b.verdict("us.anthropic.claude-"+model, probe.body) == "ok" {
						accepted = append(accepted, probe.name)
					}
				}
				Expect(strings.Join(accepted, " ")).To(Equal(want), model)
			}
		},
		Entry(nil, "opus-5-6 sonnet-5-6 opus-5-5 sonnet-5-5 fable-5-2 mythos-5-2 fable-5-1", "adaptive high xhigh system version"),
		Entry(nil, "mythos-5-1", "adaptive high xhigh version"),
		Entry(nil, "fable-5", "adaptive high xhigh forced system version"),
		Entry(nil, "mythos-5", "adaptive high xhigh forced version"),
		Entry(nil, "haiku-5-5 opus-5 opus-4-8", "adaptive disabled high xhigh forced system version"),
		Entry(nil, "sonnet-5", "adaptive disabled high xhigh system version"),
		Entry(nil, "opus-4-7", "adaptive disabled high xhigh forced version"),
		Entry(nil, "opus-4-6-v1 sonnet-4-6", "budget adaptive disabled high sampling forced"),
		Entry(nil, "opus-4-5-20251101-v1:0 sonnet-4-5-20250929-v1:0 haiku-4-5-20251001-v1:0 sonnet-4-20250514-v1:0 opus-4-1-20250805-v1:0",
			"budget disabled sampling prefill forced"),
	)

	DescribeTable("requests get Bedrock's verdict and wording",
		func(model, body, want string) { start(bedrocksim.Options{}).expect(model, body, want) },
		Entry(nil, opus47, hello(legacy), `"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort" to control thinking behavior.`),
		Entry(nil, "us.anthropic.claude-sonnet-5-5", hello(disabled), "To turn thinking off"),
		Entry(nil, "us.anthropic.claude-sonnet-5-5", hello(`"thinking":{"type":"between_tools"}`), "ok"),
		Entry(nil, opus47, hello(`"thinking":{"type":"between_tools"}`), `"thinking.type.between_tools" is not supported`),
		Entry(nil, "us.anthropic.claude-opus-5", hello(disabled, effort("xhigh")), "'xhigh' is not supported when thinking is disabled"),
		Entry(nil, "us.anthropic.claude-sonnet-4-6", hello(effort("xhigh")), "Supported levels: high, low, max, medium."),
		Entry(nil, "us.anthropic.claude-opus-4-5-20251101-v1:0", hello(effort("low"), betas("effort-2025-11-24")), "ok"),
		Entry(nil, opus47, hello(`"temperature":1`), "ok"),
		Entry(nil, opus47, newVersion(hello(`"temperature":1`)), "`temperature` is deprecated"),
		Entry(nil, sonnet45, newVersion(hello()), "Invalid API version: 2026-10-21"),
		Entry(nil, sonnet45, hello(`"temperature":1,"top_p":1`), "cannot both be specified"),
		Entry(nil, sonnet45, hello(legacy, `"temperature":0`), "may only be set to 1"),
		Entry(nil, sonnet45, hello(legacy, tools, forced), "Thinking may not be enabled"),
		Entry(nil, sonnet45, hello(`"thinking":{"type":"enabled","budget_tokens":1023}`), "greater than or equal to 1024"),
		Entry(nil, sonnet45, hello(`"thinking":{"type":"enabled","budget_tokens":4000}`), "must be greater than `thinking.budget_tokens`"),
		Entry(nil, sonnet45, hello(`"thinking":{"type":"enabled","budget_tokens":4000}`, betas("interleaved-thinking-2025-05-14")), "ok"),
		Entry(nil, opus47, strings.Replace(hello(), "4000", "128001", 1), "model limit of 128000"),
		Entry("a prompt past the window", sonnet45, request(user(strings.Repeat("a", 900_000))), "Input is too long for requested model"),
		Entry(nil, opus47, hello(`"stream":true`), "stream: Extra inputs are not permitted"),
		Entry(nil, opus47, hello(`"max_tokens":1`), "Malformed input request"),
		Entry(nil, opus47, `{"max_tokens":1,"messages":[]}`, "anthropic_version: Field required"),
		Entry(nil, opus47, request(""), "at least one message"),
		Entry(nil, opus47, request(user(" ")), "non-whitespace"),
		Entry(nil, opus47, hello(`"tools":[{"name":"a","input_schema":{},"strict":true}]`), "tools.0.custom.strict: Extra inputs"),
		Entry(nil, opus47, hello(`"tools":[{"name":"web_search","type":"web_search_20250305"}]`), "tool type 'web_search_20250305' is not supported"),
		Entry(nil, opus47, hello(`"system":[`+strings.Replace(marked, "ttl", "scope", 1)+`]`), "system.0.cache_control.ephemeral.scope: Extra inputs"),
		Entry(nil, opus47, request(call+result, `"system":[`+strings.Repeat(marked+",", 3)+marked+`]`), "ok"),
		Entry(nil, opus47, hello(`"system":[`+strings.Repeat(marked+",", 4)+marked+`]`), "Found 5"),
		Entry(nil, opus47, hello(betas("advanced-tool-use-2025-11-20")), "invalid beta flag"),
		Entry(nil, opus47, hello(deferred), "defer_loading: Extra inputs"),
		Entry(nil, opus47, hello(`"context_management":{"edits":[]}`), "context_management: Extra inputs"),
		Entry(nil, opus56, hello(`"context_management":{"edits":[{"type":"clear_thinking_20251015","keep":"all"}]}`, betas("context-management-2025-06-27")), "ok"),
		Entry(nil, opus47, request(call+user("Never mind")), "without `tool_result` blocks immediately after: t1"),
		Entry(nil, opus47, request(result), "unexpected `tool_use_id`"),
		Entry(nil, sonnet45, request(call+result, legacy), "Expected `thinking` or `redacted_thinking`, but found `tool_use`"),
		Entry(nil, opus56, request(`{"role":"system","content":"First"},`+user("Hi")), "must follow a 'user' message"),
		Entry("Claude Code's first request", opus56, request(user("Hi")+`,{"role":"system","content":[`+marked+`],"output_config":{"effort":"medium"}}`,
			deferred, effort("medium"), `"thinking":{"type":"adaptive","display":"omitted"},"metadata":{"user_id":"{}"}`,
			betas("interleaved-thinking-2025-05-14", "tool-search-tool-2025-10-19", "per-turn-control-2026-07-01", "thinking-token-count-2026-05-13")), "ok"),
	)

	DescribeTable("some rules apply only when switched on",
		func(options bedrocksim.Options, model, body, want string) {
			start(bedrocksim.Options{}).expect(model, body, "ok")
			start(options).expect(model, body, want)
		},
		Entry(nil, bedrocksim.Options{Doubtful: true}, opus47, hello(`"temperature":1`), "deprecated"),
		Entry(nil, bedrocksim.Options{Doubtful: true}, "us.anthropic.claude-sonnet-5", hello(disabled), "thinking.type.disabled"),
		Entry(nil, bedrocksim.Options{Doubtful: true}, "us.anthropic.claude-sonnet-5", request(systemTurn), `Unexpected role "system"`),
		Entry(nil, bedrocksim.Options{DefaultRetention: true}, opus56, hello(), "data retention mode 'default'"),
	)
})
