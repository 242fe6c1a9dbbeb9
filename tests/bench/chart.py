"""Draws ratios as an SVG bar chart."""

from collections.abc import Mapping
from html import escape

WIDTH, LEFT, RIGHT, TOP = 640, 90, 60, 56
BAR, GAP = 14, 12
COLOURS = ["#1f6fb2", "#e08a1e"]


def text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{more}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def bar_chart(title: str, series: Mapping[str, Mapping[str, float]]) -> str:
    """A group of bars for each case, with one bar from each series, and a line at 1."""
    cases = list(next(iter(series.values())))
    step = BAR * len(series) + GAP
    bottom = TOP + step * len(cases)
    unit = (WIDTH - LEFT - RIGHT) / max(1, *(max(each.values()) for each in series.values()))
    marks = [box(0, 0, WIDTH, bottom + 20, "#fff"), text(LEFT, 20, title, ' font-weight="bold"')]
    for index, (name, ratios) in enumerate(series.items()):
        legend, colour = LEFT + 100 * index, COLOURS[index]
        marks += [box(legend, 31, 10, 10, colour), text(legend + 15, 40, name)]
        for row, case in enumerate(cases):
            y, length = TOP + step * row + BAR * index, ratios[case] * unit
            marks.append(box(LEFT, y, length, BAR - 1, colour))
            marks.append(text(LEFT + length + 5, y + BAR - 3, f"{ratios[case]:.1f}x"))
    for row, case in enumerate(cases):
        marks.append(text(LEFT - 8, TOP + step * (row + 0.5) - 2, case, ' text-anchor="end"'))
    marks.append(box(LEFT + unit, TOP - 4, 1, bottom - TOP, "#222"))
    marks.append(text(LEFT + unit, bottom + 10, "the fastest peer", ' text-anchor="middle"'))
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 20}" '
        'role="img" font-family="sans-serif" font-size="12" fill="#222">'
    )
    return "\n".join([opening, f"<title>{escape(title)}</title>", *marks, "</svg>\n"])
