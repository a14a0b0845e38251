"""Past each limit of docs/limits.md, under a cap of 1 GiB: a refusal that names the cause."""

import itertools
import json
import os
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from command_line_test import ROOT, USHER, CommandTest, config_map, policy, stream
from e2e import image_support, webhook_support

MIB = 1 << 20
YAML = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: "
JSON = '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": '
LARGE = webhook_support.config_map("a", text="a" * MIB)


def excusing(expression, variables=()):
    """A policy that admits the object if the expression ends in an error."""
    documents = [json.loads(line) for line in policy(expression).splitlines()]
    named = [{"name": f"v{i}", "expression": text} for i, text in enumerate(variables)]
    documents[0]["spec"] |= {"failurePolicy": "Ignore", "variables": named}
    return documents


def grown(first, step, times):
    """A list of one item, to which `step` of x has been applied so many times."""
    return f"[dyn({first})]" + f".map(x, dyn({step}))" * times


def repeatedly(test):
    """False, once `test` has held 90,000 times."""
    return f"[{list(range(300))}].all(n, n.all(i, n.all(j, {test}))) && false"


class CappedTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("capped", f'#!/bin/sh\nulimit -v 1048576\nexec {shlex.quote(str(USHER))} "$@"\n')
        self.capped = self.folder / "capped"
        self.capped.chmod(0o755)
        self.enterContext(mock.patch.dict(os.environ, USHER=str(self.capped)))

    def usher(self, *arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE):
        return subprocess.run(
            [self.capped, *arguments],
            cwd=self.folder,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            timeout=120,
        )

    def assert_refused(self, *arguments, cause, **streams):
        done = self.usher(*arguments, **streams)
        self.assertEqual(done.returncode, 2, (done.stdout + done.stderr)[:1000])
        self.assertIn(cause, done.stderr)


def hard_documents():
    laughs = "".join(f" a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
    yield "million values", YAML + "[" + "1," * 30 * MIB + "1]"
    yield "million values", JSON + "[" + "{}," * 20 * MIB + "1]}"
    yield "million values", JSON + "{" + '"":1,' * 12 * MIB + '"":1}}'
    yield "nested more than 500", YAML + "[" * 60 * MIB
    yield "nested more than 500", JSON + "[" * 30 * MIB + "]" * 30 * MIB + "}"
    yield "write it as JSON", YAML + "!!map\n" + " a:\n" * 15 * MIB
    yield "write it as JSON", YAML + "[" + "&a 1," * 12 * MIB + "1]"
    yield "write it as JSON", YAML + "!!seq " + "[" * 400 + "1," * 2 * MIB + "]" * 400
    yield "too many strings", YAML + f"[&a {'x' * MIB}" + ', "it\\\'s"' * 100 + "]"
    yield "too many strings", YAML + f"[&a {'x' * MIB}" + ", a:" * 100 + "]"
    yield "excessive aliasing", YAML + "\n a0: &a0 x\n" + laughs
    yield "excessive aliasing", YAML + f"[&a {'x' * MIB}, {'*a, ' * 100}]"
    yield "%TAG directives", "".join(f"%TAG !a{i}! x\n" for i in range(200_000)) + YAML
    yield "larger than 64 MiB", YAML + "\xff" * 30 * MIB
    yield "500,000 items", '{"apiVersion": "v1", "kind": "List", "items": [' + "1," * MIB + "1]}"


class Documents(CappedTest):
    def test_each_limit(self):
        for number, (cause, text) in enumerate(hard_documents()):
            with self.subTest(number):
                self.write("hard.yaml", text, "latin-1")
                self.assert_refused("check", "-p", "p.json", "hard.yaml", cause=cause)

    def test_endless_input_to_each_command(self):
        self.write("usher-test.yaml", "policies: [/dev/zero]\ncases: []\n")
        for command in ("check -p p.json", "check p.json -p", "eval 1 -f", "lint", "test"):
            self.assert_refused(*command.split(), "/dev/zero", cause="/dev/zero:1: error: the doc")
        self.assert_refused("test", cause="larger than 64 MiB")
        with open("/dev/zero") as endless:
            self.assert_refused("eval", stdin=endless, cause="over 1 MiB")

    def test_the_most_values_that_the_server_takes_are_judged(self):
        item = {"apiVersion": "example.com/v1", "kind": "Dense", "metadata": {"name": "a"}}
        self.write("dense.json", json.dumps(item | {"spec": [0] * (3 * MIB // 2)}))
        self.assertEqual(
            self.usher("eval", "-f", "dense.json", "size(object.spec)").stdout, "1572864\n"
        )


class MissingTimeZones(CommandTest):
    def test_are_no_error_that_a_policy_could_excuse(self):
        self.write("zone.json", stream(*excusing("timestamp(0).getHours('Europe/Paris') == 9")))
        self.write("a.yaml", YAML + "{}")
        self.assertEqual(self.usher("check", "-p", "zone.json", "a.yaml").returncode, 1)
        with mock.patch.dict(os.environ, TZDIR=str(self.folder)):
            done = self.usher("check", "-p", "zone.json", "a.yaml")
        self.assertIn("needs a time zone database", done.stderr)
        self.assertEqual(done.returncode, 2)


TEXT = "object.data.text"
HARD_EVALUATIONS = [
    ("256 MiB of memory", grown("'ab'", "x + x", 60) + ".all(x, x == '')"),
    ("256 MiB of memory", grown("[1]", "x + x", 60) + ".all(x, x == [])"),
    ("256 MiB of memory", f"{TEXT}.replace('a', {TEXT}) == ''"),
    ("2,000 levels", grown("1", "[" * 20 + "x" + "]" * 20, 150) + ".all(x, x != x || true)"),
    ("processor time", grown("1", "[x, x]", 20) + f".all(x, {repeatedly('x == x')})"),
    ("processor time", f"[dyn({TEXT}.replace('a', 'é'))].all(x, {repeatedly('x.size() > 0')})"),
    ("processor time", f"[dyn({TEXT} + 'b')].all(x, {repeatedly(f'x > dyn({TEXT})')})"),
    ("processor time", repeatedly(r"!'a'.matches(string(i * j) + r'\pL{200}')")),
    ("processor time", f"{TEXT}.substring(500000).findAll('a*b|a') == []"),
    ("million digits", "quantity('1e2000000').add(1).isInteger()"),
    ("processor time", f"{TEXT}.matches('(?:a?){{1000}}a{{1000}}b')"),
    ("over 256 KiB", f"''.matches({TEXT})"),
    ("Unicode classes", rf"''.matches({TEXT}.substring(0, 2000).replace('a', r'\p{{Cn}}'))"),
    ("over 40 MiB", rf"''.matches({TEXT}.substring(0, 50).replace('a', r'\pL{{1000}}'))"),
]


class Expressions(CappedTest):
    def setUp(self):
        super().setUp()
        self.write("large.json", stream(LARGE))

    def assert_no_verdict(self, documents, cause):
        self.write("p.json", stream(*documents))
        self.assert_refused("check", "-p", "p.json", "large.json", cause=cause)

    def test_no_failure_policy_excuses_a_limit(self):
        for cause, expression in HARD_EVALUATIONS:
            with self.subTest(expression[-60:]):
                self.assert_no_verdict(excusing(expression), cause)

    def test_a_long_chain_of_variables(self):
        chain = ["0"] + [f"variables.v{i} + 1" for i in range(20_000)]
        self.assert_no_verdict(excusing("variables.v20000 < 0 || true", chain), "too long a chain")

    def test_eval_and_test_give_no_result(self):
        cause, expression = HARD_EVALUATIONS[3]
        self.assert_refused("eval", expression, cause=cause)
        self.assert_refused("eval", "-f", "large.json", grown(TEXT, "[x, x]", 14), cause="64 MiB")
        self.write("p.json", stream(*excusing(expression)))
        case = {"name": "deep", "object": "large.json", "expect": "error"}
        self.write("usher-test.yaml", json.dumps({"policies": ["p.json"], "cases": [case]}))
        self.assert_refused("test", cause=cause)

    def test_what_cannot_be_compiled_is_invalid(self):
        patterns = " || ".join(rf"''.matches(r'{i}\pL{{200}}')" for i in range(2000))
        for cause, expression in [
            ("code point", "1 + " * 30_000 + "1 > 0"),
            ("recursion", "1 + " * 20_000 + "1 > 0"),
            ("recursion", "object" + ".a" * 40_000),
            ("recursion", "(" * 40_000 + "true" + ")" * 40_000),
            ("recursion", "false ? true : " * 6000 + "true"),
            ("too complex", "[1]" + ".map(x, {x: x})" * 40 + " == []"),
            ("over 40 MiB", "''.matches('" + "(a{1000})" * 10_000 + "')"),
            ("over 40 MiB", "''.find('" + "(a{1000})" * 10_000 + "') == ''"),
            ("processor time", patterns),
        ]:
            with self.subTest(expression[:30]):
                self.assert_no_verdict(excusing(expression), cause)
                done = self.usher("lint", "p.json")
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stdout)

    def test_lint_does_not_write_out_a_doubling_constant(self):
        chain = ["dyn(1)"] + [f"[variables.v{i}, variables.v{i}]" for i in range(100)]
        self.write("p.json", stream(*excusing("variables.v100 != variables.v100", chain)))
        self.assertIn("2 valid", self.usher("lint", "p.json").stdout)


class Webhook(CappedTest):
    def assert_no_verdict(self, response, cause):
        self.assertFalse(response["allowed"])
        self.assertRegex(response["status"]["message"], f"^usher could not decide: .*{cause}")

    def test_refuses_and_goes_on_serving(self):
        choices = [HARD_EVALUATIONS[i] for i in (0, 3, 4, 10)]
        expression = " : ".join(
            f"request.name == '{i}' ? ({text})" for i, (_, text) in enumerate(choices)
        )
        usher = self.enterContext(webhook_support.Serving(excusing(expression + " : true")))
        for i, (cause, _) in enumerate(choices):
            review = webhook_support.review(LARGE, name=str(i))
            self.assert_no_verdict(usher.validate(review), cause)

        plain = json.dumps(webhook_support.review(LARGE), separators=(",", ":")).encode()
        hard = [b"[" + b"1," * 15 * MIB + b"1]", b"[" * 15 * MIB + b"]" * 15 * MIB]
        with ThreadPoolExecutor() as pool:
            bodies = [plain.replace(b'"jo"', value) for value in hard]
            for response in pool.map(usher.validate, bodies):
                self.assert_no_verdict(response, "(the document|nested)")
        self.assertTrue(usher.validate(plain)["allowed"])


class Lookups(CappedTest):
    def setUp(self):
        super().setUp()
        self.space = image_support.Workspace(self.addCleanup)
        self.space.require_attestation_by(self.space.new_key("key.pem"))

    def assert_lookup_fails(self, flag, answer, cause):
        server = image_support.MockServer(self.addCleanup, answer)
        outcome = self.space.check(f"{server.host}/a@{image_support.digest('a')}", flag, server.url)
        self.assertEqual(outcome.status, 2, outcome.output)
        self.assertIn(cause, outcome.output + outcome.errors)

    def test_an_endless_reply(self):
        for flag, cause in [("--cosign-registry", "over 1024 KiB"), ("--grafeas", "over 4096 KiB")]:
            self.assert_lookup_fails(flag, lambda _: (200, itertools.repeat(b" " * 65536)), cause)

    def test_endless_pages_and_redirects(self):
        link = {"Link": '</v2/a/referrers/x>; rel="next"'}
        again = {"Location": "/again"}
        for flag, reply, cause in [
            ("--cosign-registry", (200, {}, link), "more signatures"),
            ("--cosign-registry", (200, {"manifests": [0] * 300_000}, link), "malformed digest"),
            ("--cosign-registry", (302, b"", again), "too many redirects"),
            ("--grafeas", (200, {"nextPageToken": "more"}), "more occurrences"),
            ("--grafeas", (200, {"nextPageToken": "more", "occurrences": [0] * MIB}), "more occ"),
        ]:
            self.assert_lookup_fails(flag, lambda _, reply=reply: reply, cause)


class InputAndOutput(CappedTest):
    def setUp(self):
        super().setUp()
        self.write("a.yaml", config_map("a"))

    def test_lost_results_are_no_success(self):
        key = image_support.Workspace(self.addCleanup)
        attest = f"attest --key {key.path / key.new_key('k')} --attestor {image_support.ATTESTOR}"
        cluster = image_support.MockServer(self.addCleanup, empty_cluster)
        self.write("kubeconfig", json.dumps(webhook_support.kubeconfig_for(cluster.url)))
        reader, writer = os.pipe()
        os.close(reader)
        sinks = [self.enterContext(open(target, "w")) for target in ("/dev/full", writer)]
        for command in [
            "--help",
            "--version",
            "check --help",
            "completion bash",
            "check -p p.json a.yaml",
            "check -p p.json -o sarif a.yaml",
            "eval 1",
            "eval 1 -f a.yaml",
            "lint p.json",
            f"test {shlex.quote(str(ROOT / 'examples'))}",
            f"{attest} --print-attestor",
            "snapshot --kubeconfig kubeconfig",
            "audit -p p.json --kubeconfig kubeconfig",
        ]:
            with self.subTest(command):
                done = self.usher(*shlex.split(command))
                self.assertEqual(done.returncode, 0, done.stderr)
                for sink in sinks:
                    self.assertEqual(self.usher(*shlex.split(command), stdout=sink).returncode, 2)

    def test_a_lost_audit_log_is_no_success(self):
        self.write("p.json", policy("false", "Audit"))
        command = ("check", "-p", "p.json", "a.yaml", "--audit-log")
        self.assertEqual(self.usher(*command, "log").returncode, 0)
        self.assert_refused(*command, "/dev/full", cause="cannot write the audit log")

    def test_unreadable_input_is_no_success(self):
        (self.folder / "m").mkdir()
        (self.folder / "m/usher-test.yaml").symlink_to("gone")
        # Reading the start of this fails, even for root.
        for path in ("/proc/self/mem", "m"):
            for command in ("check -p p.json a.yaml", "check -p p.json a.yaml -p", "lint p.json"):
                self.assert_refused(*command.split(), path, cause="cannot read")
            self.assert_refused("eval", "1", "-f", "a.yaml", "-f", path, cause="cannot read")
            self.assert_refused("test", ROOT / "examples", path, cause="cannot read")
        folder = os.open(self.folder, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        self.assert_refused("eval", stdin=folder, cause="cannot read standard input")


def empty_cluster(request):
    """An API server that has one ConfigMap, and nothing else."""
    path = request.path.partition("?")[0]
    resource = {"name": "configmaps", "kind": "ConfigMap", "namespaced": True}
    resource["verbs"] = ["create", "list"]
    items = [webhook_support.config_map("a", size="1")] if path.endswith("/configmaps") else []
    return 200, {
        "major": "1",
        "minor": "34",
        "versions": ["v1"],
        "groups": [],
        "resources": [resource],
        "metadata": {"resourceVersion": "1"},
        "items": items,
    }


if __name__ == "__main__":
    unittest.main()
