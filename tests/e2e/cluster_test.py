"""`audit`, `snapshot` and the forms of a kubeconfig, against one real API server."""

import base64
import json
import unittest
from random import Random
from xml.etree import ElementTree

import yaml
from cluster_support import (
    Proxy,
    as_list,
    bound_policy,
    config_map,
    crd,
    deployment,
    document,
    grant,
    in_namespaces,
    pod,
    reader_token,
    with_param,
)
from harness import programs
from harness.api import DRY_RUN, wait_for
from harness.control_plane import ControlPlane
from image_support import Workspace
from image_validating_test import image_policy

CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap"}
NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]


def setUpModule():
    global plane, api, home, reader, reader_config
    home = Workspace(unittest.addModuleCleanup)
    new_certificate = ["openssl", "req", "-x509", *NEW_KEY, "-keyout"]
    home.run(*new_certificate, "ca.key", "-out", "ca.crt", "-subj", "/CN=users")
    signer = ["-CA", "ca.crt", "-CAkey", "ca.key"]
    home.run(*new_certificate, "jo.key", "-out", "jo.crt", "-subj", "/CN=jo", *signer)
    plane = unittest.enterModuleContext(ControlPlane([f"--client-ca-file={home.path}/ca.crt"]))
    api = plane.api
    reader = reader_token(api, "reader", ["*"])
    reader_config = plane.write_kubeconfig(home.path / "reader", reader)


def add_namespace(name, **labels):
    api.apply(document("v1", "Namespace", name, labels=labels))
    api.apply(document("v1", "ServiceAccount", "default", name))


def audit(policies, *flags, output="jsonl", config=None):
    flags += ("-p", home.write("policies.json", as_list(policies))) if policies else ()
    return home.usher("audit", "--kubeconfig", config or reader_config, "-o", output, *flags)


def violations(outcome):
    return sorted(
        (row["kind"], row.get("namespace"), row["name"], violation["policy"])
        for row in outcome.rows
        for violation in row.get("violations", [])
    )


class Audit(unittest.TestCase):
    LIMITED = bound_policy("limited", ["deployments.apps"], "object.spec.replicas <= 5")
    PINNED = bound_policy(
        "pinned", ["pods"], "object.spec.containers.all(c, ':' in c.image.split(''))"
    )

    @classmethod
    def setUpClass(cls):
        add_namespace("shop", tier="front")
        api.apply(deployment("small", "shop"))
        api.apply(deployment("large", "shop", 9))
        api.apply(deployment("loose", "shop", image="registry.example/app"))
        running = api.apply(pod("running", "shop"))
        api.call("PATCH", api.object_path(running) + "/status", {"status": {"phase": "Running"}})

    def test_stored_objects_look_as_they_would_to_a_create_or_an_update(self):
        fresh = """object.status == {'phase': dyn('Pending'), 'qosClass': dyn('BestEffort')}
            && size(object.spec.volumes) == 1 && size(object.spec.tolerations) == 2
            && !has(object.metadata.resourceVersion) && oldObject == null"""
        unchanged = "object == oldObject && object.status.phase == 'Running'"
        policies = bound_policy("fresh", ["pods"], fresh)
        policies += bound_policy("unchanged", ["pods"], unchanged)
        for operation, violated in {"CREATE": "unchanged", "UPDATE": "fresh"}.items():
            outcome = audit(policies, "-n", "shop", "--operation", operation)
            self.assertEqual(violations(outcome), [("Pod", "shop", "running", violated)])

    def test_several_namespaces_give_what_each_does(self):
        add_namespace("depot")
        api.apply(deployment("huge", "depot", 9))
        policies = self.LIMITED + self.PINNED
        apart = [row for name in ("depot", "shop") for row in audit(policies, "-n", name).rows]
        together = audit(policies, "-n", "shop", "-n", "depot", "-n", "shop")
        self.assertCountEqual(together.rows, apart)
        self.assertIn(("Deployment", "depot", "huge"), [each[:3] for each in violations(together)])
        self.assertIn("no namespace typo", audit(policies, "-n", "shop", "-n", "typo").errors)
        api.delete(deployment("huge", "depot", 9)).require()

    def test_the_pods_of_workloads_are_judged_too(self):
        rows = audit(self.LIMITED + self.PINNED, "-n", "shop").rows
        denied = [row["name"] for row in rows if not row.get("pods", row)["allowed"]]
        self.assertEqual(denied, ["loose"])
        rows = audit(self.LIMITED + self.PINNED, "-n", "shop", "--no-pods").rows
        self.assertFalse([row for row in rows if "pods" in row])

    def test_a_policy_for_pods_alone_judges_every_workload_but_past_revisions(self):
        add_namespace("nightly")
        spec = deployment("old", "nightly", 0, image="registry.example/app")["spec"]
        owners = [{"apiVersion": "apps/v1", "kind": "Deployment", "name": "d", "uid": "1"}]
        past = document("apps/v1", "ReplicaSet", "past", "nightly", spec=spec)
        api.apply(past | {"metadata": past["metadata"] | {"ownerReferences": owners}})
        template = {"spec": spec["template"]["spec"] | {"restartPolicy": "Never"}}
        job = {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": template}}}
        api.apply(document("batch/v1", "CronJob", "backup", "nightly", spec=job))
        for operation in ("CREATE", "UPDATE"):
            outcome = audit(self.PINNED, "-n", "nightly", "--operation", operation)
            judged = [(row["name"], row["pods"]["allowed"]) for row in outcome.rows]
            self.assertEqual((outcome.status, judged), (1, [("backup", False)]), outcome)

    def test_an_audit_with_nothing_to_judge_by_does_not_pass(self):
        for policies, cause in [
            (self.PINNED[:1], "none has a binding"),
            (bound_policy("typo", ["podz"], "false"), "nothing was audited"),
        ]:
            outcome = audit(policies)
            self.assertEqual(outcome.status, 2)
            self.assertIn(cause, outcome.errors)

    def test_each_policy_sees_the_version_that_it_names(self):
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "small"}
        spec = {"scaleTargetRef": target, "maxReplicas": 3, "targetCPUUtilizationPercentage": 70}
        api.apply(document("autoscaling/v1", "HorizontalPodAutoscaler", "h", "shop", spec=spec))
        resources = ["horizontalpodautoscalers.autoscaling"]
        old = "object.spec.targetCPUUtilizationPercentage == 70"
        new = "object.spec.metrics[0].resource.target.averageUtilization == 70"
        policies = bound_policy("old", resources, old, version="v1")
        self.assertEqual([row["apiVersion"] for row in audit(policies).rows], ["autoscaling/v1"])
        outcome = audit(policies + bound_policy("new", resources, new, version="v2"))
        self.assertEqual((outcome.status, len(outcome.rows)), (0, 1), outcome)

    def test_parameters_come_from_the_cluster_unless_they_are_given(self):
        api.apply(config_map("most", "shop", replicas="5"))
        expression = "object.spec.replicas <= int(params.data.replicas)"
        policies = bound_policy(
            "most", ["deployments.apps"], expression, with_param("most"), paramKind=CONFIG_MAP
        )
        outcome = audit(policies, "-n", "shop")
        self.assertEqual(violations(outcome), [("Deployment", "shop", "large", "most")])
        outcome = audit([*policies, config_map("most", "shop", replicas="9")], "-n", "shop")
        self.assertEqual((outcome.status, len(outcome.rows)), (0, 3), outcome)

    def test_a_verdict_that_depends_on_who_asks_is_marked(self):
        grant(api, "boss", {"kind": "User", "name": "boss"}, ["approve"], ["pods"])
        expression = "authorizer.requestResource.check('approve').allowed()"
        policies = bound_policy("approved", ["pods"], expression) + self.LIMITED
        for user, allowed in {"boss": True, "jo": False}.items():
            rows = audit(policies, "-n", "shop", "--as", user).rows
            marked = [(row["name"], row["allowed"]) for row in rows if row.get("dependsOnUser")]
            self.assertEqual(marked, [("running", allowed)])

    def test_an_image_policy_judges_pods(self):
        rule = {"evaluationMode": "ALWAYS_DENY", "enforcementMode": "ENFORCED_BLOCK_AND_AUDIT_LOG"}
        policy = {"name": "projects/p/policy", "defaultAdmissionRule": rule}
        outcome = audit([], "-n", "shop", "-p", home.write("images.json", policy))
        self.assertEqual(violations(outcome), [("Pod", "shop", "running", "projects/p/policy")])
        self.assertEqual(outcome.status, 1)

    def test_an_image_validating_policy_judges_pods_and_workloads(self):
        policy = image_policy("true", attestors=[], evaluation={"admission": {"enabled": False}})
        outcome = audit([policy], "-n", "shop")
        self.assertIn(("Pod", "shop", "running", "signed"), violations(outcome))
        self.assertIn(
            "does not have a digest", str([row for row in outcome.rows if row["name"] == "loose"])
        )
        self.assertEqual(outcome.status, 1)

    def test_what_may_not_be_listed_is_never_clean(self):
        token = reader_token(api, "pod-reader", ["pods"])
        config = plane.write_kubeconfig(home.path / "pod-reader", token)
        self.assertEqual(audit(self.PINNED, "-n", "shop", "--no-pods", config=config).status, 0)
        outcome = audit(self.PINNED, "-n", "shop", config=config)
        self.assertEqual((outcome.status, len(outcome.rows)), (2, 1))
        self.assertIn("--no-pods", outcome.errors)
        outcome = audit(self.PINNED + self.LIMITED, "-n", "shop", config=config, output="json")
        self.assertEqual(outcome.status, 2)
        self.assertIn("cannot list deployments.apps", outcome.errors)
        report = json.loads(outcome.output)
        self.assertEqual([row["name"] for row in report["results"]], ["running"])
        self.assertFalse(report["summary"]["passed"])
        self.assertEqual(audit(self.PINNED, "-n", "shoq").status, 2)

    def test_every_format_tells_of_the_violation(self):
        def report(output):
            outcome = audit(self.LIMITED, "-n", "shop", output=output)
            self.assertEqual(outcome.status, 1, outcome)
            return outcome.output

        self.assertRegex(report("text"), r"(?s)^Deployment shop/large is denied.*limited +shop +1 ")
        counts = {"policy": "limited", "namespace": "shop", "deny": 1, "warn": 0, "audit": 0}
        self.assertEqual(json.loads(report("json"))["summary"]["byPolicy"], [counts])
        (result,) = json.loads(report("sarif"))["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertEqual(place, "namespaces/shop/deployments/large")
        self.assertEqual(len(ElementTree.fromstring(report("junit")).findall(".//failure")), 1)
        self.assertIn("::error title=limited::Deployment shop/large", report("github"))
        _, shop = yaml.safe_load_all(report("policyreport"))
        self.assertEqual((shop["kind"], shop["metadata"]["namespace"]), ("PolicyReport", "shop"))
        self.assertEqual(shop["summary"], {"pass": 2, "fail": 1, "warn": 0, "error": 0, "skip": 0})
        self.assertEqual(shop["results"][0]["resources"][0]["name"], "large")


class TenThousand(unittest.TestCase):
    def test_exactly_the_planted_violations_are_found(self):
        random = Random(1)
        spaces = [f"bulk-{number}" for number in range(10)]
        for space in spaces:
            add_namespace(space, bulk="lax" if space == "bulk-0" else "strict")
        api.apply(crd("Widget", {"size": {"type": "integer", "default": 1}}))
        planted = []
        for number in range(10_000):
            name, space, is_bad = f"o{number}", random.choice(spaces), random.random() < 0.03
            if number % 100 == 0:
                made = api.apply(pod(name, space, hostNetwork=is_bad))
            elif number % 100 == 1:
                made = api.apply(deployment(name, space, 9 if is_bad else 2))
            elif number % 100 == 2:
                size = {"size": 11} if is_bad else {}
                made = api.apply(document("example.com/v1", "Widget", name, space, **size))
            else:
                # Through the server they would take most of a minute.
                made = config_map(name, space, **{"password" if is_bad else "colour": "x"})
                plane.write_to_storage(f"configmaps/{space}", made)
            if is_bad and space != "bulk-0":
                planted.append((made["kind"], space, name, made["kind"].lower()))
        self.assertEqual(len({kind for kind, *_ in planted}), 4)

        rules = {
            "pod": ("pods", "!has(object.spec.hostNetwork)"),
            "deployment": ("deployments.apps", "object.spec.replicas <= 5"),
            "widget": ("widgets.example.com", "object.size <= 10"),
            "configmap": ("configmaps", "!('password' in object.data)"),
        }
        policies = [
            part
            for name, (resource, expression) in rules.items()
            for part in bound_policy(name, [resource], expression, in_namespaces(bulk="strict"))
        ]
        outcome = audit(policies)
        self.assertEqual((outcome.status, outcome.errors), (1, ""))
        self.assertEqual(violations(outcome), sorted(planted))
        seen = [row["name"] for row in outcome.rows if row["namespace"] in spaces]
        self.assertEqual((len(seen), len(set(seen))), (10_000, 10_000))


class Snapshot(unittest.TestCase):
    TEXTS = ["yes", "0644", "1e3", "~", "", "12:30", "a: b", " x", "a\n---\nb\n\n", "\u2028é😀\x1b"]

    @classmethod
    def setUpClass(cls):
        add_namespace("guarded", guarded="yes")
        api.apply(deployment("earlier", "guarded", 8))
        api.apply(crd("Limit", {"replicas": {"type": "integer", "default": 4}}, scope="Cluster"))
        api.apply(document("example.com/v1", "Limit", "limit", texts=cls.TEXTS, ratio=1e21))
        api.apply(config_map("unrelated", "guarded", note="not a parameter"))
        secret = document("v1", "Secret", "key", "guarded", stringData={"word": "swordfish"})
        repeated = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(secret)}
        api.apply(secret | {"metadata": secret["metadata"] | {"annotations": repeated}})
        api.apply(document("scheduling.k8s.io/v1", "PriorityClass", "high", value=5000))
        limits = [{"type": "Container", "default": {"cpu": "0.5"}}]
        api.apply(document("v1", "LimitRange", "limits", "guarded", spec={"limits": limits}))
        grant(api, "writers", {"kind": "User", "name": "al"}, ["create"], ["*"])
        grant(api, "trusted", {"kind": "User", "name": "bo"}, ["create", "trust"], ["*"])

        guarded = in_namespaces(guarded="yes")
        limit = {"apiVersion": "example.com/v1", "kind": "Limit"}
        trusted = "authorizer.requestResource.check('trust').allowed()"
        policies = [
            bound_policy(
                "replicas",
                ["deployments.apps"],
                "object.spec.replicas <= params.replicas",
                guarded | with_param("limit"),
                paramKind=limit,
            ),
            bound_policy("urgent", ["pods"], f"object.spec.priority < 1000 || {trusted}", guarded),
            bound_policy(
                "cpu",
                ["pods"],
                "object.spec.containers[0].resources.limits.cpu != '500m'",
                guarded | {"validationActions": ["Warn"]},
            ),
            bound_policy(
                "keyed",
                ["configmaps"],
                "object.metadata.name != params.metadata.name",
                guarded | with_param("key", "guarded"),
                paramKind={"apiVersion": "v1", "kind": "Secret"},
            ),
        ]
        for parts in policies:
            for part in parts:
                api.apply(part)
        for probe in (deployment("d", "guarded", 5), config_map("key", "guarded")):
            wait_for("the policies", lambda p=probe: "against" in api.create(p, DRY_RUN).message)
        cls.taken = cls.snapshot()

    @staticmethod
    def snapshot(*flags, config=None):
        return home.usher("snapshot", "--kubeconfig", config or reader_config, *flags)

    def test_check_agrees_with_the_servers_dry_run(self):
        self.assertEqual(self.taken.status, 0, self.taken.errors)
        manifests = [
            deployment("four", "guarded", 4),
            deployment("five", "guarded", 5),
            deployment("five", "default", 5),
            pod("plain", "guarded"),
            pod("urgent", "guarded", priorityClassName="high"),
            pod("unknown", "guarded", priorityClassName="higher"),
            config_map("key", "guarded"),
            config_map("other", "guarded"),
        ]
        state = home.write("snapshot.yaml", self.taken.output)
        file = home.write("manifests.json", as_list(manifests))
        for user, admitted in {"al": 4, "bo": 5}.items():
            outcome = home.usher("check", "-p", state, "--as", user, "-o", "jsonl", file)
            ours = [
                (r["allowed"], r.get("message", ""), r.get("warnings", [])) for r in outcome.rows
            ]
            replies = [
                api.call("POST", api.collection_path(one) + DRY_RUN, one, {"username": user})
                for one in manifests
            ]
            self.assertEqual(ours, [(r.ok, r.message, r.warnings) for r in replies])
            self.assertEqual(sum(reply.ok for reply in replies), admitted)

    def test_it_repeats_and_holds_no_more_than_it_must(self):
        self.assertEqual(self.snapshot().output, self.snapshot().output)
        word = base64.b64encode(b"swordfish").decode()
        for absent in ("swordfish", word, "managedFields", "not a parameter"):
            self.assertNotIn(absent, self.taken.output)
        self.assertIn("--secrets", self.taken.errors)
        self.assertIn(word, self.snapshot("--secrets").output)

    def test_kubectl_and_others_read_the_same_values(self):
        (text,) = [part for part in self.taken.output.split("\n---\n") if "\nkind: Limit\n" in part]
        kubectl = [programs.kubernetes() / "kubectl", "--kubeconfig", reader_config]
        read = home.run(*kubectl, "label", "--local", "-f-", "-ojson", "a=b", stdin=text.encode())
        for limit in (json.loads(read), yaml.safe_load(text)):
            self.assertEqual((limit["texts"], limit["ratio"]), (self.TEXTS, 1e21))

    def test_a_part_does_not_pass_for_the_whole(self):
        token = reader_token(api, "namespace-reader", ["namespaces"])
        config = plane.write_kubeconfig(home.path / "namespace-reader", token)
        refused = self.snapshot(config=config)
        self.assertEqual((refused.status, refused.output), (2, ""))
        self.assertIn("cannot list clusterroles", refused.errors)
        partial = self.snapshot("--partial", config=config)
        self.assertEqual(partial.status, 0)
        self.assertIn("# Incomplete: cannot list clusterroles", partial.output)

    def test_audit_takes_from_the_cluster_the_policies_that_it_is_not_given(self):
        found = [("Deployment", "guarded", "earlier", "replicas")]
        self.assertEqual(violations(audit([])), found)
        policy, binding = bound_policy(
            "replicas",
            ["deployments.apps"],
            "object.spec.replicas <= 2 * params.replicas",
            in_namespaces(guarded="yes") | with_param("limit") | {"validationActions": ["Warn"]},
            paramKind={"apiVersion": "example.com/v1", "kind": "Limit"},
        )
        relaxed = audit([policy])
        self.assertEqual((relaxed.status, relaxed.errors, violations(relaxed)), (0, "", []))
        warning = audit([binding])
        self.assertEqual((warning.status, violations(warning)), (0, found))


class Kubeconfig(unittest.TestCase):
    POLICIES = bound_policy("any", ["namespaces"], "true")

    @classmethod
    def setUpClass(cls):
        grant(api, "jo", {"kind": "User", "name": "jo"}, ["list"], ["namespaces"])

    def write(self, user, **cluster):
        config = json.loads(reader_config.read_text())
        config["users"][0]["user"] = user
        config["clusters"][0]["cluster"] |= cluster
        return home.write("configs/config", config)

    def assert_works(self, user, **cluster):
        outcome = audit(self.POLICIES, config=self.write(user, **cluster))
        self.assertEqual(outcome.status, 0, outcome.errors)
        self.assertIn("default", [row["name"] for row in outcome.rows])

    def assert_fails(self, cause, user, **cluster):
        outcome = audit(self.POLICIES, config=self.write(user, **cluster))
        self.assertEqual(outcome.status, 2)
        self.assertIn(cause, outcome.errors)

    def plugin(self, status):
        version = "client.authentication.k8s.io/v1"
        credential = json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": status})
        script = 'printf %s "$KUBERNETES_EXEC_INFO" > "$1"; printf %s "$CREDENTIAL"'
        home.write("configs/login", "#!/bin/sh\n" + script)
        (home.path / "configs/login").chmod(0o700)
        settings = {
            "apiVersion": version,
            "command": "./login",
            "args": [str(home.path / "asked")],
            "env": [{"name": "CREDENTIAL", "value": credential}],
            "interactiveMode": "IfAvailable",
            "provideClusterInfo": True,
        }
        return {"exec": settings}

    def test_a_list_of_files_and_the_default_one(self):
        first = home.write("first", {"users": [{"name": "test", "user": {"token": reader}}]})
        files = f"{home.path}/absent:{first}::{self.write({'token': 'wrong'})}"
        command = ["audit", "-p", home.write("any.json", as_list(self.POLICIES))]
        self.assertEqual(home.usher(*command, KUBECONFIG=files).status, 0)
        self.assertIn("no context", home.usher(*command, "--context=x", KUBECONFIG=files).errors)
        self.assertIn("no kubeconfig", home.usher(*command).errors)
        self.assertIn("only in a Pod", home.usher(*command, "--in-cluster").errors)
        home.write("other/.kube/config", reader_config.read_text())
        self.assertEqual(home.usher(*command, HOME=str(home.path / "other")).status, 0)

    def test_tokens(self):
        home.write("configs/token", reader + "\n")
        self.assert_works({"tokenFile": "token"})
        self.assert_fails("does not accept the credentials", {"token": "wrong"})
        self.assert_fails("configs/absent", {"tokenFile": "absent"})
        self.assert_fails('User "nobody" cannot list', {"token": plane.token, "as": "nobody"})

    def test_client_certificates(self):
        files = {"client-certificate": "jo.crt", "client-key": "jo.key"}
        self.assert_works({key: f"../{file}" for key, file in files.items()})
        encoded = {key: base64.b64encode((home.path / f).read_bytes()) for key, f in files.items()}
        self.assert_works({f"{key}-data": data.decode() for key, data in encoded.items()})

    def test_exec_plugins(self):
        self.assert_works(self.plugin({"token": reader}))
        asked = json.loads((home.path / "asked").read_text())["spec"]
        self.assertEqual((asked["cluster"]["server"], asked["interactive"]), (plane.url, False))
        certificate, key = ((home.path / name).read_text() for name in ("jo.crt", "jo.key"))
        self.assert_works(self.plugin({"clientCertificateData": certificate, "clientKeyData": key}))

    def test_the_server_is_verified(self):
        user = {"token": reader}
        self.assert_fails("certificate", user, **{"certificate-authority": "../ca.crt"})
        self.assert_fails("example.invalid", user, **{"tls-server-name": "example.invalid"})
        self.assert_works(user, **{"tls-server-name": "kubernetes.default"})
        self.assert_works(user, **{"certificate-authority": "", "insecure-skip-tls-verify": True})

    def test_a_proxy(self):
        with Proxy(plane.port) as proxy:
            self.assert_works({"token": reader}, **{"proxy-url": proxy.url})
        self.assertEqual(set(proxy.asked), {f"127.0.0.1:{plane.port}"})
