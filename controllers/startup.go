package controllers

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// startingPod is a pod that cannot take traffic.
type startingPod struct {
	*corev1.Pod
	// secretError says which of its backends have no credentials.
	secretError string
}

func (p startingPod) running() bool {
	return p.Status.Phase == corev1.PodRunning && p.Status.PodIP != ""
}

// poll ignores a failure, since a pod that is starting may not listen yet.
func (p *startingPod) poll(ctx context.Context, client *http.Client) {
	if report, err := fetchReport(ctx, client, p.Pod, "/policy"); err == nil {
		p.secretError = report.SecretError
	}
}

// requiredSecrets are those without which the kubelet does not start the pod.
func (p startingPod) requiredSecrets() (names []string) {
	for _, volume := range p.Spec.Volumes {
		if secret := volume.Secret; secret != nil && !ptr.Deref(secret.Optional, false) {
			names = append(names, secret.SecretName)
		}
	}
	return names
}

// waitingForSecret is a new pod that has said which Secrets it cannot read, or nil.
func (f fleet) waitingForSecret() *startingPod {
	if i := slices.IndexFunc(f.starting, func(p startingPod) bool { return p.secretError != "" }); i >= 0 {
		return &f.starting[i]
	}
	return nil
}

// startupHint ends a message with what is known about why a new pod is not ready.
func startupHint(pods fleet, deployment *appsv1.Deployment) string {
	for _, c := range deployment.Status.Conditions {
		if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
			return "; a pod cannot be created: " + c.Message
		}
	}
	if pod := pods.waitingForSecret(); pod != nil {
		return fmt.Sprintf("; pod %s is not ready: %.600s", pod.Name, pod.secretError)
	}
	if len(pods.starting) == 0 {
		return ""
	}
	pod := pods.starting[0]
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return fmt.Sprintf("; pod %s cannot be scheduled: %s", pod.Name, c.Message)
		}
	}
	state, likely := "not ready", "a missing image"
	for _, container := range pod.Status.ContainerStatuses {
		if container.State.Waiting != nil {
			state = "in " + container.State.Waiting.Reason
		}
	}
	if secrets := pod.requiredSecrets(); len(secrets) > 0 {
		likely += ", or a missing Secret " + strings.Join(secrets, " or ")
	}
	return fmt.Sprintf(`; pod %[1]s is %[2]s, and "kubectl describe pod -n %[3]s %[1]s" shows why, such as %[4]s`,
		pod.Name, state, pod.Namespace, likely)
}
