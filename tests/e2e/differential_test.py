"""A short round of tools/compare-with-server."""

import json
import unittest
from random import Random

from differential import Tally, admission, expressions, mutations, objects, resources, type_checking
from differential.score import Match
from harness import cases, control_plane, programs
from harness.control_plane import ControlPlane
from harness.server_answers import ServerAnswers

SEED = 1


class Differential(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        plane = ControlPlane(controllers=[control_plane.TYPE_CHECKING], audit=True)
        cls.plane = cls.enterClassContext(plane)
        cls.server = ServerAnswers(plane)
        admission.set_up(cls.server)

    def assert_agreement(self, tally, at_least):
        shown = [json.dumps(case | {"state": "..."})[:3000] for case in tally.disagreements[:5]]
        self.assertFalse(shown, str(tally))
        self.assertGreaterEqual(tally.agreed, at_least, str(tally))

    def test_expressions(self):
        tally = Tally()
        expressions.compare(self.server, Random(SEED), 1000, tally)
        self.assert_agreement(tally, at_least=1150)

    def test_stored_expressions(self):
        tally = Tally()
        expressions.compare(self.server, Random(SEED), 300, tally, stored=True)
        self.assert_agreement(tally, at_least=150)

    def test_paths(self):
        tally = Tally()
        expressions.compare_paths(self.server, Random(SEED), 1000, tally)
        self.assert_agreement(tally, at_least=1150)

    def test_requests(self):
        requests, documents = Tally(), Tally()
        admission.compare(self.server, Random(SEED), 320, requests, documents)
        self.assert_agreement(documents, at_least=64)
        self.assert_agreement(requests, at_least=300)

    def test_custom_resources(self):
        tally = Tally()
        resources.compare(self.plane, Random(SEED), 400, tally)
        self.assert_agreement(tally, at_least=300)

    def test_type_checking(self):
        tally = Tally()
        type_checking.compare(self.server, self.plane.api, Random(SEED), 8, tally)
        self.assert_agreement(tally, at_least=8)


class Mutations(unittest.TestCase):
    def test_replies_and_objects(self):
        with ControlPlane(cases.MUTATION_FLAGS) as plane:
            comparison = mutations.Comparison(plane, Random(SEED))
            comparison.run(200)
        tally = comparison.tally
        self.assertFalse([json.dumps(case) for case in tally.disagreements[:2]], str(tally))
        self.assertGreaterEqual(tally.agreed, 180, str(tally))
        self.assertGreaterEqual(comparison.admitted, 80)


class DamagedObjects(unittest.TestCase):
    def test_replies_to_objects_of_every_kind(self):
        comparison = objects.Comparison(Random(SEED), programs.KUBERNETES)
        # The server's controllers write to these in their own time, so no seed would repeat a run.
        comparison.kinds_not_updated = ("APIService", "CustomResourceDefinition")
        comparison.run(1500)
        score = comparison.score
        # A Binding is admitted only for a Pod that the server holds.
        self.assertEqual(comparison.kinds_without_example(), [("v1", "Binding")])
        same = score.matches[Match.EXACT] + score.matches[Match.VARYING]
        self.assertEqual(same + score.matches[Match.WORDING], score.matches.total(), score.groups())
        self.assertGreaterEqual(same, 0.99 * score.matches.total(), score.groups())
        self.assertGreaterEqual(score.matches.total(), 1450, str(score))
