{{- define "outcrop.operator" -}}
{{ .Release.Name }}-operator
{{- end }}

{{- define "outcrop.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- /* A values file yields an all-digit tag as a float, which would print with an exponent. */ -}}
{{ .Values.image.repository | default "localhost/outcrop" }}:{{ kindIs "float64" $tag | ternary (int64 $tag) $tag }}
{{- end }}

{{- /* Given any value, "helm upgrade" forgets all earlier ones. The repository shows that this is about to happen. */ -}}
{{- define "outcrop.refuseLostValues" -}}
{{- if and .Release.IsUpgrade (not .Values.image.repository) -}}
{{- $live := lookup "apps/v1" "Deployment" .Release.Namespace (include "outcrop.operator" .) -}}
{{- range dig "spec" "template" "spec" "containers" list $live -}}
{{- if and (eq .name "operator") (not (hasPrefix "localhost/outcrop:" .image)) -}}
{{- fail (printf "The operator runs %s, and this upgrade has no image.repository. Add --reset-then-reuse-values to keep the release's values, or give them all again." .image) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- end }}

{{- define "outcrop.gatewayLabel" -}}
- action: replace
  sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_instance]
  targetLabel: gateway
{{- end }}

{{- define "outcrop.selector" -}}
app.kubernetes.io/name: outcrop
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "outcrop.labels" -}}
{{ include "outcrop.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- /* Takes the root and further labels, which win over the chart's own. */ -}}
{{- define "outcrop.labelsWith" -}}
{{ mergeOverwrite (include "outcrop.labels" (first .) | fromYaml) (last . | default dict) | toYaml }}
{{- end }}
