//go:build e2e

package e2e

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// upgradeUnderLoad moves the chart to a release whose snapshots the running pods cannot read. carryOn holds each state
// for a while under the caller's load.
func upgradeUnderLoad(carryOn func()) {
	next := os.Getenv("OUTCROP_NEXT_IMAGE")
	Expect(next).NotTo(BeEmpty(), "hack/e2e.sh builds the next release's image")
	ready := func(object string) func() string {
		return func() string {
			return kubectl("get", object, `--output=jsonpath={.status.conditions[?(@.type=="Ready")]}`)
		}
	}
	old := chaosURLs(9090)
	served := snapshots(old)

	By("upgrading the operator while the old pods are held in place")
	kubectl("rollout", "pause", "deployment/chaos-gateway")
	run("", "helm", "upgrade", "outcrop", "../../charts/outcrop", "--namespace", operatorNamespace, "--reuse-values", "--force-conflicts",
		"--set-string", "image.tag="+next[strings.LastIndex(next, ":")+1:], "--wait", "--timeout=2m")
	Eventually(ready("modelgateway/chaos")).Should(And(ContainSubstring("LoadFailed"), ContainSubstring("schema version")))
	kubectl("patch", "thinkingpolicy/chaos", "--type=merge", "--patch", mediumUpToPatch(7777))
	Eventually(ready("thinkingpolicy/chaos")).Should(ContainSubstring("Propagating"))
	carryOn()
	Expect(snapshots(old)).To(Equal(served))

	By("letting the rollout go on")
	kubectl("rollout", "resume", "deployment/chaos-gateway")
	kubectl("rollout", "status", "deployment/chaos-gateway", "--timeout=2m")
	settle(len(old))
	waitReady("modelgateway/chaos", "thinkingpolicy/chaos", "modelgateway/main")
	for _, pod := range listPods(namespace, chaosPods) {
		Expect(pod.Spec.Containers[0].Image).To(Equal(next))
	}
	// Other specs forward ports to the pods of this gateway, which has rolled too.
	Eventually(listPods).WithArguments(namespace, gatewayPods).Should(HaveLen(2))
}
