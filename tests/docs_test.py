"""The commands in the README and the guide must print what those pages say."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
USHER = Path(os.environ.get("USHER", ROOT / "build/release/usher")).resolve()


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S)


def shell(script, folder):
    environment = os.environ | {"PATH": f"{USHER.parent}:{os.environ['PATH']}"}
    return subprocess.run(
        ["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )


class Docs(unittest.TestCase):
    def assert_transcript(self, transcript, folder):
        command, _, printed = transcript.partition("\n")
        done = shell(command.removeprefix("$ "), folder)
        self.assertEqual(done.stderr + done.stdout, printed)

    def test_the_guide_works_from_an_empty_folder(self):
        with tempfile.TemporaryDirectory() as folder:
            for language, text in blocks("docs/guide.md"):
                if language == "console":
                    self.assert_transcript(text, folder)
                elif language == "sh":
                    done = shell(text, folder)
                    self.assertEqual(done.returncode, 0, text + done.stderr + done.stdout)
            self.assertTrue((Path(folder) / "usher.sarif").exists())

    def test_the_readme_shows_real_denials(self):
        transcripts = [text for language, text in blocks("README.md") if language == "console"]
        self.assertEqual(len(transcripts), 3)
        for transcript in transcripts:
            self.assert_transcript(transcript, ROOT)

    def test_the_upgrade_example_is_real(self):
        (transcript,) = [text for kind, text in blocks("docs/versions.md") if kind == "console"]
        self.assert_transcript(transcript, ROOT)

    def test_the_examples_are_fully_covered_and_draw_no_advice(self):
        for command in (
            "test --min-coverage 100 examples",
            "lint --strict examples/policies examples/mutation/policy.yaml",
        ):
            done = shell(f"usher {command}", ROOT)
            self.assertEqual(done.returncode, 0, done.stderr + done.stdout)

    def test_links_lead_to_files(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page}: {target}")


if __name__ == "__main__":
    unittest.main()
