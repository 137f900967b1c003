apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: outcrop
  namespace: flux-system
spec:
  releaseName: outcrop
  targetNamespace: outcrop-system
  interval: 10m
  install:
    createNamespace: true
  chart:
    spec:
      sourceRef: {kind: GitRepository, name: outcrop}
      chart: charts/outcrop
  values:
    image:
      repository: registry.example.com/outcrop
