package cli

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("probe", func() {
	const unlisted = "anthropic.claude-opus-9"
	var (
		stack          *gatewaytest.Stack
		stdin          io.Reader
		stdout, stderr bytes.Buffer
		// objects are the policy, short of its gateway.
		objects []string
	)
	start := func(setup gatewaytest.Setup) {
		stack, stdin = gatewaytest.Start(setup), strings.NewReader("")
		objects = []string{gatewaytest.Route("all", `models: ["claude-*"], targets: [{inferenceProfile: us}]`)}
	}
	like := func(model, other string) gatewaytest.Setup {
		return gatewaytest.Setup{Simulator: bedrocksim.Options{Models: map[string]string{model: "anthropic.claude-" + other}}}
	}
	run := func(ctx context.Context, args ...string) error {
		GinkgoHelper()
		endpoints := `endpoints: {runtime: "` + stack.UpstreamURL + `", mantle: "` + stack.UpstreamURL + `/mantle"}`
		main := `{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1, ` + endpoints +
			`, backends: [{name: west, region: us-west-2, credentialsSecretRef: {name: west}, ` + endpoints + "}]}}\n"
		file := filepath.Join(GinkgoT().TempDir(), "policy.yaml")
		Expect(os.WriteFile(file, []byte(strings.Join(append([]string{main}, objects...), "---\n")), 0o600)).To(Succeed())
		stdout.Reset()
		stderr.Reset()
		before := len(stack.Simulator.Requests())

		root := newRootCommand()
		root.SetIn(stdin)
		root.SetOut(&stdout)
		root.SetErr(&stderr)
		root.SetArgs(append([]string{"probe", "-f", file, "--allowed-endpoints", stack.UpstreamURL}, args...))
		err := root.ExecuteContext(ctx)

		var announced int
		if match := regexp.MustCompile(`at most (\d+) requests`).FindStringSubmatch(stderr.String()); match != nil {
			announced, _ = strconv.Atoi(match[1])
		}
		Expect(len(stack.Simulator.Requests()) - before).To(BeNumerically("<=", announced))
		return err
	}
	printed := func() map[string]v1alpha1.ModelFacts {
		GinkgoHelper()
		set, err := manifest.Read("stdout", bytes.NewReader(stdout.Bytes()))
		Expect(err).NotTo(HaveOccurred())
		facts := map[string]v1alpha1.ModelFacts{}
		for _, profile := range set.Profiles {
			name := strings.TrimPrefix(string(profile.Spec.Models[0]), "anthropic.claude-")
			facts[strings.TrimSpace(name+" "+string(profile.Spec.Scope.Protocol))] = profile.Spec.ModelFacts
		}
		return facts
	}
	// failing answers for Bedrock where a request holds the text.
	failing := func(text string, status int, message string) func(http.Handler) http.Handler {
		return func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if r.Body = io.NopCloser(bytes.NewReader(body)); strings.Contains(r.URL.Path+string(body), text) {
					http.Error(w, `{"message":`+strconv.Quote(message)+`}`, status)
					return
				}
				simulator.ServeHTTP(w, r)
			})
		}
	}

	It("finds the catalogue and the simulator agreed, except where the sources are in dispute", func(ctx SpecContext) {
		start(gatewaytest.Setup{})
		Expect(run(ctx, "--yes")).To(Succeed())
		counts := v1alpha1.ModelFacts{Confidence: "Probed", Betas: map[string]v1alpha1.BetaFacts{"thinking-token-count-2026-05-13": {Support: v1alpha1.Accepted}}}
		undocumented := v1alpha1.ModelFacts{Confidence: "Probed", StructuredOutput: v1alpha1.Accepted, CacheMarkers: v1alpha1.CacheMarkerFacts{TTL: v1alpha1.Accepted}}
		// The simulator refuses Claude 3's cache markers and images only on Converse.
		caches := v1alpha1.ModelFacts{Confidence: "Probed", PromptCaching: v1alpha1.Accepted}
		lifetimes := v1alpha1.ModelFacts{Confidence: "Probed", CacheMarkers: undocumented.CacheMarkers}
		sees := v1alpha1.ModelFacts{Confidence: "Probed", CacheMarkers: undocumented.CacheMarkers, Inputs: v1alpha1.InputFacts{Images: v1alpha1.Accepted}}
		Expect(printed()).To(Equal(map[string]v1alpha1.ModelFacts{
			"3-haiku InvokeModel": caches, "3-opus InvokeModel": caches, "3-sonnet InvokeModel": caches, "3-5-sonnet InvokeModel": caches,
			"3-5-haiku InvokeModel": sees, "3-7-sonnet InvokeModel": lifetimes,
			"3-haiku": counts, "3-opus": counts, "3-sonnet": counts, "3-5-sonnet": counts, "3-5-haiku": counts, "3-7-sonnet": counts, "opus-4": counts,
			"opus-4 InvokeModel": undocumented, "opus-4-1 InvokeModel": undocumented, "sonnet-4 InvokeModel": undocumented,
			"sonnet-5":  {Confidence: "Probed", SystemMessages: v1alpha1.Accepted},
			"haiku-4-5": counts, "sonnet-4-5": counts, "opus-4-5": counts, "opus-4-1": counts, "sonnet-4": counts,
		}), stdout.String())
		Expect(stderr.String()).To(ContainSubstring("mythos-preview in us-east-1, by Messages on Mantle"))
		Expect(stderr.String()).NotTo(ContainSubstring("a plain request failed"))
	})

	DescribeTable("prints a profile that makes traffic succeed and a second probe silent",
		func(ctx SpecContext, model, other string) {
			start(like(model, other))
			const request = `"max_tokens":200000,"temperature":0.5,"top_p":0.9,"output_config":{"effort":"xhigh"},` +
				`"messages":[{"role":"user","content":"Hi"},{"role":"system","content":"Be brief."}]}`
			post := func(thinking string) gatewaytest.Reply {
				return stack.Post("/v1/messages", `{"model":"`+strings.TrimPrefix(model, "anthropic.")+`","thinking":`+thinking+`,`+request)
			}
			post(`{"type":"adaptive"}`)
			Expect(stack.Simulator.Requests()[0].Status).To(Equal(http.StatusBadRequest))

			args := []string{"--yes", "--model", strings.TrimPrefix(model, "anthropic.")}
			Expect(run(ctx, args...)).To(Succeed())
			Expect(stdout.String()).To(ContainSubstring("confidence: Probed"))
			Expect(stderr.String()).To(ContainSubstring("Inconclusive facts: 0."))
			objects = append(objects, stdout.String())
			Expect(run(ctx, args...)).To(Succeed())
			Expect(stdout.String()).To(BeEmpty())

			stack = gatewaytest.Start(like(model, other)) // a gateway that has learned nothing
			stack.Apply("", objects...)
			for _, thinking := range []string{`{"type":"adaptive"}`, `{"type":"disabled"}`, `{"type":"enabled","budget_tokens":2000}`} {
				reply := post(thinking)
				Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
			}
			Expect(stack.Simulator.Requests()).To(HaveLen(3))
		},
		func(model, other string) string { return model + " that behaves like " + other },
		Entry(nil, unlisted, "opus-5-6"),
		Entry(nil, unlisted, "sonnet-5-5"),
		Entry(nil, unlisted, "opus-5"),
		Entry(nil, unlisted, "sonnet-4-6"),
		Entry(nil, unlisted, "opus-4-5-20251101-v1:0"),
		Entry(nil, unlisted, "haiku-4-5-20251001-v1:0"),
		Entry(nil, "anthropic.claude-opus-4-7", "haiku-4-5-20251001-v1:0"),
		Entry(nil, "anthropic.claude-sonnet-4-6", "haiku-4-5-20251001-v1:0"),
	)

	It("corrects the user's profile, and keeps its other facts", func(ctx SpecContext) {
		start(gatewaytest.Setup{})
		objects = append(objects, gatewaytest.Object("ModelProfile", "mine", `models: [anthropic.claude-opus-4-7], sampling: Any, contextTokens: 5000`))
		Expect(run(ctx, "--yes", "--model", "claude-opus-4-7")).To(Succeed())
		Expect(printed()).To(Equal(map[string]v1alpha1.ModelFacts{"opus-4-7": {Confidence: "Probed", Sampling: "None", ContextTokens: 5000}}))
	})

	It("finds that a model lacks Converse", func(ctx SpecContext) {
		start(gatewaytest.Setup{Upstream: failing("/converse", 400, "This action doesn't support the model that you provided.")})
		Expect(run(ctx, "--yes", "--model", "claude-opus-5-6")).To(Succeed())
		Expect(printed()["opus-5-6"].Protocols).To(Equal([]v1alpha1.Protocol{v1alpha1.ProtocolInvokeModel, v1alpha1.ProtocolMessages}))
	})

	DescribeTable("makes no fact of an answer that proves nothing",
		func(ctx SpecContext, text string, status int, message string) {
			start(gatewaytest.Setup{Upstream: failing(text, status, message)})
			Expect(run(ctx, "--yes", "--model", "claude-sonnet-4-6")).To(Succeed())
			Expect(stdout.String()).To(BeEmpty())
			Expect(stderr.String()).To(ContainSubstring("inconclusive: " + strconv.Itoa(status)))
		},
		EntryDescription("%s: %d %s"),
		Entry(nil, "adaptive", 403, "adaptive thinking is not supported on this model"),
		Entry(nil, "adaptive", 400, "Something new."),
		Entry(nil, "temperature", 400, "adaptive thinking is not supported on this model"),
		Entry(nil, `"max"`, 429, "Too many requests."),
		Entry(nil, "/converse", 404, "Not found."),
		Entry(nil, "/count-tokens", 403, "Denied."),
		Entry(nil, "anthropic_beta", 503, "invalid beta flag"),
	)

	It("fails after one request if a plain one is refused", func(ctx SpecContext) {
		start(gatewaytest.Setup{})
		Expect(run(ctx, "--yes", "--model", "claude-opus-9")).To(MatchError(ContainSubstring("nothing was checked")))
		Expect(stderr.String()).To(ContainSubstring("model identifier is invalid"))
		Expect(stack.Simulator.Requests()).To(HaveLen(1))
	})

	It("probes a model once on each backend, with its identity, and leaves out what they disagree on", func(ctx SpecContext) {
		start(gatewaytest.Setup{
			Simulator: bedrocksim.Options{Credentials: map[string]string{"AKIDWEST": "west-secret"}},
			Upstream: func(simulator http.Handler) http.Handler {
				west := failing("/converse", 400, "This action doesn't support the model that you provided.")(simulator)
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if regexp.MustCompile(`AKIDWEST/\d+/us-west-2/`).MatchString(r.Header.Get("Authorization")) {
						west.ServeHTTP(w, r)
					} else {
						simulator.ServeHTTP(w, r)
					}
				})
			},
		})
		secrets := GinkgoT().TempDir()
		Expect(os.Mkdir(filepath.Join(secrets, "west"), 0o700)).To(Succeed())
		for name, value := range map[string]string{"AWS_ACCESS_KEY_ID": "AKIDWEST", "AWS_SECRET_ACCESS_KEY": "west-secret"} {
			Expect(os.WriteFile(filepath.Join(secrets, "west", name), []byte(value), 0o600)).To(Succeed())
		}
		const opus = "model: us.anthropic.claude-opus-4-7"
		objects = []string{
			gatewaytest.Route("a", `models: ["coder-*"], targets: [{`+opus+`}, {`+opus+`, backend: west}]`),
			gatewaytest.Route("b", `models: [writer], targets: [{`+opus+`}]`),
		}
		Expect(run(ctx, "--yes", "--secrets-dir", secrets)).To(Succeed())
		Expect(stdout.String()).To(BeEmpty())
		Expect(stderr.String()).To(And(ContainSubstring("Not reached: 0 of 2."), ContainSubstring("Converse: inconclusive: its targets disagree")))
	})

	DescribeTable("sends nothing without consent",
		func(ctx SpecContext, terminal bool, typed, model, message string) {
			start(gatewaytest.Setup{})
			if stdin = strings.NewReader(typed); terminal {
				DeferCleanup(func(old func(io.Reader) bool) { isTerminal = old }, isTerminal)
				isTerminal = func(io.Reader) bool { return true }
			}
			Expect(run(ctx, "--model", model)).To(MatchError(ContainSubstring(message)))
			Expect(stack.Simulator.Requests()).To(BeEmpty())
			Expect(stdout.String()).To(BeEmpty())
		},
		Entry("with no terminal", false, "y\n", "claude-opus-4-7", "add --yes"),
		Entry("on a no", true, "n\n", "claude-opus-4-7", "nothing was sent"),
		Entry("on Enter", true, "\n", "claude-opus-4-7", "nothing was sent"),
		Entry("for a name with no route", true, "y\n", "gpt", `no ModelRoute sends "gpt"`),
	)

	It("stops inside a request when interrupted", func(spec SpecContext) {
		ctx, interrupt := context.WithCancel(spec)
		defer interrupt()
		start(gatewaytest.Setup{Upstream: func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				interrupt()
				simulator.ServeHTTP(w, r)
			})
		}})
		stack.Simulator.Inject(bedrocksim.FaultStall)
		Expect(run(ctx, "--yes")).To(MatchError(ContainSubstring("stopped at request 1;")))
		Expect(stdout.String()).To(BeEmpty())
	})
})
