#!/usr/bin/env python3
"""Rebuilds every picture in assets/art. Needs rsvg-convert (Debian: librsvg2-bin)."""

import subprocess
from pathlib import Path

import logos
import space
import street

ART = Path(__file__).resolve().parent.parent / "art"

ART.mkdir(exist_ok=True)
for name, (width, height, body) in (space.PICTURES | street.PICTURES | logos.PICTURES).items():
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'stroke-linejoin="round" stroke-linecap="round">{body}</svg>'
    )
    subprocess.run(["rsvg-convert", "-o", ART / f"{name}.png"], input=svg.encode(), check=True)
