"""`usher verify`, on signatures that each have exactly one fault, and on the public cases."""

import json
import unittest

from command_line_test import ROOT, CommandTest
from harness import sigstore
from harness.sigstore import IDENTITY, ISSUER, PROVENANCE, Sigstore

ARTIFACT = b"the artifact"
DIGEST = "sha256:" + sigstore.sha256(ARTIFACT).hex()
SIGNER = ["--certificate-identity", IDENTITY, "--certificate-oidc-issuer", ISSUER]
PUBLIC_CASES = ROOT.parent / "shared/corpus/sigstore"

# The fault, the step that must find it with words of its reason, and the versions of Rekor.
FAULTS = [
    ("later-version", "format", "unknown mediaType", (1,)),
    ("two-signatures", "format", "2 signatures", (1,)),
    ("root-in-chain", "format", "root certificate", (1,)),
    ("empty-chain", "format", "chain is empty", (1,)),
    ("negative-index", "format", "negative", (1,)),
    ("no-proof", "format", "no inclusion proof", (1, 2)),
    ("other-kind", "format", "kindVersion", (1, 2)),
    ("no-entry", "log-entry", "no entry", (1, 2)),
    ("other-log", "log-entry", "not in the trusted root", (1, 2)),
    ("retired-log", "log-entry", "not trusted at", (1,)),
    ("forged-promise", "log-entry", "promise", (1,)),
    ("other-sibling", "log-entry", "does not lead", (1, 2)),
    ("other-leaf", "log-entry", "does not lead", (1, 2)),
    ("longer-proof", "log-entry", "does not lead", (1, 2)),
    ("forged-checkpoint", "log-entry", "no valid signature", (1, 2)),
    ("other-hint", "log-entry", "no valid signature", (1, 2)),
    ("other-log-name", "log-entry", "no valid signature", (1, 2)),
    ("other-size", "log-entry", "another tree", (1, 2)),
    ("other-root", "log-entry", "another tree", (1, 2)),
    ("logged-as-jar", "log-body", "cannot record", (1, 2)),
    ("logged-other-signature", "log-body", "another signature", (1, 2)),
    ("logged-other-signer", "log-body", "another certificate", (1, 2)),
    ("logged-other-content", "log-body", "something else", (1, 2)),
    ("no-promise", "time", "neither", (1,)),
    ("no-timestamp", "time", "neither", (2,)),
    ("stamped-other-signature", "time", "another signature", (2,)),
    ("other-stamper", "time", "no authority", (2,)),
    ("retired-stamper", "time", "no authority", (2,)),
    ("old-stamper", "time", "no authority", (2,)),
    ("retired-log", "time", "not trusted at", (2,)),
    ("expired", "certificate", "is valid from", (1, 2)),
    ("premature", "certificate", "is valid from", (1, 2)),
    ("stamped-too-late", "certificate", "is valid from", (1,)),
    ("no-code-signing", "certificate", "signing code", (1,)),
    ("other-authority", "certificate", "no authority", (1,)),
    ("retired-authority", "certificate", "none for that time", (1, 2)),
    ("old-issuer", "certificate", "not valid then", (1, 2)),
    ("no-sct", "sct", "no SCT", (1,)),
    ("other-ct-log", "sct", "not in the trusted root", (1,)),
    ("retired-ct-log", "sct", "not while", (1,)),
    ("forged-sct", "sct", "not signed", (1,)),
    ("forged", "signature", "did not make", (1, 2)),
    ("other-message-digest", "signature", "another digest", (1, 2)),
    ("not-a-statement", "claim", "text/plain", (1, 2)),
    ("other-name", "identity", IDENTITY + "-2", (1,)),
    ("other-issuer", "identity", ISSUER + ".test", (1,)),
    ("no-issuer", "identity", "no issuer", (1,)),
]
ONLY_OF_ENVELOPES = {"two-signatures", "not-a-statement"}


class Verify(CommandTest):
    def verify(self, mint, bundle, *flags, signer=SIGNER, digest=DIGEST):
        self.write("root.json", json.dumps(mint.trusted_root()))
        self.write("bundle.json", json.dumps(bundle))
        files = ["--bundle", "bundle.json", "--trusted-root", "root.json"]
        done = self.usher("verify", "-o", "jsonl", *files, *signer, *flags, digest)
        row = json.loads(done.stdout)
        self.assertEqual(done.returncode, 0 if row["verified"] else 1)
        return row

    def test_sound_signatures_and_statements(self):
        for mint in (Sigstore(rekor=1), Sigstore(rekor=2)):
            self.assertTrue(self.verify(mint, mint.bundle(ARTIFACT))["verified"])
            claim = sigstore.provenance(DIGEST)
            row = self.verify(mint, mint.bundle(claim), "--type", "slsaprovenance1")
            self.assertEqual(
                (row["identities"], row["issuer"], row["predicateType"], row["payload"]),
                ([IDENTITY], ISSUER, PROVENANCE, claim),
            )

    def test_each_fault_is_found_by_its_own_step(self):
        for fault, step, words, versions in FAULTS:
            claims = [ARTIFACT] * (fault not in ONLY_OF_ENVELOPES)
            claims += [sigstore.statement(DIGEST)] * (fault != "other-message-digest")
            for rekor in versions:
                for claim in claims:
                    with self.subTest(fault, rekor=rekor, form=type(claim)):
                        mint = Sigstore(fault, rekor)
                        row = self.verify(mint, mint.bundle(claim))
                        self.assertEqual(row.get("step"), step, row)
                        self.assertIn(words, row["reason"])

    def test_the_claim_must_be_the_one_asked_for(self):
        mint = Sigstore()
        statement, other = mint.bundle(sigstore.statement(DIGEST)), "sha256:" + "0" * 64
        self.assertEqual(self.verify(mint, statement, digest=other)["step"], "claim")
        self.assertEqual(self.verify(mint, statement, "--type", "spdx")["step"], "claim")
        self.assertEqual(
            self.verify(mint, mint.bundle(ARTIFACT), "--type", "spdx")["step"], "claim"
        )
        self.assertFalse(self.verify(mint, mint.bundle(ARTIFACT), digest=other)["verified"])

    def test_a_forgery_names_no_signer(self):
        mint = Sigstore("forged")
        self.assertNotIn("identities", self.verify(mint, mint.bundle(ARTIFACT)))

    def test_a_waiver_excuses_only_its_own_step(self):
        for fault, rekor, flag, step in [
            ("no-entry", 2, "--insecure-ignore-tlog", None),
            ("", 1, "--insecure-ignore-tlog", None),
            ("no-entry", 1, "--insecure-ignore-tlog", "time"),
            ("forged-promise", 1, "--insecure-ignore-tlog", "time"),
            ("logged-other-signature", 1, "--insecure-ignore-tlog", "time"),
            ("no-sct", 1, "--insecure-ignore-tlog", "sct"),
            ("no-sct", 1, "--insecure-ignore-sct", None),
            ("no-entry", 2, "--insecure-ignore-sct", "log-entry"),
        ]:
            with self.subTest(fault, rekor=rekor, flag=flag):
                mint = Sigstore(fault, rekor)
                self.assertEqual(self.verify(mint, mint.bundle(ARTIFACT), flag).get("step"), step)

    def test_a_key_needs_a_log_entry_too(self):
        key, by_key = sigstore.new_key(), ["--key", "key.pub"]
        self.write("key.pub", sigstore.public_bytes(key, "PEM").decode())
        for mint in (Sigstore(rekor=1), Sigstore(rekor=2)):
            signed = mint.bundle(ARTIFACT, key=key)
            self.assertTrue(self.verify(mint, signed, signer=by_key)["verified"])
            self.assertEqual(self.verify(mint, signed)["step"], "format")
            self.assertFalse(self.verify(mint, mint.bundle(ARTIFACT), signer=by_key)["verified"])
        mint = Sigstore("no-entry")
        for own, flags, step in [
            (key, [], "log-entry"),
            (key, ["--insecure-ignore-tlog"], None),
            (sigstore.new_key(), ["--insecure-ignore-tlog"], "signature"),
        ]:
            row = self.verify(mint, mint.bundle(ARTIFACT, key=own), *flags, signer=by_key)
            self.assertEqual(row.get("step"), step)

    def test_files_as_people_save_them(self):
        mint = Sigstore()
        files = ["--bundle", "bundle.json", "--trusted-root", "root.json"]
        for encoding in ("utf-8-sig", "utf-16"):
            for name, value in zip(
                files[1::2], (mint.bundle(ARTIFACT), mint.trusted_root()), strict=True
            ):
                self.write(name, json.dumps(value, indent=1).replace("\n", "\r\n"), encoding)
            done = self.usher("verify", *files, *SIGNER, DIGEST)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertIn(f"verified: signed by {IDENTITY} of {ISSUER}", done.stdout)

    def test_what_is_missing_is_named(self):
        self.write("root.json", json.dumps(Sigstore().trusted_root()))
        self.write("broken.json", "{\n[")
        root = ["--trusted-root", "root.json"]
        for flags, words in [
            ([*root, *SIGNER[:2], DIGEST], "--certificate-oidc-issuer"),
            ([*root, *SIGNER[2:], DIGEST], "--certificate-identity"),
            ([*SIGNER, DIGEST], "--trusted-root"),
            (["--trusted-root", "broken.json", *SIGNER, DIGEST], "broken.json:2"),
            ([*root, *SIGNER, DIGEST], "--bundle"),
            ([*root, *SIGNER, "--bundle", "root.json", "sha256:12"], "has no digest"),
        ]:
            self.assert_undecided(self.usher("verify", *flags), words)

    @unittest.skipUnless(PUBLIC_CASES.is_dir(), "the public data is absent")
    def test_public_bundles(self):
        cases = json.loads((PUBLIC_CASES / "cases.json").read_text())
        for case in (case for case in cases if case["layout"] == "bundle"):
            with self.subTest(case["name"]):
                done = self.usher("verify", *flags_of(case), case["digest"])
                self.assertEqual(done.returncode == 0, case["expect"], done.stdout + done.stderr)


def flags_of(case):
    files = {"bundle": "--bundle", "trustedRoot": "--trusted-root", "key": "--key"}
    texts = {
        "identity": "--certificate-identity",
        "issuer": "--certificate-oidc-issuer",
        "predicateType": "--type",
    }
    flags = [f"{flag}={PUBLIC_CASES / case[key]}" for key, flag in files.items() if case.get(key)]
    flags += [f"{flag}={case[key]}" for key, flag in texts.items() if case.get(key)]
    return flags + ["--insecure-ignore-tlog"] * bool(case.get("ignoreTlog"))
