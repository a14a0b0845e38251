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
