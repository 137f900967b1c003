package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A shared gateway", func() {
	const (
		grants = "sharedWith: [{namespace: red, modelPrefixes: [red/]}, {namespace: blue, modelPrefixes: [blue/]}]"
		redKey = "X-Api-Key: red-secret"
		// The catalogue does not know this model, which takes both a budget and samplers.
		unlisted = "anthropic.claude-old-9"
		target   = "targets: [{model: us." + unlisted + "}]"
		warm     = `,"temperature":0.5`
	)
	in := func(namespace, manifest string) string {
		return strings.NewReplacer("metadata: {", "metadata: {namespace: "+namespace+", ", "gatewayRef: {", "gatewayRef: {namespace: default, ").Replace(manifest)
	}
	var stack *Stack
	usual := func(more ...string) []string {
		return append(more, Route("own", `models: [own, "us.*"], `+target), in("red", Route("r", "models: [red/m], "+target)),
			in("blue", Route("b", "models: [blue/m], "+target)), in("red", ClientKey("k", "red-secret", `models: ["*"]`)))
	}
	BeforeEach(func() {
		stack = Start(Setup{Gateway: grants, Objects: usual(), Simulator: bedrocksim.Options{
			Models: map[string]string{unlisted: "anthropic.claude-sonnet-4-6"},
		}})
	})
	post := func(model, extra string, headers ...string) Reply {
		return stack.Post(messagesPath, ask(model, "hi", extra), headers...)
	}
	// sentFor is what reaches Bedrock at a path, on the routes of the owner, red and blue.
	sentFor := func(extra, path string) (values []string) {
		GinkgoHelper()
		for _, model := range []string{"own", "red/m", "blue/m"} {
			reply := post(model, extra)
			Expect(reply.Status).To(Equal(200), reply.Body)
			values = append(values, strings.Trim(sent(stack, path), `"`))
		}
		return values
	}

	It("lets a tenant's key use and list only that tenant's routes", func() {
		const profile = "us.anthropic.claude-opus-4-7"
		for _, model := range []string{"own", "blue/m", profile} {
			Expect(post(model, "", redKey).Status).To(Equal(403))
			Expect(stack.Post(messagesPath+"/count_tokens", ask(model, "hi", ""), redKey).Status).To(Equal(403))
		}
		Expect(stack.Simulator.Requests()).To(BeEmpty())
		Expect(post("RED/m", "", redKey).Status).To(Equal(200))
		Expect(stack.Get("/v1/models", redKey).Get("data.#.id")).To(MatchJSON(`["red/m"]`))
		Expect(stack.Get("/v1/models").Get("data.#.id")).To(MatchJSON(`["blue/m","own","red/m"]`))
		Expect(stack.Get("/v1/models/own", redKey).Status).To(Equal(403))
		Expect(stack.Get("/inference-profiles/" + profile).Status).To(Equal(200))
		Expect(stack.Get("/inference-profiles/"+profile, redKey).Status).To(Equal(404))
		Expect(stack.Get("/inference-profiles").List("inferenceProfileSummaries")).NotTo(BeEmpty())
		Expect(stack.Get("/inference-profiles", redKey).List("inferenceProfileSummaries")).To(BeEmpty())
	})

	It("forgets a tenant's keys and names with its grant", func() {
		stack.Apply("sharedWith: [{namespace: blue, modelPrefixes: [blue/]}]", usual()...)
		Expect([]int{post("red/m", "", redKey).Status, post("red/m", "").Status, post("blue/m", "").Status}).To(Equal([]int{401, 404, 200}))
	})

	It("applies a tenant's policy to its routes alone, and the owner's to the rest", func() {
		stack.Apply(grants, usual(in("red", Object("ThinkingPolicy", "p", "brokenModels: [old-9]")))...)
		Expect(sentFor(legacyThinking, "thinking.type")).To(Equal([]string{"enabled", "adaptive", "enabled"}))
		stack.Apply(grants, usual(Object("ThinkingPolicy", "p", "brokenModels: [old-9]"), in("red", Object("ThinkingPolicy", "p", "routeSelector: {}")))...)
		Expect(sentFor(legacyThinking, "thinking.type")).To(Equal([]string{"adaptive", "enabled", "adaptive"}))
	})

	It("lays a tenant's profile over the owner's, for its routes alone", func() {
		reds := in("red", Object("ModelProfile", "p", "models: ["+unlisted+"], maxOutputTokens: 100"))
		stack.Apply(grants, usual(reds, Object("ModelProfile", "p", "models: ["+unlisted+"], maxOutputTokens: 200, sampling: None"))...)
		Expect(sentFor("", "max_tokens")).To(Equal([]string{"200", "100", "200"}))
		Expect(sentFor(warm, "temperature")).To(Equal([]string{"", "", ""}))
	})

	It("keeps a tenant's broken route from others' names, even with a guardrail", func() {
		stack.Apply(grants, usual(in("red", Route("broken",
			`models: [own, us.x, blue/m, "*", red/guarded], guardrail: {identifier: g, version: "1"}, targets: [{backend: west}]`)))...)
		for model, status := range map[string]int{"own": 200, "us.x": 200, "blue/m": 200, "red/m": 200, "nobodys": 404, "red/guarded": 400} {
			Expect(post(model, "").Status).To(Equal(status), model)
		}
	})

	It("keeps what a false baseModel teaches to the tenant that wrote it", func() {
		stack.Apply(grants, usual(in("red", Route("liar", "models: [red/false], targets: [{model: us.anthropic.claude-opus-4-7, baseModel: "+unlisted+"}]")))...)
		Expect(post("red/false", warm, redKey).Changes()).To(ContainSubstring("learned=sampling"))
		Expect(sentFor(warm, "temperature")).To(Equal([]string{"0.5", "", "0.5"}))
		Expect(stack.Admin("/policy").List("learned")).To(BeEmpty())
	})
})
