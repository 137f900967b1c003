package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Failover", func() {
	hi := ask(sonnet46, "hi", "")

	DescribeTable("moves on to another region", func(failure conduct) {
		all := regionsWhere(failure)
		stack := Start(all.setup(eastThenWest, ""))
		Expect(served(stack, messagesPath, hi).Header.Get("X-Outcrop-Target")).To(ContainSubstring("west"))
		expectWhole("messages", stack.Post(messagesPath, ask(sonnet46, "hi", streamed)))
		served(stack, messagesPath+"/count_tokens", ask(budgetClaude, "hi", ""))
		Expect(all.take()).To(Equal([]string{east, west, east, west, east, west}))
	},
		Entry("when throttled", throttling),
		Entry("over a quota", refusing(400, "ServiceQuotaExceededException", "m")),
		Entry("on a model's time-out", refusing(408, "ModelTimeoutException", "m")),
		Entry("on a model's error", refusing(424, "ModelErrorException", "m")),
		Entry("on a 500", refusing(500, "InternalServerException", "m")),
		Entry("on a 503", refusing(503, "ServiceUnavailableException", "m")),
		Entry("on a 529", refusing(529, "", "m")),
		Entry("when its credentials are refused", refusing(403, "ExpiredTokenException", "m")),
		Entry("on a dropped connection", conduct(dropping)),
		Entry("on an empty 200", pausing(0, 0, "")),
	)

	DescribeTable("stays put", func(status int, exception string) {
		all := regionsWhere(refusing(status, exception, "Bedrock's words"))
		stack := Start(all.setup(eastThenWest, ""))
		for _, extra := range []string{"", streamed} {
			Expect(stack.Post(messagesPath, ask(sonnet46, "hi", extra))).To(
				And(HaveField("Status", status), HaveField("Body", ContainSubstring("Bedrock's words"))))
		}
		Expect(all.take()).To(Equal([]string{east, east}))
	}, Entry("on a 400", 400, "ValidationException"), Entry("on a 413", 413, ""))

	It("plans and signs each attempt afresh, across models and protocols, with none of the caller's headers", func() {
		stack := Start(Setup{Gateway: regionBackends, Objects: []string{routeOver(
			`{model: `+opus56+`}, {model: `+sonnet46+`, protocol: Converse, backend: west, priority: 1}, {model: `+budgetClaude+`, backend: ohio, priority: 2}`, "")}})
		stack.Simulator.Inject(bedrocksim.FaultThrottle, bedrocksim.FaultUnavailable)
		reply := served(stack, messagesPath, ask("any", "hi", legacyThinking), "X-Forwarded-For: 192.0.2.1", "X-Amz-Date: 20200101T000000Z")

		attempts := stack.Simulator.Requests()
		Expect(attempts).To(HaveExactElements(HaveField("Status", 429), HaveField("Status", 503), HaveField("Status", 200)))
		for i, region := range []string{east, west, ohio} {
			Expect(attempts[i].Header["Authorization"]).To(ConsistOf(ContainSubstring("/" + region + "/")))
			Expect(fmt.Sprint(attempts[i].Header)).NotTo(Or(ContainSubstring("192.0.2.1"), ContainSubstring("20200101"), ContainSubstring(Key)))
		}
		Expect(gjson.GetBytes(attempts[0].Body, "thinking.type").Str).To(Equal("adaptive"))
		Expect(attempts[1].Path).To(Equal(bedrockPath(sonnet46, "converse")))
		Expect(sent(stack, "thinking")).To(MatchJSON(`{"type":"enabled","budget_tokens":8000}`))
		Expect(sent(stack, "output_config") + reply.Changes()).To(BeEmpty())
	})

	It("skips a target that cannot carry the request, and does not count it as an attempt", func() {
		all := regionsWhere(throttling)
		stack := Start(all.setup(`{}, {backend: west, protocol: Converse, priority: 1}, {backend: ohio, priority: 2}`, ", maxAttempts: 2"))
		served(stack, messagesPath, ask(sonnet46, "hi", withCompaction))
		Expect(all.take()).To(Equal([]string{east, ohio}))
	})

	DescribeTable("bounds its attempts", func(extra string, attempts int) {
		all := regionsWhere(throttling)
		Expect(Start(all.setup(strings.Repeat("{}, ", 5)+"{}", extra)).Post(messagesPath, hi).Status).To(Equal(429))
		Expect(all.take()).To(HaveLen(attempts))
	}, Entry("at four", "", 4), Entry("at maxAttempts", ", maxAttempts: 1", 1), Entry("at one a target", ", maxAttempts: 16", 6))

	It("does not give one target's failure the request id of another", func() {
		reply := Start(regionsWhere(throttling, dropping).setup(eastThenWest, "")).Post(messagesPath, hi)
		Expect(reply.Status).To(Equal(503))
		Expect(reply.Header.Get("Request-Id")).To(HavePrefix("outcrop_"))
	})

	for _, protocol := range []string{viaInvoke, viaConverse} {
		for _, api := range everyCaller {
			Context("after a 200 from "+protocol+", for a "+api+" caller,", func() {
				path, body := askAs(api, sonnet46, "hi", true)
				post := func(conducts ...conduct) (Reply, []string) {
					all := regionsWhere(conducts...)
					return Start(all.setup(`{protocol: `+protocol+`}, {backend: west, priority: 1}`, "")).Post(path, body), all.take()
				}
				DescribeTable("sends one opening, and nothing of the first target's", func(ending string) {
					reply, asked := post(pausing(1, 0, ending))
					expectWhole(api, reply)
					Expect(asked).To(Equal([]string{east, west}))
					Expect(reply.Header).NotTo(HaveKey("X-Amzn-Bedrock-Paused"))
				}, Entry("on an exception", throttledFrame), Entry("on an early end", ""))

				It("does not happen once content has gone out", func() {
					reply, asked := post(pausing(3, 0, throttledFrame))
					Expect(reply).To(And(HaveField("Status", 200), HaveField("Body", ContainSubstring("Too many tokens."))))
					Expect(openings(reply.Body)).To(Equal(1))
					Expect(asked).To(Equal([]string{east}))
				})
			})
		}
	}

	DescribeTable("advises on retrying", func(first, second conduct, status int, after, should string) {
		stack := Start(regionsWhere(first, second).setup(eastThenWest, ""))
		reply := stack.Post(responsesRoute, askResponses(sonnet46, "hi", ""))
		Expect([]any{reply.Status, reply.Header.Get("Retry-After"), reply.Header.Get("X-Should-Retry")}).To(Equal([]any{status, after, should}))
	},
		Entry("a 429 with no time", throttling, throttling, 429, "1", "true"),
		Entry("a 429 with a time", throttling, refusing(429, "", "m", "Retry-After", "2.5"), 429, "3", "true"),
		Entry("a 429 with a time that Claude Code would not wait", throttling, refusing(429, "", "m", "Retry-After", "3600"), 429, "60", "true"),
		Entry("a 503", throttling, refusing(503, "", "m"), 503, "", "true"),
		Entry("a 400", refusing(400, "", "m"), nil, 400, "", ""),
		Entry("a denial", refusing(403, "AccessDeniedException", "m"), refusing(403, "AccessDeniedException", "m"), 403, "", "false"),
		Entry("credentials refused everywhere", refusing(401, "", "m"), refusing(403, "UnrecognizedClientException", "m"), 500, "", "false"),
		Entry("credentials refused only by the fallback", throttling, refusing(401, "", "m"), 429, "1", "true"),
		Entry("a denial only by the fallback", throttling, refusing(403, "AccessDeniedException", "m"), 429, "1", "true"),
		Entry("a denial only by the first", refusing(403, "AccessDeniedException", "m"), throttling, 429, "1", "true"),
		Entry("a 400 from the fallback", throttling, refusing(400, "", "m"), 400, "", ""),
		Entry("expired credentials", refusing(403, "ExpiredTokenException", "m"), refusing(404, "", "m"), 500, "", "true"),
	)
})

var _ = DescribeTable("An account id goes to the log and not to the caller", func(failure conduct, extra string) {
	stack := Start(regionsWhere(failure).setup("{}", ""))
	Expect(stack.Post(messagesPath, ask(sonnet46, "hi", extra)).Body).To(And(ContainSubstring("account"), Not(ContainSubstring("111122223333"))))
	Eventually(stack.Log).Should(gbytes.Say("111122223333"))
},
	Entry("from a denial", refusing(403, "AccessDeniedException", "Not for 111122223333"), ""),
	Entry("from refused credentials", refusing(401, "", "Not for "+hiddenARN), ""),
	Entry("from a 404", refusing(404, "ResourceNotFoundException", "No "+hiddenARN), ""),
	Entry("from a 400", refusing(400, "ValidationException", "Account 111122223333 may not"), ""),
	Entry("from a stream", pausing(3, 0, string(Frame(`accessDeniedException {"message":"`+hiddenARN+`"}`))), streamed),
)

var _ = Describe("A backend in another account", func() {
	const role = "arn:aws:iam::444455556666:role/bedrock"
	var (
		mu      sync.Mutex
		assumed []url.Values
	)
	// start has STS give out credentials of each lifetime in turn, and then deny.
	start := func(targets string, lifetimes ...time.Duration) *Stack {
		assumed = nil
		sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			_ = r.ParseForm()
			if assumed = append(assumed, r.PostForm); len(assumed) > len(lifetimes) {
				w.WriteHeader(http.StatusForbidden)
				fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not `+role+`</Message></Error></ErrorResponse>`)
				return
			}
			fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ASIA%[1]d</AccessKeyId><SecretAccessKey>secret%[1]d</SecretAccessKey>`+
				`<SessionToken>token%[1]d</SessionToken><Expiration>%[2]s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`,
				len(assumed), time.Now().Add(lifetimes[len(assumed)-1]).UTC().Format(time.RFC3339))
		}))
		DeferCleanup(sts.Close)
		return Start(Setup{
			Gateway: `backends: [{name: other, region: us-west-2, endpoints: {runtime: $UPSTREAM}, roleARN: "` + role + `", externalID: shared-word}]`,
			Objects: []string{routeOver(targets, "")}, Env: map[string]string{"AWS_ENDPOINT_URL_STS": sts.URL},
			Simulator: bedrocksim.Options{
				Credentials: map[string]string{"ASIA1": "secret1", "ASIA2": "secret2"}, SessionTokens: map[string]string{"ASIA1": "token1", "ASIA2": "token2"},
			},
		})
	}

	It("takes over with its role and external id, renewed ahead of expiry and otherwise cached", func() {
		stack := start(`{}, {backend: other, priority: 1}`, 4*time.Minute, time.Hour)
		for _, key := range []string{"ASIA1", "ASIA2", "ASIA2"} {
			stack.Simulator.Inject(bedrocksim.FaultThrottle)
			served(stack, messagesPath, ask(sonnet46, "hi", ""))
			Expect(stack.Sent().AccessKeyID).To(Equal(key))
		}
		mu.Lock()
		defer mu.Unlock()
		Expect(assumed).To(And(HaveLen(2), HaveEach(And(HaveKeyWithValue("RoleArn", []string{role}), HaveKeyWithValue("ExternalId", []string{"shared-word"})))))
	})

	It("is passed over when the role is denied", func() {
		served(start(`{backend: other}, {priority: 1}`), messagesPath, ask(sonnet46, "hi", ""))
	})

	It("does not blame a denied role on the caller's key, or name the account", func() {
		stack := start(`{backend: other}`)
		Expect(stack.Post(messagesPath, ask(sonnet46, "hi", ""))).To(
			And(HaveField("Status", 500), HaveField("Body", And(ContainSubstring("Your key is not at fault"), Not(ContainSubstring("444455556666"))))))
		Eventually(stack.Log).Should(gbytes.Say("444455556666"))
	})
})

var _ = Describe("stampClient", func() {
	const header = "X-Amzn-Bedrock-Request-Metadata"

	DescribeTable("names the key in place of the caller's own stamp", func(protocol, model string) {
		stack := startTo("protocol: "+protocol+", endpoint: Runtime", ", stampClient: true")
		stamp := func(path, body string, headers ...string) string {
			Expect(served(stack, path, strings.Replace(body, "32000", "2000", 1), headers...).Changes()).To(ContainSubstring("request_metadata"))
			return stack.Sent().Header.Get(header) + sent(stack, "requestMetadata")
		}
		for api := range gistReaders {
			Expect(stamp(askAs(api, model, "hi", true))).To(MatchJSON(`{"outcrop-client":"default/tester"}`), api)
		}
		Expect(stack.Post(messagesPath, ask(model, "hi", ""), header+`: {"outcrop-client":"a","outcrop-client":"b"}`)).To(refusedNaming("requestMetadata"))
		const own, want = `{"outcrop-client":"a","team":"red"}`, `{"outcrop-client":"default/tester","team":"red"}`
		Expect(stamp(messagesPath, ask(model, "hi", ""), header+": "+own)).To(MatchJSON(want))
		Expect(stamp(bedrockPath(model, "converse"), askConverse("hi", `,"requestMetadata":`+own))).To(MatchJSON(want))
	},
		Entry("on InvokeModel", viaInvoke, sonnet46), Entry("on Converse", viaConverse, sonnet46), Entry("on Messages", "Messages", mantleClaude),
		Entry("on Responses", "Responses", "us.openai.gpt-5.6-sol"), Entry("on Chat Completions", "ChatCompletions", gptOSS),
	)

	It("stamps a body in a model's own format", func() {
		stack := startTo("", ", stampClient: true")
		served(stack, bedrockPath(titan, "invoke"), `{"inputText":"hi"}`)
		Expect(stack.Sent().Header.Get(header)).To(MatchJSON(`{"outcrop-client":"default/tester"}`))
	})

	It("says that Mantle has no place for it", func() {
		stack := startTo(onMantle, ", stampClient: true")
		Expect(served(stack, messagesPath, ask(mantleClaude, "hi", "")).Changes()).To(ContainSubstring("skipped=request_metadata"))
		Expect(stack.Sent().Header).NotTo(HaveKey(header))
	})
})
