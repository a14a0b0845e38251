- name: formats
  schema:
    type: object
    properties:
      spec:
        type: object
        properties:
          bsonobjectid: {type: string, format: bsonobjectid}
          uri: {type: string, format: uri}
          email: {type: string, format: email}
          hostname: {type: string, format: hostname}
          ipv4: {type: string, format: ipv4}
          ipv6: {type: string, format: ipv6}
          cidr: {type: string, format: cidr}
          mac: {type: string, format: mac}
          uuid: {type: string, format: uuid}
          uuid3: {type: string, format: uuid3}
          uuid4: {type: string, format: uuid4}
          uuid5: {type: string, format: uuid5}
          isbn: {type: string, format: isbn}
          isbn10: {type: string, format: isbn10}
          isbn13: {type: string, format: isbn13}
          creditcard: {type: string, format: creditcard}
          ssn: {type: string, format: ssn}
          hexcolor: {type: string, format: hexcolor}
          rgbcolor: {type: string, format: rgbcolor}
          byte: {type: string, format: byte}
          password: {type: string, format: password}
          date: {type: string, format: date}
          duration: {type: string, format: duration}
          date-time: {type: string, format: date-time}
          datetime: {type: string, format: datetime}
          k8s-short-name: {type: string, format: k8s-short-name}
          k8s-long-name: {type: string, format: k8s-long-name}
          unheard-of: {type: string, format: unheard-of}
  requests:
  - object:
      spec: {bsonobjectid: 507f1f77bcf86cd799439011}
    answer: {allowed: true}
  - object:
      spec: {bsonobjectid: 507f}
    answer: {allowed: false, invalid: 'spec.bsonobjectid: Invalid value: "507f": spec.bsonobjectid in
        body must be of type bsonobjectid: "507f"'}
  - object:
      spec: {uri: 'https://a/b'}
    answer: {allowed: true}
  - object:
      spec: {uri: /a}
    answer: {allowed: true}
  - object:
      spec: {uri: a}
    answer: {allowed: false, invalid: 'spec.uri: Invalid value: "a": spec.uri in body must be of type
        uri: "a"'}
  - object:
      spec: {uri: 'a:b'}
    answer: {allowed: true}
  - object:
      spec: {uri: ''}
    answer: {allowed: false, invalid: 'spec.uri: Invalid value: "": spec.uri in body must be of type uri:
        ""'}
  - object:
      spec: {email: a@b}
    answer: {allowed: true}
  - object:
      spec: {email: A B <a@b.c>}
    answer: {allowed: true}
  - object:
      spec: {email: a@b (c)}
    answer: {allowed: true}
  - object:
      spec: {email: a}
    answer: {allowed: false, invalid: 'spec.email: Invalid value: "a": spec.email in body must be of type
        email: "a"'}
  - object:
      spec: {email: a..b@c}
    answer: {allowed: false, invalid: 'spec.email: Invalid value: "a..b@c": spec.email in body must be
        of type email: "a..b@c"'}
  - object:
      spec: {email: '"a b"@c'}
    answer: {allowed: true}
  - object:
      spec: {email: a@b@c}
    answer: {allowed: false, invalid: 'spec.email: Invalid value: "a@b@c": spec.email in body must be
        of type email: "a@b@c"'}
  - object:
      spec: {email: 'a@b, c@d'}
    answer: {allowed: false, invalid: 'spec.email: Invalid value: "a@b, c@d": spec.email in body must
        be of type email: "a@b, c@d"'}
  - object:
      spec: {hostname: a}
    answer: {allowed: true}
  - object:
      spec: {hostname: a-b}
    answer: {allowed: true}
  - object:
      spec: {hostname: ab-c}
    answer: {allowed: false, invalid: 'spec.hostname: Invalid value: "ab-c": spec.hostname in body must
        be of type hostname: "ab-c"'}
  - object:
      spec: {hostname: a.bc}
    answer: {allowed: true}
  - object:
      spec: {hostname: a.b}
    answer: {allowed: false, invalid: 'spec.hostname: Invalid value: "a.b": spec.hostname in body must
        be of type hostname: "a.b"'}
  - object:
      spec: {hostname: a.b1}
    answer: {allowed: false, invalid: 'spec.hostname: Invalid value: "a.b1": spec.hostname in body must
        be of type hostname: "a.b1"'}
  - object:
      spec: {hostname: -a.bc}
    answer: {allowed: false, invalid: 'spec.hostname: Invalid value: "-a.bc": spec.hostname in body must
        be of type hostname: "-a.bc"'}
  - object:
      spec: {hostname: é.com}
    answer: {allowed: true}
  - object:
      spec: {hostname: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com}
    answer: {allowed: false, invalid: 'spec.hostname: Invalid value: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com":
        spec.hostname in body must be of type hostname: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.com"'}
  - object:
      spec: {ipv4: 1.2.3.4}
    answer: {allowed: true}
  - object:
      spec: {ipv4: 01.2.3.4}
    answer: {allowed: true}
  - object:
      spec: {ipv4: 1.2.3}
    answer: {allowed: false, invalid: 'spec.ipv4: Invalid value: "1.2.3": spec.ipv4 in body must be of
        type ipv4: "1.2.3"'}
  - object:
      spec: {ipv4: 256.1.1.1}
    answer: {allowed: false, invalid: 'spec.ipv4: Invalid value: "256.1.1.1": spec.ipv4 in body must be
        of type ipv4: "256.1.1.1"'}
  - object:
      spec: {ipv4: '::ffff:1.2.3.4'}
    answer: {allowed: true}
  - object:
      spec: {ipv4: '::1'}
    answer: {allowed: false, invalid: 'spec.ipv4: Invalid value: "::1": spec.ipv4 in body must be of type
        ipv4: "::1"'}
  - object:
      spec: {ipv6: '::1'}
    answer: {allowed: true}
  - object:
      spec: {ipv6: 1.2.3.4}
    answer: {allowed: false, invalid: 'spec.ipv6: Invalid value: "1.2.3.4": spec.ipv6 in body must be
        of type ipv6: "1.2.3.4"'}
  - object:
      spec: {ipv6: '::1%e'}
    answer: {allowed: false, invalid: 'spec.ipv6: Invalid value: "::1%e": spec.ipv6 in body must be of
        type ipv6: "::1%e"'}
  - object:
      spec: {ipv6: '1:::2'}
    answer: {allowed: false, invalid: 'spec.ipv6: Invalid value: "1:::2": spec.ipv6 in body must be of
        type ipv6: "1:::2"'}
  - object:
      spec: {ipv6: '00001::'}
    answer: {allowed: false, invalid: 'spec.ipv6: Invalid value: "00001::": spec.ipv6 in body must be
        of type ipv6: "00001::"'}
  - object:
      spec: {cidr: 10.0.0.1/8}
    answer: {allowed: true}
  - object:
      spec: {cidr: 010.0.0.0/08}
    answer: {allowed: true}
  - object:
      spec: {cidr: 10.0.0.0/33}
    answer: {allowed: false, invalid: 'spec.cidr: Invalid value: "10.0.0.0/33": spec.cidr in body must
        be of type cidr: "10.0.0.0/33"'}
  - object:
      spec: {cidr: '::/128'}
    answer: {allowed: true}
  - object:
      spec: {cidr: 10.0.0.0}
    answer: {allowed: false, invalid: 'spec.cidr: Invalid value: "10.0.0.0": spec.cidr in body must be
        of type cidr: "10.0.0.0"'}
  - object:
      spec: {mac: '00:1a:2B:3c:4d:5e'}
    answer: {allowed: true}
  - object:
      spec: {mac: 00-00-00-00-00-00}
    answer: {allowed: true}
  - object:
      spec: {mac: 0000.0000.0000}
    answer: {allowed: true}
  - object:
      spec: {mac: '00:00:00:00:00'}
    answer: {allowed: false, invalid: 'spec.mac: Invalid value: "00:00:00:00:00": spec.mac in body must
        be of type mac: "00:00:00:00:00"'}
  - object:
      spec: {mac: '000000000000'}
    answer: {allowed: false, invalid: 'spec.mac: Invalid value: "000000000000": spec.mac in body must
        be of type mac: "000000000000"'}
  - object:
      spec: {uuid: 123e4567e89b12d3a456426614174000}
    answer: {allowed: true}
  - object:
      spec: {uuid: x}
    answer: {allowed: false, invalid: 'spec.uuid: Invalid value: "x": spec.uuid in body must be of type
        uuid: "x"'}
  - object:
      spec: {uuid3: 123e4567-e89b-32d3-0456-426614174000}
    answer: {allowed: true}
  - object:
      spec: {uuid3: 123e4567-e89b-42d3-a456-426614174000}
    answer: {allowed: false, invalid: 'spec.uuid3: Invalid value: "123e4567-e89b-42d3-a456-426614174000":
        spec.uuid3 in body must be of type uuid3: "123e4567-e89b-42d3-a456-426614174000"'}
  - object:
      spec: {uuid4: 123e4567-e89b-42d3-A456-426614174000}
    answer: {allowed: true}
  - object:
      spec: {uuid4: 123e4567-e89b-42d3-0456-426614174000}
    answer: {allowed: false, invalid: 'spec.uuid4: Invalid value: "123e4567-e89b-42d3-0456-426614174000":
        spec.uuid4 in body must be of type uuid4: "123e4567-e89b-42d3-0456-426614174000"'}
  - object:
      spec: {uuid5: 123e4567-e89b-52d3-a456-426614174000}
    answer: {allowed: true}
  - object:
      spec: {uuid5: x}
    answer: {allowed: false, invalid: 'spec.uuid5: Invalid value: "x": spec.uuid5 in body must be of type
        uuid5: "x"'}
  - object:
      spec: {isbn: '0321751043'}
    answer: {allowed: true}
  - object:
      spec: {isbn: 978-0321751041}
    answer: {allowed: true}
  - object:
      spec: {isbn: '1'}
    answer: {allowed: false, invalid: 'spec.isbn: Invalid value: "1": spec.isbn in body must be of type
        isbn: "1"'}
  - object:
      spec: {isbn10: 080442957X}
    answer: {allowed: true}
  - object:
      spec: {isbn10: '0321751044'}
    answer: {allowed: false, invalid: 'spec.isbn10: Invalid value: "0321751044": spec.isbn10 in body must
        be of type isbn10: "0321751044"'}
  - object:
      spec: {isbn13: 978 0321751041}
    answer: {allowed: true}
  - object:
      spec: {isbn13: '9780321751042'}
    answer: {allowed: false, invalid: 'spec.isbn13: Invalid value: "9780321751042": spec.isbn13 in body
        must be of type isbn13: "9780321751042"'}
  - object:
      spec: {creditcard: 4111 1111 1111 1111}
    answer: {allowed: true}
  - object:
      spec: {creditcard: '4111111111111112'}
    answer: {allowed: false, invalid: 'spec.creditcard: Invalid value: "4111111111111112": spec.creditcard
        in body must be of type creditcard: "4111111111111112"'}
  - object:
      spec: {creditcard: '378282246310005'}
    answer: {allowed: true}
  - object:
      spec: {ssn: 123-45-6789}
    answer: {allowed: true}
  - object:
      spec: {ssn: '123456789'}
    answer: {allowed: false, invalid: 'spec.ssn: Invalid value: "123456789": spec.ssn in body must be
        of type ssn: "123456789"'}
  - object:
      spec: {hexcolor: '#fff'}
    answer: {allowed: true}
  - object:
      spec: {hexcolor: ABCDEF}
    answer: {allowed: true}
  - object:
      spec: {hexcolor: '#ffff'}
    answer: {allowed: false, invalid: 'spec.hexcolor: Invalid value: "#ffff": spec.hexcolor in body must
        be of type hexcolor: "#ffff"'}
  - object:
      spec: {rgbcolor: 'rgb(0, 105,255)'}
    answer: {allowed: true}
  - object:
      spec: {rgbcolor: 'rgb(0,0,256)'}
    answer: {allowed: false, invalid: 'spec.rgbcolor: Invalid value: "rgb(0,0,256)": spec.rgbcolor in
        body must be of type rgbcolor: "rgb(0,0,256)"'}
  - object:
      spec: {rgbcolor: 'rgb(01,0,0)'}
    answer: {allowed: false, invalid: 'spec.rgbcolor: Invalid value: "rgb(01,0,0)": spec.rgbcolor in body
        must be of type rgbcolor: "rgb(01,0,0)"'}
  - object:
      spec: {byte: YQ==}
    answer: {allowed: true}
  - object:
      spec: {byte: YQ}
    answer: {allowed: false, invalid: 'spec.byte: Invalid value: "YQ": spec.byte in body must be of type
        byte: "YQ"'}
  - object:
      spec: {byte: ''}
    answer: {allowed: false, invalid: 'spec.byte: Invalid value: "": spec.byte in body must be of type
        byte: ""'}
  - object:
      spec: {byte: -_-_}
    answer: {allowed: false, invalid: 'spec.byte: Invalid value: "-_-_": spec.byte in body must be of
        type byte: "-_-_"'}
  - object:
      spec: {password: ''}
    answer: {allowed: true}
  - object:
      spec: {date: '2024-02-29'}
    answer: {allowed: true}
  - object:
      spec: {date: '2023-02-29'}
    answer: {allowed: false, invalid: 'spec.date: Invalid value: "2023-02-29": spec.date in body must
        be of type date: "2023-02-29"'}
  - object:
      spec: {date: 2024-1-1}
    answer: {allowed: false, invalid: 'spec.date: Invalid value: "2024-1-1": spec.date in body must be
        of type date: "2024-1-1"'}
  - object:
      spec: {duration: 1h30m}
    answer: {allowed: true}
  - object:
      spec: {duration: 3 days}
    answer: {allowed: true}
  - object:
      spec: {duration: P1D}
    answer: {allowed: true}
  - object:
      spec: {duration: '1'}
    answer: {allowed: false, invalid: 'spec.duration: Invalid value: "1": spec.duration in body must be
        of type duration: "1"'}
  - object:
      spec: {duration: '0'}
    answer: {allowed: true}
  - object:
      spec: {duration: x}
    answer: {allowed: false, invalid: 'spec.duration: Invalid value: "x": spec.duration in body must be
        of type duration: "x"'}
  - object:
      spec: {duration: 1 fortnight}
    answer: {allowed: false, invalid: 'spec.duration: Invalid value: "1 fortnight": spec.duration in body
        must be of type duration: "1 fortnight"'}
  - object:
      spec: {date-time: '2024-01-01T00:00:00Z'}
    answer: {allowed: true}
  - object:
      spec: {date-time: '2024-01-01t00:00:00.5z'}
    answer: {allowed: true}
  - object:
      spec: {date-time: '2024-01-01T00:00:00'}
    answer: {allowed: false, invalid: 'spec.date-time: Invalid value: "2024-01-01T00:00:00": spec.date-time
        in body must be of type date-time: "2024-01-01T00:00:00"'}
  - object:
      spec: {date-time: '2024-01-01'}
    answer: {allowed: false, invalid: 'spec.date-time: Invalid value: "2024-01-01": spec.date-time in
        body must be of type date-time: "2024-01-01"'}
  - object:
      spec: {date-time: ''}
    answer: {allowed: false, invalid: 'spec.date-time: Invalid value: "": spec.date-time in body must
        be of type date-time: ""'}
  - object:
      spec: {datetime: x}
    answer: {allowed: false, invalid: 'spec.datetime: Invalid value: "x": spec.datetime in body must be
        of type datetime: "x"'}
  - object:
      spec: {k8s-short-name: a-b}
    answer: {allowed: true}
  - object:
      spec: {k8s-short-name: a.b}
    answer: {allowed: true}
  - object:
      spec: {k8s-long-name: a.b}
    answer: {allowed: true}
  - object:
      spec: {k8s-long-name: A}
    answer: {allowed: true}
  - object:
      spec: {unheard-of: x}
    answer: {allowed: true}
