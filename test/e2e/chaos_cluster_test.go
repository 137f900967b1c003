//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2/option"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	chaosPods    = "app.kubernetes.io/name=outcrop-gateway,app.kubernetes.io/instance=chaos"
	operatorPods = "app.kubernetes.io/name=outcrop"
)

// localCluster is hack/local-cluster.sh, if the suite runs in its cluster.
var localCluster = os.Getenv("OUTCROP_LOCAL_CLUSTER")

// onNode runs a command on the local cluster's node.
func onNode(command ...string) string {
	GinkgoHelper()
	out, _ := run("", localCluster, append([]string{"node"}, command...)...)
	return strings.TrimSpace(out)
}

// cutAPIServer drops the pods' packets to it without an answer, which is harder to notice than a refusal.
// The kubelet and the suite still reach it.
func cutAPIServer() (restore func()) {
	GinkgoHelper()
	firewall := func(action string) {
		onNode("iptables", "--wait", action, "INPUT", "--in-interface", "cni0", "--protocol", "tcp", "--dport", "6443", "--jump", "DROP")
	}
	firewall("--insert")
	return func() { firewall("--delete") }
}

func listPods(namespace, selector string) []corev1.Pod {
	GinkgoHelper()
	var list corev1.PodList
	out, _ := run("", "kubectl", "--namespace", namespace, "get", "pods", "--selector", selector, "--output=json")
	Expect(json.Unmarshal([]byte(out), &list)).To(Succeed())
	return list.Items
}

func containerID(pod corev1.Pod) string {
	return strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
}

func killContainer(pod corev1.Pod) {
	GinkgoHelper()
	onNode("ctr", "--namespace", "k8s.io", "tasks", "kill", "--signal", "SIGKILL", containerID(pod))
}

func podURL(pod corev1.Pod, port int) string {
	return fmt.Sprintf("http://%s:%d", pod.Status.PodIP, port)
}

func serviceURL(name string, port int) string {
	GinkgoHelper()
	return fmt.Sprintf("http://%s:%d", kubectl("get", "service", name, "--output=jsonpath={.spec.clusterIP}"), port)
}

// chaosURLs has a URL for each pod of the gateway that is not being stopped.
func chaosURLs(port int) []string {
	GinkgoHelper()
	var urls []string
	for _, pod := range listPods(namespace, chaosPods) {
		if pod.DeletionTimestamp == nil {
			urls = append(urls, podURL(pod, port))
		}
	}
	Expect(urls).NotTo(BeEmpty())
	return urls
}

// settle waits until the gateway has just that many pods, all ready, and those that were draining have gone.
func settle(replicas int) {
	GinkgoHelper()
	Eventually(listPods).WithArguments(namespace, chaosPods).WithPolling(time.Second).Should(HaveLen(replicas))
	kubectl("wait", "--for=condition=Ready", "--timeout=1m", "pods", "--selector", chaosPods)
}

func scaleOperator(replicas int) {
	GinkgoHelper()
	run("", "kubectl", "--namespace", operatorNamespace, "scale", "deployment/outcrop-operator", "--replicas", strconv.Itoa(replicas))
	Eventually(listPods).WithArguments(operatorNamespace, operatorPods).WithPolling(500 * time.Millisecond).Should(HaveLen(replicas))
}

// cgroupBytes reads one of the kernel's memory figures for the pod's container.
func cgroupBytes(pod corev1.Pod, file string) int {
	GinkgoHelper()
	dir := onNode("find", "/sys/fs/cgroup/memory", "-name", containerID(pod))
	bytes, err := strconv.Atoi(onNode("cat", dir+"/"+file))
	Expect(err).NotTo(HaveOccurred())
	return bytes
}

// policyErrors holds each pod's reason for refusing the latest snapshot, or "".
func policyErrors(adminURLs []string) []string {
	GinkgoHelper()
	type report struct {
		Error string `json:"error"`
	}
	var reasons []string
	for _, url := range adminURLs {
		reasons = append(reasons, getJSON[report](url+"/policy").Error)
	}
	return reasons
}

// doomedKey is a key that is made to be revoked.
type doomedKey struct {
	name   string
	secret option.RequestOption
}

func newDoomedKey(ctx context.Context, name string, pods []string) doomedKey {
	GinkgoHelper()
	key := doomedKey{name, option.WithAPIKey(newKey("chaos", name))}
	key.expectAccepted(ctx, pods)
	return key
}

func (k doomedKey) expectAccepted(ctx context.Context, pods []string) {
	GinkgoHelper()
	for _, pod := range pods {
		Expect(ask(ctx, pod, k.secret)).To(HavePrefix("Simulated reply"))
	}
}

// revoke does without kubectl, whose start-up would be counted.
func (k doomedKey) revoke(ctx context.Context) {
	GinkgoHelper()
	Expect(resource("clientkeys").Delete(ctx, k.name, metav1.DeleteOptions{})).To(Succeed())
}

func (k doomedKey) awaitRefusal(ctx context.Context, pods []string) {
	GinkgoHelper()
	for _, pod := range pods {
		Eventually(func() error { _, err := ask(ctx, pod, k.secret); return err }).WithPolling(20 * time.Millisecond).WithTimeout(2 * time.Minute).Should(beUnauthorized)
	}
}
