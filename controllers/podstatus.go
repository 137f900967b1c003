package controllers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
)

// These keep to the limits of the schema.
const (
	maxListedPods = 64
	maxSnapshotID = 128
	maxPodError   = 512
)

// podList is what status.pods should hold.
type podList struct {
	pods []v1alpha1.PodStatus
	// settling leaves the list as it is while an edit is on its way, or each pod that loaded it would cost a write.
	settling bool
}

func listPods(f fleet, published *publication) podList {
	if !f.laggingSince.IsZero() && f.lag(published) <= lagForgiven {
		return podList{settling: true}
	}
	var troubled, current []v1alpha1.PodStatus
	for _, pod := range f.serving {
		status := v1alpha1.PodStatus{Name: pod.Name, Snapshot: clip(pod.snapshot, maxSnapshotID), Error: clip(pod.trouble(), maxPodError)}
		if status.Error == "" && pod.snapshot == published.snapshot {
			current = append(current, status)
		} else {
			troubled = append(troubled, status)
		}
	}
	for _, pod := range f.starting {
		troubled = append(troubled, v1alpha1.PodStatus{Name: pod.Name, Error: clip(cmp.Or(pod.secretError, "cannot take traffic"), maxPodError)})
	}
	pods := slices.Concat(troubled, current)
	return podList{pods: pods[:min(len(pods), maxListedPods)]}
}

func (p servingPod) trouble() string {
	if p.unreachable() {
		return fmt.Sprintf("does not say what it serves: %v", p.pollError)
	}
	return cmp.Or(p.loadError, p.secretError)
}

func (l podList) writeTo(status *v1alpha1.ModelGatewayStatus) {
	if !l.settling {
		status.Pods = slices.Clone(l.pods)
	}
}
