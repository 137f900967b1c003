package policy_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("A target without a guardrail gets a warning only beside one that has its own", func(first, second, rest string, warned bool) {
	c := compile(mainGateway, object("ModelRoute", "r", "models: [x], targets: [{model: acme.one"+first+"}, {model: acme.two"+second+"}]"+rest))
	Expect(c.verdicts["r"].Accepted()).To(BeTrue())
	warning := ContainElement(HavePrefix("spec.targets[1]: it has no guardrail"))
	if !warned {
		warning = Not(ContainElement(ContainSubstring("no guardrail")))
	}
	Expect(c.verdicts["r"].Warnings).To(warning)
},
	Entry("one target has one", ", "+guardrail, "", "", true),
	Entry("both have one", ", "+guardrail, ", "+guardrail, "", false),
	Entry("the route has one too", ", "+guardrail, "", ", "+guardrail, false),
	Entry("none has one", "", "", "", false),
)
