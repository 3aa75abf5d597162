"""A small client of the Language Server Protocol, for one open file."""

import json
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any, cast

Json = dict[str, Any]

CAPABILITIES = {
    "general": {"positionEncodings": ["utf-32"]},  # As Python counts.
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {}}},
}


def offset_of(text: str, position: Json) -> int:
    lines = text.split("\n")[: position["line"]]
    return sum(len(line) + 1 for line in lines) + int(position["character"])


def position_of(text: str, offset: int) -> Json:
    lines = text[:offset].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1])}


class Editor:
    """Starts a server and opens `file`. Edits stay in `text`."""

    def __init__(self, command: Sequence[str | Path], file: Path) -> None:
        self.server = subprocess.Popen(
            [*command, "--log=error", "--background-index=false"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.uri = file.resolve().as_uri()
        self.text = file.read_bytes().decode()
        self.version = self.last_id = 0
        self.request("initialize", capabilities=CAPABILITIES)
        opened = {"uri": self.uri, "languageId": "cuda", "version": 0}
        self.notify("textDocument/didOpen", textDocument={**opened, "text": self.text})
        self.diagnostics = self.await_diagnostics()

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        pipe = cast(IO[bytes], self.server.stdin)
        pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        pipe.flush()

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        pipe = cast(IO[bytes], self.server.stdout)
        while header := pipe.readline():
            pipe.readline()
            message: Json = json.loads(pipe.read(int(header.split(b":")[1])))
            if is_wanted(message):
                return message
        raise EOFError(f"the server ended with status {self.server.wait()}")

    def notify(self, method: str, **params: object) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, **params: object) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.receive(lambda reply: reply.get("id") == self.last_id)["result"]

    def ask(self, method: str, **params: object) -> Any:
        document = {"uri": self.uri}
        return self.request(f"textDocument/{method}", textDocument=document, **params)

    def await_diagnostics(self) -> list[Json]:
        def is_current(message: Json) -> bool:
            params = message.get("params", {})
            return "diagnostics" in params and params.get("version") == self.version

        return list(self.receive(is_current)["params"]["diagnostics"])

    def change(self, text: str) -> None:
        self.text = text
        self.version += 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": self.uri, "version": self.version},
            contentChanges=[{"text": text}],
            wantDiagnostics=True,  # Turns off clangd's pause before a rebuild.
        )
        self.diagnostics = self.await_diagnostics()

    def fixes(self) -> list[Json]:
        """The code actions that fix a finding."""
        return [
            action
            for finding in self.diagnostics
            if str(finding.get("code")).startswith("cuda-vectorize-")
            for action in self.ask(
                "codeAction",
                range=finding["range"],
                context={"diagnostics": [finding], "only": ["quickfix"]},
            )
            if "edit" in action
        ]

    def edited_by(self, action: Json) -> str:
        text = self.text
        spans = [
            (
                offset_of(text, edit["range"]["start"]),
                offset_of(text, edit["range"]["end"]),
                edit["newText"],
            )
            for edit in action["edit"]["changes"][self.uri]
        ]
        for start, end, new_text in sorted(spans, reverse=True):
            text = text[:start] + new_text + text[end:]
        return text

    def close(self) -> None:
        self.request("shutdown")
        self.notify("exit")
        self.server.communicate()
