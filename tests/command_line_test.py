"""The binary as scripts and people meet it: files, exit statuses, formats and terminals."""

import json
import os
import pty
import select
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[1]
USHER = Path(os.environ.get("USHER", ROOT / "build/release/usher")).resolve()
HOSTILE = 'a"b<c>&d]]>\x1b[31m%0A::error::[x](y)\u202e'


def policy(expression, action="Deny", **validation):
    group = "admissionregistration.k8s.io/v1"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"]}
    spec = {
        "matchConstraints": {"resourceRules": [rule | {"resources": ["configmaps", "secrets"]}]},
        "validations": [{"expression": expression, **validation}],
    }
    named = {"apiVersion": group, "metadata": {"name": "p"}}
    binding = {"policyName": "p", "validationActions": [action]}
    return stream(
        named | {"kind": "ValidatingAdmissionPolicy", "spec": spec},
        named | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding},
    )


def stream(*documents):
    return "".join(json.dumps(document) + "\n" for document in documents)


def config_map(name, size=1):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  size: '{size}'\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="usher é ")))
        self.write("p.json", policy("int(object.data.size) < 6", message="too big"))

    def write(self, name, text, encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))

    def usher(self, *arguments, stdin="", stdout=subprocess.PIPE):
        return subprocess.run(
            [USHER, *arguments],
            cwd=self.folder,
            input=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            timeout=120,
        )

    def check(self, *arguments, stdin=""):
        done = self.usher("check", "-p", "p.json", "-o", "jsonl", *arguments, stdin=stdin)
        return done, [json.loads(line) for line in done.stdout.splitlines()]

    def assert_undecided(self, done, text):
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(text, done.stderr)


class Input(CommandTest):
    def test_exit_status_follows_the_verdict(self):
        self.assertEqual(self.check("-", stdin=config_map("a"))[0].returncode, 0)
        self.assertEqual(self.check("-", stdin=config_map("a", 9))[0].returncode, 1)

    def test_a_bad_file_does_not_stop_the_others(self):
        self.write("m/a.yaml", "a: [")
        self.write("m/b.yaml", config_map("b", 9))
        done, rows = self.check("m", "gone.yaml")
        self.assert_undecided(done, "m/a.yaml:2: error: invalid YAML")
        self.assertIn("gone.yaml: error: cannot read it", done.stderr)
        self.assertEqual([row["name"] for row in rows], ["b"])

    def test_a_walk_skips_only_what_is_no_manifest(self):
        self.write("m/Chart.yaml", "apiVersion: v2\nname: shop\n")
        self.write("m/values.yaml", "kind: Deployment\nreplicas: 2\n")
        self.write("m/package.json", '{"name": "x"}')
        self.write("m/kustomization.yaml", "resources: [a.yaml]\n")
        self.write("m/.hidden/values.yaml", config_map("hidden", 9))
        (self.folder / "m/loop").symlink_to(".")
        done, rows = self.check("m")
        self.assertEqual((done.returncode, len(rows)), (1, 1))
        self.assertIn("skipped 4 files", done.stderr)

    def test_a_stray_part_of_a_manifest_is_an_error(self):
        self.write("m/a.yaml", config_map("a") + "---\nimmutable: true\n")
        self.assert_undecided(self.check("m")[0], "m/a.yaml:8: error: not a Kubernetes object")

    def test_nothing_to_judge_or_to_judge_by_is_an_error(self):
        self.write("a.yaml", config_map("a"))
        self.write("empty.yaml", "# nothing\n")
        self.write("other.yaml", "{apiVersion: kyverno.io/v1, kind: Policy, metadata: {name: a}}")
        self.assert_undecided(self.check("-")[0], "found no objects")
        self.assert_undecided(self.usher("check", "-p", "a.yaml", "a.yaml"), "names nothing")
        self.assert_undecided(self.check("-p", "empty.yaml", "a.yaml")[0], "empty.yaml: error")
        self.assert_undecided(self.check("-p", "other.yaml", "a.yaml")[0], "other.yaml:1: error")
        self.assert_undecided(self.check("-p", "-", "-")[0], "only once")
        self.assert_undecided(self.usher("test"), "found no test case")

    def test_no_case_is_no_coverage(self):
        done = self.usher("test", "--coverage")
        self.assert_undecided(done, "found no test case")
        self.assertNotIn("coverage", done.stdout)

    def test_many_objects_keep_their_order_and_see_every_namespace(self):
        self.write("p.json", policy("has(namespaceObject.metadata.labels.known)"))
        documents = []
        for i in range(600):
            space = {"name": f"n{i}", "labels": {"known" if i % 2 else "other": "yes"}}
            inside = {"apiVersion": "v1", "kind": "ConfigMap"}
            inside["metadata"] = {"name": "c", "namespace": f"n{i}"}
            documents += [inside, {"apiVersion": "v1", "kind": "Namespace", "metadata": space}]
            documents.append(inside)
        as_list = {"apiVersion": "v1", "kind": "List", "items": documents}
        for text in (stream(*documents), stream(as_list)):
            rows = self.check("-", stdin=text)[1]
            self.assertEqual(
                [row["allowed"] for row in rows], [False, True, False, True, True, True] * 300
            )

    def test_old_objects_make_updates(self):
        self.write("p.json", policy("request.operation == 'CREATE'"))
        self.write("old.yaml", config_map("a"))
        both = config_map("a") + "---\n" + config_map("b")
        rows = self.check("--old", "old.yaml", "-", stdin=both)[1]
        self.assertEqual([row["allowed"] for row in rows], [False, True])


class Output(CommandTest):
    def hostile_reports(self, output):
        """From each command, with hostile text in a file name, a message and a case's name."""
        name = f"{HOSTILE}\n.yaml"
        self.write("p.json", policy("false", message=HOSTILE))
        self.write("bad.json", policy(HOSTILE))
        self.write(name, config_map("a"))
        case = {"name": HOSTILE + "\n::error::", "object": name, "expect": "allow"}
        self.write("usher-test.yaml", json.dumps({"policies": ["p.json"], "cases": [case]}))
        for arguments in (["check", "-p", "p.json", name], ["lint", "bad.json"], ["test"]):
            done = self.usher(*arguments, "-o", output)
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertNotIn("\x1b", done.stdout + done.stderr)
            yield done.stdout

    def test_text_stays_text(self):
        for report in self.hostile_reports("text"):
            self.assertNotIn("\u202e", report)
            self.assertNotIn("\n::", report)

    def test_json_keeps_the_text_whole(self):
        report = json.loads(next(self.hostile_reports("json")))
        self.assertEqual(report["results"][0]["violations"][0]["message"], HOSTILE)
        self.assertEqual(report["summary"]["denied"], 1)

    def test_sarif_has_no_links_and_plain_uris(self):
        for report in self.hostile_reports("sarif"):
            result = json.loads(report)["runs"][0]["results"][0]
            self.assertNotIn("[x](y)", result["message"]["text"])
            uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            self.assertRegex(uri, r"^[\w%./-]+$")

    def test_junit_is_well_formed(self):
        for report in self.hostile_reports("junit"):
            self.assertIn("b<c>&d]]>", ElementTree.fromstring(report).find(".//failure").text)

    def test_github_gets_one_command_for_each_finding(self):
        for report in self.hostile_reports("github"):
            commands = [line for line in report.split("\n") if line.lstrip().startswith("::")]
            self.assertEqual(len(commands), 1)
            self.assertIn("%250A", commands[0])

    def test_a_report_records_what_could_not_be_decided(self):
        done = self.usher("check", "-p", "gone", "-o", "junit", "-")
        self.assertIsNotNone(ElementTree.fromstring(done.stdout).find(".//error"))

    def test_a_secret_is_not_shown(self):
        self.write("p.json", policy("object.data.key == ''"))
        secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  key: aHVzaA==\n"
        done = self.usher("check", "-p", "p.json", "--explain", "-", stdin=secret)
        self.assertIn("<stdin>:5: deny", done.stdout)
        self.assertNotIn("aHVzaA", done.stdout)

    def test_an_audit_log_on_standard_output_overwrites_no_result(self):
        self.write("a.yaml", config_map("a", 9))
        with (self.folder / "out").open("w") as out:
            command = "check -p p.json -o jsonl --audit-log /dev/stdout a.yaml"
            self.usher(*command.split(), stdout=out)
        rows = [json.loads(line) for line in (self.folder / "out").read_text().splitlines()]
        self.assertEqual(sorted("event" in row for row in rows), [False, True])

    def test_standard_streams_may_be_sockets(self):
        ours, theirs = map(self.enterContext, socket.socketpair())
        ours.sendall(config_map("a", 9).encode())
        ours.shutdown(socket.SHUT_WR)
        command = [USHER, "check", "-p", "p.json", "--audit-log", "/dev/stdout", "-"]
        done = subprocess.run(command, cwd=self.folder, stdin=theirs, stdout=theirs, timeout=120)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b'"event":"deny"', ours.recv(1 << 16))

    def test_results_that_cannot_be_written_are_no_success(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "w") as full, open(writer, "w") as closed:
            for sink in (full, closed):
                done = self.usher("check", "-p", "p.json", "-", stdin=config_map("a"), stdout=sink)
                self.assertEqual(done.returncode, 2)


class Terminal(CommandTest):
    def on_terminal(self, *arguments, typed=(), **environment):
        """What the terminal shows. Each of `typed` is sent once a new prompt has appeared."""
        settings = {"TERM": "xterm", "XDG_STATE_HOME": str(self.folder), **environment}
        ours, theirs = pty.openpty()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        shown, waiting, unanswered = b"", list(typed), b""
        with subprocess.Popen([USHER, *arguments], cwd=self.folder, env=settings, **streams) as run:
            os.close(theirs)
            try:
                while select.select([ours], [], [], 60)[0]:
                    piece = os.read(ours, 4096)
                    shown, unanswered = shown + piece, unanswered + piece
                    if unanswered.endswith(b"> "):
                        if not waiting:
                            break
                        os.write(ours, waiting.pop(0))
                        unanswered = b""
            except OSError:  # The program has ended.
                pass
            run.kill()
        os.close(ours)
        return shown.decode()

    def test_colour_yields_to_no_color(self):
        self.write("a.yaml", config_map("a", 9))
        self.assertIn("\x1b[", self.on_terminal("check", "-p", "p.json", "a.yaml"))
        self.assertNotIn("\x1b[", self.on_terminal("check", "-p", "p.json", "a.yaml", NO_COLOR="1"))

    def test_the_prompt_remembers_earlier_runs(self):
        self.assertIn("42", self.on_terminal("eval", typed=[b"6 * 7\n"]))
        self.assertIn("42", self.on_terminal("eval", typed=[b"\x10\n"]))

    def test_expressions_may_be_piped(self):
        done = self.usher("eval", stdin="1 + 1\n\n1 / 0\n[3]")
        self.assertEqual((done.returncode, done.stdout), (1, "2\n[3]\n"))

    def test_bash_completes_commands_flags_and_choices(self):
        script = self.usher("completion", "bash").stdout
        for words, expected in [
            ("li", "lint"),
            ("check --ex", "--exclude --explain"),
            ("test -o s", "sarif"),
        ]:
            ask = f"COMP_WORDS=(usher {words}); COMP_CWORD={len(words.split())}; _usher"
            done = subprocess.run(
                ["bash", "-c", f'{script}\n{ask}; echo "${{COMPREPLY[*]}}"'], capture_output=True
            )
            self.assertEqual(done.stdout.decode().strip(), expected)

    def test_each_command_has_examples(self):
        listing = self.usher("--help").stdout.partition("Subcommands:")[2].partition("\n\n")[0]
        commands = [line.split()[0] for line in listing.splitlines() if line[2:3].strip()]
        self.assertIn("check", commands)
        for command in commands:
            self.assertIn("Examples:", self.usher(command, "--help").stdout)
        self.assert_undecided(self.usher("chekc"), 'did you mean "check"?')


if __name__ == "__main__":
    unittest.main()
