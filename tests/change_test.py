"""The manifests of a run are one change, and no guess about the cluster lets one through."""

import itertools
import json
import os
import resource
import subprocess

from command_line_test import USHER, CommandTest, config_map, policy, stream


def selecting(selector, expression="false", action="Deny", **spec):
    rules, binding = map(json.loads, policy(expression, action).splitlines())
    rules["spec"] |= spec
    binding["spec"]["matchResources"] = {"namespaceSelector": selector}
    return stream(rules, binding)


def core(kind, name, namespace=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **fields}


def crd(kind="Hose", group="garden.example.com", longest=5):
    plural = kind.lower() + "s"
    schema = {"type": "object", "properties": {"size": {"type": "integer", "maximum": longest}}}
    version = {"name": "v1", "served": True, "storage": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": plural, "kind": kind},
            "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
        },
    }


def custom(kind="Hose", group="garden.example.com", **fields):
    return {"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": "a"}, **fields}


PROD = {"matchLabels": {"env": "prod"}}
IN_SHOP = core("ConfigMap", "a", "shop")
SHOP = core("Namespace", "shop")
PROD_SHOP = core("Namespace", "shop", labels={"env": "prod"})


class ChangeTest(CommandTest):
    def status(self, *documents, flags=()):
        return self.check(*flags, "-", stdin=stream(*documents))[0].returncode

    def assert_status_in_any_order(self, status, *documents, flags=()):
        for order in itertools.permutations(documents):
            self.assertEqual(self.status(*order, flags=flags), status, order)


class OneChange(ChangeTest):
    def test_a_namespace_counts_wherever_it_stands(self):
        self.write("p.json", selecting(PROD))
        self.assert_status_in_any_order(1, IN_SHOP, PROD_SHOP)
        self.assert_status_in_any_order(0, IN_SHOP, SHOP)
        self.assert_status_in_any_order(1, IN_SHOP, SHOP, PROD_SHOP)
        self.assertEqual(self.status(PROD_SHOP, IN_SHOP, flags=["--alone"]), 2)

    def test_a_kind_counts_however_it_is_spelt(self):
        self.write("p.json", selecting(PROD))
        metadata = "metadata: {name: shop, labels: {env: prod}}"
        for text in [
            f'apiVersion: v1\nkind: "Name\\x73pace"\n{metadata}',
            f'apiVersion: v1\nkind: "Name\\\n  space"\n{metadata}',
            f"apiVersion: v1\nkind: NamespaceList\nitems:\n- {metadata}",
        ]:
            done, _ = self.check("-n", "shop", "-", stdin=f"{config_map('a')}---\n{text}\n")
            self.assertEqual(done.returncode, 1, text)

    def test_objects_pass_under_the_old_labels_and_the_new(self):
        for now, then in [(SHOP, PROD_SHOP), (PROD_SHOP, SHOP)]:
            self.write("p.json", selecting(PROD) + stream(now))
            self.assert_status_in_any_order(1, IN_SHOP, then)
        self.write("p.json", selecting(PROD))
        self.write("old.json", stream(PROD_SHOP))
        self.assertEqual(self.status(IN_SHOP, SHOP, flags=["--old", "old.json"]), 1)

    def test_a_custom_resource_passes_under_each_definition_of_its_crd(self):
        self.assert_status_in_any_order(1, custom(size=9), crd())
        self.write("p.json", stream(crd(longest=10)))
        self.assert_status_in_any_order(1, custom(size=9), crd())
        self.assert_status_in_any_order(0, custom(size=4), crd())

    def test_plugins_read_the_change_where_the_state_lacks_the_name(self):
        account = core("ServiceAccount", "web", automountServiceAccountToken=False)
        spec = {"serviceAccountName": "web", "containers": [{"name": "c", "image": "i"}]}
        pod = core("Pod", "a", spec=spec)
        no_token = policy("!has(object.spec.volumes)").replace("configmaps", "pods")
        self.write("p.json", no_token)
        self.assert_status_in_any_order(0, pod, account)
        self.assert_status_in_any_order(1, pod, account, core("ServiceAccount", "web"))
        self.write("p.json", no_token + stream(core("ServiceAccount", "web")))
        self.assert_status_in_any_order(1, pod, account)

    def test_a_service_is_held_to_the_ranges_of_the_state_and_the_change(self):
        def ranges(name, *cidrs):
            named = core("ServiceCIDR", name, spec={"cidrs": cidrs})
            return named | {"apiVersion": "networking.k8s.io/v1"}

        def service(**spec):
            return core("Service", "a", spec={"ports": [{"port": 80}], **spec})

        far, ipv6 = service(clusterIP="10.200.0.9"), service(ipFamilies=["IPv6"])
        self.write("p.json", policy("true").replace("configmaps", "services"))
        self.assertEqual(self.status(far, ipv6), 0)

        rules = policy("true").replace("configmaps", "services")
        self.write("p.json", rules + stream(ranges("kubernetes", "10.96.0.0/16")))
        self.assertEqual(self.status(far), 1)
        self.assert_status_in_any_order(0, far, ranges("more", "10.200.0.0/24"))
        self.assert_status_in_any_order(1, ipv6, ranges("more", "fd00::/112"))
        # That release has the ranges, though not the kind.
        self.assertEqual(self.status(ipv6, flags=["--kubernetes-version", "1.30"]), 1)
        self.assertEqual(self.status(service(), flags=["--kubernetes-version", "1.30"]), 0)

        self.write("p.json", rules + stream(ranges("kubernetes", "10.96.0.0")))
        done, _ = self.check("-", stdin=stream(far))
        self.assertEqual(done.returncode, 2)
        self.assertIn("p.json:3: error: spec.cidrs must list one or two", done.stderr)

    def test_a_change_cannot_bring_its_own_permission(self):
        self.write("p.json", policy("authorizer.group('').resource('x').check('get').allowed()"))
        grant = {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": "mine"},
            "roleRef": {"kind": "ClusterRole", "name": "cluster-admin"},
            "subjects": [{"kind": "User", "name": "usher"}],
        }
        self.assert_status_in_any_order(1, grant, IN_SHOP)

    def test_more_than_fits_in_memory_goes_through_a_temporary_file(self):
        self.write("p.json", selecting(PROD))
        filler = stream(core("ConfigMap", "big", "other", data={"text": "x" * 500_000}))
        text = stream(IN_SHOP, core("Namespace", "other")) + filler * 80 + stream(PROD_SHOP)
        done, results = self.check("-", stdin=text)
        self.assertEqual(done.returncode, 1)
        self.assertEqual([result["line"] for result in results], list(range(1, 84)))
        self.assertEqual([result["allowed"] for result in results], [False] + [True] * 82)

        (self.folder / "large.json").write_text(text)
        (self.folder / "small.json").write_text(stream(IN_SHOP))
        done, results = self.check("large.json", "-", "small.json", stdin=stream(IN_SHOP))
        self.assertEqual([result["line"] for result in results], [*range(1, 84), 1, 1])
        self.assertEqual([r["allowed"] for r in results], [False] + [True] * 82 + [False] * 2)

        command = [USHER, "check", "-p", "p.json", "-"]
        options = {"cwd": self.folder, "input": text, "capture_output": True, "text": True}
        done = subprocess.run(command, env=os.environ | {"TMPDIR": "/nowhere"}, **options)
        self.assert_undecided(done, "set TMPDIR, or pass --alone")

    def test_thousands_of_crds_fit_in_little_memory(self):
        pairs = [(crd(f"W{i}", "e.com"), custom(f"W{i}", "e.com")) for i in range(6000)]
        self.write("m.json", stream(*itertools.chain(*pairs)))
        done = subprocess.run(
            [USHER, "check", "-p", "p.json", "m.json"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (300 << 20,) * 2),
        )
        self.assertIn("12000 admitted", done.stdout)


class UndefinedNamespace(ChangeTest):
    def test_a_selector_that_would_deny_leaves_the_object_undecided(self):
        self.write("p.json", selecting(PROD))
        done, [result] = self.check("-", stdin=stream(IN_SHOP))
        self.assertEqual(
            (done.returncode, result["allowed"], result["undecided"]), (2, False, True)
        )
        for text in ['"shop"', "env=prod", "give its Namespace", "--plain-namespaces"]:
            self.assertIn(text, result["message"])
        self.assertEqual(self.status(IN_SHOP, flags=["--plain-namespaces"]), 0)

    def test_only_labels_that_could_deny_raise_a_doubt(self):
        def requiring(*requirements):
            fields = ("key", "operator", "values")
            return {
                "matchExpressions": [dict(zip(fields, one, strict=False)) for one in requirements]
            }

        name = "kubernetes.io/metadata.name"
        for state, status in [
            (selecting(requiring(("env", "Exists"))), 2),
            (selecting(requiring(("env", "In", ["a", "b"]), ("env", "NotIn", ["a"]))), 2),
            (selecting(requiring(("env", "Exists"), (name, "In", ["shop"]))), 2),
            (selecting(requiring(("env", "Exists"), (name, "NotIn", ["shop"]))), 0),
            (selecting(requiring(("env", "Exists"), ("env", "DoesNotExist"))), 0),
            (selecting(requiring(("env", "DoesNotExist"))), 1),
            (selecting(PROD, "true"), 0),
            (selecting(PROD, action="Warn"), 0),
        ]:
            self.write("p.json", state)
            self.assertEqual(self.status(IN_SHOP), status, state)

    def test_an_expression_that_hangs_on_a_label_is_undecided_too(self):
        labels = "namespaceObject.metadata.labels"
        for expression, status in [
            (f"!has({labels}.env)", 2),
            (f"!('env' in {labels})", 2),
            (f"{labels}.?env.orValue('') != 'prod'", 2),
            (f"{labels}.all(key, key != 'env')", 2),
            ("namespaceObject.metadata.?annotations.owner.orValue('') == ''", 2),
            (f"!has({labels}.env) || object.metadata.name == 'a'", 0),
            (f"{labels}['kubernetes.io/metadata.name'] == 'shop'", 0),
            ("namespaceObject.metadata.name == 'shop'", 0),
        ]:
            self.write("p.json", policy(expression))
            self.assertEqual(self.status(IN_SHOP), status, expression)
        self.write("p.json", selecting({}, f"!has({labels}.env)", failurePolicy="Ignore"))
        self.assertEqual(self.status(IN_SHOP), 2)

    def test_a_suite_is_a_closed_world(self):
        self.write("p.json", selecting(PROD))
        case = {"name": "unselected", "object": IN_SHOP, "expect": "skip"}
        self.write("usher-test.yml", json.dumps({"policies": ["p.json"], "cases": [case]}))
        done = self.usher("test")
        self.assertEqual(done.returncode, 0, done.stderr)


class NearMiss(ChangeTest):
    def test_a_slip_is_refused_with_what_was_meant(self):
        self.write("p.json", stream(crd()))
        for kind, group, meant in [
            ("Hoze", "garden.example.com", "garden.example.com/v1 Hose"),
            ("hose", "garden.example.com", "garden.example.com/v1 Hose"),
            ("Hose", "gardn.example.com", "garden.example.com/v1 Hose"),
            ("Role", "rbac.authorisation.k8s.io", "rbac.authorization.k8s.io/v1 Role"),
            ("Ingress", "network.k8s.io", "networking.k8s.io/v1 Ingress"),
            ("ValidatingAdmissionPolicy", "admissionregistration.k8.io", "admissionregistration"),
        ]:
            self.write("m.json", stream(custom(kind, group)))
            for arguments in (
                ["check", "m.json"],
                ["lint", "m.json"],
                ["eval", "-p", "m.json", "1"],
            ):
                done = self.usher(*arguments, "-p", "p.json")
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(f"did you mean {meant}", done.stdout + done.stderr, arguments)

    def test_a_real_kind_is_never_taken_for_a_slip(self):
        for known, other in [
            (("TCPRoute", "gateway.networking.k8s.io"), ("TLSRoute", "gateway.networking.k8s.io")),
            (("VMAgent", "victoriametrics.com"), ("VLAgent", "victoriametrics.com")),
            (("Route", "compute.gcp.upbound.io"), ("Router", "compute.gcp.upbound.io")),
            (("Role", "iam.example.com"), ("Rule", "iam.example.com")),
            (("Cluster", "eks.aws.upbound.io"), ("Cluster", "ecs.aws.upbound.io")),
            (("Bucket", "s3.aws.upbound.io"), ("Bucket", "s3.aws.m.upbound.io")),
            ((), ("IPAddress", "ipam.cluster.x-k8s.io")),
            ((), ("NetworkPolicy", "crd.projectcalico.org")),
            ((), ("Service", "serving.knative.dev")),
            ((), ("Ingress", "networking.gke.io")),
        ]:
            self.write("p.json", stream(crd(*known)))
            self.assertEqual(self.status(custom(*other)), 0, other)


class WholeSnapshot(ChangeTest):
    def snapshot(self, **fields):
        mark = {"apiVersion": "usher/v1", "kind": "Snapshot", "kubernetesVersion": "1.30"}
        mark |= {"complete": True, "aggregatedGroups": ["route.openshift.io"]} | fields
        self.write("p.json", stream(mark, core("Namespace", "default")) + policy("true"))

    def test_what_it_lacks_does_not_exist(self):
        self.snapshot()
        _, results = self.check("-", stdin=stream(IN_SHOP, custom()))
        self.assertEqual(
            [(result["code"], result["message"]) for result in results],
            [
                (404, 'namespaces "shop" not found'),
                (404, 'no matches for kind "Hose" in version "garden.example.com/v1"'),
            ],
        )
        self.assertEqual(self.status(IN_SHOP, custom(), SHOP, crd()), 0)
        self.assertEqual(self.status(custom("Route", "route.openshift.io")), 0)
        self.snapshot(complete=False)
        self.assertEqual(self.status(IN_SHOP, custom()), 0)

    def test_data_that_it_left_out_is_not_taken_for_none(self):
        self.snapshot(secretDataLeftOut=True)
        mark, namespace, *_ = map(json.loads, (self.folder / "p.json").read_text().splitlines())
        rules, binding = map(json.loads, policy("!has(params.data)").splitlines())
        rules["spec"]["paramKind"] = {"apiVersion": "v1", "kind": "Secret"}
        binding["spec"]["paramRef"] = {"name": "s", "parameterNotFoundAction": "Deny"}
        self.write("p.json", stream(mark, namespace, rules, binding, core("Secret", "s")))
        done, _ = self.check("--explain", "-", stdin=config_map("a"))
        self.assertEqual(done.returncode, 1)

    def test_it_gives_its_version(self):
        self.snapshot()
        arguments = ["eval", "-p", "p.json", "isSemver('1.0.0')"]
        self.assertEqual(self.usher(*arguments).returncode, 2)
        self.assertEqual(self.usher(*arguments, "--kubernetes-version", "1.34").stdout, "true\n")


class NothingJudged(ChangeTest):
    def test_policies_that_are_not_in_force(self):
        unbound = policy("false").replace('"policyName": "p"', '"policyName": "typo"')
        for state in (unbound, unbound + stream(crd()), unbound.splitlines()[1]):
            self.write("p.json", state)
            done, results = self.check("-", stdin=config_map("a"))
            self.assert_undecided(done, "no policy is in force")
            self.assertEqual(len(results), 1)

    def test_each_named_path_must_give_an_object(self):
        self.write("good.yaml", config_map("a"))
        self.write("empty.yaml", "# nothing\n")
        self.write("folder/values.yaml", "replicas: 1\n")
        for path, name in [("-", "<stdin>"), ("empty.yaml",) * 2, ("folder",) * 2]:
            for flags in ([], ["--old"], ["-p"]):
                done, _ = self.check("good.yaml", *flags, path)
                self.assert_undecided(done, f"{name}: ")
                self.assertIn("found no objects", done.stderr)

    def test_what_looks_broken_in_a_folder_is_an_error(self):
        self.write("m/good.yaml", config_map("a"))
        for text in [
            json.dumps([IN_SHOP]),
            json.dumps({"items": [IN_SHOP]}),
            "404: Not Found",
            "../base/config.yaml",
            '{"message": "Bad credentials", "status": "401"}',
            "ApiVersion: v1\nKind: ConfigMap\n",
        ]:
            self.write("m/bad.yaml", text)
            self.assert_undecided(self.check("m")[0], "m/bad.yaml")

    def test_an_empty_file_among_policies_is_an_error(self):
        self.write("policies/p.json", policy("true"))
        self.write("policies/lost-values.yaml", "")
        self.assert_undecided(
            self.usher("lint", "policies"), "lost-values.yaml: error: this file is empty"
        )
        done = self.usher("check", "-p", "policies", "-", stdin=config_map("a"))
        self.assert_undecided(done, "lost-values.yaml")

    def test_skipped_files_can_be_named(self):
        self.write("m/good.yaml", config_map("a"))
        self.write("m/patch.json", '[{"op": "remove", "path": "/a"}]')
        self.write("m/blank.yaml", "")
        done, _ = self.check("m")
        self.assertEqual(done.returncode, 0)
        self.assertIn("skipped 2 files", done.stderr)
        done, _ = self.check("m", "--list-skipped")
        self.assertRegex(done.stderr, r"(?s)m/blank.yaml.*skipped.*m/patch.json.*skipped")

    def test_a_policy_of_another_engine_is_an_error(self):
        for kind, group in [("ClusterPolicy", "kyverno.io"), ("K", "constraints.gatekeeper.sh")]:
            self.write("p.json", policy("true") + stream(custom(kind, group)))
            self.assert_undecided(self.check("-", stdin=config_map("a"))[0], "not enforced")
