package gateway_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/openai/openai-go/v3/responses"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	runtimeGPT = "us.openai.gpt-5.6-sol"
	// responsesEastThenWest is eastThenWest for a model that answers in OpenAI's format.
	responsesEastThenWest = `{protocol: Responses, endpoint: Runtime}, {protocol: Responses, endpoint: Runtime, backend: west, priority: 1}`
)

func notAuthorized(action, resource, reason string) string {
	return "User: arn:aws:sts::111122223333:assumed-role/r/s is not authorized to perform: " + action +
		" on resource: arn:aws:bedrock:us-east-1:111122223333:" + resource + " " + reason
}

// failingWith answers 200, and fails the response with one of OpenAI's codes.
func failingWith(code string) conduct {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		response := fmt.Sprintf(`{"id":"resp_1","status":"failed","error":{"code":%q,"message":"no"}}`, code)
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), `"stream":true`) {
			fmt.Fprint(w, response)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: {\"type\":\"response.failed\",\"response\":%s}\n\n", response)
	}
}

// responseErrorCodes reads the enum from the source of OpenAI's SDK, so that a new release brings its new codes.
func responseErrorCodes() (codes []responses.ResponseErrorCode) {
	GinkgoHelper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/openai/openai-go/v3").Output()
	Expect(err).NotTo(HaveOccurred())
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "responses", "response.go"))
	Expect(err).NotTo(HaveOccurred())
	for _, match := range regexp.MustCompile(`\sResponseErrorCode = "(\w+)"`).FindAllSubmatch(source, -1) {
		codes = append(codes, responses.ResponseErrorCode(match[1]))
	}
	Expect(codes).To(ContainElement(responses.ResponseErrorCodeImageParseError))
	return codes
}

var _ = Describe("Whose fault a failure is", func() {
	const noPolicy = "because no identity-based policy allows the action"
	var (
		callers = [][]string{{east}, {east}}
		targets = [][]string{{east, west}, {west}}
		routes  = [][]string{{east, west}, {east, west}}
	)

	// The fifth request shows whether the failure moves on, and the sixth whether five of them open the breaker.
	DescribeTable("decides failover and the breaker", func(want [][]string, status int, exception, message string) {
		for _, extra := range []string{"", streamed} {
			all := regionsWhere(refusing(status, exception, message))
			InFakeTime(suiteT, all.setup(eastThenWest, ""), func(stack *TimedStack) {
				var asked [][]string
				for range 6 {
					reply := stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", extra))
					asked = append(asked, all.take())
					Expect(reply.Status == http.StatusOK).To(Equal(len(want[0]) > 1), reply.Body)
				}
				Expect(asked[4:]).To(Equal(want))
			})
		}
	},
		EntryDescription("%[2]d %[4]s"),
		Entry(nil, targets, 400, "ValidationException", "The provided model identifier is invalid."),
		Entry(nil, targets, 400, "ValidationException", "Invocation of model ID m with on-demand throughput isn’t supported."),
		Entry(nil, targets, 400, "ValidationException", "data retention mode 'default' is not available for this model"),
		Entry(nil, targets, 400, "", "The model 'm' does not support the '/v1/responses' API"),
		Entry(nil, targets, 403, "AccessDeniedException", "You don't have access to the model with the specified model ID."),
		Entry(nil, targets, 403, "AccessDeniedException", "Model access is denied due to IAM user or service role"),
		Entry(nil, targets, 403, "AccessDeniedException", notAuthorized("bedrock:InvokeModel", "inference-profile/m", noPolicy)),
		Entry(nil, targets, 401, "", notAuthorized("bedrock:InvokeModel", "project/default", noPolicy)),
		Entry(nil, targets, 403, "UnrecognizedClientException", "The security token included in the request is invalid."),
		Entry(nil, targets, 404, "ResourceNotFoundException", "This model version has reached the end of its life."),
		Entry(nil, targets, 404, "ResourceNotFoundException", "Model use case details have not been submitted for this account."),
		Entry(nil, targets, 404, "", "The model 'm' does not exist"),

		Entry(nil, routes, 400, "ValidationException", "The guardrail identifier or version provided in the request does not exist."),
		Entry(nil, routes, 403, "AccessDeniedException", notAuthorized("bedrock:ApplyGuardrail", "guardrail/g", noPolicy)),
		Entry(nil, routes, 403, "AccessDeniedException", notAuthorized("bedrock:InvokeModel", "guardrail-profile/g", noPolicy)),
		Entry(nil, routes, 403, "AccessDeniedException", notAuthorized("bedrock:InvokeModel", "inference-profile/m", "with an explicit deny")),
		Entry(nil, routes, 403, "AccessDeniedException", "Words that are new"),
		Entry(nil, routes, 404, "ResourceNotFoundException", "Words that are new"),

		Entry(nil, callers, 400, "ValidationException", "messages.0.role: 'The provided model identifier is invalid.' is not a role"),
		Entry(nil, callers, 404, "", "Previous response with id 'resp_1' not found."),
	)

	It("lets no call fail on a mistyped canary", func() {
		stack := Start(Setup{Objects: []string{routeOver(`{model: `+sonnet46+`}, {model: us.anthropic.claude-sonet-4-6}`, "")}})
		for i := range 40 {
			served(stack, messagesPath, ask("any", fmt.Sprint("conversation ", i), ""))
		}
		Expect(stack.Simulator.Requests()).To(ContainElement(HaveField("Status", 400)))
	})

	It("reports the failure that can be retried, with its own target and id, and logs the other", func() {
		throttled := refusing(429, "ThrottlingException", "Slow down.", "X-Amzn-Requestid", "first", "Retry-After", "7")
		stack := Start(regionsWhere(throttled, refusing(403, "AccessDeniedException", "Not in the west.")).setup(eastThenWest, ""))
		reply := stack.Post(messagesPath, ask(sonnet46, "hi", ""))
		Expect([]any{reply.Status, reply.Get("error.message"), reply.Header.Get("Request-Id"), reply.Header.Get("Retry-After")}).To(
			Equal([]any{429, "Slow down.", "first", "7"}))
		Expect(reply.Header.Get("X-Outcrop-Target")).To(And(Not(BeEmpty()), Not(ContainSubstring("west"))))
		Eventually(stack.Log).Should(gbytes.Say("Not in the west."))
	})

	It("is the caller's for each of OpenAI's codes that blames the input", func() {
		passing := map[responses.ResponseErrorCode]bool{
			responses.ResponseErrorCodeServerError: true, responses.ResponseErrorCodeRateLimitExceeded: true, responses.ResponseErrorCodeVectorStoreTimeout: true,
		}
		all := regionsWhere()
		stack := Start(all.setup(responsesEastThenWest, ""))
		for _, code := range responseErrorCodes() {
			all.set(east, failingWith(string(code)))
			if passing[code] {
				served(stack, responsesRoute, askResponses(runtimeGPT, "hi", streamed))
				Expect(all.take()).To(Equal([]string{east, west}), "%s", code)
				continue
			}
			reply := stack.Post(responsesRoute, askResponses(runtimeGPT, "hi", streamed))
			Expect([]any{reply.Status, reply.Get("error.code"), reply.Header.Get("X-Should-Retry")}).To(Equal([]any{400, string(code), ""}))
			Expect(stack.Post(messagesPath, ask(runtimeGPT, "hi", "")).Status).To(Equal(400), "%s", code)
			Expect(all.take()).To(Equal([]string{east, east}), "%s", code)
		}
	})

	It("is judged and worded alike when it comes inside a 200 that is translated", func() {
		all := regionsWhere(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			fmt.Fprintf(w, `{"id":"resp_1","status":"failed","error":{"code":"access_denied","message":%q}}`,
				notAuthorized("bedrock:InvokeModel", "project/default", noPolicy))
		})
		reply := Start(all.setup("{protocol: Responses, endpoint: Runtime}", "")).Post(messagesPath, ask(runtimeGPT, "hi", ""))
		Expect(reply.Status).To(Equal(403))
		Expect(reply.Get("error.message")).To(And(HavePrefix("User: "), Not(ContainSubstring("111122223333"))))

		served(Start(all.setup(responsesEastThenWest, "")), messagesPath, ask(runtimeGPT, "hi", ""))
	})

	It("is the target's when its backend may not use Mantle", func() {
		stack := Start(Setup{})
		stack.Gateway.DialWith(dialOnlyLoopback)
		const backends = "backends:\n- {name: fips, region: us-east-1, fips: true, endpoints: {runtime: $UPSTREAM}}"
		stack.Apply(backends, routeOver(`{backend: fips}`, ""))
		reply := stack.Post(chatRoute, askChat(mantleGPT, "hi", ""))
		Expect([]any{reply.Status, reply.Header.Get("X-Should-Retry")}).To(Equal([]any{500, "false"}))
		Expect(reply.Body).To(ContainSubstring("FIPS"))

		stack.Apply(backends, routeOver(`{backend: fips}, {priority: 1}`, ""))
		served(stack, chatRoute, askChat(mantleGPT, "hi", ""))
	})

	It("is a denial, not broken credentials, when an OpenAI path of Runtime says so with a 401", func() {
		stack := startTo("protocol: Responses, endpoint: Runtime", "")
		stack.Simulator.Inject(bedrocksim.FaultDenied)
		reply := stack.Post(responsesRoute, askResponses(runtimeGPT, "hi", ""))
		Expect(stack.Sent().Status).To(Equal(401))
		Expect([]any{reply.Status, reply.Get("error.type"), reply.Header.Get("X-Should-Retry")}).To(Equal([]any{403, "permission_error", "false"}))
		Expect(reply.Get("error.message")).To(And(HavePrefix("User: "), Not(ContainSubstring("123456789012"))))
	})

	Describe("reaches the breaker of", func() {
		post := func(stack *TimedStack, times int, model string) {
			for range times {
				stack.Post(context.Background(), messagesPath, ask(model, "hi", ""))
			}
		}
		// The route "alone" has the eastern target of "both", and no other.
		twoRoutes := func(all *regions) Setup {
			return Setup{Gateway: regionBackends, Upstream: all.upstream, Objects: []string{
				Route("alone", `models: [alone], targets: [{model: `+sonnet46+`}]`),
				Route("both", `models: [both], targets: [{model: `+sonnet46+`}, {model: `+sonnet46+`, backend: west, priority: 1}]`),
			}}
		}

		It("an only target, whose failures open it and whose success closes it", func() {
			all := regionsWhere(throttling)
			InFakeTime(suiteT, twoRoutes(all), func(stack *TimedStack) {
				post(stack, 5, "alone")
				all.take()
				post(stack, 1, "both")
				Expect(all.take()).To(Equal([]string{west}))
				all.set(east, nil)
				post(stack, 1, "alone")
				post(stack, 1, "both")
				Expect(all.take()).To(Equal([]string{east, east}))
			})
		})

		It("a last target", func() {
			all := regionsWhere(refusing(403, "AccessDeniedException", "Words that are new"), throttling)
			InFakeTime(suiteT, all.setup(`{backend: ohio, priority: 2}, `+eastThenWest, ""), func(stack *TimedStack) {
				all.set(ohio, throttling)
				post(stack, 5, sonnet46)
				time.Sleep(time.Second)
				all.set(ohio, nil)
				all.take()
				// Both open breakers are tried in order, and Ohio's success closes its own.
				post(stack, 2, sonnet46)
				Expect(all.take()).To(Equal([]string{east, west, ohio, east, ohio}))
			})
		})
	})
})
