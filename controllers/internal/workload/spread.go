package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
)

// spread tells an absent list, which gets the default, from an empty one.
func (w *Workload) spread() (constraints []*coreac.TopologySpreadConstraintApplyConfiguration) {
	given := w.gateway.Spec.TopologySpreadConstraints
	if given == nil {
		given = []corev1.TopologySpreadConstraint{softSpread(corev1.LabelTopologyZone), softSpread(corev1.LabelHostname)}
	}
	for _, c := range given {
		constraint := coreac.TopologySpreadConstraint().
			WithMaxSkew(c.MaxSkew).WithTopologyKey(c.TopologyKey).WithWhenUnsatisfiable(c.WhenUnsatisfiable).
			WithMatchLabelKeys(c.MatchLabelKeys...).WithLabelSelector(w.selector())
		constraint.MinDomains, constraint.NodeAffinityPolicy, constraint.NodeTaintsPolicy = c.MinDomains, c.NodeAffinityPolicy, c.NodeTaintsPolicy
		if s := c.LabelSelector; s != nil && len(s.MatchLabels)+len(s.MatchExpressions) > 0 {
			constraint.LabelSelector = metaac.LabelSelector().WithMatchLabels(s.MatchLabels)
			for _, e := range s.MatchExpressions {
				constraint.LabelSelector.WithMatchExpressions(metaac.LabelSelectorRequirement().WithKey(e.Key).WithOperator(e.Operator).WithValues(e.Values...))
			}
		}
		constraints = append(constraints, constraint)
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
