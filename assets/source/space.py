"""Rocks, the ship, the sky, and the effects that both games share."""

from math import cos, pi, sin, tau
from random import Random

from pen import Picture, box, glow, group, mix, oval, path, polygon, sheet, stroke


def rock(seed: int) -> str:
    rng = Random(seed)
    base = mix("#b08968", "#8d86a8", seed % 4 / 3.6)
    sides = rng.randint(9, 11)
    angles = [(i + rng.uniform(-0.28, 0.28)) * tau / sides for i in range(sides)]
    rim = [(cos(a) * r, sin(a) * r) for a in angles for r in [rng.uniform(49, 60)]]
    top = [(x * s - 5, y * s - 6) for x, y in rim for s in [rng.uniform(0.56, 0.74)]]
    parts = [polygon(rim, base, 0)]
    for i in range(sides):
        light = cos(angles[i] - pi / sides + 0.75 * pi) + rng.uniform(-0.2, 0.2)
        tone = mix(base, "#fff1d6", light * 0.42) if light > 0 else mix(base, "#2c2145", -light * 0.56)
        parts.append(polygon([rim[i - 1], rim[i], top[i], top[i - 1]], tone, 0))
    parts.append(polygon(top, mix(base, "#fff1d6", 0.1), 0))
    turn = rng.uniform(0, tau)
    for i in range(rng.randint(2, 3)):
        x, y, r = cos(turn + i * 2.2) * 17 - 5, sin(turn + i * 2.2) * 17 - 6, 11 - i * 3
        parts.append(oval(x + 1, y + 1.5, r + 1, r * 0.85 + 1, mix(base, "#fff1d6", 0.4), 0))
        parts.append(oval(x, y, r, r * 0.85, mix(base, "#2c2145", 0.55), 0))
        parts.append(oval(x + r * 0.2, y + r * 0.22, r * 0.72, r * 0.6, mix(base, "#2c2145", 0.27), 0))
    return "".join(parts) + polygon(rim, "none", 4.5)


def ship() -> str:
    wing = path("M8,-16 L-22,-46 L-44,-48 L-30,-14Z", "#f2594b", 4) + path("M-22,-42 L-38,-44 L-35,-37 L-16,-35Z", "#ffd166", 0)
    hull = "M56,0 Q30,-26 -14,-23 L-38,-15 L-38,15 L-14,23 Q30,26 56,0Z"
    return "".join([
        wing,
        group("scale(1 -1)", wing),
        box(-50, -11, 16, 22, "#5b5f84", 4, 3),
        path(hull, "#f4f1ea", 0),
        path("M56,0 Q24,14 -38,7 L-38,15 L-14,23 Q30,26 56,0Z", "#b9bcd6", 0),
        path("M56,0 Q48,-8 38,-13 Q33,0 38,13 Q48,8 56,0Z", "#f2594b", 0),
        stroke("M-22,-18 L-22,18", "#f2594b", 5),
        path(hull, "none", 4),
        oval(10, 0, 16, 11, "#37c5e8", 4),
        oval(13, -4, 7, 3, "#e6fbff", 0),
    ])


def sky() -> Picture:
    clouds = [("#5b2a86", 180, 470, 520, 300, 0.6), ("#17618a", 800, 110, 520, 280, 0.55),
              ("#b0407a", 60, 560, 260, 170, 0.35), ("#2f2a80", 520, 300, 460, 190, 0.5)]
    parts = [box(0, 0, 960, 540, "#0c0a20", 0)]
    parts += [glow(f"cloud{i}", *cloud) for i, cloud in enumerate(clouds)]
    return 960, 540, "".join(parts)


def planet() -> str:
    ring = "M-150,0 A150,34 0 0 {} 150,0"
    bands = "".join(stroke(f"M-100,{y} Q0,{y + 22} 100,{y}", color, width)
                    for y, color, width in [(-58, "#5a67ad", 12), (-26, "#3b4488", 16), (14, "#5a67ad", 9), (44, "#3b4488", 14)])
    shade = path("M-100,60 Q60,70 70,-100 L120,120Z", "#14113a", 0, 0.55)
    ball = f'<clipPath id="ball"><circle r="88"/></clipPath><g clip-path="url(#ball)">{oval(0, 0, 88, 88, "#49559c", 0)}{bands}{shade}</g>'
    return group("rotate(-18)", glow("air", "#5f7fe0", 0, 0, 135, 135, 0.3), stroke(ring.format(1), "#5d5896", 10), ball, stroke(ring.format(0), "#7770b3", 10))


def puff() -> str:
    lobes = [(cos(i * tau / 6) * 14, sin(i * tau / 6) * 14, 12 + i % 3 * 2) for i in range(6)] + [(0, 0, 14)]
    under = "".join(oval(x, y, r, r, "#d9d9e3", 0) for x, y, r in lobes)
    return under + "".join(oval(x - 1.5, y - 2, r - 3, r - 3, "#ffffff", 0) for x, y, r in lobes)


def star() -> str:
    points = path("M0,-30 Q3,-3 30,0 Q3,3 0,30 Q-3,3 -30,0 Q-3,-3 0,-30Z", "#ffffff", 0)
    return glow("halo", "#ffffff", 0, 0, 26, 26, 0.8) + points


def shockwave() -> str:
    ring = '<circle r="{}" fill="none" stroke="#ffffff" stroke-width="{}" opacity="{}"/>'
    return glow("flash", "#ffffff", 0, 0, 120, 120, 0.85) + ring.format(110, 22, 0.3) + ring.format(120, 7, 1)


def heart() -> str:
    shape = "M0,25 C-42,-4 -18,-36 0,-13 C18,-36 42,-4 0,25Z"
    return path(shape, "#f2594b", 4.5) + oval(-12, -10, 5, 4, "#ffd9d0", 0)


PICTURES = {
    "rocks": sheet(128, 4, [rock(seed) for seed in range(8)]),
    "ship": sheet(128, 1, [ship()]),
    "sky": sky(),
    "planet": sheet(320, 1, [planet()]),
    "puff": sheet(64, 1, [puff()]),
    "star": sheet(64, 1, [star()]),
    "shockwave": sheet(256, 1, [shockwave()]),
    "heart": sheet(64, 1, [heart()]),
}
