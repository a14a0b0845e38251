# yaml-language-server: $schema=../schemas/usher-test.schema.json
policies: [policies/]
cases:
  - name: a small, versioned workload passes
    object: manifests/worker.yaml
    expect: allow

  - name: nine replicas do not
    object: manifests/worker.yaml
    patch: {spec: {replicas: 9}}
    expect: deny
    message: at most 5

  - name: nor does scaling to nine
    object: manifests/worker.yaml
    patch: {spec: {replicas: 9}}
    subresource: scale
    expect: deny

  - name: the parameter sets the limit
    object: manifests/worker.yaml
    patch: {spec: {replicas: 9}}
    state:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: limits, namespace: platform}
        data: {maxReplicas: "10"}
    expect: allow

  - name: a privileged container is refused
    object: manifests/worker.yaml
    patch:
      - {op: add, path: /spec/template/spec/containers/0/securityContext, value: {privileged: true}}
    expect: deny
    message: privileged

  - name: so is an image with no version
    object: &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: shell}
      spec: {containers: [{name: shell, image: busybox}]}
    expect: deny
    message: need a version

  - name: kube-system is exempt
    object: *pod
    namespace: kube-system
    expect: skip

  - name: a Service with no team draws a warning
    object: &service
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80}]}
    expect: warn

  - name: one with a team does not
    object: *service
    patch: {metadata: {labels: {team: shop}}}
    expect: allow
