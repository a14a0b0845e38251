"""Keyless signatures in a real registry, beside what the real cosign says of them."""

import json
import unittest

from harness import programs, sigstore
from harness.sigstore import Sigstore
from image_cosign_test import MANIFEST, Registry, signature_tag
from image_support import ImageTest, MockServer, Workspace
from image_validating_test import (
    IS_ATTESTED,
    IS_OURS,
    IS_SIGNED,
    KEYLESS,
    STRANGER,
    digest_of,
    image_policy,
    pod,
)
from verify_test import ARTIFACT, PUBLIC_CASES, SIGNER, flags_of
from webhook_support import Serving, review

INDEX = "application/vnd.oci.image.index.v1+json"


class Keyless(ImageTest):
    @classmethod
    def setUpClass(cls):
        cls.cosign = programs.install("cosign-3.0.4", "cosign=3.0.4") / "cosign"
        cls.space = Workspace(cls.addClassCleanup)
        cls.registry = Registry(cls.space, cls.addClassCleanup)
        cls.listed = ["--cosign-registry", cls.registry.url]

    def trust(self, mint):
        self.space.write("state/root.json", mint.trusted_root())
        return mint

    def name_of(self, image):
        return image.partition("/")[2].partition("@")[0]

    def attach_layer(self, image, suffix, layer, descriptor, name=None, prefix=""):
        name = name or self.name_of(image)
        self.registry.put_blob(name, layer)
        config = self.registry.put_blob(name, b"{}") | {
            "mediaType": "application/vnd.oci.image.config.v1+json"
        }
        manifest = {
            "schemaVersion": 2,
            "mediaType": MANIFEST,
            "config": config,
            "layers": [descriptor],
        }
        self.registry.put_manifest(name, prefix + signature_tag(image, suffix), manifest)

    def attach_bundles(self, image, *bundles):
        name, referrers = self.name_of(image), []
        config = self.registry.put_blob(name, b"{}") | {
            "mediaType": "application/vnd.oci.empty.v1+json"
        }
        for bundle in bundles:
            kind = {"mediaType": sigstore.BUNDLE_TYPE}
            layers = [self.registry.put_blob(name, json.dumps(bundle).encode()) | kind]
            manifest = {
                "schemaVersion": 2,
                "mediaType": MANIFEST,
                "config": config,
                "layers": layers,
            }
            manifest["artifactType"] = sigstore.BUNDLE_TYPE
            digest = self.registry.put_manifest(name, f"referrer{len(referrers)}", manifest)
            referrers.append(
                {
                    "mediaType": MANIFEST,
                    "digest": digest,
                    "size": len(json.dumps(manifest)),
                    "artifactType": sigstore.BUNDLE_TYPE,
                }
            )
        index = {"schemaVersion": 2, "mediaType": INDEX, "manifests": referrers}
        self.registry.put_manifest(name, signature_tag(image), index)

    def verify(self, image, *flags):
        root = ["--trusted-root", "state/root.json"]
        return self.space.usher("verify", *self.listed, *root, *SIGNER, *flags, image)

    def assert_cosign_accepts(self, verb, *arguments):
        self.space.run(
            self.cosign, verb, "--offline", "--trusted-root", "state/root.json", *SIGNER, *arguments
        )

    def check(self, policy, manifest, *flags):
        self.space.write("state/policy.json", policy)
        path = self.space.write("pod.json", manifest)
        return self.space.usher("check", "-p", "state", *(flags or self.listed), path)

    def test_cosign_accepts_what_the_faults_are_made_from(self):
        artifact = self.space.write("artifact", ARTIFACT)
        for rekor, flags in ((1, []), (2, ["--use-signed-timestamps"])):
            mint = self.trust(Sigstore(rekor=rekor))
            bundle = self.space.write("bundle.json", mint.bundle(ARTIFACT))
            self.assert_cosign_accepts("verify-blob", "--bundle", bundle, *flags, artifact)
            image = self.registry.push(f"bundle{rekor}")
            self.attach_bundles(image, mint.bundle(sigstore.statement(digest_of(image))))
            self.assert_cosign_accepts("verify", *flags, image)
            self.assert_outcome(self.verify(image), 0, "verified")

    def test_the_tag_layout_with_a_promise_or_a_timestamp(self):
        mint, waiver = self.trust(Sigstore()), ["--insecure-ignore-tlog"]
        for is_stamped in (False, True):
            image = self.registry.push(f"tagged{is_stamped:d}")
            digest, own = digest_of(image), waiver * is_stamped
            self.attach_layer(image, ".sig", *mint.layer(digest, is_stamped))
            self.attach_layer(image, ".att", *mint.layer(sigstore.provenance(digest), is_stamped))
            theirs = ["--new-bundle-format=false", *own, *["--use-signed-timestamps"] * is_stamped]
            for verb, kind in (
                ("verify", []),
                ("verify-attestation", ["--type", "slsaprovenance1"]),
            ):
                self.assert_cosign_accepts(verb, *theirs, *kind, image)
                self.assert_outcome(self.verify(image, *own, *kind), 0)
                self.assert_outcome(self.verify(image, *kind), int(is_stamped))

    def test_faults_in_the_tag_layout(self):
        for fault, step in [
            ("forged-promise", "log-entry"),
            ("logged-other-signature", "log-body"),
            ("logged-other-content", "log-body"),
            ("expired", "certificate"),
            ("other-authority", "certificate"),
            ("forged-sct", "sct"),
            ("forged", "signature"),
            ("other-name", "identity"),
        ]:
            mint, image = self.trust(Sigstore(fault)), self.registry.push(fault)
            self.attach_layer(image, ".sig", *mint.layer(digest_of(image)))
            self.attach_layer(image, ".att", *mint.layer(sigstore.provenance(digest_of(image))))
            for kind in ([], ["--type", "slsaprovenance1"]):
                self.assert_outcome(self.verify(image, *kind), 1, f"failed at step {step}")
        mint, image = self.trust(Sigstore()), self.registry.push("copied")
        self.attach_layer(image, ".sig", *mint.layer("sha256:" + "0" * 64))
        self.assert_outcome(self.verify(image), 1, "failed at step claim")

    @unittest.skipUnless(PUBLIC_CASES.is_dir(), "the public data is absent")
    def test_public_cases_in_the_tag_layout(self):
        cases = json.loads((PUBLIC_CASES / "cases.json").read_text())
        for case in (case for case in cases if case["layout"] == "tag"):
            with self.subTest(case["name"]):
                image = f"{self.registry.host}/{case['name']}@{case['digest']}"
                descriptor = json.loads((PUBLIC_CASES / case["manifest"]).read_text())["layers"][0]
                suffix = ".att" if case.get("predicateType") else ".sig"
                self.attach_layer(
                    image, suffix, (PUBLIC_CASES / case["layer"]).read_bytes(), descriptor
                )
                outcome = self.space.usher("verify", *self.listed, *flags_of(case), image)
                self.assert_outcome(outcome, 0 if case["expect"] else 1)

    def test_a_policy_reads_both_layouts_and_a_bad_signature_does_no_harm(self):
        mint, image = self.trust(Sigstore()), self.registry.push("both")
        policy, digest = image_policy(IS_SIGNED, IS_ATTESTED, IS_OURS), digest_of(image)
        self.assert_outcome(self.check(policy, pod(image)), 1, "no cosign signature")
        stranger = mint.bundle(sigstore.statement(digest), STRANGER)
        self.attach_bundles(image, stranger)
        self.assert_outcome(self.check(policy, pod(image)), 1, f"it is signed by {STRANGER}")
        self.attach_layer(image, ".sig", *mint.layer(digest))
        self.assert_outcome(self.check(policy, pod(image)), 1, "check 1")
        self.attach_bundles(
            image, {"broken": True}, stranger, mint.bundle(sigstore.provenance(digest))
        )
        self.assert_outcome(self.check(policy, pod(image)), 0)
        tagged = image.partition("@")[0] + ":v1"
        self.assert_outcome(self.check(policy, pod(tagged)), 1, f"the tag is now {tagged}@{digest}")

    def test_a_policy_names_where_its_signatures_are_kept(self):
        mint, image = self.trust(Sigstore()), self.registry.push("apart")
        self.attach_layer(image, ".sig", *mint.layer(digest_of(image)), "kept", "old-")
        source = {"source": {"repository": f"{self.registry.host}/kept", "tagPrefix": "old-"}}
        for more, status in (
            ({}, 1),
            (source, 0),
            (source | {"annotations": {"team": "web"}}, 0),
            (source | {"annotations": {"team": "db"}}, 1),
        ):
            self.assert_outcome(self.check(image_policy(cosign=KEYLESS | more), pod(image)), status)

    def test_a_failed_look_up_never_admits(self):
        self.trust(Sigstore())
        server = MockServer(self.addCleanup, lambda _: (403, {}))
        image = f"{server.host}/web@sha256:{'1' * 64}"
        lax = {"failurePolicy": "Ignore", "validationConfigurations": {"required": False}}
        for expression in (IS_SIGNED, IS_SIGNED.replace("> 0", "== 0")):
            outcome = self.check(
                image_policy(expression, **lax), pod(image), "--cosign-registry", server.url
            )
            self.assert_outcome(outcome, 2, "HTTP 403")

    def test_the_webhook_says_who_signed(self):
        mint = Sigstore()
        ours, theirs = self.registry.push("ours"), self.registry.push("theirs")
        self.attach_bundles(ours, mint.bundle(sigstore.statement(digest_of(ours))))
        self.attach_bundles(theirs, mint.bundle(sigstore.statement(digest_of(theirs)), STRANGER))
        with Serving([image_policy(), mint.trusted_root()], *self.listed) as usher:
            for _ in range(2):
                self.assertTrue(usher.validate(review(pod(ours), "pods"))["allowed"])
            denial = usher.validate(review(pod(theirs), "pods"))
            self.assertFalse(denial["allowed"])
            self.assertRegex(
                denial["status"]["message"], "^Policy signed failed: .*signed by .*evil"
            )
            self.assertEqual(usher.metric('usher_image_lookups_total{result="cached"'), 1)
