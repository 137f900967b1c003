package catalog_test

import (
	"fmt"
	"net/url"

	"github.com/anthropics/anthropic-sdk-go/v2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const asAnthropic = "Anthropic-Version: 2023-06-01"

func ask(model, fields string) string {
	return fmt.Sprintf(`{"model":%q,"max_tokens":64,%s"messages":[{"role":"user","content":"Hello"}]}`, model, fields)
}

func listed(stack *Stack) (names []string) {
	for _, entry := range stack.Get("/v1/models").List("data") {
		names = append(names, entry.Get("id").Str)
	}
	return names
}

var _ = Describe("One route", func() {
	It("serves and lists every GPT model, with a profile or without", func() {
		stack := Start(Setup{Objects: []string{Route("gpt", `models: ["gpt-*"], targets: [{inferenceProfile: us}]`)}})
		for name, path := range map[string]string{
			"gpt-5.6-sol":  "/model/us.openai.gpt-5.6-sol/converse",
			"gpt-oss-120b": "/model/openai.gpt-oss-120b-1:0/converse",
			"gpt-5.5":      "/openai/v1/responses",
		} {
			Expect(listed(stack)).To(ContainElement(name))
			Expect(stack.Post("/v1/messages", ask(name, "")).Status).To(Equal(200), name)
			Expect(url.PathUnescape(stack.Sent().Path)).To(HaveSuffix(path))
		}
		Expect(listed(stack)).To(HaveEach(HavePrefix("gpt-")))
	})

	DescribeTable("lists a model under the name that it takes",
		func(route, name string) {
			stack := Start(Setup{Objects: []string{Route("some", route)}})
			Expect(listed(stack)).To(ContainElement(name))
			Expect(stack.Post("/v1/messages", ask(name, "")).Status).To(Equal(200))
		},
		Entry(nil, `models: ["*"], targets: [{inferenceProfile: us}]`, "claude-opus-4-7"),
		Entry(nil, `models: ["*"], targets: [{inferenceProfile: us}]`, "openai.gpt-oss-120b"),
		Entry(nil, `models: ["qwen.*"], targets: [{inferenceProfile: us}]`, "qwen.qwen3-32b"),
		Entry(nil, `models: ["us.amazon.*"], targets: [{}]`, "us.amazon.nova-pro"),
	)

	It("lists no model that its targets cannot reach", func() {
		stack := Start(Setup{Objects: []string{Route("mantle", `models: ["*"], targets: [{endpoint: Mantle}]`)}})
		Expect(listed(stack)).To(And(ContainElement("openai.gpt-5.5"), Not(ContainElement("amazon.nova-pro"))))
	})
})

var _ = Describe("A listed model", func() {
	var stack *Stack
	BeforeEach(func() {
		stack = Start(Setup{Objects: []string{
			Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`),
			Route("mixed", `models: [mixed], targets: [{model: us.anthropic.claude-opus-4-7}, {model: "us.amazon.nova-micro-v1:0", priority: 1}]`),
			Route("half", `models: [half], targets: [{model: us.anthropic.claude-opus-4-7}, {model: acme.widget-1, priority: 1}]`),
			Object("ModelProfile", "small", `models: [anthropic.claude-opus-4-8], maxOutputTokens: 9000`),
		}})
	})
	info := func(name string) (model anthropic.ModelInfo) {
		Expect(model.UnmarshalJSON([]byte(stack.Get("/v1/models/"+name, asAnthropic).Body))).To(Succeed())
		return model
	}

	It("has its limits and capabilities in Anthropic's fields", func() {
		haiku, opus := info("claude-haiku-4-5"), info("claude-opus-4-7")
		Expect([]int64{haiku.MaxInputTokens, haiku.MaxTokens, opus.MaxInputTokens, opus.MaxTokens}).To(Equal([]int64{200000, 64000, 1000000, 128000}))
		supported := func(c anthropic.ModelCapabilities) []bool {
			return []bool{c.ImageInput.Supported, c.PDFInput.Supported, c.Thinking.Supported, c.Thinking.Types.Enabled.Supported, c.Thinking.Types.Adaptive.Supported,
				c.Effort.Supported, c.Effort.Xhigh.Supported, c.StructuredOutputs.Supported, c.ContextManagement.Compact20260112.Supported, c.Batch.Supported}
		}
		Expect(supported(haiku.Capabilities)).To(Equal([]bool{true, true, true, true, false, false, false, true, false, false}))
		Expect(supported(opus.Capabilities)).To(Equal([]bool{true, true, true, false, true, true, true, false, true, false}))
		Expect(opus.Capabilities.JSON.ExtraFields).To(BeEmpty())
		Expect(opus.Capabilities.RawJSON()).NotTo(ContainSubstring("null"))
		Expect(opus.JSON.ExtraFields).To(BeEmpty())
		Expect(info("claude-opus-4-8").MaxTokens).To(BeEquivalentTo(9000))
	})

	It("has them in the fields that OpenAI's clients read", func() {
		Expect(stack.Get("/v1/models/amazon.nova-micro").Get("[context_length,max_model_len,max_output_tokens,supports_vision,supports_function_calling,supports_reasoning]")).
			To(MatchJSON(`[128000,128000,10000,false,true,false]`))
	})

	It("has only what holds for every target", func() {
		Expect(stack.Get("/v1/models/mixed", asAnthropic).Get("[max_input_tokens,max_tokens,capabilities.image_input.supported]")).To(MatchJSON(`[128000,10000,false]`))
	})

	It("leaves null what is unknown of any target", func() {
		for _, name := range []string{"half", "acme.widget-1"} {
			Expect(stack.Get("/v1/models/"+name, asAnthropic).Get("[max_input_tokens,max_tokens]")).To(MatchJSON(`[null,null]`), name)
		}
		Expect(stack.Get("/v1/models/half", asAnthropic).Get("capabilities.image_input")).To(MatchJSON(`{"supported":null}`))
		Expect(stack.Get("/v1/models/acme.widget-1", asAnthropic).Get("[capabilities]")).To(MatchJSON(`[null]`))
	})
})
