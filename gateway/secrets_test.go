package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A backend whose new Secret is not mounted", func() {
	const stated = `endpoints: {runtime: "$URL"}`

	DescribeTable("uses its earlier credentials only for the same destination", func(spec string, status int) {
		stack := Start(Setup{Options: gateway.Options{SecretsDir: GinkgoT().TempDir()}})
		stack.Gateway.DialWith(dialOnlyLoopback)
		load := func(spec string) {
			Expect(stack.Gateway.Load(snapshotWith(strings.ReplaceAll(spec, "$URL", stack.UpstreamURL), stack.UpstreamURL))).To(Succeed())
		}
		load("region: us-east-1, " + stated)
		for _, name := range []string{"new", "newer"} {
			load(spec + ", credentialsSecretRef: {name: " + name + "}")
			Expect(stack.Post(messagesPath, ask(sonnet46, "hi", "")).Status).To(Equal(status))
		}
		Expect(len(stack.Simulator.Requests()) > 0).To(Equal(status == 200))
	},
		Entry("when nothing else changes", "region: us-east-1, "+stated, 200),
		Entry("not in another region", "region: eu-central-1, "+stated, 500),
		Entry("not at another endpoint", `region: us-east-1, endpoints: {runtime: "$URL/other"}`, 500),
		Entry("not at another Mantle endpoint", `region: us-east-1, endpoints: {runtime: "$URL", mantle: "$URL/other"}`, 500),
		Entry("not in another account", `region: us-east-1, roleARN: "arn:aws:iam::444455556666:role/other", `+stated, 500),
		Entry("not under FIPS", "region: us-east-1, fips: true, "+stated, 500),
		Entry("not behind a proxy", `region: us-east-1, proxy: "$URL", `+stated, 500),
		Entry("not with another CA bundle", "region: us-east-1, caBundleSecretRef: {name: ca}, "+stated, 500),
	)
})

var _ = Describe("A backend that cannot be set up", func() {
	const backends = "backends:\n" +
		"- {name: keys, region: us-east-1, endpoints: {runtime: $UPSTREAM}, credentialsSecretRef: {name: no-keys}}\n" +
		"- {name: bearer, region: us-east-1, endpoints: {runtime: $UPSTREAM}, apiKeySecretRef: {name: no-bearer}}\n" +
		"- {name: trust, region: us-east-1, endpoints: {runtime: $UPSTREAM}, caBundleSecretRef: {name: no-ca}}"
	start := func(targets string) *Stack {
		return Start(Setup{Gateway: backends, Objects: []string{routeOver(targets, "")}, Options: gateway.Options{SecretsDir: GinkgoT().TempDir()}})
	}

	It("is passed over, and each one is named with its Secret", func() {
		stack := start("{backend: keys}, {backend: bearer}, {backend: trust}, {priority: 1}")
		served(stack, messagesPath, ask(sonnet46, "hi", ""))
		Expect(stack.Simulator.Requests()).To(HaveLen(1))
		Expect(strings.Split(stack.Admin("/policy").Get("secretError"), "; ")).To(HaveExactElements(
			HavePrefix(`backend "bearer": cannot read Secret "no-bearer"`),
			HavePrefix(`backend "keys": cannot read Secret "no-keys"`),
			HavePrefix(`backend "trust": cannot read Secret "no-ca"`)))
	})

	DescribeTable("is named to the caller, and its Secret only in the log", func(backend, secret string) {
		stack := start("{backend: " + backend + "}")
		reply := stack.Post(messagesPath, ask(sonnet46, "hi", ""))
		Expect(reply.Status).To(Equal(500))
		Expect(reply.Get("error.message")).To(And(ContainSubstring(`backend "`+backend+`"`), Not(ContainSubstring(secret))))
		Eventually(stack.Log.Contents).Should(MatchRegexp(`"detail":".*` + secret))
	}, Entry("without keys", "keys", "no-keys"), Entry("without an API key", "bearer", "no-bearer"), Entry("without a CA bundle", "trust", "no-ca"))

	It("does not hold up a revocation when the AWS configuration is broken, and serves once that is mended", func() {
		const leaver = "outcrop_leaver"
		file := mount(GinkgoT().TempDir(), "config", "[profile work]\n")
		stack := Start(Setup{
			Objects: []string{routeOver("{}", ""), ClientKey("leaver", leaver, "")},
			Env:     map[string]string{"AWS_CONFIG_FILE": file, "AWS_PROFILE": "work"},
		})
		served(stack, messagesPath, ask(sonnet46, "hi", ""), "X-Api-Key: "+leaver)

		Expect(os.Remove(file)).To(Succeed())
		stack.Apply(regionBackends, routeOver("{backend: west}", ""))
		Expect(stack.Post(messagesPath, ask(sonnet46, "hi", ""), "X-Api-Key: "+leaver).Status).To(Equal(401))
		Expect(stack.Post(messagesPath, ask(sonnet46, "hi", "")).Status).To(Equal(500))
		Expect(stack.Admin("/policy").Get("secretError")).To(ContainSubstring(`backend "west": load the AWS configuration`))

		mount(filepath.Dir(file), "config", "[profile work]\n")
		served(stack, messagesPath, ask(sonnet46, "hi", ""))
	})
})

var _ = Describe("A rotated Secret", func() {
	var (
		dir     string
		revoked atomic.Pointer[string]
		calls   atomic.Int32
	)
	account := bedrocksim.Options{Credentials: map[string]string{"AKID1": "secret-1", "AKID2": "secret-2"}, APIKeys: []string{"key-2"}}
	revoking := func(simulator http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			if key := revoked.Load(); key != nil && strings.Contains(r.Header.Get("Authorization"), *key) {
				refusing(403, "UnrecognizedClientException", "The security token included in the request is invalid.")(w, r, simulator)
				return
			}
			simulator.ServeHTTP(w, r)
		})
	}
	start := func(spec string, env map[string]string) *Stack {
		stack := Start(Setup{Gateway: spec, Simulator: account, Upstream: revoking, Env: env, Options: gateway.Options{SecretsDir: dir}})
		served(stack, messagesPath, ask("claude-opus-4-7", "hi", ""))
		revoked.Store(new("AKID1"))
		calls.Store(0)
		return stack
	}
	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		revoked.Store(nil)
		mountKeys(dir, "aws", "AKID1", "secret-1")
	})

	DescribeTable("is read again when the old key is refused, and the call succeeds", func(prompt, extra string) {
		stack := start("credentialsSecretRef: {name: aws}", nil)
		mountKeys(dir, "aws", "\ufeffAKID2\r\n", "secret-2\n")
		served(stack, messagesPath, ask("claude-opus-4-7", prompt, extra))
		Expect(stack.Sent().AccessKeyID).To(Equal("AKID2"))
		Expect(string(stack.Sent().Body)).To(ContainSubstring(prompt))
	}, Entry("unary", "hi", ""), Entry("a stream with a large body", strings.Repeat("word ", 5000), streamed))

	It("costs no second call if it has not changed", func() {
		stack := start("credentialsSecretRef: {name: aws}", nil)
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(500))
		Expect(calls.Load()).To(BeEquivalentTo(1))
	})

	It("assumes the role again when the old key's session is refused", func() {
		sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, n, _ := strings.Cut(r.Header.Get("Authorization"), "AKID")
			grantRole(w, "AKID"+n[:1], "secret-"+n[:1])
		}))
		DeferCleanup(sts.Close)
		stack := start("credentialsSecretRef: {name: aws}\nroleARN: arn:aws:iam::444455556666:role/bedrock", map[string]string{"AWS_ENDPOINT_URL_STS": sts.URL})
		mountKeys(dir, "aws", "AKID2", "secret-2")
		served(stack, messagesPath, ask("claude-opus-4-7", "hi", ""))
		Expect(stack.Sent().AccessKeyID).To(Equal("AKID2"))
	})

	It("signs with a corrected secret key, under the same access key id", func() {
		mount(dir, "typo/AWS_ACCESS_KEY_ID", bedrocksim.AccessKeyID)
		mount(dir, "typo/AWS_SECRET_ACCESS_KEY", "mistyped")
		stack := Start(Setup{Gateway: "credentialsSecretRef: {name: typo}", Options: gateway.Options{SecretsDir: dir}})
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(500))
		mount(dir, "typo/AWS_SECRET_ACCESS_KEY", bedrocksim.SecretAccessKey)
		served(stack, messagesPath, ask("claude-opus-4-7", "hi", ""))
	})

	It("replaces an API key that is rotated while its call is under way", func() {
		mount(dir, "bearer/AWS_BEARER_TOKEN_BEDROCK", "key-1")
		stack := Start(Setup{
			Gateway: "apiKeySecretRef: {name: bearer}", Simulator: account, Options: gateway.Options{SecretsDir: dir},
			Upstream: func(simulator http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					defer GinkgoRecover()
					mount(dir, "bearer/AWS_BEARER_TOKEN_BEDROCK", "key-2")
					simulator.ServeHTTP(w, r)
				})
			},
		})
		served(stack, messagesPath, ask("claude-opus-4-7", "hi", ""))
		Expect(stack.Simulator.Requests()).To(HaveLen(2))
		Expect(stack.Sent().APIKey).To(Equal("key-2"))
	})
})

// grantRole answers as STS does to AssumeRole.
func grantRole(w http.ResponseWriter, id, secret string) {
	fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>%s</SecretAccessKey>`+
		`<SessionToken></SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`,
		id, secret, time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
}
