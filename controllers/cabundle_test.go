package controllers_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
)

var _ = Describe("A backend's CA bundle", func() {
	It("is mounted beside its credentials", func() {
		createGateway(`backends: [{name: out, region: us-east-1, proxy: "` + allowedOrigin + `", ` +
			`credentialsSecretRef: {name: aws}, caBundleSecretRef: {name: ca}}]`)
		Expect(child[appsv1.Deployment]().Spec.Template.Spec.Containers[0].VolumeMounts).To(ContainElements(
			HaveField("MountPath", "/etc/outcrop/secrets/aws"), HaveField("MountPath", "/etc/outcrop/secrets/ca")))
	})
})
