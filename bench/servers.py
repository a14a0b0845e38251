"""usher and OPA as HTTPS servers on loopback, and the load that is put on them."""

import http.client
import json
import ssl
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import Json, programs
from harness.api import CONNECTION_ERRORS, wait_for

from bench.session import USHER, Command, Failed, Session

CONNECTIONS = 16


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    review_path: str
    certificate: Path

    def call(self, path: str, body: bytes | None = None) -> bytes:
        trust = ssl.create_default_context(cafile=self.certificate)
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=30, context=trust)
        with closing(connection):
            method = "GET" if body is None else "POST"
            connection.request(method, path, body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            if response.status != 200:
                raise http.client.HTTPException(f"{path}: status {response.status}")
            return response.read()

    def review(self, review: Json) -> Json:
        return dict(
            json.loads(self.call(self.review_path, json.dumps(review).encode()))["response"]
        )

    def metric(self, name: str, *labels: str) -> float:
        """The sum of the samples that have all these labels."""
        lines = self.call("/metrics").decode().splitlines()
        found = [s for s in lines if s.startswith(name) and all(label in s for label in labels)]
        return sum(float(line.rpartition(" ")[2]) for line in found)

    def load(self, body: Path, requests: int, connections: int = CONNECTIONS) -> list[float]:
        """Posts the review over HTTP/1.1, as the API server does. Returns each reply's delay."""
        with tempfile.NamedTemporaryFile("r") as log:
            command = ["h2load", "--h1", f"--requests={requests}", f"--clients={connections}"]
            command += [f"--data={body}", "--header=Content-Type: application/json"]
            command += [f"--log-file={log.name}", "--connection-inactivity-timeout=30"]
            command.append(f"https://127.0.0.1:{self.port}{self.review_path}")
            done = subprocess.run(command, capture_output=True, text=True)
            replies = [line.split() for line in log]
        delays = [int(reply[2]) / 1e6 for reply in replies if reply[1] == "200"]
        if len(delays) != requests:
            raise Failed(f"{len(delays)} of {requests} got status 200\n{done.stdout}{done.stderr}")
        return delays


@contextmanager
def usher(session: Session, state: Path) -> Iterator[Server]:
    port, (certificate, key) = programs.free_port(), _tls_files(session)
    command: Command = [USHER, "serve", "-p", state, "--listen", f"127.0.0.1:{port}"]
    command += ["--tls-cert", certificate, "--tls-key", key]
    with _running(session.announce(command), port, "/validate", certificate, "/readyz") as server:
        yield server


@contextmanager
def opa(session: Session, rego: Path) -> Iterator[Server]:
    port, (certificate, key) = programs.free_port(), _tls_files(session)
    command: Command = [programs.install("opa", "opa=1.17.0") / "opa", "run", "--server", rego]
    command += ["--skip-version-check", "--addr", f"127.0.0.1:{port}"]
    command += ["--tls-cert-file", certificate, "--tls-private-key-file", key]
    command += ["--log-level", "error"]  # Or it would log each request, which usher does not.
    with _running(command, port, "/v0/data/main/review", certificate, "/health") as server:
        yield server


@contextmanager
def _running(
    command: Command, port: int, review_path: str, certificate: Path, ready_path: str
) -> Iterator[Server]:
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        server = Server(process.pid, port, review_path, certificate)

        def is_ready() -> bool:
            if process.poll() is not None:
                raise Failed(f"{command[0]} stopped:\n{Path(log.name).read_text()[-2000:]}")
            try:
                server.call(ready_path)
            except CONNECTION_ERRORS:
                return False
            return True

        try:
            wait_for(f"{command[0]} to be ready", is_ready)
            yield server
        finally:
            process.kill()
            process.wait()


def _tls_files(session: Session) -> tuple[Path, Path]:
    """A certificate and its key, self-signed for loopback."""
    certificate, key = session.folder / "tls.crt", session.folder / "tls.key"
    if not certificate.exists():
        command: Command = ["openssl", "req", "-x509", "-nodes", "-days", "3650"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", "/CN=bench"]
        command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
        subprocess.run(command, check=True, capture_output=True)
    return certificate, key
