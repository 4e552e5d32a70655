"""The `cliffs` look, seen from the side: grassy earth under a summer sky, with caves in it."""

from . import cliffs_backdrop, cliffs_earth
from .canvas import TILE, Canvas, Tiles
from .drawings import drawing


def _planks(ends: str) -> Canvas:
    """A walkway along the top of the cell. An end rests on a bracket."""
    canvas = Canvas().rect(0, 0, TILE, 6, "b").rect(0, 0, TILE, 1, "j")
    canvas.rect(0, 1, TILE, 2, "i").rect(0, 3, TILE, 2, "g")
    canvas.rect(7, 1, 1, 4, "e").rect(15, 1, 1, 4, "e").put(2, 2, "f").put(12, 3, "f")
    end = Canvas().rect(0, 0, 1, 6, "b").paste(drawing("bracket"), 2, 5)
    if "w" in ends:
        canvas.paste(end)
    if "e" in ends:
        canvas.paste(end.mirrored())
    return canvas


def _ladder() -> Canvas:
    canvas = Canvas()
    for y in range(1, TILE, 4):
        canvas.rect(4, y, 8, 1, "j").rect(4, y + 1, 8, 1, "g")
    for x in (2, 11):
        canvas.rect(x, 0, 1, TILE, "i").rect(x + 1, 0, 1, TILE, "g").rect(x + 2, 0, 1, TILE, "c")
        canvas.rect(x - 1, 0, 1, TILE, "c")
    return canvas


def _spikes() -> Canvas:
    canvas = Canvas()
    for x in (0, 5, 10):
        canvas.paste(drawing("stake"), x, TILE // 2)
    return canvas.rect(0, TILE - 1, TILE, 1, "2")


def _on_floor(name: str) -> Canvas:
    picture = drawing(name)
    blank_rows = picture.height - 1 - max(y for _, y in picture.pixels)
    return Canvas().paste(picture, (TILE - picture.width) // 2, TILE - picture.height + blank_rows)


def _on_ceiling(name: str) -> Canvas:
    picture = drawing(name)
    return Canvas().paste(picture, (TILE - picture.width) // 2, 0)


def tiles() -> Tiles:
    on_floor = ("blades", "tussock", "daisies", "poppies", "boulder", "toadstool", "fence")
    return {
        **cliffs_earth.tiles(),
        **cliffs_backdrop.tiles(),
        "planks": _planks(""),
        "planks_end": _planks("w"),
        "planks_short": _planks("we"),
        "ladder": _ladder(),
        "ladder_through_planks": _planks("").paste(_ladder()),
        "spikes": _spikes(),
        **{name: _on_floor(name) for name in (*on_floor, "glowcaps", "shard")},
        **{name: _on_ceiling(name) for name in ("roots", "vine", "dripstone")},
    }
