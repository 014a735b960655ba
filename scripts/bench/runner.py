"""Give every task to every contestant, one at a time, and save each result as it comes."""

import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import BenchError, process, results
from .contestants import Contestant, environment
from .pages import Collection
from .proxy import Meter, Ollama
from .results import Result, Settings
from .server import WebServer, serving
from .tasks import Task, TaskFile

LONGEST_TRACE = 4000


@dataclass
class Runner:
    settings: Settings
    file: TaskFile
    path: Path

    def run(self, contestants: list[Contestant], tasks: list[Task], collection: Collection) -> None:
        saved = results.read(self.path)
        if other := next((result.settings for result in saved if result.settings != self.settings), None):
            raise BenchError(f"{self.path} was made with {other}. Use those settings, or another --out.")
        done = {(result.contestant, result.version, result.task) for result in saved}
        server = WebServer(collection, Ollama(os.environ.get("OLLAMA_HOST", ""), self.settings.context))
        with serving(server) as host:
            # A contestant's tasks run in a row, so that each has Ollama's prompt cache to itself, as it would in use.
            for contestant in contestants:
                version = contestant.version(self.file.thinkloop)
                for task in tasks:
                    if (contestant.name, version, task.number) not in done:
                        result = self.attempt(contestant, version, task, server, host)
                        results.append(self.path, result)
                        announce(result)

    def attempt(self, contestant: Contestant, version: str, task: Task, server: WebServer, host: str) -> Result:
        # Off the clock, and before every task, in case Ollama has unloaded the model meanwhile.
        server.ollama.load(self.settings.model)
        meter = server.meter = Meter()
        command = contestant.command(self.file, task, self.settings, host)
        with tempfile.TemporaryDirectory() as folder:
            run = process.run(command, environment(host, Path(folder)), Path(folder), self.settings.timeout)
        meter.settle()
        # Neither of these says anything about an agent, so they must not be saved as wrong answers.
        if meter.failure:
            raise BenchError(f"Ollama failed ({meter.failure}). Run this again to resume.")
        if run.status and not meter.usage.calls:
            raise BenchError(f"{contestant.name} failed before it asked the model:\n{run.stderr[-LONGEST_TRACE:]}")
        answer = "" if run.status is None else contestant.answer(run.stdout.strip())
        right, too_long = self.file.judge(task, answer)
        return Result(
            contestant=contestant.name,
            version=version,
            settings=self.settings,
            task=task.number,
            kind=task.kind,
            question=task.question,
            answer=answer,
            right=right,
            too_long=too_long,
            status=run.status,
            seconds=round(run.seconds, 3),
            startup_seconds=round(meter.first_request - run.started, 4) if meter.first_request else None,
            peak_mb=run.peak_mb,
            usage=meter.usage,
            trace=run.stderr[-LONGEST_TRACE:],
        )


def announce(result: Result) -> None:
    # No question or answer is shown, so that whoever tunes the agent can stay blind to the tasks.
    verdict = "right" if result.right else "out of time" if result.status is None else "wrong"
    task = f"{result.task:3} {result.kind:9}"
    print(f"{result.contestant:16} {task} {result.seconds:6.1f} s  {verdict}", file=sys.stderr)
