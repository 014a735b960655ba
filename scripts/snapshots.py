#!/usr/bin/env python3
"""Time the snapshots for undo in a project of 5,000 files: scripts/snapshots.py [BINARY]

A scripted model runs a short command that changes one file. The time from its call to its next
request covers the command and two snapshots, one before it and one after it.
It fails if a snapshot after the first takes half a second or more.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FILES, TURNS = 5_000, 6
CALL = {"function": {"name": "bash", "arguments": {"command": "echo more >> 0/0.txt"}}}
request_times: list[float] = []


class Model(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        reply = {"capabilities": ["completion", "tools"], "models": [{"name": "scripted:latest"}]}
        if body.get("messages"):
            request_times.append(time.perf_counter())
            has_result = body["messages"][-1]["role"] == "tool"
            reply = {"message": {"content": "Done."} if has_result else {"tool_calls": [CALL]}, "done": True}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode() + b"\n")

    do_GET = do_POST

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    binary = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/thinkloop").resolve()
    server = HTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as home:
        for number in range(FILES):
            file = Path(project, str(number % 100), f"{number}.txt")
            file.parent.mkdir(exist_ok=True)
            file.write_text(random.Random(number).randbytes(2_000).hex())
        env = {"PATH": os.environ["PATH"], "HOME": home, "OLLAMA_MODEL": "scripted"}
        env["OLLAMA_HOST"] = f"127.0.0.1:{server.server_port}"

        def run(*arguments: str) -> None:
            command = [str(binary), "code", *arguments]
            subprocess.run(command, cwd=project, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True)

        steps = []
        for _ in range(TURNS):
            run("--yes", "--mode", "calls", "Add a line.")
            steps.append(request_times[-1] - request_times[-2])
        started = time.perf_counter()
        run("--undo")
        undo = time.perf_counter() - started
        assert Path(project, "0/0.txt").read_text().count("more") == TURNS - 1

    later = statistics.median(steps[1:]) / 2
    print(f"the first command, with its two snapshots: {steps[0]:.2f} s")
    print(f"a later snapshot, the median of {TURNS - 1} commands: {later:.2f} s")
    print(f"--undo: {undo:.2f} s")
    sys.exit(later >= 0.5)


if __name__ == "__main__":
    main()
