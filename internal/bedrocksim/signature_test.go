package bedrocksim_test

import (
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

var _ = Describe("thinking signatures", func() {
	const (
		system   = `"system":"Be brief"`
		readable = `"thinking":{"type":"adaptive","display":"summarized"}`
		unbound  = "bound to a different conversation"
	)
	var b *bedrock
	BeforeEach(func() { b = start(bedrocksim.Options{}) })
	turn := func(messages string) string { return request(messages, system, tools, readable) }
	secondTurn := func(model string) string {
		return turn(user("Read a.txt") + "," + answered(b.reply(model, turn(user("Read a.txt")))))
	}

	It("lets a tool loop finish with the result quoted", func() {
		Expect(b.reply(opus56, secondTurn(opus56)).Get("content.1.text").Str).To(Equal("The tool returned: hi there"))
	})

	DescribeTable("judge an edited history",
		func(model, old, edited, want string) {
			body := secondTurn(model)
			Expect(body).To(ContainSubstring(old))
			b.expect(model, strings.Replace(body, old, edited, 1), want)
		},
		Entry("edited thinking", opus47, "Simulated thinking", "Other thinking", "cannot be modified"),
		Entry("moved thinking", opus47, `{"type":"thinking"`, `{"type":"text","text":"a"},{"type":"thinking"`, "cannot be modified"),
		Entry("a forged signature", opus47, `"signature":"`, `"signature":"AAAA`, "Invalid `signature`"),
		Entry("a new system prompt, where blocks are not bound", opus47, "Be brief", "Be long", "ok"),
		Entry("a new system prompt", opus56, "Be brief", "Be long", unbound),
		Entry("a changed tool", opus56, `"kg"`, `"lb"`, unbound),
		Entry("a changed message", opus56, "Read a.txt", "Read b.txt", unbound),
		Entry("a string made a marked block", opus56, `"Be brief"`, `[{"text":" Be brief\n","type":"text","cache_control":{"type":"ephemeral"}}]`, "ok"),
		Entry("tool order", opus56, readTool+","+countTool, countTool+","+readTool, "ok"),
		Entry("key order", opus56, `"n":{"type":"integer"},"unit":{"enum":["kg"]}`, `"unit":{"enum":["kg"]}, "n":{"type":"integer"}`, "ok"),
		Entry("other parameters", opus56, readable, effort("low"), "ok"),
		Entry("a new prompt with drop_block", opus56, system+","+tools+","+readable, betas("thinking-binding-controls-2026-08-01")+
			`,"thinking":{"type":"adaptive","block_binding":{"prefix_mismatch_behavior":"drop_block"}}`, "ok"),
	)

	It("refuses an unsigned block", func() {
		b.expect(opus47, request(user("a")+`,{"role":"assistant","content":[{"type":"thinking","thinking":"","signature":""}]},`+user("b")), "messages.1.content.0.thinking.signature: Field required")
	})

	It("lets the oldest thinking go, but none from the middle", func() {
		history := user("Hello")
		var thoughts []string
		for range 3 {
			reply := b.reply(opus56, turn(history))
			thoughts = append(thoughts, reply.Get("content.0").Raw+",")
			history += `,{"role":"assistant","content":` + reply.Get("content").Raw + `},` + user("More")
		}
		b.expect(opus56, turn(strings.Replace(history, thoughts[0], "", 1)), "ok")
		b.expect(opus56, turn(strings.Replace(history, thoughts[1], "", 1)), unbound)
	})

	It("answers any damaged request with a reply or a 400", func() {
		body, random := secondTurn(opus56), rand.New(rand.NewPCG(1, 2))
		for range 300 {
			from := random.IntN(len(body))
			damaged := body[:from] + body[min(from+1+random.IntN(60), len(body)):]
			Expect(b.verdict(opus56, damaged)).To(Or(Equal("ok"), HavePrefix("ValidationException")), damaged)
		}
	})
})
