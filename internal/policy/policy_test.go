package policy_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

func TestPolicy(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Policy")
}

// object is a manifest; metadata starts with the name.
func object(kind, metadata, spec string) string {
	if kind != "ModelGateway" && !strings.Contains(spec, "gatewayRef") {
		spec = "gatewayRef: {name: main}, " + spec
	}
	return fmt.Sprintf("{apiVersion: outcrop.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: {%s}}\n", kind, metadata, spec)
}

func route(metadata, models string) string {
	return object("ModelRoute", metadata, "models: ["+models+"], targets: [{inferenceProfile: us}]")
}

var mainGateway = object("ModelGateway", "main", "region: us-east-1")

type compiled struct {
	*policy.Table
	packed   []byte
	verdicts map[string]policy.Verdict
}

// compile goes the whole way that a policy takes to a pod.
func compile(manifests ...string) compiled {
	GinkgoHelper()
	set, err := manifest.Read("test", strings.NewReader("---\n"+strings.Join(manifests, "---\n")))
	Expect(err).NotTo(HaveOccurred())
	result := policy.Compile(set.Objects, policy.Options{AllowedEndpoints: []string{"HTTP://Sim:80/"}})
	c := compiled{verdicts: map[string]policy.Verdict{}}
	for _, verdict := range result.Verdicts {
		c.verdicts[verdict.Object.Name] = verdict
	}
	if snapshot := result.Snapshots[types.NamespacedName{Namespace: "default", Name: "main"}]; snapshot != nil {
		c.packed, err = snapshot.Encode()
		Expect(err).NotTo(HaveOccurred())
		c.Table, err = policy.Open(c.packed)
		Expect(err).NotTo(HaveOccurred())
	}
	return c
}

func (c compiled) resolve(name string) *policy.Destination {
	GinkgoHelper()
	route := c.Route(name)
	to, err := c.Resolve(route, &route.Spec.Targets[0], name, "")
	Expect(err).NotTo(HaveOccurred())
	return to
}

var _ = Describe("Routes", func() {
	It("prefer an exact name, then the longer pattern", func() {
		c := compile(mainGateway, route("any", `"*"`), route("long", `"claude-opus*"`), route("short", `"claude*"`), route("exact", "claude-opus"))
		for name, want := range map[string]string{"Claude-Opus": "exact", "claude-opus-5": "long", "claude": "short", "c": "any"} {
			Expect(c.Route(name).Name).To(Equal("default/" + want))
		}
	})

	It("give a contested name to the older one, and leave the loser its other names", func() {
		c := compile(mainGateway,
			route(`a-new, creationTimestamp: "2026-02-01T00:00:00Z"`, "own, SHARED"),
			route(`z-old, creationTimestamp: "2026-01-01T00:00:00Z"`, "shared"))
		Expect(c.Route("shared").Name).To(Equal("default/z-old"))
		Expect(c.Route("own").Name).To(Equal("default/a-new"))
		Expect(c.verdicts["a-new"].Message).To(ContainSubstring("default/z-old"))
		Expect(c.Stamps).To(And(ContainElement(c.verdicts["z-old"].Stamp), Not(ContainElement(c.verdicts["a-new"].Stamp))))
	})

	It("are refused if their gateway is missing", func() {
		c := compile(mainGateway, object("ModelRoute", "lost", "gatewayRef: {name: other}, models: [x], targets: [{}]"))
		Expect(c.verdicts["lost"].Reason).To(Equal(policy.ReasonGatewayNotFound))
	})

	It("are refused if their model could never be sent", func() {
		c := compile(mainGateway, object("ModelRoute", "bad", "models: [x], targets: [{model: application-inference-profile/team}]"))
		Expect(c.verdicts["bad"]).To(And(HaveField("Reason", policy.ReasonInvalid), HaveField("Field", "spec.targets[0].model")))
	})

	DescribeTable("turn a caller's name into its Bedrock id",
		func(name, id string) {
			Expect(compile(mainGateway, route("all", `"*"`)).resolve(name).ModelID()).To(Equal("us." + id))
		},
		Entry(nil, "Claude-Opus-4-7", "anthropic.claude-opus-4-7"),
		Entry(nil, "us-gov.anthropic.claude-opus-4-6", "anthropic.claude-opus-4-6-v1"),
		Entry(nil, "claude-haiku-4-5", "anthropic.claude-haiku-4-5-20251001-v1:0"),
		Entry(nil, "claude-sonnet-4-5-20250929", "anthropic.claude-sonnet-4-5-20250929-v1:0"),
		Entry(nil, "global.anthropic.claude-sonnet-4-20250514-v1:0", "anthropic.claude-sonnet-4-20250514-v1:0"),
		Entry(nil, "claude-3-5-haiku-20241022", "anthropic.claude-3-5-haiku-20241022-v1:0"),
		Entry(nil, "claude-next-9", "anthropic.claude-next-9"),
		Entry(nil, "openai.gpt-5.6-sol", "openai.gpt-5.6-sol"),
	)
})

var _ = Describe("Thinking policies", func() {
	DescribeTable("match substrings that do not end inside a number",
		func(model string, broken bool) {
			c := compile(mainGateway, route("all", `"*"`), object("ThinkingPolicy", "p", "brokenModels: [Sonnet-5], builtinModels: false"))
			Expect(c.resolve(model).AdaptiveBy != "").To(Equal(broken))
		},
		Entry(nil, "claude-sonnet-5", true), Entry(nil, "claude-sonnet-5-5", true), Entry(nil, "claude-sonnet-50-sonnet-5", true),
		Entry(nil, "claude-sonnet-50", false), Entry(nil, "claude-sonnet-4-5", false), Entry(nil, "claude-opus-4-7", false),
	)

	It("never guess at an unlisted model", func() {
		Expect(compile(mainGateway, route("all", `"*"`)).resolve("claude-opus-5-9").AdaptiveBy).To(BeEmpty())
	})

	It("prefer a selector, and tell the loser of an equal claim who won", func() {
		c := compile(mainGateway, route("plain", "plain"), route("team, labels: {team: a}", "team"),
			object("ThinkingPolicy", "a-all", ""), object("ThinkingPolicy", "b-all", ""),
			object("ThinkingPolicy", "c-team", "routeSelector: {matchLabels: {team: a}}"),
			object("ThinkingPolicy", "d-team", "routeSelector: {matchLabels: {team: a}}"))
		Expect(c.resolve("plain").Thinking.Name).To(Equal("default/a-all"))
		Expect(c.resolve("team").Thinking.Name).To(Equal("default/c-team"))
		Expect(c.verdicts["b-all"].Message).To(ContainSubstring("default/a-all"))
		Expect(c.verdicts["d-team"].Message).To(ContainSubstring("default/c-team"))
	})

	It("have the same defaults in the schema as a route with no policy gets", func() {
		with := *compile(mainGateway, route("r", "m"), object("ThinkingPolicy", "p", "")).resolve("m").Thinking
		with.Name = ""
		Expect(with).To(Equal(policy.Thinking{
			BuiltinModels: true, Learn: true, Summarize: true, Effort: v1alpha1.EffortThresholds{LowUpTo: 2048, MediumUpTo: 8192, WithoutBudget: "medium"},
		}))
		Expect(*compile(mainGateway, route("r", "m")).resolve("m").Thinking).To(Equal(with))
	})
})

var _ = DescribeTable("Endpoints are Bedrock's own or the administrator's",
	func(endpoint string, allowed bool) {
		c := compile(object("ModelGateway", "main", fmt.Sprintf("region: us-east-1, backends: [{name: b, region: us-west-2, endpoints: {runtime: %q}}]", endpoint)))
		Expect(c.verdicts["main"].Accepted()).To(Equal(allowed))
		_, published := c.Backends["b"]
		Expect(published).To(Equal(allowed))
	},
	Entry(nil, "https://bedrock-runtime-fips.us-gov-west-1.amazonaws.com:443/", true),
	Entry(nil, "https://vpce-0a1-b2.bedrock-runtime.us-east-1.vpce.amazonaws.com", true),
	Entry(nil, "http://sim/prefix", true),
	Entry(nil, "http://sim:81", false),
	Entry(nil, "http://bedrock-runtime.us-east-1.amazonaws.com", false),
	Entry(nil, "https://bedrock-runtime.s3.amazonaws.com", false),
	Entry(nil, "https://bedrock-runtime.s3-us-west-2.amazonaws.com", false),
	Entry(nil, "https://bedrock-runtime.us-east-1.amazonaws.com.example.com", false),
)

var _ = It("compiles to the same bytes in any order", func() {
	key := "sha256: " + strings.Repeat("ab", 32)
	manifests := []string{
		mainGateway, route("a", "x, z"), route("b", "x, w"), object("ThinkingPolicy", "p", ""), object("ThinkingPolicy", "q", ""),
		object("ClientKey", "k", key), object("ClientKey", "l", key),
	}
	want, random := compile(manifests...), rand.New(rand.NewPCG(1, 2))
	Expect(want.verdicts["l"].Reason).To(Equal(policy.ReasonConflicted))
	for range 20 {
		shuffled := slices.Clone(manifests)
		random.Shuffle(len(shuffled), func(a, b int) { shuffled[a], shuffled[b] = shuffled[b], shuffled[a] })
		Expect(compile(shuffled...).packed).To(Equal(want.packed))
	}
})
