package main

import (
	"context"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

func (s *stage) startAPIServer() error {
	ctrllog.SetLogger(logr.Discard())
	env := &envtest.Environment{
		UseExistingCluster:       new(false),
		CRDDirectoryPaths:        []string{"config/crd/bases"},
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: patience,
	}
	config, err := env.Start()
	if config != nil {
		// The server is up even if its CRDs failed to install.
		s.stops = append(s.stops, env.Stop)
	}
	if err != nil {
		return fmt.Errorf("start the API server: %w", err)
	}
	say("kube-apiserver and etcd are up at " + config.Host + ", with Outcrop's CRDs")
	if s.cluster, err = client.New(config, client.Options{}); err != nil {
		return err
	}
	return os.WriteFile(s.kubeconfig, env.KubeConfig, 0o600)
}

// registerPod does the work of the Deployment controller and the kubelet, so that the operator polls the local
// gateway process as it would a pod.
func (s *stage) registerPod(ctx context.Context, adminPort int) error {
	var deployment appsv1.Deployment
	err := await(ctx, "the operator's Deployment", func(ctx context.Context) (bool, error) {
		err := s.cluster.Get(ctx, client.ObjectKey{Namespace: "default", Name: "main-gateway"}, &deployment)
		return err == nil, client.IgnoreNotFound(err)
	})
	if err != nil {
		return err
	}
	pod := &corev1.Pod{ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec}
	pod.Namespace, pod.Name = deployment.Namespace, deployment.Name+"-local"
	ports := pod.Spec.Containers[0].Ports
	for i := range ports {
		if ports[i].Name == "admin" {
			ports[i].ContainerPort = int32(adminPort)
		}
	}
	if err := s.cluster.Create(ctx, pod); err != nil {
		return err
	}
	pod.Status.Phase, pod.Status.PodIP = corev1.PodRunning, "127.0.0.1"
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	return s.cluster.Status().Update(ctx, pod)
}
