"""Add up the results for each contestant."""

import math
import statistics
from dataclasses import dataclass

from .contestants import CONTESTANTS
from .results import Result

USUAL_TOKENS_PER_CHAR = 0.25


@dataclass
class Score:
    label: str
    right: int
    tasks: int
    kinds: dict[str, list[bool]]  # whether each task of a kind was right
    timeouts: int
    too_long: int
    # These two share the cost of all tasks, the failed ones too, among the right answers.
    tokens_each: float | None
    seconds_each: float | None
    cut_calls: int
    startup_ms: float | None
    peak_mb: float | None

    @property
    def interval(self) -> str:
        """Wilson's 95% interval for the share of right answers."""
        z, share = 1.96, self.right / self.tasks
        pull = z * z / self.tasks
        centre, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull * pull / 4)
        return f"{100 * abs(centre - half) / (1 + pull):.0f} to {100 * (centre + half) / (1 + pull):.0f}%"


def kinds(table: list[Score]) -> list[str]:
    """The kinds of question, in the task file's order."""
    return list(dict.fromkeys(kind for score in table for kind in score.kinds))


def tokens_per_char(results: list[Result]) -> float | None:
    chars = sum(result.usage.counted_chars for result in results)
    return sum(result.usage.prompt_tokens for result in results) / chars if chars else None


def scores(results: list[Result]) -> list[Score]:
    table = []
    for contestant in CONTESTANTS.values():
        own = [result for result in results if result.contestant == contestant.name]
        if not own:
            continue
        right = sum(result.right for result in own)
        rate = tokens_per_char(own) or tokens_per_char(results) or USUAL_TOKENS_PER_CHAR
        tokens = sum(r.usage.prompt_tokens + r.usage.generated_tokens + r.usage.cut_chars * rate for r in own)
        startups = [result.startup_seconds for result in own if result.startup_seconds is not None]
        table.append(
            Score(
                label=contestant.label,
                right=right,
                tasks=len(own),
                kinds={r.kind: [other.right for other in own if other.kind == r.kind] for r in own},
                timeouts=sum(result.status is None for result in own),
                too_long=sum(result.too_long for result in own),
                tokens_each=tokens / right if right else None,
                seconds_each=sum(result.seconds for result in own) / right if right else None,
                cut_calls=sum(result.usage.cut_calls for result in own),
                startup_ms=statistics.median(startups) * 1000 if startups else None,
                peak_mb=max((result.peak_mb for result in own if result.peak_mb is not None), default=None),
            )
        )
    return table
