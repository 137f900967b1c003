package policy_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

func profile(metadata, spec string) string { return object("ModelProfile", metadata, spec) }

var _ = Describe("Model profiles", func() {
	all := route("all", `"*"`)

	DescribeTable("reach a model however its name is written",
		func(listed, called string) {
			c := compile(mainGateway, all, profile("p", `models: ["`+listed+`"], maxOutputTokens: 7`))
			Expect(c.resolve(called).Model.MaxOutputTokens).To(BeEquivalentTo(7))
			Expect(c.resolve(called).Model.Source).To(HavePrefix("ModelProfile default/p"))
			Expect(c.resolve("claude-opus-4-8").Model.MaxOutputTokens).To(BeEquivalentTo(128000))
			Expect(c.Snapshot.Profiles).To(ConsistOf(HaveField("Namespace", "default")))
		},
		Entry(nil, "Claude-Next-9", "anthropic.claude-next-9-20270101-v1:0"),
		Entry(nil, "eu.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"),
		Entry(nil, "us.anthropic.claude-haiku-*", "claude-haiku-4-5"),
		Entry(nil, "claude-haiku-4-5-20251001*", "claude-haiku-4-5"),
		Entry(nil, "us.amazon.nova-pro-v1:0", "amazon.nova-pro-v1:0"),
	)

	It("lay a name over a pattern, give an equal claim to the older, and leave the loser its other models", func() {
		c := compile(mainGateway, all,
			profile("wide", `models: ["*"], maxOutputTokens: 1, sampling: Any`),
			profile(`a-new, creationTimestamp: "2026-02-01T00:00:00Z"`, "models: [claude-own, us.anthropic.claude-shared], maxOutputTokens: 2"),
			profile(`z-old, creationTimestamp: "2026-01-01T00:00:00Z"`, "models: [claude-shared, anthropic.claude-shared], maxOutputTokens: 3"))
		for name, limit := range map[string]int{"claude-opus-4-7": 1, "claude-own": 2, "claude-shared": 3} {
			Expect(c.resolve(name).Model.ModelFacts).To(And(HaveField("MaxOutputTokens", BeEquivalentTo(limit)), HaveField("Sampling", "Any")))
		}
		Expect(c.verdicts["z-old"].Accepted()).To(BeTrue())
		Expect(c.verdicts["a-new"]).To(And(HaveField("Reason", policy.ReasonConflicted), HaveField("Field", "spec.models[1]"),
			HaveField("Message", ContainSubstring("ModelProfile default/z-old"))))
	})

	DescribeTable("have no effect when invalid, and say how to fix it",
		func(spec, field, fix string) {
			c := compile(mainGateway, all, profile("p", "maxOutputTokens: 7, "+spec))
			Expect(c.verdicts["p"]).To(And(HaveField("Reason", policy.ReasonInvalid), HaveField("Field", field), HaveField("Message", ContainSubstring(fix))))
			Expect(c.resolve("claude-x").Model.MaxOutputTokens).To(BeZero())
		},
		Entry(nil, `models: [claude-x, "`+opaqueARN+`"]`, "spec.models[1]", "baseModel"),
		Entry(nil, `models: [claude-x, opus-4-7]`, "spec.models[1]", "anthropic.claude-opus-4-7"),
		Entry(nil, `models: ["claude-*"], runtimeID: a.b`, "spec.runtimeID", "lists no pattern"),
		Entry(nil, `models: [claude-x], fields: {"tools[0].strict": Refused}`, "spec.fields", "tools[].strict"),
		Entry(nil, `models: [claude-x], betas: {b: {fields: [a, "a..b"]}}`, "spec.betas[b].fields[1]", "tools[].strict"),
		Entry(nil, `models: [claude-x], rejections: [{message: "a)|(b", facts: {sampling: None}}]`, "spec.rejections[0].message", "unexpected )"),
		Entry(nil, `models: [claude-x], rejections: [{message: "no"}]`, "spec.rejections[0].message", "give facts"),
		Entry(nil, `models: [claude-x], rejections: [{message: "no", facts: {fields: {a..b: Refused}}}]`, "spec.rejections[0].facts.fields", "tools[].strict"),
	)

	It("keep the facts that they leave out, and override with an empty list", func() {
		c := compile(mainGateway, all, profile("p", `models: [claude-opus-4-7], effortLevels: [], thinking: {disabled: Refused},
  betas: {compact-2026-09-04: {support: Refused}, fast-mode-2026-02-01: {fields: []}}`))
		model := c.resolve("claude-opus-4-7").Model
		Expect(model.EffortLevels).To(Equal([]string{}))
		Expect(model.Thinking).To(Equal(v1alpha1.ThinkingFacts{Budget: "Refused", Adaptive: "Accepted", Disabled: "Refused", Replay: "Signed"}))
		Expect(model.Betas).To(And(
			HaveKeyWithValue("compact-2026-09-04", v1alpha1.BetaFacts{Support: "Refused", Fields: []string{"compaction"}}),
			HaveKeyWithValue("fast-mode-2026-02-01", v1alpha1.BetaFacts{Support: "Refused", Fields: []string{}}),
			HaveKey("oauth-2025-04-20")))
		Expect(c.resolve("claude-opus-4-8").Model.Refuses("compaction")).To(BeFalse())
	})

	DescribeTable("free the fields of a beta that the catalogue refuses by a pattern",
		func(beta string, added ...string) {
			model := compile(mainGateway, all, profile("p", `models: [claude-x], betas: {"`+beta+`": {support: Accepted}}`)).resolve("claude-x").Model
			Expect(model.Refuses("output_config.task_budget")).To(BeFalse())
			var betas []string
			for _, gate := range model.Gates {
				if gate.Field == "output_config.task_budget" {
					betas = gate.Betas
				}
			}
			Expect(betas).To(ConsistOf(added))
		},
		Entry(nil, "task-budgets-2026-03-13", "task-budgets-2026-03-13"),
		Entry(nil, "task-budgets-*"),
	)

	It("count when routes are judged", func() {
		invoked := object("ModelRoute", "r", "models: [m], targets: [{model: acme.one, protocol: InvokeModel}]")
		Expect(compile(mainGateway, invoked).verdicts["r"].Reason).To(Equal(policy.ReasonInvalid))
		Expect(compile(mainGateway, invoked, profile("p", "models: [acme.one], protocols: [InvokeModel]")).verdicts["r"].Accepted()).To(BeTrue())
	})

	It("are written as manifests that load to the same facts", func() {
		facts := v1alpha1.ModelFacts{EffortLevels: []string{}, MessagesVersion: "2023-06-01", Fields: map[string]v1alpha1.Support{"tools[].strict": "Refused"}}
		text := policy.ProfileYAML(types.NamespacedName{Namespace: "default", Name: "main"}, "acme.one_v3.2", facts)
		Expect(compile(mainGateway, all, text).resolve("acme.one_v3.2").Model.Stated).To(Equal(facts))
	})
})
