"""usher must give every answer that was recorded from kube-apiserver and kubectl, word for word."""

import json
import os
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))

from harness import ROOT, cases, chain, custom_resources, programs
from harness.usher_answers import UsherAnswers, UsherFailed, admission_answer

OWN_CASES = ROOT / "tests/cases"
PUBLIC_CASES = ROOT.parent / "shared/corpus"

usher = UsherAnswers()


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


class RecordedCases(unittest.TestCase):
    def assert_same(self, comparisons):
        """Takes (name, recorded answer, usher's answer) for each case."""
        comparisons = list(comparisons)
        self.assertTrue(comparisons, "no cases were found")
        wrong = [
            f"{name[:300]}\n  server: {json.dumps(want)[:1500]}\n  usher:  {json.dumps(got)[:1500]}"
            for name, want, got in comparisons
            if cases.comparable(want) != cases.comparable(got)
        ]
        if wrong:
            self.fail("\n".join([f"{len(wrong)} of {len(comparisons)} differ", *wrong[:20]]))

    def assert_lint(self, loaded):
        rows = usher.lint([case["document"] for case in loaded])
        self.assert_same(
            (case["name"], case["answer"], {key: row.get(key) for key in case["answer"]})
            for case, row in zip(loaded, rows, strict=True)
        )

    def assert_admission(self, scenarios):
        def compare(pair):
            scenario, request = pair
            got = admission_answer(usher.verdict(scenario["state"], request))
            if request.get("orderDependent") or request["answer"] == {"allowed": False}:
                got = {"allowed": got["allowed"]}
            return f"{scenario['name']}: {request.get('name', '')}", request["answer"], got

        self.assert_same(in_parallel(compare, [(s, r) for s in scenarios for r in s["requests"]]))

    def assert_defaults(self, loaded):
        # All the cases of a file were recorded on one server.
        state = {json.dumps(item): item for case in loaded for item in case.get("state", [])}

        def compare(case):
            (got,) = usher.prepared(list(state.values()), [case["object"]])
            return case["name"], case["answer"], got

        self.assert_same(in_parallel(compare, loaded))


class OwnCases(RecordedCases):
    def for_each_file(self, suite, check):
        paths = sorted((OWN_CASES / suite).iterdir())
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                check(cases.load(path))

    def test_expressions(self):
        def check(loaded):
            self.assert_same(
                (case["expression"], case["answer"], got)
                for case, got in zip(loaded, usher.expressions(loaded), strict=True)
            )

        self.for_each_file("expressions", check)

    def assert_chain(self, suite):
        def compare(named):
            file, scenario = named
            release = UsherAnswers(scenario.get("release", programs.KUBERNETES))
            answers = zip(scenario["requests"], chain.usher_answers(release, scenario), strict=True)
            view = chain.without_values if scenario.get("release", "1.34") < "1.34" else dict
            return [
                (
                    f"{file}: {scenario['name']}: {request.get('name', '')}",
                    view(request.get("answer", {"recorded": False})),
                    chain.outcome(got) if request.get("varies") else view(got),
                )
                for request, got in answers
            ]

        paths = sorted((OWN_CASES / suite).iterdir())
        scenarios = [(path.name, scenario) for path in paths for scenario in cases.load(path)]
        self.assert_same(one for each in in_parallel(compare, scenarios) for one in each)

    def test_validation(self):
        self.assert_chain("validation")

    def test_plugins(self):
        self.assert_chain("plugins")

    def test_mutation(self):
        self.assert_chain("mutation")

    def test_releases(self):
        self.assert_chain("releases")

    def test_lint(self):
        self.for_each_file("lint", self.assert_lint)

    def test_lint_of_the_crds_that_were_created(self):
        def compare(named):
            release, request = named
            # A valid CRD without rules is left out of the report, which must not be empty.
            rows = UsherAnswers(release).lint([cases.binding("b"), request["object"]])
            refusal = next((row["message"] for row in rows if not row["valid"]), None)
            if request.get("varies"):
                return request["name"], request["answer"]["allowed"], refusal is None
            return request["name"], request["answer"].get("message"), refusal

        created = [
            (scenario.get("release", programs.KUBERNETES), request)
            for path in sorted((OWN_CASES / "validation").iterdir())
            for scenario in cases.load(path)
            if not any(item["kind"] == cases.POLICY for item in scenario.get("state", []))
            for request in scenario["requests"]
            if chain.operation_of(request) == "CREATE"
            and request["object"]["kind"] == "CustomResourceDefinition"
        ]
        self.assert_same(in_parallel(compare, created))

    def test_admission(self):
        self.for_each_file("admission", self.assert_admission)

    def test_defaults(self):
        self.for_each_file("defaults", self.assert_defaults)

    def test_custom_resources(self):
        def compare(case):
            if "requests" not in case:
                both = case["answer"], custom_resources.usher_validity(usher, case)
                return [(case["name"], *map(custom_resources.comparable_validity, both))]
            answers = zip(
                case["requests"], custom_resources.usher_answers(usher, case), strict=True
            )
            comparisons = []
            for request, got in answers:
                view = custom_resources.in_any_order if request.get("orderDependent") else dict
                name = f"{case['name']}: {json.dumps(request['object'])}"
                comparisons.append((name, view(request["answer"]), view(got)))
            return comparisons

        def check(loaded):
            self.assert_same(one for each in in_parallel(compare, loaded) for one in each)

        self.for_each_file("custom-resources", check)

    def test_versions(self):
        def support(expression, version):
            release = UsherAnswers(version)
            state = [cases.sample_policy(["e"], [expression]), cases.binding("e")]
            try:
                (row,) = release.check([cases.open_crd("Sample"), *state], [cases.sample("e", {})])
            except UsherFailed as failure:
                return "none" if str(failure).startswith("exit 2") else str(failure)
            if not row["allowed"]:
                return row["message"]
            return "new" if release.lint(state)[0]["valid"] else "stored"

        def compare(case):
            got = {version: support(case["expression"], version) for version in case["answer"]}
            return case["expression"], case["answer"], got

        self.for_each_file("versions", lambda each: self.assert_same(in_parallel(compare, each)))

    def test_files(self):
        folder = OWN_CASES / "files"
        answers = json.loads((folder / "answers.json").read_text())

        def compare(name):
            flags = ["-p", folder / "crd/sample.yaml", "-f", folder / name]
            try:
                got = usher.run("eval", *flags, "has(object.spec) ? object.spec : null")
            except UsherFailed as failure:
                names_the_file = str(failure).startswith("exit 2") and name in str(failure)
                got = "refused" if names_the_file else str(failure)
            may_read = answers[name].get("mayRead") and isinstance(got, list) and got
            return name, answers[name].get("specs", "refused"), "refused" if may_read else got

        self.assert_same(in_parallel(compare, answers))


@unittest.skipUnless(PUBLIC_CASES.is_dir(), "the public cases are not in ../shared/corpus")
class PublicCases(RecordedCases):
    def test_documentation_examples(self):
        self.assert_admission(cases.load(PUBLIC_CASES / "admission/documentation.yaml"))
        linted = [case for path in (PUBLIC_CASES / "lint").iterdir() for case in cases.load(path)]
        self.assert_lint([case for case in linted if case["name"].startswith("page-")])

    def test_defaults_of_public_manifests(self):
        self.assert_defaults(cases.load(PUBLIC_CASES / "defaults/public-manifests.jsonl"))

    def test_policy_library(self):
        state = cases.load(PUBLIC_CASES / "library/state.jsonl")
        loaded = cases.load(PUBLIC_CASES / "library/objects.jsonl")
        rows = usher.check(state, [case["object"] for case in loaded])
        self.assert_same(
            (
                case["name"],
                sorted({tuple(violation) for violation in case["answer"]}),
                sorted({(v["policy"], v["message"]) for v in row.get("violations", [])}),
            )
            for case, row in zip(loaded, rows, strict=True)
        )


if __name__ == "__main__":
    unittest.main()
