- name: valid
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: self.a > self.x__dash__y}
  answer: {valid: true}
- name: unknown-field
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: self.b > 0}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.unknown-field.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self.b \u003e 0","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:5: undefined field 'b'
       | self.b > 0
       | ....^
- name: untyped-field
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: has(self.any)}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.untyped-field.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"has(self.any)","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:4: undefined field 'any'
       | has(self.any)
       | ...^
- name: overload
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: self.a > 'x'}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.overload.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self.a \u003e 'x'","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:8: found no matching overload for '_>_' applied to '(int, string)'
       | self.a > 'x'
       | .......^
- name: type-name
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: self + 1 == 2}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.type-name.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self + 1 == 2","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:6: found no matching overload for '_+_' applied to '(selfType39801466, int)'
       | self + 1 == 2
       | .....^
- name: not-bool
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: self}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.not-bool.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid
      value: {"Rule":"self","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}:
      cel expression must evaluate to a bool'}
- name: dyn-result
  schema:
    type: object
    properties:
      spec:
        x-kubernetes-int-or-string: true
        x-kubernetes-validations:
        - {rule: self}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.dyn-result.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid
      value: {"Rule":"self","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}:
      cel expression must evaluate to a bool'}
- name: syntax
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: self >}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.syntax.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self \u003e","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:7: Syntax error: mismatched input '<EOF>' expecting {'[', '{', '(', '.', '-', '!', 'true', 'false', 'null', NUM_FLOAT, NUM_INT, NUM_UINT, STRING, BYTES, IDENTIFIER}
       | self >
       | ......^
- name: empty
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: ' '}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.empty.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Required
      value: rule is not specified'}
- name: too-new
  schema:
    type: object
    properties:
      spec:
        type: array
        items: {type: integer}
        maxItems: 3
        x-kubernetes-validations:
        - {rule: self.sort() == self}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.too-new.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self.sort() == self","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:10: undeclared reference to 'sort' (in container '')
       | self.sort() == self
       | .........^
- name: policy-variable
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: object.a == 1}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.policy-variable.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"object.a == 1","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:1: undeclared reference to 'object' (in container '')
       | object.a == 1
       | ^
- name: bad-regex
  schema:
    type: object
    properties:
      spec:
        type: string
        maxLength: 9
        x-kubernetes-validations:
        - {rule: self.matches('(')}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.bad-regex.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self.matches('(')","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:14: invalid matches argument
       | self.matches('(')
       | .............^
- name: bad-pattern
  schema:
    type: object
    properties:
      spec: {type: string, pattern: (}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.bad-pattern.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].pattern: Invalid value: "(": must be
      a valid regular expression, but isn''t: error parsing regexp: missing closing ): `(`'}
- name: message-type
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: 'false', messageExpression: self}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.message-type.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].messageExpression:
      Invalid value: {"Rule":"false","Message":"","MessageExpression":"self","Reason":null,"FieldPath":"","OptionalOldSelf":null}:
      messageExpression must evaluate to a string'}
- name: message-unknown
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: 'true', messageExpression: x, message: <m>, reason: FieldValueForbidden}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.message-unknown.example.com" is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].messageExpression: Invalid value: {"Rule":"true","Message":"\u003cm\u003e","MessageExpression":"x","Reason":"FieldValueForbidden","FieldPath":"","OptionalOldSelf":null}: messageExpression compilation failed: ERROR: <input>:1:1: undeclared reference to 'x' (in container '')
       | x
       | ^
- name: message-blank
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: 'true', message: ' ', messageExpression: ' '}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.message-blank.example.com"
      is invalid: [spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].message:
      Invalid value: " ": must be non-empty if specified, spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].messageExpression:
      Required value: messageExpression must be non-empty if specified]'}
- name: message-lines
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - rule: 'true'
          message: |-
            a
            b
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.message-lines.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].message:
      Invalid value: "a\nb": must not contain line breaks'}
- name: rule-lines
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - rule: |-
            true &&
            true
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.rule-lines.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].message:
      Required value: message must be specified if rule contains line breaks'}
- name: reason
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: 'true', reason: Nope}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.reason.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].reason:
      Unsupported value: "Nope": supported values: "FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid",
      "FieldValueRequired"'}
- name: field-path-0
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: 'true', fieldPath: .b}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.field-path-0.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].fieldPath:
      Invalid value: ".b": must be a valid path'}
- name: field-path-1
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: 'true', fieldPath: a}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.field-path-1.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].fieldPath:
      Invalid value: "a": must be a valid path'}
- name: field-path-2
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: 'true', fieldPath: ' '}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.field-path-2.example.com"
      is invalid: [spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].fieldPath:
      Invalid value: " ": must be non-empty if specified, spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].fieldPath:
      Invalid value: " ": must be a valid path]'}
- name: field-path-3
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: 'true', fieldPath: '[''x-y'']'}
  answer: {valid: true}
- name: field-path-4
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          x-y: {type: integer}
          any: {x-kubernetes-preserve-unknown-fields: true}
          1a: {type: integer}
        x-kubernetes-validations:
        - {rule: 'true', fieldPath: '.a[0]'}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.field-path-4.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].fieldPath:
      Invalid value: ".a[0]": must be a valid path'}
- name: uncorrelatable
  schema:
    type: object
    properties:
      spec:
        type: array
        items:
          type: object
          properties:
            l:
              type: array
              items:
                type: integer
                x-kubernetes-validations:
                - {rule: self == oldSelf}
              maxItems: 3
        maxItems: 3
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.uncorrelatable.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].items.properties[l].items.x-kubernetes-validations[0].rule:
      Invalid value: "self == oldSelf": oldSelf cannot be used on the uncorrelatable portion of the schema
      within spec.validation.openAPIV3Schema.properties[spec]'}
- name: needless-optional
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: 'true', optionalOldSelf: true}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.needless-optional.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].optionalOldSelf:
      Invalid value: true: may not be set if oldSelf is not used in rule'}
- name: optional-type
  schema:
    type: object
    properties:
      spec:
        type: integer
        x-kubernetes-validations:
        - {rule: self == oldSelf, optionalOldSelf: true}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.optional-type.example.com" is invalid: [spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"self == oldSelf","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":true}: compilation failed: ERROR: <input>:1:6: found no matching overload for '_==_' applied to '(int, optional_type(int))'
       | self == oldSelf
       | .....^, spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].optionalOldSelf: Invalid value: true: may not be set if oldSelf is not used in rule]
- name: no-type
  schema:
    type: object
    properties:
      spec:
        x-kubernetes-preserve-unknown-fields: true
        x-kubernetes-validations:
        - {rule: 'true'}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.no-type.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations: Internal
      error: internal error: failed to construct type information for x-kubernetes-validations rules:
      unable to convert structural schema to CEL declarations'}
- name: in-all-of
  schema:
    type: object
    properties:
      spec:
        type: integer
        allOf:
        - x-kubernetes-validations:
          - {rule: 'true'}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.in-all-of.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].allOf[0].x-kubernetes-validations:
      Forbidden: must be empty to be structural'}
- name: inner-first
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a:
            type: integer
            x-kubernetes-validations:
            - {rule: x}
        x-kubernetes-validations:
        - {rule: y}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.inner-first.example.com" is invalid: [spec.validation.openAPIV3Schema.properties[spec].properties[a].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"x","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:1: undeclared reference to 'x' (in container '')
       | x
       | ^, spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"y","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:1: undeclared reference to 'y' (in container '')
       | y
       | ^]
- name: form-before-compiling
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a:
            type: integer
            x-kubernetes-validations:
            - {rule: 'true', reason: 'No'}
        x-kubernetes-validations:
        - {rule: y}
  answer: {valid: false, message: 'CustomResourceDefinition.apiextensions.k8s.io "things.form-before-compiling.example.com"
      is invalid: spec.validation.openAPIV3Schema.properties[spec].properties[a].x-kubernetes-validations[0].reason:
      Unsupported value: "No": supported values: "FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid",
      "FieldValueRequired"'}
- name: form-and-compiling
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a:
            type: integer
            x-kubernetes-validations:
            - {rule: y}
        x-kubernetes-validations:
        - {rule: 'true', reason: 'No'}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.form-and-compiling.example.com" is invalid: [spec.validation.openAPIV3Schema.properties[spec].x-kubernetes-validations[0].reason: Unsupported value: "No": supported values: "FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired", spec.validation.openAPIV3Schema.properties[spec].properties[a].x-kubernetes-validations[0].rule: Invalid value: {"Rule":"y","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:1: undeclared reference to 'y' (in container '')
       | y
       | ^]
- name: labels
  schema:
    type: object
    properties:
      spec: {type: integer}
    x-kubernetes-validations:
    - {rule: has(self.metadata.labels)}
  answer:
    valid: false
    message: |-
      CustomResourceDefinition.apiextensions.k8s.io "things.labels.example.com" is invalid: spec.validation.openAPIV3Schema.x-kubernetes-validations[0].rule: Invalid value: {"Rule":"has(self.metadata.labels)","Message":"","MessageExpression":"","Reason":null,"FieldPath":"","OptionalOldSelf":null}: compilation failed: ERROR: <input>:1:4: undefined field 'labels'
       | has(self.metadata.labels)
       | ...^
