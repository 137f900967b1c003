apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: outcrop-operator
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/outcrop.git
    targetRevision: main
    path: charts/outcrop
    helm:
      releaseName: outcrop
      valuesObject:
        image:
          repository: registry.example.com/outcrop
  destination:
    server: https://kubernetes.default.svc
    namespace: outcrop-system
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
