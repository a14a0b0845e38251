"""Kyverno's ImageValidatingPolicy, with bundles from files."""

import json

from command_line_test import CommandTest, stream
from harness import sigstore
from harness.sigstore import IDENTITY, ISSUER, Sigstore

SIGNED, BY_STRANGER, UNSIGNED = (f"reg.test/shop/web@sha256:{digit * 64}" for digit in "123")
STRANGER = IDENTITY.replace("shop/web", "evil/web")
ALL = "(images.containers + images.initContainers + images.ephemeralContainers)"
IS_SIGNED = f"{ALL}.all(i, verifyImageSignatures(i, [attestors.ci]) > 0)"
IS_ATTESTED = f"{ALL}.all(i, verifyAttestationSignatures(i, attestations.slsa, [attestors.ci]) > 0)"
WORKFLOW = (
    "extractPayload(i, attestations.slsa).predicate.buildDefinition.externalParameters.workflow"
)
IS_OURS = f"{ALL}.all(i, {WORKFLOW}.repository == 'https://github.com/shop/web')"
KEYLESS = {"keyless": {"identities": [{"subject": IDENTITY, "issuer": ISSUER}]}}


def digest_of(image):
    return image.partition("@")[2]


def image_policy(*expressions, name="signed", cosign=KEYLESS, **more):
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"]}
    spec = {
        "matchConstraints": {"resourceRules": [rule | {"resources": ["pods"]}]},
        "attestors": [{"name": "ci", "cosign": cosign}],
        "attestations": [{"name": "slsa", "intoto": {"type": sigstore.PROVENANCE}}],
        "validations": [
            {"expression": one, "message": f"check {index}"}
            for index, one in enumerate(expressions or [IS_SIGNED])
        ],
    }
    return {
        "apiVersion": "policies.kyverno.io/v1",
        "kind": "ImageValidatingPolicy",
        "metadata": {"name": name},
        "spec": spec | more,
    }


def pod(*images, init=(), **metadata):
    def containers(names, prefix):
        return [{"name": f"{prefix}{index}", "image": one} for index, one in enumerate(names)]

    spec = {"containers": containers(images, "c"), "initContainers": containers(init, "i")}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "web", **metadata},
        "spec": spec,
    }


class PolicyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.mint = Sigstore()
        self.write("state/root.json", json.dumps(self.mint.trusted_root()))
        self.give(
            self.mint.bundle(sigstore.statement(digest_of(SIGNED))),
            self.mint.bundle(sigstore.statement(digest_of(BY_STRANGER)), STRANGER),
        )

    def give(self, *bundles):
        self.write("state/bundles.json", stream(*bundles))

    def judge(self, policies, manifest, *flags):
        self.write(
            "state/policy.json",
            stream(*policies) if isinstance(policies, list) else json.dumps(policies, indent=1),
        )
        text = json.dumps(manifest, indent=1)
        done = self.usher("check", "-p", "state", "-o", "jsonl", *flags, "-", stdin=text)
        self.errors = done.stderr
        return done.returncode, json.loads(done.stdout.partition("\n")[0] or "{}")

    def assert_status(self, status, *arguments):
        got, row = self.judge(*arguments)
        self.assertEqual(got, status, (row, self.errors))
        return row


class Verdicts(PolicyTest):
    def test_a_denial_points_at_the_image_and_says_who_signed(self):
        self.assert_status(0, image_policy(), pod(SIGNED))
        row = self.assert_status(1, image_policy(), pod(SIGNED, BY_STRANGER, SIGNED))
        self.assertEqual(
            row["message"],
            'admission webhook "ivpol.validate.kyverno.svc-fail" denied the request: '
            "Policy signed failed: check 0",
        )
        (violation,) = row["violations"]
        self.assertEqual(violation["field"], "spec.containers[1].image")
        self.assertIn(f"it is signed by {STRANGER} of {ISSUER}", violation["explanation"][0])

    def test_a_denial_says_what_the_provenance_says(self):
        fork = sigstore.provenance(digest_of(UNSIGNED), "https://github.com/evil/web")
        self.give(*map(self.mint.bundle, (sigstore.provenance(digest_of(SIGNED)), fork)))
        policy = image_policy(IS_ATTESTED, IS_OURS)
        self.assert_status(0, policy, pod(SIGNED))
        (violation,) = self.assert_status(1, policy, pod(UNSIGNED, SIGNED))["violations"]
        self.assertEqual((violation["message"], violation["image"]), ("check 1", UNSIGNED))
        self.assertIn("repository: https://github.com/evil/web", str(violation["explanation"]))
        unverified = self.assert_status(1, image_policy(IS_OURS), pod(SIGNED))
        self.assertIn("Policy signed error:", unverified["message"])

    def test_a_signature_is_not_an_attestation(self):
        self.assert_status(1, image_policy(IS_ATTESTED), pod(SIGNED))

    def test_a_tag_is_never_enough(self):
        row = self.assert_status(1, image_policy(), pod("reg.test/shop/web:1"))
        self.assertIn("image reg.test/shop/web:1 does not have a digest", row["message"])
        lax = image_policy(validationConfigurations={"verifyDigest": False, "required": False})
        self.assert_status(1, lax, pod("reg.test/shop/web:1"))

    def test_what_was_not_looked_for_never_admits(self):
        unsigned = "images.containers.all(i, verifyImageSignatures(i, [attestors.ci]) == 0)"
        policy = image_policy(unsigned, validationConfigurations={"required": False})
        self.assert_status(0, policy, pod(BY_STRANGER))
        self.assertIn("no registry is listed", str(self.assert_status(1, policy, pod(UNSIGNED))))

    def test_every_matching_image_must_be_verified_by_some_policy(self):
        partial = image_policy(IS_SIGNED.replace(ALL, "images.containers"))
        row = self.assert_status(1, partial, pod(SIGNED, init=[UNSIGNED]))
        self.assertIn(f"image {UNSIGNED} is not verified", row["message"])
        catch_all = image_policy("true", name="all")
        self.assert_status(1, catch_all, pod(SIGNED))
        self.assert_status(0, [catch_all, image_policy()], pod(SIGNED))

    def test_which_images_match(self):
        for entry, matches in [
            ({"glob": "reg.test/*"}, True),
            ({"glob": "reg.test/{shop,lab}/w?[a-c]@*"}, True),
            ({"glob": "reg.test/shop/web"}, False),
            ({"glob": "regxtest*"}, False),
            ({"expression": "image(ref).registry() == 'reg.test'"}, True),
            ({"expression": "parseImageReference(ref).repository() == 'web'"}, False),
        ]:
            with self.subTest(entry):
                self.assert_status(
                    int(matches), image_policy(matchImageReferences=[entry]), pod(UNSIGNED)
                )

    def test_a_policy_on_pods_is_extended_to_workloads(self):
        template = {"metadata": {"labels": {"app": "web"}}, "spec": pod(UNSIGNED)["spec"]}
        spec = {"selector": {"matchLabels": {"app": "web"}}, "template": template}
        workload = pod() | {"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec}
        only_web = [{"name": "web", "expression": "object.metadata.labels.app == 'web'"}]
        row = self.assert_status(1, image_policy(matchConditions=only_web), workload, "--no-pods")
        self.assertEqual(row["violations"][0]["field"], "spec.template.spec.containers[0].image")
        off = image_policy(autogen={"podControllers": {"controllers": []}})
        row = self.assert_status(1, off, workload)
        self.assertEqual((row["allowed"], row["pods"]["allowed"]), (True, False))

    def test_actions_and_failure_policy(self):
        row = self.assert_status(0, image_policy(validationActions=["Warn"]), pod(UNSIGNED))
        self.assertEqual(row["warnings"], ["Policy signed failed: check 0"])
        broken = [{"name": "broken", "expression": "object.missing == 1"}]
        self.assert_status(1, image_policy(matchConditions=broken), pod(SIGNED))
        lenient = image_policy(matchConditions=broken, failurePolicy="Ignore")
        self.assertTrue(self.judge(lenient, pod(UNSIGNED))[1]["allowed"])
        self.assert_status(
            1, image_policy("object.missing == 1", failurePolicy="Ignore"), pod(SIGNED)
        )

    def test_an_undefined_namespace_is_undecided(self):
        policy = image_policy()
        policy["spec"]["matchConstraints"]["namespaceSelector"] = {"matchLabels": {"env": "prod"}}
        row = self.assert_status(2, policy, pod(UNSIGNED, namespace="shop"))
        self.assertIn("env=prod", row["message"])

    def test_trust_given_in_the_policy(self):
        mint, key = self.mint, sigstore.new_key()
        self.give(
            mint.bundle(sigstore.statement(digest_of(SIGNED))),
            mint.bundle(sigstore.statement(digest_of(UNSIGNED)), key=key),
        )
        (self.folder / "state/root.json").unlink()
        self.assert_status(2, image_policy(), pod(SIGNED))
        self.assertIn("needs a Sigstore trusted root", self.errors)

        def pem(of):
            return sigstore.public_bytes(of, "PEM").decode()

        inline = KEYLESS | {"trustedRoot": {"value": json.dumps(mint.trusted_root())}}
        self.assert_status(0, image_policy(cosign=inline), pod(SIGNED))
        logs = {"rekorPubKey": pem(mint.log.key), "ctLogPubKey": pem(mint.ct_log.key)}
        roots = {"roots": sigstore.encoded(mint.authority.certificate, "PEM").decode()}
        parts = {"keyless": KEYLESS["keyless"] | roots, "ctlog": logs}
        self.assert_status(0, image_policy(cosign=parts), pod(SIGNED))
        other_log = inline | {"ctlog": {"rekorPubKey": pem(key)}}
        self.assert_status(1, image_policy(cosign=other_log), pod(SIGNED))
        by_key = image_policy(cosign={"key": {"data": pem(key)}, "ctlog": logs})
        self.assert_status(0, by_key, pod(UNSIGNED))
        self.assert_status(1, by_key, pod(SIGNED))
        annotated = image_policy(cosign=inline | {"annotations": {"team": "web"}})
        self.assertIn("team=web", str(self.assert_status(1, annotated, pod(SIGNED))))

    def test_a_suite_needs_no_registry(self):
        self.write("state/policy.json", json.dumps(image_policy()))
        cases = [
            {"name": "signed", "object": pod(SIGNED), "expect": "allow"},
            {"name": "not", "object": pod(UNSIGNED), "expect": "deny", "policy": "signed"},
        ]
        self.write("usher-test.yaml", json.dumps({"policies": ["state"], "cases": cases}))
        done = self.usher("test", "--coverage", "usher-test.yaml")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("2 passed, 0 failed; coverage 100", done.stdout)

    def test_a_changed_policy_is_never_proved_harmless(self):
        self.write("old.json", json.dumps(image_policy()))
        self.write("new.json", json.dumps(image_policy(matchImageReferences=[{"glob": "a*"}])))
        done = self.usher("diff", "-o", "jsonl", "-p", "state", "old.json", "new.json")
        self.assertNotEqual(json.loads(done.stdout)["newlyAdmitted"]["result"], "none")


class Refusals(PolicyTest):
    def test_what_is_not_supported_is_named(self):
        identity = {"keyless": {"identities": [{"subject": IDENTITY}]}}
        for policy, words in [
            (image_policy(attestors=[{"name": "ci", "notary": {}}]), "notary: not supported"),
            (image_policy(attestations=[{"name": "a", "referrer": {}}]), "referrer: not supported"),
            (image_policy(cosign={"key": {"kms": "k"}}), "key.kms: not supported"),
            (image_policy(cosign={"certificate": {}}), "certificate: not supported"),
            (image_policy(cosign=KEYLESS | {"tuf": {}}), "tuf: not supported"),
            (image_policy(credentials={"secrets": ["s"]}), "secrets: not supported"),
            (image_policy(evaluation={"mode": "JSON"}), "mode: not supported"),
            (image_policy("getImageData('a') != null"), "`getImageData`"),
            (image_policy("http.Get('a') != null"), "`http`"),
            (image_policy(validationAction=["Deny"]), 'did you mean "validationActions"'),
            (image_policy(validationActions=["Enforce"]), "must be Deny, Warn or Audit"),
            (image_policy(validations=[{"expresion": "true"}]), "validations[0].expresion"),
            (image_policy(cosign={"keyless": {}}), "anyone can get a certificate"),
            (image_policy(cosign=identity), "needs issuer or issuerRegExp"),
            (image_policy() | {"kind": "NamespacedImageValidatingPolicy"}, "write it as an"),
            (
                image_policy()
                | {"apiVersion": "policy.sigstore.dev/v1beta1", "kind": "ClusterImagePolicy"},
                "write it as an ImageValidatingPolicy",
            ),
        ]:
            with self.subTest(words):
                self.assert_status(2, policy, pod(SIGNED))
                self.assertIn(words, self.errors)
                self.assertRegex(self.errors, r"policy\.json:\d+: error")

    def test_bundles_without_a_policy_judge_nothing(self):
        done = self.usher("check", "-p", "state", "-", stdin=json.dumps(pod(UNSIGNED)))
        self.assert_undecided(done, "no ImageValidatingPolicy")


class Lint(CommandTest):
    def advice(self, policy):
        done = self.usher("lint", "-o", "jsonl", "-", stdin=json.dumps(policy))
        row = json.loads(done.stdout)
        self.assertTrue(row["valid"], row)
        return [one["id"] for one in row.get("advice", [])]

    def test_advice(self):
        def by(**identity):
            return image_policy(cosign={"keyless": {"identities": [{"issuer": ISSUER} | identity]}})

        for policy, ids in [
            (image_policy(), []),
            (by(subjectRegExp="^https://github\\.com/shop/"), []),
            (by(subjectRegExp="^(a|b)$"), []),
            (by(subjectRegExp="https://github.com/shop/.*"), ["identity-unanchored"]),
            (by(subjectRegExp="^a$|b$"), ["identity-unanchored"]),
            (by(subjectRegExp="^https://github.com/shop"), ["identity-unanchored"]),
            (by(subject="https://github.com/shop/*"), ["identity-wildcard"]),
            (image_policy(IS_SIGNED.replace(ALL, "images.containers")), ["containers-only"]),
            (image_policy(IS_SIGNED.replace("attestors.ci", "attestors.cl")), ["undeclared-name"]),
        ]:
            with self.subTest(policy["spec"]):
                self.assertEqual(self.advice(policy), ids)
