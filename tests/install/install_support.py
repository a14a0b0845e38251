"""What any installed usher must do, however it got there."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, programs

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def run(*command, status=0, **options):
    """The command's standard output."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode != status:
        raise AssertionError(f"{command}: status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def folder_with_examples(add_cleanup):
    """A folder outside the checkout."""
    folder = Path(tempfile.mkdtemp(prefix="usher install "))
    add_cleanup(shutil.rmtree, folder)
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    return folder


class InstalledProgram:
    """Tests for a class that has the install's `prefix`, and a `folder` with the examples.

    `zsh_setup` is what it takes for zsh to look under that prefix.
    """

    zsh_setup = ""

    def environment(self):
        path = f"{self.prefix}/bin:/usr/bin:/bin"
        known = {"HOME": self.folder, "LANG": "C.UTF-8", "TERM": "dumb"}
        return known | {"PATH": path, "XDG_DATA_DIRS": self.prefix / "share"}

    def as_user(self, *command, status=0):
        return run(*command, status=status, cwd=self.folder, env=self.environment())

    def usher(self, *arguments, status=0):
        return self.as_user(self.prefix / "bin/usher", *arguments, status=status)

    def test_checks_manifests(self):
        printed = self.usher("check", "-o", "jsonl", "-p", "policies", "manifests", status=1)
        denials = [row for row in map(json.loads, printed.splitlines()) if not row["allowed"]]
        self.assertEqual([(row["kind"], row["name"]) for row in denials], [("Deployment", "web")])
        self.assertIn("at most 5 replicas", denials[0]["message"])
        self.assertIn("1 admitted", self.usher("check", "-p", "policies", "manifests/worker.yaml"))

    def test_is_a_plugin_of_kubectl(self):
        arguments = ("check", "-p", "policies", "manifests")
        printed = self.as_user(programs.kubernetes() / "kubectl", "usher", *arguments, status=1)
        self.assertEqual(printed, self.usher(*arguments, status=1))

    def test_the_man_page_has_every_command_and_flag_of_the_help(self):
        source = run("gzip", "-dc", self.prefix / "share/man/man1/usher.1.gz")
        groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n"]
        done = subprocess.run(groff, input=source, capture_output=True, text=True, check=True)
        self.assertEqual(done.stderr, "")
        _, *parts = re.split(r"^   (\w+)$", done.stdout, flags=re.M)
        sections = dict(zip(parts[::2], parts[1::2], strict=True))
        self.assertEqual(list(sections), re.findall(r"^  (\w+)  ", self.usher("--help"), re.M))
        for command, section in sections.items():
            for line in self.usher(command, "--help").splitlines():
                if line.startswith("  ") and "--help" not in line:
                    self.assertIn("".join(line.split()), "".join(section.split()))

    def test_bash_completes(self):
        script = """
            source /usr/share/bash-completion/bash_completion
            _completion_loader usher
            COMP_WORDS=(usher check --exp) COMP_CWORD=2
            _usher && echo "${COMPREPLY[*]}"
        """
        self.assertEqual(self.as_user("bash", "-c", script), "--explain\n")

    def test_fish_completes(self):
        for typed, completed in [
            ("li", "lint"),
            ("check --exp", "--explain"),
            ("test -o s", "sarif"),
        ]:
            offered = self.as_user("fish", "-c", f"complete -C 'usher {typed}'")
            self.assertEqual(offered.split()[0], completed)

    def test_zsh_completes(self):
        self.assert_zsh_completes(f"{self.zsh_setup}\nautoload -Uz compinit; compinit -u -D")

    def assert_zsh_completes(self, setup):
        lines = {
            "li\t": "lint",
            "check --exp\t": "check --explain",
            "test -o s\t": "test -o sarif",
            "audit --output=policy\t": "audit --output=policyreport",
            "check -p pol\tte\t -p ima\t mani\tw\t": (
                "check -p policies/team-label.yaml -p images manifests/worker.yaml"
            ),
            "serve --listen :1 --tls-k\tpol\t": "serve --listen :1 --tls-key=policies",
            "completion z\t": "completion zsh",
        }
        # Only an interactive zsh completes. In it, `usher` notes the words that it is given.
        keep_words = 'usher() { print -r -- "$*" >> ~/completed }'
        (self.folder / ".zshrc").write_text(f"{setup}\n{keep_words}\n: > ~/completed\n")
        self.type_into(["zsh", "-d", "-i"], "".join(f"usher {keys}\n" for keys in lines) + "exit\n")
        self.assertEqual((self.folder / "completed").read_text().splitlines(), [*lines.values()])

    def type_into(self, command, keys):
        terminal, its_side = pty.openpty()
        streams = {"stdin": its_side, "stdout": its_side, "stderr": its_side}
        options = {"cwd": self.folder, "env": self.environment(), "start_new_session": True}
        shell = subprocess.Popen(command, **streams, **options)
        try:
            os.write(terminal, keys.encode())
            for _ in range(3000):
                if shell.poll() is not None:
                    return
                if select.select([terminal], [], [], 0.02)[0]:
                    os.read(terminal, 65536)
            self.fail(f"{command} did not end")
        finally:
            shell.kill()
            shell.wait()
            os.close(terminal)
            os.close(its_side)
