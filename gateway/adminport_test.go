package gateway_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/outcrop-dev/outcrop/gateway"
	. "github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var _ = Describe("The admin port of a pod", func() {
	const grant = "sharedWith: [{namespace: tenant-red, modelPrefixes: [red/]}]"
	inRed := strings.NewReplacer("metadata: {", "metadata: {namespace: tenant-red, ", "gatewayRef: {", "gatewayRef: {namespace: default, ").Replace
	route, key := inRed(Route("r", "models: [red/m], targets: [{model: us.anthropic.claude-opus-4-7}]")), inRed(ClientKey("k", "red", ""))
	var stack *Stack
	startShared := func(options gateway.Options) {
		stack = Start(Setup{Gateway: grant, Objects: []string{route, key}, Options: options})
		Expect(stack.Post(messagesPath, ask("red/m", "hi", ""), "X-Api-Key: red").Status).To(Equal(200))
	}
	scrape := func(authorization string) Reply {
		request, err := http.NewRequest(http.MethodGet, stack.AdminURL+"/metrics", nil)
		Expect(err).NotTo(HaveOccurred())
		request.Header.Set("Authorization", authorization)
		response, err := http.DefaultClient.Do(request)
		Expect(err).NotTo(HaveOccurred())
		return ReadReply(response)
	}

	It("names no tenant on any page, and still answers the kubelet and the operator", func() {
		startShared(gateway.Options{HideTenants: true})
		stack.Gateway.Reject(errors.New("route tenant-red/r lacks its targets"))
		for path, status := range map[string]int{"/metrics": 401, "/policy?stamps=true": 200, "/readyz": 200, "/healthz": 200} {
			Expect(stack.Admin(path)).To(And(HaveField("Status", status), HaveField("Body", Not(ContainSubstring("tenant-red")))), path)
		}
		Expect(stack.Admin("/policy").Get("error")).NotTo(BeEmpty())
		Expect(stack.Admin("/policy?stamps=true").List("stamps")).To(HaveLen(4))
		Expect(string(stack.Log.Contents())).To(ContainSubstring("tenant-red/r lacks"))
	})

	DescribeTable("closes its metrics from the first tenant on", func(object string) {
		stack = Start(Setup{Options: gateway.Options{HideTenants: true}})
		Expect(stack.Admin("/metrics").Status).To(Equal(200))
		stack.Apply(grant, object)
		Expect(stack.Admin("/metrics").Status).To(Equal(401))
		stack.Apply("")
		Expect(stack.Admin("/metrics").Status).To(Equal(401))
	},
		Entry("with a route", route), Entry("with a key", key),
	)

	It("gives the metrics for the token alone, and follows its file", func() {
		file := filepath.Join(GinkgoT().TempDir(), "token")
		startShared(gateway.Options{HideTenants: true, MetricsTokenFile: file})
		Expect(scrape("Bearer ").Status).To(Equal(401))
		Expect(os.WriteFile(file, []byte("\n"), 0o600)).To(Succeed())
		Expect(scrape("Bearer ").Status).To(Equal(401))

		Expect(os.WriteFile(file, []byte("\ufefffirst\r\n"), 0o600)).To(Succeed())
		Eventually(scrape).WithArguments("Bearer first").Should(HaveField("Body", ContainSubstring("tenant-red/k")))
		for _, wrong := range []string{"", "first", "Basic first", "Bearer firs", "Bearer red", "Bearer " + Key} {
			Expect(scrape(wrong).Status).To(Equal(401), wrong)
		}
		Expect(os.WriteFile(file, []byte("second"), 0o600)).To(Succeed())
		Expect([]int{scrape("Bearer first").Status, scrape("bearer second").Status}).To(Equal([]int{401, 200}))
	})
})
