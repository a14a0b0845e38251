apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "usher.name" . }}
  {{- include "usher.inNamespace" . | nindent 2 }}
automountServiceAccountToken: {{ .Values.cluster.enabled }}
{{- if .Values.cluster.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "usher.clusterName" . }}
  {{- include "usher.labels" . | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  {{- if .Values.cluster.authorizer }}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- end }}
  {{- range .Values.cluster.parameters }}
  - {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [list, watch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "usher.clusterName" . }}
  {{- include "usher.labels" . | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "usher.clusterName" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "usher.name" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
