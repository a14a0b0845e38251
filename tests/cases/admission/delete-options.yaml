- name: pod-deletion-has-a-grace-period
  state:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: grace}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [DELETE]
          resources: [pods]
      validations:
      - {expression: 'false', messageExpression: '''%s''.format([request.options])'}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: grace}
    spec:
      policyName: grace
      validationActions: [Deny]
  requests:
  - name: unscheduled
    operation: DELETE
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: unscheduled, namespace: default}
      spec:
        containers:
        - {name: app, image: 'app:1'}
    answer: {allowed: false, code: 422, reason: Invalid, message: 'pods "unscheduled" is forbidden: ValidatingAdmissionPolicy
        ''grace'' with binding ''grace'' denied request: {"apiVersion":"meta.k8s.io/v1", "dryRun":["All"],
        "gracePeriodSeconds":0, "kind":"DeleteOptions"}'}
  - name: scheduled
    operation: DELETE
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: scheduled, namespace: default}
      spec:
        containers:
        - {name: app, image: 'app:1'}
        nodeName: n
    answer: {allowed: false, code: 422, reason: Invalid, message: 'pods "scheduled" is forbidden: ValidatingAdmissionPolicy
        ''grace'' with binding ''grace'' denied request: {"apiVersion":"meta.k8s.io/v1", "dryRun":["All"],
        "gracePeriodSeconds":30, "kind":"DeleteOptions"}'}
  - name: own-period
    operation: DELETE
    oldObject:
      apiVersion: v1
      kind: Pod
      metadata: {name: own-period, namespace: default}
      spec:
        containers:
        - {name: app, image: 'app:1'}
        nodeName: n
        terminationGracePeriodSeconds: 5
    answer: {allowed: false, code: 422, reason: Invalid, message: 'pods "own-period" is forbidden: ValidatingAdmissionPolicy
        ''grace'' with binding ''grace'' denied request: {"apiVersion":"meta.k8s.io/v1", "dryRun":["All"],
        "gracePeriodSeconds":5, "kind":"DeleteOptions"}'}
- name: some-deletions-have-a-precondition
  state:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: uid}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: [v1]
          operations: [DELETE]
          resources: [namespaces, customresourcedefinitions, configmaps]
      validations:
      - {expression: 'request.options.?preconditions.orValue({}) != {''uid'': oldObject.metadata.uid}',
        message: has the uid}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: uid}
    spec:
      policyName: uid
      validationActions: [Deny]
  requests:
  - name: namespace
    operation: DELETE
    oldObject:
      apiVersion: v1
      kind: Namespace
      metadata: {name: gone}
    answer: {allowed: false, code: 422, reason: Invalid, message: 'namespaces "gone" is forbidden: ValidatingAdmissionPolicy
        ''uid'' with binding ''uid'' denied request: has the uid'}
  - name: config-map
    operation: DELETE
    oldObject:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: gone, namespace: default}
    answer: {allowed: true}
  - name: crd
    operation: DELETE
    oldObject:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: things.example.com}
      spec:
        group: example.com
        scope: Cluster
        names: {kind: Thing, plural: things}
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object}
    answer: {allowed: false, code: 422, reason: Invalid, message: 'customresourcedefinitions.apiextensions.k8s.io
        "things.example.com" is forbidden: ValidatingAdmissionPolicy ''uid'' with binding ''uid'' denied
        request: has the uid'}
