package cli

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/cli/feed"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	messagesFields = `"thinking": {"type":"enabled", "budget_tokens":3000}, "system":"caf\u00e9 <b>",
  "tools":[{"name":"read","input_schema":{"type":"object"}}], "messages":[{"role":"user","content":"Hello"}]`
	messagesBody = `{"model":"$MODEL", "max_tokens":4000, ` + messagesFields + "}\n"
	streamedBody = `{"model":"$MODEL", "max_tokens":4000, "stream":true, ` + messagesFields + "}\n"
	invokeBody   = `{"anthropic_version":"bedrock-2023-05-31", "max_tokens":4000, ` + messagesFields + "}\n"
	converseBody = `{"system":[{"text":"caf\u00e9 <b>"}], "messages":[{"role":"user","content":[{"text":"Hello"}]}],
  "additionalModelRequestFields":{"thinking":{"type":"enabled","budget_tokens":3000}}}`
	opaqueBody = `{"inputText": "caf\u00e9"}` + "\n"
)

// upstreamProtocols each get a route for each of the pairedModels, named MODEL-PROTOCOL.
var upstreamProtocols = []string{"InvokeModel", "Converse", "Messages", "Responses", "ChatCompletions"}

var pairedModels = map[string]string{
	"rewritten": "us.anthropic.claude-opus-4-7",
	"counted":   "us.anthropic.claude-sonnet-4-6",
	"native":    "us.amazon.nova-2-lite-v1:0",
}

// callers are the ways in. Each is paired with every upstream protocol that its model speaks.
var callers = []struct{ name, model, path, body string }{
	{"Messages", "rewritten", "/v1/messages", messagesBody},
	{"streamed Messages", "rewritten", "/anthropic/v1/messages?beta=true", streamedBody},
	{"InvokeModel", "rewritten", "/model/$MODEL/invoke", invokeBody},
	{"streamed InvokeModel", "rewritten", "/model/$MODEL/invoke-with-response-stream", invokeBody},
	{"Converse", "rewritten", "/model/$MODEL/converse", converseBody},
	{"streamed Converse", "rewritten", "/model/$MODEL/converse-stream", converseBody},
	{"Chat Completions", "rewritten", "/v1/chat/completions", `{"model":"$MODEL","reasoning_effort":"low","messages":[{"role":"user","content":"a<b"}]}`},
	{"streamed Chat Completions", "rewritten", "/v1/chat/completions", `{"model":"$MODEL","stream":true,"messages":[{"role":"user","content":"a<b"}]}`},
	{"Responses", "rewritten", "/v1/responses", `{"model":"$MODEL","reasoning":{"effort":"low"},"input":"a<b"}`},
	{"streamed Responses", "rewritten", "/openai/v1/responses", `{"model":"$MODEL","stream":true,"input":"a<b"}`},
	{"a Messages count", "counted", "/v1/messages/count_tokens", `{"model":"$MODEL", ` + messagesFields + "}"},
	{"an InvokeModel count", "counted", "/model/$MODEL/count-tokens",
		`{"input":{"invokeModel":{"body":"` + base64.StdEncoding.EncodeToString([]byte(invokeBody)) + `"}}}`},
	{"a Converse count", "counted", "/model/$MODEL/count-tokens", `{"input":{"converse":` + converseBody + `}}`},
	{"an opaque body", "native", "/model/$MODEL/invoke", opaqueBody},
	{"a streamed opaque body", "native", "/model/$MODEL/invoke-with-response-stream", opaqueBody},
}

// signingAndFraming are added to a planned request by the signer and by net/http.
var signingAndFraming = []string{"Authorization", "X-Amz-Date", "Content-Length"}

var _ = Describe("render", func() {
	var (
		stack *Stack
		files feed.Files
	)
	write := func(name, text string) string {
		path := filepath.Join(GinkgoT().TempDir(), name)
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}
	render := func(stdin string, args ...string) (stdout, stderr string, err error) {
		var out, errOut bytes.Buffer
		root := newRootCommand()
		root.SetIn(strings.NewReader(stdin))
		root.SetOut(&out)
		root.SetErr(&errOut)
		root.SetArgs(slices.Concat([]string{"render", "--allowed-endpoints", stack.UpstreamURL, "-f"}, files.Paths, args))
		err = root.Execute()
		return out.String(), errOut.String(), err
	}
	printed := func(stdout, _ string, err error) (string, error) { return stdout, err }
	opus := strings.ReplaceAll(messagesBody, "$MODEL", "rewritten-InvokeModel")

	It("takes a running gateway's lessons into account, by URL or from a file", func() {
		const beta = "Anthropic-Beta: not-out-yet-2027-01-01"
		Expect(stack.Post("/v1/messages", opus, beta).Changes()).To(ContainSubstring("learned=betas"))
		learned := string(stack.Sent().Body)
		Expect(printed(render(opus, "--body-only", "-H", beta, "-"))).To(ContainSubstring("not-out-yet"))
		for _, source := range []string{stack.AdminURL, stack.AdminURL + "/policy", write("policy.json", stack.Admin("/policy").Body)} {
			Expect(printed(render(opus, "--body-only", "-H", beta, "--learned-from", source, "-"))).To(Equal(learned))
		}
		for _, source := range []string{stack.URL, stack.AdminURL + "/healthz", write("other.json", "{}")} {
			_, _, err := render(opus, "--learned-from", source, "-")
			Expect(err).To(MatchError(HavePrefix("--learned-from: ")))
		}
	})

	BeforeEach(func() {
		stack = Start(Setup{})
		objects := []string{ClientKey("tester", Key, ""), Object("ThinkingPolicy", "frugal", "effort: {lowUpTo: 4000}")}
		for name, model := range pairedModels {
			for _, protocol := range upstreamProtocols {
				target, model := protocol, model
				switch {
				case name == "native" && protocol != "Converse":
					target = "Auto" // an opaque body goes to InvokeModel whatever the target says
				case protocol == "Messages":
					model = "anthropic.claude-opus-4-7"
				case protocol == "Responses" || protocol == "ChatCompletions":
					model = "openai.gpt-oss-120b"
				}
				objects = append(objects, Route(strings.ToLower(name+"-"+protocol),
					fmt.Sprintf(`models: [%s-%s], targets: [{model: %q, protocol: %s}]`, name, protocol, model, target)))
			}
		}
		files = feed.Files{Paths: []string{
			write("gateway.yaml", fmt.Sprintf(`{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main},
  spec: {region: us-east-1, endpoints: {runtime: %q, mantle: "%[1]s/mantle"}}}`, stack.UpstreamURL)),
			write("objects.yaml", strings.Join(objects, "---\n")),
		}}
		files.Options.AllowedEndpoints = []string{stack.UpstreamURL}
		snapshot, refusals, err := files.Compile()
		Expect(refusals, err).To(BeEmpty())
		Expect(stack.Gateway.Load(snapshot)).To(Succeed())
	})

	for _, caller := range callers {
		for _, protocol := range upstreamProtocols {
			if caller.model == "counted" && (protocol == "Responses" || protocol == "ChatCompletions") {
				continue // Bedrock has no counter for their model
			}
			It("prints what a live gateway sends for "+caller.name+" to a target on "+protocol, func() {
				named := strings.NewReplacer("$MODEL", caller.model+"-"+protocol)
				path, body := named.Replace(caller.path), named.Replace(caller.body)
				headers := []string{"X-Api-Key: " + Key, "X-Amzn-Bedrock-Service-Tier: default", "anthropic-beta: interleaved-thinking-2025-05-14"}
				reply := stack.Post(path, body, headers...)
				if caller.model != "native" { // the simulator does not know each model's own format
					Expect(reply.Status).To(Equal(http.StatusOK), reply.Body)
				}
				sent := stack.Sent()
				want := sent.Method + " " + stack.UpstreamURL + sent.Path + "\n"
				for _, name := range slices.Sorted(maps.Keys(sent.Header)) {
					for _, value := range sent.Header[name] {
						if !slices.Contains(signingAndFraming, name) {
							want += name + ": " + value + "\n"
						}
					}
				}
				want += fmt.Sprintf("\n%s\n\nRoute:    %s\nTarget:   %s\nProtocol: %s\n", sent.Body,
					reply.Header.Get("X-Outcrop-Route"), reply.Header.Get("X-Outcrop-Target"), reply.Header.Get("X-Outcrop-Protocol"))

				args := []string{"--path", path}
				for _, header := range headers {
					args = append(args, "-H", header)
				}
				stdout, stderr, err := render("", append(args, write("request.json", body))...)
				Expect(stderr, err).To(BeEmpty())
				Expect(stdout).To(And(HavePrefix(want), Not(ContainSubstring(Key))))
				var changes []string
				for _, match := range regexp.MustCompile(`(?m)^Change: +(\S+) \(.+\)$`).FindAllStringSubmatch(stdout, -1) {
					changes = append(changes, match[1])
				}
				Expect(strings.Join(changes, ", ")).To(Equal(reply.Changes()))

				stdout, stderr, err = render(body, append(args, "--body-only", "-")...)
				Expect(stdout, stderr, err).To(Equal(string(sent.Body)))
				Expect(stack.Simulator.Requests()).To(HaveLen(1), "a dry run reached Bedrock")
			})
		}
	}

	It("names the object that caused a change", func() {
		Expect(render(opus, "-")).To(MatchRegexp(`effort=low \(ThinkingPolicy \S*frugal\)`))
	})

	DescribeTable("fails with the words that the caller would get",
		func(path, body, header string) {
			reply := stack.Post(path, body, header)
			Expect(reply.Status).To(BeNumerically(">=", 400))
			stdout, _, err := render(body, "--path", path, "-H", header, "-")
			Expect(err).To(MatchError(reply.Get("error.message") + reply.Get("message")))
			Expect(stdout).To(BeEmpty())
		},
		Entry("an unrouted model", "/model/absent/converse", converseBody, "A: b"),
		Entry("malformed JSON", "/v1/messages", "{", "A: b"),
		Entry("an unknown path", "/v2/messages", opus, "A: b"),
		Entry("a protocol that the route does not offer", "/v1/messages", opus, "X-Outcrop-Protocol: Converse"),
		Entry("a model with no counter", "/v1/messages/count_tokens", `{"model":"rewritten-Responses","messages":[{"role":"user","content":"hi"}]}`, "A: b"),
		Entry("a field that cannot be carried", "/model/rewritten-InvokeModel/converse", `{"promptVariables":{"a":{"text":"b"}},`+converseBody[1:], "A: b"),
	)

	It("warns of an object that is not accepted, and renders what the rest would send", func() {
		broken := write("broken.yaml", Route("broken", "models: [broken], targets: [{backend: absent}]"))
		stdout, stderr, err := render(opus, "--body-only", broken, "-")
		Expect(stdout, err).To(ContainSubstring(`"adaptive"`))
		Expect(stderr).To(And(ContainSubstring("broken.yaml"), ContainSubstring("absent")))
	})

	It("picks one of several gateways, and finds its region's host", func() {
		eu := write("eu.yaml", "{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: eu}, spec: {region: eu-west-1}}\n---\n"+
			strings.ReplaceAll(Route("eu", `models: ["*"], targets: [{model: eu.anthropic.claude-opus-4-7}]`), "name: main", "name: eu"))
		_, _, err := render(opus, eu, "-")
		Expect(err).To(MatchError(ContainSubstring("--gateway")))
		Expect(render(opus, eu, "--gateway", "eu", "-")).To(
			HavePrefix("POST https://bedrock-runtime.eu-west-1.amazonaws.com/model/eu.anthropic.claude-opus-4-7/invoke\n"))
	})

	It("warns on standard error of what Bedrock is known to refuse, and still prints the request", func() {
		bare := write("bare.yaml", Route("bare", "models: [bare], targets: [{model: anthropic.claude-opus-4-7}]"))
		stdout, stderr, err := render(strings.ReplaceAll(messagesBody, "$MODEL", "bare"), bare, "-")
		Expect(stdout, err).To(ContainSubstring("/model/anthropic.claude-opus-4-7/invoke"))
		Expect(stderr).To(HavePrefix("Warning: anthropic.claude-opus-4-7 needs an inference profile"))
	})
})
