package workload

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// Filling by reflection covers the fields that a later Kubernetes adds.
func TestEveryFieldOfACoreTypeReachesThePod(t *testing.T) {
	g := NewWithT(t)
	for seed := range int64(20) {
		var gateway v1alpha1.ModelGateway
		spec := &gateway.Spec
		filler := randfill.NewWithSeed(seed).NilChance(0).NumElements(1, 2).Funcs(
			func(q *resource.Quantity, c randfill.Continue) {
				*q = *resource.NewQuantity(c.Int63n(999)+1, resource.DecimalSI)
			})
		filler.Fill(&spec.Resources)
		filler.Fill(&spec.Tolerations)
		filler.Fill(&spec.TopologySpreadConstraints)

		w, err := For(&gateway, Image{Name: "outcrop"}, nil)
		g.Expect(err).NotTo(HaveOccurred())
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w.Deployment().Spec.Template.Spec)
		g.Expect(err).NotTo(HaveOccurred())
		var pod corev1.PodSpec
		g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &pod)).To(Succeed())
		g.Expect(pod.Containers[0].Resources).To(BeComparableTo(*spec.Resources))
		g.Expect(pod.Tolerations).To(Equal(spec.Tolerations))
		g.Expect(pod.TopologySpreadConstraints).To(Equal(spec.TopologySpreadConstraints))
	}
}
