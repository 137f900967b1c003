package chart_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func startCluster() {
	GinkgoHelper()
	environment := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: time.Minute}
	must(environment.Start())
	DeferCleanup(environment.Stop)
	write("kubeconfig", environment.KubeConfig)
}

var _ = Describe("A release", func() {
	It("upgrades its CRDs, and leaves them and their objects when it goes", func() {
		startCluster()
		identities := func() []string {
			return strings.Fields(must(run(kubectl, "get", "crd,modelgateways,modelroutes,thinkingpolicies,modelprofiles",
				"-o", "jsonpath={range .items[*]}{.metadata.uid}{.metadata.deletionTimestamp} {end}")))
		}
		must(run(helm, "install", "outcrop", chart))
		Eventually(run, time.Minute).WithArguments(kubectl, "apply", "-k", root+"config/samples").ShouldNot(BeEmpty())
		before := identities()
		Expect(len(before)).To(BeNumerically(">", len(must(os.ReadDir(root+"config/crd/bases")))))

		By("upgrading to a chart whose ModelGateway has a new field")
		useField := func() (string, error) {
			return run(kubectl, "patch", "modelgateway", "main", "--type=merge", "-p", `{"spec":{"added":"kept"}}`, "-o", "jsonpath={.spec.added}")
		}
		Expect(useField()).To(BeEmpty())
		next := filepath.Join(home, "next")
		Expect(os.CopyFS(next, os.DirFS(chart))).To(Succeed())
		const crd = "/templates/generated/outcrop.dev_modelgateways.yaml"
		specFields := regexp.MustCompile(`(?s)\n {10}spec:\n.*?\n {12}properties:\n`)
		write("next"+crd, specFields.ReplaceAll(must(os.ReadFile(chart+crd)), []byte("${0}              added: {type: string}\n")))
		must(run(helm, "upgrade", "outcrop", next))
		Eventually(useField, time.Minute).Should(Equal("kept"))

		By("handing the CRDs to an administrator, and taking them back")
		must(run(helm, "upgrade", "outcrop", next, "--set", "crds.install=false"))
		Expect(identities()).To(Equal(before))
		must(run(helm, "upgrade", "outcrop", next, "--set", "crds.install=true"))

		By("uninstalling, and installing again")
		must(run(helm, "uninstall", "outcrop"))
		Expect(run(kubectl, "get", "deployments,clusterroles,clusterrolebindings", "-l", "app.kubernetes.io/name=outcrop", "-o", "name")).To(BeEmpty())
		Expect(identities()).To(Equal(before))
		must(run(helm, "install", "outcrop", next))
		Expect(identities()).To(Equal(before))
	})

	It("refuses an upgrade that would forget its repository, and keeps every value in the one that the docs give", func() {
		startCluster()
		container := func() (string, error) {
			return run(kubectl, "get", "deployment/outcrop-operator", "-o", "jsonpath={.spec.template.spec.containers[0]}")
		}
		must(run(helm, "install", "outcrop", chart, "--set", "image.repository=registry.example.com/outcrop,allowedEndpoints={https://proxy.example.com}"))
		before := must(container())
		Expect(run(helm, "upgrade", "outcrop", chart, "--set", "image.tag=v2")).Error().To(MatchError(ContainSubstring("--reset-then-reuse-values")))
		Expect(container()).To(Equal(before))

		must(run(helm, "upgrade", "outcrop", chart, "--reset-then-reuse-values", "--set", "image.tag=v2"))
		Expect(container()).To(And(ContainSubstring(`"image":"registry.example.com/outcrop:v2"`), ContainSubstring("https://proxy.example.com")))

		By("moving to the local image when that is asked for by name")
		must(run(helm, "upgrade", "outcrop", chart, "--set", "image.repository=localhost/outcrop,image.tag=v3"))
		Expect(container()).To(ContainSubstring(`"image":"localhost/outcrop:v3"`))
	})
})
