package gateway_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/outcrop-dev/outcrop/gateway"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// endless is a stream that stays open after its first content.
const endless = "SIM_fault_stall_END\n"

const mib = 1 << 20

func padded(prompt string, size int, extra string) string {
	return ask("claude-opus-4-7", prompt+strings.Repeat("x", size), extra)
}

var _ = Describe("Request memory", func() {
	// holding keeps requests waiting upstream until the returned function is called.
	holding := func(limit int64) (*Stack, *atomic.Int32, func()) {
		var waiting atomic.Int32
		gate := make(chan struct{})
		stack := Start(Setup{Options: gateway.Options{RequestMemory: limit}, Upstream: func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				waiting.Add(1)
				<-gate
				fmt.Fprint(w, `{"content":[]}`)
			})
		}})
		release := sync.OnceFunc(func() { close(gate) })
		DeferCleanup(release)
		return stack, &waiting, release
	}

	It("takes a history of 12 MiB", func() {
		stack, _, release := holding(256 * mib)
		release()
		Expect(stack.Post(messagesPath, padded("", 12*mib, "")).Status).To(Equal(200))
	})

	It("sheds what does not fit with a retryable error, and takes it again afterwards", func() {
		stack, waiting, release := holding(8 * mib)
		var first sync.WaitGroup
		first.Go(func() {
			defer GinkgoRecover()
			Expect(stack.Post(messagesPath, padded("", 2*mib, "")).Status).To(Equal(200))
		})
		Eventually(waiting.Load, "20s").Should(BeEquivalentTo(1))

		shed := stack.Post(messagesPath, padded("", 2*mib, ""))
		Expect(shed.Status).To(Equal(503))
		Expect(shed.Get("error.type")).To(Equal("overloaded_error"))
		Expect(shed.Header).To(And(HaveKeyWithValue("Retry-After", []string{"1"}), HaveKeyWithValue("X-Should-Retry", []string{"true"})))
		By("charging a small body for its many values")
		Expect(stack.Post(messagesPath, padded("", 0, `,"x":[`+strings.Repeat("0,", 10_000)+"0]")).Status).To(Equal(503))
		By("charging a body of unstated length as it arrives")
		request, err := http.NewRequest(http.MethodPost, stack.URL+messagesPath, io.MultiReader(strings.NewReader(padded("", 2*mib, ""))))
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("X-Api-Key", Key)
		Expect(http.DefaultClient.Do(request)).To(HaveHTTPStatus(503))

		release()
		first.Wait()
		Eventually(func() int { return stack.Post(messagesPath, padded("", 2*mib, "")).Status }).Should(Equal(200))
	})

	It("is given back once a stream's content flows", func(ctx SpecContext) {
		stack := Start(Setup{Options: gateway.Options{RequestMemory: 4 * mib}})
		for range 8 {
			Expect(stack.Open(ctx, http.MethodPost, messagesPath, padded(endless, mib/2, streamed)).StatusCode).To(Equal(200))
		}
	})
})

var _ = It("caps a key's open requests, and no other key's", func(ctx SpecContext) {
	stack := Start(Setup{Objects: []string{
		Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`), ClientKey("capped", "capped-key", "maxConcurrentRequests: 1"),
	}})
	const capped = "X-Api-Key: capped-key"
	open := stack.Open(ctx, http.MethodPost, messagesPath, padded(endless, 0, streamed), capped)
	refused := stack.Post(messagesPath, padded("hi", 1<<19, ""), capped)
	Expect(refused.Status).To(Equal(429))
	Expect(refused.Header.Get("Retry-After")).To(Equal("1"))
	Expect(stack.Post(messagesPath, padded("hi", 0, "")).Status).To(Equal(200))
	Expect(stack.Post(messagesPath+"/count_tokens", ask("claude-haiku-4-5", "hi", ""), capped).Status).To(Equal(200))

	Expect(open.Body.Close()).To(Succeed())
	Eventually(func() int { return stack.Post(messagesPath, padded("hi", 0, ""), capped).Status }).Should(Equal(200))
})

// hasty makes each deadline come a hundred times sooner.
type hasty struct{ net.Listener }

type hastyConn struct{ net.Conn }

func (l hasty) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return hastyConn{conn}, err
}

func sooner(deadline time.Time) time.Time {
	if deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(time.Until(deadline) / 100)
}

func (c hastyConn) SetWriteDeadline(t time.Time) error { return c.Conn.SetWriteDeadline(sooner(t)) }

// SetReadDeadline leaves alone the short one for headers, which a busy machine could miss.
func (c hastyConn) SetReadDeadline(t time.Time) error {
	if time.Until(t) > 15*time.Second {
		t = sooner(t)
	}
	return c.Conn.SetReadDeadline(t)
}

var _ = Describe("A slow caller", func() {
	var (
		stack *Stack
		conn  net.Conn
	)
	BeforeEach(func() {
		stack = Start(Setup{})
		traffic, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		admin, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		ctx, stop := context.WithCancel(context.Background())
		stopped := make(chan error)
		go func() { stopped <- stack.Gateway.Serve(ctx, hasty{traffic}, admin) }()
		conn, err = net.Dial("tcp", traffic.Addr().String())
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() {
			conn.Close()
			stop()
			Expect(<-stopped).To(Succeed())
		})
	})
	send := func(key string, length int, body string) {
		fmt.Fprintf(conn, "POST /v1/messages HTTP/1.1\r\nHost: gateway\r\nX-Api-Key: %s\r\nContent-Length: %d\r\n\r\n%s", key, length, body)
	}

	DescribeTable("that stops sending its body is answered and let go",
		func(key string, status int) {
			send(key, 1000, "{")
			Expect(conn.SetReadDeadline(time.Now().Add(15 * time.Second))).To(Succeed())
			reader := bufio.NewReader(conn)
			Expect(http.ReadResponse(reader, nil)).To(HaveHTTPStatus(status))
			Expect(io.ReadAll(reader)).Error().NotTo(HaveOccurred(), "the connection stayed open")
		},
		Entry("with a key", Key, 408), Entry("without one", "wrong", 401),
	)

	It("that stops reading is cut off, and its upstream call with it", func() {
		Expect(conn.(*net.TCPConn).SetReadBuffer(4096)).To(Succeed())
		body := `{"model":"claude-opus-4-7","max_tokens":128000,"stream":true,"messages":[{"role":"user","content":"SIM_deltas_100000_END"}]}`
		send(Key, len(body), body)
		Eventually(stack.Log, "30s").Should(gbytes.Say(`"error":"caller_gone"`))
	})
})

var _ = It("refuses headers over the limit", func() {
	Expect(Start(Setup{}).Get("/v1/models", "X-Padding: "+strings.Repeat("x", 80<<10)).Status).To(Equal(431))
})

var _ = It("leaves no goroutine or claim behind after aborted streams", func(ctx SpecContext) {
	stack := Start(Setup{})
	abort := func() {
		response := stack.Open(ctx, http.MethodPost, messagesPath, padded(endless, 0, streamed))
		Expect(response.Body.Close()).To(Succeed())
	}
	abort()
	idle := runtime.NumGoroutine()
	for range 200 {
		abort()
	}
	Eventually(runtime.NumGoroutine, "20s").Should(BeNumerically("<=", idle+5))
	Eventually(func() string { return stack.Admin("/metrics").Body }).Should(
		And(ContainSubstring("outcrop_open_requests 0\n"), ContainSubstring("outcrop_request_memory_bytes 0\n")))
})
