"""What each fuzzer starts from: inputs and words from the examples and the recorded cases."""

import base64
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests/cases"
DIGEST = "sha256:" + "a" * 64


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def lines_of(folder: str) -> Iterator[Any]:
    for path in sorted((CASES / folder).glob("*.jsonl")):
        yield from map(json.loads, path.read_bytes().splitlines())


def as_json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=str).encode()


def pairs(texts: list[bytes]) -> list[bytes]:
    return [a + b"\0" + b for a, b in zip(texts, texts[1:] + texts[:1], strict=True)]


def attestation() -> Iterator[bytes]:
    for text in files("tests/cases/images/attestations/*"):
        yield from map(as_json, json.loads(text))
    yield from files("tests/cases/images/attestors/*", "tests/cases/images/policies/*")
    yield b"\n---\n".join(files("examples/images/state/*")[::-1])
    critical = {"image": {"docker-manifest-digest": DIGEST}, "type": "atomic container signature"}
    yield as_json({"critical": critical})
    subject = [{"digest": {"sha256": DIGEST.removeprefix("sha256:")}}]
    statement = as_json(
        {"predicateType": "https://sigstore.dev/cosign/sign/v1", "subject": subject}
    )
    yield statement
    envelope = {
        "payload": base64.b64encode(statement).decode(),
        "payloadType": "application/vnd.in-toto+json",
        "signatures": [{"sig": "MAYCAQECAQE="}],
    }
    yield as_json({"dsseEnvelope": envelope})


def cel() -> Iterator[bytes]:
    for case in lines_of("expressions"):
        source = case["expression"].encode(errors="surrogatepass")
        if rb"\pL{1000}" in source:
            continue  # Under ASan, RE2 takes a whole short run to compile it.
        yield source + b"\0" + as_json(case["spec"]) if "spec" in case else source


def repository() -> list[bytes]:
    rules = b"[{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]"
    checks = b"validations: [{expression: 'has(object.spec.os)'}]"
    return [
        b"apps/**/[a-z]?*.yaml\n${A} ${B:=2} $${A}",
        b"{apiVersion: usher/v1, kind: Baseline, findings: [{object: Pod a, rule: b}]}",
        b"{kind: Secret, data: {a: 'ENC[AES256_GCM,data:a]'}, sops: {version: 3}}",
        b"{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, metadata: {name: a}, spec: "
        b"{matchConstraints: {resourceRules: %b}, %b}}\n---\n{apiVersion: cli.kyverno.io/v1, "
        b"kind: Test, policies: a, resources: a, results: [{policy: a, resources: [a], "
        b"result: pass}]}" % (rules, checks),
        b"{apiVersion: templates.gatekeeper.sh/v1, kind: T, spec: {crd: {spec: {names: {kind: K}}},"
        b" targets: [{code: [{engine: K8sNativeValidation, source: {%b}}]}]}}\n---\n{apiVersion: "
        b"constraints.gatekeeper.sh/v1, kind: K, metadata: {name: a}, spec: {parameters: {a: [1]},"
        b" match: {kinds: [{apiGroups: [''], kinds: [Pod]}], namespaces: ['a*']}}}" % checks,
        b"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: "
        b"{name: a}, spec: {matchConstraints: {resourceRules: %b}, %b}}\n---\n"
        b"{validatingAdmissionPolicies: a, resources: a, testSuites: [{policy: a, tests: "
        b"[{object: {name: a}, expect: admit}]}]}" % (rules, checks),
    ]


def cron() -> list[bytes]:
    return [b"*/5 1-3,7 ? jan-DEC mon", b"CRON_TZ=UTC @daily", b"@every 1h2.5m"]


def editor() -> Iterator[bytes]:
    """A buffer, with a NUL for the cursor."""
    yield b'Content-Length: 24\r\n\r\n{"id":1,"method":"exit"}'
    for text in files("examples/policies/*", "examples/change/*", "examples/manifests/*"):
        yield from (
            text[: at.end()] + b"\0" + text[at.end() :]
            for at in re.finditer(rb"\b(c|object)\.", text)
        )
        yield text.replace(b"\n", b"\r\n")


def image_validating_policy() -> list[bytes]:
    return files("examples/keyless/state/policy.yaml")


def sigstore() -> Iterator[bytes]:
    """A letter for the reader, and its input."""
    yield from (b"R" + text for text in files("examples/keyless/state/trusted_root.json"))
    for bundle in map(json.loads, files("examples/keyless/state/*.sigstore.json")):
        material = bundle["verificationMaterial"]
        entry = material["tlogEntries"][0]
        yield b"B" + as_json(bundle)
        yield b"L" + as_json(bundle["dsseEnvelope"]) + b'\0{"dev.sigstore.cosign/bundle":"{}"}'
        yield b"S" + base64.b64decode(bundle["dsseEnvelope"]["payload"])
        yield b"E" + base64.b64decode(entry["canonicalizedBody"])
        yield b"K" + entry["inclusionProof"]["checkpoint"]["envelope"].encode()
        yield b"C" + base64.b64decode(material["certificate"]["rawBytes"])
        for stamp in material.get("timestampVerificationData", {}).get("rfc3161Timestamps", []):
            yield b"T" + base64.b64decode(stamp["signedTimestamp"])


def solver_text() -> list[bytes]:
    return [b'^(a|b+)[^c]{1,3}$\0((t1 "a""\\u{e9}") (t2 (- 3)))', b"(?i)k*\0((t1 0) (t2 7))"]


def image_reference() -> Iterator[bytes]:
    cases = json.loads((CASES / "images/cases.json").read_bytes())
    for image in {image.encode() for case in cases for image in case.get("images", [])}:
        yield image + b"\0" + image[: len(image) // 2] + b"*"
    yield f"https://[::1]:5000/a__b/c--d:e_f@{DIGEST}".encode()


def json_patch() -> Iterable[bytes]:
    document = {"a": [1, {"name": "x"}, [2]], "b/~": {"c": None}}
    for op in ("add", "remove", "replace", "move", "copy", "test"):
        for path in ("", "/a/-", "/a/-1/0", "/a/1/name", "/b~1~0/c"):
            patch = [{"op": op, "path": path, "from": "/a/1", "value": "x"}]
            yield f"{json.dumps(document)}\0{json.dumps(patch)}".encode()


def json_syntax() -> Iterator[bytes]:
    yield rb'{"a": [1, -0.5e+3, true, false, null], "b": {"c": "\u00e9\n"}, "d": []}'


def manifest() -> Iterator[bytes]:
    yield from files("tests/cases/files/*.*", "tests/cases/files/crd/*", "examples/*/*.yaml")
    yield from (as_json(case["object"]) for case in lines_of("defaults"))
    yield from (as_json(case["document"]) for case in lines_of("lint"))
    for scenario in lines_of("validation"):
        objects = (request.get("object", {}) for request in scenario["requests"])
        yield from (as_json(o) for o in objects if o.get("kind") == "CustomResourceDefinition")


def quantity() -> list[bytes]:
    (text,) = files("tests/cases/expressions/quantity.jsonl")
    return pairs(re.findall(rb"uantity\('([^']*)'", text))


def regex() -> Iterator[bytes]:
    yield rb"(?is)^to(?P<n>k|\x65){0,5}?[^]a[:digit:]]+\b\pL*\Q.\E$" + b"\ntoken x."
    yield rb"(?mU)(a|\141b*|)+\B\x{e9}?\z" + b"\naab\nab"


def review_of(item: Any, operation: str) -> Any:
    group, _, version = item["apiVersion"].rpartition("/")
    names = {"group": group, "version": version}
    kind = {**names, "kind": item["kind"]}
    resource = {**names, "resource": item["kind"].lower() + "s"}
    request = {
        "uid": "1",
        "kind": kind,
        "resource": resource,
        "requestKind": kind,
        "requestResource": resource,
        "subResource": "",
        "name": "web",
        "namespace": "shop",
        "operation": operation,
        "userInfo": {"username": "jo", "groups": ["staff"], "extra": {"a": ["b"]}},
        "object": None if operation == "DELETE" else item,
        "oldObject": None if operation == "CREATE" else item,
        "dryRun": False,
        "options": {},
    }
    return {"kind": "AdmissionReview", "apiVersion": "admission.k8s.io/v1", "request": request}


def review() -> Iterator[bytes]:
    items = [{"apiVersion": "v1", "kind": "Secret", "data": {"a": "Yg=="}}]
    for text in files("examples/manifests/*", "examples/images/manifests.yaml"):
        items += yaml.safe_load_all(text)
    templates: list[Any] = [item.get("spec") for item in items]
    pods = [spec["template"] for spec in templates if spec and "template" in spec]
    for item in items + [{"apiVersion": "v1", "kind": "Pod", **pod} for pod in pods]:
        for operation in ("CREATE", "UPDATE", "DELETE", "CONNECT"):
            yield as_json(review_of(item, operation))
    for pod in pods:
        spec = {"containers": pod["spec"]["containers"], "annotations": {}, "namespace": "shop"}
        yield as_json(
            {"apiVersion": "imagepolicy.k8s.io/v1alpha1", "kind": "ImageReview", "spec": spec}
        )


def yaml_readers() -> Iterator[bytes]:
    yield from files("tests/cases/files/*.yaml")
    yield b"a:\n- [b, 'c''d', {d: \"e\\n\"}] # f\n- - g: |+\n      h\n\n-\n  >-\n   i\n   j"


SEEDS: dict[str, Callable[[], Iterable[bytes]]] = {
    source.__name__: source
    for source in (
        attestation,
        cel,
        cron,
        editor,
        image_reference,
        image_validating_policy,
        json_patch,
        json_syntax,
        manifest,
        quantity,
        regex,
        sigstore,
        solver_text,
        repository,
        review,
        yaml_readers,
    )
}

EDGES = b"9223372036854775807 -9223372036854775808 18446744073709551615 2147483648 1e308 \\u0000"
SYNTAX = {
    "cel": b".? [? ?: && || in == <= r' b' ''' %s %.3f (?i) \\p{L} {2,9}",
    "manifest": b"--- ... <<: &a *a !!binary !!str |+ >- ? %YAML \xef\xbb\xbf \xff\xfe \xc2\x85",
}


def dictionary(name: str, seeds: list[bytes]) -> str:
    """The words that most seeds have, and some syntax, in libFuzzer's format."""
    counts = Counter(word for seed in seeds for word in set(re.findall(rb"\w{2,30}\(?", seed)))
    words = [word for word, _ in counts.most_common(400)]
    words += EDGES.split() + SYNTAX.get(name, b"").split()
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in word) + '"\n' for word in words)
