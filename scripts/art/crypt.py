"""The `crypt` look: an isometric dungeon, with high walls at the back and low ones in front."""

import math

from . import keep, light
from .canvas import TILE, Canvas, Tiles, cut
from .diamonds import HEIGHT, WIDTH, block, laid_flat, stood_up
from .dice import Dice
from .drawings import centred, drawing, standing
from .masonry import Box, bricks, crack, creeper, paving

HIGH = 24
LOW = 6
FLOORS = ("floor", "cobbles", "moss", "rug", "mosaic", "shadow")
CAPS: list[list[Box]] = [
    [(0, 0, 16, 16)],
    [(0, 0, 16, 8), (0, 8, 16, 8)],
    [(0, 0, 8, 16), (8, 0, 8, 16)],
]


def _face(name: str, height: int) -> Canvas:
    """Bricks under a coping, which darken towards the floor."""
    face = Canvas(TILE, height)
    for top in range(2, height, TILE):
        face.paste(bricks(f"{name} {top}", "4445", "2"), 0, top)
    face.rect(0, 0, TILE, 1, "6").rect(0, 1, TILE, 1, "5").rect(0, 2, TILE, 1, "2")
    return face.shade(0, height - 2, -1, TILE, 2)


def _in_shade(face: Canvas) -> Canvas:
    return face.shade(0, 0, -1, face.width, face.height)


def _cap(variant: int) -> Canvas:
    return paving(f"cap {variant}", CAPS[variant], "6", "5")


def _wall(variant: int, height: int) -> Canvas:
    left = _face(f"left {variant}", height)
    right = _in_shade(_face(f"right {variant}", height))
    if height == LOW:
        return block(_in_shade(left), _in_shade(right), _cap(variant).shade(0, 0, -1, TILE, TILE))
    return block(left, right, _cap(variant))


def _hang(face: Canvas, picture: Canvas, top: int) -> Canvas:
    left = (TILE - picture.width) // 2
    for x, y in picture.pixels:
        face.shade(left + x + 1, top + y + 1, -1)
    return face.paste(picture, left, top)


def _torchlit(face: Canvas) -> Canvas:
    warm = face.recoloured("123456", "bcdfgi")
    for (x, y), ink in warm.pixels.items():
        if math.hypot(x - 7.5, (y - 10) * 0.85) < 6.5 + (x + y) % 2 * 1.5:
            face.put(x, y, *ink)
    return _hang(face, drawing("torch"), 5)


def _niche(face: Canvas) -> Canvas:
    face.rect(3, 8, 10, 10, "0").rect(4, 7, 8, 1, "0").rect(6, 6, 4, 1, "0").rect(2, 18, 12, 1, "6")
    skull = drawing("skull")
    return face.paste(skull, (TILE - skull.width) // 2, 18 - skull.height)


def _furnish(face: Canvas, fixture: str) -> Canvas:
    match fixture:
        case "torch":
            return _torchlit(face)
        case "niche":
            return _niche(face)
        case "ivy":
            return creeper(face, "crypt ivy", 0, 18)
        case "banner_red":
            return _hang(face, drawing("banner"), 4)
        case "banner_blue":
            return _hang(face, drawing("banner").recoloured("rRs", "uUt"), 4)
        case _:
            return _hang(face, drawing(fixture), 7)


def _furnished_walls() -> Tiles:
    walls = {}
    for fixture in ("torch", "niche", "ivy", "banner_red", "banner_blue", "chains", "grate"):
        left = _furnish(_face(fixture, HIGH), fixture)
        right = _furnish(_in_shade(_face(fixture, HIGH)), fixture)
        walls[f"{fixture}_left"] = block(left, _in_shade(_face("beside", HIGH)), _cap(0))
        walls[f"{fixture}_right"] = block(_face("beside", HIGH), right, _cap(0))
    return walls


def _pillar() -> Canvas:
    """A fluted column on a plinth."""
    pillar = block(_face("plinth", 4), _in_shade(_face("plinth", 4)), _cap(0))
    shaft = Canvas(WIDTH, pillar.height)
    for column, key in enumerate("56676765654543"):
        curve = round(3 * math.sqrt(1 - ((column - 6.5) / 7) ** 2))
        shaft.rect(9 + column, 9, 1, 27 + curve, key).shade(9 + column, 34 + curve, -1, 1, 2)
    for x, y in shaft.points():
        if math.hypot((x - 15.5) / 9, (y - 8) / 4.5) < 1:
            shaft.rect(x, y + 1, 1, 3, "5" if x < TILE else "4")
    for x, y in shaft.points():
        if (distance := math.hypot((x - 15.5) / 9, (y - 8) / 4.5)) < 1:
            shaft.put(x, y, "7" if distance > 0.75 else "6")
    return pillar.paste(shaft.outlined("2"))


def _grave() -> Canvas:
    """A slab with a cross, set into the floor."""
    slab = Canvas().rect(2, 1, 12, 14, "B").rect(3, 2, 10, 12, "E")
    dice = Dice("grave")
    for _ in range(8):
        slab.put(dice.between(3, 12), dice.between(2, 13), "D")
    return slab.rect(7, 3, 2, 10, "B").rect(4, 5, 8, 2, "B")


def tiles() -> Tiles:
    squares = {name: tile for name, tile in keep.tiles().items() if name.startswith(FLOORS)}
    squares.update(cut("halo", light.glow(3, 3, 24, "o", 105)))
    squares["grave"] = _grave()
    litter = {name: centred(name) for name in ("bones", "pebbles", "sprouts", "puddle")}
    stores = ("pots", "sack", "candles", "brazier", "rubble", "mushrooms")
    cracked = crack(_face("cracked", HIGH), "crypt crack", "1")
    return {
        **{name: laid_flat(square) for name, square in squares.items()},
        **{name: Canvas(WIDTH, HEIGHT).paste(tile, TILE // 2) for name, tile in litter.items()},
        **{name: stood_up(standing(name, "a")) for name in stores},
        **{f"wall_{variant}": _wall(variant, HIGH) for variant in range(len(CAPS))},
        **{f"low_{variant}": _wall(variant, LOW) for variant in range(len(CAPS))},
        **_furnished_walls(),
        "wall_cracked": block(cracked, _in_shade(_face("beside", HIGH)), _cap(1)),
        "pillar": _pillar(),
    }
