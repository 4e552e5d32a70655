"""The `classic` look: slab-topped walls two cells high, on cliffs that sink into the dark."""

from . import props
from .canvas import TILE, Canvas, Tiles
from .dice import Dice
from .drawings import drawing
from .masonry import Box, bricks, crack, paving

# The sides on which each wall top ends instead of running on into the next cell.
TOP_EDGES = {
    "wall_top": "ns",
    "wall_top_v1": "ns",
    "wall_bottom": "ns",
    "wall_left": "we",
    "wall_right": "we",
    "wall_top_left": "nw",
    "wall_top_right": "ne",
    "wall_bottom_left": "sw",
    "wall_bottom_right": "se",
    "wall_top_center": "nswe",
}

SLABS: dict[str, list[Box]] = {
    "ns": [(0, 0, 10, 8), (10, 0, 6, 8), (0, 8, 6, 8), (6, 8, 10, 8)],
    "we": [(0, 0, 8, 10), (0, 10, 8, 6), (8, 0, 8, 6), (8, 6, 8, 10)],
}


def _top(name: str, edges: str) -> Canvas:
    canvas = paving(name, SLABS.get(edges, [(0, 0, TILE, TILE)]), "6", "5")
    if edges not in SLABS:
        # Corners are single stones with a sunken panel, which also hides joins that do not meet.
        canvas.rect(4, 4, 8, 8, "7").rect(4, 4, 7, 7, "4").rect(5, 5, 6, 6, "5")
        canvas.rect(7, 7, 3, 3, "4").rect(7, 7, 2, 2, "7")
    if "n" in edges:
        canvas.rect(0, 1, TILE, 1, "7")
    if "s" in edges:
        canvas.rect(0, 14, TILE, 1, "7").rect(0, 15, TILE, 1, "5")
    if "w" in edges:
        canvas.rect(1, 0, 1, TILE, "7").rect(0, 0, 1, TILE, "1")
    if "e" in edges:
        canvas.rect(14, 0, 1, TILE, "5").rect(15, 0, 1, TILE, "1")
    if "n" in edges:
        canvas.rect(0, 0, TILE, 1, "1")
    return canvas


def _face(name: str, edges: str) -> Canvas:
    canvas = bricks(name, "4443", "2").shade(0, 0, -2, TILE, 1).shade(0, 1, -1, TILE, 1)
    canvas.shade(0, 15, -1, TILE, 1)
    if "w" in edges:
        canvas.rect(0, 0, 1, TILE, "1").shade(1, 0, 1, 1, TILE)
    if "e" in edges:
        canvas.rect(15, 0, 1, TILE, "1").shade(14, 0, -1, 1, TILE)
    return canvas


def _cliff() -> Canvas:
    """Two cells of rock, in ribs that darken and taper as they go down."""
    canvas, dice = Canvas(TILE, 2 * TILE).rect(0, 0, TILE, 20, "0"), Dice("cliff")
    for left, width, length in ((0, 5, 29), (5, 3, 22), (8, 5, 32), (13, 3, 25)):
        ledge = dice.between(4, 11)
        for x in range(width):
            for y in range(length - 3 * abs(x - 1)):
                depth = (y + (x + y) % 2 * 2) // 9 + (x == width - 1) + (x > 0)
                depth += {0: 1, 1: -1}.get((y + x // 2 - ledge) % 13, 0) + (y == 0)
                canvas.put(left + x, y, "cbba10000"[max(depth, 0)])
    return canvas


def _shadow(part: str) -> Canvas:
    """A band on the right of the cell, cut on the slant where the wall begins or ends."""
    canvas = Canvas()
    for y in range(TILE):
        width = min(6, {"top": y - 5, "bottom": TILE + 2 - y}.get(part, 6))
        for step in range(width):
            canvas.put(TILE - 1 - step, y, "0", 55 if step == width - 1 else 100)
    return canvas


def _floor(name: str) -> Canvas:
    return paving(name, [(0, 0, TILE, TILE)], "e", "c")


def tiles() -> Tiles:
    tops = {name: _top(name, edges) for name, edges in TOP_EDGES.items()}
    tops["wall_top_v1"].paste(drawing("ooze"), 1, 5)
    broken = paving("broken", [(0, 0, 9, 7), (9, 0, 7, 7), (0, 7, 16, 9)], "def", "c")
    return {
        **props.tiles(),
        **tops,
        "wall_center": _face("face", ""),
        "wall_center_left": _face("left", "w"),
        "wall_center_right": _face("right", "e"),
        "wall_center_center": _face("pillar", "we"),
        "cliff_0": _cliff().crop(0, 0),
        "cliff_1": _cliff().crop(0, TILE),
        "shadow_right": _shadow("middle"),
        "shadow_right_top": _shadow("top"),
        "shadow_right_bottom": _shadow("bottom"),
        "floor": _floor("floor"),
        **{f"floor_v{n}": crack(_floor(f"floor {n}"), f"crack {n}", "c") for n in (1, 2, 3)},
        "floor_v4": crack(broken, "broken", "b"),
    }
