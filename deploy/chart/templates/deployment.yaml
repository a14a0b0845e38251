{{- $name := include "usher.name" . -}}
{{- $image := .Values.image -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  {{- include "usher.inNamespace" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "usher.selector" . | nindent 6 }}
  template:
    metadata:
      {{- include "usher.labels" . | nindent 6 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ $name }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 35 }}
      imagePullSecrets: {{ toJson $image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "usher.selector" $ | nindent 14 }}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: usher
          {{- if $image.digest }}
          image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
          {{- else }}
          image: {{ printf "%s:%v" $image.repository ($image.tag | default .Chart.AppVersion) | quote }}
          {{- end }}
          imagePullPolicy: {{ $image.pullPolicy }}
          args:
            - serve
            - --policy=/etc/usher/policies
            - --listen=:8443
            - --tls-cert=/etc/usher/tls/tls.crt
            - --tls-key=/etc/usher/tls/tls.key
            - --threads={{ .Values.threads }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}
            {{- if .Values.tls.clientCA }}
            - --client-ca=/etc/usher/client-ca/ca.crt
            {{- end }}
            {{- if .Values.cluster.enabled }}
            - --in-cluster
            {{- end }}
            {{- if .Values.auditLog }}
            - --audit-log=/dev/stdout
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env: {{ toJson .Values.extraEnv }}
          ports:
            - {name: https, containerPort: 8443}
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
            timeoutSeconds: 3
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: policies, mountPath: /etc/usher/policies, readOnly: true}
            - {name: tls, mountPath: /etc/usher/tls, readOnly: true}
            {{- if .Values.tls.clientCA }}
            - {name: client-ca, mountPath: /etc/usher/client-ca, readOnly: true}
            {{- end }}
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: policies
          configMap: {name: {{ .Values.existingConfigMap | default (printf "%s-policies" $name) | quote }}}
        - name: tls
          secret: {secretName: {{ include "usher.tlsSecret" . | quote }}}
        {{- if .Values.tls.clientCA }}
        - name: client-ca
          configMap: {name: {{ $name }}-client-ca}
        {{- end }}
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
