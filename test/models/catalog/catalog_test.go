package catalog_test

import (
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy/catalog"
)

func TestCatalog(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Catalogue")
}

func at(id string, protocol v1alpha1.Protocol, endpoint v1alpha1.Endpoint) *catalog.Model {
	return catalog.Builtin().Lookup(catalog.ParseID(id)).At(v1alpha1.FactScope{Provider: v1alpha1.ProviderBedrock, Protocol: protocol, Endpoint: endpoint})
}

// everywhere visits a model at each place that serves it.
func everywhere(key string, visit func(*catalog.Model)) {
	model := catalog.Builtin().Lookup(catalog.ID{Base: key})
	for endpoint, protocols := range map[v1alpha1.Endpoint][]v1alpha1.Protocol{"Runtime": model.Protocols, "Mantle": model.Mantle.Protocols} {
		for _, protocol := range protocols {
			visit(at(key, protocol, endpoint))
		}
	}
}

func factOf(model *catalog.Model, path string) catalog.Fact {
	facts := model.Facts()
	if i := slices.IndexFunc(facts, func(fact catalog.Fact) bool { return fact.Path == path }); i >= 0 {
		return facts[i]
	}
	return catalog.Fact{}
}

var _ = Describe("The built-in catalogue", func() {
	It("gives every fact a confidence, and every path a form that is understood", func() {
		for _, key := range catalog.Builtin().Keys() {
			everywhere(key, func(model *catalog.Model) {
				for _, fact := range model.Facts() {
					if !slices.Contains([]string{"Documented", "Reported", "Disputed"}, fact.Confidence) {
						Fail(key + " has no confidence for " + fact.Path)
					}
				}
				for path := range model.Fields {
					Expect(catalog.ParsePath(path)).NotTo(BeEmpty(), key)
				}
			})
		}
	})

	It("says of each model how it is addressed, within limits that agree", func() {
		for _, name := range catalog.Builtin().Names() {
			places := 0
			everywhere(name, func(model *catalog.Model) {
				places++
				Expect(model.InferenceProfiles).To(BeElementOf("Required", "Optional", "None"), name)
				if most := model.MaxOutputTokens; most > 0 {
					Expect(max(model.MinOutputTokens, model.DefaultOutputTokens)).To(BeNumerically("<=", most), name)
					Expect(most).To(BeNumerically("<=", model.ContextTokens), name)
				}
			})
			Expect(places).NotTo(BeZero(), name)
			model := catalog.Builtin().Lookup(catalog.ParseID(name))
			sentAs := catalog.ParseID(name).Completed(model)
			Expect(catalog.Builtin().Lookup(sentAs).ModelFacts).To(Equal(model.ModelFacts), "%s loses its facts as %s", name, sentAs)
		}
	})

	DescribeTable("knows what is reported of a model",
		func(id, protocol, endpoint, path, value string) {
			Expect(factOf(at(id, v1alpha1.Protocol(protocol), v1alpha1.Endpoint(endpoint)), path).Value).To(Equal(value))
		},
		Entry(nil, "us.amazon.nova-pro-v1:0", "Converse", "Runtime", "maxOutputTokens", "10000"),
		Entry(nil, "us.amazon.nova-2-lite-v1:0", "Converse", "Runtime", "cacheMarkers.onTools", "Refused"),
		Entry(nil, "openai.gpt-5.5", "Responses", "Mantle", "minOutputTokens", "16"),
		Entry(nil, "openai.gpt-5.5", "Responses", "Mantle", "replies.callIDs", "Repeated"),
		Entry(nil, "us.xai.grok-4.6", "Converse", "Runtime", "minOutputTokens", "16"),
		Entry(nil, "global.moonshotai.kimi-k3", "Converse", "Runtime", "minOutputTokens", "16"),
		Entry(nil, "qwen.qwen3-235b-a22b-2507-v1:0", "Converse", "Runtime", "stopSequences", "Refused"),
		Entry(nil, "deepseek.v3-v1:0", "Converse", "Runtime", "stopSequences", "Refused"),
		Entry(nil, "us.meta.llama4-maverick-17b-instruct-v1:0", "Converse", "Runtime", "streamedTools", "Refused"),
		Entry(nil, "mistral.mistral-large-2407-v1:0", "Converse", "Runtime", "placement.textBesideToolBlocks", "Refused"),
		Entry(nil, "us.openai.gpt-5.6-sol", "Converse", "Runtime", "placement.mediaInToolResults", "Refused"),
		Entry(nil, "openai.gpt-5.6-sol", "Responses", "Mantle", "placement.mediaInToolResults", ""),
		Entry(nil, "openai.gpt-5.6-sol", "Responses", "Mantle", "promptCaching", "Accepted"),
		Entry(nil, "openai.gpt-oss-120b-1:0", "ChatCompletions", "Runtime", "replies.reasoningTag", "reasoning"),
		Entry(nil, "openai.gpt-oss-120b", "ChatCompletions", "Mantle", "replies.reasoningTag", ""),
		Entry(nil, "claude-haiku-4-5", "Converse", "Runtime", "defaultOutputTokens", "4096"),
		Entry(nil, "claude-haiku-4-5", "InvokeModel", "Runtime", "schemas.enforcedKeywords.minimum", "Refused"),
		Entry(nil, "claude-sonnet-5", "InvokeModel", "Runtime", "fields.tools[].strict", ""),
		Entry(nil, "claude-opus-5-5", "InvokeModel", "Runtime", "fields.tools[].strict", ""),
	)

	It("guesses no limit or input for a model that it does not list", func() {
		for _, id := range []string{"claude-opus-9", "amazon.nova-9-pro", "gpt-6.9-sol", "meta.llama9-70b", "qwen.qwen9", "acme.widget-1"} {
			model := at(id, "Converse", "Runtime")
			for _, path := range []string{"maxOutputTokens", "contextTokens", "inputs.images", "inferenceProfiles", "runtimeID"} {
				Expect(factOf(model, path)).To(BeZero(), id)
			}
		}
	})

	It("keeps what only Bedrock refuses from other providers", func() {
		elsewhere := at("claude-opus-4-7", "", "").At(v1alpha1.FactScope{Provider: "Other"})
		Expect(elsewhere.Thinking.Budget).To(Equal(v1alpha1.Refused))
		Expect(elsewhere.StructuredOutput).To(BeEmpty())
		Expect(elsewhere.Refuses("service_tier")).To(BeFalse())
		Expect(elsewhere.Protocols).To(BeEmpty())
	})

	It("gives a fact the confidence and source of its own entry", func() {
		profile := catalog.Entry{Models: []string{"anthropic.claude-sonnet-5"}, Source: "ModelProfile default/mine",
			ModelFacts: v1alpha1.ModelFacts{MaxOutputTokens: 9000, Confidence: "Probed"}}
		model := catalog.Builtin().With([]catalog.Entry{profile}).Lookup(catalog.ParseID("claude-sonnet-5"))
		Expect(model.Facts()).To(ContainElements(
			catalog.Fact{Path: "maxOutputTokens", Value: "9000", Confidence: "Probed", Source: "ModelProfile default/mine"},
			catalog.Fact{Path: "thinking.disabled", Value: "Accepted", Confidence: "Disputed", Source: "the built-in catalogue"},
			catalog.Fact{Path: "effortLevels", Value: "low, medium, high, xhigh, max", Confidence: "Documented", Source: "the built-in catalogue"},
		))
	})
})
