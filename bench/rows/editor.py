"""From a keystroke to its diagnostics in `usher lsp`, with the public library as the state."""

import statistics
import time
from collections.abc import Iterator

import yaml
from harness.editor import Editor

from bench import manifests, policies
from bench.figure import Figure
from bench.session import USHER, Failed, Session


def diagnostics(session: Session) -> Iterator[Figure]:
    state = policies.library_file("state.jsonl")
    texts = {f"policies/{index:03}.yaml": yaml.safe_dump(one) for index, one in enumerate(state)}
    for name, text in (texts | {".usher.yaml": "policies: [policies]\n"}).items():
        session.write(f"editor/{name}", [text])
    of_policies = {name: text for name, text in texts.items() if "validations:" in text}
    with Editor(USHER, session.folder / "editor") as editor:
        found = editor.type("web.yaml", manifests.deployment(0))
        if not any(one["code"].startswith("kubescape") for one in found):
            raise Failed(f"the library should have something against the Deployment: {found}")
        of_manifest = _typing(editor, "web.yaml", manifests.deployment(0), session.rounds(51))
    yield _figure("a manifest's diagnostics after a change", [of_manifest])
    delays = []
    for name, text in list(of_policies.items())[: session.size(len(of_policies))]:
        with Editor(USHER, session.folder / "editor") as editor:
            editor.type(name, text)
            delays.append(_typing(editor, name, text, session.rounds(7)))
    yield _figure("the same for the slowest of the 60 policies", delays)


def _typing(editor: Editor, name: str, text: str, rounds: int) -> float:
    """The median delay, in wall time."""
    delays = []
    for turn in range(rounds):
        started = time.perf_counter()
        editor.type(name, f"{text}# {turn}\n")
        delays.append(time.perf_counter() - started)
    return statistics.median(delays) * 1e3


def _figure(title: str, delays: list[float]) -> Figure:
    notes = [f"the median policy: {statistics.median(delays):.2f} ms"] * (len(delays) > 1)
    return Figure(title, max(delays), " ms", notes, at_most=20)
