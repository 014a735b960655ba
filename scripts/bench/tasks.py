"""The questions, and the judging of an answer. `thinkloop eval` does both, so every agent meets the same scorer."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import BenchError


@dataclass(frozen=True)
class Task:
    number: int  # its place in the file, from 1
    kind: str
    question: str


@dataclass(frozen=True)
class TaskFile:
    path: Path
    thinkloop: Path

    def tasks(self, skip: int, first: int | None) -> list[Task]:
        return [Task(run["task"], run["kind"], run["question"]) for run in self._score(skip, first, "")]

    def judge(self, task: Task, answer: str) -> tuple[bool, bool]:
        """Whether it is right, and whether it is wrong for its length alone."""
        given = json.dumps({"question": task.question, "answer": answer})
        [run] = self._score(task.number - 1, 1, given)
        return run["right"], run["too_long"]

    def _score(self, skip: int, first: int | None, answers: str) -> list[Any]:
        command = [str(self.thinkloop), "eval", str(self.path), "--offline", "--json", "--answers", "answers.jsonl"]
        command += ["--skip", str(skip), *(["--first", str(first)] if first else [])]
        env = os.environ | {"THINKLOOP_CONFIG": "off"}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "answers.jsonl").write_text(answers, encoding="utf-8")
            run = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
        if run.returncode:
            raise BenchError(run.stderr.strip())
        return runs(run.stdout)


def runs(report: str) -> list[Any]:
    """The runs in what `thinkloop eval --json` prints."""
    return list(json.loads(report)["combinations"][0]["runs"])
