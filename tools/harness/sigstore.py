"""A whole Sigstore with throwaway keys, whose signatures can be given exactly one fault."""

import base64
import hashlib
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

Json = dict[str, Any]
SigningKey = ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey

IDENTITY = "https://github.com/shop/web/.github/workflows/release.yml@refs/heads/main"
ISSUER = "https://token.actions.githubusercontent.com"
SIGNATURE = "https://sigstore.dev/cosign/sign/v1"
PROVENANCE = "https://slsa.dev/provenance/v1"
BUNDLE_TYPE = "application/vnd.dev.sigstore.bundle.v0.3+json"
STATEMENT_TYPE = "application/vnd.in-toto+json"
DAY = 86400


def b64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def sha256(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def compact(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":"), sort_keys=True).encode()


def new_key() -> ec.EllipticCurvePrivateKey:
    return ec.generate_private_key(ec.SECP256R1())


def sign(key: SigningKey, message: bytes) -> bytes:
    if isinstance(key, ed25519.Ed25519PrivateKey):
        return bytes(key.sign(message))
    return bytes(key.sign(message, ec.ECDSA(hashes.SHA256())))


def public_bytes(key: SigningKey, encoding: str = "DER") -> bytes:
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return bytes(key.public_key().public_bytes(getattr(serialization.Encoding, encoding), form))


def encoded(certificate: x509.Certificate, encoding: str = "DER") -> bytes:
    return bytes(certificate.public_bytes(getattr(serialization.Encoding, encoding)))


def with_length(content: bytes, size: int) -> bytes:
    return len(content).to_bytes(size, "big") + content


def der(tag: int, content: bytes) -> bytes:
    return bytes([tag, *([0x81] if len(content) > 127 else []), len(content)]) + content


def extension(identifier: str, content: bytes) -> x509.UnrecognizedExtension:
    return x509.UnrecognizedExtension(x509.ObjectIdentifier(identifier), content)


def named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)] if name else [])


def draft(name: str, key: SigningKey, start: int, end: int) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder()
        .subject_name(named(name))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime.fromtimestamp(start, UTC))
        .not_valid_after(datetime.fromtimestamp(end, UTC))
    )


def key_usage(is_authority: bool) -> x509.KeyUsage:
    bits = [not is_authority, *[False] * 4, is_authority, *[False] * 3]
    return x509.KeyUsage(*bits)


class Authority:
    """Of certificates, and with `stamp` of timestamps."""

    def __init__(self, start: int, end: int) -> None:
        self.key = new_key()
        self.stamper_key: Any = new_key()  # Debian's stubs do not know that it can be saved.
        self.certificate = self.issue(
            draft("authority", self.key, start, end)
            .add_extension(x509.BasicConstraints(True, None), True)
            .add_extension(key_usage(True), True)
        )
        self.stamper = self.issue(
            draft("timestamps", self.stamper_key, start, end)
            .add_extension(key_usage(False), True)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.TIME_STAMPING]), True)
        )

    def issue(self, builder: x509.CertificateBuilder) -> x509.Certificate:
        return builder.issuer_name(named("authority")).sign(self.key, hashes.SHA256())

    def stamp(self, content: bytes) -> bytes:
        """An RFC 3161 response, of the present time."""
        private = self.stamper_key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        settings = (
            "[tsa]\ndefault_tsa=own\n[own]\nserial=serial\nsigner_digest=sha256\ndigests=sha256\n"
            "default_policy=1.3.6.1.4.1.57264.2\ness_cert_id_alg=sha256\n"
        )
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "signer").write_bytes(private + encoded(self.stamper, "PEM"))
            Path(folder, "settings").write_text(settings)
            for arguments in (
                f"-query -sha256 -cert -digest {sha256(content).hex()} -out query",
                "-reply -config settings -queryfile query -signer signer -inkey signer -out reply",
            ):
                command = ["openssl", "ts", *arguments.split()]
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
            return Path(folder, "reply").read_bytes()


@dataclass
class Log:
    host: str
    key: SigningKey = field(default_factory=new_key)

    def id(self) -> bytes:
        if isinstance(self.key, ec.EllipticCurvePrivateKey):
            return sha256(public_bytes(self.key))
        return sha256(self.host.encode() + b"\n\x01" + public_bytes(self.key)[-32:])

    def described(self, period: Json) -> Json:
        is_curve = isinstance(self.key, ec.EllipticCurvePrivateKey)
        details = "PKIX_ECDSA_P256_SHA_256" if is_curve else "PKIX_ED25519"
        key = {"rawBytes": b64(public_bytes(self.key)), "keyDetails": details, "validFor": period}
        return {
            "baseUrl": f"https://{self.host}",
            "hashAlgorithm": "SHA2_256",
            "publicKey": key,
            "logId": {"keyId": b64(self.id())},
        }


def statement(digest: str, kind: str = SIGNATURE, predicate: Json | None = None) -> Json:
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"digest": {"sha256": digest.removeprefix("sha256:")}}],
        "predicateType": kind,
        "predicate": predicate or {},
    }


def provenance(digest: str, repository: str = "https://github.com/shop/web") -> Json:
    workflow = {"repository": repository, "ref": "refs/heads/main", "path": "release.yml"}
    definition = {"externalParameters": {"workflow": workflow}}
    details = {"builder": {"id": IDENTITY}}
    return statement(digest, PROVENANCE, {"buildDefinition": definition, "runDetails": details})


class Sigstore:
    """Each place where `fault` is compared with a name is one way to break a signature."""

    def __init__(self, fault: str = "", rekor: int = 1) -> None:
        self.fault, self.rekor, self.now = fault, rekor, int(time.time())
        self.authority = Authority(
            self.now - 9 * DAY, self.now + self.pick("old-issuer", -DAY, DAY)
        )
        self.stamper = Authority(self.now - 9 * DAY, self.now + self.pick("old-stamper", -DAY, DAY))
        self.ct_log = Log("ct.test")
        self.log = Log(
            "rekor.test", new_key() if rekor == 1 else ed25519.Ed25519PrivateKey.generate()
        )

    def pick(self, fault: str, broken: Any, sound: Any) -> Any:
        return broken if self.fault == fault else sound

    def trusted_root(self) -> Json:
        def period(fault: str) -> Json:
            times = {"start": self.now - 9 * DAY} | self.pick(fault, {"end": self.now - DAY}, {})
            return {key: time.strftime("%FT%TZ", time.gmtime(at)) for key, at in times.items()}

        def authority(fault: str, *chain: x509.Certificate) -> list[Json]:
            links = [{"rawBytes": b64(encoded(one))} for one in chain]
            return [{"certChain": {"certificates": links}, "validFor": period(fault)}]

        stamper = self.stamper
        return {
            "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
            "certificateAuthorities": authority("retired-authority", self.authority.certificate),
            "timestampAuthorities": authority(
                "retired-stamper", stamper.stamper, stamper.certificate
            ),
            "tlogs": [self.log.described(period("retired-log"))],
            "ctlogs": [self.ct_log.described(period("retired-ct-log"))],
        }

    def certify(self, key: SigningKey, identity: str = IDENTITY) -> x509.Certificate:
        start = self.now - 60 + self.pick("expired", -DAY, 0) + self.pick("premature", 600, 0)
        start += self.pick("stamped-too-late", -3600, 0)
        usage = self.pick("no-code-signing", "CLIENT_AUTH", "CODE_SIGNING")
        name = x509.UniformResourceIdentifier(self.pick("other-name", identity + "-2", identity))
        bare = (
            draft("", key, start, start + 600)
            .add_extension(key_usage(False), True)
            .add_extension(x509.ExtendedKeyUsage([getattr(ExtendedKeyUsageOID, usage)]), False)
            .add_extension(x509.SubjectAlternativeName([name]), True)
        )
        if self.fault != "no-issuer":
            issuer = self.pick("other-issuer", ISSUER + ".test", ISSUER).encode()
            bare = bare.add_extension(extension("1.3.6.1.4.1.57264.1.1", issuer), False)
            bare = bare.add_extension(extension("1.3.6.1.4.1.57264.1.8", der(12, issuer)), False)
        stranger = Authority(self.now - DAY, self.now + DAY)
        authority: Authority = self.pick("other-authority", stranger, self.authority)
        if self.fault != "no-sct":
            scts = der(4, with_length(with_length(self.sct(authority, bare), 2), 2))
            bare = bare.add_extension(extension("1.3.6.1.4.1.11129.2.4.2", scts), False)
        return authority.issue(bare)

    def sct(self, authority: Authority, bare: x509.CertificateBuilder) -> bytes:
        log = self.pick("other-ct-log", Log("ct.test"), self.ct_log)
        at, extensions = (self.now * 1000).to_bytes(8, "big"), with_length(b"\0\0\1x", 2)
        body = with_length(authority.issue(bare).tbs_certificate_bytes, 3)
        signed = b"\0\0" + at + b"\0\1" + sha256(public_bytes(authority.key)) + body + extensions
        signature = sign(self.pick("forged-sct", new_key(), log.key), signed)
        return bytes(b"\0" + log.id() + at + extensions + b"\4\3" + with_length(signature, 2))

    def log_body(
        self, message: bytes, signature: bytes, signer: Any, envelope: Json | None = None
    ) -> Json:
        """`signer` is a certificate or a key."""
        signature = self.pick("logged-other-signature", sign(new_key(), message), signature)
        if self.fault == "logged-other-signer":
            signer = self.certify(new_key())
        is_certificate = isinstance(signer, x509.Certificate)

        def as_bytes(form: str = "DER") -> bytes:
            return encoded(signer, form) if is_certificate else public_bytes(signer, form)

        def hash_of(content: bytes) -> bytes:
            return sha256(self.pick("logged-other-content", b"", content))

        def in_hex(content: bytes) -> Json:
            return {"algorithm": "sha256", "value": hash_of(content).hex()}

        pem = b64(as_bytes("PEM"))
        kind, version, spec = "hashedrekord", "0.0.1", dict[str, Any]()
        if self.rekor == 2:
            form = "x509Certificate" if is_certificate else "publicKey"
            verifier = {form: {"rawBytes": b64(as_bytes())}}
            details = {"keyDetails": "PKIX_ECDSA_P256_SHA_256"}
            record = {
                "data": {"algorithm": "SHA2_256", "digest": b64(hash_of(message))},
                "signature": {"content": b64(signature), "verifier": verifier | details},
            }
            version, spec = "0.0.2", {"hashedRekordV002": record}
        elif envelope:
            signatures = [{"signature": b64(signature), "verifier": pem}]
            kind = "dsse"
            spec = {
                "envelopeHash": in_hex(compact(envelope)),
                "payloadHash": in_hex(base64.b64decode(envelope["payload"])),
                "signatures": signatures,
            }
        else:
            signed = {"content": b64(signature), "publicKey": {"content": pem}}
            spec = {"data": {"hash": in_hex(message)}, "signature": signed}
        return {
            "apiVersion": version,
            "kind": self.pick("logged-as-jar", "jar", kind),
            "spec": spec,
        }

    def promise(self, body: Json) -> tuple[Json, str]:
        log = self.pick("other-log", Log("rekor.test"), self.log)
        promised = {
            "body": b64(compact(body)),
            "integratedTime": self.now + self.pick("stamped-too-late", -3600, 0),
            "logID": log.id().hex(),
            "logIndex": self.pick("negative-index", -1, 104),
        }
        return promised, b64(
            sign(self.pick("forged-promise", new_key(), log.key), compact(promised))
        )

    def proof(self, body: Json) -> Json:
        """Of the fifth leaf of six, so that there is a sibling on each side, and a gap."""
        left, right = sha256(b"left"), sha256(b"right")
        root = sha256(b"\1" + left + sha256(b"\1" + sha256(b"\0" + compact(body)) + right))
        origin = self.log.host + (" - 1" if self.rekor == 1 else "")
        size, signed_root = self.pick("other-size", 7, 6), self.pick("other-root", left, root)
        note = f"{origin}\n{size}\n{b64(signed_root)}\n"
        signature = sign(self.log.key, self.pick("forged-checkpoint", "", note).encode())
        hint = self.pick("other-hint", b"hint", self.log.id()[:4])
        name = self.pick("other-log-name", "witness.test", self.log.host)
        path = self.pick("other-sibling", [left, left], [right, left])
        return {
            "logIndex": self.pick("other-leaf", "5", "4"),
            "treeSize": "6",
            "rootHash": b64(root),
            "hashes": [b64(one) for one in path + self.pick("longer-proof", [left], [])],
            "checkpoint": {"envelope": f"{note}\n\u2014 {name} {b64(hint + signature)}\n"},
        }

    def log_entry(self, body: Json) -> Json:
        promised, signature = self.promise(body)
        entry = {
            "logIndex": str(promised["logIndex"] if self.rekor == 1 else 4),
            "logId": {"keyId": b64(bytes.fromhex(promised["logID"]))},
            "kindVersion": {
                "kind": self.pick("other-kind", "rekord", body["kind"]),
                "version": body["apiVersion"],
            },
            "canonicalizedBody": promised["body"],
        }
        if self.rekor == 1:
            entry["integratedTime"] = str(promised["integratedTime"])
        if self.rekor == 1 and self.fault != "no-promise":
            entry["inclusionPromise"] = {"signedEntryTimestamp": signature}
        if self.fault != "no-proof":
            entry["inclusionProof"] = self.proof(body)
        return entry

    def stamp(self, content: bytes) -> str:
        stranger = Authority(self.now - DAY, self.now + DAY)
        stamper = self.pick("other-stamper", stranger, self.stamper)
        return b64(stamper.stamp(self.pick("stamped-other-signature", b"", content)))

    def envelope(self, key: SigningKey, claim: Json) -> tuple[Json, bytes]:
        payload, kind = compact(claim), self.pick("not-a-statement", "text/plain", STATEMENT_TYPE)
        message = f"DSSEv1 {len(kind)} {kind} {len(payload)} ".encode() + payload
        signatures = [{"sig": b64(sign(self.pick("forged", new_key(), key), message))}]
        signatures *= self.pick("two-signatures", 2, 1)
        return {"payload": b64(payload), "payloadType": kind, "signatures": signatures}, message

    def bundle(
        self, claim: Json | bytes, identity: str = IDENTITY, key: SigningKey | None = None
    ) -> Json:
        """Of a statement, or of an artifact's bytes. With `key` there is no certificate."""
        own = key or new_key()
        signer: Any = key or self.certify(own, identity)
        if isinstance(claim, bytes):
            signature = sign(self.pick("forged", new_key(), own), claim)
            digest = b64(sha256(self.pick("other-message-digest", b"", claim)))
            signed = {"messageDigest": {"algorithm": "SHA2_256", "digest": digest}}
            content = {"messageSignature": signed | {"signature": b64(signature)}}
            body = self.log_body(claim, signature, signer)
        else:
            envelope, message = self.envelope(own, claim)
            signature = base64.b64decode(envelope["signatures"][0]["sig"])
            content = {"dsseEnvelope": envelope}
            body = self.log_body(message, signature, signer, envelope)
        material: Json = {"tlogEntries": self.pick("no-entry", [], [self.log_entry(body)])}
        if key:
            material["publicKey"] = {"hint": b64(sha256(public_bytes(key)))}
        elif self.fault in ("root-in-chain", "empty-chain"):
            chain = self.pick("empty-chain", [], [signer, self.authority.certificate])
            links = [{"rawBytes": b64(encoded(one))} for one in chain]
            material["x509CertificateChain"] = {"certificates": links}
        else:
            material["certificate"] = {"rawBytes": b64(encoded(signer))}
        if (self.rekor == 2 and self.fault != "no-timestamp") or self.fault == "stamped-too-late":
            stamps = [{"signedTimestamp": self.stamp(signature)}]
            material["timestampVerificationData"] = {"rfc3161Timestamps": stamps}
        kind = self.pick("later-version", BUNDLE_TYPE.replace("0.3", "0.9"), BUNDLE_TYPE)
        return {"mediaType": kind, "verificationMaterial": material, **content}

    def layer(self, claim: Json | str, is_stamped: bool = False) -> tuple[bytes, Json]:
        """The tag layout's layer and its descriptor: of a statement, or the signature of a digest.
        With `is_stamped` it has a timestamp in place of a log entry."""
        key = new_key()
        certificate = self.certify(key)
        if isinstance(claim, str):
            critical = {
                "identity": {"docker-reference": ""},
                "image": {"docker-manifest-digest": claim},
                "type": "cosign container image signature",
            }
            layer = compact({"critical": critical, "optional": {"team": "web"}})
            stamped = signature = sign(self.pick("forged", new_key(), key), layer)
            kind, annotated = "application/vnd.dev.cosign.simplesigning.v1+json", b64(signature)
            body = self.log_body(layer, signature, certificate)
        else:
            envelope, message = self.envelope(key, claim)
            stamped = layer = compact(envelope)
            signature = base64.b64decode(envelope["signatures"][0]["sig"])
            kind, annotated = "application/vnd.dsse.envelope.v1+json", ""
            body = self.log_body(message, signature, certificate, envelope)
        annotations = {
            "dev.cosignproject.cosign/signature": annotated,
            "dev.sigstore.cosign/certificate": encoded(certificate, "PEM").decode(),
            "dev.sigstore.cosign/chain": encoded(self.authority.certificate, "PEM").decode(),
        }
        if is_stamped:
            stamp = {"SignedRFC3161Timestamp": self.stamp(stamped)}
            annotations["dev.sigstore.cosign/rfc3161timestamp"] = json.dumps(stamp)
        else:
            promised, promise = self.promise(body)
            entry = {"SignedEntryTimestamp": promise, "Payload": promised}
            annotations["dev.sigstore.cosign/bundle"] = json.dumps(entry)
        digest = "sha256:" + sha256(layer).hex()
        return layer, {
            "mediaType": kind,
            "digest": digest,
            "size": len(layer),
            "annotations": annotations,
        }
