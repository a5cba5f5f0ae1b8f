"""A playtest as one page of HTML, with its plots in SVG. It loads nothing."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from cardfold.engine import Json
from cardfold.engine.words import spell_move

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse } th, td { padding: .2rem .8rem; text-align: right }
tr > :first-child { text-align: left } tr + tr { border-top: 1px solid #8884 }
figure { display: inline-block; vertical-align: top; margin: 1rem 1rem 0 0; max-width: 100% }
figcaption { font-weight: 600 } svg { max-width: 100%; height: auto; font-size: 12px }
text { fill: currentColor } rect { fill: #3a8f6b } line { stroke: currentColor }
"""
LABELS, BARS, ROW = 150, 240, 20  # pixels
MOST_BARS = 12
Bar = tuple[str, float, Sequence[float]]  # a label, a value, and any interval


def page(title: str, table: Sequence[Sequence[str]], reports: dict[str, Json]) -> str:
    """`reports` are by their headings."""
    head, *rows = table
    cells = [_row("th", head), *(_row("td", row) for row in rows)]
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            '<meta name="color-scheme" content="light dark">',
            f"<title>{escape(title)}</title><style>{STYLE}</style><h1>{escape(title)}</h1>",
            f"<table>{''.join(cells)}</table><p>In brackets: 95% intervals.</p>",
            *(part for heading, report in reports.items() for part in _section(heading, report)),
            "</html>\n",
        ]
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _section(heading: str, report: Json) -> Iterator[str]:
    yield f"<h2>{escape(heading)}</h2><ul>"
    yield from (f"<li>{escape(finding)}</li>" for finding in report["findings"])
    yield "</ul>"
    seats = [(f"Seat {n}", s["value"], s["ci95"]) for n, s in enumerate(report["seats"]) if s]
    yield _plot("Mean payoff", seats, ".3f")
    yield _plot("Games, by their moves", _lengths(report["lengths"]), ",.0f")
    tenths = enumerate(report["winner_leads_by_tenth"] or ())
    led = [(f"After {10 * tenth}%", share, ()) for tenth, share in tenths]
    yield _plot("The winner leads for good", led, ".0%")
    moves = [(spell_move(m["move"]), m["chosen"] / m["offered"], ()) for m in report["moves"]]
    yield _plot("Chosen, when it was legal", moves, ".0%")


def _lengths(lengths: Sequence[Sequence[int]]) -> list[Bar]:
    if not lengths:
        return []
    low, high = lengths[0][0], lengths[-1][0]
    width = (high - low) // MOST_BARS + 1
    return [
        (
            f"{start:,}" if width == 1 else f"{start:,} to {start + width - 1:,}",
            sum(games for moves, games in lengths if start <= moves < start + width),
            (),
        )
        for start in range(low, high + 1, width)
    ]


def _plot(title: str, bars: Sequence[Bar], spelling: str) -> str:
    if not bars:
        return ""
    ends = [0, *(end for _, value, interval in bars for end in (value, *interval))]

    def x(value: float) -> float:
        return round(LABELS + BARS * (value - min(ends)) / (max(ends) - min(ends) or 1), 1)

    shapes = []
    for row, (label, value, interval) in enumerate(bars):
        y, (left, right) = ROW * row + ROW // 2, sorted((x(0), x(value)))
        shapes += [
            f'<text x="{LABELS - 8}" y="{y + 4}" text-anchor="end">{escape(label[:24])}</text>',
            f'<rect x="{left}" y="{y - 7}" width="{right - left:.1f}" height="14"/>',
            f'<text x="{LABELS + BARS + 8}" y="{y + 4}">{value:{spelling}}</text>',
        ]
        if interval:
            shapes.append(f'<line x1="{x(interval[0])}" x2="{x(interval[1])}" y1="{y}" y2="{y}"/>')
    size = f'width="{LABELS + BARS + 60}" viewBox="0 0 {LABELS + BARS + 60} {ROW * len(bars)}"'
    svg = f'<svg role="img" aria-label="{title}" {size}>{"".join(shapes)}</svg>'
    return f"<figure><figcaption>{title}</figcaption>{svg}</figure>"
