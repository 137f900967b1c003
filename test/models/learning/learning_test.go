package learning_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

func TestLearning(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Learning from any refusal")
}

const (
	widget   = "acme.widget-1"
	haiku    = "claude-haiku-4-5"
	arn      = "arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/k3x9"
	messages = "/v1/messages"
	chat     = "/v1/chat/completions"
	reply    = `{"output":{"message":{"role":"assistant","content":[{"text":"one HALT two"}]}},"stopReason":"end_turn","usage":{"inputTokens":1,"outputTokens":3,"totalTokens":4}}`
)

// quirk refuses any upstream body in which a gjson path finds something.
type quirk struct{ path, message string }

func unsupported(path, name string) quirk {
	return quirk{path, fmt.Sprintf("This model doesn't support the %s field. Remove %[1]s and try again.", name)}
}

var (
	noTemperature = unsupported("inferenceConfig.temperature", "temperature")
	noTopP        = unsupported("inferenceConfig.topP", "topP")
	noStops       = unsupported("inferenceConfig.stopSequences", "stopSequences")
	noSystem      = quirk{"system", "This model doesn't support system messages."}
	shortReplies  = quirk{"[inferenceConfig].#(maxTokens>500)", "The maximum tokens you requested exceeds the model limit of 500."}

	stack *Stack
	calls atomic.Int32
	sent  atomic.Value
)

// start serves Converse calls that have none of the quirks itself, and passes others to the simulator.
func start(objects []string, quirks ...quirk) {
	objects = append(objects,
		Route("all", `models: ["*"], targets: [{inferenceProfile: us}]`), Route("hidden", `models: [hidden], targets: [{model: "`+arn+`"}]`))
	stack = Start(Setup{Objects: objects, Upstream: func(simulator http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			calls.Add(1)
			sent.Store(string(body))
			for _, q := range quirks {
				if gjson.GetBytes(body, q.path).Exists() {
					http.Error(w, fmt.Sprintf(`{"message":%q}`, q.message), http.StatusBadRequest)
					return
				}
			}
			if strings.HasSuffix(r.URL.Path, "/converse") {
				fmt.Fprint(w, reply)
				return
			}
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			simulator.ServeHTTP(w, r)
		})
	}})
}

func ask(model, extra string) string {
	return `{"model":"` + model + `","max_tokens":2000,"messages":[{"role":"user","content":"hi"}]` + extra + `}`
}

// post checks a request's status, and how many calls to Bedrock it cost.
func post(status, cost int, path, body string) Reply {
	GinkgoHelper()
	calls.Store(0)
	answer := stack.Post(path, body)
	Expect(answer.Status).To(Equal(status), answer.Body)
	Expect(calls.Load()).To(BeEquivalentTo(cost))
	return answer
}

func lastSent(path string) string { return gjson.Get(sent.Load().(string), path).Raw }
func report(path string) string   { return stack.Admin("/policy").Get(path) }
func profile(spec string) []string {
	return []string{Object("ModelProfile", "p", spec)}
}

var _ = Describe("A refusal", func() {
	DescribeTable("is mended four times in one request, and then costs nothing", func(path, body string) {
		start(nil, noTemperature, noTopP, noStops, shortReplies)
		for _, cost := range []int{5, 1} {
			answer := post(200, cost, path, body)
			Expect(answer.Body).To(And(ContainSubstring(`"one `), Not(ContainSubstring("two"))))
			Expect(answer.Changes()).To(And(ContainSubstring("learned=stopSequences"), ContainSubstring("max_tokens=500")))
			Expect(lastSent("inferenceConfig")).To(MatchJSON(`{"maxTokens":500}`))
		}
		Expect(report("learned.0.scope")).To(MatchJSON(`{"provider":"Bedrock","protocol":"Converse","endpoint":"Runtime"}`))
	},
		Entry("from Messages", messages, ask(widget, `,"temperature":0.5,"top_p":0.5,"stop_sequences":["HALT"]`)),
		Entry("from Chat, behind an ARN", chat, ask("hidden", `,"temperature":0.5,"top_p":0.5,"stop":["HALT"]`)),
		Entry("from Converse", "/model/"+widget+"/converse", `{"messages":[{"role":"user","content":[{"text":"hi"}]}],`+
			`"inferenceConfig":{"maxTokens":2000,"temperature":0.5,"topP":0.5,"stopSequences":["HALT"]}}`),
	)

	It("reaches the caller if it is the fifth", func() {
		start(nil, noTemperature, noTopP, noStops, shortReplies, noSystem)
		body := ask(widget, `,"temperature":0.5,"top_p":0.5,"stop_sequences":["HALT"],"system":"Be brief."`)
		Expect(post(400, 5, messages, body).Body).To(ContainSubstring(noSystem.message))
		Expect(report("learned")).To(BeEmpty())
	})

	It("of one sampler leaves the others", func() {
		start(nil, noTopP)
		post(200, 2, messages, ask(widget, `,"temperature":0.5,"top_p":0.5`))
		Expect(lastSent("inferenceConfig.temperature")).To(Equal("0.5"))
	})

	It("of a strict tool loses only the strictness", func() {
		start(nil, quirk{"tools.0.strict", "tools.0.custom.strict: Extra inputs are not permitted"})
		body := ask("claude-sonnet-5", `,"tools":[{"type":"function","function":{"name":"f","strict":true,`+
			`"parameters":{"type":"object","properties":{},"additionalProperties":false}}}]`)
		for _, cost := range []int{2, 1} {
			Expect(post(200, cost, chat, body).Changes()).To(MatchRegexp(`dropped=\S*strict`))
			Expect(lastSent("tools.0.name")).To(Equal(`"f"`))
		}
	})

	DescribeTable("tightens a built-in fact, unless a profile pins it", func(message, pin string) {
		refusal := quirk{"temperature", message}
		start(nil, refusal)
		post(200, 2, messages, ask(haiku, `,"temperature":0.5`))
		post(200, 1, messages, ask(haiku, `,"temperature":0.5`))
		start(profile("models: [anthropic."+haiku+"], "+pin), refusal)
		post(400, 1, messages, ask(haiku, `,"temperature":0.5`))
	},
		Entry(nil, "`temperature` is deprecated for this model.", "sampling: NotBoth"),
		Entry(nil, "temperature: Extra inputs are not permitted", "sampling: Any"),
		Entry(nil, "temperature: Extra inputs are not permitted", "fields: {temperature: Accepted}"),
	)

	DescribeTable("in a profile's own wording teaches its facts to its models", func(models, name string, otherStatus, otherCost int) {
		start(profile(`models: ["`+models+`"], rejections: [{message: "widgets take no stop words", facts: {stopSequences: Refused}},`+
			`{message: 'widgets say (?P<maxOutputTokens>\d+) at most'}]`),
			quirk{noStops.path, "The model returned the following errors: widgets take no stop words"}, quirk{shortReplies.path, "widgets say 500 at most"})
		post(200, 3, messages, ask(name, `,"stop_sequences":["HALT"]`))
		Expect(report("learned.0.facts")).To(MatchJSON(`{"maxOutputTokens":500,"stopSequences":"Refused"}`))
		post(otherStatus, otherCost, messages, ask("acme.other", `,"stop_sequences":["HALT"]`))
	}, Entry(nil, widget, widget, 400, 1), Entry(nil, "*", "hidden", 200, 3))

	It("that depends on the prompt is mended and not remembered", func() {
		start(nil, quirk{"[inferenceConfig].#(maxTokens>1500)",
			"This model's maximum context length is 4000 tokens. However, you requested 4500 tokens (2500 in the messages, 2000 in the completion)."})
		post(200, 2, messages, ask(widget, ""))
		Expect(lastSent("inferenceConfig.maxTokens")).To(Equal("1500"))
		Expect(report("learned")).To(BeEmpty())
	})

	It("of one caller's misplaced field takes nothing from other callers", func() {
		const extraneous = "Malformed input request: #: extraneous key [%s] is not permitted"
		start(nil, quirk{"additionalModelRequestFields.temperature", fmt.Sprintf(extraneous, "temperature")},
			quirk{"additionalModelRequestFields.stop", fmt.Sprintf(extraneous, "stop")})
		converse := func(field string) string {
			return `{"messages":[{"role":"user","content":[{"text":"hi"}]}],"inferenceConfig":{"temperature":0.5,"stopSequences":["HALT"]},` +
				`"additionalModelRequestFields":{"` + field + `":1}}`
		}
		post(200, 2, "/model/"+widget+"/converse", converse("temperature"))
		Expect(post(400, 2, "/model/"+widget+"/converse", converse("stop")).Changes()).NotTo(ContainSubstring("stop"))
		Expect(post(200, 1, messages, ask(widget, `,"temperature":0.5,"stop_sequences":["HALT"]`)).Changes()).To(BeEmpty())
	})

	DescribeTable("never costs content, tools or a guardrail", func(refusal quirk, extra string) {
		start(nil, refusal)
		post(400, 1, "/model/"+widget+"/converse", `{"messages":[{"role":"user","content":[{"text":"hi"},`+
			`{"image":{"format":"png","source":{"bytes":"iVBORw0KGgo="}}}]}]`+extra+`}`)
		Expect(report("learned")).To(BeEmpty())
	},
		Entry(nil, unsupported("messages.0.content.1.image", "image"), ""),
		Entry(nil, unsupported("toolConfig", "toolConfig"), `,"toolConfig":{"tools":[{"toolSpec":{"name":"f","inputSchema":{"json":{"type":"object"}}}}]}`),
		Entry(nil, unsupported("guardrailConfig", "guardrailConfig"), `,"guardrailConfig":{"guardrailIdentifier":"g1","guardrailVersion":"1"}`),
	)

	It("that nothing mends is counted and logged by its shape, without the caller's words", func() {
		start([]string{Route("named", `models: [`+widget+`], targets: [{}]`)}, quirk{"system.#(text==one)", "tools.3.custom.merger: Extra inputs are not permitted"},
			quirk{"system", "tools.7.custom.layoffs: Extra inputs are not permitted"})
		post(400, 1, messages, ask(widget, `,"system":"one"`))
		post(400, 1, messages, ask(widget, `,"system":"two"`))
		const shape = "tools.N.custom._: Extra inputs are not permitted"
		Expect(report("unmended")).To(MatchJSON(`[{"model":"` + widget + `","shape":"` + shape + `","count":2}]`))
		Expect(stack.Admin("/metrics").Body).To(ContainSubstring(`outcrop_unmended_refusals_total{model="` + widget + `",shape="` + shape + `"} 2`))
		log := func() string { return string(stack.Log.Contents()) }
		Eventually(log).Should(And(ContainSubstring(shape), ContainSubstring("at tools.7.custom")))
		Expect(log()).NotTo(MatchRegexp("merger|layoffs"))
	})

	It("of a made-up model puts no name in a label", func() {
		start(nil)
		Expect(stack.Post(messages, ask("claude-merger-plan", "")).Status).To(BeNumerically(">=", 400))
		Expect(stack.Admin("/metrics").Body + report("unmended")).NotTo(ContainSubstring("merger"))
	})

	It("is remembered at a stream's first content", func() {
		stack = Start(Setup{Simulator: bedrocksim.Options{Models: map[string]string{"anthropic.claude-next-9": "anthropic.claude-opus-4-7"}},
			Upstream: func(simulator http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					simulator.ServeHTTP(&heldStream{w, r.Context()}, r)
				})
			}})
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		open := stack.Open(ctx, http.MethodPost, messages, ask("claude-next-9", `,"temperature":0.5,"stream":true`))
		defer open.Body.Close()
		Expect(open.StatusCode).To(Equal(200))
		Eventually(func() string { return report("learned.0.facts.sampling") }).Should(Equal("None"))
	})
})

// heldStream stops before a stream's last event, until the caller has gone.
type heldStream struct {
	http.ResponseWriter
	ctx context.Context
}

func (h *heldStream) Unwrap() http.ResponseWriter { return h.ResponseWriter }

func (h *heldStream) Write(frame []byte) (int, error) {
	// This is {"type":"message_stop in base64.
	if strings.Contains(string(frame), "eyJ0eXBlIjoibWVzc2FnZV9zdG9w") {
		_ = http.NewResponseController(h.ResponseWriter).Flush()
		<-h.ctx.Done()
	}
	return h.ResponseWriter.Write(frame)
}
