{{- /* One binding for each watched namespace, or one for the cluster. */}}
{{- range .Values.watchNamespaces | default (list "") }}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not . }}Cluster{{ end }}RoleBinding
metadata:
  name: {{ include "outcrop.operator" $ }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "outcrop.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ if not . }}Cluster{{ end }}Role
  name: {{ include "outcrop.operator" $ }}
subjects:
- kind: ServiceAccount
  name: {{ include "outcrop.operator" $ }}
  namespace: {{ $.Release.Namespace }}
---
{{- end }}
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
