package gateway_test

import (
	"context"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("With time passing", func() {
	for _, api := range everyCaller {
		Context("a "+api+" caller", func() {
			path, body := askAs(api, sonnet46, "hi", true)

			DescribeTable("is pinged through 90 s of silence, if its format can be, and reads the reply whole", func(targets string, silence conduct, opened bool) {
				InFakeTime(suiteT, regionsWhere(silence).setup(targets, ""), func(stack *TimedStack) {
					reply := stack.Post(context.Background(), path, body)
					expectWhole(api, reply.Reply)
					Expect(reply.Took).To(Equal(90 * time.Second))
					if api != "converse" && (api != "invoke" || opened) {
						Expect(reply.LongestSilence).To(BeNumerically("<=", 15*time.Second))
					}
				})
			},
				Entry("before the headers", "{}", late(90*time.Second), false),
				Entry("before the first event", "{}", pausing(0, 90*time.Second), false),
				Entry("after the opening", "{}", pausing(1, 90*time.Second), true),
				Entry("while the opening is held", eastThenWest, pausing(1, 90*time.Second), true),
				Entry("in mid-content", eastThenWest, pausing(3, 90*time.Second), true),
			)

			DescribeTable("has each delta before the next one is sent", func(targets string) {
				InFakeTime(suiteT, regionsWhere(dripping(time.Second)).setup(targets, ""), func(stack *TimedStack) {
					path, body := askAs(api, sonnet46, "SIM_deltas_5_END", true)
					reply := stack.Post(context.Background(), path, body)
					expectWhole(api, reply.Reply)
					Expect(reply.Took).To(Equal(5 * time.Second))
					for sent := time.Duration(0); sent < reply.Took; sent += time.Second {
						Expect(textDeltas(reply.Parts[sent])).To(Equal(1), "at %s", sent)
					}
				})
			},
				Entry("from InvokeModel", "{protocol: InvokeModel}"),
				Entry("from Converse", "{protocol: Converse}"),
				Entry("while another target stands by", eastThenWest),
			)

			DescribeTable("gets one opening from the next target", func(first conduct, extra string, took time.Duration) {
				all := regionsWhere(first)
				InFakeTime(suiteT, all.setup(eastThenWest, extra), func(stack *TimedStack) {
					reply := stack.Post(context.Background(), path, body)
					expectWhole(api, reply.Reply)
					Expect(reply.Took).To(Equal(took))
					Expect(all.take()).To(Equal([]string{east, west}))
				})
			},
				Entry("after pings", pausing(1, 35*time.Second, throttledFrame), ", firstContentTimeout: 1m", 35*time.Second),
				Entry("by firstContentTimeout", pausing(1, forever), ", firstContentTimeout: 25s", 25*time.Second),
				Entry("by firstContentTimeout, with no headers", late(forever), ", firstContentTimeout: 25s", 25*time.Second),
				Entry("by the idle limit", pausing(0, forever), "", 10*time.Minute),
			)

			It("gets a real HTTP error if every target fails after its 200", func() {
				failure := pausing(1, time.Second, throttledFrame)
				InFakeTime(suiteT, regionsWhere(failure, failure).setup(eastThenWest, ""), func(stack *TimedStack) {
					reply := stack.Post(context.Background(), path, body)
					Expect(reply.Status).To(Equal(429))
					Expect(reply.Get("[message,error.message].0")).To(Equal("Too many tokens."))
					Expect(reply.Header.Get("Retry-After")).To(Equal("1"))
				})
			})

			It("gets an error event at the idle limit, which pings do not put off", func() {
				setup := regionsWhere(pausing(3, forever)).setup(eastThenWest, "")
				setup.Gateway += "\nstreamIdleTimeout: 45s"
				InFakeTime(suiteT, setup, func(stack *TimedStack) {
					reply := stack.Post(context.Background(), path, body)
					frames := gistFrames([]byte(reply.Body))
					Expect(frames[len(frames)-1].Data).To(ContainSubstring("Bedrock sent nothing for 45s."))
					Expect(reply.Took).To(Equal(45 * time.Second))
				})
			})
		})
	}

	stream, unary := ask(sonnet46, "hi", streamed), ask(sonnet46, "hi", "")

	DescribeTable("the opening stays held through pings, unless pings must follow it", func(api string, asked []string) {
		all := regionsWhere(pausing(1, 35*time.Second, throttledFrame))
		InFakeTime(suiteT, all.setup(eastThenWest, ""), func(stack *TimedStack) {
			path, body := askAs(api, sonnet46, "hi", true)
			Expect(openings(stack.Post(context.Background(), path, body).Body)).To(Equal(1))
			Expect(all.take()).To(Equal(asked))
		})
	}, Entry("for Messages", "messages", []string{east, west}), Entry("for InvokeModel", "invoke", []string{east}))

	It("a failure of every target after pings is an error event, with no opening", func() {
		InFakeTime(suiteT, regionsWhere(pausing(1, 15*time.Second, ""), throttling).setup(eastThenWest, ""), func(stack *TimedStack) {
			reply := stack.Post(context.Background(), messagesPath, stream)
			Expect(eventsAt(reply.Reply, "type")).To(Equal([]string{"ping", "error"}))
		})
	})

	DescribeTable("firstContentTimeout spares a stream that nothing could replace", func(targets, extra string) {
		InFakeTime(suiteT, regionsWhere(pausing(1, time.Minute)).setup(targets, ", firstContentTimeout: 5s"+extra), func(stack *TimedStack) {
			expectWhole("messages", stack.Post(context.Background(), messagesPath, ask(sonnet46, "hi", streamed+withCompaction)).Reply)
		})
	},
		Entry("on the last target", "{}", ""), Entry("on the last attempt", eastThenWest, ", maxAttempts: 1"),
		Entry("when the others cannot carry the request", `{}, {backend: west, protocol: Converse, priority: 1}`, ""),
	)

	It("the limits of a stream do not cut a unary call", func() {
		InFakeTime(suiteT, regionsWhere(late(29*time.Minute)).setup(eastThenWest, ", firstContentTimeout: 5s"), func(stack *TimedStack) {
			reply := stack.Post(context.Background(), messagesPath, unary)
			Expect(reply.Get("stop_reason")).To(Equal("end_turn"))
			Expect(reply.Took).To(Equal(29 * time.Minute))
		})
	})

	Describe("the breaker", func() {
		var all *regions
		// asked sends a request some times, and says which regions the last went to.
		asked := func(stack *TimedStack, times int, path, body string) []string {
			for range times {
				all.take()
				ctx, cancel := context.WithTimeout(context.Background(), time.Second)
				stack.Post(ctx, path, body)
				cancel()
			}
			return all.take()
		}

		DescribeTable("opens after five failures, lets one request through every 10 s, and closes on a success", func(failure conduct, body string) {
			all = regionsWhere(failure)
			InFakeTime(suiteT, all.setup(eastThenWest, ""), func(stack *TimedStack) {
				Expect(asked(stack, 5, messagesPath, body)).To(Equal([]string{east, west}))
				Expect(asked(stack, 1, messagesPath, body)).To(Equal([]string{west}))
				time.Sleep(11 * time.Second)
				Expect(asked(stack, 1, messagesPath, body)).To(Equal([]string{east, west}))
				Expect(asked(stack, 1, messagesPath, body)).To(Equal([]string{west}))
				time.Sleep(11 * time.Second)
				By("not waiting for ever on a trial whose caller hung up")
				all.set(east, late(forever))
				Expect(asked(stack, 1, messagesPath, body)).To(Equal([]string{east}))
				time.Sleep(time.Second)
				all.set(east, nil)
				Expect(asked(stack, 3, messagesPath, body)).To(Equal([]string{east}))
			})
		}, Entry("on statuses", throttling, unary), Entry("on streams that fail before content", pausing(1, 0, ""), stream))

		DescribeTable("is not tripped", func(failure conduct, path string) {
			all = regionsWhere(failure)
			InFakeTime(suiteT, all.setup(eastThenWest, ""), func(stack *TimedStack) {
				body := strings.Replace(stream, sonnet46, budgetClaude, 1)
				Expect(asked(stack, 6, path, body)).NotTo(BeEmpty())
				all.set(east, nil)
				Expect(asked(stack, 1, messagesPath, body)).To(Equal([]string{east}))
			})
		},
			Entry("by callers' mistakes", refusing(http.StatusBadRequest, "ValidationException", "m"), messagesPath),
			Entry("by hang-ups", pausing(1, forever), messagesPath),
			Entry("by throttled token counts", throttling, messagesPath+"/count_tokens"),
		)

		DescribeTable("never blocks a last target", func(targets string) {
			all = regionsWhere(throttling, throttling, throttling)
			InFakeTime(suiteT, all.setup(targets, ""), func(stack *TimedStack) {
				body := ask(sonnet46, "hi", withCompaction)
				Expect(asked(stack, 8, messagesPath, body)).To(ContainElement(east))
				all.set(east, nil)
				Expect(stack.Post(context.Background(), messagesPath, body).Status).To(Equal(200))
			})
		},
			Entry("that is alone", "{}"), Entry("when every breaker is open", eastThenWest+", {backend: ohio, priority: 2}"),
			Entry("when the others cannot carry the request", `{}, {backend: west, protocol: Converse, priority: 1}`),
		)
	})
})
