package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const keysStillWork = "Deleted ClientKeys still work"

func expectFrozen(gateway *unstructured.Unstructured) {
	GinkgoHelper()
	Eventually(statusOf(gateway)).Should(HaveField("Conditions", ContainElement(And(
		HaveField("Type", "Ready"), HaveField("Status", BeEquivalentTo("False")), HaveField("Message", HavePrefix(keysStillWork))))))
	Eventually(events).Should(ContainElement(HavePrefix("Warning main PolicyFrozen: " + keysStillWork)))
}

var _ = Describe("A gateway whose policy cannot be published", func() {
	DescribeTable("warns that a deleted key still works, until it no longer does", func(block, unblock func()) {
		gateway, key := createGateway(""), createKey("leaked")
		startPod("one")
		Eventually(statusOf(key)).Should(beReady())
		block()
		expectFrozen(gateway)
		Expect(k8s.Delete(ctx, key)).To(Succeed())
		Consistently(published).Should(HaveField("Keys", HaveLen(1)))

		unblock()
		Eventually(published).Should(HaveField("Keys", BeEmpty()))
		Eventually(statusOf(gateway)).Should(beReady())
	},
		Entry("for a ConfigMap that is no longer the gateway's",
			func() { edit(child[corev1.ConfigMap](), "metadata: {ownerReferences: null}") },
			func() { Expect(k8s.Delete(ctx, child[corev1.ConfigMap]())).To(Succeed()) }),
	)

	It("raises no such alarm while it has no pods", func() {
		create(&corev1.ConfigMap{ObjectMeta: childMeta()})
		Eventually(statusOf(createGateway(""))).Should(beStalled("NotOwned", "ConfigMap"))
		Eventually(events).Should(ContainElement(HavePrefix("Warning main NotOwned")))
		Consistently(events).ShouldNot(ContainElement(ContainSubstring(keysStillWork)))
	})
})
