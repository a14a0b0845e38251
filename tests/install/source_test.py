"""Builds what is committed from a clone, with plain CMake, and uses the installed copy."""

import json
import os
import shutil
import unittest

from harness import ROOT
from install_support import InstalledProgram, folder_with_examples, run


class FromClone(InstalledProgram, unittest.TestCase):
    zsh_setup = 'fpath=("$HOME/prefix/share/zsh/site-functions" $fpath)'

    @classmethod
    def setUpClass(cls):
        cls.folder = folder_with_examples(cls.addClassCleanup)
        clone, cls.prefix = cls.folder / "clone", cls.folder / "prefix"
        run("git", "clone", "--quiet", ROOT.as_uri(), clone)
        # Laid out like the checkout's, so that ccache can spare compiling the same text again.
        build = clone / "build/release"
        run("cmake", "-G", "Ninja", "-S", clone, "-B", build, "-DUSHER_TESTS=OFF")
        run("cmake", "--build", build, env=os.environ | {"CCACHE_BASEDIR": str(clone)})
        run("cmake", "--install", build, "--prefix", cls.folder / "staged")
        cls.compiled = json.loads((build / "compile_commands.json").read_text())
        # What is installed must need neither its sources nor the place where it was put.
        shutil.rmtree(clone)
        (cls.folder / "staged").rename(cls.prefix)

    def test_the_build_is_optimised(self):
        for unit in self.compiled:
            self.assertRegex(unit["command"], " -O[23] ")

    def test_a_program_links_the_installed_library(self):
        self.as_user("cmake", "-S", "library", "-B", "admit", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.as_user("cmake", "--build", "admit")
        files = ("policies/replica-limit.yaml", "manifests/shop.yaml")
        printed = self.as_user("admit/admit", *files, status=1)
        self.assertEqual(printed, "manifests/shop.yaml:7: at most 5 replicas\n")

    def test_zsh_completes_with_the_script_sourced(self):
        self.assert_zsh_completes("source <(usher completion zsh)")


class AsSubdirectory(unittest.TestCase):
    def test_gives_the_target_and_leaves_the_outer_project_alone(self):
        folder = folder_with_examples(self.addCleanup)
        (folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.25)
            project(outer LANGUAGES CXX)
            add_subdirectory("{ROOT}" usher)
            add_subdirectory(library)
        """)
        run("cmake", "-G", "Ninja", "-S", ".", "-B", "build", cwd=folder)
        # The modules are the ones that `make test` links, so only the example is compiled.
        run("ninja", "-C", "build", "library/CMakeFiles/admit.dir/admit.cc.o", cwd=folder)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (folder / "build/CMakeCache.txt").read_text())
        run("cmake", "--install", "build", "--prefix", "prefix", cwd=folder)
        self.assertFalse((folder / "prefix").exists())


if __name__ == "__main__":
    unittest.main()
