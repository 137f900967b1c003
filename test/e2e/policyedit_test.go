//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

const defaultMediumUpTo = 8192

var _ = Describe("a ThinkingPolicy edit", func() {
	AfterEach(func() { setMediumUpTo(defaultMediumUpTo) })

	It("reaches every pod by the time it is Ready, with no restart and no harm to open streams", func(ctx SpecContext) {
		const deltas = 400
		key := option.WithAPIKey(clientKey)
		pods := forwardGatewayPods(8080)
		before := podLives(gatewayPods)

		By("opening a slow stream on each pod")
		var outcomes []chan streamOutcome
		for _, pod := range pods {
			Expect(ask(ctx, pod, key)).To(ContainSubstring("thinking=adaptive, effort=medium"))
			stream := messages(pod, key).NewStreaming(ctx, legacyRequest(fmt.Sprintf("SIM_deltas_%d_delayms_50_END", deltas)))
			Expect(stream.Next()).To(BeTrue(), "the stream did not start: %v", stream.Err())
			done := make(chan streamOutcome, 1)
			outcomes = append(outcomes, done)
			go func() {
				defer stream.Close()
				var outcome streamOutcome
				for stream.Next() {
					event := stream.Current()
					outcome.lastEvent = event.Type
					if event.Delta.Type == "text_delta" {
						outcome.textDeltas++
					}
				}
				outcome.err = stream.Err()
				done <- outcome
			}()
		}

		By("lowering the threshold below the callers' budget")
		setMediumUpTo(legacyBudget - 1)
		for _, pod := range pods {
			Expect(ask(ctx, pod, key)).To(ContainSubstring("thinking=adaptive, effort=high"))
		}
		Expect(simulatorStats().OpenStreams).To(Equal(len(pods)), "the streams must span the edit")

		By("reading the streams to their end")
		for _, done := range outcomes {
			Eventually(done).Should(Receive(Equal(streamOutcome{textDeltas: deltas, lastEvent: "message_stop"})))
		}
		Expect(podLives(gatewayPods)).To(Equal(before))
	}, SpecTimeout(3*time.Minute))

	It("reaches every pod each time in a run of edits", func(ctx SpecContext) {
		const edits = 20
		pods := forwardGatewayPods(9090)
		// Not kubectl, whose start-up would be counted.
		policies := resource("thinkingpolicies")

		var took []time.Duration
		for i := range edits {
			old := snapshots(pods)[0]
			start := time.Now()
			_, err := policies.Patch(ctx, "default", types.MergePatchType, []byte(mediumUpToPatch(3000+i)), metav1.PatchOptions{})
			Expect(err).NotTo(HaveOccurred())
			Eventually(snapshots).WithArguments(pods).WithPolling(2 * time.Millisecond).ShouldNot(ContainElement(old))
			took = append(took, time.Since(start))

			waitReady("thinkingpolicy/default")
			published := kubectl("get", "modelgateway/main", "--output=jsonpath={.status.snapshot}")
			Expect(snapshots(pods)).To(HaveEach(published))
		}

		AddReportEntry("From sending an edit until every pod serves it",
			fmt.Sprintf("%d edits, %d pods: %s", edits, len(pods), spread(took)))
	}, SpecTimeout(5*time.Minute))
})

func spread(took []time.Duration) string {
	slices.Sort(took)
	ms := func(i int) int64 { return took[i].Milliseconds() }
	return fmt.Sprintf("min %d ms, median %d ms, max %d ms", ms(0), ms(len(took)/2), ms(len(took)-1))
}

type streamOutcome struct {
	textDeltas int
	lastEvent  string
	err        error
}

func mediumUpToPatch(budget int) string {
	return fmt.Sprintf(`{"spec":{"effort":{"mediumUpTo":%d}}}`, budget)
}

func setMediumUpTo(budget int) {
	GinkgoHelper()
	kubectl("patch", "thinkingpolicy/default", "--type=merge", "--patch", mediumUpToPatch(budget))
	waitReady("thinkingpolicy/default")
}

// podLives changes if a gateway pod is replaced or its container restarts.
func podLives(selector string) string {
	GinkgoHelper()
	return kubectl("get", "pods", "--selector", selector,
		`--output=jsonpath={range .items[*]}{.metadata.uid} {.status.containerStatuses[*].restartCount}{"\n"}{end}`)
}

func snapshots(adminURLs []string) []string {
	GinkgoHelper()
	type report struct {
		Snapshot string `json:"snapshot"`
	}
	var ids []string
	for _, url := range adminURLs {
		ids = append(ids, getJSON[report](url+"/policy").Snapshot)
	}
	return ids
}

func resource(plural string) dynamic.ResourceInterface {
	GinkgoHelper()
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	Expect(err).NotTo(HaveOccurred())
	config.QPS = -1
	client, err := dynamic.NewForConfig(config)
	Expect(err).NotTo(HaveOccurred())
	return client.Resource(v1alpha1.GroupVersion.WithResource(plural)).Namespace(namespace)
}
