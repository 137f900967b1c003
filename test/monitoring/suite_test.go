//go:build e2e

// Package monitoring judges the chart's alerts and dashboard with promtool and a real Prometheus.
package monitoring

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"
)

func TestMonitoring(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Monitoring")
}

const (
	everything = "monitoring.podMonitor.enabled=true,monitoring.rules.enabled=true,monitoring.dashboard.enabled=true"

	gatewayMonitor  = "PodMonitor/outcrop-gateways"
	operatorMonitor = "PodMonitor/outcrop-operator"
	alerts          = "PrometheusRule/outcrop-alerts"
	dashboard       = "ConfigMap/outcrop-dashboard"
)

func run(command *exec.Cmd) string {
	GinkgoHelper()
	out, err := command.CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", command, out)
	return string(out)
}

func helm(values string) *exec.Cmd {
	return exec.Command("../../bin/helm", "template", "outcrop", "../../charts/outcrop", "--namespace=outcrop-system", "--set="+values)
}

// render gives the chart's objects by "Kind/name".
func render(values string) map[string]gjson.Result {
	GinkgoHelper()
	objects := map[string]gjson.Result{}
	for document := range strings.SplitSeq(run(helm(values)), "\n---\n") {
		object := parseYAML([]byte(document))
		objects[object.Get("kind").Str+"/"+object.Get("metadata.name").Str] = object
	}
	return objects
}

func parseYAML(text []byte) gjson.Result {
	GinkgoHelper()
	converted, err := yaml.YAMLToJSONStrict(text)
	Expect(err).NotTo(HaveOccurred())
	return gjson.ParseBytes(converted)
}

func write(dir, name, text string) string {
	GinkgoHelper()
	path := filepath.Join(dir, name)
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

// texts is the strings at a gjson path, of which there must be some.
func texts(object gjson.Result, path string) (found []string) {
	GinkgoHelper()
	for _, item := range object.Get(path + `|@flatten:{"deep":true}`).Array() {
		found = append(found, item.String())
	}
	Expect(found).NotTo(BeEmpty(), path)
	return found
}
