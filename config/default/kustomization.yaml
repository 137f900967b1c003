apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: outcrop-system
resources:
- namespace.yaml
- ../crd
- ../rbac
- ../manager
