"""What the end-to-end tests of image policy share."""

import json
import os
import ssl
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ATTESTOR = "projects/p/attestors/a"
NOTE = "projects/p/notes/a-note"


def digest(digit):
    return "sha256:" + digit * 64


def policy(enforcement="ENFORCED_BLOCK_AND_AUDIT_LOG", **more):
    rule = {
        "evaluationMode": "REQUIRE_ATTESTATION",
        "enforcementMode": enforcement,
        "requireAttestationsBy": [ATTESTOR],
    }
    return {"name": "projects/p/policy", "defaultAdmissionRule": rule, **more}


@dataclass
class Outcome:
    status: int
    output: str
    errors: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.output.splitlines()]


class Workspace:
    """A temporary folder that is also the home of every program run in it."""

    def __init__(self, add_cleanup):
        folder = tempfile.TemporaryDirectory()
        add_cleanup(folder.cleanup)
        self.path = Path(folder.name)
        self.environment = {"PATH": os.environ["PATH"], "HOME": folder.name}

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def attempt(self, *command, stdin=b"", **environment):
        return subprocess.run(
            [str(part) for part in command],
            cwd=self.path,
            env=self.environment | environment,
            input=stdin,
            capture_output=True,
            timeout=60,
        )

    def run(self, *command, **options):
        done = self.attempt(*command, **options)
        if done.returncode != 0:
            raise AssertionError(f"{command} failed: {done.stderr.decode()}")
        return done.stdout

    def usher(self, *arguments, **options):
        done = self.attempt(Path(os.environ["USHER"]).resolve(), *arguments, **options)
        return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

    def new_key(self, name, *options):
        options = options or ("EC", "-pkeyopt", "ec_paramgen_curve:P-256")
        self.run("openssl", "genpkey", "-out", name, "-algorithm", *options)
        return name

    def attest(self, key, *arguments):
        outcome = self.usher("attest", "--key", key, "--attestor", ATTESTOR, *arguments)
        if outcome.status != 0:
            raise AssertionError(outcome.errors)
        return json.loads(outcome.output)

    def require_attestation_by(self, key, *arguments):
        self.write("state/policy.json", policy())
        self.write("state/attestor.json", self.attest(key, "--print-attestor", *arguments))

    def check(self, image, *flags, **environment):
        return self.usher("check", "-p", "state", *flags, "--image", image, **environment)


class ImageTest(unittest.TestCase):
    def assert_outcome(self, outcome, status, *texts):
        told = outcome.output + outcome.errors
        self.assertEqual(outcome.status, status, told)
        for text in texts:
            self.assertIn(text, told)


class MockServer(ThreadingHTTPServer):
    """Listens on loopback. `answer(request)` gives a status, a body or an iterator of its pieces,
    and perhaps headers."""

    request_queue_size = 128

    def __init__(self, add_cleanup, answer, certificate=None):
        super().__init__(("127.0.0.1", 0), MockHandler)
        self.answer = answer
        self.requests = []
        self.closing = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http{'s' if certificate else ''}://{self.host}"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        for step in (self.server_close, self.shutdown, self.closing.set):
            add_cleanup(step)

    def authorizations(self):
        return {request.headers.get("Authorization") for request in self.requests}

    def handle_error(self, request, client_address):
        """usher hangs up on a reply that is too slow or too large."""


@dataclass
class Request:
    path: str
    headers: dict


class MockHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        request = Request(self.path, dict(self.headers))
        self.server.requests.append(request)
        status, body, *headers = self.server.answer(request)
        self.send_response(status)
        for name, value in dict(*headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in body if isinstance(body, Iterator) else [body]:
            self.wfile.write(piece if isinstance(piece, bytes) else json.dumps(piece).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *arguments):
        pass
