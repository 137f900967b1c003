package gateway_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// lingering sends the simulator's whole reply, then some more bytes in a write of their own, and ends after a pause.
func lingering(trailing string, pause time.Duration) conduct {
	return func(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
		simulator.ServeHTTP(w, r)
		waited(r, time.Millisecond)
		fmt.Fprint(w, trailing)
		_ = http.NewResponseController(w).Flush()
		waited(r, pause)
	}
}

// stalling sends a status and the start of a body.
func stalling(status int) conduct {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		fmt.Fprint(w, `{"mess`)
		_ = http.NewResponseController(w).Flush()
		waited(r, forever)
	}
}

var _ = Describe("A call that is not streamed", func() {
	limited := func(limit string, conducts ...conduct) Setup {
		setup := regionsWhere(conducts...).setup(eastThenWest, "")
		setup.Gateway += "\n" + limit
		return setup
	}
	slowlyThrottling := func(w http.ResponseWriter, r *http.Request, simulator http.Handler) {
		waited(r, 2*time.Second)
		throttling(w, r, simulator)
	}

	DescribeTable("ends at unaryTimeout, token counts too", func(conducts ...conduct) {
		InFakeTime(suiteT, limited("unaryTimeout: 3s", conducts...), func(stack *TimedStack) {
			for _, path := range []string{messagesPath, messagesPath + "/count_tokens"} {
				reply := stack.Post(context.Background(), path, ask(budgetClaude, "hi", ""))
				Expect([]any{reply.Status, reply.Took}).To(Equal([]any{504, 3 * time.Second}), path)
				Expect(reply.Get("error.message")).To(ContainSubstring("unaryTimeout"))
			}
		})
	},
		Entry("with no headers", late(forever)), Entry("inside a reply", stalling(200)), Entry("inside an error", stalling(400)),
		Entry("over all its attempts", conduct(slowlyThrottling), late(2*time.Second)),
	)

	It("ends after 30 minutes by default", func() {
		InFakeTime(suiteT, limited("", stalling(200)), func(stack *TimedStack) {
			reply := stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", ""))
			Expect([]any{reply.Status, reply.Took}).To(Equal([]any{504, 30 * time.Minute}))
		})
	})

	It("is alone in having that limit", func() {
		InFakeTime(suiteT, limited("unaryTimeout: 3s", late(time.Minute)), func(stack *TimedStack) {
			expectWhole("messages", stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", streamed)).Reply)
		})
	})

	It("moves on, as a stream does, without waiting long for an error's body", func() {
		InFakeTime(suiteT, limited("", stalling(503)), func(stack *TimedStack) {
			for _, extra := range []string{"", streamed} {
				reply := stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", extra))
				Expect([]any{reply.Status, reply.Took}).To(Equal([]any{200, 5 * time.Second}))
			}
		})
	})
})

var _ = Describe("A stream whose upstream stays open after the success marker", func() {
	DescribeTable("ends for every caller", func(target, model string) {
		InFakeTime(suiteT, regionsWhere(lingering("", forever)).setup(target, ""), func(stack *TimedStack) {
			for api := range gistReaders {
				path, body := askAs(api, model, "hi", true)
				reply := stack.Post(context.Background(), path, body)
				expectWhole(api, reply.Reply)
				Expect(reply.Took).To(BeNumerically("<", time.Second), api)
			}
		})
	},
		Entry(nil, "{protocol: InvokeModel}", sonnet46), Entry(nil, "{protocol: Converse}", sonnet46),
		Entry(nil, "{protocol: Responses, endpoint: Runtime}", runtimeGPT), Entry(nil, "{protocol: ChatCompletions, endpoint: Runtime}", gptOSS),
	)

	DescribeTable("uses its connection again if the upstream soon ends", func(pause time.Duration, dials int) {
		InFakeTime(suiteT, regionsWhere(lingering("", pause)).setup("{}", ""), func(stack *TimedStack) {
			for range 3 {
				expectWhole("messages", stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", streamed)).Reply)
				time.Sleep(time.Minute)
			}
			Expect(stack.Dials.Load()).To(BeEquivalentTo(dials))
		})
	}, Entry("at once", time.Duration(0), 1), Entry("after the caller has left", time.Second, 1), Entry("and else drops it", 30*time.Second, 3))

	DescribeTable("ends well whatever trails the marker", func(api, trailing, last string) {
		InFakeTime(suiteT, regionsWhere(lingering(trailing, forever)).setup("{}", ""), func(stack *TimedStack) {
			path, body := askAs(api, sonnet46, "hi", true)
			frames := gistFrames([]byte(stack.Post(context.Background(), path, body).Body))
			Expect(frames[len(frames)-1].Data).To(ContainSubstring(last))
		})
	},
		Entry("passing on metrics", "invoke", string(Frame(`chunk {"amazon-bedrock-invocationMetrics":{"outputTokenCount":77}}`)), `"outputTokenCount":77`),
		Entry("leaving out an exception", "messages", throttledFrame, "message_stop"),
		Entry("translating nothing more", "responses", string(Frame(`chunk {"type":"content_block_stop","index":0}`)), "response.completed"),
	)
})

var _ = It("A stream that fails over after a ping names the target that answered in its trailers", func() {
	all := regionsWhere(pausing(1, 15*time.Second, throttledFrame))
	InFakeTime(suiteT, all.setup(eastThenWest, ""), func(stack *TimedStack) {
		reply := stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", streamed))
		Expect(reply.Trailer.Get("X-Outcrop-Target")).To(ContainSubstring("west"))
	})
})

var _ = Describe("A damaged stream", func() {
	var (
		opening = wireFrame{Data: `{"type":"message_start","message":{"id":"m","role":"assistant","content":[],"usage":{"input_tokens":1}}}`}
		start   = wireFrame{Data: `{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`}
		delta   = wireFrame{Data: `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"Hello"}}`}
		stop    = wireFrame{Data: `{"type":"content_block_stop","index":0}`}
		ending  = []wireFrame{{Data: `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}`}, {Data: `{"type":"message_stop"}`}}
	)
	changed := func(frame wireFrame, from, to string) wireFrame {
		return wireFrame{Data: strings.Replace(frame.Data, from, to, 1)}
	}
	claudeStream := func(blocks ...wireFrame) []byte {
		stream, _ := wireStream(viaInvoke, slices.Concat([]wireFrame{opening}, blocks, ending))
		return stream
	}
	relayed := func(api, protocol string, stream []byte) string {
		return offlineRelay(api, protocol, true, bytes.NewReader(stream)).Body.String()
	}

	DescribeTable("is never translated as complete", func(blocks ...wireFrame) {
		for _, api := range []string{"responses", "chat", "converse"} {
			Expect(relayed(api, viaInvoke, claudeStream(blocks...))).To(
				And(ContainSubstring("stream is broken"), Not(MatchRegexp(`response\.completed|\[DONE]|messageStop`))), api)
		}
	},
		Entry("with a delta and no block", delta), Entry("with a delta before its block", delta, start, stop),
		Entry("with a delta after its block", start, stop, delta),
		Entry("with a delta of another block", start, changed(delta, `"index":0`, `"index":1`), stop),
		Entry("with a delta of another kind", start, changed(delta, "text_delta", "input_json_delta"), stop),
		Entry("with a block inside another", start, delta, start, stop, stop), Entry("with an end before its start", stop, start),
	)

	It("keeps the text that a guardrail adds to a block that has ended", func() {
		blocked := changed(changed(delta, "Hello", "Blocked."), "{", `{"amazon-bedrock-guardrailAction":"INTERVENED",`)
		frames := gistFrames([]byte(relayed("responses", viaInvoke, claudeStream(start, delta, stop, blocked, stop))))
		Expect(frames[len(frames)-1]).To(And(HaveField("Name", Not(Equal("response.failed"))), HaveField("Data", MatchRegexp(`Hello.*Blocked\.`))))
	})

	DescribeTable("says what was wrong with it", func(protocol string, damage func([]byte) []byte, want string) {
		Expect(relayed("messages", protocol, damage(claudeStream(start, delta, stop)))).To(ContainSubstring(want))
	},
		Entry("a checksum", viaInvoke, func(b []byte) []byte { b[len(b)-1]++; return b }, "fails its checksum"),
		Entry("a length", viaInvoke, func(b []byte) []byte { b[3]++; return b }, "prelude is damaged"),
		Entry("a cut", viaInvoke, func(b []byte) []byte { return b[:len(b)-1] }, "ended before it was complete"),
		Entry("a web page", viaInvoke, func([]byte) []byte { return []byte("<html>Sign in to go on</html>") }, "not a model's reply"),
		Entry("a word", viaInvoke, func([]byte) []byte { return []byte("OK") }, "not a model's reply"),
		Entry("a web page sent as events", "Responses", func([]byte) []byte { return []byte("<html>\n\n</html>") }, "not a model's reply"),
	)

	It("numbers the events that fail a translated Responses stream", func() {
		stream := claudeStream(start, delta, stop)
		reply := Reply{Body: relayed("responses", viaInvoke, stream[:len(stream)-1])}
		types, numbers := eventsAt(reply, "type"), eventsAt(reply, "sequence_number")
		Expect(types[len(types)-2:]).To(Equal([]string{"error", "response.failed"}))
		Expect(numbers).To(HaveLen(len(types)))
		for i, number := range numbers {
			Expect(number).To(Equal(strconv.Itoa(i)))
		}
	})

	It("goes on from the upstream's numbers in a Responses stream that is passed on", func() {
		stream, _ := wireStream("Responses", []wireFrame{{Data: `{"type":"response.output_text.delta","sequence_number":41,"delta":"Hi"}`}})
		Expect(eventsAt(Reply{Body: relayed("responses", "Responses", stream)}, "sequence_number")).To(Equal([]string{"41", "42", "43"}))
	})
})

// panicsOnce is a caller whose first write panics.
type panicsOnce struct {
	*httptest.ResponseRecorder
	done bool
}

func (p *panicsOnce) Write(data []byte) (int, error) {
	if !p.done {
		p.done = true
		panic("a secret prompt")
	}
	return p.ResponseRecorder.Write(data)
}

var _ = DescribeTable("A panic ends only its own request, with an error", func(first conduct) {
	all := regionsWhere(first)
	InFakeTime(suiteT, all.setup("{}", ""), func(stack *TimedStack) {
		body := ask(sonnet46, "hi", streamed)
		request := httptest.NewRequest(http.MethodPost, messagesPath, strings.NewReader(body))
		request.Header.Set("X-Api-Key", Key)
		caller := &panicsOnce{ResponseRecorder: httptest.NewRecorder()}
		stack.Gateway.ServeCaller(caller, request)
		Expect(caller.Body.String()).To(And(ContainSubstring("The gateway failed to handle the request."), Not(ContainSubstring("secret"))))

		all.set(east, nil)
		expectWhole("messages", stack.Post(context.Background(), messagesPath, body).Reply)
	})
},
	Entry("while its reply is relayed", nil),
	Entry("in a ping, on the watchdog's goroutine", late(forever)),
)

// panickingBody is a request's body that cannot be read without a panic.
type panickingBody struct{}

func (panickingBody) Read([]byte) (int, error) { panic("a secret prompt") }

var _ = It("A panic before any target is chosen gives a 500, and frees the request's memory", func() {
	stack := Start(Setup{})
	request := httptest.NewRequest(http.MethodPost, messagesPath, panickingBody{})
	request.Header.Set("X-Api-Key", Key)
	request.Header.Set("Expect", "100-continue") // so that the gateway does not read the body again to drop it
	caller := httptest.NewRecorder()
	stack.Gateway.ServeCaller(caller, request)
	Expect(caller.Code).To(Equal(http.StatusInternalServerError))
	Expect(caller.Body.String()).To(And(ContainSubstring("The gateway failed to handle the request."), Not(ContainSubstring("secret"))))
	Expect(claimed(stack)()).To(BeZero())
})
