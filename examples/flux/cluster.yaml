apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: outcrop
  namespace: flux-system
spec:
  url: https://git.example.com/platform/outcrop.git
  ref:
    branch: main
  interval: 1m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: outcrop-operator
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: outcrop}
  path: examples/flux/operator
  interval: 10m
  prune: true
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: outcrop-policy
  namespace: flux-system
spec:
  # The CRDs must exist first.
  dependsOn:
  - name: outcrop-operator
  sourceRef: {kind: GitRepository, name: outcrop}
  path: examples/policy
  # Flux does not create this namespace.
  targetNamespace: llm
  interval: 10m
  retryInterval: 30s
  prune: true
  # Ready then means that every gateway pod serves this commit's objects.
  wait: true
  timeout: 5m
