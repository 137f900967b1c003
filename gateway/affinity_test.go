package gateway_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Affinity", func() {
	weighted := func(a, b, c int) string {
		return fmt.Sprintf(`{weight: %d}, {backend: west, weight: %d}, {backend: ohio, weight: %d}`, a, b, c)
	}

	// Each entry makes one turn of a conversation. Where there is an id, the opening differs from turn to turn.
	type turn func(id string, n int) (path, body string, headers []string)
	byHeader := func(name string) turn {
		return func(id string, n int) (string, string, []string) {
			return messagesPath, ask(sonnet46, fmt.Sprint("hi ", n), ""), []string{name + ": " + id}
		}
	}
	byOpening := func(api string) turn {
		return func(id string, n int) (string, string, []string) {
			path, body := askAs(api, sonnet46, id, false)
			later := `,{"role":"assistant","content":"a"},{"role":"user","content":"b"}`
			if api == "converse" {
				later = `,{"role":"assistant","content":[{"text":"a"}]},{"role":"user","content":[{"text":"b"}]}`
			}
			end := strings.LastIndex(body, "]")
			return path, body[:end] + strings.Repeat(later, n) + body[end:], nil
		}
	}
	DescribeTable("keeps a conversation on one target, the same on two gateways, and spreads conversations", func(next turn) {
		all, used := regionsWhere(), map[string]bool{}
		pods := []*Stack{Start(all.setup(weighted(1, 1, 1), "")), Start(all.setup(weighted(1, 1, 1), ""))}
		for conversation := range 12 {
			for n := range 4 {
				path, body, headers := next(fmt.Sprint("conversation-", conversation), n)
				served(pods[n%2], path, body, headers...)
			}
			asked := all.take()
			Expect(asked).To(HaveEach(asked[0]))
			used[asked[0]] = true
		}
		Expect(used).To(HaveLen(3))
	},
		Entry("by Claude Code's header", byHeader("X-Claude-Code-Session-Id")),
		Entry("by Codex's session-id", byHeader("session-id")), Entry("by Codex's session_id", byHeader("session_id")),
		Entry("by Codex's thread-id", byHeader("thread-id")),
		Entry("by metadata.user_id", turn(func(id string, n int) (string, string, []string) {
			return messagesPath, ask(sonnet46, fmt.Sprint("hi ", n), `,"metadata":{"user_id":"`+id+`"}`), nil
		})),
		Entry("by prompt_cache_key", turn(func(id string, n int) (string, string, []string) {
			return responsesRoute, askResponses(sonnet46, fmt.Sprint("hi ", n), `,"prompt_cache_key":"`+id+`"`), nil
		})),
		Entry("by a Messages opening", byOpening("messages")), Entry("by an InvokeModel opening", byOpening("invoke")),
		Entry("by a Converse opening", byOpening("converse")), Entry("by a Chat opening", byOpening("chat")),
		Entry("by a Responses opening", byOpening("responses")),
		Entry("by an opening whose cache marker comes and goes", turn(func(id string, n int) (string, string, []string) {
			content := []string{`"` + id + `"`, `[{"type":"text","text":"` + id + `","cache_control":{"type":"ephemeral"}}]`}[n/2]
			return messagesPath, strings.Replace(ask(sonnet46, "?", ""), `"?"`, content, 1), nil
		})),
	)

	It("shares by weight, moves only what a new weight must, and drains at weight 0", func() {
		all := regionsWhere()
		stack := Start(all.setup(weighted(1, 1, 1), ""))
		place := func(targets string) (places []string, shares map[string]int) {
			stack.Apply(regionBackends, routeOver(targets, ""))
			for n := range 400 {
				served(stack, messagesPath, ask(sonnet46, fmt.Sprint(n), ""))
			}
			places, shares = all.take(), map[string]int{}
			for _, region := range places {
				shares[region]++
			}
			return places, shares
		}
		before, shares := place(weighted(1, 1, 2))
		Expect([]int{shares[east], shares[west], shares[ohio]}).To(HaveExactElements(BeNumerically("~", 100, 30), BeNumerically("~", 100, 30), BeNumerically("~", 200, 30)))
		raised, shares := place(weighted(3, 1, 2))
		Expect(shares[east]).To(BeNumerically("~", 200, 30))
		drained, shares := place(weighted(1, 0, 2))
		Expect(shares).NotTo(HaveKey(west))
		for n, was := range before {
			Expect(raised[n]).To(BeElementOf(was, east))
			Expect(was).To(BeElementOf(drained[n], west))
		}
	})

	It("does not use a drained target even as a fallback", func() {
		all := regionsWhere(throttling)
		stack := Start(all.setup(weighted(1, 0, 0), ""))
		Expect(stack.Post(messagesPath, ask(sonnet46, "hi", "")).Status).To(Equal(429))
		Expect(all.take()).To(Equal([]string{east}))
	})
})
