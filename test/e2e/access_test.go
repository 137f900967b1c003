//go:build e2e

package e2e

import (
	"errors"
	"net/http"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var beUnauthorized = MatchError(func(err error) bool {
	apiErr, ok := errors.AsType[*anthropic.Error](err)
	return ok && apiErr.StatusCode == http.StatusUnauthorized
}, "a 401")

var _ = Describe("a gateway", func() {
	It("is closed by default: without a known key, nothing reaches Bedrock", func(ctx SpecContext) {
		for _, pod := range forwardGatewayPods(8080) {
			Expect(ask(ctx, pod)).Error().To(beUnauthorized)
			Expect(ask(ctx, pod, option.WithAPIKey("not-a-key"))).Error().To(beUnauthorized)
		}
		Expect(simulatorStats().Requests).To(BeZero())
	})

	It("accepts a key on every pod once it is Ready, and refuses it once deleted", func(ctx SpecContext) {
		pods := forwardGatewayPods(8080)
		key := option.WithAuthToken(newKey("main", "short-lived"))
		for _, pod := range pods {
			Expect(ask(ctx, pod, key)).To(HavePrefix("Simulated reply"))
		}

		kubectl("delete", "clientkey/short-lived")

		for _, pod := range pods {
			Eventually(func() error { _, err := ask(ctx, pod, key); return err }).Should(beUnauthorized)
		}
	})
})

var _ = Describe("the operator", func() {
	It("has no access to Secrets", func() {
		rules := kubectl("auth", "can-i", "--list", "--as=system:serviceaccount:"+operatorNamespace+":outcrop-operator")
		Expect(rules).To(ContainSubstring("modelgateways.outcrop.dev"))
		Expect(rules).NotTo(MatchRegexp(`(?m)^(secrets|\*)`))
	})
})
