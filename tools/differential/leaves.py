"""The literals and fields that generated expressions end in: common ones and edge cases."""

from harness import Json

# The object that expressions read. The order in which a map is walked is not fixed on the server,
# so most maps have one key.
SPEC: Json = {
    "i": 7,
    "zero": 0,
    "big": 2**63 - 1,
    "d": 2.5,
    "s": "web-1",
    "long": "żółć, a text of some length, to make sizes count",
    "t": True,
    "nil": None,
    "ints": [3, 1, 2],
    "words": ["b", "a", "a longer word than ten"],
    "doubles": [0.5, -1.5],
    "empty": [],
    "mixed": [1, "a", 2.5, None, [1], {"a": 1}],
    "nested": [[1, 2], [], [3]],
    "counts": {"a": 1},
    "labels": {"app": "web"},
    "deep": {"a": {"b": {"c": 5}}},
    "items": [{"name": "x"}, {"name": "y"}, {}],
}


def _words(*lines: str) -> list[str]:
    return " ".join(lines).split()


def _fields(*lines: str) -> list[str]:
    return [f"object.spec.{name}" for name in _words(*lines)]


FORMATS = (
    "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix "
    "dns1035LabelPrefix qualifiedName labelValue uri uuid byte date datetime"
)

LEAVES: dict[str, list[str]] = {
    "bool": _words("true false true false request.dryRun"),
    "int": _words(
        "0 1 1 2 2 3 5 10 -1 -2 63 255 1000 0x10 253402300800 9007199254740993",
        "9223372036854775807 -9223372036854775808",
    ),
    "index": _words("0 0 1 1 2 3 -1 5"),
    "uint": _words("0u 1u 2u 7u 0xFFu 9223372036854775808u 18446744073709551615u"),
    "double": _words(
        "0.0 1.0 2.0 -0.0 0.1 0.5 -1.5 2.5 1e6 1234567.891 1e-7 1e21 1e308 5e-324",
        "9007199254740992.0 9223372036854775808.0 double('NaN') double('-Inf')",
    ),
    "string": [
        *_words(r"""'' 'a' 'a' 'b' 'app' 'a,b,,c' ',' '12' 'ż🐢' "it's" r'\d' '\u00a0\x00\n'"""),
        *["'A b'", "' pad\\t'", "'twelve chars'", "'''\"q\"'''"],
        *_words("request.name request.userInfo.username namespaceObject.metadata.name"),
    ],
    "bytes": ["b''", "b'a'", "b'ab'", "b'\\xff\\000'", "b'ż'", "b'twelve bytes'"],
    "null": ["null"],
    "type": _words(
        "int uint double string bytes bool list map null_type type optional_type",
        "google.protobuf.Duration google.protobuf.Timestamp net.IP net.CIDR",
    ),
    "format": [f"format.{name}()" for name in _words(FORMATS)],
    "authorizer": ["authorizer"],
    "check": ["authorizer.requestResource"],
    "field": _words("a a a b c app name nope"),
    "dyn": [*_fields(*SPEC, "nope deep.a items[0] mixed[3]"), "oldObject"],
    "list string": ["request.userInfo.groups"],
    "map string": ["namespaceObject.metadata.labels"],
}

# Fields of `object`, which are dyn, by the type that they turn out to have.
FIELDS: dict[str, list[str]] = {
    "bool": _fields("t"),
    "int": _fields("i zero big counts.a deep.a.b.c ints[1]"),
    "double": _fields("d doubles[0]"),
    "string": _fields("s long labels.app labels['app'] items[1].name"),
    "null": _fields("nil"),
    "list int": _fields("ints empty nested[0]"),
    "list string": _fields("words"),
    "list double": _fields("doubles"),
    "list dyn": _fields("mixed items nested"),
    "list list int": _fields("nested"),
    "map int": _fields("counts deep.a.b"),
    "map string": _fields("labels"),
    "map dyn": _fields("deep"),
}

# Texts for the functions that parse one, separated by spaces. The generator also misspells them.
TEXTS: dict[str, str] = {
    "number": "0 12 -7 +3 1.5 1e3 0x1F 1_0 inf NaN .5 0x1p-2 9223372036854775808 true T 1e400",
    "duration": "0 0s 1s 90m 1.5h -2h45m 1ns 100ms 1.000001us 2562047h47m16s 1µs .5m 1d",
    "timestamp": "2024-02-29T10:20:30Z 1970-01-01T00:00:00Z 2021-11-07T06:30:00.123456789Z "
    "2023-12-31T23:59:59.5-08:00 0001-01-01T00:00:00Z 9999-12-31T23:59:59Z "
    "1969-07-20T20:17:40+05:30",
    "zone": "UTC Europe/Warsaw America/New_York Asia/Kolkata +02:00 -09:30 02:00 Nowhere",
    "pattern": r"a ^a.*$ [a-z]+ \d+ (a|b)* \b\w ż. (?i)A \s* ^$ a{2,3} [^,]* \p{L}+ (?P<n>a)? "
    r"[[:alpha:]] \x61 .*?, (?s). \Qa\E x*",
    "verbs": "%s %s %s %d %f %.2f %e %x %X %o %b %.0f <%s>%% %s,%s %d-%s %.3e %z",
    "quantity": "0 1 -1 100m 1.5 1000m 1k 1Ki 1.5Gi 128Mi 100Ti 8Ei 1e3 1E-3 12e18 0.1n 999u +2M "
    "9223372036854775807 0.30 1.000000000001 123456789012345678 -0.5Ki 10E",
    "ip": "192.0.2.7 10.1.2.3 127.0.0.1 0.0.0.0 255.255.255.255 224.0.0.1 169.254.1.1 :: ::1 "
    "2001:db8::1 2001:DB8:0:0:1:0:0:1 fe80::1%eth0 ff02::1 ::ffff:1.2.3.4 1:2:3:4:5:6:7:8 "
    "64:ff9b::10.0.0.1 1:0:0:2:0:0:0:3 fe80::1",
    "cidr": "10.0.0.0/8 10.1.2.3/16 192.0.2.7/32 0.0.0.0/0 192.0.2.128/25 ::/0 2001:db8::/32 "
    "2001:db8::1/127 fe80::/10 ::ffff:1.0.0.0/104",
    "url": "https://h.example https://u:p%40@H.example:8443/a%2Fb/c?x=1&x=2#f /p/../q?k=v+w "
    "//h/p mailto:a@h?s http://[::1]:80/ http://[fe80::1%25en0]/é file:///etc/a%20b * a:/b? "
    "http://h%C3%A9:/{x}#a%20b! http://a@b@c/?a=%zz;b",
    "semver": "1.2.3 0.0.0 1.2.4 v1.2 01.02.03 1.2.3-rc.1 1.2.3-rc.10 1.2.3-1 1.2.3-a-b+build.5 "
    "10.0.0+x 1 18446744073709551615.0.0",
    "name": "web-1 a.b Web_1 web- team.example/role 3f2b8c1e-7a4d-4e9b-8c55-0d1e2f3a4b5c dXM= "
    f"dQ== 2024-02-29 2024-02-29T10:20:30.5+02:00 1900-02-28t23:59:59z /a%20b {'a' * 63}",
    "format": FORMATS,
    "access": "get pods a /healthz /api apps a=b,c!=d",
}

# The generator always misspells these.
LITERALS = (
    r"12 0x1F 7u -0x8000000000000000 1.5e-3 .5 1e10 'a\n' '\x41\101' '\u00e9' '\U0001F422' "
    r"b'\xff\377é' r'\d' br'\x' '''a'b''' '\a\?\`' null true"
)
