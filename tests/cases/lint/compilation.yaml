- name: validation-syntax
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-syntax}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 1 +}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "validation-syntax" is invalid: spec.validations[0].expression: Invalid value: "1 +": compilation failed: ERROR: <input>:1:4: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | 1 +
       | ...^
- name: validation-params-without-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-params-without-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: params == null}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "validation-params-without-kind" is invalid: spec.validations[0].expression: Invalid value: "params == null": compilation failed: ERROR: <input>:1:1: undeclared reference to 'params' (in container '')
       | params == null
       | ^
- name: validation-authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: authorizer.path('/x').check('get').allowed()}
  answer:
    valid: true
    typeChecking: {}
- name: validation-request-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-request-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: authorizer.requestResource.check('get').allowed()}
  answer:
    valid: true
    typeChecking: {}
- name: validation-int
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-int}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '1'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "validation-int"
      is invalid: spec.validations[0].expression: Invalid value: "1": must evaluate to bool but got int'}
- name: validation-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: object.spec.x}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "validation-dyn"
      is invalid: spec.validations[0].expression: Invalid value: "object.spec.x": must evaluate to bool
      but got dyn'}
- name: validation-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'null'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "validation-null"
      is invalid: spec.validations[0].expression: Invalid value: "null": must evaluate to bool but got
      null_type'}
- name: validation-params-with-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-params-with-kind}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: params == null}
  answer:
    valid: true
    typeChecking: {}
- name: validation-uses-variables
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: validation-uses-variables}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: 'true'}
      validations:
      - {expression: variables.a}
  answer:
    valid: true
    typeChecking: {}
- name: message-syntax
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-syntax}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: 1 +}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-syntax" is invalid: spec.validations[0].messageExpression: Invalid value: "1 +": compilation failed: ERROR: <input>:1:4: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | 1 +
       | ...^
- name: message-params-without-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-params-without-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: string(params == null)}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-params-without-kind" is invalid: spec.validations[0].messageExpression: Invalid value: "string(params == null)": compilation failed: ERROR: <input>:1:8: undeclared reference to 'params' (in container '')
       | string(params == null)
       | .......^
- name: message-authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: string(authorizer.path('/x').check('get').allowed())}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-authorizer" is invalid: spec.validations[0].messageExpression: Invalid value: "string(authorizer.path('/x').check('get').allowed())": compilation failed: ERROR: <input>:1:8: undeclared reference to 'authorizer' (in container '')
       | string(authorizer.path('/x').check('get').allowed())
       | .......^
- name: message-request-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-request-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: string(authorizer.requestResource.check('get').allowed())}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-request-resource" is invalid: spec.validations[0].messageExpression: Invalid value: "string(authorizer.requestResource.check('get').allowed())": compilation failed: ERROR: <input>:1:8: undeclared reference to 'authorizer' (in container '')
       | string(authorizer.requestResource.check('get').allowed())
       | .......^
- name: message-namespace-object
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-namespace-object}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: string(namespaceObject.metadata.name == 'a')}
  answer:
    valid: true
    typeChecking: {}
- name: message-int
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-int}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: '1'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-int"
      is invalid: spec.validations[0].messageExpression: Invalid value: "1": must evaluate to string but
      got int'}
- name: message-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: object.spec.x}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-dyn"
      is invalid: spec.validations[0].messageExpression: Invalid value: "object.spec.x": must evaluate
      to string but got dyn'}
- name: message-leading-space
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-leading-space}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - expression: 'true'
        messageExpression: |2-

            1 + true
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "message-leading-space" is invalid: spec.validations[0].messageExpression: Invalid value: "\n  1 + true": compilation failed: ERROR: <input>:2:5: found no matching overload for '_+_' applied to '(int, bool)'
       |   1 + true
       | ....^
- name: message-params-with-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-params-with-kind}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true', messageExpression: string(params == null)}
  answer:
    valid: true
    typeChecking: {}
- name: message-uses-variables
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: message-uses-variables}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: 'true'}
      validations:
      - {expression: 'true', messageExpression: string(variables.a)}
  answer:
    valid: true
    typeChecking: {}
- name: condition-undeclared
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-undeclared}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: foo == 1}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-undeclared" is invalid: spec.matchConditions[0].expression: Invalid value: "foo == 1": compilation failed: ERROR: <input>:1:1: undeclared reference to 'foo' (in container '')
       | foo == 1
       | ^
- name: condition-params-without-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-params-without-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: params == null}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-params-without-kind" is invalid: spec.matchConditions[0].expression: Invalid value: "params == null": compilation failed: ERROR: <input>:1:1: undeclared reference to 'params' (in container '')
       | params == null
       | ^
- name: condition-request-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-request-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: authorizer.requestResource.check('get').allowed()}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: condition-namespace-object
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-namespace-object}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: namespaceObject.metadata.name == 'a'}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: condition-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: object.spec.x}
      validations:
      - {expression: 'true'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-dyn"
      is invalid: spec.matchConditions[0].expression: Invalid value: "object.spec.x": must evaluate to
      bool but got dyn'}
- name: condition-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: 'null'}
      validations:
      - {expression: 'true'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-null"
      is invalid: spec.matchConditions[0].expression: Invalid value: "null": must evaluate to bool but
      got null_type'}
- name: condition-leading-space
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-leading-space}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - name: c
        expression: |2-

            1 + true
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-leading-space" is invalid: spec.matchConditions[0].expression: Invalid value: "1 + true": compilation failed: ERROR: <input>:1:3: found no matching overload for '_+_' applied to '(int, bool)'
       | 1 + true
       | ..^
- name: condition-uses-variables
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: condition-uses-variables}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      matchConditions:
      - {name: c, expression: variables.a}
      variables:
      - {name: a, expression: 'true'}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "condition-uses-variables" is invalid: spec.matchConditions[0].expression: Invalid value: "variables.a": compilation failed: ERROR: <input>:1:1: undeclared reference to 'variables' (in container '')
       | variables.a
       | ^
- name: variable-syntax
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-syntax}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: 1 +}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-syntax" is invalid: spec.variables[0].expression: Invalid value: "1 +": compilation failed: ERROR: <input>:1:4: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | 1 +
       | ...^
- name: variable-undeclared
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-undeclared}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: foo == 1}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-undeclared" is invalid: spec.variables[0].expression: Invalid value: "foo == 1": compilation failed: ERROR: <input>:1:1: undeclared reference to 'foo' (in container '')
       | foo == 1
       | ^
- name: variable-authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: authorizer.path('/x').check('get').allowed()}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: variable-request-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-request-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: authorizer.requestResource.check('get').allowed()}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: variable-int
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-int}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: '1'}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: variable-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: object.spec.x}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: variable-leading-space
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-leading-space}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - name: v
        expression: |2-

            1 + true
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-leading-space" is invalid: spec.variables[0].expression: Invalid value: "\n  1 + true": compilation failed: ERROR: <input>:2:5: found no matching overload for '_+_' applied to '(int, bool)'
       |   1 + true
       | ....^
- name: variable-params-with-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-params-with-kind}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: v, expression: params == null}
      validations:
      - {expression: 'true'}
  answer:
    valid: true
    typeChecking: {}
- name: audit-syntax
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-syntax}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: 1 +}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-syntax" is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "1 +": compilation failed: ERROR: <input>:1:4: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | 1 +
       | ...^
- name: audit-params-without-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-params-without-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(params == null)}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-params-without-kind" is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "string(params == null)": compilation failed: ERROR: <input>:1:8: undeclared reference to 'params' (in container '')
       | string(params == null)
       | .......^
- name: audit-authorizer
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-authorizer}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(authorizer.path('/x').check('get').allowed())}
  answer:
    valid: true
    typeChecking: {}
- name: audit-request-resource
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-request-resource}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(authorizer.requestResource.check('get').allowed())}
  answer:
    valid: true
    typeChecking: {}
- name: audit-int
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-int}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: '1'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-int"
      is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "1": must evaluate to one of
      [string null_type] but got int'}
- name: audit-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: object.spec.x}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-dyn"
      is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "object.spec.x": must evaluate
      to one of [string null_type] but got dyn'}
- name: audit-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: 'null'}
  answer:
    valid: true
    typeChecking: {}
- name: audit-params-with-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-params-with-kind}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(params == null)}
  answer:
    valid: true
    typeChecking: {}
- name: audit-uses-variables
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-uses-variables}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: 'true'}
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: string(variables.a)}
  answer:
    valid: true
    typeChecking: {}
- name: audit-string-or-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-string-or-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: 'object.spec.replicas > 50 ? ''many'' : null'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-string-or-null" is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "object.spec.replicas > 50 ? 'many' : null": compilation failed: ERROR: <input>:1:27: found no matching overload for '_?_:_' applied to '(bool, string, null)'
       | object.spec.replicas > 50 ? 'many' : null
       | ..........................^
- name: audit-dyn-or-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-dyn-or-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: 'object.spec.replicas > 50 ? object.metadata.name : null'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-dyn-or-null"
      is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "object.spec.replicas > 50
      ? object.metadata.name : null": must evaluate to one of [string null_type] but got dyn'}
- name: audit-optional
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: audit-optional}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true'}
      auditAnnotations:
      - {key: k, valueExpression: optional.of('a')}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "audit-optional"
      is invalid: spec.auditAnnotations[0].valueExpression: Invalid value: "optional.of(''a'')": must
      evaluate to one of [string null_type] but got optional_type(string)'}
- name: list
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: list}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '[true]'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "list" is invalid:
      spec.validations[0].expression: Invalid value: "[true]": must evaluate to bool but got list(bool)'}
- name: optional
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: optional}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'object.?a'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "optional" is
      invalid: spec.validations[0].expression: Invalid value: "object.?a": must evaluate to bool but got
      optional_type(dyn)'}
- name: conditional-dyn
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: conditional-dyn}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'true ? object.a : false'}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "conditional-dyn"
      is invalid: spec.validations[0].expression: Invalid value: "true ? object.a : false": must evaluate
      to bool but got dyn'}
- name: unknown-function
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: unknown-function}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: object.metadata.name.startWith('a')}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "unknown-function" is invalid: spec.validations[0].expression: Invalid value: "object.metadata.name.startWith('a')": compilation failed: ERROR: <input>:1:31: undeclared reference to 'startWith' (in container '')
       | object.metadata.name.startWith('a')
       | ..............................^
- name: mixed-list
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: mixed-list}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '[1, ''a''] == []'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "mixed-list" is invalid: spec.validations[0].expression: Invalid value: "[1, 'a'] == []": compilation failed: ERROR: <input>:1:5: expected type 'int' but found 'string'
       | [1, 'a'] == []
       | ....^
- name: mixed-map
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: mixed-map}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '{''a'': 1, ''b'': ''c''} == {}'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "mixed-map" is invalid: spec.validations[0].expression: Invalid value: "{'a': 1, 'b': 'c'} == {}": compilation failed: ERROR: <input>:1:15: expected type 'int' but found 'string'
       | {'a': 1, 'b': 'c'} == {}
       | ..............^
- name: bad-regex
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: bad-regex}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '''a''.matches(''('')'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "bad-regex" is invalid: spec.validations[0].expression: Invalid value: "'a'.matches('(')": compilation failed: ERROR: <input>:1:13: invalid matches argument
       | 'a'.matches('(')
       | ............^
- name: bad-duration
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: bad-duration}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: duration('1d') > duration('1h')}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "bad-duration" is invalid: spec.validations[0].expression: Invalid value: "duration('1d') > duration('1h')": compilation failed: ERROR: <input>:1:10: invalid duration argument
       | duration('1d') > duration('1h')
       | .........^
- name: bad-timestamp
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: bad-timestamp}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: timestamp('today') > timestamp(0)}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "bad-timestamp" is invalid: spec.validations[0].expression: Invalid value: "timestamp('today') > timestamp(0)": compilation failed: ERROR: <input>:1:11: invalid timestamp argument
       | timestamp('today') > timestamp(0)
       | ..........^
- name: has-index
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: has-index}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'has(object.metadata.labels[''a''])'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "has-index" is invalid: spec.validations[0].expression: Invalid value: "has(object.metadata.labels['a'])": compilation failed: ERROR: <input>:1:27: invalid argument to has() macro
       | has(object.metadata.labels['a'])
       | ..........................^
- name: single-equals
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: single-equals}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: object.a = 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "single-equals" is invalid: spec.validations[0].expression: Invalid value: "object.a = 1": compilation failed: ERROR: <input>:1:10: Syntax error: token recognition error at: '= '
       | object.a = 1
       | .........^
      ERROR: <input>:1:12: Syntax error: extraneous input '1' expecting <EOF>
       | object.a = 1
       | ...........^
- name: two-errors
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: two-errors}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: foo && bar}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "two-errors" is invalid: spec.validations[0].expression: Invalid value: "foo && bar": compilation failed: ERROR: <input>:1:1: undeclared reference to 'foo' (in container '')
       | foo && bar
       | ^
      ERROR: <input>:1:8: undeclared reference to 'bar' (in container '')
       | foo && bar
       | .......^
- name: unicode-before-error
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: unicode-before-error}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '''é日本'' == nope'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "unicode-before-error" is invalid: spec.validations[0].expression: Invalid value: "'é日本' == nope": compilation failed: ERROR: <input>:1:10: undeclared reference to 'nope' (in container '')
       | 'é日本' == nope
       | .．．．.....^
- name: int-equals-string
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: int-equals-string}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 1 == 'a'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "int-equals-string" is invalid: spec.validations[0].expression: Invalid value: "1 == 'a'": compilation failed: ERROR: <input>:1:3: found no matching overload for '_==_' applied to '(int, string)'
       | 1 == 'a'
       | ..^
- name: int-less-than-double
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: int-less-than-double}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 1 < 1.5}
  answer:
    valid: true
    typeChecking: {}
- name: reserved-identifier
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: reserved-identifier}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: namespace == 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "reserved-identifier" is invalid: spec.validations[0].expression: Invalid value: "namespace == 1": compilation failed: ERROR: <input>:1:1: reserved identifier: namespace
       | namespace == 1
       | ^
- name: keyword-field
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: keyword-field}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: object.in == 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "keyword-field" is invalid: spec.validations[0].expression: Invalid value: "object.in == 1": compilation failed: ERROR: <input>:1:8: Syntax error: no viable alternative at input '.in'
       | object.in == 1
       | .......^
      ERROR: <input>:1:11: Syntax error: extraneous input '==' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | object.in == 1
       | ..........^
- name: request-uid
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-uid}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: request.uid == ''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "request-uid" is invalid: spec.validations[0].expression: Invalid value: "request.uid == ''": compilation failed: ERROR: <input>:1:8: undefined field 'uid'
       | request.uid == ''
       | .......^
- name: request-object
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-object}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: request.object == null}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "request-object" is invalid: spec.validations[0].expression: Invalid value: "request.object == null": compilation failed: ERROR: <input>:1:8: undefined field 'object'
       | request.object == null
       | .......^
- name: request-name-is-string
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-name-is-string}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: request.name == 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "request-name-is-string" is invalid: spec.validations[0].expression: Invalid value: "request.name == 1": compilation failed: ERROR: <input>:1:14: found no matching overload for '_==_' applied to '(string, int)'
       | request.name == 1
       | .............^
- name: request-escaped-namespace
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: request-escaped-namespace}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: request.__namespace__ == ''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "request-escaped-namespace" is invalid: spec.validations[0].expression: Invalid value: "request.__namespace__ == ''": compilation failed: ERROR: <input>:1:8: undefined field '__namespace__'
       | request.__namespace__ == ''
       | .......^
- name: namespace-uid
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: namespace-uid}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: namespaceObject.metadata.uid == ''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "namespace-uid" is invalid: spec.validations[0].expression: Invalid value: "namespaceObject.metadata.uid == ''": compilation failed: ERROR: <input>:1:25: undefined field 'uid'
       | namespaceObject.metadata.uid == ''
       | ........................^
- name: namespace-uid-uppercase
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: namespace-uid-uppercase}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: namespaceObject.metadata.UID == ''}
  answer:
    valid: true
    typeChecking: {}
- name: namespace-kind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: namespace-kind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: namespaceObject.kind == ''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "namespace-kind" is invalid: spec.validations[0].expression: Invalid value: "namespaceObject.kind == ''": compilation failed: ERROR: <input>:1:16: undefined field 'kind'
       | namespaceObject.kind == ''
       | ...............^
- name: namespace-null
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: namespace-null}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: namespaceObject == null}
  answer:
    valid: true
    typeChecking: {}
- name: self
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: self}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: self.a == 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "self" is invalid: spec.validations[0].expression: Invalid value: "self.a == 1": compilation failed: ERROR: <input>:1:1: undeclared reference to 'self' (in container '')
       | self.a == 1
       | ^
- name: json-patch
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: json-patch}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: jsonpatch.escapeKey('a') == 'a'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "json-patch" is invalid: spec.validations[0].expression: Invalid value: "jsonpatch.escapeKey('a') == 'a'": compilation failed: ERROR: <input>:1:1: undeclared reference to 'jsonpatch' (in container '')
       | jsonpatch.escapeKey('a') == 'a'
       | ^
      ERROR: <input>:1:20: undeclared reference to 'escapeKey' (in container '')
       | jsonpatch.escapeKey('a') == 'a'
       | ...................^
- name: bind
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: bind}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'cel.bind(a, 1, a == 1)'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "bind" is invalid: spec.validations[0].expression: Invalid value: "cel.bind(a, 1, a == 1)": compilation failed: ERROR: <input>:1:1: undeclared reference to 'cel' (in container '')
       | cel.bind(a, 1, a == 1)
       | ^
      ERROR: <input>:1:9: undeclared reference to 'bind' (in container '')
       | cel.bind(a, 1, a == 1)
       | ........^
      ERROR: <input>:1:10: undeclared reference to 'a' (in container '')
       | cel.bind(a, 1, a == 1)
       | .........^
      ERROR: <input>:1:16: undeclared reference to 'a' (in container '')
       | cel.bind(a, 1, a == 1)
       | ...............^
- name: base64
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: base64}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: base64.encode(b'a') == ''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "base64" is invalid: spec.validations[0].expression: Invalid value: "base64.encode(b'a') == ''": compilation failed: ERROR: <input>:1:1: undeclared reference to 'base64' (in container '')
       | base64.encode(b'a') == ''
       | ^
      ERROR: <input>:1:14: undeclared reference to 'encode' (in container '')
       | base64.encode(b'a') == ''
       | .............^
- name: two-variable-comprehension
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: two-variable-comprehension}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '[1].all(i, v, i < v)'}
  answer:
    valid: true
    typeChecking: {}
- name: semver
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: semver}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: isSemver('1.0.0')}
  answer:
    valid: true
    typeChecking: {}
- name: list-extension
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: list-extension}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '[2, 1].sort() == [1, 2]'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "list-extension" is invalid: spec.validations[0].expression: Invalid value: "[2, 1].sort() == [1, 2]": compilation failed: ERROR: <input>:1:12: undeclared reference to 'sort' (in container '')
       | [2, 1].sort() == [1, 2]
       | ...........^
- name: range
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: range}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: 'lists.range(2) == [0, 1]'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "range" is invalid: spec.validations[0].expression: Invalid value: "lists.range(2) == [0, 1]": compilation failed: ERROR: <input>:1:1: undeclared reference to 'lists' (in container '')
       | lists.range(2) == [0, 1]
       | ^
      ERROR: <input>:1:12: undeclared reference to 'range' (in container '')
       | lists.range(2) == [0, 1]
       | ...........^
- name: includes
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: includes}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '[1].includes(1)'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "includes" is invalid: spec.validations[0].expression: Invalid value: "[1].includes(1)": compilation failed: ERROR: <input>:1:13: undeclared reference to 'includes' (in container '')
       | [1].includes(1)
       | ............^
- name: format-missing-argument
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: format-missing-argument}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: '''%s %s''.format([''a'']) == '''''}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "format-missing-argument" is invalid: spec.validations[0].expression: Invalid value: "'%s %s'.format(['a']) == ''": compilation failed: ERROR: <input>:1:15: index 1 out of range
       | '%s %s'.format(['a']) == ''
       | ..............^
- name: comment-only
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: comment-only}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      validations:
      - {expression: // nothing}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "comment-only" is invalid: spec.validations[0].expression: Invalid value: "// nothing": compilation failed: ERROR: <input>:1:11: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | // nothing
       | ..........^
- name: variable-forward-reference
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-forward-reference}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: variables.b}
      - {name: b, expression: '1'}
      validations:
      - {expression: 'true'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-forward-reference" is invalid: spec.variables[0].expression: Invalid value: "variables.b": compilation failed: ERROR: <input>:1:10: undefined field 'b'
       | variables.b
       | .........^
- name: variable-unknown
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-unknown}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: 'true'}
      validations:
      - {expression: variables.b}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-unknown" is invalid: spec.validations[0].expression: Invalid value: "variables.b": compilation failed: ERROR: <input>:1:10: undefined field 'b'
       | variables.b
       | .........^
- name: variable-type-flows
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-type-flows}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: '1'}
      validations:
      - {expression: variables.a == 'x'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-type-flows" is invalid: spec.validations[0].expression: Invalid value: "variables.a == 'x'": compilation failed: ERROR: <input>:1:13: found no matching overload for '_==_' applied to '(int, string)'
       | variables.a == 'x'
       | ............^
- name: variable-dyn-as-result
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-dyn-as-result}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: object.x}
      validations:
      - {expression: variables.a}
  answer: {valid: false, message: 'ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-dyn-as-result"
      is invalid: spec.validations[0].expression: Invalid value: "variables.a": must evaluate to bool
      but got dyn'}
- name: variable-map-type-flows
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-map-type-flows}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: '{''k'': 1}'}
      validations:
      - {expression: variables.a.k == 'x'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-map-type-flows" is invalid: spec.validations[0].expression: Invalid value: "variables.a.k == 'x'": compilation failed: ERROR: <input>:1:15: found no matching overload for '_==_' applied to '(int, string)'
       | variables.a.k == 'x'
       | ..............^
- name: variable-object-type-is-lost
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-object-type-is-lost}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: request.userInfo}
      validations:
      - {expression: variables.a.nope == 1}
  answer:
    valid: true
    typeChecking: {}
- name: variable-broken-then-used
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-broken-then-used}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: nope}
      validations:
      - {expression: variables.a == 1}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-broken-then-used" is invalid: spec.variables[0].expression: Invalid value: "nope": compilation failed: ERROR: <input>:1:1: undeclared reference to 'nope' (in container '')
       | nope
       | ^
- name: variable-by-index
  document:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: variable-by-index}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['*']
          apiVersions: ['*']
          operations: [CREATE]
          resources: ['*']
      variables:
      - {name: a, expression: '1'}
      validations:
      - {expression: 'variables[''a''] == 1'}
  answer:
    valid: false
    message: |-
      ValidatingAdmissionPolicy.admissionregistration.k8s.io "variable-by-index" is invalid: spec.validations[0].expression: Invalid value: "variables['a'] == 1": compilation failed: ERROR: <input>:1:10: found no matching overload for '_[_]' applied to '(kubernetes.variables, string)'
       | variables['a'] == 1
       | .........^
