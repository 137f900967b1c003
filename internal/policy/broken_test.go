package policy_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

const guardrail = "guardrail: {identifier: g, version: '1'}"

func brokenRoute(metadata, models string) string {
	return object("ModelRoute", metadata, "models: ["+models+"], targets: [{backend: missing}]")
}

// tenantObject attaches to the gateway default/main from another namespace.
func tenantObject(namespace, kind, metadata, spec string) string {
	return object(kind, metadata+", namespace: "+namespace, "gatewayRef: {name: main, namespace: default}, "+spec)
}

var _ = Describe("A broken route", func() {
	DescribeTable("keeps its callers from a wider pattern, and yields an equal or narrower name", func(broken, working, winner string) {
		c := compile(mainGateway, brokenRoute("bad", broken), route("good", working))
		Expect(c.Route("Team-EU").Name).To(Equal("default/" + winner))
		Expect(c.verdicts["good"].Accepted()).To(BeTrue())
	},
		Entry(nil, "team-eu", "'team-*'", "bad"), Entry(nil, "team-eu", "'team-eu*'", "bad"), Entry(nil, "'team-e*'", "'*'", "bad"),
		Entry(nil, "team-eu", "team-eu", "good"), Entry(nil, "'team-*'", "'team-*'", "good"),
		Entry(nil, "'team-*'", "team-eu", "good"), Entry(nil, "'*'", "'team-*'", "good"),
	)

	It("keeps even an equal name if it has a guardrail", func() {
		c := compile(mainGateway, object("ModelRoute", "bad", "models: [x], targets: [{backend: missing}], "+guardrail), route("good", "x"))
		Expect(c.Route("x").Name).To(Equal("default/bad"))
	})

	It("keeps an equal name if only a target has a guardrail", func() {
		c := compile(mainGateway, object("ModelRoute", "bad", "models: [x], targets: [{backend: missing, "+guardrail+"}]"), route("good", "x"))
		Expect(c.Route("x").Name).To(Equal("default/bad"))
	})

	It("has its names left out of the listing", func() {
		c := compile(mainGateway, brokenRoute("bad", "own, claude-opus-4-7, anthropic.claude-opus-4-7"), route("good", "'*'"))
		Expect(c.Models(c.Reviewer())).To(And(ContainElement("claude-haiku-4-5"), Not(ContainElement(BeElementOf("own", "claude-opus-4-7", "anthropic.claude-opus-4-7")))))
	})

	It("of a tenant answers for nothing outside the grant, nor for an equal name of the owner's", func() {
		c := compile(
			object("ModelGateway", "main", "region: us-east-1, sharedWith: [{namespace: red, modelPrefixes: [t-]}, {namespace: blue, modelPrefixes: [t-blue-]}]"),
			route("all", "'*', t-owned"), brokenRoute("owners", "t-broken"),
			tenantObject("blue", "ModelRoute", "b", "models: ['t-blue-*'], targets: [{}]"),
			tenantObject("red", "ModelRoute", "bad", "models: [claude, 'c*', 't-*', t-blue-x, t-owned, t-broken, t-red], targets: [{backend: missing}]"))
		for name, want := range map[string]string{
			"claude": "default/all", "t-other": "default/all", "t-owned": "default/all", "t-broken": "default/owners", "t-blue-x": "blue/b", "t-red": "red/bad",
		} {
			Expect(c.Route(name).Name).To(Equal(want), name)
		}
	})
})

var _ = DescribeTable("An endpoint that is not allowed costs only its own backend", func(spec, refused, kept string) {
	c := compile(object("ModelGateway", "main", "region: us-east-1, "+spec),
		object("ModelRoute", "bad", "models: [team-eu], targets: [{backend: '"+kept+"'}, {backend: '"+refused+"'}]"),
		object("ModelRoute", "good", "models: ['team-*'], targets: [{backend: '"+kept+"'}]"),
		object("ClientKey", "k", "sha256: "+strings.Repeat("ab", 32)))
	Expect(c.verdicts["main"].Reason).To(Equal(policy.ReasonEndpointNotAllowed))
	Expect(c.verdicts["bad"]).To(And(HaveField("Reason", policy.ReasonBackendRefused), HaveField("Field", "spec.targets[1].backend")))
	Expect(c.Backends).To(And(HaveLen(1), HaveKey(kept)))
	Expect(c.Route("team-eu").Problem).To(And(ContainSubstring("is refused"), Not(ContainSubstring("elsewhere"))))
	Expect(c.Describe("team-us")).NotTo(BeNil())
	Expect(c.Keys).To(HaveLen(1))
},
	Entry("a named one", "backends: [{name: b, region: eu-west-1, endpoints: {mantle: 'https://elsewhere.test'}}]", "b", ""),
	Entry("the default one", "endpoints: {runtime: 'https://elsewhere.test'}, backends: [{name: b, region: eu-west-1}]", "", "b"),
)
