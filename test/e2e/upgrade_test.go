//go:build e2e

package e2e

import (
	"context"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// release is a chart, and the environment variable in which hack/e2e.sh names its image.
type release struct{ chart, imageVariable string }

var (
	lastRelease = release{"../../bin/released/chart", "OUTCROP_RELEASED_IMAGE"}
	thisRelease = release{"../../charts/outcrop", "OUTCROP_IMAGE"}
	// nextRelease is this code with a higher snapshot version.
	nextRelease = release{"../../charts/outcrop", "OUTCROP_NEXT_IMAGE"}
)

// install replaces the operator and the CRDs, and holds the chaos gateway's pods in place until rollOut.
func (r release) install() {
	GinkgoHelper()
	image := os.Getenv(r.imageVariable)
	Expect(image).NotTo(BeEmpty(), "hack/e2e.sh sets %s", r.imageVariable)
	kubectl("rollout", "pause", "deployment/chaos-gateway")
	run("", "helm", "upgrade", "outcrop", r.chart, "--namespace", operatorNamespace, "--reset-then-reuse-values", "--force-conflicts",
		"--set-string", "image.tag="+image[strings.LastIndex(image, ":")+1:], "--wait", "--timeout=2m")
	Eventually(kubectl).WithArguments("get", "deployment/chaos-gateway", "--output=jsonpath={.spec.template.spec.containers[0].image}").Should(Equal(image))
}

func (r release) rollOut() {
	GinkgoHelper()
	replicas := len(chaosURLs(9090))
	kubectl("rollout", "resume", "deployment/chaos-gateway")
	kubectl("rollout", "status", "deployment/chaos-gateway", "--timeout=2m")
	settle(replicas)
	waitReady("modelgateway/chaos", "thinkingpolicy/chaos", "modelgateway/main")
	for _, pod := range listPods(namespace, chaosPods) {
		Expect(pod.Spec.Containers[0].Image).To(Equal(os.Getenv(r.imageVariable)))
	}
	// Other specs forward ports to the pods of this gateway, which has rolled too.
	Eventually(listPods).WithArguments(namespace, gatewayPods).Should(HaveLen(2))
}

func readyCondition(object string) string {
	GinkgoHelper()
	return kubectl("get", object, `--output=jsonpath={.status.conditions[?(@.type=="Ready")]}`)
}

// upgradeFromLastRelease is given carryOn, which holds a state for a while under the caller's load.
func upgradeFromLastRelease(ctx context.Context, carryOn func()) {
	By("going back to the last release's chart and binary")
	lastRelease.install()
	lastRelease.rollOut()
	old := chaosURLs(8080)
	doomed := newDoomedKey(ctx, "before-upgrade", old)

	By("upgrading the operator, whose snapshots the released pods go on loading")
	thisRelease.install()
	kubectl("patch", "thinkingpolicy/chaos", "--type=merge", "--patch", mediumUpToPatch(6666))
	doomed.revoke(ctx)
	doomed.awaitRefusal(ctx, old)
	waitReady("thinkingpolicy/chaos")
	carryOn()
	Expect(policyErrors(chaosURLs(9090))).To(HaveEach(""))

	By("letting the rollout go on")
	thisRelease.rollOut()
}

func upgradeToNextRelease(ctx context.Context, carryOn func()) {
	old := chaosURLs(9090)
	doomed := newDoomedKey(ctx, "during-upgrade", chaosURLs(8080))
	served := snapshots(old)

	By("upgrading the operator, whose snapshots the pods refuse")
	nextRelease.install()
	Eventually(readyCondition).WithArguments("modelgateway/chaos").Should(And(ContainSubstring("LoadFailed"), ContainSubstring("schema version")))
	kubectl("patch", "thinkingpolicy/chaos", "--type=merge", "--patch", mediumUpToPatch(7777))
	Eventually(readyCondition).WithArguments("thinkingpolicy/chaos").Should(ContainSubstring("Propagating"))
	doomed.revoke(ctx)
	doomed.awaitRefusal(ctx, chaosURLs(8080))
	carryOn()
	Expect(snapshots(old)).To(Equal(served))

	By("letting the rollout go on")
	nextRelease.rollOut()
}
