{{- if not .Values.existingConfigMap }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "usher.name" . }}-policies
  {{- include "usher.inNamespace" . | nindent 2 }}
data:
  {{- range $name, $text := .Values.policies | default (dict "example.yaml" (.Files.Get "files/example.yaml")) }}
  {{- if not (and (regexMatch "(?i)\\.(ya?ml|json)$" $name) (kindIs "string" $text)) }}
  {{- fail (printf "policies.%s must be text, and named *.yaml or *.json; in --set-file, write the dot as \\." $name) }}
  {{- end }}
  {{- dict $name $text | toYaml | nindent 2 }}
  {{- end }}
{{- end }}
{{- with .Values.tls.clientCA }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "usher.name" $ }}-client-ca
  {{- include "usher.inNamespace" $ | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
