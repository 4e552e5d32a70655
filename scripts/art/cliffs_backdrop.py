"""What lies behind the player in the `cliffs` look. It is pale and has no outlines, so that nothing
in it is taken for ground."""

import math

from .canvas import TILE, Canvas, Tiles, cut
from .dice import Dice

SKY = "I"
CAVE = "2"
# How far a cave's wall reaches into the sky beside it.
RAGGED = (3, 4, 4, 5, 5, 4, 2, 2, 3, 3, 5, 6, 6, 5, 3, 3)

# The middle and the radius of a ball of cloud or of leaves.
Puff = tuple[int, int, int]


def _within(puff: Puff, x: float, y: float) -> bool:
    centre_x, centre_y, radius = puff
    return (x + 0.5 - centre_x) ** 2 + (y + 0.5 - centre_y) ** 2 <= radius * radius


def _cloud(columns: int, rows: int, base: int, puffs: list[Puff]) -> Canvas:
    canvas = Canvas(columns * TILE, rows * TILE)
    for x, y in canvas.points():
        if y < base and any(_within(puff, x, y) for puff in puffs):
            is_lit = y < base - 2 and any(_within(puff, x + 1, y + 3) for puff in puffs)
            canvas.put(x, y, "K" if is_lit else "J")
    return canvas


def _hills(columns: int, rows: int, peaks: list[tuple[int, int, int, str]]) -> Canvas:
    """Each peak has a middle, half a width, a height and a colour. The later ones are in front."""
    canvas = Canvas(columns * TILE, rows * TILE)
    for middle, reach, height, key in peaks:
        for x in range(middle - reach, middle + reach):
            rise = round(height * math.cos((x + 0.5 - middle) / reach * math.pi / 2) ** 1.3)
            canvas.rect(x, canvas.height - rise, 1, rise, key)
    return canvas


def _leaves(canvas: Canvas, name: str, puffs: list[Puff]) -> Canvas:
    dice = Dice(name)
    for puff in puffs:
        for x, y in canvas.points():
            rough = dice.unit() * 1.5
            if not _within(puff, x, y):
                continue
            if not _within(puff, x + 1, y + 2 + rough):
                canvas.put(x, y, "L")
            elif not _within(puff, x + 2, y + puff[2] * 0.6 + rough):
                canvas.put(x, y, "O")
            else:
                canvas.put(x, y, "Q" if _within(puff, x - 1, y - 1 - rough) else "S")
    return canvas


def _oak() -> Canvas:
    canvas = Canvas(3 * TILE, 4 * TILE)
    canvas.rect(21, 30, 6, 34, "E").rect(25, 30, 2, 34, "D").rect(21, 38, 6, 5, "D")
    canvas.rect(20, 61, 2, 3, "E").rect(26, 60, 2, 4, "D").rect(18, 63, 12, 1, "D")
    canvas.rect(23, 48, 1, 4, "D").rect(22, 55, 1, 3, "D")
    crown = [(24, 14, 12), (13, 23, 10), (35, 22, 10), (24, 26, 11), (15, 33, 7), (33, 33, 8)]
    return _leaves(canvas, "oak", crown)


def _pine() -> Canvas:
    canvas = Canvas(TILE, 3 * TILE).rect(7, 38, 2, 10, "E").rect(8, 38, 1, 10, "D")
    for top, reach in ((27, 8), (19, 7), (11, 6), (4, 4)):
        for row in range(14 if reach > 4 else 11):
            half = min(reach, 1 + row * reach // 11)
            canvas.rect(8 - half, top + row, half, 1, "Q").rect(8, top + row, half, 1, "O")
            if row > 11:
                canvas.rect(8 - half, top + row, 2 * half, 1, "L")
    return canvas


def _cave_wall(name: str, stones: int) -> Canvas:
    canvas, dice = Canvas().fill(CAVE), Dice(name)
    for stone in range(stones):
        x, y, width = dice.between(0, 7), 8 * stone + dice.between(0, 3), dice.between(5, 8)
        canvas.rect(x, y + 1, width, 2, "3").rect(x + 1, y, width - 2, 4, "3")
        canvas.rect(x + 1, y + 4, width - 2, 1, "1")
    return canvas.put(dice.between(0, 15), dice.between(0, 15), "3")


def _cave_mouth(is_above: bool) -> Canvas:
    """The rim of a cave that lies to the right, or below."""
    canvas = Canvas()
    for along, reach in enumerate(RAGGED):
        for step in range(reach):
            x, y = (along, TILE - 1 - step) if is_above else (TILE - 1 - step, along)
            canvas.put(x, y, "4" if step == reach - 1 else "3" if step == reach - 2 else CAVE)
    return canvas


def _cave_shade() -> Canvas:
    canvas = Canvas()
    for x, y in canvas.points():
        canvas.put(x, y, "0", (121, 91, 61, 31, 0)[min(y // 2, 4)])
    return canvas


def tiles() -> Tiles:
    heaped = [(10, 24, 7), (22, 18, 10), (36, 15, 12), (48, 22, 8), (56, 25, 5)]
    return {
        "sky": Canvas().fill(SKY),
        **cut("cloud", _cloud(4, 2, 28, heaped)),
        **cut("streak", _cloud(3, 1, 14, [(7, 13, 4), (16, 10, 7), (28, 11, 6), (38, 13, 5)])),
        **cut("wisp", _cloud(2, 1, 12, [(7, 11, 4), (15, 9, 6), (24, 11, 4)])),
        **cut("hills", _hills(5, 3, [(46, 33, 46, "G"), (25, 25, 27, "F")])),
        **cut("knoll", _hills(3, 2, [(24, 24, 25, "G")])),
        **cut("oak", _oak()),
        **cut("pine", _pine()),
        **cut("bush", _leaves(Canvas(2 * TILE), "bush", [(16, 11, 9), (7, 14, 6), (25, 14, 6)])),
        "cave": _cave_wall("bare wall", 0),
        "cave_v1": _cave_wall("stone", 1),
        "cave_v2": _cave_wall("stones", 2),
        "cave_v3": _cave_wall("other stones", 2),
        "cave_mouth": _cave_mouth(is_above=False),
        "cave_top": _cave_mouth(is_above=True),
        "cave_shade": _cave_shade(),
    }
