package controllers

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	autoscalingac "k8s.io/client-go/applyconfigurations/autoscaling/v2"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/controllers/internal/workload"
)

// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=get;list;watch;create;patch;delete

func autoscalerKind() childKind {
	kind := childKindOf("HorizontalPodAutoscaler", autoscalingac.ExtractHorizontalPodAutoscaler, (*workload.Workload).Autoscaler)
	kind.wanted = (*workload.Workload).Autoscaled
	return kind
}

// deploymentKind leaves the number of an autoscaled gateway's pods as it finds it.
func deploymentKind() childKind {
	kind := childKindOf("Deployment", appsac.ExtractDeployment, (*workload.Workload).Deployment)
	fixed := kind.pending
	kind.pending = func(desired *workload.Workload, object client.Object) runtime.ApplyConfiguration {
		live := object.(*appsv1.Deployment)
		replicas := ptr.Deref(live.Spec.Replicas, 0)
		// An autoscaler does not start from zero.
		if !desired.Autoscaled() || replicas == 0 {
			return fixed(desired, live)
		}
		// Leaving the field out would reset it to 1 whenever the operator was the last to set it.
		wanted := desired.Deployment()
		wanted.Spec.WithReplicas(replicas)
		if managed, err := appsac.ExtractDeployment(live, operatorName); err == nil && managed.Spec != nil {
			managed.Spec.WithReplicas(replicas)
			if equality.Semantic.DeepEqual(managed, wanted) {
				return nil
			}
		}
		// The version makes the write fail if the autoscaler has acted since the cache saw the Deployment.
		return wanted.WithUID(live.UID).WithResourceVersion(live.ResourceVersion)
	}
	return kind
}

// remove deletes a child that the gateway no longer asks for. A stranger's object of that name is in nobody's way.
func (a childApplier) remove(ctx context.Context, gateway *v1alpha1.ModelGateway, kind childKind) error {
	key, live := workload.ChildOf(client.ObjectKeyFromObject(gateway)), kind.newObject()
	if err := a.client.Get(ctx, key, live); err != nil || !belongsTo(live, gateway) {
		return client.IgnoreNotFound(err)
	}
	if err := a.client.Delete(ctx, live, client.Preconditions{UID: new(live.GetUID())}); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("delete %s %s: %w", kind.name, key.Name, err))
	}
	a.events.Eventf(gateway, nil, corev1.EventTypeNormal, "Deleted", "Delete"+kind.name, "Deleted %s %s", kind.name, key.Name)
	return nil
}
