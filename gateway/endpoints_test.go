package gateway_test

import (
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/internal/bedrocksim"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("An endpoint in the environment", func() {
	const variable = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"

	It("replaces the policy's, and is named in the log", func() {
		other := bedrocksim.New(bedrocksim.Options{})
		server := httptest.NewServer(other)
		DeferCleanup(server.Close)
		stack := Start(Setup{Env: map[string]string{variable: server.URL}})

		Expect(stack.Post(askAs("messages", sonnet46, "hi", false)).Status).To(Equal(200))
		Expect(other.Requests()).To(HaveLen(1))
		Expect(stack.Simulator.Requests()).To(BeEmpty())
		Expect(string(stack.Log.Contents())).To(ContainSubstring(`"variables":["` + variable + `"]`))
	})

	It("is not warned of when there is none", func() {
		Expect(string(Start(Setup{}).Log.Contents())).NotTo(ContainSubstring(variable))
	})
})
