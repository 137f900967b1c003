apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: outcrop-policy
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/outcrop.git
    targetRevision: main
    path: examples/policy
  destination:
    server: https://kubernetes.default.svc
    namespace: llm
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
    # The first sync fails until the operator's Application has installed the CRDs.
    retry:
      limit: 10
      backoff: {duration: 10s, factor: 2, maxDuration: 2m}
