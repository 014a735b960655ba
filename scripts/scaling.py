#!/usr/bin/env python3
"""Show how cost grows with input: scripts/scaling.py [BINARY [WORD]]

Each case runs at a usual size and at ten times that, under a cap on memory and processor time.
It fails if ten times the input costs more than twenty times as much. Linux only; needs GNU time.
With WORD, only the cases whose names hold it are run.
"""

import itertools
import json
import os
import random
import resource
import string
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MEMORY, SECONDS, TRIES = 256 << 20, 60, 3
SOURCES = ["SEARXNG", "DUCKDUCKGO", "BING", "WIKIPEDIA", "GEOCODING", "WEATHER", "WTTR"]
SENTENCE = "The river runs past the old mill, and then it meets the sea. "
HAN = "".join(chr(0x4E00 + offset) for offset in range(3_000))


@dataclass
class Job:
    arguments: list[str]
    stdin: str = ""
    file: str = ""
    page: str = ""
    reply: str = "Action: Finish[ok]"
    notes: list[str] = field(default_factory=list)
    # The model searches for this before it replies.
    query: str = ""
    # When the latest run started, and when each of its requests reached the model.
    clock: list[float] = field(default_factory=list)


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


def notes(count: int, letters: str, longest: int, space: str, stop: str) -> Job:
    """Files of 10 kB, from 50,000 made-up words of which a few are common and most are rare, as in real text."""
    chance = random.Random(1)
    words = ["".join(chance.choices(letters, k=chance.randint(2, longest))) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def note() -> str:
        some = chance.choices(words, cum_weights=weights, k=2_000)
        sentences = (space.join(some[at : at + 15]).capitalize() + stop for at in range(0, len(some), 15))
        return "".join(sentences).encode()[:10_000].decode(errors="ignore")

    query = " ".join(words[rank] for rank in (0, 10, 100, 1_000, 10_000))
    arguments = ["--docs", "notes", "--without", "warm-up", query]
    return Job(arguments, notes=[note() for _ in range(count)], query=query)


CASES: list[tuple[str, int, Callable[[int], Job]]] = [
    ("a piped question, bytes", 100_000, lambda n: Job(["--context", "1000000"], stdin=prose(n))),
    ("a streamed reply, bytes", 20_000, lambda n: Job(["Q"], reply=f"Thought: {prose(n)}\nAction: Finish[ok]")),
    ("a web page, bytes", 200_000, page),
    ("a run file, events", 5_000, run_file),
    ("a task file, tasks", 50, tasks),
    ("a file to search, bytes", 2_000_000, lambda n: Job(["tool", "grep", "lake"], file=prose(n).replace(". ", "\n"))),
    ("English documents, files of 10 kB", 500, lambda n: notes(n, string.ascii_lowercase, 8, " ", ". ")),
    ("Chinese documents, files of 10 kB", 500, lambda n: notes(n, HAN, 3, "", "。")),
]


def serve(job: Job) -> ThreadingHTTPServer:
    """A web site and a scripted Ollama, four characters to a chunk."""
    pieces = (job.reply[at : at + 4] for at in range(0, len(job.reply), 4))
    stream = lines(*({"message": {"content": piece}} for piece in pieces), {"done": True})
    search = lines({"message": {"content": f"Action: Search[{job.query}]"}}, {"done": True})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(job.page)

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            if self.path != "/api/chat":
                self.answer("{}")
                return
            job.clock.append(time.monotonic())
            self.answer(search if job.query and len(job.clock) == 2 else stream)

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
        Path(folder, "notes").mkdir()
        for number, note in enumerate(job.notes):
            Path(folder, "notes", f"{number}.md").write_text(note, encoding="utf-8")
        env = {"OLLAMA_HOST": host, "OLLAMA_MODEL": "scripted", "THINKLOOP_HOME": home, "PATH": os.environ["PATH"]}
        env["THINKLOOP_CONFIG"] = "off"
        env |= {f"THINKLOOP_{source}_URL": "off" for source in SOURCES}
        command = ["prlimit", f"--data={MEMORY}", f"--cpu={SECONDS}", "time", "-f", "\n%M", str(binary)]
        command += [argument.replace("HOST", host) for argument in job.arguments]
        for _ in range(TRIES):
            job.clock = [time.monotonic()]
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            ran = subprocess.run(command, input=job.stdin, cwd=folder, env=env, capture_output=True, text=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            if ran.returncode:
                sys.exit(f"{job.arguments} ended with {ran.returncode}: {ran.stdout[-500:]}{ran.stderr[-500:]}")
            if job.query and "(notes/" not in ran.stderr:
                sys.exit(f"The search showed no document: {ran.stderr[-500:]}")
            seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
            costs.append((seconds, int(ran.stderr.split()[-1]) / 1024))
    server.shutdown()
    return min(costs)


def main() -> None:
    binary = Path(sys.argv[1] if len(sys.argv) > 1 else "target/release/thinkloop").resolve()
    if not binary.is_file():
        sys.exit(f"There is no {binary}. Build it with: cargo build --release")
    print("| input | usual size | seconds | at ten times | growth | MB | at ten times |\n|---|---|---|---|---|---|---|")
    word = sys.argv[2] if len(sys.argv) > 2 else ""
    steep, waits = [], []
    for name, size, make in (case for case in CASES if word in case[0]):
        usual, larger = make(size), make(size * 10)
        (seconds, memory), (more_seconds, more_memory) = measure(binary, usual), measure(binary, larger)
        if larger.query:
            started, ready, searched = larger.clock[:3]
            waits.append(f"| {name} | {size * 10:,} | {ready - started:.2f} | {(searched - ready) * 1000:.0f} |")
        times = f"{seconds:.3f} | {more_seconds:.3f} | {more_seconds / seconds:.1f}"
        print(f"| {name} | {size:,} | {times} | {memory:.0f} | {more_memory:.0f} |", flush=True)
        if more_seconds > 20 * seconds or more_memory > 20 * memory:
            steep.append(name)
    if waits:
        print("\n| input | size | seconds until ready | milliseconds for a search |\n|---|---|---|---|")
        print(*waits, sep="\n")
    if steep:
        sys.exit(f"Cost grows too fast for: {'; '.join(steep)}")


if __name__ == "__main__":
    main()
