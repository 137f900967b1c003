package policy_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = Describe("Sharing", func() {
	const (
		haiku = "targets: [{model: us.anthropic.claude-haiku-4-5}]"
		old   = ", creationTimestamp: '2020-01-01T00:00:00Z'"
		young = ", creationTimestamp: '2025-01-01T00:00:00Z'"
	)
	shared := object("ModelGateway", "main", `region: us-east-1, backends: [{name: west, region: us-west-2}], sharedWith: [
		{namespace: red, modelPrefixes: [Team-, team-blue-red-]},
		{namespace: blue, modelPrefixes: [team-blue-, team-], backends: [west], defaultBackend: false}]`)
	of := func(namespace, kind, metadata, spec string) string {
		return object(kind, metadata+", namespace: "+namespace, "gatewayRef: {name: main, namespace: default}, "+spec)
	}
	digest := fmt.Sprintf("sha256: '%x'", sha256.Sum256([]byte("secret")))

	DescribeTable("holds a tenant to its prefixes and backends", func(namespace, model, backend, reason string) {
		c := compile(shared, of(namespace, "ModelRoute", "r", fmt.Sprintf("models: [%q], targets: [{model: us.anthropic.claude-haiku-4-5, backend: %q}]", model, backend)))
		Expect(c.verdicts["r"].Reason).To(Equal(reason), c.verdicts["r"].Message)
		Expect(c.Describe(strings.TrimSuffix(model, "*")) != nil).To(Equal(reason == "Accepted"))
	},
		Entry(nil, "red", "TEAM-x", "", "Accepted"),
		Entry(nil, "red", "team-r*", "", "Accepted"),
		Entry(nil, "red", "team-blue", "", "Accepted"),
		Entry(nil, "red", "team-blue-red-*", "", "Accepted"),
		Entry(nil, "red", "*", "", "NotGranted"),
		Entry(nil, "red", "team*", "", "NotGranted"),
		Entry(nil, "red", "team-*", "", "NotGranted"),
		Entry(nil, "red", "team-Blue-x", "", "NotGranted"),
		Entry(nil, "red", "team-x", "west", "NotGranted"),
		Entry(nil, "red", "team-x", "missing", "NotGranted"),
		Entry(nil, "blue", "team-blue-x*", "west", "Accepted"),
		Entry(nil, "blue", "team-blue-x", "", "NotGranted"),
		Entry(nil, "blue", "team-blue-*", "west", "NotGranted"),
		Entry(nil, "blue", "team-x", "west", "NotGranted"),
		Entry(nil, "default", "*", "west", "Accepted"),
	)

	DescribeTable("without consent leaves no trace, and does not show that the gateway exists", func(kind, spec string) {
		stranger := of("green", kind, "x", spec)
		c := compile(shared, stranger)
		Expect(c.packed).To(Equal(compile(shared).packed))
		Expect(c.verdicts["x"].Reason).To(Equal("GatewayNotFound"))
		Expect(c.verdicts["x"]).To(Equal(compile(stranger).verdicts["x"]))
	},
		Entry(nil, "ModelRoute", "models: [team-x], guardrail: {identifier: g, version: '1'}, "+haiku),
		Entry(nil, "ThinkingPolicy", "learn: false"),
		Entry(nil, "ModelProfile", "models: ['*'], sampling: None"),
		Entry(nil, "ClientKey", digest),
	)

	DescribeTable("gives an equal claim to the gateway's younger object, and keeps its name from the tenant", func(kind, owners, tenants string) {
		c := compile(shared, of("default", kind, "private"+young, owners), of("red", kind, "x"+old, tenants))
		Expect(c.verdicts["private"].Reason).NotTo(Equal("Conflicted"))
		Expect(c.verdicts["x"]).To(And(HaveField("Reason", "Conflicted"), HaveField("Message", Not(ContainSubstring("private")))))
	},
		Entry("a name", "ModelRoute", "models: [team-x], "+haiku, "models: [team-X], "+haiku),
		Entry("a broken route's name", "ModelRoute", "models: [team-x], targets: [{backend: missing}]", "models: [team-x], "+haiku),
		Entry("a digest", "ClientKey", digest, digest),
	)

	It("accepts one digest from two tenants, but not twice from one", func() {
		c := compile(shared, of("red", "ClientKey", "a"+old, digest), of("blue", "ClientKey", "b"+young, digest), of("blue", "ClientKey", "c"+young, digest))
		Expect(c.KeysOf("secret")).To(HaveExactElements(HaveField("Name", "red/a"), HaveField("Name", "blue/b")))
		Expect(c.verdicts["c"]).To(And(HaveField("Reason", "Conflicted"), HaveField("Message", ContainSubstring("blue/b"))))
	})

	It("governs a tenant's route by its own policies first, and by the owner's without conflict", func() {
		const selects = "routeSelector: {matchLabels: {a: b}}"
		objects := []string{shared, route("own", "own"), of("red", "ModelRoute", "r, labels: {a: b}", "models: [team-x], "+haiku)}
		for _, step := range [][4]string{
			{"default", "p1", "", "default/p1"}, {"default", "p2", selects, "default/p2"}, {"default", "p3", selects, "default/p2"},
			{"blue", "p4", selects, "default/p2"}, {"red", "p5", "", "red/p5"}, {"red", "p6", "routeSelector: {}", "red/p6"},
		} {
			objects = append(objects, of(step[0], "ThinkingPolicy", step[1], step[2]))
			c := compile(objects...)
			Expect(c.verdicts).To(HaveEach(HaveField("Reason", "Accepted")))
			Expect([]string{c.Route("own").Thinking, c.Route("team-x").Thinking}).To(Equal([]string{"default/p1", step[3]}))
		}
	})

	It("refuses an expiry that would keep the whole snapshot from being encoded", func() {
		c := compile(shared, of("red", "ClientKey", "k", digest+", expiresAt: '9999-12-31T23:00:00-10:00'"))
		Expect(c.verdicts["k"]).To(And(HaveField("Reason", "Invalid"), HaveField("Field", "spec.expiresAt")))
	})

	It("reads a snapshot that knows no tenants as the owner's", func() {
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		Expect(fmt.Fprintf(zip, `{"version":1,"gateway":"llm/main","backends":{"":{"region":"us-east-1"}},
			"routes":[{"name":"llm/a","spec":{"gatewayRef":{"name":"main"},"models":["a"],"targets":[{"model":"acme.one"}]}}],
			"profiles":[{"namespace":"llm","models":["acme.one"],"sampling":"None"}],
			"keys":[{"name":"llm/k","sha256":"%x"}]}`, sha256.Sum256([]byte("secret")))).Error().NotTo(HaveOccurred())
		Expect(zip.Close()).To(Succeed())
		table, err := policy.Open(packed.Bytes())
		Expect(err).NotTo(HaveOccurred())
		Expect(table.Key("secret")).NotTo(BeNil())
		Expect(table.Models(table.CallerWith(table.Key("secret"), "secret"))).To(Equal([]string{"a"}))
		Expect(table.Describe("a").Model.Sampling).To(Equal("None"))
	})
})
