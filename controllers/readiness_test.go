package controllers_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var _ = Describe("Ready", func() {
	var (
		gateway, route, other *unstructured.Unstructured
		pod                   *standIn
	)
	BeforeEach(func() {
		gateway, route, other = createGateway(""), createRoute("edited", "a"), createRoute("other", "b")
		pod = startPod("one")
		for _, o := range []*unstructured.Unstructured{gateway, route, other} {
			Eventually(statusOf(o)).Should(beReady())
		}
	})

	It("needs a pod that can take traffic", func() {
		pod.setReady(corev1.ConditionFalse)
		Eventually(statusOf(route)).Should(beWaiting("NoReadyPods", "ModelGateway"))
		Eventually(statusOf(gateway)).Should(And(beWaiting("NoReadyPods", "kubectl describe pod"),
			HaveField("Replicas", BeEquivalentTo(1)), HaveField("ReadyReplicas", BeZero())))
		edit(gateway, "spec: {replicas: 0}")
		Eventually(statusOf(gateway)).Should(beStalled("ScaledToZero", "spec.replicas"))
	})

	It("waits for a lagging pod, for the edited object alone", func() {
		lagging := startPod("two")
		lagging.freeze("")
		edit(route, "spec: {models: [c]}")
		Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))
		Consistently(statusOf(route)).Should(beWaiting("Propagating", ""))
		Expect(statusOf(other)()).To(beReady())

		lagging.follow()
		Eventually(statusOf(route)).Should(beReady())
	})

	It("shows on the gateway that a pod still serves a deleted object", func() {
		pod.freeze("")
		Expect(k8s.Delete(ctx, route)).To(Succeed())
		Eventually(statusOf(gateway)).Should(beWaiting("Propagating", "Pod one still serves an earlier policy"))
		pod.follow()
		Eventually(statusOf(gateway)).Should(beReady())
	})

	It("ignores a lagging pod once it takes no traffic", func() {
		unready, ending := startPod("unready"), startPod("ending")
		unready.freeze("")
		ending.freeze("")
		edit(route, "spec: {models: [c]}")
		Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))

		unready.setReady(corev1.ConditionFalse)
		edit(ending.Pod, "metadata: {finalizers: [example.com/draining]}")
		Expect(k8s.Delete(ctx, ending.Pod)).To(Succeed())
		Eventually(statusOf(route)).Should(beReady())
	})

	It("does not credit an object with its deleted namesake's generation", func() {
		pod.freeze("")
		Expect(k8s.Delete(ctx, route)).To(Succeed())
		Eventually(statusOf(createRoute("edited", "a"))).Should(beWaiting("Propagating", ""))
	})

	It("passes on a pod's load error", func() {
		pod.freeze("schema version 9 is too new")
		edit(route, "spec: {models: [c]}")
		Eventually(statusOf(gateway)).Should(beWaiting("LoadFailed", "schema version 9 is too new"))
		Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))
		Expect(statusOf(other)()).To(beReady())

		pod.follow()
		Eventually(statusOf(gateway)).Should(beReady())
	})

	It("names a pod that stops answering, and believes what it last said", func() {
		pod.answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
		edit(route, "spec: {models: [c]}")
		Eventually(statusOf(gateway)).Should(beWaiting("PodUnreachable", "Pod one"))
		Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))
		Expect(statusOf(other)()).To(beReady())
	})

	It("follows no redirect", func() {
		var followed atomic.Bool
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
		DeferCleanup(elsewhere.Close)
		redirecting := createPod("two")
		redirecting.answer(http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP)
		redirecting.setReady(corev1.ConditionTrue)
		Eventually(statusOf(gateway)).Should(beWaiting("PodUnreachable", "answered 302"))
		Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))
		Expect(followed.Load()).To(BeFalse())
	})

	It("does not hold up publishing while a poll hangs", func() {
		var hanging, abandoned atomic.Int32
		pod.answer(func(_ http.ResponseWriter, r *http.Request) {
			hanging.Add(1)
			<-r.Context().Done()
			abandoned.Add(1)
		})
		edit(route, "spec: {models: [c]}")
		Eventually(hanging.Load).ShouldNot(BeZero())
		Expect(k8s.Delete(ctx, other)).To(Succeed())
		Eventually(published).Should(HaveField("Routes", HaveLen(1)))
		Expect(abandoned.Load()).To(BeZero())
	})

	It("waits for a new pod template to roll out, and stalls when the rollout fails", func() {
		edit(gateway, "spec: {nodeSelector: {pool: edge}}")
		Eventually(statusOf(gateway)).Should(beWaiting("RollingOut", ""))
		Expect(statusOf(route)()).To(beReady())

		deployment := child[appsv1.Deployment]()
		deployment.Status = appsv1.DeploymentStatus{ObservedGeneration: deployment.Generation, Conditions: []appsv1.DeploymentCondition{
			{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"},
			{Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue, Message: "exceeded quota"},
		}}
		Expect(k8s.Status().Update(ctx, deployment)).To(Succeed())
		Eventually(statusOf(gateway)).Should(beStalled("RolloutFailed", "exceeded quota"))

		startPod("new")
		Expect(k8s.Delete(ctx, pod.Pod)).To(Succeed())
		Eventually(statusOf(gateway)).Should(beReady())
	})
})
