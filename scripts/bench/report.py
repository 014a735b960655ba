"""Write the Markdown table and the chart from a results file."""

from pathlib import Path

from . import BenchError, chart, results
from .proxy import SAMPLING
from .scores import Score, kinds, scores

HEADER = """\
| Agent | Right | 95% interval | Tokens per right answer | Seconds per right answer | Out of time | Start-up | Memory |
|---|--:|--:|--:|--:|--:|--:|--:|"""


def figure(value: float | None, form: str) -> str:
    return "n/a" if value is None else form.format(value)


def row(score: Score) -> str:
    cells = (
        score.label,
        f"{score.right} of {score.tasks}",
        score.interval,
        figure(score.tokens_each, "≈{:,.0f}" if score.cut_calls else "{:,.0f}"),
        figure(score.seconds_each, "{:,.1f}"),
        str(score.timeouts),
        figure(score.startup_ms, "{:,.0f} ms"),
        figure(score.peak_mb, "{:,.0f} MB"),
    )
    return f"| {' | '.join(cells)} |"


def by_kind(table: list[Score]) -> list[str]:
    names = kinds(table)
    lines = [f"| Agent | {' | '.join(names)} |", "|---|" + "--:|" * len(names)]
    for score in table:
        results = [score.kinds.get(kind, []) for kind in names]
        lines.append(f"| {score.label} | {' | '.join(f'{sum(rights)} of {len(rights)}' for rights in results)} |")
    return lines


def write(folder: Path) -> str:
    """Write report.md and chart.svg into `folder`, and return the report."""
    saved = results.read(folder / results.FILE)
    if not saved:
        raise BenchError(f"there are no results in {folder}. Run scripts/benchmark first, or name a folder with --out.")
    table, settings = scores(saved), saved[0].settings
    tasks = {result.task for result in saved}
    setting = (
        f"{settings.model}; {len(tasks)} questions; at most {settings.max_steps} steps and {settings.timeout} s a task"
    )
    notes = [
        f"{setting}; temperature 0; a window of {settings.context:,} tokens; {SAMPLING['num_predict']} tokens a reply.",
        f"Data: {settings.data}, tasks {min(tasks)} to {max(tasks)}.",
        "All search the same engine. The peers get plain tools, and thinkloop its own.",
        "At the step limit, smolagents makes one more model call for a last answer.",
        "Tokens (prompt and generated) and seconds are those of all tasks, divided by the right answers.",
        "Start-up is the median time from process start to the first model request. "
        "Memory is the agent's own peak, without the model, over the tasks that ended in time.",
        f"Versions: {', '.join(dict.fromkeys(result.version for result in saved))}.",
    ]
    if long := "; ".join(f"{score.label}: {score.too_long}" for score in table if score.too_long):
        notes.append(f"Some answers held the right one, and were wrong only for their length ({long}).")
    if cut := "; ".join(f"{score.label}: {score.cut_calls}" for score in table if score.cut_calls):
        notes.append(
            f"≈ Ollama gives no counts for a reply that is closed early ({cut}). There the prompt's tokens are "
            "estimated from its length, and each piece that had arrived counts as one token."
        )
    if any(score.tasks < len(tasks) for score in table):
        notes.insert(0, "**Incomplete:** the agents have not all run the same tasks.")
    text = "\n".join([HEADER, *map(row, table), "", *by_kind(table), "", *(f"- {note}" for note in notes), ""])
    (folder / "report.md").write_text(text, encoding="utf-8")
    caption = f"Right answers with {settings.model}, by kind of question. In brackets: the 95% interval."
    (folder / "chart.svg").write_text(chart.draw(table, caption), encoding="utf-8")
    return text
