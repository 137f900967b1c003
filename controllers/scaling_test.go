package controllers_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

var _ = Describe("Scaling a gateway", func() {
	type autoscaler = autoscalingv2.HorizontalPodAutoscaler
	replicas := func() int32 { return *child[appsv1.Deployment]().Spec.Replicas }
	// scale sends what kubectl scale sends.
	scale := func(o client.Object, count int) *autoscalingv1.Scale {
		GinkgoHelper()
		answer, patch := &autoscalingv1.Scale{}, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, count)
		Expect(k8s.SubResource("scale").Patch(ctx, o, client.RawPatch(types.MergePatchType, patch), client.WithSubResourceBody(answer))).To(Succeed())
		return answer
	}
	autoscalerGone := func() {
		GinkgoHelper()
		Eventually(func() error { _, err := readChild[autoscaler](); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	}

	It("works through the scale subresource, which gives an autoscaler the pods' number and selector", func() {
		gateway := createGateway("")
		startPod("one")
		Eventually(statusOf(gateway)).Should(beReady())
		typed := &v1alpha1.ModelGateway{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "main"}}
		Expect(scale(typed, 5).Status).To(Equal(autoscalingv1.ScaleStatus{
			Replicas: 1, Selector: metav1.FormatLabelSelector(child[appsv1.Deployment]().Spec.Selector),
		}))
		Eventually(replicas).Should(BeEquivalentTo(5))
		Eventually(statusOf(gateway)).Should(beReady())
		scale(typed, 0)
		Eventually(statusOf(gateway)).Should(beStalled("ScaledToZero", ""))
		Expect(replicas()).To(BeZero())
	})

	It("hands the pods to an autoscaler as they are, does not fight it, and takes them back", func() {
		gateway := createGateway("replicas: 6")
		Expect(replicas()).To(BeEquivalentTo(6))
		edit(gateway, "spec: {replicas: null, autoscaling: {maxReplicas: 9}}")
		Expect(metav1.IsControlledBy(child[autoscaler](), gateway)).To(BeTrue())
		Expect(yaml.Marshal(child[autoscaler]().Spec.Behavior.ScaleDown)).To(MatchYAML(
			"{stabilizationWindowSeconds: 600, selectPolicy: Max, policies: [{type: Pods, value: 1, periodSeconds: 120}]}"))
		Expect(child[autoscaler]().Spec).To(And(
			HaveField("ScaleTargetRef", autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "main-gateway"}),
			HaveField("MinReplicas", HaveValue(BeEquivalentTo(2))), HaveField("MaxReplicas", BeEquivalentTo(9)),
			HaveField("Metrics", ConsistOf(HaveField("Resource.Target.AverageUtilization", HaveValue(BeEquivalentTo(70)))))))
		Expect(replicas()).To(BeEquivalentTo(6))

		writes := running.writesFromNow()
		scale(child[appsv1.Deployment](), 8)
		Consistently(writes).Should(BeEmpty())

		By("keeping the autoscaler's every choice while the template changes under it")
		for i := range 8 {
			edit(gateway, fmt.Sprintf("spec: {podLabels: {round: r%d}}", i))
			scale(&appsv1.Deployment{ObjectMeta: childMeta()}, 2+i)
			Eventually(readChild[appsv1.Deployment]).Should(HaveField("Spec.Template.Labels", HaveKeyWithValue("round", fmt.Sprint("r", i))))
			Expect(replicas()).To(BeEquivalentTo(2 + i))
		}
		Expect(running.writes()).NotTo(ContainElement("modelgateways/main"))

		edit(gateway, "spec: {replicas: 4, autoscaling: null}")
		autoscalerGone()
		Eventually(replicas).Should(BeEquivalentTo(4))
	})

	It("starts at the autoscaler's minimum, and again after a stop", func() {
		gateway := createGateway("autoscaling: {minReplicas: 3, maxReplicas: 5}")
		child[autoscaler]()
		Expect(replicas()).To(BeEquivalentTo(3))
		edit(gateway, "spec: {replicas: 0}")
		Eventually(statusOf(gateway)).Should(beStalled("ScaledToZero", ""))
		autoscalerGone()
		Expect(replicas()).To(BeZero())
		edit(gateway, "spec: {replicas: 1}")
		child[autoscaler]()
		Expect(replicas()).To(BeEquivalentTo(3))
	})

	It("leaves a user's own autoscaler alone, even with the name and labels of a child", func() {
		gateway := createGateway("")
		own := &autoscaler{ObjectMeta: childMeta(), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			MaxReplicas: 4, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "outcrop.dev/v1alpha1", Kind: "ModelGateway", Name: "main"},
		}}
		own.Labels = child[corev1.Service]().Labels
		create(own)
		startPod("one")
		Eventually(statusOf(gateway)).Should(beReady())
		edit(gateway, "spec: {autoscaling: {maxReplicas: 3}}")
		Eventually(statusOf(gateway)).Should(beStalled("NotOwned", "HorizontalPodAutoscaler main-gateway"))
		Expect(child[autoscaler]().ResourceVersion).To(Equal(own.ResourceVersion))
	})
})
