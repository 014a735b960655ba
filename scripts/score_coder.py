#!/usr/bin/env python3
"""Give the coding tasks of a world to another agent, and have thinkloop judge what it did.

    scripts/score_coder.py data/worlds/code-confirm.json -- AGENT...

AGENT runs in a temporary folder, with your rights, and gets the request as its last argument.
"""

import argparse
import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path


def attempt(command: list[str], folder: Path, seconds: int) -> None:
    """Run the agent. What it prints goes to standard error, and its commands end with it."""
    agent = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.stderr, start_new_session=True)
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            agent.wait(seconds)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(agent.pid, signal.SIGKILL)
        agent.wait()


def judge(thinkloop: str, world: Path, number: int, folder: Path) -> tuple[bool, list[str]]:
    """Whether the task is done, and the damaged files. A scripted run copies the folder in, so there is one judge."""
    copy = f"find . -mindepth 1 -delete && cp -R {shlex.quote(str(folder))}/. ."
    script = folder.with_name("script.json")
    script.write_text(json.dumps([f"Action: bash[{json.dumps({'command': copy})}]", "Action: Finish[Copied.]"]))
    task = ["--world", str(world), "--skip", str(number), "--first", "1", "--out", str(folder.with_name("runs"))]
    command = [thinkloop, "eval", *task, "--script", str(script), "--mode", "react", "--yes", "--json"]
    judged = subprocess.run(command, capture_output=True, text=True, check=False)
    if not judged.stdout:
        raise ValueError(judged.stderr)
    run = json.loads(judged.stdout)["combinations"][0]["runs"][0]
    return run["right"], run["check"]["damaged"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("world", type=Path)
    parser.add_argument("agent", nargs="+")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="leave out this many tasks at the start")
    parser.add_argument("--first", type=int, metavar="N", help="run only this many tasks")
    parser.add_argument("--time-limit", type=int, default=600, metavar="SECONDS", help="for one task")
    parser.add_argument("--thinkloop", default="thinkloop", metavar="PATH")
    args = parser.parse_args()

    tasks = list(enumerate(json.loads(args.world.read_bytes())["tasks"]))[args.skip :][: args.first]
    done = 0
    for number, task in tasks:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "work")
            folder.mkdir()
            for name, text in task["files"].items():
                if not (folder / name).resolve().is_relative_to(folder.resolve()):
                    raise ValueError(f"{name} leaves the task's folder. Give it a path inside.")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode())
            attempt([*args.agent, task["question"]], folder, args.time_limit)
            right, damaged = judge(args.thinkloop, args.world, number, folder)
        done += right
        notes = ["done" if right else "not done", *(f"damaged {name}" for name in damaged)]
        print(f"{number + 1:3} {', '.join(notes)}", flush=True)
    print(f"{done} of {len(tasks)} done")


if __name__ == "__main__":
    # The agent has its own process group, and would outlive us.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"score_coder: {error!r}. See --help, and docs/eval.md for a world's format.")
