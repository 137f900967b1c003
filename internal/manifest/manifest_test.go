package manifest_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

func TestManifest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Manifest")
}

func object(kind, spec string) string {
	return "apiVersion: outcrop.dev/v1alpha1\nkind: " + kind + "\nmetadata: {name: main}\nspec: " + spec + "\n"
}

var gateway = object("ModelGateway", "{region: us-east-1}")

const gatewayJSON = `{"apiVersion":"outcrop.dev/v1alpha1","kind":"ModelGateway","metadata":{"name":"main"},"spec":{"region":"us-east-1"}}`

func thinking(fields string) string {
	return object("ThinkingPolicy", "{gatewayRef: {name: main}, "+fields+"}")
}

func read(text string) (*manifest.Set, error) {
	return manifest.Read("in.yaml", strings.NewReader(text))
}

func mustRead(text string) *manifest.Set {
	GinkgoHelper()
	set, err := read(text)
	Expect(err).NotTo(HaveOccurred())
	return set
}

func problemsOf(_ *manifest.Set, err error) manifest.Problems {
	GinkgoHelper()
	problems, ok := errors.AsType[manifest.Problems](err)
	Expect(ok).To(BeTrue(), "want problems, got %v", err)
	return problems
}

func utf16(order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

var _ = Describe("Read", func() {
	It("gives objects the schema's defaults and the default namespace", func() {
		set := mustRead(gateway + "---\n" + thinking("effort: null"))
		Expect(set.Gateways[0].Namespace).To(Equal("default"))
		Expect(set.Gateways[0].Spec.Replicas).To(HaveValue(BeEquivalentTo(2)))
		Expect(set.ThinkingPolicies[0].Spec.Effort).To(Equal(v1alpha1.EffortThresholds{LowUpTo: 2048, MediumUpTo: 8192, WithoutBudget: "medium"}))
	})

	DescribeTable("reads files as people save them",
		func(text string) { Expect(mustRead(text).Objects).To(Equal(mustRead(gateway).Objects)) },
		Entry("a BOM", "\ufeff"+gateway),
		Entry("UTF-16 from PowerShell", utf16(unicode.LittleEndian, strings.ReplaceAll(gateway, "\n", "\r\n"))),
		Entry("big-endian UTF-16", utf16(unicode.BigEndian, gateway)),
		Entry("CRLF", strings.ReplaceAll("---\n"+gateway+"---\n", "\n", "\r\n")),
		Entry("empty documents", "---\n# nothing\n---\n"+gateway+"--- # more\n\n"),
		Entry("JSON with tabs", strings.ReplaceAll(gatewayJSON, ",", ",\n\t")),
		Entry("JSON values with no separator, as jq prints them", `{"apiVersion":"v1","kind":"Secret"}`+"\n"+gatewayJSON),
		Entry("JSON with a surrogate pair", `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Secret","x":"\ud83d\ude00"},`+gatewayJSON+`]}`),
		Entry("JSON with a whole number as a fraction", strings.Replace(gatewayJSON, `"region"`, `"replicas":2.0,"region"`, 1)),
		Entry("a key that overrides a merged one", object("ModelGateway", "{<<: {region: eu-west-1}, region: us-east-1}")),
		Entry("a repeated key in another kind, as charts leave them", "{apiVersion: v1, kind: Service, metadata: {labels: {a: b, a: b}}}\n---\n"+gateway),
		Entry("a List", `{"apiVersion":"v1","kind":"List","items":[`+gatewayJSON+`]}`),
		Entry("a typed list", `{"apiVersion":"outcrop.dev/v1alpha1","kind":"ModelGatewayList","items":[`+gatewayJSON+`]}`),
		Entry("an exported status", gateway+"status: {observedGeneration: 4, url: x}\n"),
		Entry("other groups, even with a kind of the same name",
			"{apiVersion: v1, kind: Secret}\n---\n{apiVersion: example.com/v1, kind: ModelRoute}\n---\n"+gateway),
	)

	DescribeTable("refuses what the API server refuses, and names the field",
		func(text, field, message string) {
			Expect(problemsOf(read(text))).To(ConsistOf(And(
				HaveField("File", "in.yaml"), HaveField("Object.Name", "main"),
				HaveField("Field", field), HaveField("Message", ContainSubstring(message)))))
		},
		Entry("an unknown field", thinking("brokenModel: [x]"), "spec.brokenModel", `unknown field; did you mean "brokenModels"?`),
		Entry("a misspelt field in a list", object("ModelRoute", "{gatewayRef: {name: main}, models: [a], targets: [{Modl: a}]}"), "spec.targets[0].Modl", `"model"?`),
		Entry("a misspelt field under a map", object("ModelProfile", "{gatewayRef: {name: main}, models: [a], betas: {b: {supprt: Refused}}}"), "spec.betas.b.supprt", `"support"?`),
		Entry("a field at the wrong depth", thinking("lowUpTo: 1"), "spec.lowUpTo", "move it to spec.effort.lowUpTo"),
		Entry("a field like no other", thinking("effort: {colour: red}"), "spec.effort.colour", "lowUpTo, mediumUpTo, withoutBudget"),
		Entry("a number in quotes", thinking(`effort: {lowUpTo: "1"}`), "spec.effort.lowUpTo", "without quotes"),
		Entry("a number for a string", thinking("brokenModels: [4.7]"), "spec.brokenModels[0]", "in quotes"),
		Entry("one value for a list", thinking("brokenModels: a"), "spec.brokenModels", "as a list"),
		Entry("a misspelt group", strings.Replace(gateway, "outcrop.dev", "outcorp.io", 1), "apiVersion", "outcrop.dev/v1alpha1"),
		Entry("an unknown metadata field", strings.Replace(gateway, "main", "main, lables: {}", 1), "metadata.lables", `"labels"?`),
		Entry("a missing field", object("ModelGateway", "{}"), "spec.region", "Required"),
		Entry("a wrong type", object("ModelGateway", "{region: us-east-1, replicas: two}"), "spec.replicas", "integer"),
		Entry("a value outside an enum", thinking("display: Full"), "spec.display", "Summarized"),
		Entry("a repeat in a set", thinking("brokenModels: [a, a]"), "spec.brokenModels[1]", "Duplicate"),
		Entry("an empty substring", thinking(`brokenModels: [""]`), "spec.brokenModels[0]", "not empty"),
		Entry("a threshold that passes a default", thinking("effort: {lowUpTo: 9000}"), "spec.effort", "lowUpTo must be below"),
		Entry("a bad namespace", strings.Replace(gateway, "main", "main, namespace: A", 1), "metadata.namespace", "RFC 1123"),
		Entry("an unknown kind", object("ModelRouter", "{}"), "kind", `"ModelRoute"?`),
		Entry("an unknown version", strings.Replace(gateway, "v1alpha1", "v2", 1), "apiVersion", "outcrop.dev/v1alpha1"),
		Entry("no version", strings.Replace(gateway, "/v1alpha1", "", 1), "apiVersion", "outcrop.dev/v1alpha1"),
		Entry("no group", strings.Replace(gateway, "outcrop.dev/", "", 1), "apiVersion", "outcrop.dev/v1alpha1"),
	)

	DescribeTable("names the cause in a file that it cannot use",
		func(text, message string) {
			Expect(problemsOf(read(text)).Error()).To(MatchRegexp("^in.yaml: (?s:.*)" + message))
		},
		Entry("a duplicate key, by its line in the file", gateway+"---\n"+thinking("")+"spec: {}\n", `line 10: mapping key "spec"`),
		Entry("a duplicate key in JSON", `{"kind":"A","kind":"B"}`, `duplicate field "kind"`),
		Entry("an object that hides ours for want of a separator", gateway+"apiVersion: v1\nkind: Secret\n", "--- between objects"),
		Entry("a tab", gateway+"status:\n\turl: x\n", "line 6 is indented with a tab"),
		Entry("a Markdown fence", "```yaml\n"+gateway+"```\n", "line 1 is a Markdown fence"),
		Entry("a no-break space", strings.Replace(gateway, ": ", ":\u00a0", 1), "line 1 has a no-break space"),
		Entry("a line break in a field's name, on one line", thinking(`"a\nb": 1`), "spec.a\ufffdb: unknown field"),
		Entry("a label that is no string", strings.Replace(gateway, "main", "main, labels: {v: 1}", 1), "in quotes"),
		Entry("something that is no object", gateway+"---\n- a\n", "document 2 is not a Kubernetes object"),
		Entry("no metadata", "{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway}", "metadata.name: Required"),
		Entry("a number that would wrap", thinking("effort: {mediumUpTo: 4294975488}"), "mediumUpTo"),
	)

	It("asks only for a name when metadata is left empty", func() {
		Expect(problemsOf(read(strings.Replace(gateway, "{name: main}", "", 1)))).To(ConsistOf(HaveField("Field", "metadata.name")))
	})

	It("refuses a file over the size limit", func() {
		Expect(problemsOf(read(strings.Repeat("#", manifest.MaxFileSize+1)))).To(MatchError(ContainSubstring("16 MiB")))
	})

	It("does not repeat a key that was pasted in place of its digest", func() {
		problems := problemsOf(read(object("ClientKey", "{gatewayRef: {name: main}, sha256: outcrop_secret}")))
		Expect(problems.Error()).To(And(ContainSubstring("not the key itself"), Not(ContainSubstring("outcrop_secret"))))
	})

	It("answers any damage with problems, or with objects that compile", func() {
		random := rand.New(rand.NewPCG(1, 2))
		const noise = "{}[]:,-&*!\"'\n 0~\xff"
		for range 500 {
			text := []byte(gateway + "---\n" + thinking("brokenModels: [a], effort: {lowUpTo: 1}"))
			text[random.IntN(len(text))] = noise[random.IntN(len(noise))]
			if set, err := read(string(text)); err != nil {
				Expect(problemsOf(set, err)).To(HaveEach(HaveField("Message", Not(BeEmpty()))))
			} else {
				Expect(policy.Compile(set.Objects, policy.Options{}).Verdicts).To(HaveLen(len(set.Gateways) + len(set.ThinkingPolicies)))
			}
		}
	})
})

var _ = Describe("Load", func() {
	var dir string
	BeforeEach(func() { dir = GinkgoT().TempDir() })
	write := func(name, text string) string {
		path := filepath.Join(dir, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}

	It("reads each manifest below a folder once, and knows its file", func() {
		first, second := write("a.yaml", gateway), write("sub/B.YML", thinking(""))
		for _, name := range []string{"README.md", "a.yaml~", ".#a.yaml", "..data/a.yaml", "kustomization.yaml"} {
			write(name, "{")
		}
		Expect(os.Symlink(dir, filepath.Join(dir, "sub", "loop"))).To(Succeed())
		set, err := manifest.Load(dir, first)
		Expect(err).NotTo(HaveOccurred())
		Expect(set.Gateways).To(HaveLen(1))
		Expect(set.File(policy.Ref{Kind: "ThinkingPolicy", Namespace: "default", Name: "main"})).To(Equal(second))
	})

	It("names both files of an object that is defined twice", func() {
		first, second := write("a.yaml", gateway), write("b.yaml", strings.Replace(gateway, "main", "main, namespace: default", 1))
		Expect(problemsOf(manifest.Load(dir))).To(ConsistOf(And(HaveField("File", second), HaveField("Message", ContainSubstring(first)))))
	})

	It("reports the problems of every path at once", func() {
		bad, absent := write("a.yaml", "{"), filepath.Join(dir, "absent")
		Expect(problemsOf(manifest.Load(bad, absent))).To(ConsistOf(HaveField("File", bad), HaveField("File", absent)))
	})

	It("loads the samples, and the compiler accepts them all", func() {
		set, err := manifest.Load("../../config/samples")
		Expect(err).NotTo(HaveOccurred())
		Expect(policy.Compile(set.Objects, policy.Options{}).Verdicts).To(And(HaveLen(5), HaveEach(HaveField("Reason", policy.ReasonAccepted))))
	})
})
