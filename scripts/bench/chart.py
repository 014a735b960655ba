"""Draw a bar chart of right answers: a group for each kind of question, and in it a bar for each agent."""

from html import escape

from .scores import Score, kinds

WIDTH, TOP, ROW, BAR, GAP = 760, 56, 19, 15, 12
LABELS_END, BARS_START, LONGEST_BAR, LEGEND_STEP = 116, 130, 420, 210
# An image cannot know the colour of the page behind it, so the chart brings its own background.
PAPER, EDGE, TRACK, INK, FAINT_INK = "#ffffff", "#d1d9e0", "#eff2f5", "#1f2328", "#59636e"
COLOURS = ("#0969da", "#8c959f", "#bf8700", "#8250df", "#1a7f37", "#cf222e")
FONTS = "-apple-system, 'Segoe UI', Helvetica, Arial, 'DejaVu Sans', sans-serif"


def text(x: float, y: float, words: str, extra: str = "", colour: str = INK) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" {extra}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR}" rx="3" fill="{colour}"/>'


def legend(table: list[Score]) -> list[str]:
    parts = []
    for number, (score, colour) in enumerate(zip(table, COLOURS, strict=False)):
        x, y = BARS_START + LEGEND_STEP * (number % 3), 20 + ROW * (number // 3)
        parts += [bar(x, y, BAR, colour), text(x + BAR + 6, y + 12, score.label)]
    return parts


def group(table: list[Score], kind: str | None, top: int) -> list[str]:
    """The bars of one kind. With no kind, the bars are the totals, and each has its interval."""
    weight = "" if kind else ' font-weight="600"'
    parts = [text(LABELS_END, top + ROW * len(table) / 2 + 2, kind or "all", f'text-anchor="end"{weight}')]
    for number, (score, colour) in enumerate(zip(table, COLOURS, strict=False)):
        results = score.kinds.get(kind, []) if kind else [right for own in score.kinds.values() for right in own]
        y, share = top + ROW * number, sum(results) / max(1, len(results))
        value = f"{sum(results)} of {len(results)}" + ("" if kind else f" ({score.interval})")
        parts += [
            bar(BARS_START, y, LONGEST_BAR, TRACK),
            bar(BARS_START, y, share * LONGEST_BAR, colour),
            text(BARS_START + LONGEST_BAR + 8, y + 12, value, weight.strip()),
        ]
    return parts


def draw(table: list[Score], caption: str) -> str:
    groups = [*kinds(table), None]
    top, step = TOP + ROW * ((len(table) - 1) // 3), ROW * len(table) + GAP
    height = top + step * len(groups) + 30
    summary = "; ".join(f"{score.label}: {score.right} of {score.tasks} right" for score in table)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        f'role="img" font-family="{FONTS}" font-size="14">',
        f"<title>{escape(summary)}</title>",
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="8" fill="{PAPER}" stroke="{EDGE}"/>',
        *legend(table),
    ]
    for number, kind in enumerate(groups):
        parts += group(table, kind, top + step * number)
    parts.append(text(WIDTH / 2, height - 16, caption, 'font-size="12" text-anchor="middle"', FAINT_INK))
    return "\n".join([*parts, "</svg>", ""])
