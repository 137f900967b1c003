package gateway_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("The thinking rewrite", func() {
	var stack *Stack
	everything := Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`)
	const arn = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/k3x9"
	BeforeEach(func() {
		stack = Start(Setup{Simulator: bedrocksim.Options{Profiles: map[string]string{arn: "anthropic.claude-opus-4-7"}}})
	})

	It("makes legacy thinking work on every adaptive-only model, with no policy at all", func() {
		for _, model := range strings.Fields(`opus-4-7 opus-4-8 opus-5 opus-5-5 opus-5-6 sonnet-5 sonnet-5-5 sonnet-5-6
			haiku-5-5 fable-5 fable-5-1 fable-5-2 mythos-5 mythos-5-1 mythos-5-2 OPUS-4-7`) {
			reply := stack.Post(messagesPath, ask("claude-"+model, "hi", legacyThinking))
			Expect(reply.Status).To(Equal(200), "%s: %s", model, reply.Body)
			Expect(sent(stack, "thinking")).To(Equal(`{"type":"adaptive","display":"summarized"}`))
			Expect(reply.Changes()).To(Equal("thinking=adaptive, effort=medium, display=summarized"))
		}
	})

	It("gives older models their thinking byte for byte, even beside sonnet-5 in the policy", func() {
		stack.Apply("", everything, Object("ThinkingPolicy", "p", `brokenModels: [opus-4-7, opus-4-8, fable-5, sonnet-5, mythos]`))
		const thinking = `{ "budget_tokens" : 8000,"type":"enabled" }`
		for _, model := range []string{"sonnet-4-5", "sonnet-4-6", "opus-4-6", "haiku-4-5"} {
			reply := stack.Post(messagesPath, ask("claude-"+model, "hi", `,"thinking":`+thinking))
			Expect(reply.Status).To(Equal(200), "%s: %s", model, reply.Body)
			Expect(sent(stack, "thinking")).To(Equal(thinking))
			Expect(reply.Header).NotTo(HaveKey("X-Outcrop-Changes"))
		}
	})

	DescribeTable("turns a budget into an effort",
		func(budget, effort string) {
			stack.Post(messagesPath, ask("claude-opus-4-7", "hi", `,"thinking":{"type":"enabled"`+budget+`}`))
			Expect(sent(stack, "output_config")).To(Equal(`{"effort":"` + effort + `"}`))
		},
		Entry(nil, `,"budget_tokens":2048`, "low"),
		Entry(nil, `,"budget_tokens":2049`, "medium"),
		Entry(nil, `,"budget_tokens":8192.0`, "medium"),
		Entry(nil, `,"budget_tokens":8193`, "high"),
		Entry(nil, `,"budget_tokens":1e400`, "high"),
		Entry(nil, `,"budget_tokens":null`, "medium"),
		Entry(nil, ``, "medium"),
	)

	It("keeps the caller's effort, display and other keys", func() {
		stack.Post(messagesPath, ask("claude-opus-4-7", "hi",
			`,"thinking":{"type":"enabled","budget_tokens":1024, "display":"omitted","next":1.0},"output_config":{"effort":"max"}`))
		Expect(sent(stack, "thinking")).To(Equal(`{"type":"adaptive", "display":"omitted","next":1.0}`))
		Expect(sent(stack, "output_config")).To(Equal(`{"effort":"max"}`))

		stack.Post(messagesPath, ask("claude-opus-4-7", "hi", legacyThinking+`,"output_config":{"next": [1]}`))
		Expect(sent(stack, "output_config")).To(Equal(`{"next": [1],"effort":"medium"}`))
	})

	DescribeTable("leaves to Bedrock what it does not recognise",
		func(thinking string) {
			reply := stack.Post(messagesPath, ask("claude-opus-4-7", "hi", `,"thinking":`+thinking))
			Expect(sent(stack, "thinking")).To(Equal(thinking))
			Expect(reply.Status).To(Equal(stack.Sent().Status))
		},
		Entry(nil, `{"type":"adaptive"}`), Entry(nil, `{"type":"next"}`), Entry(nil, `null`), Entry(nil, `"enabled"`),
		Entry(nil, `[]`), Entry(nil, `{"type":7}`), Entry(nil, `{"type":"enabled","budget_tokens":"many"}`),
	)

	It("changes nothing the second time", func() {
		stack.Post(messagesPath, ask("claude-opus-4-7", "hi", legacyThinking))
		once := string(stack.Sent().Body)
		reply := stack.Post(messagesPath, `{"model":"claude-opus-4-7",`+once[1:])
		Expect(string(stack.Sent().Body)).To(Equal(once))
		Expect(reply.Changes()).To(BeEmpty())
	})

	It("follows the governing policy's thresholds, display and exceptions", func() {
		stack.Apply("", everything, Object("ThinkingPolicy", "p",
			`brokenModels: [SONNET-4-6], exceptModels: [opus-4-8], display: Unset, effort: {lowUpTo: 9000, mediumUpTo: 10000}`))
		Expect(stack.Post(messagesPath, ask("claude-sonnet-4-6", "hi", legacyThinking)).Changes()).To(Equal("thinking=adaptive, effort=low"))
		Expect(sent(stack, "thinking")).To(Equal(`{"type":"adaptive"}`))

		reply := stack.Post(messagesPath, ask("claude-opus-4-8", "hi", legacyThinking))
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("error.message")).To(HavePrefix(`"thinking.type.enabled" is not supported for this model.`))
	})

	It("keys on the base model, never on the caller's alias", func() {
		stack.Apply("",
			Route("opaque", fmt.Sprintf(`models: [coder], targets: [{model: %q, baseModel: anthropic.claude-opus-4-7}]`, arn)),
			Route("misleading", `models: [opus-4-7], targets: [{model: us.anthropic.claude-sonnet-4-6}]`),
			Object("ThinkingPolicy", "p", `brokenModels: [opus-4-7]`))
		Expect(stack.Post(messagesPath, ask("coder", "hi", legacyThinking)).Status).To(Equal(200))
		Expect(stack.Sent().Path).To(Equal("/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A111122223333%3Aapplication-inference-profile%2Fk3x9/invoke"))
		Expect(stack.Post(messagesPath, ask("opus-4-7", "hi", legacyThinking)).Changes()).To(BeEmpty())
	})

	It("sends every other byte as it came", func() {
		const rest = "\n  \"system\" : \"a<b && c>d \\u00e9 \\ud83d é\",\"max_tokens\":9000,\r\n" +
			` "messages":[ {"content":[{"type":"next","n":1.0}],  "role":"user"} ], "tools":[{"name":"t","input_schema":{"z":1,"type":"object","a":2}}], "next":{"thinking":{"type":"enabled"}}`
		stack.Post(messagesPath, `{"model":"claude-opus-4-7",`+rest+`,"stream":false`+legacyThinking+" }\n")
		Expect(string(stack.Sent().Body)).To(Equal(`{` + rest + `,"thinking":{"type":"adaptive","display":"summarized"}` +
			`,"output_config":{"effort":"medium"},"anthropic_version":"bedrock-2023-05-31" }` + "\n"))
	})
})
