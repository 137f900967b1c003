package conformance

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
)

var scenarios = map[Scenario]func(*cell){
	Text: text, ToolLoop: toolLoop, Reasoning: reasoningReplay, Image: image, Schema: structuredOutput, Failure: upstreamError, Cut: cutStream,
}

func text(c *cell) {
	if r, ok := c.ask("Hello."); ok {
		Expect(r.text).To(MatchRegexp(`^Simulated reply \(thinking=\w+, effort=\w+\)\.$`))
		Expect(r.stop).To(Equal(finished))
		Expect(r.input).To(BeNumerically(">", 0))
		Expect(r.output).To(BeNumerically(">", 0))
		Expect(c.sent()).To(ContainSubstring(system))
	}
}

func toolLoop(c *cell) { runLoop(c) }

// runLoop returns the reply that made the calls.
func runLoop(c *cell) (reply, bool) {
	GinkgoHelper()
	c.tools = true
	first, ok := c.ask("Get weather Zürich and altitude Quito.")
	if !ok {
		return first, false
	}
	Expect(first.stop).To(Equal(calling))
	Expect(first.calls).To(HaveLen(2))
	Expect(first.calls[0].id).NotTo(Equal(first.calls[1].id))
	for i, place := range []string{"Zürich", "Quito"} {
		Expect(first.calls[i].name).To(Equal(toolNames[i]))
		Expect(first.calls[i].arguments).To(MatchJSON(`{"place":"` + place + `"}`))
	}
	last := must(c.driver.send(c.ctx, []result{{first.calls[0].id, `"fog"`}, {first.calls[1].id, "2850 m"}}))
	Expect(last.text).To(Equal("The tool returned: \"fog\"\nThe tool returned: 2850 m"))
	Expect(last.stop).To(Equal(finished))
	return first, true
}

func reasoningReplay(c *cell) {
	c.reasoning = true
	first, ok := runLoop(c)
	if !ok {
		return
	}
	expectEffort(c, stack.Simulator.Requests()[0].Body)
	replayed := gjson.Get(c.sent(), replayPath(c.upstream)).Str
	if c.limit != nil {
		Expect(replayed).To(BeEmpty(), "the table says that this cannot work")
		return
	}
	Expect(replayed).NotTo(BeEmpty(), c.sent())
	if strings.Contains(c.upstream.Model, "claude") && c.ingress != Chat { // OpenAI's SDK has no field for it
		Expect(first.reasoning).To(Equal("Simulated thinking about the request."))
	}
}

// expectEffort checks the one field in which the upstream takes an effort, and its exact value.
func expectEffort(c *cell, body []byte) {
	GinkgoHelper()
	const extras = "additionalModelRequestFields."
	path, want := "output_config.effort", effort
	switch u := c.upstream; {
	case strings.Contains(u.Model, "-4-5"): // these Claude models take only a budget
		path, want = "thinking.budget_tokens", lowBudget
	case u.Protocol == viaResponses, u.Protocol == viaConverse && strings.Contains(u.Model, "gpt-5"):
		path = "reasoning.effort"
	case strings.Contains(u.Model, "nova"):
		path = "reasoningConfig.maxReasoningEffort"
	case !strings.Contains(u.Model, "claude"):
		path = "reasoning_effort"
	}
	if c.upstream.Protocol == viaConverse {
		path = extras + path
	}
	if c.limit != nil && c.limit.Disclosure == droppedEffort {
		Expect(string(body)).NotTo(MatchRegexp(`(?i)effort"|budget_tokens`))
		return
	}
	Expect(gjson.GetBytes(body, path).String()).To(Equal(want), "%s in %s", path, body)
}

// lowBudget is what the default ThinkingPolicy gives the effort "low".
const lowBudget = "2048"

// replayPath is where a request holds the last turn's reasoning. The simulator checks the signatures that it finds there.
func replayPath(u Upstream) string {
	switch {
	case u.Protocol == viaResponses:
		return `input.#(type=="reasoning").encrypted_content`
	case u.Protocol == viaChat:
		return `messages.#(role=="assistant").reasoning`
	case u.Protocol != viaConverse:
		return "messages.1.content.0.signature"
	case strings.Contains(u.Model, "claude"):
		return "messages.1.content.0.reasoningContent.reasoningText.signature"
	case strings.Contains(u.Model, "gpt-5"):
		return "messages.1.content.0.reasoningContent.redactedContent"
	}
	return "messages.1.content.0.reasoningContent.reasoningText.text"
}

func image(c *cell) {
	c.image = true
	if r, ok := c.ask("What is this?"); ok {
		Expect(c.sent()).To(ContainSubstring(pixel))
		Expect(r.input).To(BeNumerically(">", 1600), "the simulator's price for an image")
	}
}

func structuredOutput(c *cell) {
	c.schemas = true
	if r, ok := c.ask("Name a place."); ok {
		Expect(r.text).To(MatchJSON(`{"place":"simulated"}`))
		Expect(r.stop).To(Equal(finished))
	}
}

func upstreamError(c *cell) {
	_, err := c.open(faulty(bedrocksim.FaultThrottle))
	status, message := c.driver.failure(err)
	Expect(status).To(Equal(http.StatusTooManyRequests), "%v", err)
	Expect(message).NotTo(BeEmpty())
}

func cutStream(c *cell) {
	for _, fault := range []bedrocksim.Fault{bedrocksim.FaultCut, bedrocksim.FaultEOF} {
		_, err := c.open(faulty(fault))
		Expect(err).To(HaveOccurred(), "fault %s", fault)
		Expect(stack.Sent().Status).To(Equal(http.StatusOK), "the reply must have begun")
	}
}

func faulty(fault bedrocksim.Fault) string { return "SIM_fault_" + string(fault) + "_END" }
