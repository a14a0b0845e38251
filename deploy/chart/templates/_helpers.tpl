{{- define "usher.name" -}}
{{- ternary .Release.Name (printf "%s-usher" .Release.Name) (contains "usher" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{/* Objects outside any namespace carry the release's too, so that two releases never clash. */}}
{{- define "usher.clusterName" -}}
{{- printf "%s.%s" (include "usher.name" .) .Release.Namespace -}}
{{- end -}}

{{- define "usher.host" -}}
{{- printf "%s.%s.svc" (include "usher.name" .) .Release.Namespace -}}
{{- end -}}

{{- define "usher.tlsSecret" -}}
{{- .Values.tls.existingSecret | default (printf "%s-tls" (include "usher.name" .)) -}}
{{- end -}}

{{- define "usher.selector" -}}
app.kubernetes.io/name: usher
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "usher.labels" -}}
labels:
  {{- include "usher.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The rest of the metadata of an object in the release's namespace. */}}
{{- define "usher.inNamespace" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "usher.labels" . }}
{{- end -}}
