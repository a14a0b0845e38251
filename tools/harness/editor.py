"""A client of `usher lsp`."""

import itertools
import json
import subprocess
from pathlib import Path
from typing import Any, Self

from harness import Json


class Editor:
    def __init__(self, usher: Path, root: Path) -> None:
        self.root = root
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([usher, "lsp"], stdin=pipe, stdout=pipe, cwd="/")
        self._ids = itertools.count()
        self._open: set[str] = set()
        self.ask("initialize", {"rootUri": root.as_uri(), "capabilities": {}})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ask("shutdown", {})
        self.send({"method": "exit"})
        self.process.communicate(timeout=10)
        if self.process.returncode != 0:
            raise AssertionError(f"usher lsp ended with status {self.process.returncode}")

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        size = int(self.process.stdout.readline().partition(b":")[2])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(size))

    def ask(self, method: str, params: Json) -> Any:
        """The result, or the error."""
        own = next(self._ids)
        self.send({"id": own, "method": method, "params": params})
        while (reply := self.receive()).get("id") != own:
            pass
        return reply.get("error") or reply["result"]

    def document(self, name: str) -> Json:
        return {"uri": (self.root / name).as_uri()}

    def type(self, name: str, text: str) -> Any:
        """Puts the text into that buffer, and gives its diagnostics."""
        if name in self._open:
            params = {"textDocument": self.document(name), "contentChanges": [{"text": text}]}
            self.send({"method": "textDocument/didChange", "params": params})
        else:
            self._open.add(name)
            opened = {"textDocument": self.document(name) | {"text": text}}
            self.send({"method": "textDocument/didOpen", "params": opened})
        return self.next_diagnostics(name)

    def next_diagnostics(self, name: str) -> Any:
        while (params := self.receive().get("params", {})).get("uri") != self.document(name)["uri"]:
            pass
        return params["diagnostics"]
