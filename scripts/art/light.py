"""Translucent tiles: pools of light, and the shade at the foot of a wall."""

import math

from .canvas import TILE, Canvas, Tiles

# Opacity, a pixel at a time from the wall. The light is to the north-west.
SHADE = {
    "n": (125, 100, 75, 50, 35, 25, 15, 8),
    "w": (125, 95, 65, 40, 25, 15, 8),
    "e": (85, 50, 25, 10),
}
BANDS = 12


def glow(width: int, height: int, source_y: int, key: str, strength: int) -> Canvas:
    """Light that fades in bands to nothing at the picture's edges, so no tile edge shows."""
    canvas = Canvas(width * TILE, height * TILE)
    for x, y in canvas.points():
        across = (x + 0.5) / (canvas.width / 2) - 1
        down = (y + 0.5 - source_y) / (source_y if y < source_y else canvas.height - source_y)
        nearness = max(0.0, 1 - math.sqrt(across * across + down * down))
        band = round(BANDS * nearness * nearness * (3 - 2 * nearness))
        # An even alpha can unpremultiply to an exact half, which renderers round differently.
        canvas.put(x, y, key, strength * band // BANDS | 1 if band else 0)
    return canvas


def shadow(sides: str) -> Canvas:
    """The shade of walls on some of the sides `n`, `w` and `e`."""
    canvas = Canvas()
    for x, y in canvas.points():
        clear = 255
        for side in sides:
            distance = {"n": y, "w": x, "e": TILE - 1 - x}[side]
            if distance < len(SHADE[side]):
                clear = clear * (255 - SHADE[side][distance]) // 255
        canvas.put(x, y, "0", 255 - clear)
    return canvas


def shadows() -> Tiles:
    corner = Canvas()
    for y, north in enumerate(SHADE["n"]):
        for x, west in enumerate(SHADE["w"]):
            corner.put(x, y, "0", north * west // SHADE["n"][0])
    tiles = {f"shadow_{sides}": shadow(sides) for sides in ("n", "w", "e", "nw", "ne", "we", "nwe")}
    return {**tiles, "shadow_corner": corner}
