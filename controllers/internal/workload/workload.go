// Package workload builds the Kubernetes objects that a ModelGateway becomes. It does no I/O.
package workload

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	appsac "k8s.io/client-go/applyconfigurations/apps/v1"
	coreac "k8s.io/client-go/applyconfigurations/core/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyac "k8s.io/client-go/applyconfigurations/policy/v1"
	rbacac "k8s.io/client-go/applyconfigurations/rbac/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/outcrop-dev/outcrop/api/v1alpha1"
	"github.com/outcrop-dev/outcrop/internal/policy"
)

const (
	// NameLabel is AppName on every child and pod.
	NameLabel = "app.kubernetes.io/name"
	// AppName is the value of NameLabel.
	AppName = "outcrop-gateway"
	// AdminPortName names the container port that reports health and policy.
	AdminPortName = "admin"
	// TemplateAnnotation tells which pod template a pod came from.
	TemplateAnnotation = "outcrop.dev/template-hash"

	instanceLabel  = "app.kubernetes.io/instance"
	managedByLabel = "app.kubernetes.io/managed-by"
	httpPortName   = "http"
	httpPort       = 8080
	adminPort      = 9090
)

// ChildOf is the name that all of a gateway's children share.
func ChildOf(gateway types.NamespacedName) types.NamespacedName {
	return types.NamespacedName{Namespace: gateway.Namespace, Name: gateway.Name + "-gateway"}
}

// GatewayOf is the gateway that a child or a pod is labelled with.
func GatewayOf(object client.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetLabels()[instanceLabel]}
}

// PodSelector picks the pods that a gateway's Service sends traffic to.
func PodSelector(gateway string) map[string]string {
	return map[string]string{NameLabel: AppName, instanceLabel: gateway}
}

// SelectorText is PodSelector as kubectl takes it.
func SelectorText(gateway string) string {
	return labels.Set(PodSelector(gateway)).String()
}

// URL is the address of a gateway's Service.
func URL(gateway *v1alpha1.ModelGateway) string {
	service := ChildOf(client.ObjectKeyFromObject(gateway))
	return fmt.Sprintf("%s://%s.%s.svc:%d", scheme(gateway), service.Name, service.Namespace, httpPort)
}

func scheme(gateway *v1alpha1.ModelGateway) string {
	if gateway.Spec.TLS != nil {
		return "https"
	}
	return "http"
}

// Image is what the pods run.
type Image struct {
	Name       string
	PullPolicy corev1.PullPolicy
}

// Workload builds the children of one gateway.
type Workload struct {
	// TemplateHash is the TemplateAnnotation of a pod that is up to date.
	TemplateHash string

	gateway  *v1alpha1.ModelGateway
	child    types.NamespacedName
	snapshot []byte
	pod      *coreac.PodSpecApplyConfiguration
}

// For prepares the children of a gateway, around its encoded snapshot.
func For(gateway *v1alpha1.ModelGateway, image Image, snapshot []byte) (*Workload, error) {
	w := &Workload{gateway: gateway, child: ChildOf(client.ObjectKeyFromObject(gateway)), snapshot: snapshot}
	var err error
	w.pod, err = w.podSpec(image)
	if err != nil {
		return nil, err
	}
	w.TemplateHash, err = templateHash(w.pod, gateway.Spec)
	return w, err
}

// ConfigMap carries the snapshot.
func (w *Workload) ConfigMap() *coreac.ConfigMapApplyConfiguration {
	return owned(w, coreac.ConfigMap).WithBinaryData(map[string][]byte{policy.SnapshotKey: w.snapshot})
}

// ServiceAccount is the pods' identity, in the cluster and towards AWS.
func (w *Workload) ServiceAccount() *coreac.ServiceAccountApplyConfiguration {
	return owned(w, coreac.ServiceAccount).WithAnnotations(w.gateway.Spec.ServiceAccountAnnotations)
}

// Role lets the pods watch their own snapshot, and nothing else.
func (w *Workload) Role() *rbacac.RoleApplyConfiguration {
	return owned(w, rbacac.Role).WithRules(rbacac.PolicyRule().
		WithAPIGroups("").WithResources("configmaps").WithResourceNames(w.child.Name).WithVerbs("get", "list", "watch"))
}

// RoleBinding gives the Role to the ServiceAccount.
func (w *Workload) RoleBinding() *rbacac.RoleBindingApplyConfiguration {
	return owned(w, rbacac.RoleBinding).
		WithRoleRef(rbacac.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind("Role").WithName(w.child.Name)).
		WithSubjects(rbacac.Subject().WithKind(rbacv1.ServiceAccountKind).WithNamespace(w.child.Namespace).WithName(w.child.Name))
}

// Deployment runs the pods. A rollout starts a new pod before it stops an old one.
func (w *Workload) Deployment() *appsac.DeploymentApplyConfiguration {
	spec := appsac.DeploymentSpec().
		WithSelector(w.selector()).
		WithStrategy(appsac.DeploymentStrategy().WithType("RollingUpdate").WithRollingUpdate(
			appsac.RollingUpdateDeployment().WithMaxUnavailable(intstr.FromInt32(0)).WithMaxSurge(intstr.FromString("25%")))).
		WithTemplate(coreac.PodTemplateSpec().
			WithLabels(w.gateway.Spec.PodLabels).WithLabels(w.labels()).
			WithAnnotations(w.gateway.Spec.PodAnnotations).WithAnnotations(map[string]string{TemplateAnnotation: w.TemplateHash}).
			WithSpec(w.pod))
	spec.Replicas = w.replicas()
	return owned(w, appsac.Deployment).WithSpec(spec)
}

// Service exposes the traffic port. The admin port has no authentication, and stays off it.
func (w *Workload) Service() *coreac.ServiceApplyConfiguration {
	service := ptr.Deref(w.gateway.Spec.Service, v1alpha1.GatewayService{})
	return owned(w, coreac.Service).WithAnnotations(service.Annotations).WithSpec(coreac.ServiceSpec().
		WithType(cmp.Or(service.Type, corev1.ServiceTypeClusterIP)).
		WithSelector(PodSelector(w.gateway.Name)).
		WithPorts(coreac.ServicePort().WithAppProtocol(scheme(w.gateway)).
			WithName(httpPortName).WithProtocol(corev1.ProtocolTCP).WithPort(httpPort).WithTargetPort(intstr.FromString(httpPortName))))
}

// DisruptionBudget lets a node drain take one pod at a time, and never blocks it for good.
func (w *Workload) DisruptionBudget() *policyac.PodDisruptionBudgetApplyConfiguration {
	return owned(w, policyac.PodDisruptionBudget).WithSpec(policyac.PodDisruptionBudgetSpec().
		WithSelector(w.selector()).
		WithMaxUnavailable(intstr.FromInt32(1)).
		WithUnhealthyPodEvictionPolicy(policyv1.AlwaysAllow))
}

func (w *Workload) selector() *metaac.LabelSelectorApplyConfiguration {
	return metaac.LabelSelector().WithMatchLabels(PodSelector(w.gateway.Name))
}

func (w *Workload) labels() map[string]string {
	return labels.Merge(PodSelector(w.gateway.Name), labels.Set{managedByLabel: "outcrop"})
}

// owned starts a child with its name, labels and owner.
func owned[C interface {
	WithLabels(map[string]string) C
	WithOwnerReferences(...*metaac.OwnerReferenceApplyConfiguration) C
}](w *Workload, start func(name, namespace string) C) C {
	return start(w.child.Name, w.child.Namespace).WithLabels(w.labels()).WithOwnerReferences(metaac.OwnerReference().
		WithAPIVersion(v1alpha1.GroupVersion.String()).WithKind("ModelGateway").
		WithName(w.gateway.Name).WithUID(w.gateway.UID).
		WithController(true).WithBlockOwnerDeletion(true))
}
