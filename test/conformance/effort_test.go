package conformance

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

var _ = Describe("a Converse caller's effort, in another family's field, on the way to Responses", func() {
	path := "/model/" + routeName(slices.IndexFunc(Upstreams, func(u Upstream) bool { return u.Protocol == viaResponses })) + "/converse"
	body := func(fields string) string {
		return `{"messages":[{"role":"user","content":[{"text":"Hello."}]}],"additionalModelRequestFields":{` + fields + `}}`
	}

	DescribeTable("is translated", func(fields string) {
		reply := stack.Post(path, body(fields))
		Expect(reply.Status).To(Equal(200), reply.Body)
		Expect(gjson.GetBytes(stack.Sent().Body, "reasoning.effort").Str).To(Equal("high"))
	}, EntryDescription("%s"),
		Entry(nil, `"reasoning_effort":"high"`),
		Entry(nil, `"reasoning":{"effort":"high"}`),
		Entry(nil, `"reasoningConfig":{"type":"enabled","maxReasoningEffort":"high"}`),
	)

	DescribeTable("is refused by name where part of it would be lost", func(fields string) {
		reply := stack.Post(path, body(fields))
		Expect(reply.Status).To(Equal(400))
		Expect(reply.Get("message")).To(HavePrefix("reasoning: "))
	}, EntryDescription("%s"),
		Entry(nil, `"reasoning":{"effort":"high","summary":"auto"}`),
		Entry(nil, `"reasoning_effort":"low","reasoning":{"effort":"high"}`),
	)
})
