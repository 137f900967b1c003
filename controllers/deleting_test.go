package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = Describe("A deleted gateway that a finalizer holds", func() {
	var gateway, key, route *unstructured.Unstructured
	BeforeEach(func() {
		gateway, key, route = createGateway("allowAnonymous: true"), createKey("leaked"), createRoute("a", "a")
		allChildren()
		startPod("one")
		Eventually(statusOf(key)).Should(beReady())
		edit(gateway, "metadata: {finalizers: [example.com/hold]}")
		Expect(k8s.Delete(ctx, gateway)).To(Succeed())
		Eventually(statusOf(gateway)).Should(beWaiting("Deleting", "example.com/hold"))
	})

	It("goes on taking access away, until it is gone", func() {
		edit(key, "spec: {models: [a]}")
		Eventually(published).Should(HaveField("Keys", ConsistOf(HaveField("Models", HaveLen(1)))))
		Eventually(statusOf(key)).Should(beReady())
		Expect(k8s.Delete(ctx, key)).To(Succeed())
		edit(gateway, "spec: {allowAnonymous: false}")
		Eventually(published).Should(And(HaveField("Keys", BeEmpty()), HaveField("AllowAnonymous", BeFalse())))

		edit(gateway, "metadata: {finalizers: null}")
		Eventually(statusOf(route)).Should(HaveField("Conditions", ContainElement(HaveField("Reason", "GatewayNotFound"))))
	})

	It("gets no child back, and warns once its ConfigMap has gone", func() {
		children, writes := allChildren(), running.writesFromNow()
		for _, o := range children {
			Expect(k8s.Delete(ctx, o)).To(Succeed())
		}
		Expect(k8s.Delete(ctx, key)).To(Succeed())
		expectFrozen(gateway)
		Consistently(writes).Should(HaveEach(HaveSuffix("/status")))
		for _, o := range children {
			Expect(k8s.Get(ctx, client.ObjectKeyFromObject(o), o)).To(MatchError(ContainSubstring("not found")))
		}
	})

	It("does not take back a ConfigMap that has been orphaned", func() {
		edit(child[corev1.ConfigMap](), "metadata: {ownerReferences: null}")
		expectFrozen(gateway)
		Expect(child[corev1.ConfigMap]().OwnerReferences).To(BeEmpty())
	})
})
