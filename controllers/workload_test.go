package controllers_test

import (
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

var _ = Describe("A gateway's pods and Service", func() {
	const ours = "labelSelector: {matchLabels: {app.kubernetes.io/name: outcrop-gateway, app.kubernetes.io/instance: main}}"
	// staysPut wakes the publisher, which must find nothing to write but the snapshot.
	staysPut := func() {
		GinkgoHelper()
		writes := running.writesFromNow()
		Eventually(statusOf(createRoute("wake", "wake"))).Should(beWaiting("NoReadyPods", ""))
		Expect(writes()).To(HaveEach(MatchRegexp("^configmaps/|/status$")))
	}

	DescribeTable("are refused a mistake at apply",
		func(spec, message string) {
			Expect(k8s.Create(ctx, object("ModelGateway", "bad", "region: us-east-1, "+spec))).To(MatchError(ContainSubstring(message)))
		},
		Entry(nil, "autoscaling: {maxReplicas: 1}", "2 by default"),
		Entry(nil, "autoscaling: {minReplicas: 0, maxReplicas: 1}", "greater than or equal to 1"),
		Entry(nil, "autoscaling: {maxReplicas: 3}, resources: {limits: {memory: 1Gi}}", "set resources.requests.cpu"),
		Entry(nil, "service: {type: ExternalName}", `"LoadBalancer"`),
		Entry(nil, "podLabels: {app.kubernetes.io/instance: other}", "are set for you"),
		Entry(nil, "podAnnotations: {outcrop.dev/template-hash: a}", "is set for you"),
		Entry(nil, "imagePullSecrets: [{name: a}, {name: a}]", "Duplicate value"),
	)

	DescribeTable("spread as asked",
		func(spec, constraints string) {
			createGateway(spec)
			Expect(yaml.Marshal(child[appsv1.Deployment]().Spec.Template.Spec.TopologySpreadConstraints)).To(MatchYAML(constraints))
			staysPut()
		},
		Entry("softly by default", "", `[
  {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [pod-template-hash], `+ours+`},
  {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [pod-template-hash], `+ours+`}]`),
		Entry("not at all", "topologySpreadConstraints: []", "null"),
		Entry("with the selector filled in",
			"topologySpreadConstraints: [{maxSkew: 2, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, minDomains: 3, nodeTaintsPolicy: Honor}]",
			"[{maxSkew: 2, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, minDomains: 3, nodeTaintsPolicy: Honor, "+ours+"}]"),
		Entry("with a selector of the user's",
			"topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}]",
			"[{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: a, operator: Exists}]}}]"),
	)

	It("carry pull secrets, labels and annotations, and report the rollout of a change", func() {
		gateway := createGateway(`imagePullSecrets: [{name: registry}], podLabels: {team: ml}, podAnnotations: {note: ""},
  autoscaling: {maxReplicas: 3}, resources: {requests: {cpu: 1}}`)
		template := child[appsv1.Deployment]().Spec.Template
		Expect(template.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "registry")))
		Expect(template.Labels).To(And(HaveLen(4), HaveKeyWithValue("team", "ml")))
		Expect(template.Annotations).To(And(HaveLen(2), HaveKey("note")))
		staysPut()
		startPod("one")
		Eventually(statusOf(gateway)).Should(beReady())
		edit(gateway, "spec: {podAnnotations: null}")
		Eventually(statusOf(gateway)).Should(beWaiting("RollingOut", ""))
		Expect(child[appsv1.Deployment]().Spec.Template.Annotations).NotTo(HaveKey("note"))
	})

	It("keep what Kubernetes and others gave the Service, through every edit", func() {
		gateway := createGateway("service: {type: LoadBalancer, annotations: {a: one, b: two}}")
		service := child[corev1.Service]()
		Expect(service.Spec.Ports[0].NodePort).NotTo(BeZero())
		edit(service, "{metadata: {annotations: {theirs: kept}}, spec: {loadBalancerSourceRanges: [10.0.0.0/8]}}")
		staysPut()

		edit(gateway, `spec: {service: {annotations: {"not a key": x}}}`)
		Eventually(statusOf(gateway)).Should(beStalled("ApplyFailed", "not a key"))
		edit(gateway, `spec: {service: {annotations: {"not a key": null, b: null}}}`)
		Eventually(readChild[corev1.Service]).Should(HaveField("Annotations", Equal(map[string]string{"a": "one", "theirs": "kept"})))
		Expect(child[corev1.Service]().Spec).To(Equal(service.Spec))

		edit(gateway, "spec: {service: null}")
		Eventually(readChild[corev1.Service]).Should(And(HaveField("Annotations", HaveLen(1)), HaveField("Spec", And(
			HaveField("Type", corev1.ServiceTypeClusterIP), HaveField("ClusterIP", service.Spec.ClusterIP),
			HaveField("Ports", ConsistOf(HaveField("NodePort", BeZero())))))))
	})
})

var _ = DescribeTable("The restricted Pod Security level admits",
	func(specOf func() corev1.PodSpec) {
		pod := &corev1.Pod{ObjectMeta: childMeta(), Spec: specOf()}
		Expect(k8s.Create(ctx, pod.DeepCopy(), client.DryRunAll)).To(Succeed())
		By("refusing the same pod once it keeps its capabilities")
		pod.Spec.Containers[0].SecurityContext.Capabilities = nil
		Expect(k8s.Create(ctx, pod, client.DryRunAll)).To(MatchError(ContainSubstring(`violates PodSecurity "restricted`)))
	},
	Entry("a gateway pod with every kind of mount", func() corev1.PodSpec {
		createGateway(everyField + ", tls: {secretRef: {name: cert}}, imagePullSecrets: [{name: registry}]")
		return child[appsv1.Deployment]().Spec.Template.Spec
	}),
	Entry("the chart's operator pod", func() corev1.PodSpec {
		helm := exec.Command("../bin/helm", "template", "outcrop", "../charts/outcrop",
			"--show-only=templates/deployment.yaml", "--set=imagePullSecrets[0].name=registry")
		helm.Stderr = GinkgoWriter
		text, err := helm.Output()
		Expect(err).NotTo(HaveOccurred())
		var deployment appsv1.Deployment
		Expect(yaml.UnmarshalStrict(text, &deployment)).To(Succeed())
		Expect(deployment.Spec.Template.Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "registry")))
		return deployment.Spec.Template.Spec
	}),
)
