package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A pooled connection", func() {
	var calls atomic.Int32
	BeforeEach(func() { calls.Store(0) })
	// onReuse serves the first request of each connection, and meets later ones with a conduct.
	onReuse := func(c conduct) func(http.Handler) http.Handler {
		var seen sync.Map
		return func(simulator http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				calls.Add(1)
				if _, reused := seen.LoadOrStore(r.RemoteAddr, true); reused {
					_, _ = io.Copy(io.Discard, r.Body)
					c(w, r, simulator)
					return
				}
				simulator.ServeHTTP(w, r)
			})
		}
	}
	// untilReused asks until a call has met the conduct, since a connection may return to the pool after its reply.
	untilReused := func(stack *Stack, simulator *bedrocksim.Simulator, body string) (last Reply) {
		Eventually(func() int {
			last = stack.Post(messagesPath, body)
			return int(calls.Load()) - len(simulator.Requests())
		}, "30s").Should(Equal(1))
		return last
	}
	overHTTP2 := func(c conduct) (*Stack, *httptest.Server) {
		dir := GinkgoT().TempDir()
		stack := Start(Setup{Options: gateway.Options{SecretsDir: dir}})
		server, bundle := serveTLS(onReuse(c)(stack.Simulator))
		mount(dir, "ca/ca.crt", bundle)
		spec := fmt.Sprintf("region: us-east-1, endpoints: {runtime: %q}, caBundleSecretRef: {name: ca}", server.URL)
		Expect(stack.Gateway.Load(snapshotWith(spec, server.URL))).To(Succeed())
		return stack, server
	}

	DescribeTable("that dies before any answer is replaced, on a route with one target", func(prompt, extra string) {
		stack := Start(Setup{Upstream: onReuse(dropping)})
		Expect(untilReused(stack, stack.Simulator, ask("claude-opus-4-7", prompt, extra)).Status).To(Equal(200))
		Expect(string(stack.Sent().Body)).To(ContainSubstring(prompt))
	}, Entry("unary", "hi", ""), Entry("a stream with a large body", strings.Repeat("word ", 5000), streamed))

	It("that dies under HTTP/2 is replaced too", func() {
		var server atomic.Pointer[httptest.Server]
		stack, started := overHTTP2(func(http.ResponseWriter, *http.Request, http.Handler) { server.Load().CloseClientConnections() })
		server.Store(started)
		Expect(untilReused(stack, stack.Simulator, ask(sonnet46, "hi", "")).Status).To(Equal(200))
	})

	It("on which the server resets one request does not repeat it", func() {
		stack, _ := overHTTP2(dropping)
		Expect(untilReused(stack, stack.Simulator, ask(sonnet46, "hi", "")).Status).To(Equal(503))
	})

	It("that dies after the answer has begun does not repeat the call", func() {
		stack := Start(Setup{Upstream: onReuse(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprint(connection, "HTTP/1.1 200")
				connection.Close()
			}
		})})
		Expect(untilReused(stack, stack.Simulator, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(503))
	})

	It("is not blamed when a new connection dies", func() {
		all := regionsWhere(dropping)
		Expect(Start(all.setup("{}", "")).Post(messagesPath, ask(sonnet46, "hi", "")).Status).To(Equal(503))
		Expect(all.take()).To(HaveLen(1))
	})
})
