package policy_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = Describe("A snapshot that would not fit a ConfigMap", func() {
	const (
		first = ", creationTimestamp: '2020-01-01T00:00:00Z'"
		last  = ", creationTimestamp: '2030-01-01T00:00:00Z'"
	)
	name := types.NamespacedName{Namespace: "default", Name: "main"}
	var (
		objects policy.Objects
		random  *rand.ChaCha8
		clock   time.Time
	)
	start := func(manifests ...string) {
		GinkgoHelper()
		shared := object("ModelGateway", "main", "region: us-east-1, sharedWith: [{namespace: red, modelPrefixes: [red/]}, {namespace: blue, modelPrefixes: [blue/]}]")
		set, err := manifest.Read("test", strings.NewReader("---\n"+strings.Join(append(manifests, shared), "---\n")))
		Expect(err).NotTo(HaveOccurred())
		objects, random, clock = set.Objects, rand.NewChaCha8([32]byte{}), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	// noise does not compress to less than its number of bytes.
	noise := func(bytes int) string {
		data := make([]byte, bytes)
		_, _ = random.Read(data)
		return hex.EncodeToString(data)
	}
	next := func(namespace, name string) metav1.ObjectMeta {
		clock = clock.Add(time.Second)
		return metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(clock)}
	}
	ref := v1alpha1.GatewayReference{Namespace: "default", Name: "main"}
	// addRoutes adds routes with 64 names each, which are named for their namespace and number.
	addRoutes := func(namespace string, count int, model func() string) {
		for i := range count {
			spec := v1alpha1.ModelRouteSpec{GatewayRef: ref, Targets: []v1alpha1.Target{{Model: "acme.one"}}}
			for range 64 {
				spec.Models = append(spec.Models, v1alpha1.ModelPattern(namespace+"/"+model()))
			}
			objects.Routes = append(objects.Routes, v1alpha1.ModelRoute{ObjectMeta: next(namespace, fmt.Sprint(namespace, i)), Spec: spec})
		}
	}
	// fill adds about 70 kB a route.
	fill := func(namespace string, routes int) { addRoutes(namespace, routes, func() string { return noise(1000) }) }
	fit := func() compiled {
		GinkgoHelper()
		result := policy.Compile(objects, policy.Options{InConfigMap: true})
		Expect(len(result.Packed[name])).To(BeNumerically("<=", policy.MaxPacked))
		table, err := policy.Open(result.Packed[name])
		Expect(err).NotTo(HaveOccurred())
		Expect(table.ID).To(Equal(result.Snapshots[name].ID))
		c := compiled{Table: table, packed: result.Packed[name], verdicts: map[string]policy.Verdict{}}
		var stamps []string
		for _, verdict := range result.Verdicts {
			c.verdicts[verdict.Object.Name] = verdict
			if verdict.Accepted() {
				stamps = append(stamps, verdict.Stamp)
			}
		}
		Expect(table.Stamps).To(Equal(stamps))
		return c
	}
	// kept counts the numbered objects that are accepted, and checks that they are the oldest.
	kept := func(c compiled, prefix string) (count int) {
		GinkgoHelper()
		for i := 0; c.verdicts[fmt.Sprint(prefix, i)].Reason != ""; i++ {
			if reason := c.verdicts[fmt.Sprint(prefix, i)].Reason; reason != policy.ReasonSnapshotFull {
				Expect([]any{reason, i}).To(Equal([]any{policy.ReasonAccepted, count}))
				count++
			}
		}
		return count
	}

	It("is whole while it does fit, whoever fills it", func() {
		start()
		fill("red", 15)
		c := fit()
		Expect(kept(c, "red")).To(Equal(15))
		Expect(policy.Compile(objects, policy.Options{}).Snapshots[name].Encode()).To(Equal(c.packed))
	})

	It("is whole outside a cluster", func() {
		start()
		fill("red", 18)
		Expect(policy.Compile(objects, policy.Options{}).Verdicts).To(HaveEach(HaveField("Reason", policy.ReasonAccepted)))
	})

	DescribeTable("loses the newest objects of those who are over their share", func(order []string, counts, want []int) {
		start()
		for i, namespace := range order {
			fill(namespace, counts[i])
		}
		c := fit()
		for i, namespace := range order {
			Expect(kept(c, namespace)).To(Equal(want[i]), namespace)
		}
		slices.Reverse(objects.Routes)
		Expect(fit().packed).To(Equal(c.packed))
	},
		Entry("a tenant that came first", []string{"red", "blue", "default"}, []int{18, 2, 3}, []int{10, 2, 3}),
		Entry("a tenant beside a large owner", []string{"red", "default"}, []int{18, 9}, []int{6, 9}),
		Entry("a tenant beside a large, older tenant", []string{"blue", "red"}, []int{8, 18}, []int{8, 7}),
		Entry("the owner", []string{"default", "blue"}, []int{18, 1}, []int{14, 1}),
	)

	It("keeps as many keys as fit, and loses a deleted one", func() {
		start()
		for i := range 23_500 {
			objects.Keys = append(objects.Keys, v1alpha1.ClientKey{
				ObjectMeta: next("default", fmt.Sprint("key", i)), Spec: v1alpha1.ClientKeySpec{GatewayRef: ref, SHA256: noise(32)},
			})
		}
		objects.Keys = objects.Keys[1:]
		c := fit()
		Expect(len(c.packed)).To(BeNumerically(">", policy.MaxPacked-200))
		Expect(c.Keys[0].Name).To(Equal("default/key1"))
		Expect(c.verdicts[fmt.Sprint("key", len(c.Keys))].Accepted()).To(BeTrue())
		Expect(c.verdicts[fmt.Sprint("key", len(c.Keys)+1)].Reason).To(Equal(policy.ReasonSnapshotFull))
	})

	It("charges for text that packs small and unpacks beyond what a pod reads", func() {
		start(tenantObject("blue", "ModelRoute", "late"+last, "models: [blue/x], targets: [{model: acme.one}]"))
		padding, count := strings.Repeat("a", 2000), 0
		addRoutes("red", 540, func() string { count++; return fmt.Sprint(count, padding) })
		c := compiled{verdicts: map[string]policy.Verdict{}}
		for _, verdict := range policy.Compile(objects, policy.Options{}).Verdicts {
			c.verdicts[verdict.Object.Name] = verdict
		}
		Expect(kept(c, "red")).To(BeNumerically("~", 64, 1))
		Expect(c.verdicts["late"].Accepted()).To(BeTrue())
	})

	DescribeTable("lets no refused route fall to a wider pattern", func(namespace, wider string) {
		const target = "targets: [{model: acme.one}]"
		start(tenantObject(wider, "ModelRoute", "wider"+first, "models: ['"+map[string]string{"red": "red/*", "default": "*"}[wider]+"'], "+target),
			tenantObject(namespace, "ModelRoute", "guarded"+last, "models: [red/secret, 'red/private-*'], "+target+", "+guardrail))
		fill(namespace, 18)
		c := fit()
		Expect(c.verdicts["guarded"]).To(And(HaveField("Reason", policy.ReasonSnapshotFull), HaveField("Targets", BeEmpty())))
		for _, model := range []string{"red/secret", "red/private-x", string(objects.Routes[len(objects.Routes)-1].Spec.Models[0])} {
			Expect(c.Route(model).Problem).To(ContainSubstring("policy is full"))
		}
		Expect(c.Describe("red/other")).To(HaveField("Route.Name", wider+"/wider"))
	},
		Entry(nil, "red", "red"), Entry(nil, "red", "default"), Entry(nil, "default", "default"),
	)

	It("breaks a namespace's wider route if the refused names are too many to list, and no route of another's", func() {
		start(route("all"+first, "'*'"), tenantObject("red", "ModelRoute", "wider"+first, "models: ['red/*'], targets: [{model: acme.one}]"))
		fill("red", 15)
		for i := range objects.Routes[2:] {
			objects.Routes[2+i].Name += "-big"
		}
		letter := rune(0x20000)
		addRoutes("red", 200, func() string { letter++; return string(letter) + "-model" })
		c := fit()
		Expect(c.Route("red/" + string(letter) + "-model").Problem).NotTo(BeEmpty())
		Expect(c.verdicts["wider"].Reason).To(Equal(policy.ReasonSnapshotFull))
		Expect(c.Describe("claude-opus-4-7")).NotTo(BeNil())
	})

	It("keeps a tenant's refused names from the owner's wider route, even if they are too many to list", func() {
		start(route("all"+first, "'*'"), tenantObject("red", "ModelRoute", "old"+first, "models: [red/old], targets: [{model: acme.one}]"))
		// With another's prefix inside its own, the tenant's names cannot simply be cut to red/*.
		objects.Gateways[0].Spec.SharedWith[1].ModelPrefixes = []v1alpha1.ModelPrefix{"red/blue/"}
		fill("red", 15)
		for i := range objects.Routes[2:] {
			objects.Routes[2+i].Name += "-big"
		}
		letter := rune(0x20000)
		addRoutes("red", 300, func() string { letter++; return string(letter) + "-model" })
		c := fit()
		Expect(c.verdicts["red299"].Reason).To(Equal(policy.ReasonSnapshotFull))
		Expect(c.Route("red/" + string(letter) + "-model").Problem).To(ContainSubstring("policy is full"))
		Expect(c.Models(c.Reviewer())).To(ContainElement("red/old"))
		Expect(c.Route("blue/other")).To(And(HaveField("Name", "default/all"), HaveField("Problem", "")))
	})

	It("breaks the routes of a refused ThinkingPolicy, and no others", func() {
		const target = "targets: [{model: acme.one}]"
		start(route("own"+first, "own"), tenantObject("red", "ModelRoute", "governed, labels: {a: b}"+first, "models: [red/governed], "+target),
			tenantObject("red", "ModelRoute", "free"+first, "models: [red/free], "+target),
			tenantObject("red", "ThinkingPolicy", "p"+last, "routeSelector: {matchLabels: {a: b}}"),
			tenantObject("red", "ModelProfile", "profile"+last, "models: [acme.two], sampling: None"))
		fill("red", 18)
		c := fit()
		for _, refused := range []string{"p", "profile", "governed"} {
			Expect(c.verdicts[refused].Reason).To(Equal(policy.ReasonSnapshotFull))
		}
		Expect(c.TenantProfiles).To(BeEmpty())
		Expect(c.Route("red/governed").Problem).To(ContainSubstring("ThinkingPolicy"))
		Expect(c.Models(c.Reviewer())).To(ContainElements("own", "red/free"))
	})
})
