package gateway_test

import (
	"bufio"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/outcrop-dev/outcrop/gateway"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// defaultBudget is that of a pod with 512Mi.
const defaultBudget = 232 * mib

var claimedMetric = regexp.MustCompile(`\noutcrop_request_memory_bytes (.*)\n`)

// claimed polls what a stack's requests have claimed.
func claimed(stack *Stack) func() float64 {
	return func() float64 {
		return must(strconv.ParseFloat(claimedMetric.FindStringSubmatch(stack.Admin("/metrics").Body)[1], 64))
	}
}

// answering starts a gateway whose upstream gives every request the same reply.
func answering(budget int64, reply string) *Stack {
	return Start(Setup{Options: gateway.Options{RequestMemory: budget}, Upstream: func(http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			fmt.Fprint(w, reply)
		})
	}})
}

func claudeSays(text string) string {
	return `{"id":"msg_1","role":"assistant","content":[{"type":"text","text":"` + text + `"}],"stop_reason":"end_turn","usage":{}}`
}

// repeated is a list's items, with commas between them.
func repeated(item string, n int) string { return strings.Repeat(item+",", n-1) + item }

func chatOf(model, messages string) string {
	return `{"model":"` + model + `","max_tokens":100,"messages":[` + messages + `]}`
}

// numbersInArguments is a Chat request whose tool calls hold their values inside strings.
func numbersInArguments(calls, numbers int) string {
	var toolCalls, results []string
	for i := range calls {
		toolCalls = append(toolCalls,
			fmt.Sprintf(`{"id":"c%d","type":"function","function":{"name":"f","arguments":"{\"a\":[%s]}"}}`, i, repeated("0", numbers)))
		results = append(results, fmt.Sprintf(`{"role":"tool","tool_call_id":"c%d","content":"ok"}`, i))
	}
	return chatOf("claude-sonnet-4-5",
		`{"role":"user","content":"hi"},{"role":"assistant","tool_calls":[`+strings.Join(toolCalls, ",")+`]},`+strings.Join(results, ","))
}

// oneLetterMessages is a Chat request for Nova.
func oneLetterMessages(pairs int) string {
	const user = `{"role":"user","content":"a"}`
	return chatOf("amazon.nova-pro-v1:0", repeated(user+`,{"role":"assistant","content":"b"}`, pairs)+","+user)
}

func chatFile(mediaType, data string) string {
	url := "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
	return chatOf("claude-sonnet-4-5", `{"role":"user","content":[{"type":"file","file":{"file_data":"`+url+`"}}]}`)
}

func dial(url string) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))
	DeferCleanup(func() { conn.Close() })
	return conn
}

// announce sends the headers of a request, and the start of its body.
func announce(stack *Stack, length int, start string) net.Conn {
	conn := dial(stack.URL)
	must(fmt.Fprintf(conn, "POST /v1/messages HTTP/1.1\r\nHost: gateway\r\nX-Api-Key: %s\r\nContent-Length: %d\r\n\r\n%s", Key, length, start))
	return conn
}

func answerOn(conn net.Conn) Reply {
	return ReadReply(must(http.ReadResponse(bufio.NewReader(conn), nil)))
}

var _ = Describe("The memory budget", func() {
	const chat = "/v1/chat/completions"

	DescribeTable("refuses for good what can never fit, and says what to raise",
		func(budget int, path string, body func() string) {
			stack := answering(int64(budget), claudeSays("hi"))
			refused := stack.Post(path, body())
			Expect(refused.Status).To(Equal(413))
			Expect(refused.Header.Get("X-Should-Retry")).To(Equal("false"))
			Expect(refused.Body).To(ContainSubstring("--memory-limit"))
			Eventually(claimed(stack)).Should(BeZero())
		},
		Entry("a long body", mib, messagesPath, func() string { return padded("", 2*mib, "") }),
		Entry("values inside tool calls", 104*mib, chat, func() string { return numbersInArguments(200, 15_000) }),
		Entry("very many messages", 40*mib, chat, func() string { return oneLetterMessages(80_000) }),
		Entry("values inside CountTokens' base64", 8*mib, "/model/claude-haiku-4-5/count-tokens", func() string {
			inner := `{"messages":[],"x":[` + repeated("0", 100_000) + `]}`
			return `{"input":{"invokeModel":{"body":"` + base64.StdEncoding.EncodeToString([]byte(inner)) + `"}}}`
		}),
	)

	DescribeTable("of a default pod takes a request near the limit on bodies",
		func(path string, body func() string) {
			Expect(answering(defaultBudget, claudeSays("hi")).Post(path, body()).Status).To(Equal(200))
		},
		Entry("of text that is full of commas", messagesPath, func() string { return ask("claude-opus-4-7", strings.Repeat("a,[{", 31*mib/4), "") }),
		Entry("of an image to translate", chat, func() string { return chatFile("image/png", strings.Repeat("x", 23*mib)) }),
	)

	It("is not taken by bodies that are only announced", func() {
		stack := answering(120*mib, claudeSays("hi"))
		announce(stack, 30*mib, "{")
		announce(stack, 4*mib, "{")
		Eventually(claimed(stack), "10s").Should(BeNumerically(">", 2*96<<10))
		Expect(claimed(stack)()).To(BeNumerically("<", mib/2))
		Expect(stack.Post(messagesPath, padded("", 2*mib, "")).Status).To(Equal(200))
	})

	It("lets the first of two half-read bodies finish when only one fits", func() {
		stack, body := answering(8*mib, claudeSays("hi")), padded("", 2*mib, "")
		first, second := announce(stack, len(body), body[:1]), announce(stack, len(body), body[:1])
		Eventually(claimed(stack), "10s").Should(BeNumerically(">", 2*96<<10))
		must(io.WriteString(first, body[1:mib]))
		Eventually(claimed(stack), "10s").Should(BeNumerically(">", 6*mib))
		must(io.WriteString(second, body[1:mib]))
		Expect(answerOn(second).Status).To(Equal(503))
		must(io.WriteString(first, body[mib:]))
		Expect(answerOn(first).Status).To(Equal(200))
	})

	It("of a pod with 256Mi takes many values inside tool calls", func() {
		served(Start(Setup{Options: gateway.Options{RequestMemory: 104 * mib}}), chat, numbersInArguments(25, 15_000))
	})

	It("asks for a retry when one target has refused for good and there is no room to translate for the next", func() {
		setup := regionsWhere(refusing(403, "AccessDeniedException", "Not in the east.")).setup(
			`{protocol: InvokeModel}, {protocol: Converse, backend: west, priority: 1}`, "")
		setup.Options.RequestMemory = 4 * mib
		stack, body := Start(setup), ask(sonnet46, strings.Repeat("a", mib/4), "")
		// Of the 3.5 MiB for requests, this leaves room for three copies of the body, and not for five.
		other := announce(stack, 3*mib/4, strings.Repeat(" ", mib/2))
		Eventually(claimed(stack), "10s").Should(BeNumerically(">", 2*mib))
		reply := stack.Post(messagesPath, body)
		Expect([]any{reply.Status, reply.Header.Get("Retry-After")}).To(Equal([]any{503, "1"}), reply.Body)
		Eventually(stack.Log).Should(gbytes.Say("Not in the east."))

		Expect(other.Close()).To(Succeed())
		Eventually(claimed(stack), "10s").Should(BeZero())
		served(stack, messagesPath, body)
	})

	It("counts a unary reply", func(ctx SpecContext) {
		reply := claudeSays(strings.Repeat("x", 24*mib))
		Expect(answering(8*mib, reply).Post(messagesPath, padded("", 0, ""))).To(And(
			HaveField("Status", 502), HaveField("Body", ContainSubstring("--memory-limit"))))

		stack := answering(defaultBudget, reply)
		unread := stack.Open(ctx, http.MethodPost, messagesPath, padded("", 0, ""))
		Expect(claimed(stack)()).To(BeNumerically(">", 24*mib))
		Expect(ReadReply(unread).Body).To(HaveLen(len(reply)))
		Eventually(claimed(stack)).Should(BeZero())
	})

	DescribeTable("counts what a stream holds of its reply",
		func(api string, deltas, size int, fits bool) {
			script := &Script{Frames: []string{`messageStart {"role":"assistant"}`}}
			for range deltas {
				script.Frames = append(script.Frames, `contentBlockDelta {"contentBlockIndex":0,"delta":{"text":"`+strings.Repeat("x", size)+`"}}`)
			}
			script.Frames = append(script.Frames, `contentBlockStop {"contentBlockIndex":0}`, `messageStop {"stopReason":"end_turn"}`,
				`metadata {"usage":{"inputTokens":1,"outputTokens":1,"totalTokens":2}}`)
			stack := Start(Setup{Options: gateway.Options{RequestMemory: 2 * mib}, Upstream: script.Upstream})
			reply := stack.Post(askAs(api, nova, "Hi", true))
			Expect(strings.Contains(reply.Body, "--memory-limit")).To(Equal(!fits), "it ends in %q", reply.Body[max(len(reply.Body)-300, 0):])
			Expect(strings.Count(reply.Body, "x") >= deltas*size).To(Equal(fits))
			Eventually(claimed(stack)).Should(BeZero())
		},
		Entry("text that Responses repeats at the end", "responses", 4000, 500, false),
		Entry("but not text that is only passed on", "messages", 4000, 500, true),
		Entry("a long frame", "converse", 1, 2*mib, false),
	)

	DescribeTable("counts what an open stream keeps of its request",
		func(ctx SpecContext, path, extra string, headers []string) {
			stack := Start(Setup{Options: gateway.Options{RequestMemory: defaultBudget}})
			body := fmt.Sprintf(`{"model":"claude-sonnet-4-5","stream":true,"max_tokens":100,"messages":[{"role":"user","content":%q}]%s}`, endless, extra)
			Expect(stack.Open(ctx, http.MethodPost, path, body, headers...).StatusCode).To(Equal(200))
			Expect(claimed(stack)()).To(BeNumerically(">", 300<<10))
		},
		Entry("a tool's name", chat, `,"tools":[{"type":"function","function":{"name":"`+strings.Repeat("n", 300<<10)+`"}}]`, nil),
		Entry("headers", messagesPath, "", strings.Split(repeated("A: b", 3000), ",")),
	)
})

var _ = Describe("Idle connections", func() {
	DescribeTable("are closed at their cap, the longest idle first",
		func(port func(*Stack) string, connections int, sent string) {
			stack := answering(8*mib, claudeSays("hi"))
			var conns []net.Conn
			for range connections {
				conns = append(conns, dial(port(stack)))
				must(io.WriteString(conns[len(conns)-1], sent))
			}
			Expect(stack.Post(messagesPath, padded("", 0, "")).Status).To(Equal(200))
			Expect(stack.Admin("/readyz").Status).To(Equal(200))
			closed := make(chan struct{})
			go func() {
				_, _ = io.Copy(io.Discard, conns[0])
				close(closed)
			}()
			Eventually(closed, "8s").Should(BeClosed(), "it is left to the time limit on headers")
			last := conns[connections-1]
			must(io.WriteString(last, "Host: gateway\r\n\r\n"))
			Expect(answerOn(last).Status).To(Equal(200))
		},
		Entry("on the callers' port", func(s *Stack) string { return s.URL }, 150, "GET /api/hello HTTP/1.1\r\n"),
		Entry("on the admin port", func(s *Stack) string { return s.AdminURL }, 150, "GET /healthz HTTP/1.1\r\n"),
		Entry("and sooner with long headers", func(s *Stack) string { return s.URL }, 10, "GET /api/hello HTTP/1.1\r\n"+strings.Repeat("A: b\r\n", 9000)),
	)
})

// sendsBeforeReading prints the status that Python's own client gets.
const sendsBeforeReading = `
import http.client, sys
address, method, path, key, size, header = sys.argv[1:]
connection = http.client.HTTPConnection(address)
body = b'{"model":"claude-opus-4-7","x":"' + b"x" * int(size) + b'"}'
connection.request(method, path, body, {"X-Api-Key": key, header: "gzip"})
print(connection.getresponse().status, end="")
`

var _ = Describe("An early refusal", func() {
	start := func(ctx context.Context) *Stack {
		stack := Start(Setup{Options: gateway.Options{RequestMemory: 40 * mib}, Objects: []string{
			Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`),
			ClientKey("capped", "capped", "maxConcurrentRequests: 1"), ClientKey("narrow", "narrow", "models: [other]"),
		}})
		stack.Open(ctx, http.MethodPost, messagesPath, padded(endless, 0, streamed), "X-Api-Key: capped")
		announce(stack, 4*mib, strings.Repeat(" ", 2*mib))
		Eventually(claimed(stack), "10s").Should(BeNumerically(">", 12*mib))
		return stack
	}

	DescribeTable("reaches a client that sends its whole body first",
		func(ctx SpecContext, status int, method, path, key string, size int, header string) {
			python, err := exec.LookPath("python3")
			if err != nil {
				Skip("python3 is not installed")
			}
			address := strings.TrimPrefix(start(ctx).URL, "http://")
			printed, err := exec.CommandContext(ctx, python, "-I", "-c", sendsBeforeReading, address, method, path, key, strconv.Itoa(size), header).CombinedOutput()
			Expect(string(printed)).To(Equal(strconv.Itoa(status)))
			Expect(err).NotTo(HaveOccurred())
		},
		EntryDescription("%d for %s %s with the key %s, %d bytes and %s"),
		Entry(nil, 401, "POST", messagesPath, "wrong", 20*mib, "X-Other"),
		Entry(nil, 403, "POST", messagesPath, "narrow", 6*mib, "X-Other"),
		Entry(nil, 404, "POST", "/v2/nothing", Key, 20*mib, "X-Other"),
		Entry(nil, 405, "PUT", messagesPath, Key, 20*mib, "X-Other"),
		Entry(nil, 413, "POST", messagesPath, Key, 20*mib, "X-Other"),
		Entry(nil, 413, "POST", messagesPath, Key, 70*mib, "X-Other"),
		Entry(nil, 415, "POST", messagesPath, Key, 6*mib, "Content-Encoding"),
		Entry(nil, 429, "POST", messagesPath, "capped", 20*mib, "X-Other"),
		Entry(nil, 503, "POST", messagesPath, Key, 10*mib, "X-Other"),
	)

	It("does not wait for a long body", func() {
		Expect(answerOn(announce(Start(Setup{}), 33*mib, "{")).Status).To(Equal(413))
	})

	It("stops reading a body that goes on and on", func() {
		conn := announce(Start(Setup{}), 1<<30, "")
		part, sent := make([]byte, mib), 0
		for ; sent < 1<<30; sent += mib {
			if _, err := conn.Write(part); err != nil {
				break
			}
		}
		Expect(sent).To(BeNumerically("~", 256*mib, 32*mib))
	})
})
