package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Autoscaling sizes a gateway by the CPU that its pods use.
// +kubebuilder:validation:XValidation:rule="self.minReplicas <= self.maxReplicas",message="maxReplicas must be at least minReplicas, which is 2 by default"
type Autoscaling struct {
	// MinReplicas is the least number of pods.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=1
	// +optional
	MinReplicas int32 `json:"minReplicas,omitempty"`

	// MaxReplicas is the greatest number of pods.
	// +kubebuilder:validation:Minimum=1
	MaxReplicas int32 `json:"maxReplicas"`

	// TargetCPUUtilization is the pods' mean use of CPU to aim for, in percent of their request.
	// +kubebuilder:default=70
	// +kubebuilder:validation:Minimum=1
	// +optional
	TargetCPUUtilization int32 `json:"targetCPUUtilization,omitempty"`
}

// GatewayService says how a gateway's Service is exposed.
type GatewayService struct {
	// Type is the Service's type. When absent it is ClusterIP.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type corev1.ServiceType `json:"type,omitempty"`

	// Annotations go on the Service, for instance to configure a load balancer.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}
