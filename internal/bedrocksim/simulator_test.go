package bedrocksim_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

func fetch(r *http.Request) string {
	GinkgoHelper()
	response, err := http.DefaultClient.Do(r)
	Expect(err).NotTo(HaveOccurred())
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return string(body)
}

func (b *bedrock) newRequest(method, path, body string) *http.Request {
	r, err := http.NewRequest(method, b.url+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	return r
}

func (b *bedrock) signed(path, service string, age time.Duration) *http.Request {
	r := b.newRequest("POST", path, hello())
	r.Host = "bedrock.test"
	r.Header.Set("X-Extra", "a  b")
	keys := aws.Credentials{AccessKeyID: bedrocksim.AccessKeyID, SecretAccessKey: bedrocksim.SecretAccessKey}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(hello())))
	Expect(v4.NewSigner().SignHTTP(context.Background(), keys, r, hash, service, "us-east-1", time.Now().Add(-age))).To(Succeed())
	return r
}

func (b *bedrock) stats() string { return fetch(b.newRequest("GET", "/_sim/stats", "")) }

var _ = Describe("the simulator, through the AWS SDK", func() {
	const arn = "arn:aws:bedrock:us-east-1:123456789012:"
	var b *bedrock
	BeforeEach(func() {
		b = start(bedrocksim.Options{
			Credentials:   map[string]string{"ASIATEMP": "other"},
			SessionTokens: map[string]string{"ASIATEMP": "token"},
			Profiles:      map[string]string{arn + "application-inference-profile/team": "anthropic.claude-opus-4-7"},
		})
	})

	DescribeTable("checks credentials",
		func(id, secret, token, want string) {
			Expect(b.as(id, secret, token).verdict(sonnet45, hello())).To(HavePrefix(want))
			Expect(b.Requests()).To(ConsistOf(HaveField("AccessKeyID", id)))
		},
		Entry("temporary keys", "ASIATEMP", "other", "token", "ok"),
		Entry("a wrong token", "ASIATEMP", "other", "stale", "UnrecognizedClientException"),
		Entry("no token", "ASIATEMP", "other", "", "UnrecognizedClientException"),
		Entry("an unknown key", "AKIDOTHER", "other", "", "UnrecognizedClientException"),
		Entry("a wrong secret", bedrocksim.AccessKeyID, "wrong", "", "InvalidSignatureException"),
	)

	DescribeTable("checks what was signed",
		func(service string, age time.Duration, after func(*http.Request), want string) {
			r := b.signed("/model/"+sonnet45+"/invoke", service, age)
			if after != nil {
				after(r)
			}
			Expect(fetch(r)).To(ContainSubstring(want))
		},
		Entry("a raw colon in the path", "bedrock", time.Second, nil, "Simulated reply"),
		Entry("a host signed without its port", "bedrock", time.Second, func(r *http.Request) { r.Host += ":9400" }, "Simulated reply"),
		Entry("another host", "bedrock", time.Second, func(r *http.Request) { r.Host = "other.test" }, "does not match"),
		Entry("another service", "bedrock-runtime", time.Second, nil, "correct service"),
		Entry("an old signature", "bedrock", time.Hour, nil, "Signature expired"),
		Entry("no signature", "bedrock", time.Second, func(r *http.Request) { r.Header.Del("Authorization") }, "Missing Authentication Token"),
		Entry("a changed header", "bedrock", time.Second, func(r *http.Request) { r.Header.Set("X-Extra", "c") }, "does not match"),
		Entry("a re-escaped path", "bedrock", time.Second, func(r *http.Request) { r.URL.RawPath = strings.ReplaceAll(r.URL.Path, ":", "%3A") }, "does not match"),
		Entry("a changed body", "bedrock", time.Second, func(r *http.Request) { r.Body = io.NopCloser(strings.NewReader(request(user("Hallo")))) }, "does not match"),
	)

	DescribeTable("resolves model ids",
		func(id, want string) { Expect(b.verdict(id, hello())).To(ContainSubstring(want)) },
		Entry(nil, arn+"application-inference-profile/team", "ok"),
		Entry(nil, arn+"inference-profile/"+sonnet45, "ok"),
		Entry(nil, arn+"application-inference-profile/other", "ResourceNotFoundException"),
		Entry(nil, "anthropic.claude-opus-4-7", "on-demand throughput isn't supported"),
		Entry(nil, "arn:aws:bedrock:us-east-1::foundation-model/anthropic.claude-opus-4-7", "on-demand throughput isn't supported"),
		Entry(nil, "us.anthropic.claude-sonnet-4-6-v1", "identifier is invalid"),
		Entry(nil, "us.anthropic.claude-mythos-preview", "identifier is invalid"),
		Entry(nil, "claude-opus-4-7", "identifier is invalid"),
	)

	It("says what it received, and thinks aloud only when asked", func() {
		reply := b.reply(opus47, hello(adaptive, effort("medium")))
		Expect(reply.Get("content.1.text").Str).To(Equal("Simulated reply (thinking=adaptive, effort=medium)."))
		Expect(reply.Get("content.0.thinking").Raw).To(Equal(`""`))
		Expect(b.reply(opus47, hello(adaptive, effort("medium"))).Raw).To(Equal(reply.Raw))
		Expect(b.reply(opus47, hello(`"thinking":{"type":"adaptive","display":"summarized"}`)).Get("content.0.thinking").Str).NotTo(BeEmpty())
		Expect(joined(b.reply(opus47, hello()).Get("content.#.type"), " ")).To(Equal("text"))
		Expect(joined(b.reply(opus56, hello()).Get("content.#.type"), " ")).To(Equal("thinking text"))
	})

	DescribeTable("calls tools",
		func(prompt, choice, want string) {
			reply := b.reply(opus47, request(user(prompt), tools, `"tool_choice":`+choice))
			Expect(reply.Get(`content.#(type=="tool_use")#.input`).Raw).To(MatchJSON(want))
		},
		Entry("by name", "Read /tmp/a.txt", `{"type":"auto"}`, `[{"file_path":"/tmp/a.txt"}]`),
		Entry("in parallel", "Read a.txt, and count", `{"type":"auto"}`, `[{"file_path":"a.txt"},{"n":1,"unit":"kg"}]`),
		Entry("one at a time", "Read a.txt, and count", `{"type":"auto","disable_parallel_tool_use":true}`, `[{"file_path":"a.txt"}]`),
		Entry("by force", "Hello", `{"type":"tool","name":"count"}`, `[{"n":1,"unit":"kg"}]`),
		Entry("not for a reminder or part of a word", "<system-reminder>Read it</system-reminder> Ready?", `{"type":"auto"}`, `[]`),
		Entry("only from the first line", "Read a.txt\nYou may also count", `{"type":"auto"}`, `[{"file_path":"a.txt"}]`),
		Entry("not when forbidden", "Read a.txt", `{"type":"none"}`, `[]`),
	)

	It("streams the same reply that it gives whole", func() {
		body := request(user("Read héllo.txt"), tools, adaptive)
		whole := b.reply(opus47, body)
		events, err := b.stream(body)
		Expect(err).NotTo(HaveOccurred())
		Expect(joined(events.Get("#.type"), " ")).To(MatchRegexp(
			`^message_start (content_block_start (content_block_delta )+content_block_stop ){2}message_delta message_stop$`))
		Expect(joined(events.Get("#.delta.partial_json"), "")).To(MatchJSON(whole.Get("content.1.input").Raw))
		Expect(joined(events.Get("#.delta.signature"), "")).To(Equal(whole.Get("content.0.signature").Str))
		Expect(events.Get("@reverse.0.amazon-bedrock-invocationMetrics.outputTokenCount").Int()).To(And(BeNumerically(">", 0), Equal(whole.Get("usage.output_tokens").Int())))
	})

	It("streams as many deltas as the prompt asks for", func() {
		events, err := b.stream(request(user("SIM_deltas_20_delayms_1_END")))
		Expect(err).NotTo(HaveOccurred())
		Expect(events.Get("#.delta.text").Array()).To(HaveLen(20))
		b.expect(opus47, request(user("SIM_deltas_99999999999999999999_delayms_1_END")), "at most")
		b.expect(opus47, request(user("SIM_fault_typo_END")), "unknown fault")
	})

	DescribeTable("refuses with a typed error, once when injected",
		func(fault bedrocksim.Fault, typed any, status int, retryAfter string) {
			b.Inject(fault)
			for _, body := range []string{hello(), request(user("SIM_fault_" + string(fault) + "_END"))} {
				_, err := b.invoke(opus47, body)
				var response *smithyhttp.ResponseError
				Expect(errors.As(err, &response) && errors.As(err, typed)).To(BeTrue(), "%v", err)
				Expect(response.HTTPStatusCode()).To(Equal(status))
				Expect(response.Response.Header.Get("Retry-After")).To(Equal(retryAfter))
				Expect(response.Response.Header.Get("X-Amzn-Requestid")).To(HaveLen(36))
			}
			b.expect(opus47, hello(), "ok")
		},
		Entry(nil, bedrocksim.FaultThrottle, new(*types.ThrottlingException), 429, "1"),
		Entry(nil, bedrocksim.FaultUnavailable, new(*types.ServiceUnavailableException), 503, ""),
		Entry(nil, bedrocksim.FaultInternal, new(*types.InternalServerException), 500, ""),
		Entry(nil, bedrocksim.FaultDenied, new(*types.AccessDeniedException), 403, ""),
		Entry(nil, bedrocksim.FaultOverflow, new(*types.ValidationException), 400, ""),
	)

	DescribeTable("breaks a reply partway",
		func(fault bedrocksim.Fault, lastEvent string, ending OmegaMatcher) {
			b.Inject(fault, fault)
			events, err := b.stream(hello())
			Expect(events.Get("@reverse.0.type").Str).To(Equal(lastEvent))
			Expect(err).To(ending)
			reply, err := b.invoke(opus47, hello())
			Expect(err == nil && gjson.Valid(reply.Raw)).To(BeFalse())
		},
		Entry("a cut, which the SDK mistakes for a clean end", bedrocksim.FaultCut, "content_block_delta", Succeed()),
		Entry("an early end", bedrocksim.FaultEOF, "content_block_delta", Succeed()),
		Entry("an exception", bedrocksim.FaultException, "content_block_delta", BeAssignableToTypeOf(&types.InternalServerException{})),
		Entry("an error event", bedrocksim.FaultErrorEvent, "error", Succeed()),
	)

	DescribeTable("drops the connection only for a cut",
		func(fault bedrocksim.Fault, ending OmegaMatcher) {
			b.Inject(fault)
			response, err := http.DefaultClient.Do(b.signed("/model/"+opus47+"/invoke-with-response-stream", "bedrock", 0))
			Expect(err).NotTo(HaveOccurred())
			defer func() { _ = response.Body.Close() }()
			_, err = io.ReadAll(response.Body)
			Expect(err).To(ending)
		},
		Entry("cut", bedrocksim.FaultCut, MatchError(io.ErrUnexpectedEOF)),
		Entry("eof", bedrocksim.FaultEOF, Succeed()),
	)

	It("stalls until the caller hangs up, and records that", func() {
		ctx, hangUp := context.WithCancel(context.Background())
		defer hangUp()
		stream := b.open(ctx, request(user("SIM_fault_stall_END")))
		defer func() { _ = stream.Close() }()
		Eventually(stream.Events()).Should(Receive())
		Expect(b.stats()).To(MatchJSON(`{"requests":1,"byStatus":{"200":1},"openStreams":1}`))
		Expect(b.Requests()[0].Canceled).To(BeFalse())
		hangUp()
		Eventually(b.stats).Should(ContainSubstring(`"openStreams":0`))
		Expect(b.Requests()[0].Canceled).To(BeTrue())
	})

	It("throttles every request for as long as it is told to", func() {
		fetch(b.newRequest("PUT", "/_sim/fault/throttle", ""))
		Expect(fetch(b.newRequest("PUT", "/_sim/fault/typo", ""))).To(ContainSubstring("unknown fault"))
		for range 3 {
			Expect(b.invoke(opus47, hello())).Error().To(MatchError(ContainSubstring("ThrottlingException")))
		}
		fetch(b.newRequest("DELETE", "/_sim/fault", ""))
		Expect(b.invoke(opus47, hello())).Error().NotTo(HaveOccurred())
	})

	It("lists requests over HTTP until it is reset", func() {
		b.expect(sonnet45, hello(adaptive), "adaptive thinking")
		listed := gjson.Parse(fetch(b.newRequest("GET", "/_sim/requests", "")))
		Expect(listed.Get("0.body").Str).To(Equal(hello(adaptive)))
		Expect(listed.Get("0.[method,path,status]").Raw).To(MatchJSON(`["POST","/model/us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/invoke",400]`))
		fetch(b.newRequest("POST", "/_sim/reset", ""))
		Expect(fetch(b.newRequest("GET", "/_sim/requests", ""))).To(Equal("[]"))
		Expect(b.stats()).To(MatchJSON(`{"requests":0,"byStatus":{},"openStreams":0}`))
	})

	It("refuses huge bodies, and drops the oldest from its log", func() {
		for range 4 {
			Expect(fetch(b.newRequest("POST", "/model/"+opus47+"/invoke", strings.Repeat(" ", 25_000_001)))).To(ContainSubstring("Input is too long."))
		}
		Expect(len(b.Requests())).To(BeNumerically("<", 3))
		Expect(b.stats()).To(ContainSubstring(`"400":4`))
	})
})
