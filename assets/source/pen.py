"""The shared style: flat colours, one shade and one highlight, and a dark outline."""

from collections.abc import Iterable

INK = "#1d1630"

# A picture's width and height, and its SVG.
Picture = tuple[int, int, str]


def mix(a: str, b: str, share: float) -> str:
    channels = [[int(color[i : i + 2], 16) for i in (1, 3, 5)] for color in (a, b)]
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in zip(*channels))


def _paint(fill: str, line: float, opacity: float) -> str:
    stroke = f'stroke="{INK}" stroke-width="{line}"' if line else ""
    return f'fill="{fill}" {stroke} opacity="{opacity}"/>'


def path(d: str, fill: str, line: float = 3, opacity: float = 1) -> str:
    return f'<path d="{d}" ' + _paint(fill, line, opacity)


def polygon(points: Iterable[tuple[float, float]], fill: str, line: float = 3, opacity: float = 1) -> str:
    return path("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points) + "Z", fill, line, opacity)


def oval(x: float, y: float, rx: float, ry: float, fill: str, line: float = 3, opacity: float = 1) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" ' + _paint(fill, line, opacity)


def box(
    x: float, y: float, width: float, height: float, fill: str, line: float = 3, round_: float = 0, opacity: float = 1
) -> str:
    shape = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{round_}" '
    return shape + _paint(fill, line, opacity)


def stroke(d: str, color: str, width: float) -> str:
    return f'<path d="{d}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def limb(d: str, color: str, width: float) -> str:
    return stroke(d, INK, width + 6) + stroke(d, color, width)


def group(transform: str, *parts: str) -> str:
    return f'<g transform="{transform}">{"".join(parts)}</g>'


def sheet(size: int, columns: int, cells: list[str]) -> Picture:
    """Lays out square cells, each drawn around its own middle."""
    placed = (
        group(f"translate({(i % columns + 0.5) * size} {(i // columns + 0.5) * size})", cell)
        for i, cell in enumerate(cells)
    )
    return size * columns, size * (len(cells) // columns), "".join(placed)


def glow(name: str, color: str, x: float, y: float, rx: float, ry: float, opacity: float = 1) -> str:
    stops = "".join(
        f'<stop offset="{at}" stop-color="{color}" stop-opacity="{share * opacity}"/>'
        for at, share in [(0, 1), (0.35, 0.55), (0.7, 0.14), (0.85, 0.03), (1, 0)]
    )
    gradient = f'<radialGradient id="{name}">{stops}</radialGradient>'
    return gradient + oval(x, y, rx, ry, f"url(#{name})", 0)
