"""The results file: one JSON line for each task that a contestant has run. The report needs nothing else."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from . import BenchError
from .proxy import Usage

FILE = "results.jsonl"


@dataclass(frozen=True)
class Settings:
    data: str  # the names of the task file and the pages
    digest: str  # of their bytes
    model: str
    max_steps: int
    timeout: int
    context: int


@dataclass
class Result:
    contestant: str
    version: str
    settings: Settings
    task: int
    kind: str
    question: str
    answer: str
    right: bool
    too_long: bool  # wrong for its length alone
    status: int | None  # None: out of time
    seconds: float
    startup_seconds: float | None
    peak_mb: float | None
    usage: Usage
    trace: str


def append(path: Path, result: Result) -> None:
    with path.open("ab+") as file:
        # Drop what a run that died while writing left of its last line.
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
        file.write(json.dumps(asdict(result)).encode() + b"\n")


def read(path: Path) -> list[Result]:
    """The results that count: those of each contestant's newest version, and the last one for each task."""
    results = []
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
            results.append(Result(**row | {"settings": Settings(**row["settings"]), "usage": Usage(**row["usage"])}))
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(f"line {number} of {path} is not a result. Remove it, or use another --out.") from error
    newest = {result.contestant: result.version for result in results}
    return list({(r.contestant, r.task): r for r in results if r.version == newest[r.contestant]}.values())
