package reports_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

var servingAt = regexp.MustCompile(`"listen":"(127\.0\.0\.1:\d+)"`)

// start runs a stack. If OUTCROP_BINARY names a build, such as an earlier release, requests go to that instead.
func start(setup gatewaytest.Setup) *gatewaytest.Stack {
	stack := gatewaytest.Start(setup)
	binary := os.Getenv("OUTCROP_BINARY")
	if binary == "" {
		return stack
	}
	gateway := "apiVersion: outcrop.dev/v1alpha1\nkind: ModelGateway\nmetadata: {name: main}\n" +
		`spec: {region: us-east-1, endpoints: {runtime: "` + stack.UpstreamURL + `", mantle: "` + stack.UpstreamURL + "/mantle\"}}\n"
	objects := append(setup.Objects, gateway, gatewaytest.ClientKey("tester", gatewaytest.Key, ""))
	file := filepath.Join(GinkgoT().TempDir(), "policy.yaml")
	Expect(os.WriteFile(file, []byte(strings.Join(objects, "---\n")), 0o600)).To(Succeed())

	log := gbytes.NewBuffer()
	serve := exec.Command(binary, "serve", "-f", file, "--allowed-endpoints", stack.UpstreamURL, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0")
	serve.Stdout, serve.Stderr = log, log
	Expect(serve.Start()).To(Succeed())
	DeferCleanup(func() {
		Expect(serve.Process.Kill()).To(Succeed())
		_ = serve.Wait() // it reports the kill
	})
	Eventually(log.Contents, "30s").Should(MatchRegexp(servingAt.String()))
	stack.URL = "http://" + string(servingAt.FindSubmatch(log.Contents())[1])
	return stack
}
