apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
- includeSelectors: true
  pairs:
    app.kubernetes.io/name: outcrop
    app.kubernetes.io/instance: outcrop
resources:
- manager.yaml
configurations:
- kustomizeconfig.yaml
