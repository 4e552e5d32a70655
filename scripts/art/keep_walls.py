"""The walls of the `keep` look.

A wall is topped with separate coping stones, each with its own joint, so any two pieces meet
cleanly. A *cap* is the course drawn at the bottom of the cell above a wall; a *rim* is the stone
that runs down the wall's own cell to the next cap.
"""

from .canvas import TILE, Canvas, Tiles
from .dice import Dice
from .masonry import Box, block, bricks, crack, creeper

CAP = 6
RIM = 8
SPANS = {"west": (0, RIM), "east": (TILE - RIM, RIM), "full": (0, TILE)}


def _coping(name: str, boxes: list[Box]) -> Canvas:
    canvas, dice = Canvas(), Dice(name)
    for x, y, width, height in boxes:
        block(canvas, (x, y, width, height), "6", dice, "3", 0.35)
        canvas.rect(x, y + height - 1, width - 1, 1, "4")
    return canvas


def _cap(name: str, spans: list[tuple[int, int]]) -> Canvas:
    return _coping(name, [(x, TILE - CAP, width, CAP) for x, width in spans])


def _rim(name: str, side: str) -> Canvas:
    x, width = SPANS[side]
    return _coping(name, [(x, 0, width, TILE - CAP), (x, TILE - CAP, width, CAP)])


def _face(name: str, ends: str = "") -> Canvas:
    canvas = bricks(name, "44453", "2").shade(0, 0, -3, TILE, 1).shade(0, 1, -1, TILE, 1)
    canvas.shade(0, 13, -1, TILE, 3)
    if "w" in ends:
        canvas.shade(0, 0, 1, 1, TILE)
    if "e" in ends:
        canvas.rect(15, 0, 1, TILE, "1").shade(14, 0, -1, 1, TILE)
    return canvas


def _footing(name: str, side: str) -> Canvas:
    """The outside of a wall, which no torch reaches: a course darker for each course down."""
    canvas = bricks(name, "3", "1").shade(0, 0, -2, TILE, 1)
    for top in (4, 12):
        canvas.shade(0, top, -1, TILE, TILE)
    x, width = SPANS[side]
    return Canvas().paste(canvas.crop(x, 0, width, TILE - 1), x, 0)


def tiles() -> Tiles:
    holed = _face("holed").rect(4, 4, 7, 4, "0").rect(4, 7, 7, 1, "3").rect(8, 8, 4, 3, "1")
    return {
        "cap": _cap("cap", [(0, 8), (8, 8)]),
        "cap_v1": _cap("cap 1", [(0, 10), (10, 6)]),
        "cap_v2": _cap("cap 2", [(0, 16)]),
        **{f"cap_{side}": _cap(side, [SPANS[side]]) for side in ("west", "east")},
        **{f"rim_{side}": _rim(side, side) for side in SPANS},
        **{f"rim_{side}_v1": _rim(f"worn {side}", side) for side in SPANS},
        **{f"footing_{side}": _footing(side, side) for side in SPANS},
        "face": _face("face"),
        "face_v1": _face("face 1"),
        "face_v2": _face("face 2"),
        "face_cracked": crack(_face("face 3"), "split", "1"),
        "face_holed": holed,
        "face_west": _face("west", "w"),
        "face_east": _face("east", "e"),
        "face_pillar": _face("pillar", "we"),
        "ivy": creeper(Canvas(), "ivy", 0, 14),
        "ivy_v1": creeper(Canvas(), "short ivy", 0, 9),
    }
