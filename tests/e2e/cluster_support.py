"""What the end-to-end tests of `audit` and `snapshot` build their clusters from."""

import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness.api import wait_for

POLICIES = "admissionregistration.k8s.io/v1"
RBAC = "rbac.authorization.k8s.io"


def document(api_version, kind, name, namespace=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def config_map(name, namespace, labels=None, **data):
    return document("v1", "ConfigMap", name, namespace, labels, data=data)


def pod(name, namespace, image="registry.example/app:1", **spec):
    containers = [{"name": "app", "image": image}]
    return document("v1", "Pod", name, namespace, spec={"containers": containers, **spec})


def deployment(name, namespace, replicas=1, **pod_settings):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod("", "", **pod_settings)["spec"]}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return document("apps/v1", "Deployment", name, namespace, spec=spec)


def crd(kind, properties, group="example.com", scope="Namespaced", version="v1"):
    plural = kind.lower() + "s"
    root = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"openAPIV3Schema": root | {"properties": properties}}
    spec = {
        "group": group,
        "scope": scope,
        "names": {"kind": kind, "plural": plural},
        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
    }
    name = f"{plural}.{group}"
    return document("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, spec=spec)


def bound_policy(name, resources, expression, binding=(), version="*", **spec):
    """A policy and its binding. A resource is "PLURAL" or "PLURAL.GROUP"."""
    rules = [
        {
            "apiGroups": [group],
            "apiVersions": [version],
            "operations": ["CREATE", "UPDATE"],
            "resources": [plural],
        }
        for plural, _, group in (resource.partition(".") for resource in resources)
    ]
    spec |= {
        "matchConstraints": {"resourceRules": rules},
        "validations": [{"expression": expression, "message": f"against {name}"}],
    }
    binding = {"policyName": name, "validationActions": ["Deny"], **dict(binding)}
    return [
        document(POLICIES, "ValidatingAdmissionPolicy", name, spec=spec),
        document(POLICIES, "ValidatingAdmissionPolicyBinding", name, spec=binding),
    ]


def in_namespaces(**labels):
    return {"matchResources": {"namespaceSelector": {"matchLabels": labels}}}


def with_param(name, namespace=None):
    reference = {"name": name, "parameterNotFoundAction": "Deny"}
    return {"paramRef": reference | ({"namespace": namespace} if namespace else {})}


def as_list(documents):
    return {"apiVersion": "v1", "kind": "List", "items": documents}


def grant(api, name, subject, verbs, resources):
    """Lets the subject do these things everywhere, and waits until the server knows."""
    rules = [{"apiGroups": ["*"], "resources": resources, "verbs": verbs}]
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": name}
    api.apply(document(f"{RBAC}/v1", "ClusterRole", name, rules=rules))
    api.apply(document(f"{RBAC}/v1", "ClusterRoleBinding", name, roleRef=role, subjects=[subject]))
    user = subject["name"]
    if subject["kind"] == "ServiceAccount":
        user = f"system:serviceaccount:{subject['namespace']}:{user}"
    asked = {"user": user, "resourceAttributes": {"verb": verbs[0], "resource": resources[0]}}
    review = document("authorization.k8s.io/v1", "SubjectAccessReview", None, spec=asked)
    wait_for(f"the role {name}", lambda: api.create(review).require()["status"]["allowed"])


def reader_token(api, name, resources):
    """Of a new service account that may get and list these resources, and do nothing else."""
    account = api.apply(document("v1", "ServiceAccount", name, "default"))
    subject = {"kind": "ServiceAccount", "name": name, "namespace": "default"}
    grant(api, name, subject, ["get", "list"], resources)
    reply = api.call("POST", api.object_path(account) + "/token", {"spec": {}})
    return reply.require()["status"]["token"]


class Proxy(ThreadingHTTPServer):
    """Tunnels every CONNECT to one loopback port, and notes what was asked for."""

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.port, self.asked = port, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Tunnel(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self.server.asked.append(self.path)
        with socket.create_connection(("127.0.0.1", self.server.port)) as server:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {server: self.connection, self.connection: server}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    other[end].sendall(data)
