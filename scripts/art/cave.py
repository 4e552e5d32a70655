"""The `cave` look: ochre rock round a slate floor, with pools, crystals and fungi."""

from . import cave_walls, light, props, water
from .canvas import Canvas, Tiles, cut
from .cave_walls import GROUND
from .dice import Dice
from .drawings import centred, standing
from .growth import moss
from .masonry import crack


def _floor(name: str, ledges: int, grit: int) -> Canvas:
    """Bare rock. Every floor has the same base colour, so no two of them show a seam."""
    canvas, dice = Canvas().fill(GROUND), Dice(name)
    for ledge in range(ledges):
        x, y = dice.between(0, 6), 7 * ledge + dice.between(2, 5)
        for step in (0, 1, dice.pick((0, 2))):
            length = dice.between(2, 4)
            canvas.rect(x, y + step, length, 1, "3")
            if step == 1:
                canvas.rect(x, y, length, 1, "5")
            x += length
    for _ in range(grit):
        x, y, width = dice.between(0, 14), dice.between(0, 14), dice.between(1, 2)
        canvas.rect(x, y, width, 1, "5").rect(x, y + 1, width, 1, "3")
    return canvas


def _slab(name: str) -> Canvas:
    """A low plate of rock: lit along its top, with a shadow under its lip."""
    canvas, dice = _floor(name, 0, 1), Dice(f"plate of {name}")
    top, height = dice.between(1, 6), dice.between(6, 8)
    left, right = dice.between(0, 3), dice.between(11, 15)
    for x in range(left, right + 1):
        upper = top + max(0, left + 3 - x, x + 2 - right)
        lower = top + height - max(0, left + 1 - x, (x + 5 - right) // 2)
        canvas.rect(x, upper, 1, lower - upper, GROUND).put(x, lower, "3")
        canvas.put(x, upper, "5" if x < right - 1 else "3")
    return canvas


def _gravel(name: str) -> Canvas:
    canvas, dice = _floor(name, 0, 4), Dice(f"stones of {name}")
    for left, top in ((0, 0), (8, 2), (2, 8), (9, 9)):
        x, y, width = left + dice.between(0, 2), top + dice.between(0, 3), dice.between(3, 5)
        canvas.rect(x, y + 1, width, 2, "5").rect(x + 1, y, width - 2, 1, "6")
        canvas.rect(x + 1, y + 3, width - 1, 1, "3").put(x, y + 2, "3")
    return canvas


def tiles() -> Tiles:
    return {
        **props.tiles(),
        **cave_walls.tiles(),
        **water.tiles(GROUND),
        "floor": _floor("bare", 0, 0),
        "floor_v1": _floor("ledge", 1, 1),
        "floor_v2": _floor("ledges", 2, 0),
        "floor_v3": _floor("grit", 0, 4),
        "floor_v4": crack(_floor("split", 0, 2), "fissure", "2"),
        **{name: _slab(name) for name in ("slab", "slab_v1", "slab_v2")},
        **{name: _gravel(name) for name in ("gravel", "gravel_v1", "gravel_v2")},
        **{name: moss(name, 11) for name in ("moss_thick", "moss_thick_v1", "moss_thick_v2")},
        **{name: moss(name, 4) for name in ("moss_thin", "moss_thin_v1", "moss_thin_v2")},
        **{name: standing(name, "u") for name in ("crystals", "shard")},
        "amethysts": standing("crystals", "1").recoloured("UtvVW", "ppPqw"),
        **{name: standing(name, "a") for name in ("stalagmites", "spire", "glowcaps")},
        **{name: centred(name) for name in ("lily", "fern")},
        **cut("cyan", light.glow(3, 3, 24, "V", 75)),
        **cut("violet", light.glow(3, 3, 24, "q", 75)),
        **cut("amber", light.glow(3, 3, 24, "o", 95)),
    }
