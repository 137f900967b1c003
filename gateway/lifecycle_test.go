package gateway_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/net/http2"

	"github.com/outcrop-dev/outcrop/gateway"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("A running gateway", func() {
	It("swaps its policy under an open stream, which ends whole", func(ctx SpecContext) {
		stack := Start(Setup{})
		open := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "SIM_deltas_20_delayms_20_END", streamed))
		stack.Apply("", Route("other", `models: [other], targets: [{model: us.anthropic.claude-opus-4-7}]`))
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(404))
		Expect(ReadReply(open).Body).To(ContainSubstring("event: message_stop"))
	})

	It("keeps the last good policy, and says so, until a good one arrives", func() {
		stack := Start(Setup{})
		serving := stack.Admin("/policy").Get("snapshot")
		Expect(stack.Gateway.Load(stack.Snapshot[:len(stack.Snapshot)/2])).NotTo(Succeed())
		Expect(stack.Post(messagesPath, ask("claude-opus-4-7", "hi", "")).Status).To(Equal(200))
		Expect(stack.Admin("/readyz").Status).To(Equal(200))
		Expect(stack.Admin("/policy").Get("snapshot")).To(Equal(serving))
		Expect(stack.Admin("/policy").Get("error")).To(ContainSubstring("damaged"))
		Expect(stack.Admin("/metrics").Body).To(ContainSubstring("outcrop_policy_stale 1"))

		stack.Apply("")
		Expect(stack.Admin("/policy").Get("error")).To(BeEmpty())
	})

	It("logs and counts each request, without its prompt or key", func() {
		stack := Start(Setup{})
		stack.Post(messagesPath, ask("claude-opus-4-7", "a private prompt", legacyThinking+streamed))
		Eventually(stack.Log.Contents).Should(ContainSubstring(`"changes":"thinking=adaptive, effort=medium, display=summarized"`))
		Expect(strings.Count(string(stack.Log.Contents()), `"msg":"request"`)).To(Equal(1))
		Expect(stack.Log.Contents()).To(And(MatchRegexp(`"output_tokens":[1-9]`), Not(ContainSubstring("private")), Not(ContainSubstring(Key))))
		Expect(stack.Admin("/metrics").Body).To(And(
			ContainSubstring(`outcrop_requests_total{api="messages",client="default/tester",code="200",route="default/all",target="us.*"} 1`),
			ContainSubstring(`outcrop_changes_total{route="default/all",rule="thinking"} 1`)))
	})

	It("gives one HTTP/2 request only a part of what its connection may buffer", func() {
		connection, err := net.Dial("tcp", strings.TrimPrefix(Start(Setup{}).URL, "http://"))
		Expect(err).NotTo(HaveOccurred())
		defer connection.Close()
		Expect(io.WriteString(connection, http2.ClientPreface)).Error().NotTo(HaveOccurred())
		framer := http2.NewFramer(connection, connection)
		Expect(framer.WriteSettings()).To(Succeed())
		frame, err := framer.ReadFrame()
		Expect(err).NotTo(HaveOccurred())
		for id, limit := range map[http2.SettingID]int{
			http2.SettingMaxConcurrentStreams: 250, http2.SettingInitialWindowSize: 256 << 10, http2.SettingMaxFrameSize: 16 << 10,
		} {
			value, _ := frame.(*http2.SettingsFrame).Value(id)
			Expect(value).To(BeEquivalentTo(limit), id.String())
		}
	})

	It("serves the next request on a connection that a stream kept alive into the drain, and then closes it", func(ctx SpecContext) {
		stack := Start(Setup{Options: gateway.Options{ShutdownDelay: time.Second}})
		open := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "SIM_deltas_20_delayms_100_END", streamed))
		stack.Shutdown()
		Expect(ReadReply(open).Body).To(ContainSubstring("event: message_stop"))
		Expect(net.Dial("tcp", strings.TrimPrefix(stack.URL, "http://"))).Error().To(HaveOccurred())

		next := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "hi", ""))
		Expect(next.Close).To(BeTrue())
		Expect(ReadReply(next).Status).To(Equal(200))
	})

	It("fails readiness at shutdown, finishes a short stream, and ends a long one with an error event", func(ctx SpecContext) {
		stack := Start(Setup{Options: gateway.Options{DrainTimeout: 2 * time.Second}})
		short := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "SIM_deltas_5_delayms_20_END", streamed))
		long := stack.Open(ctx, http.MethodPost, messagesPath, ask("claude-opus-4-7", "SIM_deltas_1000_delayms_100_END", streamed))
		stack.Shutdown()
		Eventually(func() int { return stack.Admin("/readyz").Status }).Should(Equal(503))
		Expect(ReadReply(short).Body).To(ContainSubstring("event: message_stop"))
		Expect(ReadReply(long).Body).To(MatchRegexp(`event: error\n.*shut down.*\n\n$`))
	})
})
