package workload

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spread tells an absent list, which gets the default, from an empty one.
func (w *Workload) spread() []corev1.TopologySpreadConstraint {
	constraints := slices.Clone(w.gateway.Spec.TopologySpreadConstraints)
	if constraints == nil {
		constraints = []corev1.TopologySpreadConstraint{softSpread(corev1.LabelTopologyZone), softSpread(corev1.LabelHostname)}
	}
	for i, constraint := range constraints {
		if s := constraint.LabelSelector; s == nil || len(s.MatchLabels)+len(s.MatchExpressions) == 0 {
			constraints[i].LabelSelector = &metav1.LabelSelector{MatchLabels: PodSelector(w.gateway.Name)}
		}
	}
	return constraints
}

// softSpread counts each revision apart, so that the pods which a rollout is about to stop do not skew the new ones.
func softSpread(key string) corev1.TopologySpreadConstraint {
	return corev1.TopologySpreadConstraint{
		MaxSkew: 1, TopologyKey: key, WhenUnsatisfiable: corev1.ScheduleAnyway,
		MatchLabelKeys: []string{appsv1.DefaultDeploymentUniqueLabelKey},
	}
}
