apiVersion: v1
kind: Service
metadata:
  name: {{ include "usher.name" . }}
  {{- include "usher.inNamespace" . | nindent 2 }}
spec:
  selector:
    {{- include "usher.selector" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "usher.name" . }}
  {{- include "usher.inNamespace" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
