"""Goblyns, the hero, mines and the street."""

from math import cos, sin, tau
from random import Random

from pen import INK, Picture, box, glow, group, limb, mix, oval, path, sheet, stroke


def goblyn(frame: int) -> str:
    swing, lift = sin(frame * tau / 6), cos(frame * tau / 6)
    skin, shade = "#8fd14f", "#5a9e3c"

    def leg(way: int, color: str) -> str:
        x, y = way * swing * 11, 39 - max(0, way * lift) * 6
        return limb(f"M{way * -3},24 L{x},{y} l6,0", color, 6)

    def arm(way: int, color: str) -> str:
        return limb(f"M{way * -8},10 l{way * -5 - way * swing * 9},11", color, 5)

    flap = swing * 3
    body = group(
        f"translate(0 {-abs(lift) * 3})",
        arm(-1, shade),
        path("M-12,4 L12,4 L16,28 L9,24 L3,30 L-4,24 L-10,30 L-16,26Z", "#8a4fb0", 3.5),
        stroke("M-12,18 L12,18", "#f0b44c", 3),
        arm(1, skin),
        path(f"M-16,-22 L-44,{-31 + flap} Q-37,-7 -18,-6Z", skin, 3.5),
        path(f"M-21,-18 L-36,{-24 + flap} Q-32,-13 -21,-11Z", "#e88b8b", 0),
        path(f"M18,-22 L44,{-31 - flap} Q37,-7 20,-6Z", shade, 3.5),
        stroke("M-4,-32 l-3,-8 M2,-33 l2,-8", INK, 3),
        oval(1, -13, 23, 20, shade, 0),
        oval(0, -16, 21.5, 16.5, skin, 0),
        oval(1, -13, 23, 20, "none", 3.5),
        oval(-3, -17, 6.5, 7, "#fff6b0", 2.2),
        oval(13, -17, 5.5, 6.5, "#fff6b0", 2.2),
        oval(-1, -16, 2.6, 3.2, INK, 0),
        oval(14.5, -16, 2.4, 3, INK, 0),
        stroke("M-10,-26 L3,-22 M19,-26 L9,-22", INK, 3),
        path("M-7,-5 Q5,6 17,-5Z", INK, 2),
        path("M-3,-5 l2.5,5 l2.5,-5Z M8,-5 l2.5,5 l2.5,-5Z", "#ffffff", 0),
    )
    return leg(-1, shade) + leg(1, skin) + body


def hero(frame: int) -> str:
    jumping = frame == 6
    swing, lift = (0, 0) if jumping else (sin(frame * tau / 6), cos(frame * tau / 6))

    def boot(way: int, color: str) -> str:
        x = way * (-13 if jumping else swing * 17 - 2) - 2
        y = 44 if jumping else 52 - max(0, way * lift) * 7
        sole = path("M-10,-20 L7,-20 L7,-10 Q21,-10 21,3 L-11,3Z", color, 4) + box(-12, 2, 34, 6, "#f4f1ea", 3.5, 2)
        return limb(f"M{way * -5},18 L{x - 1},{y - 16}", "#3b3560", 8) + group(f"translate({x} {y})", sole)

    hand = -20 if jumping else 13
    body = group(
        f"translate(0 {-abs(lift) * 3})",
        path(f"M-8,-14 Q-28,{-20 + swing * 5} -42,{-9 - swing * 4} L-35,1 Q-22,-9 -6,-4Z", "#ffd166", 4),
        limb(f"M12,-3 l{14 + swing * 8},{hand}", "#2a7fb8", 8),
        box(-16, -11, 33, 35, "#3aa7e0", 4, 9),
        box(-15, 11, 31, 7, "#6b4226", 0),
        box(1, 10, 9, 9, "#ffd166", 2, 2),
        limb(f"M-11,-2 l{-12 - swing * 8},{hand}", "#3aa7e0", 8),
        oval(2, -27, 20, 19, "#ffcfa3", 4),
        oval(5, -25, 2.6, 4, INK, 0),
        oval(15, -25, 2.4, 4, INK, 0),
        oval(-4, -19, 4, 2.5, "#f79a86", 0),
        stroke("M5,-16 Q10,-13 14,-17", INK, 2.5),
        path("M0,-50 Q-12,-64 -25,-50 Q-12,-53 -7,-44Z", "#f2594b", 3.5),
        path("M-20,-31 Q-19,-52 2,-52 Q22,-52 24,-34Z", "#c9cde0", 4),
        stroke("M-9,-43 Q-4,-47 3,-47", "#ffffff", 3),
        limb("M-21,-31 L26,-34", "#8b90b3", 2),
    )
    return boot(-1, "#b83a36") + boot(1, "#f2594b") + body


def mine() -> str:
    spikes = "".join(group(f"rotate({angle} 0 10)", path("M-5,-8 L0,-21 L5,-8Z", "#c9cde0")) for angle in (-62, -31, 31, 62))
    return "".join([
        spikes,
        oval(0, -12, 7, 8, "#fff6b0"),
        oval(-2, -15, 2, 2.5, "#ffffff", 0),
        path("M-24,16 Q-24,-11 0,-11 Q24,-11 24,16Z", "#f2594b", 3.5),
        stroke("M-15,3 Q-12,-4 -5,-5", "#ffc2b8", 3),
        box(-27, 13, 54, 11, "#ffd166", 3.5, 5),
        stroke("M-16,22 l5,-7 M-3,22 l5,-7 M10,22 l5,-7", INK, 3.5),
    ])


def house(rng: Random, x: int, width: int, wall: str, roof: str) -> str:
    beam, middle = "#4b3247", x + width / 2
    parts = [box(x, 52, width, 118, wall), box(x + 2, 146, width - 4, 22, mix(wall, INK, 0.3), 0)]
    parts.append(stroke(f"M{x + 5},60 V168 M{x + width - 5},60 V168", beam, 7))
    door = rng.randrange(3)
    for slot in range(3):
        at = middle + (slot - 1) * width * 0.29
        if slot == door:
            parts.append(path(f"M{at - 19},170 V118 Q{at},92 {at + 19},118 V170Z", "#7a4a34"))
            parts.append(stroke(f"M{at - 6},110 V166 M{at + 7},110 V166", "#5a3428", 2) + oval(at + 12, 140, 2.5, 2.5, "#ffd166", 0))
        else:
            lit = rng.random() < 0.75
            parts.append(glow(f"lamp{int(at)}", "#ffc55e", at, 116, 48, 48, 0.55 * lit))
            parts.append(box(at - 15, 97, 30, 36, "#ffd98a" if lit else "#39406e", 3, 4))
            parts.append(stroke(f"M{at},98 V132 M{at - 14},114 H{at + 14}", beam, 3) + box(at - 20, 133, 40, 7, beam, 2.5, 2))
    parts.append(box(x + 2, 72, width - 4, 14, INK, 0, 0, 0.3))
    for row in range(4, -1, -1):
        tiles = round(width / 24)
        for tile in range(tiles):
            parts.append(box(x + tile * width / tiles, row * 17 - 18, width / tiles, 28, mix(roof, INK, rng.uniform(0, 0.25)), 2.2, 9))
    return "".join(parts)


def street() -> Picture:
    """Tiles sideways. The road is everything below y = 200."""
    rng, width, height = Random(4), 800, 780
    parts = [box(0, 0, width, height, "#413b5a", 0)]
    for row in range(23):
        for column in range(20):
            x, y = column * 40 + row % 2 * 20, 198 + row * 26
            tone = mix(mix("#57516f", "#655a72", rng.random()), "#4a4666", rng.random() * 0.6)
            inset, tilt = rng.uniform(1.2, 2.4), rng.uniform(-3, 3)
            stone = box(inset, inset, 40 - 2 * inset, 26 - 2 * inset, tone, 0, 8) + stroke("M9,5.5 H26", mix(tone, "#ffffff", 0.08), 2.5)
            parts += [group(f"translate({x - wrap} {y}) rotate({tilt} 20 13)", stone) for wrap in (0, width)]
    parts.append(box(0, 196, width, 14, INK, 0, 0, 0.3))
    for slab in range(10):
        parts.append(box(slab * 80, 168, 80, 30, mix("#8a819c", "#7a7390", rng.random()), 2.5, 3) + box(slab * 80 + 2, 189, 76, 7, "#5d5675", 0))
    for x, size, wall, roof in [(0, 210, "#c9a98c", "#b5524b"), (210, 180, "#93a3b8", "#4f6aa0"), (390, 220, "#c495a0", "#7d5a9e"), (610, 190, "#b8b48d", "#3f8a86")]:
        parts.append(house(rng, x, size, wall, roof))
    return width, height, "".join(parts)


PICTURES = {
    "goblyn": sheet(96, 6, [goblyn(frame) for frame in range(6)]),
    "hero": sheet(128, 7, [hero(frame) for frame in range(7)]),
    "mine": sheet(64, 1, [mine()]),
    "shadow": (64, 32, oval(32, 16, 30, 14, INK, 0, 0.4)),
    "street": street(),
}
