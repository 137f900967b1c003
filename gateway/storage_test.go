package gateway_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("Stored responses", func() {
	after := func(id string) string { return askResponses(mantleGPT, "more", `,"previous_response_id":"`+id+`"`) }

	It("are off unless the route allows them", func() {
		stack := startVia("Auto")
		for api := range gistReaders {
			path, body := askAs(api, mantleGPT, "hi", false)
			served(stack, path, body)
			Expect(sent(stack, "store")).To(Equal("false"), api)
		}
		Expect(served(stack, responsesRoute, askResponses(mantleGPT, "hi", `,"store":true`)).Changes()).To(ContainSubstring("dropped=store"))
		Expect(sent(stack, "store")).To(Equal("false"))
	})

	DescribeTable("are never silently forgotten: previous_response_id is refused", func(model, route string) {
		stack := startTo("protocol: Auto", route)
		Expect(stack.Post(responsesRoute, strings.Replace(after("resp_1"), mantleGPT, model, 1))).To(refusedNaming("previous_response_id"))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
	}, Entry("where the route stores none", mantleGPT, ""), Entry("where the upstream stores none", sonnet46, ", allowStore: true"))

	DescribeTable("can be continued by their own key alone", func(stream bool) {
		stack := Start(Setup{Gateway: "allowAnonymous: true", Objects: []string{routeVia("Auto", ", allowStore: true"), ClientKey("other", "other-key", "")}})
		path, body := askAs("responses", mantleGPT, "hi", stream)
		first := served(stack, path, body)
		id := first.Get("id")
		if stream {
			id = eventsAt(first, "response.id")[0]
			Expect(eventsAt(first, "response.id")).To(HaveEach(id))
		}
		second := served(stack, path, after(id))
		bedrocks := strings.Trim(sent(stack, "previous_response_id"), `"`)
		Expect(first.Body + second.Body).NotTo(ContainSubstring(bedrocks))
		for _, stolen := range []string{
			after(id), after(bedrocks), askResponses(mantleGPT, "hi", `,"conversation":"conv_1"`), askResponses(mantleGPT, "hi", "", `,{"type":"item_reference","id":"msg_1"}`),
			askResponses(mantleGPT, "hi", "", `,{"type":null,"id":"msg_1"}`),
			askResponses(mantleGPT, "hi", `,"previous_response_id":"`+bedrocks+`","previous_response_id":null`),
			askResponses(mantleGPT, "hi", `,"previous_response_id":null,"previous_response_id":"`+bedrocks+`"`),
			askResponses(mantleGPT, "hi", `,"previous_response_i\u0064":"`+bedrocks+`"`),
		} {
			for _, key := range []string{"other-key", "anonymous"} {
				Expect(stack.Post(path, stolen, "Authorization: Bearer "+key).Status).To(Equal(400), stolen)
			}
		}
		Expect(stack.Simulator.Requests()).To(HaveLen(2))
	}, Entry("unary", false), Entry("streamed", true))
})
