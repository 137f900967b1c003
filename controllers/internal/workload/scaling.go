package workload

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	autoscalingac "k8s.io/client-go/applyconfigurations/autoscaling/v2"
	"k8s.io/utils/ptr"
)

const (
	scaleDownWindowSeconds = 600
	scaleDownPeriodSeconds = 120
)

// Autoscaled tells whether the number of pods is the autoscaler's to choose. Zero replicas stops a gateway either way.
func (w *Workload) Autoscaled() bool {
	return w.gateway.Spec.Autoscaling != nil && ptr.Deref(w.gateway.Spec.Replicas, 1) > 0
}

// replicas is only a starting point for an autoscaled gateway.
func (w *Workload) replicas() *int32 {
	if w.Autoscaled() {
		return new(w.gateway.Spec.Autoscaling.MinReplicas)
	}
	return w.gateway.Spec.Replicas
}

// Autoscaler is nil unless the gateway is autoscaled. It scales the Deployment, so it works while the operator is
// down, and leaves the ModelGateway as its author wrote it.
func (w *Workload) Autoscaler() *autoscalingac.HorizontalPodAutoscalerApplyConfiguration {
	if !w.Autoscaled() {
		return nil
	}
	scaling := w.gateway.Spec.Autoscaling
	return owned(w, autoscalingac.HorizontalPodAutoscaler).WithSpec(autoscalingac.HorizontalPodAutoscalerSpec().
		WithScaleTargetRef(autoscalingac.CrossVersionObjectReference().
			WithAPIVersion(appsv1.SchemeGroupVersion.String()).WithKind("Deployment").WithName(w.child.Name)).
		WithMinReplicas(scaling.MinReplicas).
		WithMaxReplicas(scaling.MaxReplicas).
		WithMetrics(autoscalingac.MetricSpec().WithType(autoscalingv2.ResourceMetricSourceType).WithResource(
			autoscalingac.ResourceMetricSource().WithName(corev1.ResourceCPU).WithTarget(autoscalingac.MetricTarget().
				WithType(autoscalingv2.UtilizationMetricType).WithAverageUtilization(scaling.TargetCPUUtilization)))).
		// A pod that waits on long streams uses little CPU, so a lull says little about how much work it holds.
		WithBehavior(autoscalingac.HorizontalPodAutoscalerBehavior().WithScaleDown(autoscalingac.HPAScalingRules().
			WithStabilizationWindowSeconds(scaleDownWindowSeconds).
			WithPolicies(autoscalingac.HPAScalingPolicy().
				WithType(autoscalingv2.PodsScalingPolicy).WithValue(1).WithPeriodSeconds(scaleDownPeriodSeconds)))))
}
