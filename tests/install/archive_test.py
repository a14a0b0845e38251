"""The archive of `make package`: unpacked, in a bare root, and as the CI examples use it."""

import hashlib
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import yaml
from harness import ROOT, programs
from install_support import AS_ROOT, InstalledProgram, folder_with_examples, run

CRON_JOB = """
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  timeZone: Europe/Paris
  jobTemplate:
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
"""


def newest_archive():
    return max((ROOT / "build/package").glob("usher-*.tar.gz"), key=os.path.getmtime)


def unpack(prefix):
    prefix.mkdir(parents=True)
    run("tar", "-xf", newest_archive(), "--strip-components=1", "-C", prefix)


class Unpacked(InstalledProgram, unittest.TestCase):
    zsh_setup = 'fpath=("$HOME/prefix/share/zsh/site-functions" $fpath)'

    @classmethod
    def setUpClass(cls):
        cls.folder = folder_with_examples(cls.addClassCleanup)
        cls.prefix = cls.folder / "prefix"
        unpack(cls.prefix)

    def test_has_the_notice_of_each_library_that_is_linked_in(self):
        command = run("ninja", "-C", ROOT / "build/release", "-t", "commands", "-s", "usher")
        linked = set(re.findall(r"/usr/lib/\S+\.a", command))
        self.assertGreater(len(linked), 3)
        folder = self.prefix / "share/doc/usher/notices"
        notices = {path.read_bytes() for path in folder.iterdir()}
        for library in linked:
            package = run("dpkg-query", "--search", library).partition(":")[0]
            notice = Path("/usr/share/doc", package, "copyright").read_bytes()
            self.assertTrue(notice in notices, package)


class InBareRoot(unittest.TestCase):
    """A root with the C library and nothing else."""

    @classmethod
    def setUpClass(cls):
        cls.root = folder_with_examples(cls.addClassCleanup)
        unpack(cls.root / "usher")
        for library in map(
            Path, re.findall(r"(/\S+) \(", run("ldd", cls.root / "usher/bin/usher"))
        ):
            if re.match(r"ld-linux|lib[cm]\.so", library.name):
                copy = cls.root / library.relative_to("/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(library, copy)

    def usher(self, *arguments, given=""):
        command = [*AS_ROOT, "chroot", self.root, "/usher/bin/usher", *arguments]
        done = subprocess.run(command, input=given, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def test_checks_manifests(self):
        status, printed = self.usher("check", "-p", "policies", "manifests")
        self.assertIn("at most 5 replicas", printed)
        self.assertEqual(status, 1)

    def test_a_time_zone_is_undecided(self):
        status, printed = self.usher("check", "-", given=CRON_JOB)
        self.assertIn("install tzdata", printed)
        self.assertEqual(status, 2)

    def test_names_the_library_that_a_cluster_needs(self):
        cluster = {"name": "a", "cluster": {"server": "https://127.0.0.1:1"}}
        context = {"name": "a", "context": {"cluster": "a"}}
        config = {"clusters": [cluster], "contexts": [context], "current-context": "a"}
        (self.root / "kubeconfig").write_text(yaml.safe_dump(config))
        status, printed = self.usher("snapshot", "--kubeconfig", "kubeconfig")
        self.assertIn("libcurl", printed)
        self.assertEqual(status, 2)


class InCi(unittest.TestCase):
    def setUp(self):
        self.folder = folder_with_examples(self.addCleanup)
        self.archive = newest_archive()
        self.checksum = hashlib.sha256(self.archive.read_bytes()).hexdigest()

    def action(self, status, **inputs):
        """Runs the action's step as a runner would, with releases that are kept in a folder."""
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        (step,) = action["runs"]["steps"]
        inputs = {name: each["default"] for name, each in action["inputs"].items()} | inputs
        known = {f"inputs.{name}": value for name, value in inputs.items()}
        known |= {"github.server_url": self.folder.as_uri(), "github.action_repository": "us/usher"}
        version = self.archive.name.split("-")[1]
        release = self.folder / f"us/usher/releases/download/v{version}"
        release.mkdir(parents=True)
        shutil.copy(self.archive, release)
        environment = {
            name: re.sub(r"\$\{\{ (\S+) }}", lambda found: known[found[1]], value)
            for name, value in step["env"].items()
        }
        environment |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_PATH": self.folder / "path"}
        environment |= {"RUNNER_TEMP": self.folder, "PATH": "/usr/bin:/bin"}
        return run("bash", "-ec", step["run"], status=status, cwd=self.folder, env=environment)

    def test_the_action_fails_on_a_denial(self):
        printed = self.action(
            1, args="check -o github\n-p policies manifests", sha256=self.checksum
        )
        self.assertIn("::error file=manifests/shop.yaml,line=7", printed)

    def test_the_action_leaves_usher_on_the_path(self):
        self.assertEqual(self.action(0, args="", archive=self.archive.as_uri()), "")
        folder = Path((self.folder / "path").read_text().strip())
        self.assertIn(self.archive.name.split("-")[1], run(folder / "usher", "--version"))

    def test_the_action_refuses_another_archive(self):
        self.assertIn("FAILED", self.action(1, args="", sha256="0" * 64))
        self.assertFalse((self.folder / "path").exists())

    def test_actionlint_accepts_the_documented_workflow(self):
        workflow = re.search(r"```yaml\n(on:.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)[1]
        actionlint = programs.install("linters", "actionlint") / "actionlint"
        self.assertEqual(run(actionlint, "-", input=workflow), "")

    def test_the_gitlab_job_writes_its_report(self):
        job = yaml.safe_load((ROOT / "deploy/gitlab-ci.yml").read_text())["usher"]
        script = "\n".join(job["before_script"] + job["script"])
        script = script.replace("/usr/local", "local").replace("/tmp/", "")
        (self.folder / "local").mkdir()
        (self.folder / ".usher.yaml").write_text("policies: [policies]\nmanifests: [manifests]\n")
        environment = {"USHER_ARCHIVE": self.archive.as_uri(), "USHER_SHA256": self.checksum}
        environment["PATH"] = f"{self.folder}/local/bin:/usr/bin:/bin"
        run("sh", "-ec", script, status=1, cwd=self.folder, env=environment)
        report = self.folder / job["artifacts"]["reports"]["junit"]
        self.assertIn("at most 5 replicas", report.read_text())


if __name__ == "__main__":
    unittest.main()
