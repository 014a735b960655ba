"""The command line of scripts/benchmark."""

import argparse
import hashlib
import os
import shutil
import signal
import sys
from pathlib import Path

from . import BenchError, overhead, report, results
from .contestants import CONTESTANTS, Contestant
from .pages import Collection
from .runner import Runner
from .tasks import TaskFile

ROOT = Path(__file__).resolve().parents[2]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def program(text: str) -> Path:
    if found := shutil.which(text):
        return Path(found).absolute()
    raise argparse.ArgumentTypeError(f"{text} is not a program")


def named(text: str) -> list[Contestant]:
    try:
        return [CONTESTANTS[name] for name in dict.fromkeys(text.split(","))]
    except KeyError as error:
        raise argparse.ArgumentTypeError(f"{error} is not one of {', '.join(CONTESTANTS)}") from error


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description="Compare thinkloop with one model call and with other frameworks, on the Ollama at OLLAMA_HOST.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "command",
        nargs="?",
        choices=("run", "report", "overhead"),
        default="run",
        help="run or resume (the default); report on the saved results; measure thinkloop alone",
    )
    add("--tasks", type=Path, metavar="FILE", help="a task file, as for thinkloop eval")
    add("--pages", type=Path, metavar="FILE", help="a collection of pages; docs/eval.md says how to get one")
    add("--skip", type=int, default=0, metavar="N", help="leave out this many tasks at the start")
    add("--first", type=positive, metavar="N", help="run only this many tasks")
    add("-m", "--model", default="smollm3:3b", help="default: %(default)s")
    add(
        "--only",
        type=named,
        default=[contestant for contestant in CONTESTANTS.values() if contestant.by_default],
        metavar="NAME,…",
        help=f"of {', '.join(CONTESTANTS)} (default: all but thinkloop-calls and thinkloop-standard)",
    )
    add("--max-steps", type=positive, default=6, metavar="N", help="for one task (default: %(default)s)")
    add("--timeout", type=positive, default=400, metavar="SECONDS", help="for one task (default: %(default)s)")
    add("--context", type=positive, default=8192, metavar="TOKENS", help="Ollama's window (default: %(default)s)")
    add("--out", type=Path, default=ROOT / "target" / "bench", metavar="DIR", help="default: target/bench")
    add("--thinkloop", type=program, metavar="PATH", help="use this binary, and build none")
    return parser.parse_args()


def run(args: argparse.Namespace) -> None:
    if not (args.tasks and args.pages):
        raise BenchError("give --tasks FILE and --pages FILE. docs/eval.md says how to get them.")
    file = TaskFile(args.tasks.absolute(), args.thinkloop)
    tasks = file.tasks(args.skip, args.first)
    digest = hashlib.sha256(args.tasks.read_bytes() + args.pages.read_bytes()).hexdigest()[:8]
    data = f"{args.tasks.name} over {args.pages.name}"
    settings = results.Settings(data, digest, args.model, args.max_steps, args.timeout, args.context)
    args.out.mkdir(parents=True, exist_ok=True)
    Runner(settings, file, args.out / results.FILE).run(args.only, tasks, Collection(args.pages))


def main() -> str:
    args = arguments()
    if args.command == "overhead":
        return overhead.measure(args.thinkloop)
    if args.command == "run":
        run(args)
    text = report.write(args.out)
    print(f"benchmark: {results.FILE}, report.md and chart.svg are in {os.path.relpath(args.out)}", file=sys.stderr)
    return text


if __name__ == "__main__":
    # A contestant has its own process group, so it would outlive a runner that died without cleaning up.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    try:
        print(main(), end="")
    except (BenchError, OSError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("benchmark: interrupted. Run this again to resume.", file=sys.stderr)
        sys.exit(130)
