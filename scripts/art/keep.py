"""The `keep` look: torchlit halls of warm flagstone, joined by cobbled passages."""

import math

from . import keep_walls, light, props
from .canvas import TILE, Canvas, Tiles, cut
from .dice import Dice
from .drawings import drawing
from .growth import moss
from .masonry import Box, crack, paving
from .palette import shade

FLAGSTONES: dict[str, list[Box]] = {
    "floor": [(0, 0, 16, 16)],
    "floor_v1": [(0, 0, 16, 16)],
    "floor_v2": [(0, 0, 16, 8), (0, 8, 16, 8)],
    "floor_v3": [(0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)],
    "floor_v4": [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 16, 8)],
    "floor_v5": [(0, 0, 8, 8), (8, 0, 8, 8), (0, 8, 8, 8), (8, 8, 8, 8)],
}


def _flagstones(name: str, boxes: list[Box]) -> Canvas:
    canvas = paving(name, boxes, {"floor": "e", "floor_v1": "d"}.get(name, "ddeef"), "c")
    for x, y, width, height in boxes:
        # Dirt gathers where joints cross, which rounds the stones.
        right, bottom = x + width - 1, y + height - 1
        canvas.rect(right - 1, bottom, 2, 1, "b").put(right, bottom - 1, "b").put(right, y, "b")
        canvas.shade(x, y, -1)
    return canvas


def _cobbles(name: str) -> Canvas:
    canvas, dice = Canvas().fill("B"), Dice(name)
    for top, height in ((0, 5), (5, 6), (11, 5)):
        left = 0
        for width in dice.pick(((5, 6, 5), (4, 7, 5), (6, 4, 6), (8, 8), (7, 5, 4))):
            key = dice.pick("CCD")
            canvas.rect(left, top, width - 1, height - 1, key)
            canvas.rect(left + 1, top, width - 3, 1, shade(key, 1))
            for x in (left, left + width - 2):
                canvas.shade(x, top + height - 2, -1)
            left += width
    return canvas


def _mosaic() -> Canvas:
    """A compass star in a ring, set into the floor."""
    canvas = Canvas(2 * TILE, 2 * TILE)
    for x, y in canvas.points():
        dx, dy = x - 15, y - 15
        radius = math.sqrt(dx * dx + dy * dy)
        near, far = sorted((abs(dx), abs(dy)))
        if radius > 15.4:
            continue
        if radius > 14.4 or 11.4 < radius <= 12.4:
            key = "b"
        elif radius > 12.4:
            key = "f" if near in (0, 5) or near == far else "g"
        elif near * 3 + far <= 11:
            key = "j" if near == 0 else "i" if dx * dy * (abs(dx) - abs(dy)) > 0 else "g"
        elif (far - near) * 3 + near <= 6:
            key = "v"
        else:
            key = "t" if x % 3 and y % 3 else "U"
        canvas.put(x, y, key)
    return canvas


def tiles() -> Tiles:
    shared = props.tiles()
    floors = {name: _flagstones(name, boxes) for name, boxes in FLAGSTONES.items()}
    return {
        **shared,
        **keep_walls.tiles(),
        **light.shadows(),
        **floors,
        # These stand in southern corners, raised so that the cap in front hides only their feet.
        **{name: shared[name].crop(0, 3) for name in ("brazier", "candles")},
        "sconce": Canvas().paste(drawing("sconce"), 0, 1),
        "floor_cracked": crack(paving("old", FLAGSTONES["floor"], "e", "c"), "crack 1", "c"),
        "floor_broken": crack(paving("older", FLAGSTONES["floor_v4"], "d", "c"), "crack 2", "b"),
        **{name: _cobbles(name) for name in ("cobbles", "cobbles_v1", "cobbles_v2", "cobbles_v3")},
        **{name: moss(name, 10) for name in ("moss_thick", "moss_thick_v1", "moss_thick_v2")},
        **{name: moss(name, 4) for name in ("moss_thin", "moss_thin_v1", "moss_thin_v2")},
        **cut("rug", props.rug(3 * TILE)),
        **cut("mosaic", _mosaic()),
        **cut("glow", light.glow(5, 3, 15, "o", 92)),
        **cut("halo", light.glow(3, 3, 24, "o", 85)),
    }
