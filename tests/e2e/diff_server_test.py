"""The real server gives the examples of `usher diff` the verdicts that usher claims."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from command_line_test import USHER, stream
from harness import cases
from harness.control_plane import ControlPlane
from harness.server_answers import ServerAnswers

POD = "(has(object.spec.template) ? object.spec.template.spec : object.spec)"

# The group and resource, and an expression that denies some of its valid objects.
DENIALS = [
    ("", "pods", f"{POD}.containers.all(c, !has(c.volumeMounts) || c.name != 'db')"),
    ("", "pods", f"{POD}.containers.all(c, !has(c.livenessProbe) || !c.image.endsWith(':dev'))"),
    ("apps", "statefulsets", f"!{POD}.?initContainers.orValue([]).exists(c, has(c.ports))"),
    ("apps", "deployments", "object.spec.template.metadata.labels[?'tier'] != optional.of('x')"),
    ("batch", "jobs", f"{POD}.containers.all(c, c.resources.?limits.?cpu.orValue('') != '3')"),
    ("", "services", "object.spec.type != 'ExternalName'"),
    ("", "persistentvolumeclaims", "object.spec.?storageClassName.orValue('') != 'fast'"),
    ("networking.k8s.io", "ingresses", "object.spec.?rules.orValue([]).all(r, !has(r.http))"),
    ("rbac.authorization.k8s.io", "rolebindings", "!has(object.subjects)"),
    ("", "configmaps", "namespaceObject.metadata.labels[?'env'].orValue('') != 'prod'"),
]


def state(index, group, resource, expression):
    rule = {"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource]}
    constraints = {"resourceRules": [rule | {"operations": ["CREATE"]}]}
    name, validations = f"p{index}", [{"expression": expression}]
    return [
        cases.policy(name, matchConstraints=constraints, validations=validations),
        cases.binding(name),
    ]


class Examples(unittest.TestCase):
    def example(self, old, new):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in ("old.json", "new.json")]
            for path, documents in zip(paths, (old, new), strict=True):
                path.write_text(stream(*documents))
            command = [USHER, "diff", "-o", "jsonl", "--kubernetes-version", "1.34", *paths]
            printed = subprocess.run(command, capture_output=True, text=True).stdout
        return json.loads(printed)["newlyDenied"]["examples"][0]

    def test_the_server_admits_each_before_and_denies_it_after(self):
        server = ServerAnswers(self.enterContext(ControlPlane()))
        for index, (group, resource, expression) in enumerate(DENIALS):
            with self.subTest(expression):
                new = state(index, group, resource, expression)
                example = self.example(state(index, group, resource, "true"), new)
                server.store(example.get("state", []))
                server.store_for([example])
                with server.enforcing([]):
                    reply = server.send(example)
                    self.assertTrue(reply.ok, reply.body)
                with server.enforcing(new):
                    self.assertEqual(server.send(example).message, example["denial"]["message"])
