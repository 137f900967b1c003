package controllers_test

import (
	"encoding/base32"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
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

	// fill makes more than a ConfigMap holds: random names do not compress, and each route adds about 70 kB.
	fill := func(createBig func(name, models string) *unstructured.Unstructured) (big []*unstructured.Unstructured) {
		// Fitting compresses the policy several times, which the race detector makes very slow.
		SetDefaultEventuallyTimeout(4 * time.Minute)
		DeferCleanup(SetDefaultEventuallyTimeout, patience)
		random := rand.NewChaCha8([32]byte{})
		for i := range 18 {
			names := make([]string, 64)
			for j := range names {
				noise := make([]byte, 1100)
				_, _ = random.Read(noise)
				names[j] = "team-" + base32.StdEncoding.EncodeToString(noise)
			}
			big = append(big, createBig(fmt.Sprint("big", i), strings.Join(names, ",")))
		}
		// Or each operator that a later spec starts would first have to fit this gateway again.
		DeferCleanup(func() {
			for _, o := range big {
				Expect(client.IgnoreNotFound(k8s.Delete(ctx, o))).To(Succeed())
			}
		})
		Eventually(func() (refused int, err error) {
			for _, o := range big {
				status, err := statusOf(o)()
				if err != nil {
					return 0, err
				}
				if matches, _ := beRefused("SnapshotFull", "over its share").Match(status); matches {
					refused++
				}
			}
			return refused, nil
		}).Should(Equal(4))
		return big
	}
	revoke := func(key *unstructured.Unstructured) {
		GinkgoHelper()
		Eventually(published).Should(HaveField("Keys", HaveLen(1)))
		Expect(k8s.Delete(ctx, key)).To(Succeed())
		Eventually(published).Should(HaveField("Keys", BeEmpty()))
		Eventually(statusOf(gateway)).Should(beReady())
		Eventually(statusOf(route)).Should(beReady())
	}

	It("refuses what a ConfigMap cannot hold, still revokes keys, and recovers", func() {
		key := createKey("leaked")
		big := fill(createRoute)
		revoke(key)
		for _, o := range big[:4] {
			Expect(k8s.Delete(ctx, o)).To(Succeed())
		}
		for _, o := range big[4:] {
			Eventually(statusOf(o)).Should(beReady())
		}
	})

	It("takes the owner's new objects and revocations while a tenant fills it", func() {
		red := newTenant("red")
		edit(gateway, "spec: {sharedWith: [{namespace: "+red.name+", modelPrefixes: [team-]}]}")
		fill(func(name, models string) *unstructured.Unstructured {
			return red.attach("ModelRoute", name, "models: ["+models+"], targets: [{model: acme.one}]")
		})
		late := createKey("late")
		Eventually(statusOf(late)).Should(beReady())
		revoke(late)
	})
})
