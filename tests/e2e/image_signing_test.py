"""usher's signatures against openssl, and GnuPG's against usher."""

import base64

from image_support import ATTESTOR, NOTE, ImageTest, Workspace, digest, policy

IMAGE = f"example.test/app@{digest('a')}"


class Attest(ImageTest):
    def setUp(self):
        self.space = Workspace(self.addCleanup)

    def verify_both_ways(self, key, algorithm):
        space = self.space
        space.run("openssl", "pkey", "-in", key, "-pubout", "-out", "public.pem")
        occurrence = space.attest(key, "--algorithm", algorithm, IMAGE)
        signed = occurrence["attestation"]
        space.write("payload", base64.b64decode(signed["serializedPayload"]))
        space.write("signature", base64.b64decode(signed["signatures"][0]["signature"]))
        verify = f"openssl dgst -sha{algorithm[-3:]} -verify public.pem -signature signature"
        if "PSS" in algorithm:
            verify += " -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest"
        self.assertEqual(space.run(*verify.split(), "payload"), b"Verified OK\n")

        space.require_attestation_by("public.pem", "--algorithm", algorithm)
        space.write("state/attestation.json", occurrence)
        self.assert_outcome(space.check(IMAGE), 0)
        self.assert_outcome(space.check(IMAGE[:-1] + "b"), 1)

    def test_every_curve(self):
        for curve, bits in ((256, 256), (384, 384), (521, 512)):
            key = self.space.new_key("key.pem", "EC", "-pkeyopt", f"ec_paramgen_curve:P-{curve}")
            self.verify_both_ways(key, f"ECDSA_P{curve}_SHA{bits}")

    def test_every_rsa_algorithm(self):
        for size, hashes in ((2048, [256]), (3072, [256]), (4096, [256, 512])):
            options = ("-pkeyopt", f"rsa_keygen_bits:{size}", "-pkeyopt", "rsa_keygen_primes:3")
            key = self.space.new_key("key.pem", "RSA", *options)
            for bits in hashes:
                for padding in ("PKCS1", "PSS"):
                    self.verify_both_ways(key, f"RSA_SIGN_{padding}_{size}_SHA{bits}")

    def test_refusals(self):
        key = self.space.new_key("key.pem")
        locked = self.space.run("openssl", "pkey", "-in", key, "-aes128", "-passout", "pass:x")
        self.space.write("locked.pem", locked)
        for arguments, cause in (
            ((key, "app:v1"), "only a digest"),
            ((key,), "IMAGE"),
            ((key, "--algorithm", "ECDSA_P384_SHA384", IMAGE), "does not fit"),
            ((key, "--algorithm", "ROT13", IMAGE), "ROT13"),
            ((key, "--note", "n", IMAGE), "projects/PROJECT/notes/NAME"),
            (("locked.pem", IMAGE), "encrypted"),
            (("absent.pem", IMAGE), "absent.pem"),
        ):
            outcome = self.space.usher("attest", "--attestor", ATTESTOR, "--key", *arguments)
            self.assert_outcome(outcome, 2, cause)
            self.assertEqual(outcome.output, "")


class OpenPgp(ImageTest):
    def setUp(self):
        self.space = Workspace(self.addCleanup)
        self.addCleanup(self.space.run, "gpgconf", "--kill", "gpg-agent")
        signed = self.space.attest(self.space.new_key("key.pem"), IMAGE)["attestation"]
        self.payload = base64.b64decode(signed["serializedPayload"])
        self.space.write("state/policy.json", policy())

    def gpg(self, *arguments, stdin=b""):
        return self.space.run("gpg", "--batch", "--passphrase", "", *arguments, stdin=stdin)

    def new_key(self, kind="ed25519", usage="sign", expiry="never", options=()):
        self.gpg(*options, "--quick-generate-key", "test@example.test", kind, usage, expiry)
        lines = self.gpg("--list-keys", "--with-colons").decode().splitlines()
        self.fingerprint = next(line for line in lines if line.startswith("fpr")).split(":")[9]

    def sign(self, *options, payload=None):
        return self.gpg("--armor", *options, stdin=payload or self.payload)

    def check(self, message):
        keys = [{"asciiArmoredPgpPublicKey": self.gpg("--armor", "--export").decode()}]
        note = {"noteReference": NOTE, "publicKeys": keys}
        self.space.write("state/attestor.json", {"name": ATTESTOR, "userOwnedGrafeasNote": note})
        signature = {
            "publicKeyId": self.fingerprint,
            "signature": base64.b64encode(message).decode(),
        }
        occurrence = {"noteName": NOTE, "resourceUri": IMAGE}
        self.space.write(
            "state/a.json", [occurrence | {"attestation": {"signatures": [signature]}}]
        )
        return self.space.check(IMAGE)

    def test_forms_of_message(self):
        self.new_key("rsa2048")
        for compression in ("none", "zip", "zlib"):
            self.assert_outcome(self.check(self.sign("--compress-algo", compression, "--sign")), 0)
        message = self.sign("--sign")
        self.assert_outcome(self.check(message.replace(b"PGP MESSAGE", b"PGP SIGNATURE")), 0)
        self.assert_outcome(self.check(message.replace(b"\n", b"\r\n")), 0)
        for options, cause in (
            (["--store"], "not signed"),
            (["--clear-sign"], "not an OpenPGP message"),
            (["--detach-sign"], "detached"),
            (["--digest-algo", "SHA1", "--sign"], "too weak"),
        ):
            self.assert_outcome(self.check(self.sign(*options)), 1, cause)
        padded = self.payload + b" " * (8 << 20)
        self.assert_outcome(self.check(self.sign("--sign", payload=padded)), 1)

    def test_a_subkey_signs_for_its_key(self):
        self.new_key(usage="cert")
        self.gpg("--quick-add-key", self.fingerprint, "ed25519", "sign")
        self.assert_outcome(self.check(self.sign("--sign")), 0)

    def test_a_revoked_key(self):
        self.new_key()
        message = self.sign("--sign")
        revocations = self.space.path / ".gnupg/openpgp-revocs.d"
        revocation = (revocations / f"{self.fingerprint}.rev").read_bytes()
        self.gpg("--import", stdin=revocation.replace(b":-----BEGIN", b"-----BEGIN"))
        self.assert_outcome(self.check(message), 1, "revoked")

    def test_a_key_that_has_expired_since_it_signed(self):
        long_ago = ("--faked-system-time", "20200101T000000!")
        self.new_key(expiry="1d", options=long_ago)
        self.assert_outcome(self.check(self.sign(*long_ago, "--sign")), 1, "expired")
