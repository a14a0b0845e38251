- name: types
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          s: {type: string}
          i: {type: integer}
          n: {type: number}
          b: {type: boolean}
          a:
            type: array
            items: {type: string}
          o:
            type: object
            properties:
              a: {type: string}
          m:
            type: object
            additionalProperties: {type: integer}
          ios: {x-kubernetes-int-or-string: true}
          nullable:
            type: array
            items: {type: string, nullable: true}
          any: {x-kubernetes-preserve-unknown-fields: true}
          int32: {type: integer, format: int32}
          dated: {type: string, format: date}
  requests:
  - object:
      spec: {s: a}
    answer: {allowed: true}
  - object:
      spec: {s: 1}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "integer": spec.s in body must be of type
        string: "integer"'}
  - object:
      spec: {s: 1.5}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "number": spec.s in body must be of type
        string: "number"'}
  - object:
      spec: {s: true}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "boolean": spec.s in body must be of type
        string: "boolean"'}
  - object:
      spec:
        s: []
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "array": spec.s in body must be of type
        string: "array"'}
  - object:
      spec:
        s: {}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "object": spec.s in body must be of type
        string: "object"'}
  - object:
      spec: {i: 1}
    answer: {allowed: true}
  - object:
      spec: {i: 1.5}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: "number": spec.i in body must be of type
        integer: "number"'}
  - object:
      spec: {i: '1'}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: "string": spec.i in body must be of type
        integer: "string"'}
  - object:
      spec: {i: 1.0e+30}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: "number": spec.i in body must be of type
        integer: "number"'}
  - object:
      spec: {i: 9007199254740993}
    answer: {allowed: true}
  - object:
      spec: {i: 1.0000000001}
    answer: {allowed: true}
  - object:
      spec: {n: 1}
    answer: {allowed: true}
  - object:
      spec: {n: 1.5}
    answer: {allowed: true}
  - object:
      spec: {n: x}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: "string": spec.n in body must be of type
        number: "string"'}
  - object:
      spec: {b: false}
    answer: {allowed: true}
  - object:
      spec: {b: 'true'}
    answer: {allowed: false, invalid: 'spec.b: Invalid value: "string": spec.b in body must be of type
        boolean: "string"'}
  - object:
      spec: {b: 0}
    answer: {allowed: false, invalid: 'spec.b: Invalid value: "integer": spec.b in body must be of type
        boolean: "integer"'}
  - object:
      spec:
        a: []
    answer: {allowed: true}
  - object:
      spec:
        a: [a, 1]
    answer: {allowed: false, invalid: 'spec.a[1]: Invalid value: "integer": spec.a[1] in body must be
        of type string: "integer"'}
  - object:
      spec:
        a: [null]
    answer: {allowed: false, invalid: 'spec.a[0]: Invalid value: "null": spec.a[0] in body must be of
        type string: "null"'}
  - object:
      spec: {a: a}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: "string": spec.a in body must be of type
        array: "string"'}
  - object:
      spec:
        a: {}
    answer: {allowed: false, invalid: 'spec.a: Invalid value: "object": spec.a in body must be of type
        array: "object"'}
  - object:
      spec:
        o: {}
    answer: {allowed: true}
  - object:
      spec:
        o: []
    answer: {allowed: false, invalid: 'spec.o: Invalid value: "array": spec.o in body must be of type
        object: "array"'}
  - object:
      spec: {o: x}
    answer: {allowed: false, invalid: 'spec.o: Invalid value: "string": spec.o in body must be of type
        object: "string"'}
  - object:
      spec:
        o: {a: null}
    answer: {allowed: true}
  - object:
      spec:
        m: {a: x}
    answer: {allowed: false, invalid: 'spec.m.a: Invalid value: "string": spec.m.a in body must be of
        type integer: "string"'}
  - object:
      spec:
        m: {a.b: 1.5}
    answer: {allowed: false, invalid: 'spec.m.a.b: Invalid value: "number": spec.m.a.b in body must be
        of type integer: "number"'}
  - object:
      spec:
        m: {a: null}
    answer: {allowed: true}
  - object:
      spec: {ios: 1}
    answer: {allowed: true}
  - object:
      spec: {ios: a}
    answer: {allowed: true}
  - object:
      spec: {ios: 1.5}
    answer: {allowed: false, invalid: 'spec.ios: Invalid value: "number": spec.ios in body must be of
        type integer,string: "number"'}
  - object:
      spec: {ios: true}
    answer: {allowed: false, invalid: 'spec.ios: Invalid value: "boolean": spec.ios in body must be of
        type integer,string: "boolean"'}
  - object:
      spec:
        ios: []
    answer: {allowed: false, invalid: 'spec.ios: Invalid value: "array": spec.ios in body must be of type
        integer,string: "array"'}
  - object:
      spec:
        nullable: [null]
    answer: {allowed: true}
  - object:
      spec: {any: 1}
    answer: {allowed: true}
  - object:
      spec:
        any:
          a: [null]
    answer: {allowed: true}
  - object:
      spec: {int32: 2147483648}
    answer: {allowed: true}
  - object:
      spec: {int32: a}
    answer: {allowed: false, invalid: 'spec.int32: Invalid value: "string": spec.int32 in body must be
        of type integer: "string"'}
  - object:
      spec: {int32: 1.5}
    answer: {allowed: false, invalid: 'spec.int32: Invalid value: "number": spec.int32 in body must be
        of type integer: "number"'}
  - object:
      spec: {dated: 1}
    answer: {allowed: false, invalid: 'spec.dated: Invalid value: "int64": spec.dated in body must be
        of type date: "int64"'}
  - object:
      spec: {dated: 1.5}
    answer: {allowed: false, invalid: 'spec.dated: Invalid value: "float64": spec.dated in body must be
        of type date: "float64"'}
  - object:
      spec: {dated: true}
    answer: {allowed: false, invalid: 'spec.dated: Invalid value: "": spec.dated in body must be of type
        date: ""'}
  - object:
      spec:
        dated: []
    answer: {allowed: true}
  - object:
      spec:
        dated: {}
    answer: {allowed: false, invalid: 'spec.dated: Invalid value: "": spec.dated in body must be of type
        date: ""'}
- name: required
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: string}
          b: {type: string, nullable: true}
          c: {type: string, default: x}
        required: [b, a, c]
  requests:
  - object:
      spec: {}
    answer: {allowed: false, invalid: '[spec.b: Required value, spec.a: Required value]'}
  - object:
      spec: {a: '', b: null}
    answer: {allowed: true}
  - object:
      spec: {a: null, b: x}
    answer: {allowed: false, invalid: 'spec.a: Required value'}
- name: required-at-root
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: string}
    required: [spec]
  requests:
  - object: {}
    answer: {allowed: false, invalid: 'spec: Required value'}
  - object:
      spec: {}
    answer: {allowed: true}
- name: enum
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          s:
            type: string
            enum: [a, b"<]
          i:
            type: integer
            enum: [1, 2]
          n:
            type: number
            enum: [1, 2.5]
          ios:
            x-kubernetes-int-or-string: true
            enum: [A, 1]
          o:
            type: object
            properties:
              b: {type: integer}
              a: {type: integer}
            enum:
            - {b: 1, a: 2}
          'null':
            type: string
            nullable: true
            enum: [a, null]
  requests:
  - object:
      spec: {s: a}
    answer: {allowed: true}
  - object:
      spec: {s: c}
    answer: {allowed: false, invalid: 'spec.s: Unsupported value: "c": supported values: "a", "b\"<"'}
  - object:
      spec: {s: ''}
    answer: {allowed: false, invalid: 'spec.s: Unsupported value: "": supported values: "a", "b\"<"'}
  - object:
      spec: {s: 1}
    answer: {allowed: false, invalid: '[spec.s: Invalid value: "integer": spec.s in body must be of type
        string: "integer", spec.s: Unsupported value: 1: supported values: "a", "b\"<"]'}
  - object:
      spec: {i: 1}
    answer: {allowed: true}
  - object:
      spec: {i: 3}
    answer: {allowed: false, invalid: 'spec.i: Unsupported value: 3: supported values: "1", "2"'}
  - object:
      spec: {n: 1}
    answer: {allowed: true}
  - object:
      spec: {n: 1.5}
    answer: {allowed: true}
  - object:
      spec: {n: 2.5}
    answer: {allowed: true}
  - object:
      spec: {n: 2}
    answer: {allowed: false, invalid: 'spec.n: Unsupported value: 2: supported values: "1", "2.5"'}
  - object:
      spec: {ios: 65}
    answer: {allowed: true}
  - object:
      spec: {ios: 66}
    answer: {allowed: false, invalid: 'spec.ios: Unsupported value: 66: supported values: "A", "1"'}
  - object:
      spec: {ios: '1'}
    answer: {allowed: false, invalid: 'spec.ios: Unsupported value: "1": supported values: "A", "1"'}
  - object:
      spec:
        o: {a: 2, b: 1}
    answer: {allowed: true}
  - object:
      spec:
        o: {b: 2, a: 1}
    answer: {allowed: false, invalid: 'spec.o: Unsupported value: {"a":1,"b":2}: supported values: "{\"a\":2,\"b\":1}"'}
  - object:
      spec: {'null': null}
    answer: {allowed: false, invalid: 'spec.null: Unsupported value: null: supported values: "a", "null"'}
- name: bounds
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          i: {type: integer, minimum: 1, maximum: 5}
          x: {type: integer, minimum: 1, maximum: 5, exclusiveMinimum: true, exclusiveMaximum: true}
          n: {type: number, minimum: 0.5, maximum: 2.5}
          big: {type: number, maximum: 10000000}
          huge: {type: number, maximum: 1.0e+30}
          m: {type: integer, multipleOf: 3}
          f: {type: number, multipleOf: 0.1}
  requests:
  - object:
      spec: {i: 0}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: 0: spec.i in body should be greater than
        or equal to 1'}
  - object:
      spec: {i: 1}
    answer: {allowed: true}
  - object:
      spec: {i: 5}
    answer: {allowed: true}
  - object:
      spec: {i: 6}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: 6: spec.i in body should be less than or
        equal to 5'}
  - object:
      spec: {x: 1}
    answer: {allowed: false, invalid: 'spec.x: Invalid value: 1: spec.x in body should be greater than
        1'}
  - object:
      spec: {x: 2}
    answer: {allowed: true}
  - object:
      spec: {x: 5}
    answer: {allowed: false, invalid: 'spec.x: Invalid value: 5: spec.x in body should be less than 5'}
  - object:
      spec: {n: 0}
    answer: {allowed: true}
  - object:
      spec: {n: 0.25}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: 0.25: spec.n in body should be greater than
        or equal to 0.5'}
  - object:
      spec: {n: 2.75}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: 2.75: spec.n in body should be less than
        or equal to 2.5'}
  - object:
      spec: {n: 3}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: 3: spec.n in body should be less than or
        equal to 2'}
  - object:
      spec: {n: -1}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: -1: spec.n in body should be greater than
        or equal to 0'}
  - object:
      spec: {big: 10000001}
    answer: {allowed: false, invalid: 'spec.big: Invalid value: 10000001: spec.big in body should be less
        than or equal to 10000000'}
  - object:
      spec: {big: 10000000.5}
    answer: {allowed: false, invalid: 'spec.big: Invalid value: 1.00000005e+07: spec.big in body should
        be less than or equal to 1e+07'}
  - object:
      spec: {big: 1.0e+30}
    answer: {allowed: false, invalid: 'spec.big: Invalid value: 1e+30: spec.big in body should be less
        than or equal to 1e+07'}
  - object:
      spec: {huge: 1}
    answer: {allowed: false, invalid: 'spec.huge: Invalid value: 1: spec.huge in body should be less than
        or equal to -9223372036854775808'}
  - object:
      spec: {m: 9}
    answer: {allowed: true}
  - object:
      spec: {m: 10}
    answer: {allowed: false, invalid: 'spec.m: Invalid value: 10: spec.m in body should be a multiple
        of 3'}
  - object:
      spec: {m: -4}
    answer: {allowed: false, invalid: 'spec.m: Invalid value: -4: spec.m in body should be a multiple
        of 3'}
  - object:
      spec: {f: 0.3}
    answer: {allowed: true}
  - object:
      spec: {f: 0.35}
    answer: {allowed: false, invalid: 'spec.f: Invalid value: 0.35: spec.f in body should be a multiple
        of 0.1'}
  - object:
      spec: {f: 1}
    answer: {allowed: false, invalid: 'spec.f: Invalid value: 0: factor MultipleOf declared for spec.f
        must be positive: 0'}
  - object:
      spec: {f: -0.3}
    answer: {allowed: true}
  - object:
      spec: {f: 0.7}
    answer: {allowed: true}
- name: sizes
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          s: {type: string, minLength: 2, maxLength: 3}
          one: {type: string, maxLength: 1, pattern: ^x}
          a:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 3
          single:
            type: array
            items: {type: integer}
            maxItems: 1
          m:
            type: object
            additionalProperties: {type: integer}
            minProperties: 1
            maxProperties: 2
  requests:
  - object:
      spec: {s: a}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "a": spec.s in body should be at least 2
        chars long'}
  - object:
      spec: {s: éé}
    answer: {allowed: true}
  - object:
      spec: {s: ééé}
    answer: {allowed: true}
  - object:
      spec: {s: abcd}
    answer: {allowed: false, invalid: 'spec.s: Too long: may not be more than 3 bytes'}
  - object:
      spec: {one: ab}
    answer: {allowed: false, invalid: 'spec.one: Too long: may not be more than 1 byte'}
  - object:
      spec: {one: a}
    answer: {allowed: false, invalid: 'spec.one: Invalid value: "a": spec.one in body should match ''^x'''}
  - object:
      spec:
        a: []
    answer: {allowed: false, invalid: 'spec.a: Invalid value: 0: spec.a in body should have at least 2
        items'}
  - object:
      spec:
        a: [1, 2]
    answer: {allowed: true}
  - object:
      spec:
        a: [1, 2, 3, 4]
    answer: {allowed: false, invalid: 'spec.a: Too many: 4: must have at most 3 items'}
  - object:
      spec:
        a: [-1]
    answer: {allowed: false, invalid: '[spec.a[0]: Invalid value: -1: spec.a[0] in body should be greater
        than or equal to 0, spec.a: Invalid value: 1: spec.a in body should have at least 2 items]'}
  - object:
      spec:
        single: [1, 2]
    answer: {allowed: false, invalid: 'spec.single: Too many: 2: must have at most 1 item'}
  - object:
      spec:
        m: {}
    answer: {allowed: false, invalid: 'spec.m: Invalid value: 0: spec.m in body should have at least 1
        properties'}
  - object:
      spec:
        m: {a: 1}
    answer: {allowed: true}
  - object:
      spec:
        m: {a: 1, b: 2, c: 3}
    answer: {allowed: false, invalid: 'spec.m: Too many: 3: must have at most 2 items'}
- name: patterns
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          s: {type: string, pattern: '^[a-z]+$'}
          part: {type: string, pattern: b+}
          keyed:
            type: object
            additionalProperties:
              type: array
              items: {type: string, pattern: ^a}
  requests:
  - object:
      spec: {s: abc}
    answer: {allowed: true}
  - object:
      spec: {s: aBc}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "aBc": spec.s in body should match ''^[a-z]+$'''}
  - object:
      spec: {s: ''}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "": spec.s in body should match ''^[a-z]+$'''}
  - object:
      spec:
        s: |
          a
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "a\n": spec.s in body should match ''^[a-z]+$'''}
  - object:
      spec: {s: <é>}
    answer: {allowed: false, invalid: 'spec.s: Invalid value: "<é>": spec.s in body should match ''^[a-z]+$'''}
  - object:
      spec: {part: abc}
    answer: {allowed: true}
  - object:
      spec: {part: ac}
    answer: {allowed: false, invalid: 'spec.part: Invalid value: "ac": spec.part in body should match
        ''b+'''}
  - object:
      spec:
        keyed:
          x.y: [a, b]
    answer: {allowed: false, invalid: 'spec.keyed.x.y[1]: Invalid value: "b": spec.keyed.x.y[1] in body
        should match ''^a'''}
- name: combinators
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          any:
            type: string
            anyOf:
            - {pattern: ^a}
            - {minLength: 3}
          one:
            type: integer
            oneOf:
            - {minimum: 5}
            - {multipleOf: 2}
          all:
            type: integer
            allOf:
            - {minimum: 5}
            - {multipleOf: 2}
          'no':
            type: string
            not:
              enum: [a]
          fields:
            type: object
            properties:
              a: {type: string}
              b: {type: string}
            oneOf:
            - required: [a]
            - required: [b]
              properties:
                b: {minLength: 2}
          address:
            type: string
            anyOf:
            - {format: ipv4}
            - {format: ipv6}
          ios:
            x-kubernetes-int-or-string: true
            anyOf:
            - {type: integer}
            - {type: string}
            pattern: ^[0-9]+%$
  requests:
  - object:
      spec: {any: a}
    answer: {allowed: true}
  - object:
      spec: {any: bbb}
    answer: {allowed: true}
  - object:
      spec: {any: b}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "spec.any" must validate at least one
        schema (anyOf), spec.any: Invalid value: "b": spec.any in body should match ''^a'']'}
  - object:
      spec: {one: 5}
    answer: {allowed: true}
  - object:
      spec: {one: 2}
    answer: {allowed: true}
  - object:
      spec: {one: 6}
    answer: {allowed: false, invalid: '<nil>: Invalid value: "": "spec.one" must validate one and only
        one schema (oneOf). Found 2 valid alternatives'}
  - object:
      spec: {one: 3}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "spec.one" must validate one and only
        one schema (oneOf). Found none valid, spec.one: Invalid value: 3: spec.one in body should be greater
        than or equal to 5]'}
  - object:
      spec: {all: 6}
    answer: {allowed: true}
  - object:
      spec: {all: 5}
    answer: {allowed: false, invalid: '[spec.all: Invalid value: 5: spec.all in body should be a multiple
        of 2, <nil>: Invalid value: "": "spec.all" must validate all the schemas (allOf)]'}
  - object:
      spec: {all: 3}
    answer: {allowed: false, invalid: '[spec.all: Invalid value: 3: spec.all in body should be greater
        than or equal to 5, spec.all: Invalid value: 3: spec.all in body should be a multiple of 2, <nil>:
        Invalid value: "": "spec.all" must validate all the schemas (allOf). None validated]'}
  - object:
      spec: {'no': a}
    answer: {allowed: false, invalid: '<nil>: Invalid value: "": "spec.no" must not validate the schema
        (not)'}
  - object:
      spec: {'no': b}
    answer: {allowed: true}
  - object:
      spec:
        fields: {}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "spec.fields" must validate one and
        only one schema (oneOf). Found none valid, spec.fields.a: Required value]'}
  - object:
      spec:
        fields: {a: ''}
    answer: {allowed: true}
  - object:
      spec:
        fields: {b: x}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "spec.fields" must validate one and
        only one schema (oneOf). Found none valid, spec.fields.b: Invalid value: "x": spec.fields.b in
        body should be at least 2 chars long]'}
  - object:
      spec:
        fields: {a: '', b: xx}
    answer: {allowed: false, invalid: '<nil>: Invalid value: "": "spec.fields" must validate one and only
        one schema (oneOf). Found 2 valid alternatives'}
  - object:
      spec: {address: 1.2.3.4}
    answer: {allowed: true}
  - object:
      spec: {address: '::1'}
    answer: {allowed: true}
  - object:
      spec: {address: x}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "spec.address" must validate at least
        one schema (anyOf), spec.address: Invalid value: "x": spec.address in body must be of type ipv4:
        "x"]'}
  - object:
      spec: {ios: 1}
    answer: {allowed: true}
  - object:
      spec: {ios: 5%}
    answer: {allowed: true}
  - object:
      spec: {ios: x}
    answer: {allowed: false, invalid: 'spec.ios: Invalid value: "x": spec.ios in body should match ''^[0-9]+%$'''}
  - object:
      spec: {ios: true}
    answer: {allowed: false, invalid: '[spec.ios: Invalid value: "boolean": spec.ios in body must be of
        type integer,string: "boolean", <nil>: Invalid value: "": "spec.ios" must validate at least one
        schema (anyOf), spec.ios: Invalid value: "boolean": spec.ios in body must be of type integer:
        "boolean"]'}
- name: combinator-at-root
  schema:
    type: object
    properties:
      a: {type: string}
      b: {type: string}
    anyOf:
    - required: [a]
    - required: [b]
    maxProperties: 4
  requests:
  - object: {}
    answer: {allowed: false, invalid: '[<nil>: Invalid value: "": "" must validate at least one schema
        (anyOf), a: Required value]'}
  - object: {a: ''}
    answer: {allowed: true}
  - object: {a: '', b: ''}
    answer: {allowed: false, invalid: '<nil>: Too many: 5: must have at most 4 items'}
- name: repeats
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          set:
            type: array
            items: {type: string}
            x-kubernetes-list-type: set
          numbers:
            type: array
            items: {type: number}
            x-kubernetes-list-type: set
          objects:
            type: array
            items:
              type: object
              properties:
                b: {type: integer}
                a: {type: integer}
              x-kubernetes-map-type: atomic
            x-kubernetes-list-type: set
          map:
            type: array
            items:
              type: object
              properties:
                k: {type: string, maxLength: 9}
                v: {type: integer}
              required: [k]
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [k]
            maxItems: 9
          two:
            type: array
            items:
              type: object
              properties:
                k: {type: string, maxLength: 9}
                j: {type: string, maxLength: 9}
                v: {type: integer}
              required: [k, j]
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [k, j]
            maxItems: 9
          atomic:
            type: array
            items: {type: string}
          nested:
            type: object
            additionalProperties:
              type: array
              items: {type: integer}
              x-kubernetes-list-type: set
  requests:
  - object:
      spec:
        set: [a, b]
    answer: {allowed: true}
  - object:
      spec:
        set: [a, b, a, a, b]
    answer: {allowed: false, invalid: '[spec.set[2]: Duplicate value: "a", spec.set[4]: Duplicate value:
        "b"]'}
  - object:
      spec:
        numbers: [1, 1.5, 1.5]
    answer: {allowed: false, invalid: 'spec.numbers[2]: Duplicate value: 1.5'}
  - object:
      spec:
        objects:
        - {b: 1, a: 2}
        - {a: 2, b: 1}
    answer: {allowed: false, invalid: 'spec.objects[1]: Duplicate value: {"a":2,"b":1}'}
  - object:
      spec:
        objects:
        - {a: 1}
        - {b: 1}
    answer: {allowed: true}
  - object:
      spec:
        map:
        - {k: a, v: 1}
        - {k: b, v: 1}
    answer: {allowed: true}
  - object:
      spec:
        map:
        - {k: a, v: 1}
        - {k: a, v: 2}
    answer: {allowed: false, invalid: 'spec.map[1]: Duplicate value: {"k":"a"}'}
  - object:
      spec:
        map:
        - {v: 1}
        - {v: 2}
    answer: {allowed: false, invalid: '[spec.map[0].k: Required value, spec.map[1].k: Required value,
        spec.map[1]: Duplicate value: {}]'}
  - object:
      spec:
        map: [a]
    answer: {allowed: false, invalid: '[spec.map[0]: Invalid value: "string": spec.map[0] in body must
        be of type object: "string", spec.map[0]: Invalid value: "a": must be an object for an array of
        list-type map]'}
  - object:
      spec:
        two:
        - {k: a, j: a}
        - {k: a, j: b}
    answer: {allowed: true}
  - object:
      spec:
        two:
        - {k: a, j: a}
        - {k: a, j: a}
    answer: {allowed: false, invalid: 'spec.two[1]: Duplicate value: {"j":"a","k":"a"}'}
  - object:
      spec:
        atomic: [a, a]
    answer: {allowed: true}
  - object:
      spec:
        nested:
          x: [1, 1]
    answer: {allowed: false, invalid: 'spec.nested[x][1]: Duplicate value: 1'}
- name: embedded
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  requests:
  - object:
      spec:
        e: {apiVersion: v1, kind: Pod}
    answer: {allowed: true}
  - object:
      spec:
        e: {}
    answer: {allowed: false, invalid: '[spec.e.apiVersion: Required value, spec.e.kind: Required value]'}
  - object:
      spec:
        e: {apiVersion: '', kind: Pod}
    answer: {allowed: false, invalid: 'spec.e.apiVersion: Invalid value: "": must not be empty'}
  - object:
      spec:
        e: {apiVersion: a/b/c, kind: Pod}
    answer: {allowed: false, invalid: 'spec.e.apiVersion: Invalid value: "a/b/c": unexpected GroupVersion
        string: a/b/c'}
  - object:
      spec:
        e: {apiVersion: v1, kind: a_b}
    answer: {allowed: false, invalid: 'spec.e.kind: Invalid value: "a_b": may have mixed case, but should
        otherwise match: a DNS-1035 label must consist of lower case alphanumeric characters or ''-'',
        start with an alphabetic character, and end with an alphanumeric character (e.g. ''my-name'',  or
        ''abc-123'', regex used for validation is ''[a-z]([-a-z0-9]*[a-z0-9])?'')'}
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata: {name: A_b}
    answer: {allowed: true}
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata: {name: a/b}
    answer: {allowed: false, invalid: 'spec.e.metadata.name: Invalid value: "a/b": may not contain ''/'''}
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata: {generateName: '%'}
    answer: {allowed: false, invalid: 'spec.e.metadata.generateName: Invalid value: "%": may not contain
        ''%'''}
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata: {namespace: A}
    answer: {allowed: false, invalid: 'spec.e.metadata.namespace: Invalid value: "A": a lowercase RFC
        1123 label must consist of lower case alphanumeric characters or ''-'', and must start and end
        with an alphanumeric character (e.g. ''my-name'',  or ''123-abc'', regex used for validation is
        ''[a-z0-9]([-a-z0-9]*[a-z0-9])?'')'}
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata:
            labels: {a: '-'}
    answer: {allowed: false, invalid: 'spec.e.metadata.labels: Invalid value: "-": a valid label must
        be an empty string or consist of alphanumeric characters, ''-'', ''_'' or ''.'', and must start
        and end with an alphanumeric character (e.g. ''MyValue'',  or ''my_value'',  or ''12345'', regex
        used for validation is ''(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?'')'}
- name: metadata
  schema:
    type: object
    properties:
      metadata:
        type: object
        properties:
          name: {type: string, maxLength: 8}
      spec: {type: integer}
  requests:
  - object:
      metadata: {name: much-too-long}
    answer: {allowed: false, invalid: 'metadata.name: Too long: may not be more than 8 bytes'}
  - object:
      metadata: {name: A}
      spec: x
    answer: {allowed: false, invalid: '[metadata.name: Invalid value: "A": a lowercase RFC 1123 subdomain
        must consist of lower case alphanumeric characters, ''-'' or ''.'', and must start and end with
        an alphanumeric character (e.g. ''example.com'', regex used for validation is ''[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*''),
        spec: Invalid value: "string": spec in body must be of type integer: "string"]'}
  - object:
      metadata:
        name: a
        labels: {a b: c}
    answer: {allowed: false, invalid: 'metadata.labels: Invalid value: "a b": name part must consist of
        alphanumeric characters, ''-'', ''_'' or ''.'', and must start and end with an alphanumeric character
        (e.g. ''MyName'',  or ''my.name'',  or ''123-abc'', regex used for validation is ''([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]'')'}
  - object:
      metadata:
        name: b
        labels: {a: '-'}
    oldObject:
      metadata: {name: b}
    answer: {allowed: false, invalid: 'metadata.labels: Invalid value: "-": a valid label must be an empty
        string or consist of alphanumeric characters, ''-'', ''_'' or ''.'', and must start and end with
        an alphanumeric character (e.g. ''MyValue'',  or ''my_value'',  or ''12345'', regex used for validation
        is ''(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?'')'}
- name: several
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a: {type: integer, minimum: 1}
          b: {type: string, minLength: 1}
          c:
            type: array
            items: {type: integer}
            x-kubernetes-list-type: set
        required: [b]
  requests:
  - object:
      spec: {a: 0, b: ''}
    answer: {allowed: false, invalid: '[spec.b: Invalid value: "": spec.b in body should be at least 1
        chars long, spec.a: Invalid value: 0: spec.a in body should be greater than or equal to 1]'}
    orderDependent: true
  - object:
      spec:
        a: 0
        c: [1, 1]
    answer: {allowed: false, invalid: '[spec.a: Invalid value: 0: spec.a in body should be greater than
        or equal to 1, spec.b: Required value, spec.c[1]: Duplicate value: 1]'}
