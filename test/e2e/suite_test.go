//go:build e2e

// Package e2e tests a Helm install on real pods. It needs KUBECONFIG, an image that the nodes can run in
// OUTCROP_IMAGE, and kubectl, helm and outcrop on PATH; "make e2e" provides them.
package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	operatorNamespace = "outcrop-e2e-system"
	namespace         = "outcrop-e2e"
	simulatorOrigin   = "http://bedrock." + namespace + ".svc:9400"
	gatewayPods       = "app.kubernetes.io/name=outcrop-gateway,app.kubernetes.io/instance=main"
)

var (
	// clientKey is accepted by the gateway named main.
	clientKey string
	// simulatorURL reaches the simulator from this process.
	simulatorURL string
)

func TestE2E(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func() {
	Expect(os.Getenv("KUBECONFIG")).NotTo(BeEmpty(), "set KUBECONFIG, or run make e2e")
	image := os.Getenv("OUTCROP_IMAGE")
	colon := strings.LastIndex(image, ":")
	Expect(colon).To(BeNumerically(">", 0), "set OUTCROP_IMAGE to REPOSITORY:TAG, or run make e2e")

	By("creating namespaces that admit only hardened pods")
	for _, name := range []string{operatorNamespace, namespace} {
		kubectl("create", "namespace", name)
		DeferCleanup(func() { kubectl("delete", "namespace", name, "--wait=false") })
		kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
	}
	DeferCleanup(func() {
		run("", "helm", "uninstall", "outcrop", "--namespace", operatorNamespace, "--ignore-not-found")
	})
	installed := false
	defer func() {
		if !installed {
			describeCluster()
		}
	}()

	By("starting the simulator")
	apply(strings.ReplaceAll(readFile("testdata/simulator.yaml"), "OUTCROP_IMAGE", image))

	By("installing the chart")
	run("", "helm", "install", "outcrop", "../../charts/outcrop", "--namespace", operatorNamespace,
		"--set-string", fmt.Sprintf("image.repository=%s,image.tag=%s", image[:colon], image[colon+1:]),
		"--set", "allowedEndpoints={"+simulatorOrigin+"}", "--wait", "--timeout=2m")

	By("applying a gateway, a route, a policy and a key")
	apply(readFile("testdata/gateway.yaml"))
	clientKey = newKey("e2e")
	waitReady("pod/bedrock", "modelgateway/main", "modelroute/claude", "thinkingpolicy/default")
	kubectl("rollout", "status", "deployment/main-gateway", "--timeout=2m")
	simulatorURL = forward("pod/bedrock", 9400)
	installed = true
})

var _ = BeforeEach(func() { resetSimulator() })

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		describeCluster()
	}
})

// newKey makes a key as a user would, and returns it once the pods accept it.
func newKey(name string) string {
	GinkgoHelper()
	manifest, notes := run("", "outcrop", "key", "new", name, "--gateway", "main")
	apply(manifest)
	waitReady("clientkey/" + name)
	lines := strings.Split(strings.TrimSpace(notes), "\n")
	return lines[len(lines)-1]
}

func readFile(path string) string {
	GinkgoHelper()
	content, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(content)
}
