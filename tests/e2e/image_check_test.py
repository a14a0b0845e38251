"""Image policy in `check` and `lint`: manifests, the audit log and the flags."""

import json
from pathlib import Path

from image_support import ImageTest, Workspace, digest, policy

SIGNED = f"example.test/app@{digest('a')}"
UNSIGNED = f"example.test/app@{digest('b')}"
BREAKGLASS = {"image-policy.k8s.io/break-glass": "true"}
EXAMPLES = Path(__file__).resolve().parents[2] / "examples/images"


def pod(name, image, labels=None):
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {"containers": [{"name": "app", "image": image}]},
    }


def job(name, image):
    template = {"spec": pod(name, image)["spec"] | {"restartPolicy": "Never"}}
    spec = {"template": template}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec}


class Check(ImageTest):
    def setUp(self):
        self.space = Workspace(self.addCleanup)
        self.space.require_attestation_by(self.space.new_key("key.pem"))
        self.space.write("state/signed.json", self.space.attest("key.pem", SIGNED))

    def check(self, objects, *flags):
        text = "\n".join(json.dumps(one, indent=1) for one in objects).encode()
        return self.space.usher("check", "-p", "state", "-o", "jsonl", *flags, "-", stdin=text)

    def test_a_workload_is_admitted_and_its_pods_are_not(self):
        outcome = self.check([job("tagged", "example.test/app:v1")])
        self.assert_outcome(outcome, 1, f"attested: {SIGNED}")
        (row,) = outcome.rows
        self.assertTrue(row["allowed"])
        self.assertEqual(row["pods"]["reason"], "VIOLATES_POLICY")
        field = row["pods"]["violations"][0]["field"]
        self.assertEqual(field, "spec.template.spec.containers[0].image")

    def test_an_update_is_judged_by_what_it_changes(self):
        old = ("--old", self.space.write("old.json", pod("app", "app:1")))
        self.assert_outcome(self.check([pod("app", "app:1", {"a": "b"})], *old), 0)
        self.assert_outcome(self.check([pod("app", "app:2")], *old), 1)

    def test_explains_an_admission(self):
        self.assert_outcome(
            self.space.check(SIGNED, "--explain"), 0, "signed by key", "signed.json"
        )

    def test_several_images_beside_manifests(self):
        outcome = self.check([pod("app", SIGNED)], "--image", UNSIGNED, "--image", SIGNED)
        verdicts = [(row["name"], row["allowed"]) for row in outcome.rows]
        self.assertEqual(verdicts, [(UNSIGNED, False), (SIGNED, True), ("app", True)])
        self.assertEqual(outcome.status, 1)

    def test_the_audit_log(self):
        pods = [pod("good", SIGNED), job("bad", UNSIGNED), pod("urgent", SIGNED, BREAKGLASS)]
        self.assert_outcome(self.check(pods, "--audit-log", "log", "--as", "jo"), 1)
        self.space.write("state/policy.json", policy("DRYRUN_AUDIT_LOG_ONLY"))
        self.assert_outcome(self.space.check(UNSIGNED, "--audit-log", "log"), 0)
        lines = [json.loads(line) for line in (self.space.path / "log").read_text().splitlines()]
        self.assertEqual(
            [(line["event"], line["name"], line["user"]) for line in lines],
            [("deny", "bad", "jo"), ("breakglass", "urgent", "jo"), ("dry-run", UNSIGNED, "usher")],
        )
        self.assertEqual(lines[0]["violations"][0]["image"], UNSIGNED)
        for path in ("/dev/full", "absent/log"):
            self.assert_outcome(self.space.check(UNSIGNED, "--audit-log", path), 2, "audit log")

    def test_the_system_policy(self):
        self.space.write("state/policy.json", policy(globalPolicyEvaluationMode="ENABLE"))
        self.assert_outcome(self.space.check("k8s.gcr.io/pause:3"), 0, "stand-in")
        patterns = {"admissionWhitelistPatterns": [{"namePattern": "system.test/*"}]}
        real = ("--system-policy", self.space.write("system.json", patterns))
        self.assert_outcome(self.space.check("k8s.gcr.io/pause:3", *real), 1)
        self.assert_outcome(self.space.check("system.test/pause:3", *real), 0)

    def test_bad_flags(self):
        for flag, value in (
            ("--cluster", "prod"),
            ("--cosign-registry", "*"),
            ("--grafeas", "example.test"),
            ("--lookup-timeout", "0"),
        ):
            self.assert_outcome(self.space.check(SIGNED, flag, value), 2, flag)

    def test_a_platform_policy_is_refused(self):
        self.space.write("state/policy.json", {"gkePolicy": {}})
        self.assert_outcome(self.space.check(SIGNED), 2, "policy.json:1", "gkePolicy")

    def test_lint(self):
        wide = [{"namePattern": "gcr.io/shop**"}]
        self.space.write("state/policy.json", policy(admissionWhitelistPatterns=wide))
        self.assert_outcome(self.space.usher("lint", "state"), 0, "pattern-open-ended")
        self.assert_outcome(self.space.usher("lint", "--strict", "state"), 1)
        self.space.write("state/policy.json", policy("DRYRUN"))
        self.assert_outcome(self.space.usher("lint", "state"), 1, "enforcementMode")

    def test_the_example(self):
        state = EXAMPLES / "state"
        self.assert_outcome(self.space.usher("lint", "--strict", state), 0)
        outcome = self.space.usher("check", "-o", "jsonl", "-p", state, EXAMPLES / "manifests.yaml")
        self.assertEqual([row["pods"]["allowed"] for row in outcome.rows], [True, False])
