//go:build e2e

package e2e

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("a shared gateway", func() {
	It("becomes Ready with its metrics closed, and opens them to a token", func() {
		manifest := readFile("testdata/shared.yaml")
		run(manifest, "kubectl", "apply", "-f", "-")
		DeferCleanup(func() { run(manifest, "kubectl", "delete", "--wait=false", "-f", "-") })
		run("", "kubectl", "--namespace", operatorNamespace, "wait", "--for=condition=Ready", "--timeout=2m", "modelroute/tenant")
		scrape := func(token string) (*http.Response, error) {
			request, err := http.NewRequest(http.MethodGet, forward("deployment/shared-gateway", 9090)+"/metrics", nil)
			Expect(err).NotTo(HaveOccurred())
			request.Header.Set("Authorization", "Bearer "+token)
			response, err := plainClient.Do(request)
			if err == nil {
				DeferCleanup(response.Body.Close)
			}
			return response, err
		}
		Expect(scrape("dummy-token")).To(HaveHTTPStatus(http.StatusUnauthorized))

		kubectl("patch", "modelgateway/shared", "--type=merge", "--patch", `{"spec":{"metricsTokenSecretRef":{"name":"metrics"}}}`)
		Eventually(listPods).WithArguments(namespace, "app.kubernetes.io/instance=shared").Should(ConsistOf(
			HaveField("Spec.Volumes", ContainElement(HaveField("Name", "metrics")))))
		Expect(scrape("dummy-token")).To(HaveHTTPStatus(http.StatusOK))
		Expect(scrape("another")).To(HaveHTTPStatus(http.StatusUnauthorized))
	})
})
