//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const simulatedSecretKey = "simulated-secret"

// killOnePod gives each of two pods callers of its own, since a caller of the Service cannot tell which pod it has.
func killOnePod(ctx context.Context, key string, callers int) {
	pods := listPods(namespace, chaosPods)
	killed, spared := startLoad(ctx, podURL(pods[0], 8080), key, callers/2), startLoad(ctx, podURL(pods[1], 8080), key, callers/2)
	defer spared.finish()
	defer killed.finish()
	Eventually(killed.open.Load).Should(BeEquivalentTo(callers / 2))
	Eventually(spared.open.Load).Should(BeEquivalentTo(callers / 2))
	Expect(killed.losses()).To(BeEmpty())

	killContainer(pods[0])
	Eventually(killed.losses).ShouldNot(BeEmpty())
	Eventually(func() int32 { return listPods(namespace, chaosPods)[0].Status.ContainerStatuses[0].RestartCount }).
		WithPolling(time.Second).Should(BeEquivalentTo(1))
	By("waiting for the restarted pod to complete streams")
	Eventually(killed.completed.Load).Should(BeNumerically(">", killed.completed.Load()+int64(callers/2)))
	killed.finish()
	spared.finish()

	AddReportEntry("The killed pod", killed.String())
	AddReportEntry("The other pod", spared.String())
	Expect(killed.truncated).NotTo(BeEmpty())
	Expect(len(killed.truncated)).To(BeNumerically("<=", callers/2), "each caller had one stream open")
	Expect(killed.losses()).NotTo(ContainElement(ContainSubstring(unnoticed)))
	Expect(spared.losses()).To(BeEmpty())
	settle(len(pods))
}

// breakCredentials spoils those of the backend west, which the load can do without and the route west-only cannot.
func breakCredentials(ctx context.Context, key string, carryOn func()) {
	expectOnEveryPod := func(outcome OmegaMatcher) {
		GinkgoHelper()
		for _, pod := range chaosURLs(8080) {
			Eventually(func() error {
				_, err := ask(ctx, pod, option.WithAPIKey(key), option.WithJSONSet("model", "west-only"))
				return err
			}).WithPolling(500 * time.Millisecond).WithTimeout(2 * time.Minute).Should(outcome)
		}
	}
	failForCredentials := MatchError(And(ContainSubstring("500"), ContainSubstring("credentials")))
	expectOnEveryPod(Succeed())
	defer setWestSecret(simulatedSecretKey)

	By("giving the Secret a key that Bedrock refuses")
	setWestSecret("revoked")
	expectOnEveryPod(failForCredentials)
	carryOn()

	By("deleting the Secret, and replacing a pod without it")
	kubectl("delete", "secret/aws-west")
	pods := listPods(namespace, chaosPods)
	kubectl("delete", "pod", pods[0].Name, "--wait=false")
	settle(len(pods))
	Eventually(readyCondition).WithArguments("modelgateway/chaos").Should(And(
		ContainSubstring("SecretUnreadable"), ContainSubstring(`\"west\"`), ContainSubstring("aws-west")))
	expectOnEveryPod(failForCredentials)

	By("putting the Secret right, with no restart")
	before := podLives(chaosPods)
	setWestSecret(simulatedSecretKey)
	expectOnEveryPod(Succeed())
	waitReady("modelgateway/chaos")
	Expect(podLives(chaosPods)).To(Equal(before))
}

func westSecret(secretKey string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: aws-west}\n"+
		"stringData: {AWS_ACCESS_KEY_ID: AKIDSIMULATED, AWS_SECRET_ACCESS_KEY: %s}\n", secretKey)
}

// setWestSecret also annotates the pods, or the kubelet would take a minute or more to update their mounts.
func setWestSecret(secretKey string) {
	GinkgoHelper()
	apply(westSecret(secretKey))
	kubectl("annotate", "--overwrite", "pods", "--selector", chaosPods, "example.com/synced="+strconv.FormatInt(time.Now().UnixNano(), 10))
}
