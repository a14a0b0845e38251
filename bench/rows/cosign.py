"""One keyless bundle, against cosign, which is kept from the network by its flags."""

import json
import subprocess
from collections.abc import Iterator

from harness import programs, sigstore

from bench import measure
from bench.figure import Figure
from bench.session import USHER, Command, Failed, Session


def one_bundle(session: Session) -> Iterator[Figure]:
    mint, digest = sigstore.Sigstore(), "sha256:" + "1" * 64
    bundle = session.write("bundle.json", [json.dumps(mint.bundle(sigstore.provenance(digest)))])
    root = session.write("trusted_root.json", [json.dumps(mint.trusted_root())])
    flags: Command = ["--bundle", bundle, "--trusted-root", root, "--type", "slsaprovenance1"]
    flags += ["--certificate-identity", sigstore.IDENTITY]
    flags += ["--certificate-oidc-issuer", sigstore.ISSUER]
    usher = session.announce([USHER, "verify", *flags, digest])
    cosign: Command = [programs.install("cosign-3.0.4", "cosign=3.0.4") / "cosign"]
    cosign += ["verify-blob-attestation", "--offline", *flags]
    cosign += ["--digestAlg", "sha256", "--digest", digest.removeprefix("sha256:")]
    for command in (usher, cosign):
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode != 0:
            raise Failed(f"{command[0]} refuses the bundle: {done.stdout}{done.stderr}")
    ours, theirs = measure.cpu_in_turns(session.rounds(51), usher, cosign)
    notes = [f"usher: {ours}", f"cosign: {theirs}"]
    title = "one bundle from process start, against cosign"
    yield Figure(title, measure.ratio(theirs, ours), "×", notes, at_least=10)
