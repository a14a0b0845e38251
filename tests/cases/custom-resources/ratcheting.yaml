- name: keywords
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer, minimum: 5}
          b: {type: integer}
          s:
            type: string
            enum: [a]
          r:
            type: object
            properties:
              x: {type: integer}
              y: {type: integer}
            required: [x]
  requests:
  - object:
      spec: {a: 1, b: 1}
    oldObject:
      spec: {a: 1}
    answer: {allowed: true}
  - object:
      spec: {a: 2}
    oldObject:
      spec: {a: 1}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: 2: spec.a in body should be greater than
        or equal to 5'}
  - object:
      spec: {a: 1}
    oldObject:
      spec: {}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: 1: spec.a in body should be greater than
        or equal to 5'}
  - object:
      spec: {a: x, b: 1}
    oldObject:
      spec: {a: x}
    answer: {allowed: true}
  - object:
      spec: {s: z, b: 1}
    oldObject:
      spec: {s: z}
    answer: {allowed: true}
  - object:
      spec:
        r: {y: 1}
        b: 1
    oldObject:
      spec:
        r: {y: 1}
    answer: {allowed: true}
  - object:
      spec:
        r: {y: 2}
    oldObject:
      spec:
        r: {y: 1}
    answer: {allowed: false, invalid: 'spec.r.x: Required value'}
- name: lists
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          atomic:
            type: array
            items: {type: integer, minimum: 5}
          set:
            type: array
            items: {type: integer, minimum: 5}
            x-kubernetes-list-type: set
          map:
            type: array
            items:
              type: object
              properties:
                k: {type: string, maxLength: 9}
                v: {type: integer, minimum: 5}
              required: [k]
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [k]
            maxItems: 9
            minItems: 3
          keys:
            type: object
            additionalProperties: {type: integer, minimum: 5}
  requests:
  - object:
      spec:
        atomic: [1]
    oldObject:
      spec:
        atomic: [1]
    answer: {allowed: true}
  - object:
      spec:
        atomic: [1, 6]
    oldObject:
      spec:
        atomic: [1]
    answer: {allowed: false, invalid: 'spec.atomic[0]: Invalid value: 1: spec.atomic[0] in body should
        be greater than or equal to 5'}
  - object:
      spec:
        set: [6, 1]
    oldObject:
      spec:
        set: [1, 6]
    answer: {allowed: false, invalid: 'spec.set[1]: Invalid value: 1: spec.set[1] in body should be greater
        than or equal to 5'}
  - object:
      spec:
        set: [1, 6]
    oldObject:
      spec:
        set: [1, 6]
    answer: {allowed: true}
  - object:
      spec:
        set: [6, 6, 7, 7]
    oldObject:
      spec:
        set: [6, 6]
    answer: {allowed: true}
  - object:
      spec:
        set: [6, 6]
    oldObject:
      spec:
        set: [6]
    answer: {allowed: false, invalid: 'spec.set[1]: Duplicate value: 6'}
  - object:
      spec:
        map:
        - {k: b, v: 6}
        - {k: a, v: 1}
    oldObject:
      spec:
        map:
        - {k: a, v: 1}
        - {k: b, v: 6}
    answer: {allowed: true}
  - object:
      spec:
        map:
        - {k: c, v: 6}
        - {k: b, v: 6}
        - {k: a, v: 1}
    oldObject:
      spec:
        map:
        - {k: a, v: 1}
    answer: {allowed: true}
  - object:
      spec:
        map:
        - {k: b, v: 1}
    oldObject:
      spec:
        map:
        - {k: a, v: 1}
    answer: {allowed: false, invalid: '[spec.map[0].v: Invalid value: 1: spec.map[0].v in body should
        be greater than or equal to 5, spec.map: Invalid value: 1: spec.map in body should have at least
        3 items]'}
  - object:
      spec:
        keys: {a: 1, b: 6}
    oldObject:
      spec:
        keys: {a: 1}
    answer: {allowed: true}
  - object:
      spec:
        keys: {b: 1}
    oldObject:
      spec:
        keys: {a: 1}
    answer: {allowed: false, invalid: 'spec.keys.b: Invalid value: 1: spec.keys.b in body should be greater
        than or equal to 5'}
- name: combinators
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
          b: {type: integer}
        allOf:
        - properties:
            a: {minimum: 5}
  requests:
  - object:
      spec: {a: 1}
    oldObject:
      spec: {a: 1}
    answer: {allowed: true}
  - object:
      spec: {a: 1, b: 1}
    oldObject:
      spec: {a: 1}
    answer: {allowed: false, invalid: '[spec.a: Invalid value: 1: spec.a in body should be greater than
        or equal to 5, <nil>: Invalid value: "": "spec" must validate all the schemas (allOf). None validated]'}
- name: forgiven-rules
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a:
            type: integer
            x-kubernetes-validations:
            - {rule: self > 5}
          b: {type: integer}
          l:
            type: array
            items:
              type: integer
              x-kubernetes-validations:
              - {rule: self > 5}
            maxItems: 5
          m:
            type: array
            items:
              type: object
              properties:
                k: {type: string, maxLength: 9}
                v:
                  type: integer
                  x-kubernetes-validations:
                  - {rule: self > 5}
              required: [k]
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [k]
            maxItems: 9
          e:
            type: integer
            x-kubernetes-validations:
            - {rule: 1 / self > 0}
          n:
            type: integer
            x-kubernetes-validations:
            - {rule: self > 5, messageExpression: '''a\tb'''}
        x-kubernetes-validations:
        - {rule: '!has(self.b) || self.b != 9'}
  requests:
  - object:
      spec: {a: 1, b: 1}
    oldObject:
      spec: {a: 1}
    answer:
      allowed: true
      warnings: ['spec.a: Invalid value: "integer": failed rule: self > 5']
  - object:
      spec: {a: 2}
    oldObject:
      spec: {a: 1}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: "integer": failed rule: self > 5'}
  - object:
      spec: {b: 9}
    oldObject:
      spec: {b: 9}
    answer:
      allowed: true
      warnings: ['spec: Invalid value: "object": failed rule: !has(self.b) || self.b != 9']
  - object:
      spec: {b: 9, a: 6}
    oldObject:
      spec: {b: 9}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !has(self.b) || self.b
        != 9'}
  - object:
      spec:
        l: [1, 2]
        b: 1
    oldObject:
      spec:
        l: [1, 2]
    answer:
      allowed: true
      warnings: ['spec.l[0]: Invalid value: "integer": failed rule: self > 5', 'spec.l[1]: Invalid value:
          "integer": failed rule: self > 5']
  - object:
      spec:
        l: [1, 6]
    oldObject:
      spec:
        l: [1]
    answer: {allowed: false, invalid: 'spec.l[0]: Invalid value: "integer": failed rule: self > 5'}
  - object:
      spec:
        m:
        - {k: b, v: 6}
        - {k: a, v: 1}
    oldObject:
      spec:
        m:
        - {k: a, v: 1}
    answer:
      allowed: true
      warnings: ['spec.m[1].v: Invalid value: "integer": failed rule: self > 5']
  - object:
      spec:
        m:
        - {k: b, v: 1}
        - {k: a, v: 1}
    oldObject:
      spec:
        m:
        - {k: a, v: 1}
    answer:
      allowed: false
      invalid: 'spec.m[0].v: Invalid value: "integer": failed rule: self > 5'
      warnings: ['spec.m[1].v: Invalid value: "integer": failed rule: self > 5']
  - object:
      spec: {e: 0}
    oldObject:
      spec: {e: 0}
    answer: {allowed: false, invalid: 'spec.e: Invalid value: "integer": division by zero evaluating rule:
        1 / self > 0'}
  - object:
      spec: {n: 1}
    oldObject:
      spec: {n: 1}
    answer: {allowed: true}
  - object:
      spec: {a: x}
    oldObject:
      spec: {a: x}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: "integer": invalid data, expected int, got
        string evaluating rule: self > 5'}
- name: at-root
  schema:
    type: object
    properties:
      spec: {type: integer}
      other: {type: integer}
      kind:
        type: string
        x-kubernetes-validations:
        - {rule: self == 'Other'}
    required: [other]
    x-kubernetes-validations:
    - {rule: self.spec > 5}
  requests:
  - object: {spec: 1}
    oldObject: {spec: 1}
    answer: {allowed: false, invalid: '[other: Required value, <nil>: Invalid value: null: some validation
        rules were not checked because the object was invalid; correct the existing errors to complete
        validation]'}
  - object: {spec: 1, other: 1}
    oldObject: {spec: 1, other: 1}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "object": failed rule: self.spec > 5, kind:
        Invalid value: "string": failed rule: self == ''Other'']'}
- name: unknown-fields
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer}
        x-kubernetes-preserve-unknown-fields: true
        required: [a]
        x-kubernetes-validations:
        - {rule: has(self.a)}
  requests:
  - object:
      spec: {x: 1}
    oldObject:
      spec: {x: 1}
    answer: {allowed: false, invalid: '[spec.a: Required value, <nil>: Invalid value: null: some validation
        rules were not checked because the object was invalid; correct the existing errors to complete
        validation]'}
  - object:
      spec: {}
    oldObject:
      spec: {}
    answer:
      allowed: true
      warnings: ['spec: Invalid value: "object": failed rule: has(self.a)']
- name: subresources
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          replicas: {type: integer, maximum: 9}
          a: {type: integer, minimum: 1}
      status:
        type: object
        properties:
          replicas: {type: integer}
          n: {type: integer, minimum: 1}
          s:
            type: array
            items: {type: integer}
            x-kubernetes-list-type: set
          c:
            type: integer
            not:
              enum: [0]
        required: [n]
        x-kubernetes-validations:
        - {rule: self.n != 5}
    x-kubernetes-validations:
    - {rule: '!has(self.spec.replicas) || self.spec.replicas != 7'}
  subresources:
    status: {}
    scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
  requests:
  - object:
      spec: {}
      status: {n: 0}
    answer: {allowed: true}
  - object:
      spec: {replicas: -1}
    answer: {allowed: false, invalid: '.spec.replicas: Invalid value: -1: should be a non-negative integer'}
  - object:
      spec: {replicas: x}
    answer: {allowed: false, invalid: '[spec.replicas: Invalid value: "string": spec.replicas in body
        must be of type integer: "string", .spec.replicas: Invalid value: 0: .spec.replicas accessor error:
        x is of the type string, expected int64, <nil>: Invalid value: null: some validation rules were
        not checked because the object was invalid; correct the existing errors to complete validation]'}
  - object:
      spec: {replicas: 2147483648}
    answer: {allowed: false, invalid: '[spec.replicas: Invalid value: 2147483648: spec.replicas in body
        should be less than or equal to 9, .spec.replicas: Invalid value: 2147483648: should be less than
        or equal to 2147483647]'}
  - object:
      spec: {a: 0}
      status: {n: 2}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: true}
  - object:
      spec: {a: 0}
      status: {n: 0}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: 'status.n: Invalid value: 0: n in body should be greater than or
        equal to 1'}
  - object:
      spec: {a: 0}
      status: {}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: '[status.n: Required value, <nil>: Invalid value: null: some validation
        rules were not checked because the object was invalid; correct the existing errors to complete
        validation]'}
  - object:
      spec: {a: 0}
      status: {n: 5}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: 'status: Invalid value: "object": failed rule: self.n != 5'}
  - object:
      spec: {a: 0}
      status:
        n: 1
        s: [1, 1]
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: 'status.s[1]: Duplicate value: 1'}
  - object:
      spec: {a: 0}
      status: {n: 1, replicas: -1}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: '.status.replicas: Invalid value: -1: should be a non-negative integer'}
  - object:
      spec: {a: 0}
      status: {n: 1, c: 0}
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: 'status: Invalid value: "": "c" must not validate the schema (not)'}
  - object:
      spec: {a: 0}
      status: x
    oldObject:
      spec: {}
      status: {n: 1}
    subresource: status
    answer: {allowed: false, invalid: '[status: Invalid value: "string":  in body must be of type object:
        "string", .status.replicas: Invalid value: 0: .status.replicas accessor error: x is of the type
        string, expected map[string]interface{}, <nil>: Invalid value: null: some validation rules were
        not checked because the object was invalid; correct the existing errors to complete validation]'}
  - object:
      spec: {}
      status: {n: 0, c: 1}
    oldObject:
      spec: {}
      status: {n: 0}
    subresource: status
    answer: {allowed: true}
  - object:
      spec: {}
      status: {n: 0}
    oldObject:
      spec: {}
      status: {n: 1}
    answer: {allowed: true}
  - object:
      spec: {replicas: 2}
    oldObject:
      spec: {replicas: 1}
    subresource: scale
    answer: {allowed: true}
  - object:
      spec: {replicas: 7}
    oldObject:
      spec: {replicas: 1}
    subresource: scale
    answer: {allowed: false, invalid: '<nil>: Invalid value: "object": failed rule: !has(self.spec.replicas)
        || self.spec.replicas != 7'}
  - object:
      spec: {replicas: 10}
    oldObject:
      spec: {replicas: 1}
    subresource: scale
    answer: {allowed: false, invalid: 'spec.replicas: Invalid value: 10: spec.replicas in body should
        be less than or equal to 9'}
  - object:
      spec: {replicas: 0}
    oldObject:
      spec: {replicas: 1}
    subresource: scale
    answer: {allowed: true}
