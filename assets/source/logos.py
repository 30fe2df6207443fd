"""The games' titles, in letters drawn as strokes on a 40 by 60 grid."""

from pen import INK, Picture, group, mix, stroke

LETTERS = {
    "B": "M2,60 V0 H20 C42,0 42,28 20,28 H4 M20,28 C46,28 46,60 20,60 H2",
    "C": "M38,8 C-12,-24 -12,84 38,52",
    "D": "M2,0 V60 H12 C50,60 50,0 12,0Z",
    "E": "M36,0 H3 V60 H36 M3,29 H28",
    "G": "M37,6 C-12,-22 -14,84 38,55 V34 H25",
    "K": "M3,0 V60 M36,0 L6,32 M16,24 L38,60",
    "L": "M5,0 V60 H36",
    "M": "M-1,60 V0 L20,36 L41,0 V60",
    "N": "M2,60 V0 L38,60 V0",
    "O": "M20,0 C-6,0 -6,60 20,60 C46,60 46,0 20,0Z",
    "P": "M3,60 V0 H19 C45,0 45,36 19,36 H3",
    "R": "M2,60 V0 H19 C44,0 44,33 19,33 H2 M20,34 L38,60",
    "S": "M36,6 C4,-14 -10,22 20,29 C50,36 36,74 3,54",
    "T": "M0,0 H40 M20,0 V60",
    "Y": "M0,0 L20,32 L40,0 M20,32 V60",
}


def logo(*words: tuple[str, str]) -> Picture:
    """Each word is its text and its colour."""
    letters = [(letter, color) for text, color in words for letter in text]
    layers = [(INK, 0, 31, 7), (INK, 0, 31, 0), (INK, 0.65, 19, 2), ("#ffffff", 1, 16, -1), ("#ffffff", 0.45, 4, -4)]
    parts = [
        group(
            f"translate({24 + i * 63} {26 + drop + (i % 2) * 5}) rotate({(i * 5 % 3 - 1) * 3} 20 30)",
            stroke(LETTERS[letter], mix(tone, color, own), width),
        )
        for tone, own, width, drop in layers
        for i, (letter, color) in enumerate(letters)
        if letter != " "
    ]
    return 26 + len(letters) * 63, 124, "".join(parts)


PICTURES = {
    "rockdodger": logo(("ROCK", "#ffb454"), ("DODGER", "#4fd2f0")),
    "goblyn_stomp": logo(("GOBLYN ", "#8fd14f"), ("STOMP", "#f2594b")),
}
