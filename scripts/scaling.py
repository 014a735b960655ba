#!/usr/bin/env python3
"""Show how cost grows with input: scripts/scaling.py [BINARY]

Each case runs at a usual size and at ten times that, under a cap on memory and processor time.
It fails if ten times the input costs more than twenty times as much. Linux only; needs GNU time.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MEMORY, SECONDS, TRIES = 256 << 20, 60, 3
SOURCES = ["SEARXNG", "DUCKDUCKGO", "BING", "WIKIPEDIA", "GEOCODING", "WEATHER", "WTTR"]
SENTENCE = "The river runs past the old mill, and then it meets the sea. "


@dataclass
class Job:
    arguments: list[str]
    stdin: str = ""
    file: str = ""
    page: str = ""
    reply: str = "Action: Finish[ok]"


def lines(*values: object) -> str:
    return "".join(json.dumps(value) + "\n" for value in values)


def prose(size: int) -> str:
    return SENTENCE * (size // len(SENTENCE))


def page(size: int) -> Job:
    html = "<title>Mill</title><article>" + f"<div><p><a href=x>Mill</a> {prose(500)}</p></div>" * (size // 520)
    return Job(["tool", "ReadWeb", "http://HOST/", "--allow-host", "HOST", "-p", "Where is the mill?"], page=html)


def run_file(events: int) -> Job:
    message = {"type": "message", "message": {"role": "user", "content": SENTENCE}}
    return Job(["replay", "file"], file=lines({"type": "run", "version": 1}, *[message] * events))


def tasks(count: int) -> Job:
    every = ({"question": f"Is {number} ok?", "accept": ["ok"]} for number in range(count))
    return Job(["eval", "file", "--offline", "--fresh"], file=lines(*every))


CASES: list[tuple[str, int, Callable[[int], Job]]] = [
    ("a piped question, bytes", 100_000, lambda n: Job(["--context", "1000000"], stdin=prose(n))),
    ("a streamed reply, bytes", 20_000, lambda n: Job(["Q"], reply=f"Thought: {prose(n)}\nAction: Finish[ok]")),
    ("a web page, bytes", 200_000, page),
    ("a run file, events", 5_000, run_file),
    ("a task file, tasks", 50, tasks),
    ("a file to search, bytes", 2_000_000, lambda n: Job(["tool", "grep", "lake"], file=prose(n).replace(". ", "\n"))),
]


def serve(job: Job) -> ThreadingHTTPServer:
    """A web site and a scripted Ollama, four characters to a chunk."""
    pieces = (job.reply[at : at + 4] for at in range(0, len(job.reply), 4))
    stream = lines(*({"message": {"content": piece}} for piece in pieces), {"done": True})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(job.page)

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            self.answer(stream if self.path == "/api/chat" else "{}")

        def answer(self, body: str) -> None:
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{body}".encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def measure(binary: Path, job: Job) -> tuple[float, float]:
    """The least processor seconds and peak megabytes of a few runs."""
    server, costs = serve(job), []
    host = f"127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        Path(folder, "file").write_text(job.file)
        env = {"OLLAMA_HOST": host, "OLLAMA_MODEL": "scripted", "THINKLOOP_HOME": home, "PATH": os.environ["PATH"]}
        env["THINKLOOP_CONFIG"] = "off"
        env |= {f"THINKLOOP_{source}_URL": "off" for source in SOURCES}
        command = ["prlimit", f"--data={MEMORY}", f"--cpu={SECONDS}", "time", "-f", "\n%M", str(binary)]
        command += [argument.replace("HOST", host) for argument in job.arguments]
        for _ in range(TRIES):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            ran = subprocess.run(command, input=job.stdin, cwd=folder, env=env, capture_output=True, text=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            if ran.returncode:
                sys.exit(f"{job.arguments} ended with {ran.returncode}: {ran.stdout[-500:]}{ran.stderr[-500:]}")
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            costs.append((seconds, int(ran.stderr.split()[-1]) / 1024))
    server.shutdown()
    return min(costs)


def main() -> None:
    binary = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/thinkloop").resolve()
    if not binary.is_file():
        sys.exit(f"There is no {binary}. Build it with: cargo build --release")
    print("| input | usual size | seconds | at ten times | growth | MB | at ten times |\n|---|---|---|---|---|---|---|")
    steep = []
    for name, size, make in CASES:
        (seconds, memory), (more_seconds, more_memory) = (measure(binary, make(n)) for n in (size, size * 10))
        times = f"{seconds:.3f} | {more_seconds:.3f} | {more_seconds / seconds:.1f}"
        print(f"| {name} | {size:,} | {times} | {memory:.0f} | {more_memory:.0f} |", flush=True)
        if more_seconds > 20 * seconds or more_memory > 20 * memory:
            steep.append(name)
    if steep:
        sys.exit(f"Cost grows too fast for: {'; '.join(steep)}")


if __name__ == "__main__":
    main()
