//go:build e2e

package monitoring

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/tidwall/gjson"

	"github.com/outcrop-dev/outcrop/test/gatewaytest"
)

// prometheus is the URL of a running server.
type prometheus string

// startPrometheus scrapes address as the Prometheus Operator would for monitor, were it the admin port of the pod
// main-gateway-0, of the gateway team/main.
func startPrometheus(monitor gjson.Result, address string) prometheus {
	GinkgoHelper()
	podLabels := map[string]string{
		"app.kubernetes.io/name": "outcrop-gateway", "app.kubernetes.io/instance": "main", "app.kubernetes.io/managed-by": "outcrop",
	}
	Expect(monitor.Get("namespaceSelector.any").Bool()).To(BeTrue())
	for name, value := range monitor.Get("selector.matchLabels").Map() {
		Expect(podLabels).To(HaveKeyWithValue(name, value.Str))
	}
	labels := fmt.Sprintf("namespace: team, pod: main-gateway-0, job: %q", podLabels[monitor.Get("jobLabel").Str])
	for name, value := range podLabels {
		labels += fmt.Sprintf(", __meta_kubernetes_pod_label_%s: %q", regexp.MustCompile(`\W`).ReplaceAllString(name, "_"), value)
	}
	relabelings := strings.NewReplacer("sourceLabels", "source_labels", "targetLabel", "target_label").
		Replace(monitor.Get(`podMetricsEndpoints.#(port=="admin").relabelings`).Raw)

	dir := GinkgoT().TempDir()
	config := write(dir, "prometheus.yaml", fmt.Sprintf(`
scrape_configs:
- job_name: pods
  scrape_interval: 500ms
  static_configs: [{targets: [%q], labels: {%s}}]
  relabel_configs: %s`, address, labels, relabelings))
	session, err := gexec.Start(exec.Command("prometheus",
		"--config.file="+config, "--storage.tsdb.path="+dir, "--web.listen-address=127.0.0.1:0"), GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait("10s") })

	Eventually(session.Err, "30s").Should(gbytes.Say("Server is ready to receive web requests"))
	listening := regexp.MustCompile(`"Listening on".* address=(127\.0\.0\.1:\d+)`)
	Eventually(session.Err.Contents, "10s").Should(MatchRegexp(listening.String()))
	return prometheus("http://" + string(listening.FindSubmatch(session.Err.Contents())[1]))
}

// query gives the series of an instant query that hold a number.
func (p prometheus) query(expr string) []gjson.Result {
	GinkgoHelper()
	response, err := http.PostForm(string(p)+"/api/v1/query", url.Values{"query": {expr}})
	Expect(err).NotTo(HaveOccurred())
	reply := gatewaytest.ReadReply(response)
	Expect(reply.Status).To(Equal(http.StatusOK), "%s\n%s", expr, reply.Body)
	return reply.List(`data.result.#(value.1!="NaN")#`)
}
