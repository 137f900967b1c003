package controllers_test

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var _ = Describe("A large gateway", func() {
	const snapshotWrite = "configmaps/main-gateway"
	var gateway, route *unstructured.Unstructured
	var pod *standIn

	BeforeEach(func() {
		gateway, route = createGateway(""), createRoute("edited", "first")
		pod = startPod("one")
		Eventually(statusOf(route)).Should(beReady())
	})

	It("gets the same writes for an edit as a small one", func() {
		// The pod is held back, or a quick one would save the write that says Propagating.
		writesOfEdit := func(model string) []string {
			writes := running.writesFromNow()
			pod.freeze("")
			edit(route, "spec: {models: ["+model+"]}")
			Eventually(statusOf(route)).Should(beWaiting("Propagating", ""))
			pod.follow()
			Eventually(statusOf(route)).Should(beReady())
			running.writesFromNow()
			// The gateway's status also follows the clock, as it tells of a pod that lags for long.
			return slices.DeleteFunc(writes(), func(path string) bool { return path == "modelgateways/main/status" })
		}
		three := ConsistOf(snapshotWrite, "modelroutes/edited/status", "modelroutes/edited/status")
		Expect(writesOfEdit("small")).To(three)
		var more []*unstructured.Unstructured
		for i := range 20 {
			name := fmt.Sprint("more", i)
			more = append(more, createRoute(name, name), createKey(name))
		}
		for _, o := range more {
			Eventually(statusOf(o)).Should(beReady())
		}
		Expect(writesOfEdit("large")).To(three)
	})

	It("gets at most ten snapshots a second from a burst of edits, and the last edit is in them", func() {
		writes, began := running.writesFromNow(), time.Now()
		for i := range 60 {
			edit(route, fmt.Sprintf("spec: {models: [m%d]}", i))
		}
		Eventually(published).Should(HaveField("Routes", ConsistOf(HaveField("Spec.Models", ConsistOf(BeEquivalentTo("m59"))))))
		snapshots := slices.DeleteFunc(writes(), func(path string) bool { return path != snapshotWrite })
		// A slow machine only raises the bound.
		Expect(len(snapshots)).To(BeNumerically("<=", 1+10*time.Since(began).Seconds()))
	})

	It("stalls beyond what a ConfigMap holds, keeps its last snapshot, and recovers", func() {
		// Random names do not compress. Each route adds about 70 kB.
		random := rand.NewChaCha8([32]byte{})
		var big []*unstructured.Unstructured
		for i := range 18 {
			names := make([]string, 64)
			for j := range names {
				noise := make([]byte, 1000)
				_, _ = random.Read(noise)
				names[j] = "m" + hex.EncodeToString(noise)
			}
			big = append(big, createRoute(fmt.Sprint("big", i), strings.Join(names, ",")))
		}
		Eventually(statusOf(gateway)).Should(beStalled("SnapshotTooLarge", "move some routes or keys to another ModelGateway"))
		expectFrozen(gateway)
		last, err := published()
		Expect(err).NotTo(HaveOccurred())

		late := createKey("late")
		Eventually(statusOf(late)).Should(beWaiting("NotPublished", ""))
		Expect(published()).To(HaveField("ID", last.ID))
		Expect(statusOf(route)()).To(beReady())

		for _, o := range big {
			Expect(k8s.Delete(ctx, o)).To(Succeed())
		}
		Eventually(statusOf(late)).Should(beReady())
		Eventually(statusOf(gateway)).Should(beReady())
	})
})
