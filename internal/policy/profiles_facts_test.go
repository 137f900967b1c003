package policy_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = DescribeTable("A profile's facts must agree",
	func(facts, field string) {
		verdict := compile(mainGateway, profile("p", "models: [acme.one], "+facts)).verdicts["p"]
		if field == "" {
			Expect(verdict.Accepted()).To(BeTrue())
			return
		}
		Expect(verdict).To(And(HaveField("Reason", policy.ReasonInvalid), HaveField("Field", field)))
	},
	Entry(nil, "minOutputTokens: 16, maxOutputTokens: 16, contextTokens: 16", ""),
	Entry(nil, "minOutputTokens: 17, maxOutputTokens: 16", "spec.minOutputTokens"),
	Entry(nil, "defaultOutputTokens: 17, maxOutputTokens: 16", "spec.defaultOutputTokens"),
	Entry(nil, "maxOutputTokens: 17, contextTokens: 16", "spec.maxOutputTokens"),
	Entry(nil, "forcedTools: Accepted, namedTool: Refused", ""),
	Entry(nil, "forcedTools: Refused, namedTool: Accepted", "spec.namedTool"),
	Entry(nil, "inputs: {tools: Refused}, streamedTools: Accepted", "spec.streamedTools"),
	Entry(nil, "scope: {protocol: Converse, endpoint: Mantle}, sampling: None", "spec.scope"),
	Entry(nil, "scope: {protocol: Converse}, inferenceProfiles: None", "spec.scope"),
	Entry(nil, "scope: {provider: Bedrock}, inferenceProfiles: None", ""),
)
