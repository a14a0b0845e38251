"""Installs the .deb of `make package` on this machine, uses it, and removes it."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from harness import ROOT
from install_support import AS_ROOT, InstalledProgram, folder_with_examples, run


class DebianPackage(InstalledProgram, unittest.TestCase):
    prefix = Path("/usr")

    @classmethod
    def setUpClass(cls):
        if subprocess.run(["dpkg", "--status", "usher"], capture_output=True).returncode == 0:
            raise AssertionError("this would replace and then remove the usher that is installed")
        cls.package = max((ROOT / "build/package").glob("usher_*.deb"), key=os.path.getmtime)
        cls.folder = folder_with_examples(cls.addClassCleanup)
        cls.addClassCleanup(run, *AS_ROOT, "dpkg", "--purge", "usher")
        run(*AS_ROOT, "dpkg", "--install", cls.package)

    def packages_in(self, field):
        listed = run("dpkg-deb", "--field", self.package, field)
        return {entry.split()[0] for entry in re.split("[,|]", listed)}

    def test_depends_on_the_libraries_that_it_links(self):
        linked = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", "/usr/bin/usher"))
        self.assertLessEqual({owner_of(name) for name in linked}, self.packages_in("Depends"))

    def test_recommends_the_libraries_that_it_loads(self):
        sources = "".join(path.read_text() for path in (ROOT / "src").rglob("*.cc"))
        loaded = set(re.findall(r'"(lib\w+\.so\.\d+)"', sources))
        self.assertIn("libcurl.so.4", loaded)
        # Debian names a library's package after its file.
        named = {name.replace(".so.", "") for name in loaded}
        self.assertLessEqual(named, self.packages_in("Recommends"))


def owner_of(library):
    return run("dpkg-query", "--search", f"*-linux-gnu/{library}").partition(":")[0]


if __name__ == "__main__":
    unittest.main()
