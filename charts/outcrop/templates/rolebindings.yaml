apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "outcrop.operator" . }}
  labels:
    {{- include "outcrop.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "outcrop.operator" . }}
subjects:
- kind: ServiceAccount
  name: {{ include "outcrop.operator" . }}
  namespace: {{ .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "outcrop.operator" . }}-leader-election
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "outcrop.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "outcrop.operator" . }}-leader-election
subjects:
- kind: ServiceAccount
  name: {{ include "outcrop.operator" . }}
  namespace: {{ .Release.Namespace }}
