{{- with .Values.monitoring.podMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $.Release.Name }}-gateways
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "outcrop.labelsWith" (list $ .labels) | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  {{- with $.Values.watchNamespaces }}
  namespaceSelector: {matchNames: {{ toJson . }}}
  {{- else }}
  namespaceSelector: {any: true}
  {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: outcrop-gateway
      app.kubernetes.io/managed-by: outcrop
  podMetricsEndpoints:
  - port: admin
    interval: {{ .interval }}
    relabelings:
    {{- include "outcrop.gatewayLabel" $ | nindent 4 }}
    {{- range .gatewaysWithToken }}
    - action: drop
      sourceLabels: [__meta_kubernetes_namespace, gateway]
      regex: {{ printf "%s;%s" .namespace .name | quote }}
    {{- end }}
{{- $monitor := . }}
{{- /* A token goes only to pods of its gateway's namespace, since a pod elsewhere can give itself a gateway's labels. */}}
{{- range .gatewaysWithToken }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $.Release.Name }}-gateway-{{ .name }}
  namespace: {{ quote .namespace }}
  labels:
    {{- include "outcrop.labelsWith" (list $ $monitor.labels) | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: outcrop-gateway
      app.kubernetes.io/managed-by: outcrop
      app.kubernetes.io/instance: {{ quote .name }}
  podMetricsEndpoints:
  - port: admin
    interval: {{ $monitor.interval }}
    authorization:
      credentials: {name: {{ quote .tokenSecret }}, key: token}
    relabelings:
    {{- include "outcrop.gatewayLabel" $ | nindent 4 }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "outcrop.operator" $ }}
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "outcrop.labelsWith" (list $ .labels) | nindent 4 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "outcrop.selector" $ | nindent 6 }}
  podMetricsEndpoints:
  - port: metrics
    interval: {{ .interval }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.rules }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $.Release.Name }}-alerts
  namespace: {{ $.Release.Namespace }}
  labels:
    {{- include "outcrop.labelsWith" (list $ .labels) | nindent 4 }}
spec:
  {{- $.Files.Get "files/rules.yaml" | nindent 2 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-dashboard
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels:
    {{- include "outcrop.labelsWith" (list $ .labels) | nindent 4 }}
data:
  outcrop.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
