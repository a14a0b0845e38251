"""A throwaway Kubernetes control plane on loopback: etcd, kube-apiserver and some controllers."""

import base64
import json
import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Self

from harness import Json, programs
from harness.api import CONNECTION_ERRORS, Api, wait_for

TYPE_CHECKING = "validatingadmissionpolicy-status-controller"
SERVICE_ACCOUNTS = "serviceaccount-controller"
ROLE_AGGREGATION = "clusterrole-aggregation-controller"
SERVICE_RANGE = "10.96.0.0/16"

_AUDIT_WRITES = """
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- {level: Metadata, users: [admin], verbs: [create, update, patch, delete]}
"""


class ControlPlane:
    """Runs inside a `with` block. `api` and `kubeconfig` act as `admin` of system:masters.

    `flags` go to kube-apiserver. `controllers` are names that kube-controller-manager knows.
    """

    api: Api

    def __init__(
        self,
        flags: Sequence[str] = (),
        controllers: Sequence[str] = (),
        audit: bool = False,
        version: str = programs.KUBERNETES,
    ) -> None:
        self.release = version
        self._bin = programs.kubernetes(version)
        self._flags, self._controllers, self.audits = flags, controllers, audit
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._etcd_url = f"http://127.0.0.1:{programs.free_port()}"
        self._audit_offset = 0
        self._annotations: dict[str, Json] = {}
        self.folder = Path(tempfile.mkdtemp(prefix="usher-control-plane-"))
        self.port = programs.free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(16)
        self.certificate = self.folder / "apiserver.crt"
        self.kubeconfig = self.folder / "kubeconfig"

    def __enter__(self) -> Self:
        try:
            self._start_etcd()
            self._write_files()
            self.start_server()
            if self._controllers:
                self._start_controllers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        if hasattr(self, "api"):
            self.api.close()
        for program in reversed(list(self._processes)):
            self._stop(program)
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def server_pid(self) -> int:
        return self._processes["kube-apiserver"].pid

    def stop_server(self) -> None:
        self.api.close()
        self._stop("kube-apiserver")

    def start_server(self) -> None:
        settings = {
            "etcd-servers": self._etcd_url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "cert-dir": self.folder,
            "token-auth-file": self.folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": "https://kubernetes.default.svc",
            "service-account-key-file": self.folder / "signing.key",
            "service-account-signing-key-file": self.folder / "signing.key",
            "service-cluster-ip-range": SERVICE_RANGE,
            "endpoint-reconciler-type": "none",
            "allow-privileged": "true",
        }
        if self.audits:
            settings["audit-policy-file"] = self.folder / "audit.yaml"
            settings["audit-log-path"] = self.folder / "audit.log"
            settings["audit-log-maxsize"] = 100_000  # Megabytes: never rotate.
        self._start("kube-apiserver", settings, self._flags)
        wait_for("kube-apiserver to be ready", self._is_ready)

    def restart(self, flags: Sequence[str] | None = None) -> None:
        """Restarts kube-apiserver on the same port and data, with other flags if given."""
        self.stop_server()
        self._flags = self._flags if flags is None else flags
        self.start_server()

    def write_kubeconfig(self, path: Path, token: str) -> Path:
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path.write_text(json.dumps(config))
        return path

    def write_to_storage(self, resource: str, document: Json) -> None:
        """Puts a cluster-scoped object straight into etcd, as a later release might have."""
        key = f"/registry/{resource}/{document['metadata']['name']}"
        entry = {"key": key, "value": json.dumps(document)}
        encoded = {name: base64.b64encode(text.encode()).decode() for name, text in entry.items()}
        with closing(HTTPConnection(self._etcd_url.removeprefix("http://"), timeout=30)) as etcd:
            etcd.request("POST", "/v3/kv/put", json.dumps(encoded))
            if (response := etcd.getresponse()).status != 200:
                raise RuntimeError(f"etcd refused {key}: {response.read()!r}")

    def audit_annotations(self, audit_id: str) -> Json:
        """Those of one write request. Needs `audit=True`."""

        def is_logged() -> bool:
            with (self.folder / "audit.log").open("rb") as log:
                log.seek(self._audit_offset)
                *lines, _unfinished = log.read().split(b"\n")
            for line in lines:
                self._audit_offset += len(line) + 1
                event = json.loads(line)
                self._annotations[event["auditID"]] = event.get("annotations", {})
            return audit_id in self._annotations

        wait_for("an audit event", is_logged, 10)
        return self._annotations.pop(audit_id)

    def _write_files(self) -> None:
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        (self.folder / "audit.yaml").write_text(_AUDIT_WRITES)
        self.write_kubeconfig(self.kubeconfig, self.token)
        make_key = ["openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout"]
        subprocess.run([*make_key, "-out", self.folder / "signing.key"], check=True)

    def _start_etcd(self) -> None:
        peer = f"http://127.0.0.1:{programs.free_port()}"
        settings = {
            "data-dir": self.folder / "etcd",
            "listen-client-urls": self._etcd_url,
            "advertise-client-urls": self._etcd_url,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
            "unsafe-no-fsync": "true",
        }
        self._start("etcd", settings)

    def _start_controllers(self) -> None:
        settings = {
            "kubeconfig": self.kubeconfig,
            "controllers": ",".join(self._controllers),
            "secure-port": 0,
            "leader-elect": "false",
            "use-service-account-credentials": "true",
            "kube-api-qps": 500,
        }
        self._start("kube-controller-manager", settings)

    def _start(self, program: str, settings: dict[str, object], flags: Sequence[str] = ()) -> None:
        command = [str(self._bin / program), *(f"--{k}={v}" for k, v in settings.items()), *flags]
        with (self.folder / f"{program}.log").open("ab") as log:
            # Collecting garbage less often saves much of the server's time.
            env = {"GOGC": "400", **os.environ}
            self._processes[program] = subprocess.Popen(command, stdout=log, stderr=log, env=env)

    def _stop(self, program: str) -> None:
        process = self._processes.pop(program)
        process.kill()
        process.wait()

    def _is_ready(self) -> bool:
        for program, process in self._processes.items():
            if process.poll() is not None:
                log = (self.folder / f"{program}.log").read_text(errors="replace")
                raise RuntimeError(f"{program} stopped:\n{log[-2000:]}")
        try:
            if not hasattr(self, "api"):
                self.api = Api(self.port, self.certificate, self.token)
            paths = ("/readyz", "/api/v1/namespaces/default")
            return all(self.api.call("GET", path).ok for path in paths)
        except CONNECTION_ERRORS:
            return False
