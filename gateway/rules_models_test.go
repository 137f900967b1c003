package gateway_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

// retired matches the catalogue's oldest models, which the simulator does not serve.
var retired = regexp.MustCompile(`claude-(3-|opus-4$|opus-4-0$)`)

// claudesOn are the Claude models of Runtime, or for Messages those of Mantle.
func claudesOn(protocol string) []string {
	return slices.DeleteFunc(catalog.Builtin().Names(), func(name string) bool {
		model := catalog.Builtin().Lookup(catalog.ParseID(name))
		protocols := model.Protocols
		if protocol == "Messages" {
			protocols = model.Mantle.Protocols
		}
		return !strings.HasPrefix(name, "anthropic.claude-") || retired.MatchString(name) || !slices.Contains(protocols, v1alpha1.Protocol(protocol))
	})
}

// awkwardFields fit in a Messages body, and in Converse's additional fields.
var awkwardFields = []string{
	legacyThinking + withEffort("xhigh") + `,"top_k":5`,
	`,"thinking":{"type":"adaptive","display":"updates","block_binding":{"prefix_mismatch_behavior":"drop_block"}}` + withEffort("max"),
	`,"thinking":{"type":"adaptive","display":"titles"}` + withEffort("minimal"),
	disabledThinking + withEffort("max"),
	`,"thinking":{"type":"between_tools"},"speed":"fast","service_tier":"auto","output_config":{"task_budget":{"total":9}}`,
	`,"anthropic_beta":["claude-code-20250219","oauth-2025-04-20","interleaved-thinking-2025-05-14",` +
		`"context-management-2025-06-27","per-turn-control-2026-07-01","mid-conversation-tool-changes-2026-07-01","thinking-token-count-2026-05-13",` +
		`"advanced-tool-use-2025-11-20","effort-2025-11-24","compact-2026-01-12","prompt-caching-scope-2026-01-05","structured-outputs-2025-12-15"]`,
}

const (
	unsignedLoop = hiTurn + `,{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":""},{"type":"tool_use","id":"t1","name":"clock","input":{}}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":[{"type":"text","text":"noon","cache_control":{"type":"ephemeral","scope":"global"}}]}]}`
	converseLoop = `{"messages":[{"role":"user","content":[{"text":"hi"}]},{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},` +
		`{"toolUse":{"toolUseId":"t1","name":"clock","input":{}}}]},{"role":"user","content":[{"toolResult":{"toolUseId":"t1","content":[{"text":"noon"}]}}]}],` +
		`"toolConfig":{"tools":[{"toolSpec":{"name":"clock","strict":true,"inputSchema":{"json":{"type":"object"}}}}]},` +
		`"outputConfig":{"effort":"xhigh"},"additionalModelRequestFields":{"reasoning_config":{"type":"enabled","budget_tokens":1024}}}`
)

// awkwardRequests gives the members of Messages bodies, less the model, and whole Converse bodies.
func awkwardRequests() (messages, converse []string) {
	add := func(tokens int, turns, extra string) {
		messages = append(messages, fmt.Sprintf(`"max_tokens":%d,"messages":[%s]%s`, tokens, turns, extra))
	}
	for _, fields := range awkwardFields {
		add(200000, hiTurn, `,"temperature":0.3,"top_p":0.8`+fields)
		converse = append(converse, askConverse("hi", `,"inferenceConfig":{"maxTokens":200000,"temperature":0.3,"topP":0.8},"additionalModelRequestFields":{`+fields[1:]+`}`))
	}
	add(9000, hiTurn, `,"cache_control":{"type":"ephemeral","scope":"global"}`)
	add(300, hiTurn, adaptiveThinking+`,"context_management":{"edits":[{"type":"clear_thinking_20251015","keep":"all"}]}`)
	add(9000, unsignedLoop, legacyThinking+withClock(`,"strict":true,"eager_input_streaming":true,"defer_loading":false`))
	add(9000, hiTurn+`,{"role":"system","content":"Be brief.","output_config":{"effort":"max"},"clear_at":"next_user_message"}`, disabledThinking)
	add(9000, hiTurn+`,{"role":"system","content":[{"type":"tool_addition"}],"output_config":{"effort":"low"}},{"role":"system","content":[{"type":"tool_removal"}]}`, adaptiveThinking)
	add(9000, `{"role":"system","content":[],"output_config":{"effort":"xhigh"}},`+hiTurn, "")
	return messages, append(converse, converseLoop)
}

var _ = Describe("Model rules", func() {
	for _, protocol := range []string{viaInvoke, viaConverse, "Messages"} {
		It("get awkward requests from every kind of caller past every Claude model over "+protocol, func() {
			stack := startUSVia(protocol, "")
			if protocol == "Messages" {
				stack.Apply("", routeTo(onMantle, ""))
			}
			messages, converse := awkwardRequests()
			var refused []string
			post := func(path, body string, calls *int) {
				*calls++
				if reply := stack.Post(path, body); reply.Status != 200 {
					refused = append(refused, fmt.Sprintf("%s in %s: %s", reply.Body, path, body))
				}
			}
			Expect(len(claudesOn(protocol))).To(BeNumerically(">", 10))
			for _, model := range claudesOn(protocol) {
				stack.Simulator.Reset()
				calls := 0
				for _, members := range messages {
					post(messagesPath, `{"model":"`+model+`",`+members+`}`, &calls)
					post(bedrockPath(model, "invoke"), `{"anthropic_version":"2026-10-21",`+members+`}`, &calls)
				}
				for _, body := range converse {
					post(bedrockPath(model, "converse"), body, &calls)
				}
				Expect(refused).To(BeEmpty(), model)
				// Sources disagree on which models take a strict tool, so the catalogue leaves that one to be learned.
				sent := slices.DeleteFunc(stack.Simulator.Requests(), func(r bedrocksim.Request) bool {
					return r.Status == 400 && strings.Contains(string(r.Body), `"strict":true`) && catalog.Builtin().Lookup(catalog.ParseID(model)).Fields["tools[].strict"] == ""
				})
				Expect(sent).To(HaveLen(calls), "%s needed a second try", model)
			}
		})
	}

	for _, protocol := range []string{viaInvoke, viaConverse} {
		DescribeTable("keep system-role messages in position, and so their signatures, over "+protocol, func(model string, native bool) {
			stack := startUSVia(protocol, "")
			var turns, before []string
			for turn := range 3 {
				turns = append(turns, hiTurn, fmt.Sprintf(`{"role":"system","content":"Note %d"}`, turn))
				reply := stack.Post(messagesPath, askTurns(model, strings.Join(turns, ","),
					`,"system":"A","thinking":{"type":"adaptive","block_binding":{"prefix_mismatch_behavior":"error"}}`))
				Expect(reply.Status).To(Equal(200), reply.Body)
				Expect(reply.Get("content.0.signature")).NotTo(BeEmpty())
				turns = append(turns, `{"role":"assistant","content":`+reply.Get("content")+`}`)

				Expect(sent(stack, "system")).To(BeElementOf(`"A"`, `[{"text":"A"}]`))
				var now []string
				for _, message := range gjson.Parse(sent(stack, "messages")).Array() {
					now = append(now, message.Raw)
				}
				Expect(now[:len(before)]).To(HaveExactElements(before))
				before = now
				role := "user"
				if native && protocol == viaInvoke {
					role = "system"
				}
				Expect(now[len(now)-1]).To(And(HavePrefix(`{"role":"`+role), ContainSubstring(fmt.Sprint("Note ", turn))))
				Expect(strings.Contains(reply.Changes(), "reshaped=system_message")).To(Equal(role == "user"))
			}
		}, Entry(nil, opus56, true), Entry(nil, "claude-opus-4-7", false), Entry(nil, "claude-haiku-4-5", false))
	}
})
