package gateway_test

import (
	"fmt"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// lookalike is caller data with every field that some rule edits.
const lookalike = `{"type":"thinking","signature":"","role":"system","thinking":{"type":"enabled","display":"updates"},"temperature":0.3,"top_k":1,` +
	`"strict":true,"defer_loading":true,"eager_input_streaming":true,"speed":"fast","max_tokens":999999,"output_config":{"effort":"max"},` +
	`"cache_control":{"type":"ephemeral","scope":"global"},"content":[{"type":"tool_reference"}],"anthropic_beta":["oauth-2025-04-20"]}`

// rulesRequest has lookalike twice as JSON and twice as text.
func (g *generator) rulesRequest(model string) string {
	maybe := func(choices ...string) string { return pick(g, append(choices, "")...) }
	text := toJSON(lookalike)
	turns := `{"role":"user","content":` + text + `}` +
		maybe(`,{"role":"system","content":"Note"}`, `,{"role":"system","content":[],"output_config":{"effort":"max"}}`, `,{"role":"system","content":[{"type":"tool_addition"}]}`) +
		`,{"role":"assistant","content":[` + maybe(`{"type":"thinking","thinking":"hm","signature":""},`, `{"type":"thinking","thinking":"","signature":"c2ln"},`) +
		`{"type":"tool_use","id":"t1","name":"clock","input":` + lookalike + `}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":` + text + maybe(`,"cache_control":{"type":"ephemeral","scope":"global"}`) + `}]}` +
		maybe(`,{"role":"system","content":"Later","clear_at":"next_user_message","output_config":{"effort":"xhigh"}}`)
	return fmt.Sprintf(`{"model":%q,"max_tokens":%d,"messages":[%s],"tools":[{"name":"clock","input_schema":%s%s}]%s}`,
		model, pick(g, 300, 1025, 9000, 200000), turns, lookalike, maybe(`,"strict":true`, `,"eager_input_streaming":true`, `,"defer_loading":false`),
		maybe(append([]string{adaptiveThinking, legacyThinking}, awkwardFields...)...)+maybe(`,"temperature":0.3`, `,"temperature":1`)+maybe(`,"top_p":0.8`, `,"top_p":0.99`)+
			maybe(`,"tool_choice":{"type":"any"}`)+maybe(`,"cache_control":{"type":"ephemeral"}`)+maybe(`,"anthropic_version":"2026-10-21"`))
}

var _ = Describe("Model rules", func() {
	for protocol, operation := range map[string]string{viaInvoke: "invoke", viaConverse: "converse"} {
		It("never touch caller data, and change nothing the second time, over "+protocol, func() {
			models := claudesOn(protocol)
			for seed := range 600 {
				g := newGenerator(seed)
				model := pick(g, models...)
				body := g.rulesRequest(model)
				once, err := offlineRender(protocol, messagesPath, body)
				if err != nil && strings.Contains(body, `"tool_choice"`) {
					Expect(err).To(MatchError(ContainSubstring("cannot be made to call a tool")), "seed %d", seed)
					body = strings.Replace(body, `,"tool_choice":{"type":"any"}`, "", 1)
					once, err = offlineRender(protocol, messagesPath, body)
				}
				Expect(err).NotTo(HaveOccurred(), "seed %d: %s", seed, body)
				Expect(strings.Count(string(once.Body), lookalike)).To(Equal(2), "seed %d: %s", seed, once.Body)
				Expect(strings.Count(string(once.Body), toJSON(lookalike))).To(Equal(2), "seed %d: %s", seed, once.Body)

				twice, err := offlineRender(protocol, bedrockPath(model, operation), string(once.Body))
				Expect(err).NotTo(HaveOccurred(), "seed %d: %s", seed, once.Body)
				Expect(twice.Changes).To(BeEmpty(), "seed %d: %s", seed, body)
				Expect(string(twice.Body)).To(Equal(string(once.Body)), "seed %d", seed)
			}
		})

		// An edit copies what it changes, so allocation shows the work done, and does not depend on the machine.
		DescribeTable("allocate in proportion to the request over "+protocol, func(api, head, item, tail string) {
			allocated := func(n int) float64 {
				body := head + strings.Repeat(item+",", n) + item + tail
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				_, err := offlineRender(protocol, "/model/claude-haiku-4-5/"+api, body)
				runtime.ReadMemStats(&after)
				Expect(err).NotTo(HaveOccurred())
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			allocated(1)
			Expect(allocated(4000) / allocated(500)).To(BeNumerically("<", 2*8))
		},
			Entry("system messages", "invoke", `{"anthropic_version":"2026-10-21","messages":[`, `{"role":"system","content":"a","output_config":{"effort":"low"}}`, `]}`),
			Entry("unsigned thinking", "invoke", `{"anthropic_version":"2026-10-21","thinking":{"type":"adaptive"},"messages":[`, unsignedLoop, `]}`),
			Entry("refused blocks", "invoke", `{"anthropic_version":"2026-10-21","cache_control":{"type":"ephemeral"},"messages":[`+hiTurn+`,`, `{"role":"user","content":[{"type":"tool_addition"}]}`, `]}`),
			Entry("refused tool fields", "invoke", `{"anthropic_version":"2026-10-21","messages":[`+hiTurn+`],"tools":[`, `{"name":"t","input_schema":{},"eager_input_streaming":true,"defer_loading":true}`, `]}`),
			Entry("Converse turns that are edited", "converse", `{"messages":[`,
				`{"role":"user","content":[{"text":"a"}]},{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},{"text":"b"}]}`, `]}`),
			Entry("Converse turns that are joined", "converse", `{"messages":[`,
				`{"role":"user","content":[{"text":"a"}]},{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}}]}`, `]}`),
		)
	}
})
