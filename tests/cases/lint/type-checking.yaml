- name: clean
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: clean}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.spec.replicas <= 5}
  answer:
    valid: true
    typeChecking: {}
- name: int-against-double
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: int-against-double}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.spec.replicas < 1.5}
  answer:
    valid: true
    typeChecking: {}
- name: old-object
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: old-object}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: oldObject.spec.replica == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:15: undefined field 'replica'
           | oldObject.spec.replica == 1
           | ..............^
- name: optional-unknown-field
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: optional-unknown-field}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'object.?spec.?nope.hasValue()'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:13: undefined field 'nope'
           | object.?spec.?nope.hasValue()
           | ............^
- name: two-errors
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: two-errors}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.a == 1 && object.spec.b == 2}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'a'
           | object.a == 1 && object.spec.b == 2
           | ......^
          ERROR: <input>:1:29: undefined field 'b'
           | object.a == 1 && object.spec.b == 2
           | ............................^
- name: object-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: object-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object == null || oldObject != null}
  answer:
    valid: true
    typeChecking: {}
- name: specs-equal
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: specs-equal}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.spec == oldObject.spec}
  answer:
    valid: true
    typeChecking: {}
- name: type-meta
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: type-meta}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.kind == 'a' && object.apiVersion == 'b'}
  answer:
    valid: true
    typeChecking: {}
- name: metadata-fields
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: metadata-fields}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'object.metadata.labels[''a''] == ''b'' && object.metadata.generation > 0 && object.metadata.uid
          != '''' && size(object.metadata.ownerReferences) == 0'}
  answer:
    valid: true
    typeChecking: {}
- name: metadata-typo
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: metadata-typo}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'object.metadata.label[''a''] == ''b'''}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:16: undefined field 'label'
           | object.metadata.label['a'] == 'b'
           | ...............^
- name: metadata-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: metadata-namespace}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.metadata.namespace == 'a'}
  answer:
    valid: true
    typeChecking: {}
- name: metadata-namespace-escaped
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: metadata-namespace-escaped}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.metadata.__namespace__ == 'a'}
  answer:
    valid: true
    typeChecking: {}
- name: creation-timestamp-as-time
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: creation-timestamp-as-time}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'object.metadata.creationTimestamp > timestamp(''2020-01-01T00:00:00Z'')'}
  answer:
    valid: true
    typeChecking: {}
- name: map-value-type
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: map-value-type}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'object.metadata.labels[''a''] == 1'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:29: found no matching overload for '_==_' applied to '(string, int)'
           | object.metadata.labels['a'] == 1
           | ............................^
- name: map-key-type
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: map-key-type}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 1 in object.metadata.labels}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:3: found no matching overload for '@in' applied to '(int, map(string, string))'
           | 1 in object.metadata.labels
           | ..^
- name: map-escaped-key
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: map-escaped-key}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.metadata.labels.a__dash__b == 'a'}
  answer:
    valid: true
    typeChecking: {}
- name: int-or-string
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: int-or-string}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.spec.strategy.rollingUpdate.maxSurge == '25%' || object.spec.strategy.rollingUpdate.maxSurge
          == 1}
  answer:
    valid: true
    typeChecking: {}
- name: target-port
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: target-port}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services]
      validations:
      - {expression: 'object.spec.ports.all(p, p.targetPort == 80 || p.targetPort.startsWith(''h''))'}
  answer:
    valid: true
    typeChecking: {}
- name: quantity-compare
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: quantity-compare}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: 'quantity(object.spec.containers[0].resources.limits[''cpu'']).isLessThan(quantity(''1''))'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:45: undefined field 'limits'
           | quantity(object.spec.containers[0].resources.limits['cpu']).isLessThan(quantity('1'))
           | ............................................^
- name: quantity-has-limits
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: quantity-has-limits}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: 'has(object.spec.containers[0].resources.limits)'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:4: undefined field 'limits'
           | has(object.spec.containers[0].resources.limits)
           | ...^
- name: quantity-scalar
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: quantity-scalar}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: 'object.spec.volumes.all(v, v.emptyDir.sizeLimit == ''1Gi'')'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:38: undefined field 'sizeLimit'
           | object.spec.volumes.all(v, v.emptyDir.sizeLimit == '1Gi')
           | .....................................^
- name: quantity-quota
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: quantity-quota}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [resourcequotas]
      validations:
      - {expression: '''pods'' in object.spec.hard'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=ResourceQuota: ERROR: <input>:1:22: undefined field 'hard'
           | 'pods' in object.spec.hard
           | .....................^
- name: comprehension-typo
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: comprehension-typo}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: 'object.spec.containers.all(c, c.imagee != '''')'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:32: undefined field 'imagee'
           | object.spec.containers.all(c, c.imagee != '')
           | ...............................^
- name: bool-against-string
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: bool-against-string}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: object.spec.hostNetwork == 'true'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:25: found no matching overload for '_==_' applied to '(bool, string)'
           | object.spec.hostNetwork == 'true'
           | ........................^
- name: string-list
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: string-list}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: 'object.spec.containers[0].command == [''a''] && object.spec.containers[0].args[0]
          > 1'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:81: found no matching overload for '_>_' applied to '(string, int)'
           | object.spec.containers[0].command == ['a'] && object.spec.containers[0].args[0] > 1
           | ................................................................................^
- name: secret-data-as-string
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: secret-data-as-string}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [secrets]
      validations:
      - {expression: 'object.data[''k''] == ''dg=='''}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Secret: ERROR: <input>:1:18: found no matching overload for '_==_' applied to '(bytes, string)'
           | object.data['k'] == 'dg=='
           | .................^
- name: secret-data-as-bytes
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: secret-data-as-bytes}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [secrets]
      validations:
      - {expression: 'object.data[''k''] == b''v'''}
  answer:
    valid: true
    typeChecking: {}
- name: config-map-no-spec
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: config-map-no-spec}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [configmaps]
      validations:
      - {expression: has(object.spec)}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=ConfigMap: ERROR: <input>:1:4: undefined field 'spec'
           | has(object.spec)
           | ...^
- name: subject-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: subject-namespace}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [rbac.authorization.k8s.io]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [rolebindings]
      validations:
      - {expression: 'object.subjects.all(s, s.namespace != '''' && s.__namespace__ != '''')'}
  answer:
    valid: true
    typeChecking: {}
- name: cron-job
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: cron-job}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [batch]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [cronjobs]
      validations:
      - {expression: 'object.spec.jobTemplate.spec.template.spec.containers.all(c, c.image != '''') &&
          object.spec.template == 1'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          batch/v1, Kind=CronJob: ERROR: <input>:1:91: undefined field 'template'
           | object.spec.jobTemplate.spec.template.spec.containers.all(c, c.image != '') && object.spec.template == 1
           | ..........................................................................................^
- name: lease-micro-time
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: lease-micro-time}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [coordination.k8s.io]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [leases]
      validations:
      - {expression: object.spec.renewTime == 'a'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          coordination.k8s.io/v1, Kind=Lease: ERROR: <input>:1:23: found no matching overload for '_==_' applied to '(timestamp, string)'
           | object.spec.renewTime == 'a'
           | ......................^
- name: crd-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: crd-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apiextensions.k8s.io]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [customresourcedefinitions]
      validations:
      - {expression: 'object.spec.versions.all(v, v.schema.openAPIV3Schema.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields)
          && object.spec.nope'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apiextensions.k8s.io/v1, Kind=CustomResourceDefinition: ERROR: <input>:1:134: undefined field 'nope'
           | object.spec.versions.all(v, v.schema.openAPIV3Schema.x__dash__kubernetes__dash__preserve__dash__unknown__dash__fields) && object.spec.nope
           | .....................................................................................................................................^
- name: hpa-two-versions
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: hpa-two-versions}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [autoscaling]
          apiVersions: [v1, v2]
          operations: [CREATE]
          resources: [horizontalpodautoscalers]
      validations:
      - {expression: size(object.spec.metrics) > 0}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          autoscaling/v1, Kind=HorizontalPodAutoscaler: ERROR: <input>:1:17: undefined field 'metrics'
           | size(object.spec.metrics) > 0
           | ................^
- name: kinds-sorted
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: kinds-sorted}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [batch]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [jobs]
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services, pods]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Service: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          batch/v1, Kind=Job: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: same-kind-twice
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: same-kind-twice}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [UPDATE]
          resources: [deployments]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: wildcard-group
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: wildcard-group}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: wildcard-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: wildcard-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: wildcard-rule-and-plain-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: wildcard-rule-and-plain-rule}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: ['*']
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: subresource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: subresource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments/scale]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: unknown-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: unknown-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [example.com]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [widgets]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: singular-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: singular-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployment]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: core-group-finds-apps
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: core-group-finds-apps}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: events
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: events}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [events]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Event: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          events.k8s.io/v1, Kind=Event: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: group-prefix
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: group-prefix}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [rbac]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [roles]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: request-resource-authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-resource-authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: authorizer.requestResource.check('get').allowed()}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:11: unexpected failed resolution of 'kubernetes.authorization.Authorizer'
           | authorizer.requestResource.check('get').allowed()
           | ..........^
- name: authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: authorizer.group('').resource('pods').check('get').allowed()}
  answer:
    valid: true
    typeChecking: {}
- name: request-and-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-and-namespace}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: request.name == object.metadata.name && namespaceObject.metadata.name == object.metadata.generation}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:71: found no matching overload for '_==_' applied to '(string, int)'
           | request.name == object.metadata.name && namespaceObject.metadata.name == object.metadata.generation
           | ......................................................................^
- name: limit-twelve-in-one-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: limit-twelve-in-one-rule}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services, serviceaccounts, secrets, resourcequotas, replicationcontrollers, podtemplates,
            pods, persistentvolumes, nodes, namespaces, limitranges, configmaps]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=ConfigMap: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=LimitRange: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Namespace: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Node: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PersistentVolume: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PodTemplate: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ReplicationController: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ResourceQuota: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: limit-twelve-in-two-rules
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: limit-twelve-in-two-rules}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services, serviceaccounts, secrets, resourcequotas, replicationcontrollers, podtemplates]
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods, persistentvolumes, nodes, namespaces, limitranges, configmaps]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=ConfigMap: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=LimitRange: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Namespace: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Node: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PersistentVolume: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PodTemplate: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ReplicationController: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ResourceQuota: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Service: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ServiceAccount: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: limit-ten-then-another-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: limit-ten-then-another-rule}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services, serviceaccounts, secrets, resourcequotas, replicationcontrollers, podtemplates,
            pods, persistentvolumes, nodes, namespaces]
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Namespace: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Node: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PersistentVolume: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PodTemplate: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ReplicationController: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ResourceQuota: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Service: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ServiceAccount: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: limit-nine-then-another-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: limit-nine-then-another-rule}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [services, serviceaccounts, secrets, resourcequotas, replicationcontrollers, podtemplates,
            pods, persistentvolumes, nodes]
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments, daemonsets]
      validations:
      - {expression: object.nope == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Node: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PersistentVolume: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Pod: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=PodTemplate: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ReplicationController: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ResourceQuota: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Secret: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=Service: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          /v1, Kind=ServiceAccount: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          apps/v1, Kind=DaemonSet: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^

          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'nope'
           | object.nope == 1
           | ......^
- name: params-config-map
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: params-config-map}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: params.data.max == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:17: found no matching overload for '_==_' applied to '(string, int)'
           | params.data.max == 1
           | ................^
- name: params-config-map-clean
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: params-config-map-clean}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.spec.replicas <= int(params.data.max)}
  answer:
    valid: true
    typeChecking: {}
- name: params-unknown-field
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: params-unknown-field}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: params.spec.max == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'spec'
           | params.spec.max == 1
           | ......^
- name: params-with-wildcard-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: params-with-wildcard-rule}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: params.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: params-same-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: params-same-kind}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [configmaps]
      validations:
      - {expression: params.data == object.data}
  answer:
    valid: true
    typeChecking: {}
- name: message-expression-checked
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-expression-checked}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'true', messageExpression: '''a'' + object.spec.replicas'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].messageExpression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:5: found no matching overload for '_+_' applied to '(string, int)'
           | 'a' + object.spec.replicas
           | ....^
- name: both-checked
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: both-checked}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: object.a == 1, messageExpression: ''''' + object.b'}
      - {expression: 'true'}
      - {expression: object.c == 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'a'
           | object.a == 1
           | ......^
      - fieldRef: spec.validations[0].messageExpression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:12: undefined field 'b'
           | '' + object.b
           | ...........^
      - fieldRef: spec.validations[2].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:7: undefined field 'c'
           | object.c == 1
           | ......^
- name: conditions-not-checked
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: conditions-not-checked}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      matchConditions:
      - {name: c, expression: object.nope == 1}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: audit-not-checked
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-not-checked}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(object.nope)}
  answer:
    valid: true
    typeChecking: {}
- name: variables-not-reported
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variables-not-reported}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      variables:
      - {name: a, expression: object.nope}
      validations:
      - {expression: variables.a == 1}
  answer:
    valid: true
    typeChecking: {}
- name: variable-scalar-type
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-scalar-type}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: [apps]
          apiVersions: [v1]
          operations: [CREATE]
          resources: [deployments]
      variables:
      - {name: a, expression: object.spec.replicas}
      validations:
      - {expression: variables.a == 'x'}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          apps/v1, Kind=Deployment: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(int, string)'
           | variables.a == 'x'
           | ............^
- name: variable-object-type-lost
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-object-type-lost}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      variables:
      - {name: a, expression: object.spec.containers}
      validations:
      - {expression: 'variables.a.all(c, c.nope == 1)'}
  answer:
    valid: true
    typeChecking: {}
- name: variable-chain
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-chain}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [pods]
      variables:
      - {name: a, expression: 'object.spec.containers.map(c, c.name)'}
      - {name: b, expression: 'variables.a[0]'}
      validations:
      - {expression: variables.b > 1}
  answer:
    valid: true
    typeChecking:
      expressionWarnings:
      - fieldRef: spec.validations[0].expression
        warning: |
          /v1, Kind=Pod: ERROR: <input>:1:13: found no matching overload for '_>_' applied to '(string, int)'
           | variables.b > 1
           | ............^
