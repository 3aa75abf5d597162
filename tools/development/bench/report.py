"""The kernel benchmark's results as Markdown tables and as a chart."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby

from bench.gpu import Results, Row


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *rows])


def ratio(row: Row, variant: str, baseline: str = "original") -> float | None:
    """How many times as fast as the baseline a variant ran."""
    timings = row["variants"]
    if variant in timings and baseline in timings:
        return timings[baseline]["us"] / timings[variant]["us"]
    return None


def cells(row: Row) -> list[str]:
    ratios = [ratio(row, variant) for variant in ("rewritten", "hand", "cub")]
    ratios.append(ratio(row, "rewritten", "hand"))
    return [
        row["kernel"],
        f"{row['variants']['original']['us']:.1f}",
        *(f"{value:.2f}" if value else "" for value in ratios),
        f"{row['copy_us'] / row['variants']['rewritten']['us']:.0%}",
    ]


def tables(results: Results) -> str:
    header = ["Kernel", "Original, µs", "Rewritten", "By hand", "CUB"]
    header += ["Rewritten / by hand", "Of copy bandwidth"]
    text = f"{results['machine']}. Speed-ups are over the original.\n"
    sections = groupby(results["rows"], lambda row: (row["size"], row["aligned"]))
    for (size, aligned), rows in sections:
        text += f"\n### {size}, {'aligned' if aligned else 'misaligned'}\n\n"
        text += markdown(header, map(cells, rows))
    return text


WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT, BAR_HEIGHT = 720, 140, 50, 56, 28, 10
SERIES = (
    ("rewritten", "cuda-vectorize -fix", "#1f77b4"),
    ("hand", "by hand", "#b0b7bf"),
)


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{BAR_HEIGHT}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} fill="{colour}"/>'


def chart(results: Results) -> str:
    """An SVG bar chart of the speed-ups on aligned arrays in DRAM."""
    rows = [row for row in results["rows"] if row["aligned"] and row["size"] == "DRAM"]
    speedups = [[ratio(row, name) or 0 for name, _, _ in SERIES] for row in rows]
    scale = (WIDTH - LEFT - RIGHT) / max(map(max, speedups))
    height = TOP + ROW_HEIGHT * len(rows) + 20

    parts = [label(10, 20, f"Speed-up over the original kernel ({results['machine']})")]
    for k, (_, title, colour) in enumerate(SERIES):
        x = LEFT + 160 * k
        parts += [bar(x, 32, BAR_HEIGHT, colour), label(x + 15, 41, title)]
    for number, (row, values) in enumerate(zip(rows, speedups, strict=True)):
        top = TOP + ROW_HEIGHT * number
        parts.append(label(LEFT - 8, top + 14, row["kernel"], "end"))
        for k, (value, (_, _, colour)) in enumerate(zip(values, SERIES, strict=True)):
            parts.append(bar(LEFT, top + BAR_HEIGHT * k, scale * value, colour))
        parts.append(
            label(LEFT + scale * max(values) + 5, top + 10, f"{values[0]:.2f}x")
        )
    one = LEFT + scale
    path = f"M{one:.1f} {TOP - 4}V{height - 20}"
    parts.append(f'<path d="{path}" stroke="black" stroke-dasharray="3"/>')
    parts.append(label(one, height - 6, "original", "middle"))

    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="12">'
    )
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([opening, background, *parts, "</svg>\n"])
