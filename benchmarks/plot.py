"""Draws each throughput as a ratio to the best peer's, as a small SVG."""

import math
from html import escape

ROW, LEFT, TOP, PER_DOUBLING = 20, 130, 44, 90
FONT = 'font-family="sans-serif" font-size="12"'
TICKS = [0.5, 1, 2, 4, 8]


def position(ratio: float) -> int:
    """The scale is logarithmic, so that half and double are equally far from the peer."""
    shown = min(max(ratio, TICKS[0]), TICKS[-1])
    return round(LEFT + PER_DOUBLING * math.log2(shown / TICKS[0]))


def text(x: int, y: int, anchor: str, words: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(title: str, ratios: dict[str, float]) -> str:
    width, bottom = position(TICKS[-1]) + 50, TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 8}" {FONT}>',
        '<rect width="100%" height="100%" fill="white"/>',
        text(width // 2, 16, "middle", title),
    ]
    for tick in TICKS:
        colour = "black" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{position(tick)} {TOP - 4}V{bottom}" stroke="{colour}"/>')
        parts.append(text(position(tick), TOP - 8, "middle", f"{tick}"))
    for row, (name, ratio) in enumerate(ratios.items()):
        y, (start, end) = TOP + ROW * row, sorted([position(1), position(ratio)])
        colour = "#2b6cb0" if ratio >= 1 else "#c05621"
        parts.append(
            f'<rect x="{start}" y="{y}" width="{end - start}" height="14" fill="{colour}"/>'
        )
        parts.append(text(LEFT - 8, y + 11, "end", name))
        parts.append(text(end + 4, y + 11, "start", f"{ratio:.2f}"))
    return "\n".join([*parts, "</svg>\n"])
