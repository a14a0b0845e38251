- name: set-equality
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          x:
            type: array
            items: {type: integer}
            x-kubernetes-list-type: set
            maxItems: 9
          y:
            type: array
            items: {type: integer}
            x-kubernetes-list-type: set
            maxItems: 9
        x-kubernetes-validations:
        - {rule: self.x == self.y}
        - {rule: 'self.x == [2, 1]'}
        - {rule: '[2, 1] == self.x'}
        - {rule: 'self.x != [1, 1]'}
  requests:
  - object:
      spec:
        x: [1, 2]
        y: [2, 1]
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: [2, 1] == self.x,
        spec: Invalid value: "object": failed rule: self.x != [1, 1]]'}
  - object:
      spec:
        x: [2, 1]
        y: [1, 3]
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: self.x == self.y,
        spec: Invalid value: "object": failed rule: self.x != [1, 1]]'}
  - object:
      spec:
        x: []
        y: []
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: self.x == [2, 1],
        spec: Invalid value: "object": failed rule: [2, 1] == self.x]'}
  - object:
      spec:
        x: [1]
        y: [1, 2]
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: self.x == self.y,
        spec: Invalid value: "object": failed rule: self.x == [2, 1], spec: Invalid value: "object": failed
        rule: [2, 1] == self.x]'}
- name: set-union
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          x:
            type: array
            items: {type: string, maxLength: 9}
            x-kubernetes-list-type: set
            maxItems: 9
          y:
            type: array
            items: {type: string, maxLength: 9}
            x-kubernetes-list-type: set
            maxItems: 9
        x-kubernetes-validations:
        - {rule: '(self.x + self.y).map(e, e) == [''b'', ''a'', ''c'']'}
        - {rule: self.x + self.y == self.y + self.x}
        - {rule: 'size(self.x + [''a'', ''z'', ''z'']) == 3'}
        - {rule: 'size([''a''] + self.x) == 3'}
        - {rule: '(self.x + self.y)[0] == ''b'''}
  requests:
  - object:
      spec:
        x: [b, a]
        y: [c, a]
    answer: {allowed: true}
  - object:
      spec:
        x: [c]
        y: [a, b]
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: (self.x + self.y).map(e,
        e) == [''b'', ''a'', ''c''], spec: Invalid value: "object": failed rule: size([''a''] + self.x)
        == 3, spec: Invalid value: "object": failed rule: (self.x + self.y)[0] == ''b'']'}
  - object:
      spec:
        x: []
        y: []
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: (self.x + self.y).map(e,
        e) == [''b'', ''a'', ''c''], spec: Invalid value: "object": failed rule: size(self.x + [''a'',
        ''z'', ''z'']) == 3, spec: Invalid value: "object": failed rule: size([''a''] + self.x) == 3,
        spec: Invalid value: "object": index out of bounds: 0 evaluating rule: (self.x + self.y)[0] ==
        ''b'']'}
- name: sets-of-other-types
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          n:
            type: object
            properties:
              x:
                type: array
                items: {type: number}
                x-kubernetes-list-type: set
                maxItems: 9
              y:
                type: array
                items: {type: number}
                x-kubernetes-list-type: set
                maxItems: 9
            x-kubernetes-validations:
            - {rule: self.x == self.y}
          t:
            type: object
            properties:
              x:
                type: array
                items: {type: string, format: duration}
                x-kubernetes-list-type: set
                maxItems: 9
              y:
                type: array
                items: {type: string, format: duration}
                x-kubernetes-list-type: set
                maxItems: 9
            x-kubernetes-validations:
            - {rule: self.x == self.y}
            - {rule: '(self.x + self.y).all(d, d > duration(''0s''))'}
          b:
            type: object
            properties:
              x:
                type: array
                items: {type: string, format: byte, maxLength: 9}
                x-kubernetes-list-type: set
                maxItems: 9
              y:
                type: array
                items: {type: string, format: byte, maxLength: 9}
                x-kubernetes-list-type: set
                maxItems: 9
            x-kubernetes-validations:
            - {rule: self.x == self.y}
          o:
            type: array
            items:
              type: object
              properties:
                a: {type: integer}
              x-kubernetes-map-type: atomic
            x-kubernetes-list-type: set
            maxItems: 3
            x-kubernetes-validations:
            - {rule: self == self}
  requests:
  - object:
      spec:
        n:
          x: [1.5]
          y: [1.5]
    answer: {allowed: true}
  - object:
      spec:
        n:
          x: [1]
          y: [1]
    answer: {allowed: false, invalid: 'spec.n: Invalid value: "object": failed rule: self.x == self.y'}
  - object:
      spec:
        t:
          x: [1h]
          y: [1h]
    answer: {allowed: false, invalid: '[spec.t: Invalid value: "object": failed rule: self.x == self.y,
        spec.t: Invalid value: "object": invalid data, expected string, got time.Duration evaluating rule:
        (self.x + self.y).all(d, d > duration(''0s''))]'}
  - object:
      spec:
        b:
          x: [YQ==]
          y: [YQ==]
    answer: {allowed: false, invalid: 'spec.b: Invalid value: "object": internal error: runtime error:
        hash of unhashable type []uint8 evaluating rule: self.x == self.y'}
  - object:
      spec:
        o:
        - {a: 1}
    answer: {allowed: false, invalid: 'spec.o: Invalid value: "array": internal error: runtime error:
        hash of unhashable type map[string]interface {} evaluating rule: self == self'}
  - object:
      spec:
        o: []
    answer: {allowed: true}
- name: map-list
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          x:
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
        x-kubernetes-validations:
        - {rule: self.x == oldSelf.x}
        - {rule: '(oldSelf.x + self.x).map(e, e.v) == [3, 2, 4]'}
  requests:
  - object:
      spec:
        x:
        - {k: b, v: 2}
        - {k: a, v: 1}
    oldObject:
      spec:
        x:
        - {k: a, v: 1}
        - {k: b, v: 2}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: (oldSelf.x + self.x).map(e,
        e.v) == [3, 2, 4]'}
  - object:
      spec:
        x:
        - {k: c, v: 4}
        - {k: a, v: 3}
    oldObject:
      spec:
        x:
        - {k: a, v: 1}
        - {k: b, v: 2}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: self.x == oldSelf.x'}
  - object:
      spec:
        x:
        - {k: a, v: 2}
    oldObject:
      spec:
        x:
        - {k: a, v: 1}
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: self.x == oldSelf.x,
        spec: Invalid value: "object": failed rule: (oldSelf.x + self.x).map(e, e.v) == [3, 2, 4]]'}
  - object:
      spec:
        x: []
    oldObject:
      spec:
        x: []
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: (oldSelf.x + self.x).map(e,
        e.v) == [3, 2, 4]'}
- name: map-list-keys
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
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
            x-kubernetes-validations:
            - {rule: self == oldSelf}
            - {rule: size(self + oldSelf) == 2}
          escaped:
            type: array
            items:
              type: object
              properties:
                k-1: {type: string, maxLength: 9}
                v: {type: integer}
              required: [k-1]
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [k-1]
            maxItems: 9
            x-kubernetes-validations:
            - {rule: self == oldSelf}
          atomic:
            type: array
            items: {type: integer}
            maxItems: 9
            x-kubernetes-validations:
            - {rule: self == oldSelf}
            - {rule: size(self + oldSelf) == 4}
  requests:
  - object:
      spec:
        two:
        - {k: a, j: b}
        - {k: a, j: a}
    oldObject:
      spec:
        two:
        - {k: a, j: a}
        - {k: a, j: b}
    answer: {allowed: true}
  - object:
      spec:
        two:
        - {k: a, j: b}
    oldObject:
      spec:
        two:
        - {k: a, j: a}
    answer: {allowed: false, invalid: 'spec.two: Invalid value: "array": failed rule: self == oldSelf'}
  - object:
      spec:
        escaped:
        - {k-1: a}
        - {k-1: b}
    oldObject:
      spec:
        escaped:
        - {k-1: a}
        - {k-1: b}
    answer: {allowed: false, invalid: 'spec.escaped: Invalid value: "array": failed rule: self == oldSelf'}
  - object:
      spec:
        escaped:
        - {k-1: a}
    oldObject:
      spec:
        escaped:
        - {k-1: a}
    answer: {allowed: true}
  - object:
      spec:
        atomic: [2, 1]
    oldObject:
      spec:
        atomic: [1, 2]
    answer: {allowed: false, invalid: 'spec.atomic: Invalid value: "array": failed rule: self == oldSelf'}
  - object:
      spec:
        atomic: [1, 2]
    oldObject:
      spec:
        atomic: [1, 2]
    answer: {allowed: true}
- name: escapes
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          a-b: {type: integer}
          a.b: {type: integer}
          a/b: {type: integer}
          a__b: {type: integer}
          namespace: {type: integer}
          if: {type: integer}
          _a: {type: integer}
          1a: {type: integer}
          a b: {type: integer}
        x-kubernetes-validations:
        - {rule: '!has(self.a__dash__b)'}
        - {rule: '!has(self.a__dot__b)'}
        - {rule: '!has(self.a__slash__b)'}
        - {rule: '!has(self.a__underscores__b)'}
        - {rule: '!has(self.__namespace__)'}
        - {rule: '!has(self.namespace)'}
        - {rule: 'self.?__if__.orValue(0) == 0'}
        - {rule: '!has(self._a)'}
        - {rule: '!(''a b'' in dyn(self))'}
        - {rule: 'dyn(self).all(k, k != ''a__dash__b'')'}
  requests:
  - object:
      spec: {a-b: 1}
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: !has(self.a__dash__b),
        spec: Invalid value: "object": failed rule: dyn(self).all(k, k != ''a__dash__b'')]'}
  - object:
      spec: {a.b: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !has(self.a__dot__b)'}
  - object:
      spec: {a/b: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !has(self.a__slash__b)'}
  - object:
      spec: {a__b: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !has(self.a__underscores__b)'}
  - object:
      spec: {namespace: 1}
    answer: {allowed: false, invalid: '[spec: Invalid value: "object": failed rule: !has(self.__namespace__),
        spec: Invalid value: "object": failed rule: !has(self.namespace)]'}
  - object:
      spec: {if: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: self.?__if__.orValue(0)
        == 0'}
  - object:
      spec: {_a: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !has(self._a)'}
  - object:
      spec: {1a: 1}
    answer: {allowed: true}
  - object:
      spec: {a b: 1}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: !(''a b'' in dyn(self))'}
- name: map-keys
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          m:
            type: object
            additionalProperties: {type: integer}
            maxProperties: 9
            x-kubernetes-validations:
            - {rule: 'self[''a-b''] == 1'}
            - {rule: '!(''a__dash__b'' in self)'}
            - {rule: 'self == {''a-b'': 1}'}
            - {rule: 'self.all(k, v, v > 0)'}
          'null':
            type: object
            additionalProperties: {type: integer, nullable: true}
            maxProperties: 9
            x-kubernetes-validations:
            - {rule: '''a'' in self'}
            - {rule: type(self.a) == null_type}
          field:
            type: object
            properties:
              a: {type: integer, nullable: true}
            x-kubernetes-validations:
            - {rule: has(self.a)}
            - {rule: self.a == 1}
          item:
            type: array
            items:
              type: integer
              nullable: true
              x-kubernetes-validations:
              - {rule: self > 0}
            maxItems: 3
  requests:
  - object:
      spec:
        m: {a-b: 1}
    answer: {allowed: true}
  - object:
      spec:
        m: {a__dash__b: 0}
    answer: {allowed: false, invalid: '[spec.m: Invalid value: "object": no such key: a-b evaluating rule:
        self[''a-b''] == 1, spec.m: Invalid value: "object": failed rule: !(''a__dash__b'' in self), spec.m:
        Invalid value: "object": failed rule: self == {''a-b'': 1}, spec.m: Invalid value: "object": failed
        rule: self.all(k, v, v > 0)]'}
  - object:
      spec:
        'null': {a: null}
    answer: {allowed: true}
  - object:
      spec:
        'null': {a: 1}
    answer: {allowed: false, invalid: 'spec.null: Invalid value: "object": failed rule: type(self.a) ==
        null_type'}
  - object:
      spec:
        field: {a: null}
    answer: {allowed: false, invalid: '[spec.field: Invalid value: "object": failed rule: has(self.a),
        spec.field: Invalid value: "object": no such key: a evaluating rule: self.a == 1]'}
  - object:
      spec:
        item: [null, 0]
    answer: {allowed: false, invalid: 'spec.item[1]: Invalid value: "integer": failed rule: self > 0'}
- name: typed-scalars
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          t:
            type: string
            format: date-time
            x-kubernetes-validations:
            - {rule: 'false', messageExpression: string(self)}
          tt:
            type: string
            format: date-time
            x-kubernetes-validations:
            - {rule: self.getHours() == 0}
          d:
            type: string
            format: date
            x-kubernetes-validations:
            - {rule: 'self == timestamp(''2024-02-29T00:00:00Z'')'}
          u:
            type: string
            format: duration
            x-kubernetes-validations:
            - {rule: 'false', messageExpression: string(self)}
          b:
            type: string
            format: byte
            maxLength: 20
            x-kubernetes-validations:
            - {rule: self == b'a'}
          n:
            type: number
            x-kubernetes-validations:
            - {rule: type(self) == double}
            - {rule: self / 2.0 == 0.5}
          ios:
            x-kubernetes-int-or-string: true
            maxLength: 9
            x-kubernetes-validations:
            - {rule: 'type(self) == string ? self == ''100%'' : self == 1000'}
            - {rule: self > 5}
          i:
            type: integer
            x-kubernetes-validations:
            - {rule: self > 0}
          datetime:
            type: string
            format: datetime
            x-kubernetes-validations:
            - {rule: type(self) == string}
  requests:
  - object:
      spec: {t: '2024-01-01T01:00:00+01:00'}
    answer: {allowed: false, invalid: 'spec.t: Invalid value: "string": 2024-01-01T01:00:00+01:00'}
  - object:
      spec: {t: '2024-01-01T00:00:00.120Z'}
    answer: {allowed: false, invalid: 'spec.t: Invalid value: "string": 2024-01-01T00:00:00.12Z'}
  - object:
      spec: {t: '2024-01-01t00:00:00z'}
    answer: {allowed: false, invalid: 'spec.t: Invalid value: "string": failed rule: false'}
  - object:
      spec: {tt: '2024-01-01T01:00:00+01:00'}
    answer: {allowed: true}
  - object:
      spec: {tt: '2024-01-01t00:00:00Z'}
    answer: {allowed: false, invalid: 'spec.tt: Invalid value: "string": Invalid date-time formatted string
        2024-01-01t00:00:00Z: parsing time "2024-01-01t00:00:00Z" as "2006-01-02T15:04:05": cannot parse
        "t00:00:00Z" as "T" evaluating rule: self.getHours() == 0'}
  - object:
      spec: {tt: '2024-01-01T00:00:00.5z'}
    answer: {allowed: false, invalid: 'spec.tt: Invalid value: "string": Invalid date-time formatted string
        2024-01-01T00:00:00.5z: parsing time "2024-01-01T00:00:00.5z": extra text: "z" evaluating rule:
        self.getHours() == 0'}
  - object:
      spec: {d: '2024-02-29'}
    answer: {allowed: true}
  - object:
      spec: {d: '2024-03-01'}
    answer: {allowed: false, invalid: 'spec.d: Invalid value: "string": failed rule: self == timestamp(''2024-02-29T00:00:00Z'')'}
  - object:
      spec: {u: 1h30m}
    answer: {allowed: false, invalid: 'spec.u: Invalid value: "string": 5400s'}
  - object:
      spec: {u: 2 weeks 1d}
    answer: {allowed: false, invalid: 'spec.u: Invalid value: "string": 1296000s'}
  - object:
      spec: {u: -1.5s}
    answer: {allowed: false, invalid: 'spec.u: Invalid value: "string": -1.5s'}
  - object:
      spec: {u: P1DT2H}
    answer: {allowed: false, invalid: 'spec.u: Invalid value: "string": 7200s'}
  - object:
      spec: {b: YQ==}
    answer: {allowed: true}
  - object:
      spec: {b: Yg==}
    answer: {allowed: false, invalid: 'spec.b: Invalid value: "string": failed rule: self == b''a'''}
  - object:
      spec: {b: YW+/}
    answer: {allowed: false, invalid: 'spec.b: Invalid value: "string": Invalid byte formatted string
        YW+/: illegal base64 data at input byte 2 evaluating rule: self == b''a'''}
  - object:
      spec: {n: 1}
    answer: {allowed: true}
  - object:
      spec: {n: 1.5}
    answer: {allowed: false, invalid: 'spec.n: Invalid value: "number": failed rule: self / 2.0 == 0.5'}
  - object:
      spec: {ios: 1000}
    answer: {allowed: true}
  - object:
      spec: {ios: 1}
    answer: {allowed: false, invalid: '[spec.ios: Invalid value: "": failed rule: type(self) == string
        ? self == ''100%'' : self == 1000, spec.ios: Invalid value: "": failed rule: self > 5]'}
  - object:
      spec: {ios: 100%}
    answer: {allowed: false, invalid: 'spec.ios: Invalid value: "": ''no such overload'': call arguments
        did not match a supported operator, function or macro signature for rule: self > 5'}
  - object:
      spec: {ios: '1'}
    answer: {allowed: false, invalid: '[spec.ios: Invalid value: "": failed rule: type(self) == string
        ? self == ''100%'' : self == 1000, spec.ios: Invalid value: "": ''no such overload'': call arguments
        did not match a supported operator, function or macro signature for rule: self > 5]'}
  - object:
      spec: {i: 1.0000000001}
    answer: {allowed: false, invalid: 'spec.i: Invalid value: "integer": invalid data, expected int, got
        float64 evaluating rule: self > 0'}
  - object:
      spec: {datetime: '2024-01-01T00:00:00Z'}
    answer: {allowed: true}
- name: expiry
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          created: {type: string, format: date-time}
          ttl: {type: string, format: duration}
          expired: {type: string, format: date-time}
        x-kubernetes-validations:
        - {rule: has(self.expired) && self.created + self.ttl < self.expired}
  requests:
  - object:
      spec: {created: '2024-01-01T00:00:00Z', ttl: 1h, expired: '2024-01-01T03:00:00+01:00'}
    answer: {allowed: true}
  - object:
      spec: {created: '2024-01-01T00:00:00Z', ttl: 2h, expired: '2024-01-01T03:00:00+01:00'}
    answer: {allowed: false, invalid: 'spec: Invalid value: "object": failed rule: has(self.expired) &&
        self.created + self.ttl < self.expired'}
- name: root-fields
  schema:
    type: object
    properties:
      spec: {type: integer}
    x-kubernetes-validations:
    - {rule: self.kind == 'Thing' && self.apiVersion.endsWith('/v1')}
    - {rule: self.metadata.name.startsWith('a')}
    - {rule: '!has(self.metadata.generateName)'}
    - {rule: '!has(dyn(self.metadata).labels)'}
  requests:
  - object:
      metadata:
        name: a
        labels: {a: b}
    answer: {allowed: true}
  - object:
      metadata: {name: b}
    answer: {allowed: false, invalid: '<nil>: Invalid value: "object": failed rule: self.metadata.name.startsWith(''a'')'}
  - object:
      metadata: {name: ab, generateName: x}
    answer: {allowed: false, invalid: '<nil>: Invalid value: "object": failed rule: !has(self.metadata.generateName)'}
- name: rule-on-name
  schema:
    type: object
    properties:
      metadata:
        type: object
        properties:
          name:
            type: string
            x-kubernetes-validations:
            - {rule: self != 'no'}
  requests:
  - object:
      metadata: {name: 'no'}
    answer: {allowed: false, invalid: 'metadata.name: Invalid value: "string": failed rule: self != ''no'''}
  - object: {}
    answer: {allowed: true}
- name: embedded-fields
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          e:
            type: object
            x-kubernetes-embedded-resource: true
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - {rule: self.kind == 'Pod'}
            - {rule: self.metadata.name == 'a'}
            - {rule: '!has(dyn(self).spec)'}
          kept:
            type: object
            properties:
              a: {type: integer}
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-validations:
            - {rule: self == oldSelf}
  requests:
  - object:
      spec:
        e:
          apiVersion: v1
          kind: Pod
          metadata: {name: a}
          spec: 1
    answer: {allowed: true}
  - object:
      spec:
        e: {apiVersion: v1, kind: Job}
    answer: {allowed: false, invalid: '[spec.e: Invalid value: "object": failed rule: self.kind == ''Pod'',
        spec.e: Invalid value: "object": no such key: metadata evaluating rule: self.metadata.name ==
        ''a'']'}
  - object:
      spec:
        kept: {a: 1, x: 2}
    oldObject:
      spec:
        kept: {a: 1, x: 1}
    answer: {allowed: false, invalid: 'spec.kept: Invalid value: "object": failed rule: self == oldSelf'}
  - object:
      spec:
        kept: {a: 1, y: 1}
    oldObject:
      spec:
        kept: {a: 1, x: 1}
    answer: {allowed: true}
  - object:
      spec:
        kept: {a: 1, x: 1}
    oldObject:
      spec:
        kept: {a: 1, x: 1}
    answer: {allowed: true}
  - object:
      spec:
        kept: {a: 1, x: 1}
    oldObject:
      spec:
        kept: {a: 1}
    answer: {allowed: false, invalid: 'spec.kept: Invalid value: "object": failed rule: self == oldSelf'}
- name: functions
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          l:
            type: array
            items: {type: string, maxLength: 9}
            maxItems: 5
            x-kubernetes-list-type: set
            x-kubernetes-validations:
            - {rule: self.isSorted()}
            - {rule: self.join('-') == 'a-b'}
            - {rule: 'sets.contains(self, [''a''])'}
            - {rule: self.indexOf('b') == 1}
            - {rule: 'self.exists_one(e, e == ''a'')'}
            - {rule: 'self[2] == ''c'''}
            - {rule: 'self[?0].hasValue()'}
            - {rule: 'false', messageExpression: '''%s''.format([self])'}
          o:
            type: array
            items:
              type: object
              properties:
                a: {type: integer}
            maxItems: 5
            x-kubernetes-validations:
            - {rule: 'self[0] in self'}
            - {rule: 'self.map(e, e.a).sum() == 3'}
            - {rule: 'self.all(a, self.exists_one(b, a == b))'}
  requests:
  - object:
      spec:
        l: [a, b]
    answer: {allowed: false, invalid: '[spec.l: Invalid value: "array": index out of bounds: 2 evaluating
        rule: self[2] == ''c'', spec.l: Invalid value: "array": ["a", "b"]]'}
  - object:
      spec:
        l: [c, b, d]
    answer: {allowed: false, invalid: '[spec.l: Invalid value: "array": failed rule: self.isSorted(),
        spec.l: Invalid value: "array": failed rule: self.join(''-'') == ''a-b'', spec.l: Invalid value:
        "array": failed rule: sets.contains(self, [''a'']), spec.l: Invalid value: "array": failed rule:
        self.exists_one(e, e == ''a''), spec.l: Invalid value: "array": failed rule: self[2] == ''c'',
        spec.l: Invalid value: "array": ["c", "b", "d"]]'}
  - object:
      spec:
        l: []
    answer: {allowed: false, invalid: '[spec.l: Invalid value: "array": failed rule: self.join(''-'')
        == ''a-b'', spec.l: Invalid value: "array": failed rule: sets.contains(self, [''a'']), spec.l:
        Invalid value: "array": failed rule: self.indexOf(''b'') == 1, spec.l: Invalid value: "array":
        failed rule: self.exists_one(e, e == ''a''), spec.l: Invalid value: "array": index out of bounds:
        2 evaluating rule: self[2] == ''c'', spec.l: Invalid value: "array": failed rule: self[?0].hasValue(),
        spec.l: Invalid value: "array": []]'}
  - object:
      spec:
        o:
        - {a: 1}
        - {a: 2}
    answer: {allowed: true}
  - object:
      spec:
        o:
        - {a: 1}
        - {a: 1}
    answer: {allowed: false, invalid: '[spec.o: Invalid value: "array": failed rule: self.map(e, e.a).sum()
        == 3, spec.o: Invalid value: "array": failed rule: self.all(a, self.exists_one(b, a == b))]'}
  - object:
      spec:
        o:
        - {}
    answer: {allowed: false, invalid: 'spec.o: Invalid value: "array": no such key: a evaluating rule:
        self.map(e, e.a).sum() == 3'}
