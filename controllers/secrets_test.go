package controllers_test

import (
	"net/http"

	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/outcrop-dev/outcrop/internal/policy"
)

var _ = Describe("A missing Secret", func() {
	const (
		backends    = "backends: [{name: eu, region: eu-central-1, credentialsSecretRef: {name: mistyped}}]"
		secretError = `backend "eu" cannot read Secret "mistyped"`
	)
	startLacking := func(ready corev1.ConditionStatus) {
		pod := createPod("one")
		snapshot, err := published()
		Expect(err).NotTo(HaveOccurred())
		pod.answer(func(w http.ResponseWriter, _ *http.Request) {
			_ = json.MarshalWrite(w, policy.Report{Snapshot: snapshot.ID, Stamps: snapshot.Stamps, SecretError: secretError})
		})
		pod.setReady(ready)
	}

	It("of a backend does not keep the kubelet from starting a pod", func() {
		createGateway(backends + ", apiKeySecretRef: {name: key}")
		Expect(child[appsv1.Deployment]().Spec.Template.Spec.Volumes[1:]).To(And(
			HaveLen(2), HaveEach(HaveField("Secret.Optional", HaveValue(BeTrue())))))
	})

	It("for the metrics token does not either", func() {
		createGateway("metricsTokenSecretRef: {name: scrape}")
		pod := child[appsv1.Deployment]().Spec.Template.Spec
		Expect(pod.Volumes[1].Secret).To(And(HaveField("SecretName", "scrape"), HaveField("Optional", HaveValue(BeTrue()))))
		Expect(pod.Containers[0].VolumeMounts[1].MountPath).To(Equal("/etc/outcrop/metrics"))
		Expect(pod.Containers[0].Args).To(ContainElements("--metrics-token-file", "/etc/outcrop/metrics/token"))
	})

	DescribeTable("is named in status, with its backend", func(ready corev1.ConditionStatus) {
		gateway := createGateway(backends)
		startLacking(ready)
		Eventually(statusOf(gateway)).Should(And(
			beWaiting("SecretUnreadable", secretError), HaveField("Pods", ConsistOf(HaveField("Error", secretError)))))
		Eventually(events).Should(ContainElement(HavePrefix("Warning main SecretUnreadable")))
	},
		Entry("by a pod that serves its other backends", corev1.ConditionTrue),
		Entry("by a pod that has nothing else to serve", corev1.ConditionFalse),
	)

	It("for TLS, without which no pod can serve, is named as a likely cause", func() {
		gateway := createGateway("tls: {secretRef: {name: mistyped}}")
		createPod("one")
		Eventually(statusOf(gateway)).Should(beWaiting("NoReadyPods", "a missing Secret mistyped"))
	})
})
