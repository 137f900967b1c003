{{- define "outcrop.operator" -}}
{{ .Release.Name }}-operator
{{- end }}

{{- define "outcrop.image" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
{{- /* A values file yields an all-digit tag as a float, which would print with an exponent. */ -}}
{{ .Values.image.repository }}:{{ kindIs "float64" $tag | ternary (int64 $tag) $tag }}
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
