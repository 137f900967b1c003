package catalog_test

import (
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A dry run", func() {
	warnings := func(path, body string, objects ...string) []string {
		stack := Start(Setup{Objects: append(objects, Route("all", `models: ["*"], targets: [{}]`))})
		dryRun, err := gateway.NewDryRun(stack.Snapshot)
		Expect(err).NotTo(HaveOccurred())
		rendering, err := dryRun.Render(httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		Expect(err).NotTo(HaveOccurred())
		return rendering.Warnings
	}
	const budget = `{"model":"us.anthropic.claude-opus-4-7","max_tokens":4000,"thinking":{"type":"enabled","budget_tokens":2000},"messages":[{"role":"user","content":"Hello"}]}`
	system := func(words int) string { return `"system":"` + strings.Repeat("word ", words) + `",` }

	DescribeTable("warns of what Bedrock is known to refuse",
		func(body, warning string) {
			Expect(warnings("/v1/messages", body)).To(ConsistOf(ContainSubstring(warning)))
		},
		Entry("a bare id", ask("claude-opus-4-7", ""), "needs an inference profile"),
		Entry("a profile that does not exist", ask("us.qwen.qwen3-32b-v1:0", ""), "remove the prefix us"),
		Entry("a long prompt", ask("qwen.qwen3-32b", system(50000)), "has a context of 32768 tokens"),
	)

	It("warns of thinking that a policy leaves as it is", func() {
		Expect(warnings("/v1/messages", budget, Object("ThinkingPolicy", "default", `exceptModels: [opus-4-7]`))).
			To(ConsistOf(ContainSubstring("refuses thinking of type enabled")))
	})

	DescribeTable("is silent about what will be served",
		func(path, body string) { Expect(warnings(path, body)).To(BeEmpty()) },
		Entry("thinking that is rewritten", "/v1/messages", budget),
		Entry("an image, whose size says nothing of its tokens", "/v1/messages", `{"model":"google.gemma-3-27b-it","max_tokens":9,"messages":[{"role":"user","content":`+
			`[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"`+strings.Repeat("AAAA", 250000)+`"}}]}]}`),
		Entry("a prompt near the context", "/v1/messages", ask("qwen.qwen3-32b", system(30000))),
		Entry("a count, which takes a bare id", "/v1/messages/count_tokens", ask("claude-sonnet-4-6", "")),
		Entry("an unlisted model", "/v1/messages", ask("acme.widget-1", system(50000))),
	)
})
