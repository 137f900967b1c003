package shape_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = DescribeTable("Encrypted reasoning", func(dialect, fields, list, protocol string, said func(gatewaytest.Reply) string) {
	s := gatewaytest.Start(gatewaytest.Setup{Objects: []string{gatewaytest.Route("m",
		"models: [m], targets: [{model: us.openai.gpt-5.6-sol, protocol: "+protocol+"}, {model: us.openai.gpt-5.6-luna, protocol: "+protocol+", priority: 1}]")}})
	turn := func(history string) (reply gatewaytest.Reply, statuses []int) {
		GinkgoHelper()
		before := len(s.Simulator.Requests())
		reply = post(s, dialect, fields+`,"`+list+`":[`+history+`]`)
		Expect(reply.Status).To(Equal(200), reply.Body)
		for _, request := range s.Simulator.Requests()[before:] {
			statuses = append(statuses, request.Status)
		}
		return reply, statuses
	}
	first, _ := turn(hi)
	history := hi + "," + said(first) + "," + hi

	By("going back to the target that made it")
	reply, statuses := turn(history)
	Expect(statuses).To(Equal([]int{200}))
	Expect(reply.Changes()).NotTo(ContainSubstring("reasoning_history"))

	By("staying behind on a failover")
	s.Simulator.Inject(bedrocksim.FaultThrottle)
	second, statuses := turn(history)
	Expect(statuses).To(Equal([]int{429, 200}))
	Expect(second.Changes()).To(ContainSubstring("dropped=reasoning_history"))

	By("being left out once the first target refuses the other's")
	reply, statuses = turn(history + "," + said(second) + "," + hi)
	Expect(statuses).To(Equal([]int{400, 200}))
	Expect(reply.Changes()).To(ContainSubstring("dropped=reasoning_history"))

	By("teaching nothing that other conversations would feel")
	reply, _ = turn(history)
	Expect(reply.Changes()).NotTo(ContainSubstring("reasoning_history"))
},
	Entry("from Responses", responses, `"reasoning":{"effort":"high"}`, "input", "Responses", func(reply gatewaytest.Reply) string {
		return reply.Get("output.0") + "," + reply.Get("output.1")
	}),
	Entry("from Messages", messages, `"output_config":{"effort":"high"}`, "messages", "Responses", assistant),
	Entry("from Messages, by Converse", messages, `"output_config":{"effort":"high"}`, "messages", "Converse", assistant),
)

func assistant(reply gatewaytest.Reply) string {
	return `{"role":"assistant","content":` + reply.Get("content") + `}`
}
