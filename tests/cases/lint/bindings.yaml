- name: minimal
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: minimal}
    spec:
      policyName: some-policy
      validationActions: [Deny]
  answer: {valid: true}
- name: policy-name-missing
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: policy-name-missing}
    spec:
      policyName: ''
      validationActions: [Deny]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "policy-name-missing"
      is invalid: spec.policyName: Required value'}
- name: name-bad
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: B_}
    spec:
      policyName: p
      validationActions: [Deny]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "B_"
      is invalid: metadata.name: Invalid value: "B_": a lowercase RFC 1123 subdomain must consist of lower
      case alphanumeric characters, ''-'' or ''.'', and must start and end with an alphanumeric character
      (e.g. ''example.com'', regex used for validation is ''[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*'')'}
- name: name-static-suffix
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: b.static.k8s.io}
    spec:
      policyName: p.static.k8s.io
      validationActions: [Deny]
  answer: {valid: true}
- name: spec-missing
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: spec-missing}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "spec-missing"
      is invalid: [spec.policyName: Required value, spec.validationActions: Required value: at least one
      validation action is required]'}
- name: actions-missing
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-missing}
    spec: {policyName: actions-missing}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-missing"
      is invalid: spec.validationActions: Required value: at least one validation action is required'}
- name: actions-empty
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-empty}
    spec:
      policyName: some-policy
      validationActions: []
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-empty"
      is invalid: spec.validationActions: Required value: at least one validation action is required'}
- name: actions-warn-audit
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-warn-audit}
    spec:
      policyName: some-policy
      validationActions: [Warn, Audit]
  answer: {valid: true}
- name: actions-deny-warn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-deny-warn}
    spec:
      policyName: some-policy
      validationActions: [Deny, Warn]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-deny-warn"
      is invalid: spec.validationActions: Invalid value: ["Deny","Warn"]: must not contain both Deny and
      Warn (repeating the same validation failure information in the API response and headers serves no
      purpose)'}
- name: actions-audit-warn-deny
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-audit-warn-deny}
    spec:
      policyName: some-policy
      validationActions: [Audit, Warn, Deny]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-audit-warn-deny"
      is invalid: spec.validationActions: Invalid value: ["Audit","Warn","Deny"]: must not contain both
      Deny and Warn (repeating the same validation failure information in the API response and headers
      serves no purpose)'}
- name: actions-deny-deny
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-deny-deny}
    spec:
      policyName: some-policy
      validationActions: [Deny, Deny]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-deny-deny"
      is invalid: spec.validationActions[1]: Duplicate value: "Deny"'}
- name: actions-warn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-warn}
    spec:
      policyName: some-policy
      validationActions: [warn]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-warn"
      is invalid: spec.validationActions[0]: Unsupported value: "warn": supported values: "Audit", "Deny",
      "Warn"'}
- name: actions-audit-audit-log
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: actions-audit-audit-log}
    spec:
      policyName: some-policy
      validationActions: [Audit, Audit, Log]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "actions-audit-audit-log"
      is invalid: [spec.validationActions[1]: Duplicate value: "Audit", spec.validationActions[2]: Unsupported
      value: "Log": supported values: "Audit", "Deny", "Warn"]'}
- name: param-ref-name-and-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-name-and-namespace}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: p, namespace: ns, parameterNotFoundAction: Allow}
  answer: {valid: true}
- name: param-ref-selector
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-selector}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef:
        selector:
          matchLabels: {a: b}
        parameterNotFoundAction: Deny
  answer: {valid: true}
- name: param-ref-name-and-selector
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-name-and-selector}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef:
        name: p
        selector: {}
        parameterNotFoundAction: Deny
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-name-and-selector"
      is invalid: [spec.paramRef.name: Forbidden: name and selector are mutually exclusive, spec.paramRef.selector:
      Forbidden: name and selector are mutually exclusive]'}
- name: param-ref-neither
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-neither}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {parameterNotFoundAction: Deny}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-neither"
      is invalid: spec.paramRef: Required value: one of name or selector must be specified'}
- name: param-ref-empty
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-empty}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-empty"
      is invalid: [spec.paramRef: Required value: one of name or selector must be specified, spec.paramRef.parameterNotFoundAction:
      Required value]'}
- name: param-ref-no-action
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-no-action}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: p}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-no-action"
      is invalid: spec.paramRef.parameterNotFoundAction: Required value'}
- name: param-ref-bad-action
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-bad-action}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: p, parameterNotFoundAction: Ignore}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-bad-action"
      is invalid: spec.paramRef.parameterNotFoundAction: Unsupported value: "Ignore": supported values:
      "Deny", "Allow"'}
- name: param-ref-name-slash
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-name-slash}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: a/b, parameterNotFoundAction: Deny}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-name-slash"
      is invalid: spec.paramRef.name: Invalid value: "a/b": may not contain ''/'''}
- name: param-ref-name-dot-dot
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-name-dot-dot}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: .., parameterNotFoundAction: Deny}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-name-dot-dot"
      is invalid: spec.paramRef.name: Invalid value: "..": may not be ''..'''}
- name: param-ref-bad-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-bad-namespace}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef: {name: p, namespace: Bad_NS, parameterNotFoundAction: Deny}
  answer: {valid: true}
- name: param-ref-bad-selector
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-bad-selector}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef:
        selector:
          matchExpressions:
          - {key: a, operator: In}
        parameterNotFoundAction: Deny
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-bad-selector"
      is invalid: spec.paramRef.selector.matchExpressions[0].values: Required value: must be specified
      when `operator` is ''In'' or ''NotIn'''}
- name: param-ref-selector-no-action
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: param-ref-selector-no-action}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      paramRef:
        selector:
          matchLabels: {a: b}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "param-ref-selector-no-action"
      is invalid: spec.paramRef.parameterNotFoundAction: Required value'}
- name: match-resources-empty
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: match-resources-empty}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      matchResources: {}
  answer: {valid: true}
- name: match-resources-bad-rule
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: match-resources-bad-rule}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      matchResources:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [GET]
          resources: [configmaps]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "match-resources-bad-rule"
      is invalid: spec.matchResources.resourceRules[0].operations[0]: Unsupported value: "GET": supported
      values: "*", "CONNECT", "CREATE", "DELETE", "UPDATE"'}
- name: match-resources-bad-match-policy
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: match-resources-bad-match-policy}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      matchResources: {matchPolicy: exact}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "match-resources-bad-match-policy"
      is invalid: spec.matchResources.matchPolicy: Unsupported value: "exact": supported values: "Equivalent",
      "Exact"'}
- name: match-resources-bad-namespace-selector
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: match-resources-bad-namespace-selector}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      matchResources:
        namespaceSelector:
          matchExpressions:
          - key: a
            operator: Equals
            values: [b]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "match-resources-bad-namespace-selector"
      is invalid: spec.matchResources.namespaceSelector.matchExpressions[0].operator: Invalid value: "Equals":
      not a valid selector operator'}
- name: match-resources-duplicate-names
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: match-resources-duplicate-names}
    spec:
      policyName: some-policy
      validationActions: [Deny]
      matchResources:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [configmaps]
          resourceNames: [a, b, a]
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "match-resources-duplicate-names"
      is invalid: spec.matchResources.resourceRules[0].resourceNames[2]: Duplicate value: "a"'}
- name: errors-in-every-field
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: errors-in-every-field}
    spec:
      policyName: ''
      validationActions: [x]
      paramRef: {}
      matchResources: {matchPolicy: x}
  answer: {valid: false, message: 'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io "errors-in-every-field"
      is invalid: [spec.policyName: Required value, spec.paramRef: Required value: one of name or selector
      must be specified, spec.paramRef.parameterNotFoundAction: Required value, spec.matchResources.matchPolicy:
      Unsupported value: "x": supported values: "Equivalent", "Exact", spec.validationActions[0]: Unsupported
      value: "x": supported values: "Audit", "Deny", "Warn"]'}
