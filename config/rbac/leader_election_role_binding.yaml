apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: outcrop-operator-leader-election
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: outcrop-operator-leader-election
subjects:
- kind: ServiceAccount
  name: outcrop-operator
