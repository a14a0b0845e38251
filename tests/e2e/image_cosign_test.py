"""Images in a real registry, signed by the real cosign."""

import base64
import hashlib
import json
import subprocess
import urllib.error
import urllib.request

from harness import programs
from harness.api import wait_for
from image_support import ImageTest, Workspace

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
ACCEPT = f"{MANIFEST}, application/vnd.oci.image.index.v1+json"


def digest_of(content):
    return "sha256:" + hashlib.sha256(content).hexdigest()


def basic(login):
    return base64.b64encode(login.encode()).decode()


class Registry:
    def __init__(self, space, add_cleanup, login=None):
        self.host = f"127.0.0.1:{programs.free_port()}"
        self.url = f"http://{self.host}"
        self.headers = {"Authorization": f"Basic {basic(login)}"} if login else {}
        config = {
            "version": "0.1",
            "storage": {"inmemory": {}},
            "http": {"addr": self.host},
        }
        if login:
            users = space.write("users", space.run("htpasswd", "-Bbn", *login.split(":")))
            config["auth"] = {"htpasswd": {"realm": "test", "path": users}}
        process = subprocess.Popen(
            ["docker-registry", "serve", space.write("registry.json", config)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        add_cleanup(process.wait)
        add_cleanup(process.terminate)
        wait_for("the registry", self.is_up, 30)

    def is_up(self):
        try:
            return self.call("GET", "")[0] == b"{}"
        except urllib.error.URLError:
            return False

    def call(self, method, path, body=None, kind="application/octet-stream"):
        url = path if path.startswith("http") else f"{self.url}/v2/{path}"
        headers = self.headers | {"Content-Type": kind, "Accept": ACCEPT}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(urllib.request.Request(url, body, headers, method=method)) as reply:
            return reply.read(), reply.headers

    def put_blob(self, name, content):
        place = self.call("POST", f"{name}/blobs/uploads/")[1]["Location"]
        self.call("PUT", f"{place}&digest={digest_of(content)}", content)
        return {"digest": digest_of(content), "size": len(content)}

    def put_manifest(self, name, tag, manifest):
        body = json.dumps(manifest).encode()
        self.call("PUT", f"{name}/manifests/{tag}", body, manifest["mediaType"])
        return digest_of(body)

    def push(self, name, tag="v1"):
        config = self.put_blob(name, json.dumps({"author": f"{name}:{tag}"}).encode())
        config["mediaType"] = "application/vnd.oci.image.config.v1+json"
        manifest = {"schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": []}
        return f"{self.host}/{name}@{self.put_manifest(name, tag, manifest)}"


def signature_tag(image, suffix=""):
    return image.split("@")[1].replace(":", "-") + suffix


class CosignTest(ImageTest):
    login = None

    @classmethod
    def setUpClass(cls):
        cls.cosign = {
            int(version[0]): programs.install(f"cosign-{version}", f"cosign={version}") / "cosign"
            for version in ("2.6.0", "3.0.4")
        }
        cls.space = Workspace(cls.addClassCleanup)
        cls.space.environment["COSIGN_PASSWORD"] = ""
        cls.registry = Registry(cls.space, cls.addClassCleanup, cls.login)
        if cls.login:
            auths = {cls.registry.host: {"auth": basic(cls.login)}}
            cls.space.write(".docker/config.json", {"auths": auths})
        for name in ("trusted", "other"):
            cls.space.run(cls.cosign[3], "generate-key-pair", "--output-key-prefix", name)
        cls.space.require_attestation_by("trusted.pub")

    def sign(self, version, image, *flags, key="trusted.key", verb="sign", **environment):
        # These flags keep cosign from Sigstore's public services.
        offline = ("--tlog-upload=false", "--use-signing-config=false")
        self.space.run(
            self.cosign[version], verb, "-y", "--key", key, *offline, *flags, image, **environment
        )
        return image

    def check(self, image, **environment):
        return self.space.check(image, "--cosign-registry", self.registry.url, **environment)


class OpenRegistry(CosignTest):
    def test_admits_both_layouts_of_both_versions(self):
        for version in (2, 3):
            for bundle in ("true", "false"):
                with self.subTest(version=version, bundle=bundle):
                    image = self.registry.push(f"good/v{version}-{bundle}")
                    self.sign(version, image, f"--new-bundle-format={bundle}")
                    self.assert_outcome(self.check(image), 0)
                    self.assert_outcome(self.space.check(image), 1, "no attestation")

    def test_admits_a_signature_that_is_a_referrer(self):
        flags = ["--new-bundle-format=false", "--registry-referrers-mode=oci-1-1"]
        for version in (2, 3):
            image = self.registry.push(f"referred{version}")
            self.sign(version, image, *flags, COSIGN_EXPERIMENTAL="1")
            self.assert_outcome(self.check(image), 0)

    def test_admits_a_signature_kept_in_another_repository(self):
        elsewhere = {"COSIGN_REPOSITORY": f"{self.registry.host}/signatures"}
        for version in (2, 3):
            image = self.sign(version, self.registry.push(f"apart{version}"), **elsewhere)
            self.assert_outcome(self.check(image), 1)
            self.assert_outcome(self.check(image, **elsewhere), 0)

    def test_a_tag_is_denied_with_the_digest_that_it_has_now(self):
        image = self.sign(3, self.registry.push("tagged"))
        name, digest = image.split("@")
        self.assert_outcome(self.check(f"{name}:v1"), 1, f"the tag is now {name}:v1@{digest}")
        self.assert_outcome(self.check(f"{name}:v1@{digest}"), 0)
        self.assertNotIn("is now", self.check(f"{name}:v2").output)

    def test_attest_says_what_to_do_with_a_key_of_cosign(self):
        flags = ["--key", "trusted.key", "--note", "projects/p/notes/n"]
        outcome = self.space.usher("attest", *flags, self.registry.push("attested"))
        self.assert_outcome(outcome, 2, "cosign sign --key")

    def test_denies_the_unsigned(self):
        self.assert_outcome(self.check(self.registry.push("unsigned")), 1, "no cosign signature")

    def test_denies_another_signer_until_the_trusted_one_signs_too(self):
        for version in (2, 3):
            image = self.sign(version, self.registry.push(f"other{version}"), key="other.key")
            self.assert_outcome(self.check(image), 1, "another key")
            self.assert_outcome(self.check(self.sign(version, image)), 0)

    def test_denies_a_signature_copied_to_another_image(self):
        for version, suffix in ((2, ".sig"), (3, "")):
            name = f"copied{version}"
            signed = self.sign(version, self.registry.push(name))
            changed = self.registry.push(name, "v2")
            path = f"{name}/manifests/{signature_tag(signed, suffix)}"
            manifest = json.loads(self.registry.call("GET", path)[0])
            self.registry.put_manifest(name, signature_tag(changed, suffix), manifest)
            self.assert_outcome(self.check(changed), 1, "another digest")

    def test_denies_a_payload_changed_after_signing(self):
        signed = self.sign(2, self.registry.push("edited"))
        changed = self.registry.push("edited", "v2")
        path = f"edited/manifests/{signature_tag(signed, '.sig')}"
        manifest = json.loads(self.registry.call("GET", path)[0])
        layer = manifest["layers"][0]
        payload = self.registry.call("GET", f"edited/blobs/{layer['digest']}")[0]
        forged = payload.replace(signed[-64:].encode(), changed[-64:].encode())
        layer.update(self.registry.put_blob("edited", forged))
        self.registry.put_manifest("edited", signature_tag(changed, ".sig"), manifest)
        self.assert_outcome(self.check(changed), 1, "bad signature")

    def test_a_signed_statement_about_an_image_is_no_signature(self):
        image = self.registry.push("described")
        predicate = self.space.write("predicate.json", {"scanned": True})
        self.sign(3, image, "--predicate", predicate, "--type", "custom", verb="attest")
        self.assert_outcome(self.check(image), 1)


class RegistryWithPassword(CosignTest):
    login = "user:example-password"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.images = [cls.registry.push(name) for name in ("two", "three")]

    def check_with(self, config):
        self.space.write("elsewhere/config.json", config)
        path = f"{self.space.path}/bin:{self.space.environment['PATH']}"
        return self.check(self.images[0], DOCKER_CONFIG="elsewhere", PATH=path)

    def test_logs_in_as_docker_would(self):
        for version, image in zip((2, 3), self.images, strict=True):
            self.assert_outcome(self.check(self.sign(version, image)), 0)
        self.assert_outcome(self.check(self.registry.push("unsigned")), 1)

        user, secret = self.login.split(":")
        reply = json.dumps({"Username": user, "Secret": secret})
        self.space.write("bin/docker-credential-test", f"#!/bin/sh\necho '{reply}'\n")
        (self.space.path / "bin/docker-credential-test").chmod(0o755)
        self.assert_outcome(self.check_with({"credHelpers": {self.registry.host: "test"}}), 0)

    def test_takes_credentials_from_the_variables_that_cosign_reads(self):
        image = self.sign(3, self.registry.push("variables"))
        config = {"auths": {self.registry.host: {"auth": basic(self.login)}}}
        for variables in (
            {"DOCKER_AUTH_CONFIG": json.dumps(config)},
            {"REGISTRY_AUTH_FILE": self.space.write("auth.json", config)},
        ):
            self.assert_outcome(self.check(image, DOCKER_CONFIG="absent", **variables), 0)

    def test_cannot_tell_without_the_password(self):
        wrong = {"auths": {self.registry.host: {"auth": basic("user:wrong")}}}
        for config in ({}, wrong):
            self.assert_outcome(self.check_with(config), 2, "HTTP 401", "config.json")
        self.assert_outcome(
            self.check_with({"credsStore": "absent"}), 2, "docker-credential-absent"
        )
