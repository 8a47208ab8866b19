#!/usr/bin/env python3
"""Times `nugara lsp` from an edit to its diagnostics. Usage: editor_latency.py NUGARA FILE"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

EDITS = 50
URI = "file:///game.lud"


def send(stream: IO[bytes], method: str, params: Any, **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    length = int(stream.readline().split()[1])
    stream.readline()
    return json.loads(stream.read(length))


def main(program: str, file: str) -> None:
    text = Path(file).read_text(encoding="utf-8")
    edits = {
        "correct": text,
        "misspelt ludeme": text.replace("(play", "(pley", 1),
        "unclosed bracket": text.replace("(play", "((play", 1),
    }
    with subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        send(server.stdin, "initialized", {})
        opened = {"uri": URI, "languageId": "lud", "version": 0, "text": text}
        send(server.stdin, "textDocument/didOpen", {"textDocument": opened})
        receive(server.stdout)
        version = 0
        for name, edited in edits.items():
            times: list[float] = []
            for _ in range(EDITS):
                version += 1
                changes = [{"text": edited + " " * version}]
                start = time.perf_counter()
                params = {"textDocument": {"uri": URI, "version": version}, "contentChanges": changes}
                send(server.stdin, "textDocument/didChange", params)
                while (published := receive(server.stdout)["params"])["version"] != version:
                    pass
                times.append((time.perf_counter() - start) * 1000)
            found = len(published["diagnostics"])
            print(f"{name}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms, {found} diagnostics")
        send(server.stdin, "shutdown", None, id=2)
        send(server.stdin, "exit", None)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
