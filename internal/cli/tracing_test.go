package cli

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

var _ = Describe("serve's tracing", func() {
	var (
		args    []string
		exports chan *collector.ExportTraceServiceRequest
	)
	BeforeEach(func() {
		file := filepath.Join(GinkgoT().TempDir(), "policy.yaml")
		const policy = `{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1, allowAnonymous: true}}`
		Expect(os.WriteFile(file, []byte(policy), 0o600)).To(Succeed())
		args = []string{"serve", "-f", file, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"}

		exports = make(chan *collector.ExportTraceServiceRequest, 10)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			defer GinkgoRecover()
			Expect(r.URL.Path).To(Equal("/v1/traces"))
			body, err := io.ReadAll(r.Body)
			Expect(err).NotTo(HaveOccurred())
			export := &collector.ExportTraceServiceRequest{}
			Expect(proto.Unmarshal(body, export)).To(Succeed())
			exports <- export
		}))
		DeferCleanup(server.Close)
		for _, variable := range os.Environ() {
			if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
				GinkgoT().Setenv(name, "")
			}
		}
		GinkgoT().Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL)
		GinkgoT().Setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000") // so only the flush at shutdown sends
	})

	// serveOne names a model that has no route, and is not UTF-8.
	serveOne := func() {
		ctx, stop := context.WithCancel(context.Background())
		defer stop()
		log, done := gbytes.NewBuffer(), make(chan error, 1)
		go func() { done <- execute(ctx, io.Discard, log, args...) }()
		bound := regexp.MustCompile(`"listen":"([^"]+)"`)
		Eventually(log.Contents).Should(MatchRegexp(bound.String()))
		Expect(http.Post("http://"+string(bound.FindSubmatch(log.Contents())[1])+"/model/a%ffb/converse", "application/json",
			strings.NewReader(`{"messages":[]}`))).To(And(HaveHTTPStatus(http.StatusNotFound), HaveHTTPBody(Not(BeEmpty()))))
		stop()
		Eventually(done).Should(Receive(Succeed()))
	}

	It("flushes spans to the collector at shutdown, whatever bytes a caller sent", func() {
		GinkgoT().Setenv("OTEL_SERVICE_NAME", "eu-gateway")
		serveOne()
		var export *collector.ExportTraceServiceRequest
		Expect(exports).To(Receive(&export))
		Expect(export.ResourceSpans[0].Resource.Attributes).To(ContainElement(
			And(HaveField("Key", "service.name"), HaveField("Value.GetStringValue()", "eu-gateway"))))
		Expect(export.ResourceSpans[0].ScopeSpans[0].Spans).To(ConsistOf(And(HaveField("Name", "POST converse"),
			HaveField("Attributes", ContainElement(HaveField("Value.GetStringValue()", "a\uFFFDb"))))))
	})

	DescribeTable("sends nothing when told not to", func(name, value string) {
		GinkgoT().Setenv(name, value)
		serveOne()
		Expect(exports).To(BeEmpty())
	}, Entry(nil, "OTEL_SDK_DISABLED", "true"), Entry(nil, "OTEL_TRACES_EXPORTER", "none"), Entry(nil, "OTEL_TRACES_SAMPLER", "always_off"))

	It("is off without an endpoint", func(ctx SpecContext) {
		GinkgoT().Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
		provider, _, err := startTracing(ctx, nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(provider).To(BeNil())
	})

	DescribeTable("refuses a setting that would lose every span", func(ctx SpecContext, name, value string) {
		GinkgoT().Setenv(name, value)
		Expect(execute(ctx, io.Discard, io.Discard, args...)).To(MatchError(ContainSubstring(name)))
	}, Entry(nil, "OTEL_EXPORTER_OTLP_ENDPOINT", "no-scheme"), Entry(nil, "OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"))
})
