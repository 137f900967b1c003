package gateway_test

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Learning", func() {
	const (
		modern, old, middle, alwaysOn = "claude-modern-9", "claude-old-9", "claude-middle-9", "claude-always-9"
		gated                         = "claude-gated-9"
		arn                           = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/k3x9"
		adaptive                      = `,"thinking":{"type":"adaptive"}`
		warm                          = `,"temperature":0.5`
		refusesBudget                 = `"thinking.type.enabled" is not supported for this model.`
	)
	var stack *Stack
	start := func(upstream func(http.Handler) http.Handler) {
		stack = Start(Setup{Upstream: upstream, Simulator: bedrocksim.Options{
			Profiles: map[string]string{arn: "anthropic.claude-opus-4-7"},
			Models: map[string]string{
				"anthropic." + modern: "anthropic.claude-opus-4-7", "anthropic." + old: "anthropic.claude-haiku-4-5-20251001-v1:0",
				"anthropic." + middle: "anthropic.claude-sonnet-4-6", "anthropic." + alwaysOn: "anthropic.claude-fable-5",
				"anthropic." + gated: "anthropic.claude-opus-4-5-20251101-v1:0",
			},
		}})
	}
	route := func(extra string) string {
		return Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`+extra)
	}
	// post checks a request's status, and how many calls to Bedrock it cost.
	post := func(status, calls int, model, extra string, headers ...string) Reply {
		GinkgoHelper()
		before := len(stack.Simulator.Requests())
		reply := stack.Post(messagesPath, ask(model, "hi", extra), headers...)
		Expect(reply.Status).To(Equal(status), reply.Body)
		Expect(len(stack.Simulator.Requests()) - before).To(Equal(calls))
		return reply
	}
	learned := func() string { return stack.Admin("/policy").Get("learned") }
	// rejectFirst answers in Bedrock's place, once for each message.
	rejectFirst := func(messages ...string) func(http.Handler) http.Handler {
		return func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if len(messages) == 0 {
					simulator.ServeHTTP(w, r)
					return
				}
				message := messages[0]
				messages = messages[1:]
				http.Error(w, fmt.Sprintf(`{"message":%q}`, message), http.StatusBadRequest)
			})
		}
	}
	BeforeEach(func() { start(nil) })

	for _, protocol := range []string{"InvokeModel", "Converse"} {
		for _, mode := range []string{"", streamed} {
			DescribeTable("costs one retry and then none, on "+protocol+mode,
				func(model, extra, beta, kind, facts string) {
					stack.Apply("claudeProtocol: " + protocol)
					for _, calls := range []int{2, 1} {
						Expect(post(200, calls, model, extra+mode, "Anthropic-Beta: "+beta).Changes()).To(ContainSubstring("learned=" + kind))
					}
					Expect(learned()).To(MatchJSON(`[{"model":"anthropic.` + model + `","facts":` + facts +
						`,"scope":{"provider":"Bedrock","protocol":"` + protocol + `","endpoint":"Runtime"}}]`))
					Expect(stack.Admin("/metrics").Body).To(ContainSubstring(`outcrop_learned_facts{fact="` + kind + `"} 1`))
					Eventually(func() int { return strings.Count(string(stack.Log.Contents()), "learned from a rejection") }).Should(Equal(1))
				},
				Entry("legacy thinking", modern, legacyThinking, "", "thinking.budget", `{"thinking":{"budget":"Refused"}}`),
				Entry("adaptive thinking", old, adaptive, "", "thinking.adaptive", `{"thinking":{"adaptive":"Refused"}}`),
				Entry("thinking off", alwaysOn, `,"thinking":{"type":"disabled"}`, "", "thinking.disabled", `{"thinking":{"disabled":"Refused"}}`),
				Entry("a sampler", modern, warm, "", "sampling", `{"sampling":"None"}`),
				Entry("any effort", old, `,"output_config":{"effort":"low"}`, "", "effortLevels", `{"effortLevels":[]}`),
				Entry("an effort level", middle, `,"output_config":{"effort":"xhigh"}`, "", "effortLevels", `{"effortLevels":["low","medium","high","max"]}`),
				Entry("a beta, on a listed model", "claude-opus-4-7", "", "soon-2027", "betas", `{"betas":{"soon-2027":{"support":"Refused"}}}`),
			)
		}
	}

	It("mends several refusals in one request, and remembers each", func() {
		Expect(post(200, 3, modern, legacyThinking+warm).Changes()).To(SatisfyAll(ContainSubstring("thinking=adaptive"), ContainSubstring("dropped=temperature")))
		post(200, 1, modern, legacyThinking+warm)
		post(200, 2, old, adaptive+`,"output_config":{"effort":"high"}`)
	})

	It("learns of an ARN that hides its model", func() {
		stack.Apply("", Route("hidden", `models: [hidden], targets: [{model: "`+arn+`"}]`))
		post(200, 2, "hidden", legacyThinking)
		post(200, 1, "hidden", legacyThinking)
		Expect(stack.Admin("/policy").Get("learned.0.model")).To(Equal(arn))
	})

	It("retries after an exception that opens a stream", func() {
		script := &Script{Frames: []string{fmt.Sprintf(`validationException {"message":%q}`, refusesBudget)}}
		start(func(simulator http.Handler) http.Handler {
			next := script.Upstream(simulator)
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				handler := next
				next = simulator
				handler.ServeHTTP(w, r)
			})
		})
		Expect(post(200, 2, middle, legacyThinking+streamed).Body).To(SatisfyAll(ContainSubstring("message_stop"), Not(ContainSubstring("not supported"))))
	})

	It("learns nothing from a failed retry, and gives its error", func() {
		start(rejectFirst(refusesBudget, "prompt is too long"))
		Expect(post(400, 0, modern, legacyThinking).Get("error.message")).To(Equal("prompt is too long"))
		Expect(learned()).To(BeEmpty())
	})

	It("gives the first error when the second is about what the retry added", func() {
		const refusesEffort = "This model does not support the effort parameter."
		start(rejectFirst(refusesBudget, refusesEffort, refusesEffort))
		reply := post(400, 0, modern, legacyThinking)
		Expect(reply.Get("error.message")).To(Equal(refusesBudget))
		Expect(reply.Changes()).To(BeEmpty())
	})

	DescribeTable("does not retry",
		func(model, extra, message string) {
			start(rejectFirst(message))
			post(400, 0, model, extra)
			Expect(learned()).To(BeEmpty())
		},
		Entry("for a text quoted inside another", middle, legacyThinking, "Unknown tool: "+refusesBudget),
		Entry("for something that the request did not hold", middle, warm, refusesBudget),
		Entry("for a known beta that unlocks fields", middle, `,"anthropic_beta":["computer-use-2025-11-24"]`, "invalid beta flag"),
	)

	DescribeTable("overrules the catalogue",
		func(extra, message string) {
			start(rejectFirst(message))
			Expect(post(200, 1, "claude-sonnet-4-6", extra).Changes()).To(ContainSubstring("learned="))
		},
		Entry("on thinking", legacyThinking, refusesBudget),
		Entry("on a beta", `,"anthropic_beta":["context-1m-2025-08-07"]`, "invalid beta flag"),
	)

	It("learns nothing from a field named like a rejection", func() {
		post(400, 1, middle, legacyThinking+fmt.Sprintf(`,%q:1`, refusesBudget+" Use"))
		Expect(learned()).To(BeEmpty())
	})

	It("leaves other callers their samplers after one sent a pair, or one with thinking", func() {
		post(200, 2, middle, legacyThinking+warm)
		Expect(learned()).To(BeEmpty())
		post(200, 2, middle, warm+`,"top_p":0.5`)
		Expect(post(200, 1, middle, warm).Changes()).To(BeEmpty())
		Expect(post(200, 1, middle, `,"top_p":0.5`).Changes()).To(BeEmpty())
	})

	It("learns nothing from a field named like the effort", func() {
		post(400, 2, middle, `,"output_config":{"effort":"low"},"output_config.effort":1`, "Anthropic-Beta: effort-2025-11-24")
		Expect(learned()).To(BeEmpty())
	})

	It("does not take effort from everyone because one caller left out its beta", func() {
		post(200, 2, gated, `,"output_config":{"effort":"low"}`)
		post(200, 1, gated, `,"output_config":{"effort":"low"}`, "Anthropic-Beta: effort-2025-11-24")
		Expect(sent(stack, "output_config.effort")).To(Equal(`"low"`))
	})

	It("applies a set of betas only to requests that carry all of it, and reports none", func() {
		post(200, 2, modern, "", "Anthropic-Beta: one,two,context-1m-2025-08-07")
		Expect(sent(stack, "anthropic_beta")).To(Equal(`["context-1m-2025-08-07"]`))
		post(200, 1, modern, "", "Anthropic-Beta: two,one")
		Expect(learned()).To(BeEmpty())
		post(200, 2, modern, "", "Anthropic-Beta: one")
	})

	It("remembers no beta with an odd name", func() {
		for _, name := range []string{"*", "a: {b}", strings.Repeat("x", 129)} {
			post(200, 2, modern, "", "Anthropic-Beta: "+name)
		}
		Expect(learned()).To(BeEmpty())
	})

	It("keeps a model's lesson through a flood of betas", func() {
		post(200, 2, modern, warm)
		for i := range 300 {
			post(200, 2, modern, "", fmt.Sprint("Anthropic-Beta: junk-", i))
		}
		post(200, 1, modern, warm)
		Expect(stack.Admin("/policy").List("learned.0.facts.betas.@keys")).To(HaveLen(64))
	})

	DescribeTable("neither retries nor uses a lesson", func(spec string) {
		post(200, 2, modern, legacyThinking)
		stack.Apply("", route(""), Object("ThinkingPolicy", "p", spec))
		post(400, 1, modern, legacyThinking)
		post(400, 1, modern, warm)
	}, Entry(nil, "learn: false"), Entry(nil, "exceptModels: [modern]"))

	It("refuses a lossy adaptation on a strict route, and makes the others", func() {
		stack.Apply("", route(", strict: true"))
		Expect(post(400, 1, modern, warm).Get("error.message")).To(ContainSubstring("dropped=temperature"))
		post(200, 2, modern, legacyThinking)
	})

	DescribeTable("stops reporting what the policy now states", func(object string) {
		post(200, 2, modern, legacyThinking)
		stack.Apply("", route(""), object)
		Expect(post(200, 1, modern, legacyThinking).Changes()).NotTo(ContainSubstring("learned"))
		Expect(learned()).To(BeEmpty())
	},
		Entry("in a ThinkingPolicy", Object("ThinkingPolicy", "p", "brokenModels: [modern]")),
		Entry("in a ModelProfile", Object("ModelProfile", "p", "models: [anthropic."+modern+"], thinking: {budget: Refused}")),
	)
})
