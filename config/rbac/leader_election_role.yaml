apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: outcrop-operator-leader-election
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update]
- apiGroups: ["", events.k8s.io]
  resources: [events]
  verbs: [create, patch]
