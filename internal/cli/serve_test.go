package cli

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"
	"k8s.io/client-go/util/cert"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("serve --memory-limit", func() {
	const untouched = math.MaxInt64 - 1
	BeforeEach(func() { DeferCleanup(func(old int64) { debug.SetMemoryLimit(old) }, debug.SetMemoryLimit(untouched)) })

	DescribeTable("shares the limit between the runtime and requests",
		func(flag, env string, runtime, requests int) {
			GinkgoT().Setenv("GOMEMLIMIT", env)
			Expect(limitMemory(flag, slog.New(slog.DiscardHandler))).To(BeEquivalentTo(requests))
			Expect(debug.SetMemoryLimit(-1)).To(BeNumerically("~", runtime, 100))
		},
		Entry(nil, "512Mi", "", 456340275, 232<<20),
		Entry(nil, "1G", "", 850_000_000, 474834176),
		Entry(nil, "512Mi", "300MiB", untouched, 232<<20),
	)

	It("refuses what is no usable amount", func() {
		for _, flag := range []string{"512MB", "512m", "512", "0", "-1Gi", "1e30"} {
			Expect(limitMemory(flag, slog.New(slog.DiscardHandler))).Error().To(MatchError(ContainSubstring("such as 512Mi")), flag)
		}
	})
})

var _ = Describe("The binary in a pod", Ordered, ContinueOnFailure, func() {
	var (
		binary, traffic, admin string
		stack                  *gatewaytest.Stack
		process                *gexec.Session
	)
	BeforeAll(func() {
		var err error
		// As "make build" does. With the race detector's cgo, every dependency would be compiled a third time.
		binary, err = gexec.BuildWithEnvironment("github.com/outcrop-dev/outcrop/cmd/outcrop", []string{"CGO_ENABLED=0"})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(gexec.CleanupBuildArtifacts)
	})

	// start serves a mounted snapshot, beside an API server that is down.
	start := func(args ...string) {
		GinkgoHelper()
		stack = gatewaytest.Start(gatewaytest.Setup{Upstream: func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if !strings.Contains(r.URL.Path, "haiku") {
					simulator.ServeHTTP(w, r)
					return
				}
				_, _ = io.Copy(io.Discard, r.Body) // net/http sees a caller leave only after its body
				<-r.Context().Done()
			})
		}})
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
		DeferCleanup(api.Close)
		dir := GinkgoT().TempDir()
		Expect(os.WriteFile(dir+"/snapshot", stack.Snapshot, 0o600)).To(Succeed())
		Expect(os.WriteFile(dir+"/kubeconfig", fmt.Appendf(nil,
			`{clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}], current-context: c}`, api.URL), 0o600)).To(Succeed())
		command := exec.Command(binary, append([]string{"serve", "--snapshot-configmap", "default/main-gateway",
			"--snapshot-file", dir + "/snapshot", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"}, args...)...)
		command.Env = []string{"HOME=" + dir, "KUBECONFIG=" + dir + "/kubeconfig", "AWS_EC2_METADATA_DISABLED=true",
			"AWS_ACCESS_KEY_ID=" + bedrocksim.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + bedrocksim.SecretAccessKey}
		var err error
		process, err = gexec.Start(command, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { process.Kill().Wait("10s") })
		bound := regexp.MustCompile(`"listen":"([^"]+)","admin_listen":"([^"]+)"`)
		Eventually(process.Err.Contents).Should(MatchRegexp(bound.String()))
		addresses := bound.FindStringSubmatch(string(process.Err.Contents()))
		traffic, admin = addresses[1], "http://"+addresses[2]
		Eventually(http.Get).WithArguments(admin + "/readyz").Should(HaveHTTPStatus(http.StatusOK))
	}
	post := func(transport *http.Transport, url, body string) (*http.Response, error) {
		request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + gatewaytest.Key}}
		return transport.RoundTrip(request)
	}
	const (
		opus     = "claude-opus-4-7"
		silent   = "claude-haiku-4-5"
		messages = `{"model":%q,"max_tokens":32000,"stream":%t,"messages":[{"role":"user","content":%q}]}`
	)

	It("on SIGTERM fails readiness, serves on, finishes streams, and ends the rest with an error, in HTTP/1.1 and h2c", func() {
		start("--drain-timeout", "2s")
		// One outlasts the shutdown delay, and the other the drain too.
		const finishing, endless = "SIM_deltas_6_delayms_1000_END", "SIM_deltas_1000_delayms_100_END"
		h1, h2c := &http.Transport{}, &http.Transport{Protocols: new(http.Protocols)}
		h2c.Protocols.SetUnencryptedHTTP2(true)
		var checks []func()
		for _, transport := range []*http.Transport{h1, h2c} {
			unary := make(chan *http.Response, 1)
			go func() {
				defer GinkgoRecover()
				response, err := post(transport, "http://"+traffic+"/v1/messages", fmt.Sprintf(messages, silent, false, "hi"))
				Expect(err).NotTo(HaveOccurred())
				unary <- response
			}()
			checks = append(checks, func() {
				Eventually(unary).Should(Receive(And(HaveHTTPStatus(http.StatusServiceUnavailable),
					HaveHTTPHeaderWithValue("X-Should-Retry", "true"), HaveHTTPBody(ContainSubstring("shut down")))))
			})
			for _, api := range []struct{ path, body, end, failure string }{
				{"/v1/messages", fmt.Sprintf(messages, opus, true, "PROMPT"), "message_stop", "event: error"},
				{"/v1/chat/completions", fmt.Sprintf(messages, opus, true, "PROMPT"), "[DONE]", `data: {"error"`},
				{"/v1/responses", `{"model":"` + opus + `","stream":true,"input":"PROMPT"}`, "response.completed", "response.failed"},
				{"/model/" + opus + "/converse-stream", `{"messages":[{"role":"user","content":[{"text":"PROMPT"}]}]}`, "messageStop", "serviceUnavailableException"},
				{"/model/" + opus + "/invoke-with-response-stream", `{"anthropic_version":"bedrock-2023-05-31","max_tokens":32000,"messages":[{"role":"user","content":"PROMPT"}]}`,
					"eyJ0eXBlIjoibWVzc2FnZV9zdG9w", "serviceUnavailableException"}, // {"type":"message_stop
			} {
				for prompt, outcome := range map[string]OmegaMatcher{
					finishing: And(ContainSubstring(api.end), Not(ContainSubstring(api.failure))),
					endless:   And(ContainSubstring(api.failure), ContainSubstring("shut down"), Not(ContainSubstring(api.end))),
				} {
					body := make(chan string, 1)
					go func() {
						defer GinkgoRecover()
						response, err := post(transport, "http://"+traffic+api.path, strings.Replace(api.body, "PROMPT", prompt, 1))
						Expect(err).NotTo(HaveOccurred())
						body <- gatewaytest.ReadReply(response).Body
					}()
					checks = append(checks, func() { Eventually(body).Should(Receive(outcome), api.path) })
				}
			}
		}
		Eventually(func() int { return len(stack.Simulator.Requests()) }).Should(Equal(20))

		process.Terminate()
		Eventually(http.Get).WithArguments(admin + "/readyz").Should(HaveHTTPStatus(http.StatusServiceUnavailable))
		Expect(http.Get(admin + "/healthz")).To(HaveHTTPStatus(http.StatusOK))
		for _, transport := range []*http.Transport{h1, h2c, h1, h2c} {
			response, err := post(transport, "http://"+traffic+"/v1/messages", fmt.Sprintf(messages, opus, false, "hi"))
			Expect(response, err).To(And(HaveHTTPStatus(http.StatusOK), HaveHTTPBody(ContainSubstring("end_turn"))))
			Expect(response.Close || response.ProtoMajor == 2).To(BeTrue(), "the caller must be told to reconnect")
		}
		for _, check := range checks {
			check()
		}
		Eventually(process).Should(gexec.Exit(0))
	})

	It("serves TLS with HTTP/2, takes up a renewed certificate, and keeps it through a bad one", func() {
		dir := GinkgoT().TempDir()
		// project swaps a Secret's volume as the kubelet does.
		project := func(chain, key []byte) {
			GinkgoHelper()
			old, _ := os.Readlink(dir + "/..data") // absent the first time
			data, err := os.MkdirTemp(dir, "..version")
			Expect(err).NotTo(HaveOccurred())
			Expect(os.WriteFile(data+"/tls.crt", chain, 0o600)).To(Succeed())
			Expect(os.WriteFile(data+"/tls.key", key, 0o600)).To(Succeed())
			Expect(os.Symlink(data, dir+"/..data_tmp")).To(Succeed())
			Expect(os.Rename(dir+"/..data_tmp", dir+"/..data")).To(Succeed())
			Expect(os.RemoveAll(old)).To(Succeed())
		}
		issue := func() (chain, key []byte) {
			chain, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
			Expect(err).NotTo(HaveOccurred())
			return chain, key
		}
		callTrusting := func(chain []byte) (*http.Response, error) {
			roots := x509.NewCertPool()
			roots.AppendCertsFromPEM(chain)
			transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
			return post(transport, "https://"+traffic+"/v1/messages", fmt.Sprintf(messages, opus, true, "hi"))
		}
		beServed := And(HaveField("Proto", "HTTP/2.0"), HaveHTTPBody(ContainSubstring("message_stop")))

		first, firstKey := issue()
		project(first, firstKey)
		for _, name := range []string{"tls.crt", "tls.key"} {
			Expect(os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name))).To(Succeed())
		}
		start("--tls-cert-file", dir+"/tls.crt", "--tls-key-file", dir+"/tls.key")
		Expect(callTrusting(first)).To(beServed)
		Expect(post(&http.Transport{}, "http://"+traffic+"/v1/messages", "")).To(HaveHTTPBody(ContainSubstring("HTTPS server")))

		second, secondKey := issue()
		project(second, secondKey)
		Eventually(callTrusting).WithArguments(second).Should(beServed)

		third, thirdKey := issue()
		project(third, firstKey)
		Eventually(process.Err).Should(gbytes.Say("private key does not match"))
		Expect(callTrusting(second)).To(beServed)

		project(third, thirdKey)
		Eventually(callTrusting).WithArguments(third).Should(beServed)
	})

	// serveFiles serves a folder, with its log going to a pipe, and has read that as far as the addresses.
	serveFiles := func() (folder string, pipe *os.File, log *bufio.Reader, command *exec.Cmd) {
		GinkgoHelper()
		folder = GinkgoT().TempDir()
		Expect(os.WriteFile(folder+"/gateway.yaml", []byte(
			"{apiVersion: outcrop.dev/v1alpha1, kind: ModelGateway, metadata: {name: main}, spec: {region: us-east-1}}"), 0o600)).To(Succeed())
		Expect(os.WriteFile(folder+"/key.yaml", []byte(gatewaytest.ClientKey("tester", gatewaytest.Key, "")), 0o600)).To(Succeed())
		command = exec.Command(binary, "serve", "-f", folder, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0")
		command.Env = []string{"HOME=" + folder, "AWS_EC2_METADATA_DISABLED=true",
			"AWS_ACCESS_KEY_ID=" + bedrocksim.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + bedrocksim.SecretAccessKey}
		pipe, stderr, err := os.Pipe()
		Expect(err).NotTo(HaveOccurred())
		command.Stderr = stderr
		Expect(command.Start()).To(Succeed())
		DeferCleanup(func() { _, _ = command.Process.Kill(), pipe.Close() })
		Expect(stderr.Close()).To(Succeed())
		log = bufio.NewReader(pipe)
		for admin = ""; admin == ""; {
			line, err := log.ReadString('\n')
			Expect(err).NotTo(HaveOccurred())
			traffic, admin = gjson.Get(line, "listen").Str, gjson.Get(line, "admin_listen").Str
		}
		return folder, pipe, log, command
	}
	client := &http.Client{Timeout: time.Minute}
	listModels := func() int {
		GinkgoHelper()
		request, err := http.NewRequest(http.MethodGet, "http://"+traffic+"/v1/models", nil)
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("X-Api-Key", gatewaytest.Key)
		response, err := client.Do(request)
		Expect(err).NotTo(HaveOccurred())
		return gatewaytest.ReadReply(response).Status
	}
	const overPipeSize = 400

	DescribeTable("serves, takes edits and exits when its log", func(closed bool, dropped string) {
		folder, pipe, _, command := serveFiles()
		if closed {
			Expect(pipe.Close()).To(Succeed())
		}
		for range overPipeSize {
			Expect(listModels()).To(Equal(http.StatusOK))
		}
		Expect(os.Remove(folder + "/key.yaml")).To(Succeed())
		Eventually(listModels).Should(Equal(http.StatusUnauthorized))
		Expect(client.Get("http://" + admin + "/metrics")).To(HaveHTTPBody(MatchRegexp(`\noutcrop_log_lines_dropped_total ` + dropped)))
		Expect(command.Process.Signal(syscall.SIGTERM)).To(Succeed())
		exited := make(chan error, 1)
		go func() { exited <- command.Wait() }()
		Eventually(exited).Should(Receive(Succeed()))
	}, Entry("is not read", false, "0"), Entry("is closed", true, "[1-9]"))

	It("writes the lines that wait before it exits", func() {
		_, _, log, command := serveFiles()
		for range overPipeSize {
			listModels()
		}
		// A line that has just been written shows the gateway that the log is still read.
		first := make([]byte, 16<<10)
		Expect(io.ReadFull(log, first)).To(Equal(len(first)))
		Expect(command.Process.Signal(syscall.SIGTERM)).To(Succeed())
		Eventually(func() error {
			response, err := client.Get("http://" + admin + "/healthz")
			if err == nil {
				_ = response.Body.Close()
			}
			return err
		}).Should(HaveOccurred(), "the drain must end first")
		rest, err := io.ReadAll(log)
		Expect(err).NotTo(HaveOccurred())
		Expect(strings.Count(string(first)+string(rest), `"msg":"request"`)).To(Equal(overPipeSize))
		Expect(command.Wait()).To(Succeed())
	})

	DescribeTable("does not fall back to plain HTTP", func(ctx SpecContext, line, message string) {
		Expect(execute(ctx, io.Discard, io.Discard, strings.Fields("serve -f a "+line)...)).To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "--tls-cert-file a", "missing [tls-key-file]"),
		Entry(nil, "--tls-cert-file absent.crt --tls-key-file b", "absent.crt: no such file"),
	)
})
