"""The shared style: flat colours, one shade and one highlight, and a dark outline."""

INK = "#1d1630"


def mix(a, b, share):
    channels = [[int(color[i : i + 2], 16) for i in (1, 3, 5)] for color in (a, b)]
    return "#" + "".join(f"{round(x + (y - x) * share):02x}" for x, y in zip(*channels))


def _paint(fill, line, opacity):
    stroke = f'stroke="{INK}" stroke-width="{line}"' if line else ""
    return f'fill="{fill}" {stroke} opacity="{opacity}"/>'


def path(d, fill, line=3, opacity=1):
    return f'<path d="{d}" ' + _paint(fill, line, opacity)


def polygon(points, fill, line=3, opacity=1):
    return path("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points) + "Z", fill, line, opacity)


def oval(x, y, rx, ry, fill, line=3, opacity=1):
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" ' + _paint(fill, line, opacity)


def box(x, y, width, height, fill, line=3, round_=0, opacity=1):
    shape = f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{round_}" '
    return shape + _paint(fill, line, opacity)


def stroke(d, color, width):
    return f'<path d="{d}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def limb(d, color, width):
    return stroke(d, INK, width + 6) + stroke(d, color, width)


def group(transform, *parts):
    return f'<g transform="{transform}">{"".join(parts)}</g>'


def sheet(size, columns, cells):
    """Lays out square cells, each drawn around its own middle."""
    placed = (
        group(f"translate({(i % columns + 0.5) * size} {(i // columns + 0.5) * size})", cell)
        for i, cell in enumerate(cells)
    )
    return size * columns, size * (len(cells) // columns), "".join(placed)


def glow(name, color, x, y, rx, ry, opacity=1):
    stops = "".join(
        f'<stop offset="{at}" stop-color="{color}" stop-opacity="{share * opacity}"/>'
        for at, share in [(0, 1), (0.35, 0.55), (0.7, 0.14), (0.85, 0.03), (1, 0)]
    )
    gradient = f'<radialGradient id="{name}">{stops}</radialGradient>'
    return gradient + oval(x, y, rx, ry, f"url(#{name})", 0)
