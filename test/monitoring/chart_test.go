//go:build e2e

package monitoring

import (
	"os"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The chart", func() {
	DescribeTable("adds a part only when asked, with the labels given", func(part string, names ...string) {
		plain := render("")
		objects := render("monitoring." + part + ".enabled=true,monitoring." + part + ".labels.release=stack")
		Expect(objects).To(HaveLen(len(plain) + len(names)))
		for _, name := range names {
			Expect(plain).NotTo(HaveKey(name))
			Expect(objects[name].Get("metadata.labels").Value()).To(And(
				HaveKeyWithValue("release", "stack"), HaveKeyWithValue("app.kubernetes.io/name", "outcrop")))
		}
	},
		Entry(nil, "podMonitor", gatewayMonitor, operatorMonitor),
		Entry(nil, "rules", alerts),
		Entry(nil, "dashboard", dashboard),
	)

	DescribeTable("refuses a bad value by name", func(value, name string) {
		out, err := helm(value).CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(out)).To(ContainSubstring(name))
	},
		Entry(nil, "monitoring.rules.enable=true", "enable"),
		Entry(nil, "monitoring.podMonitor.interval=often", "interval"),
		Entry(nil, "monitoring.dashboard.labels.grafana_dashboard=1", "grafana_dashboard"),
	)

	It("puts the dashboard where Grafana's sidecar looks", func() {
		configMap := render(everything + ",monitoring.dashboard.namespace=grafana")[dashboard]
		Expect(configMap.Get("metadata.namespace").Str).To(Equal("grafana"))
		Expect(configMap.Get("metadata.labels.grafana_dashboard").Str).To(Equal("1"))
	})

	It("monitors the operator's pods on a port that they have", func() {
		objects := render(everything)
		monitor, pod := objects[operatorMonitor].Get("spec"), objects["Deployment/outcrop-operator"].Get("spec.template")
		Expect(monitor.Get("selector.matchLabels").Map()).NotTo(BeEmpty())
		for name, value := range monitor.Get("selector.matchLabels").Map() {
			Expect(pod.Get("metadata.labels").Value()).To(HaveKeyWithValue(name, value.Str))
		}
		Expect(texts(pod, "spec.containers.#.ports.#.name")).To(ContainElements(texts(monitor, "podMetricsEndpoints.#.port")))
	})

	It("has valid alerts, each of which fires when it should and only then", func() {
		dir, rules := GinkgoT().TempDir(), render(everything)[alerts].Get("spec")
		run(exec.Command("promtool", "check", "rules", "--lint-fatal", write(dir, "rules.yaml", rules.Raw)))

		cases, err := os.ReadFile("testdata/alerts.yaml")
		Expect(err).NotTo(HaveOccurred())
		run(exec.Command("promtool", "test", "rules", write(dir, "alerts.yaml", string(cases))))

		var firing, quiet []string
		for _, check := range parseYAML(cases).Get("tests.#.alert_rule_test|@flatten").Array() {
			if name := check.Get("alertname").Str; check.Get("exp_alerts.0").Exists() {
				firing = append(firing, name)
			} else {
				quiet = append(quiet, name)
			}
		}
		names := texts(rules, "groups.#.rules.#.alert")
		Expect(firing).To(ContainElements(names))
		Expect(quiet).To(ContainElements(names))
	})
})
