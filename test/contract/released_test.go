package contract_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/internal/manifest"
	"github.com/outcrop-dev/outcrop/internal/policy"
	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

const releasedBinary = "../../bin/released/outcrop"

// releasedReport boots the released binary from a snapshot, as in a pod whose API server is away, and reads /policy.
func releasedReport(snapshot []byte) (report gjson.Result, log string) {
	GinkgoHelper()
	Expect(releasedBinary).To(BeAnExistingFile(), `run "make tool-released"`)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer api.Close()
	dir := GinkgoT().TempDir()
	snapshotFile, kubeconfig := filepath.Join(dir, "snapshot"), filepath.Join(dir, "kubeconfig")
	Expect(os.WriteFile(snapshotFile, snapshot, 0o600)).To(Succeed())
	Expect(os.WriteFile(kubeconfig, fmt.Appendf(nil,
		`{clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}], current-context: c}`, api.URL), 0o600)).To(Succeed())

	command := exec.Command(releasedBinary, "serve", "--snapshot-configmap", "default/main-gateway", "--snapshot-file", snapshotFile,
		"--secrets-dir", dir, "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0")
	command.Env = []string{"HOME=" + dir, "KUBECONFIG=" + kubeconfig, "AWS_EC2_METADATA_DISABLED=true"}
	process := must(gexec.Start(command, GinkgoWriter, GinkgoWriter))
	defer func() { process.Kill().Wait(time.Minute) }()
	bound := regexp.MustCompile(`"admin_listen":"([^"]+)"`)
	Eventually(process.Err.Contents, time.Minute).Should(MatchRegexp(bound.String()))
	log = string(process.Err.Contents())
	return gjson.Parse(gatewaytest.ReadReply(must(http.Get("http://" + bound.FindStringSubmatch(log)[1] + "/policy"))).Body), log
}

var _ = Describe("The released binary", func() {
	// Loading applies today's schema defaults, as the API server does to stored objects after an upgrade.
	DescribeTable("loads what today's compiler makes of the manifests that it knew", func(path string) {
		snapshots := policy.Compile(must(manifest.Load(path)).Objects, policy.Options{}).Snapshots
		Expect(snapshots).NotTo(BeEmpty())
		for _, snapshot := range snapshots {
			report, log := releasedReport(must(snapshot.Encode()))
			Expect(report.Get("snapshot").Str).To(Equal(snapshot.ID), log)
		}
	},
		Entry("with every field", "testdata/resources-v1alpha1.yaml"),
		Entry("with few fields", "testdata/first-policy.yaml"),
	)

	It("refuses a snapshot with a new field, so that the check above can fail", func() {
		snapshot := openSnapshot("testdata/snapshot-v1.json").Snapshot
		snapshot.UnaryTimeout = "1m"
		report, log := releasedReport(must(snapshot.Encode()))
		Expect(report.Get("snapshot").Str).To(BeEmpty())
		Expect(log).To(ContainSubstring("unaryTimeout"))
	})
})
