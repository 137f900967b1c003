package gateway_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const (
	fipsVariable, dualStackVariable = "AWS_USE_FIPS_ENDPOINT", "AWS_USE_DUALSTACK_ENDPOINT"
	// countedOnMantle asks about a model whose tokens only Mantle counts.
	countedOnMantle = `{"model":"` + mantleClaude + `","messages":[{"role":"user","content":"hi"}]}`
)

var _ = Describe("A backend's hosts", func() {
	// The stack is only for its clean AWS environment. These specs send nothing.
	BeforeEach(func() { Start(Setup{}) })
	origin := func(spec, path, body string) (string, error) {
		dry, err := gateway.NewDryRun(snapshotWith(spec, "http://stated.test"))
		if err != nil {
			return "", err
		}
		rendering, err := dry.Render(httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		if err != nil {
			return "", err
		}
		parsed, err := url.Parse(rendering.URL)
		Expect(err).NotTo(HaveOccurred())
		return parsed.Scheme + "://" + parsed.Host, nil
	}
	runtimeOf := func(spec string) (string, error) { return origin(spec, messagesPath, ask(sonnet46, "hi", "")) }
	mantleOf := func(spec string) (string, error) { return origin(spec, chatRoute, askChat(mantleGPT, "hi", "")) }
	setenv := func(pairs ...string) {
		for i := 0; i < len(pairs); i += 2 {
			GinkgoT().Setenv(pairs[i], pairs[i+1])
		}
	}

	DescribeTable("follow the AWS settings", func(spec, want string, env ...string) {
		setenv(env...)
		Expect(runtimeOf("region: us-east-1" + spec)).To(Equal(want))
	},
		Entry("by default", "", "https://bedrock-runtime.us-east-1.amazonaws.com"),
		Entry("FIPS in the environment", "", "https://bedrock-runtime-fips.us-east-1.amazonaws.com", fipsVariable, "TRUE"),
		Entry("FIPS in the spec, whatever the environment says", ", fips: true", "https://bedrock-runtime-fips.us-east-1.amazonaws.com", fipsVariable, "false"),
		Entry("dual stack", "", "https://bedrock-runtime.us-east-1.api.aws", dualStackVariable, "true"),
		Entry("both", ", fips: true", "https://bedrock-runtime-fips.us-east-1.api.aws", dualStackVariable, "true"),
		Entry("one URL for all services", "", "http://all.test", "AWS_ENDPOINT_URL", "http://all.test/"),
		Entry("the service's URL before that", "", "http://own.test", "AWS_ENDPOINT_URL", "http://all.test", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "http://own.test"),
		Entry("a stated endpoint before that", `, endpoints: {runtime: "http://stated.test"}`, "http://stated.test", "AWS_ENDPOINT_URL", "http://all.test"),
		Entry("told to ignore that URL", "", "https://bedrock-runtime.us-east-1.amazonaws.com",
			"AWS_ENDPOINT_URL", "http://all.test", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true"),
	)

	It("are found in a dry run whatever AWS profile its user has chosen", func() {
		setenv("AWS_PROFILE", "missing")
		Expect(runtimeOf("region: us-east-1")).To(Equal("https://bedrock-runtime.us-east-1.amazonaws.com"))
	})

	It("include Mantle in the URL for all services", func() {
		Expect(mantleOf("region: us-east-1")).To(Equal("https://bedrock-mantle.us-east-1.api.aws"))
		setenv("AWS_ENDPOINT_URL", "http://all.test")
		Expect(mantleOf("region: us-east-1")).To(Equal("http://all.test"))
	})

	DescribeTable("leave out Mantle's public one", func(spec, why string, env ...string) {
		setenv(env...)
		Expect(mantleOf("region: us-east-1" + spec)).Error().To(MatchError(ContainSubstring(why)))
		Expect(origin("region: us-east-1"+spec, messagesPath+"/count_tokens", countedOnMantle)).Error().To(MatchError(ContainSubstring("no counter")))
	},
		Entry("under FIPS", ", fips: true", "FIPS"),
		Entry("under FIPS from the environment", "", "FIPS", fipsVariable, "true"),
		Entry("under FIPS, even if it is stated", `, endpoints: {mantle: "https://bedrock-mantle.us-east-1.api.aws"}`, "FIPS", fipsVariable, "true"),
		Entry("with a CA bundle that was allowed only for another", `, caBundleSecretRef: {name: ca}, endpoints: {runtime: "http://stated.test"}`, "CA bundle"),
	)

	It("are never an ordinary one of Bedrock's under FIPS", func() {
		setenv(fipsVariable, "true", "AWS_ENDPOINT_URL", "https://Bedrock-Runtime.us-east-1.amazonaws.com:443/")
		Expect(runtimeOf("region: us-east-1")).Error().To(MatchError(ContainSubstring("not a FIPS endpoint")))
		const private = "https://vpce-0a1b-c2d3.bedrock-runtime-fips.us-east-1.vpce.amazonaws.com"
		Expect(runtimeOf(`region: us-east-1, endpoints: {runtime: "` + private + `"}`)).To(Equal(private))
	})

	DescribeTable("are accepted as endpoints, with no consent, in every partition", func(region string) {
		mantle, err := mantleOf("region: " + region)
		Expect(err).NotTo(HaveOccurred())
		for _, fips := range []string{"false", "true"} {
			for _, dualStack := range []string{"false", "true"} {
				setenv(fipsVariable, fips, dualStackVariable, dualStack)
				runtime, err := runtimeOf("region: " + region)
				Expect(err).NotTo(HaveOccurred())
				snapshotWith(fmt.Sprintf("region: %s, endpoints: {runtime: %q, mantle: %q}", region, runtime, mantle))
			}
		}
	},
		Entry(nil, "eu-central-1"), Entry(nil, "us-gov-west-1"), Entry(nil, "cn-north-1"), Entry(nil, "eusc-de-east-1"),
		Entry(nil, "us-iso-east-1"), Entry(nil, "us-isob-east-1"), Entry(nil, "eu-isoe-west-1"), Entry(nil, "us-isof-south-1"),
	)
})

var _ = Describe("A backend's egress", func() {
	var (
		dir   string
		stack *Stack
	)
	BeforeEach(func() {
		dir = GinkgoT().TempDir()
		stack = Start(Setup{Options: gateway.Options{SecretsDir: dir}})
		stack.Gateway.DialWith(dialOnlyLoopback)
	})
	status := func() int { return stack.Post(messagesPath, ask(sonnet46, "hi", "")).Status }

	It("trusts AWS_CA_BUNDLE", func() {
		server, bundle := serveTLS(stack.Simulator)
		at := func(region string) []byte {
			return snapshotWith(fmt.Sprintf("region: %s, endpoints: {runtime: %q}", region, server.URL), server.URL)
		}
		Expect(stack.Gateway.Load(at(east))).To(Succeed())
		Expect(status()).To(Equal(503))
		GinkgoT().Setenv("AWS_CA_BUNDLE", mount(dir, "bundle.pem", bundle))
		Expect(stack.Gateway.Load(at(west))).To(Succeed())
		Expect(status()).To(Equal(200))
	})

	It("trusts what the bundle's Secret holds now, and nothing else", func() {
		server, bundle := serveTLS(stack.Simulator)
		_, other := serveTLS(stack.Simulator)
		GinkgoT().Setenv("AWS_CA_BUNDLE", mount(dir, "bundle.pem", bundle))
		mount(dir, "ca/ca.crt", "not a certificate")
		spec := fmt.Sprintf("region: us-east-1, endpoints: {runtime: %q}, caBundleSecretRef: {name: ca}", server.URL)
		Expect(stack.Gateway.Load(snapshotWith(spec, server.URL))).To(Succeed())
		Expect(status()).To(Equal(500))
		Expect(stack.Admin("/policy").Get("secretError")).To(Equal(`the default backend: cannot read Secret "ca": ca.crt holds no PEM certificate`))

		mount(dir, "ca/ca.crt", "\ufeff"+strings.ReplaceAll(bundle, "\n", "\r\n"))
		Expect(status()).To(Equal(200))
		mount(dir, "ca/ca.crt", other)
		Expect(status()).To(Equal(503))
	})

	It("takes Bedrock's and STS's calls through the proxy, to their FIPS hosts, and none to Mantle", func() {
		const sts, runtime = "sts-fips.us-east-1.amazonaws.com", "bedrock-runtime-fips.us-east-1.amazonaws.com"
		server, bundle := serveTLS(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Host == sts {
				grantRole(w, bedrocksim.AccessKeyID, bedrocksim.SecretAccessKey)
				return
			}
			stack.Simulator.ServeHTTP(w, r)
		}), sts, runtime)
		mount(dir, "ca/ca.crt", bundle)
		proxy := startTunnel(server)
		Expect(stack.Gateway.Load(snapshotWith(fmt.Sprintf(
			`region: us-east-1, fips: true, proxy: %q, caBundleSecretRef: {name: ca}, roleARN: "arn:aws:iam::444455556666:role/bedrock"`, proxy.url,
		), proxy.url))).To(Succeed())

		Expect(status()).To(Equal(200))
		Expect(stack.Post(messagesPath+"/count_tokens", countedOnMantle).Status).To(Equal(501))
		Expect(stack.Post(chatRoute, askChat(mantleGPT, "hi", ""))).To(And(HaveField("Status", 500), HaveField("Body", ContainSubstring("FIPS"))))
		Expect(proxy.hosts()).To(Equal([]string{sts + ":443", runtime + ":443"}))
	})

	It("asks the Pod Identity agent directly, and not through the proxy", func() {
		agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"AccessKeyId":%q,"SecretAccessKey":%q}`, bedrocksim.AccessKeyID, bedrocksim.SecretAccessKey)
		}))
		DeferCleanup(agent.Close)
		GinkgoT().Setenv("AWS_ACCESS_KEY_ID", "")
		GinkgoT().Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", agent.URL)
		const runtime = "bedrock-runtime.us-east-1.amazonaws.com"
		server, bundle := serveTLS(stack.Simulator, runtime)
		mount(dir, "ca/ca.crt", bundle)
		proxy := startTunnel(server)
		Expect(stack.Gateway.Load(snapshotWith(fmt.Sprintf("region: us-east-1, proxy: %q, caBundleSecretRef: {name: ca}", proxy.url), proxy.url))).To(Succeed())
		Expect(status()).To(Equal(200))
		Expect(proxy.hosts()).To(Equal([]string{runtime + ":443"}))
	})
})
