"""The benchmarks must notice a wrong verdict and a missed floor. Nothing here is timed."""

import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from bench import manifests, measure, policies
from bench.figure import Figure
from bench.rows.api_server import is_sent_as
from bench.session import Failed, Session, require_same


class Bench(unittest.TestCase):
    def setUp(self):
        self.session = Session(Path(self.enterContext(tempfile.TemporaryDirectory())))

    def test_the_deployments_differ_and_fail_each_check(self):
        texts = list(manifests.deployment_stream(80))
        self.assertEqual(len(set(texts)), len(texts))
        command = self.session.check_command(self.session.write("a.yaml", texts), manifests.CHECKS)
        verdicts = measure.verdicts_of(command)
        denied = [not verdict["allowed"] for verdict in verdicts]
        self.assertEqual(denied, [manifests.is_faulty(index) for index in range(len(texts))])
        failed = {v["expressionIndex"] for each in verdicts for v in each.get("violations", [])}
        self.assertEqual(failed, set(range(10)))

    def test_made_up_policies_match_only_where_they_are_meant_to(self):
        text = manifests.deployment(0).replace("replicas: ", "replicas: 10")
        too_many_replicas = self.session.write("a.yaml", [text])
        for constraints, violations in [
            (policies.on_deployments, 24),
            (policies.on_other_resources, 0),
            (policies.on_other_labels, 0),
        ]:
            state = self.session.write_json("state.json", policies.made_up(24, constraints))
            (verdict,) = measure.verdicts_of(self.session.check_command(too_many_replicas, state))
            self.assertEqual(len(verdict.get("violations", [])), violations)

    def test_a_run_that_decides_nothing_has_no_time(self):
        with self.assertRaisesRegex(Failed, "status 2"):
            measure.cpu_time(self.session.check_command("missing.yaml", manifests.CHECKS))

    def test_a_different_or_missing_verdict_fails(self):
        for ours in ({"a": True, "b": True}, {"a": True}):
            with self.assertRaisesRegex(Failed, "1 verdicts differ, such as that on b"):
                require_same("peer", {"a": True, "b": False}, ours)

    def test_warnings_may_be_missing_only_from_a_full_reply(self):
        warnings = [f"Validation failed for {number} {'x' * 300}" for number in range(20)]
        cut = [warning[:256] for warning in warnings]
        self.assertTrue(is_sent_as(warnings, cut[2:18]))
        self.assertFalse(is_sent_as(warnings, cut[:15]))
        self.assertFalse(is_sent_as(warnings[1:], cut[:16]))

    def test_a_figure_is_held_to_its_bound(self):
        self.assertIn("MISSED", Figure("speed", 11.9, "×", at_least=12, goal=40).render())
        self.assertIn("MISSED", Figure("memory", 31, " MB", at_most=30).render())
        self.assertTrue(Figure("speed", 12, "×", at_least=12, goal=40).holds)


if __name__ == "__main__":
    unittest.main()
