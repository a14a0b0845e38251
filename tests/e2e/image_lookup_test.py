"""Look-ups against servers that fail, redirect, page and hand out tokens."""

import base64
import hashlib
import socket
from urllib.parse import parse_qs, urlsplit

from image_support import NOTE, ImageTest, MockServer, Workspace, digest, policy

BASIC = "Basic " + base64.b64encode(b"user:example-password").decode()


class LookupTest(ImageTest):
    def setUp(self):
        self.space = Workspace(self.addCleanup)
        self.space.require_attestation_by(self.space.new_key("key.pem"))

    def serve(self, answer, **options):
        return MockServer(self.addCleanup, answer, **options)


class Registries(LookupTest):
    def setUp(self):
        super().setUp()
        signed = self.space.attest("key.pem", f"app@{digest('a')}")["attestation"]
        self.payload = base64.b64decode(signed["serializedPayload"])
        self.layer = {
            "mediaType": "application/vnd.dev.cosign.simplesigning.v1+json",
            "digest": "sha256:" + hashlib.sha256(self.payload).hexdigest(),
            "annotations": {
                "dev.cosignproject.cosign/signature": signed["signatures"][0]["signature"]
            },
        }

    def signed(self, request):
        if request.path.endswith(".sig"):
            return 200, {"layers": [self.layer]}
        return (200, self.payload) if "/blobs/" in request.path else (404, {})

    def check(self, server, *flags):
        image = f"{server.host}/app@{digest('a')}"
        return self.space.check(image, "--cosign-registry", server.url, *flags)

    def log_in(self, server):
        self.space.write(".docker/config.json", {"auths": {server.host: {"auth": BASIC[6:]}}})

    def test_down(self):
        with socket.socket() as reserved:
            reserved.bind(("127.0.0.1", 0))
            host = f"127.0.0.1:{reserved.getsockname()[1]}"
            flags = ("--cosign-registry", f"http://{host}", "-o", "jsonl")
            outcome = self.space.check(f"{host}/app@{digest('a')}", *flags)
        self.assert_outcome(outcome, 2, host, "connect")
        self.assertFalse(outcome.rows[0]["allowed"])

    def test_slow(self):
        server = self.serve(lambda request: (server.closing.wait(), b""))
        self.assert_outcome(self.check(server, "--lookup-timeout", "1"), 2, "timed out")

    def test_busy_or_broken(self):
        for status in (429, 500):
            server = self.serve(lambda request, status=status: (status, b""))
            self.assert_outcome(self.check(server), 2, f"HTTP {status}")
            self.assertEqual(len(server.requests), 3)

    def test_busy_for_a_moment(self):
        server = self.serve(lambda r: (429, b"") if len(server.requests) < 3 else self.signed(r))
        self.assert_outcome(self.check(server), 0)

    def test_a_reply_that_is_too_large(self):
        server = self.serve(lambda request: (200, b" " * (8 << 20)))
        self.assert_outcome(self.check(server), 2, "over 1024 KiB")

    def test_is_left_alone_unless_listed_and_needed(self):
        server = self.serve(self.signed)
        image = f"{server.host}/app@{digest('a')}"
        self.assert_outcome(self.space.check(image), 1)
        elsewhere = ("--cosign-registry", f"{server.url}/team")
        self.assert_outcome(self.space.check(image, *elsewhere), 1, "none of the listed")
        exempt = [{"namePattern": f"{server.host}/*"}]
        self.space.write("state/policy.json", policy(admissionWhitelistPatterns=exempt))
        self.assert_outcome(self.check(server), 0)
        self.assertEqual(server.requests, [])

    def test_an_image_is_looked_up_once(self):
        server = self.serve(self.signed)
        again = ("--image", f"{server.host}/app:v1@{digest('a')}")
        self.assert_outcome(self.check(server, *again), 0)
        self.assertEqual(sum(request.path.endswith(".sig") for request in server.requests), 1)

    def test_the_token_flow(self):
        def issue(request):
            query = parse_qs(urlsplit(request.path).query)
            wanted = {"service": ["test"], "scope": ["repository:app:pull"]}
            if query == wanted and request.headers.get("Authorization") == BASIC:
                return 200, {"token": "example-token"}
            return 401, {}

        def guard(request):
            if request.headers.get("Authorization") == "Bearer example-token":
                return self.signed(request)
            return 401, {}, {"WWW-Authenticate": f'Bearer realm="{issuer.url}/t",service="test"'}

        issuer, server = self.serve(issue), self.serve(guard)
        self.log_in(server)
        self.assert_outcome(self.check(server), 2, "not listed")
        self.assertEqual(issuer.authorizations(), {None})
        self.assert_outcome(self.check(server, "--cosign-registry", issuer.url), 0)

    def test_a_redirect_carries_no_password(self):
        def guard(request):
            if request.headers.get("Authorization") != BASIC:
                return 401, {}, {"WWW-Authenticate": 'Basic realm="test"'}
            if "/blobs/" in request.path:
                return 307, b"", {"Location": storage.url + request.path}
            return self.signed(request)

        storage, server = self.serve(self.signed), self.serve(guard)
        self.log_in(server)
        self.assert_outcome(self.check(server), 0)
        self.assertEqual(storage.authorizations(), {None})

    def test_a_certificate_must_be_trusted(self):
        make = "openssl req -x509 -key key.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        certificate = self.space.write("ca.pem", self.space.run(*make.split()))
        server = self.serve(self.signed, certificate=(certificate, self.space.path / "key.pem"))
        self.assert_outcome(self.check(server), 2, "certificate")
        self.assert_outcome(self.check(server, "--lookup-ca", certificate), 0)


class Grafeas(LookupTest):
    def setUp(self):
        super().setUp()
        self.pages = [self.space.attest("key.pem", f"app@{digest(digit)}") for digit in "abc"]
        self.server = self.serve(self.list_occurrences)

    def list_occurrences(self, request):
        url = urlsplit(request.path)
        if url.path != f"/v1/{NOTE}/occurrences":
            return 404, {}
        if request.headers.get("Authorization") != "Bearer example-token":
            return 401, {"error": {"message": "who are you?"}}
        page = int(parse_qs(url.query).get("pageToken", ["0"])[0])
        more = {"nextPageToken": str(page + 1)} if page + 1 < len(self.pages) else {}
        return 200, {"occurrences": [self.pages[page]], **more}

    def check(self, digit, *flags, **environment):
        flags = ("--grafeas", self.server.url, *flags)
        return self.space.check(f"app@{digest(digit)}", *flags, **environment)

    def test_reads_every_page(self):
        token = ("--grafeas-token-file", self.space.write("token", "example-token\n"))
        self.assert_outcome(self.check("c", *token), 0)
        self.assert_outcome(self.check("d", *token), 1, "no attestation")

    def test_takes_a_token_from_the_environment(self):
        self.assert_outcome(self.check("a", USHER_GRAFEAS_TOKEN="example-token"), 0)

    def test_cannot_tell_without_a_token(self):
        self.assert_outcome(self.check("a"), 2, "HTTP 401 (who are you?)")
        self.assert_outcome(self.check("a", "--grafeas-token-file", "absent"), 2, "absent")
