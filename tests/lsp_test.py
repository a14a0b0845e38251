"""`usher lsp`, through its protocol."""

import json

from command_line_test import USHER, CommandTest
from harness.editor import Editor

POLICY = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: p}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
  variables:
    - name: broken
      expression: "BROKEN"
    - name: containers
      expression: object.spec.template.spec.containers
  validations:
    - expression: EXPRESSION
      message: no
"""
BINDING = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: p}
spec: {policyName: p, validationActions: [Deny]}
"""
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {by: "Zoë 😀"}, labels: {a: b}}
spec:
  replicas: 9
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web}]}
"""
# Ways to write an expression, which has a line break to fold.
STYLES = [
    lambda text: text.replace("\n", "\n        "),
    lambda text: ">- # comment\n        " + text.replace("\n", "\n        "),
    lambda text: "|\n        " + text.replace("\n", "\n\n        "),
    lambda text: "'" + text.replace("'", "''").replace("\n", "\n        ") + "'",
    lambda text: json.dumps(text).replace("\\ud83d\\ude00", "\\U0001F600"),
    lambda text: json.dumps(text, ensure_ascii=False),
]


def policy(scalar, broken="1"):
    text = POLICY.replace("EXPRESSION", scalar).replace("BROKEN", broken)
    return text.replace("message: no", "message: 'no'")


def offset(text, position):
    lines = text.splitlines(keepends=True)
    units = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return sum(map(len, lines[: position["line"]])) + len(units.decode("utf-16-le"))


def marked(text, where):
    return text[offset(text, where["range"]["start"]) : offset(text, where["range"]["end"])]


class Lsp(CommandTest):
    def setUp(self):
        super().setUp()
        self.write(".usher.yaml", "policies: [policies]\nskipAdvice: [unguarded-subresource]\n")
        self.write("policies/p.yaml", policy("object.spec.replicas < 5"))
        self.write("policies/binding.yaml", BINDING)
        self.editor = self.enterContext(Editor(USHER, self.folder))

    def at_cursor(self, method, text):
        before, after = text.split("¦")
        self.editor.type("policies/p.yaml", before + after)
        character = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        position = {"line": before.count("\n"), "character": character}
        document = self.editor.document("policies/p.yaml")
        return self.editor.ask(
            f"textDocument/{method}", {"textDocument": document, "position": position}
        )

    def test_a_manifest_follows_unsaved_policies_and_survives_broken_ones(self):
        (denial,) = self.editor.type("web.yaml", DEPLOYMENT)
        self.assertEqual((denial["code"], marked(DEPLOYMENT, denial)), ("p", "replicas: 9"))
        rule = denial["relatedInformation"][0]["location"]
        self.assertEqual(rule["uri"], self.editor.document("policies/p.yaml")["uri"])

        self.editor.type("policies/p.yaml", policy("object.spec.replicas < 10"))
        self.assertEqual(self.editor.next_diagnostics("web.yaml"), [])
        for broken in ("object.spec.replicas <", '"object'):
            self.assertEqual(self.editor.type("policies/p.yaml", policy(broken))[0]["severity"], 1)
            (stale,) = self.editor.next_diagnostics("web.yaml")
            self.assertIn("earlier state", stale["message"])

        closed = {"textDocument": self.editor.document("policies/p.yaml")}
        self.editor.send({"method": "textDocument/didClose", "params": closed})
        self.assertEqual(self.editor.next_diagnostics("web.yaml")[0]["code"], "p")
        self.write("policies/p.yaml", policy("object.metadata.labels.a != 'b'"))
        (denial,) = self.editor.type("web.yaml", DEPLOYMENT)
        self.assertEqual(denial["range"]["start"]["line"], 2)

    def test_faults_and_files_of_other_tools(self):
        text = "a: [\n---\n" + DEPLOYMENT.replace("replicas: 9", "replicsa: 2")
        found = self.editor.type("web.yaml", text)
        self.assertEqual([one["code"] for one in found], ["syntax", "decoding"])
        self.assertEqual(marked(text, found[1]), "replicsa: 2")
        self.assertEqual(self.editor.type("values.yaml", "image: [\n"), [])
        self.assertEqual(self.editor.type("t.yaml", "apiVersion: v1\n{{- if .Values.a }}\n"), [])

    def test_a_state_that_never_loaded_is_no_pass(self):
        self.write(".usher.yaml", "polices: [policies]\n")
        (found,) = self.editor.type("web.yaml", DEPLOYMENT)
        self.assertEqual(found["severity"], 1)
        self.assertRegex(found["message"], "not judged.*did you mean")

    def test_ranges_and_fixes_in_every_style(self):
        for wrong, code, place in [
            ("object.metadata.name.startswith('a')", "misspelt-name", "startswith"),
            ("request.operation == 'Update'", "impossible-constant", "'Update'"),
            ("object.spec.replicsa > 1", "unknown-field", "object.spec.replicsa"),
            (
                "has(object.spec.selector['matchLabels'])",
                "has-with-key",
                "has(object.spec.selector['matchLabels'])",
            ),
            ("object.metadata.labels['a'] == 'b'", "unguarded-field", "object.metadata.labels"),
            (
                "object.spec.template.spec.containers.all(c, c.image != '')",
                "containers-only",
                "object.spec.template.spec.containers",
            ),
        ]:
            for style in STYLES:
                for line_end in ("\n", "\r\n"):
                    scalar = style(
                        f"object.metadata.name == 'é😀' ||\n'ü' == params.kind || {wrong}"
                    )
                    text = policy(scalar).replace("\n", line_end)
                    with self.subTest(text):
                        self.assert_mends(
                            text, code, place.replace("'", "''" if scalar[0] == "'" else "'")
                        )

    def assert_mends(self, text, code, place):
        name = "policies/p.yaml"
        (found,) = [one for one in self.editor.type(name, text) if one["code"] == code]
        self.assertEqual(marked(text, found), place)
        document = self.editor.document(name)
        actions = self.editor.ask(
            "textDocument/codeAction", {"textDocument": document, "range": found["range"]}
        )
        self.assertTrue(actions)
        for action in actions:
            (edit,) = action["edit"]["changes"][document["uri"]]
            start, end = (offset(text, edit["range"][side]) for side in ("start", "end"))
            mended = text[:start] + edit["newText"] + text[end:]
            left = {one["code"] for one in self.editor.type(name, mended)}
            self.assertFalse(left & {code, "invalid", "syntax"}, mended)

    def test_an_error_is_at_its_word(self):
        text = policy(STYLES[1]("true &&\n'é' == objcet.kind"))
        self.assertEqual(marked(text, self.editor.type("policies/p.yaml", text)[0]), "objcet")

    def test_completion_in_half_written_text(self):
        for scalar, wanted, unwanted in [
            ("object.spec.¦", "replicas", "containers"),
            ("object.spec.template.?spec.host¦", "hostPID", "replicas"),
            ("\"'a' in object.metadata.¦", "labels", "spec"),
            (
                "'variables.containers.all(c, c.name == ''a)'' && !c.securityContext.¦",
                "privileged",
                "image",
            ),
            (
                ">-\n        variables.containers\n"
                "          .exists(c, c.?env.orValue([]).all(e, e.¦",
                "valueFrom",
                "image",
            ),
            ("variables.containers.all(i, c, size(c.¦) > 0)", "image", "privileged"),
            ("variables.containers[0].image.¦", "startsWith", "filter"),
            ("variables.containers.¦", "exists", "image"),
            ("variables.¦", "containers", "object"),
            ("request.userInfo.¦", "groups", "operation"),
            ("params.¦", "binaryData", "spec"),
            ("quantity('1').¦", "isLessThan", "startsWith"),
            ("sets.¦", "intersects", "quantity"),
            ("variables.containers.all(item, ¦", "item", "startsWith"),
            ("true && qua¦", "quantity", "replicas"),
        ]:
            with self.subTest(scalar):
                labels = [
                    one["label"] for one in self.at_cursor("completion", policy(scalar, "1 +"))
                ]
                self.assertIn(wanted, labels)
                self.assertNotIn(unwanted, labels)
        for outside in (policy("object.kind == 'a.¦"), policy("true") + "      reason: a.¦"):
            self.assertIsNone(self.at_cursor("completion", outside))

    def test_hover_and_definition(self):
        for scalar, words in [
            ("object.spec.repl¦icas > 1", "replicas: int"),
            ("size(variables.cont¦ainers) > 1", "list(Container)"),
            (
                "variables.containers.all(c, c.p¦orts.size() > 1)",
                "list(ContainerPort); it may be absent",
            ),
            ("object.kind.starts¦With('a')", "string.startsWith(string) -> bool"),
        ]:
            self.assertIn(words, self.at_cursor("hover", policy(scalar))["contents"]["value"])
        text = policy("size(variables.cont¦ainers) > 1")
        self.assertEqual(marked(text, self.at_cursor("definition", text)), "containers")
        self.assertIsNone(self.at_cursor("definition", policy("obj¦ect")))
        self.assertEqual(self.editor.ask("textDocument/rename", {})["code"], -32601)
