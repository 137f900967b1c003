# Generated from config/rbac/leader_election_role.yaml by "make manifests". DO NOT EDIT.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "outcrop.operator" . }}-leader-election
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "outcrop.labels" $ | nindent 4 }}
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update]
- apiGroups: ["", events.k8s.io]
  resources: [events]
  verbs: [create, patch]
