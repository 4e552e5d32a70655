"""Lays square pictures on an isometric floor, and stands them up as the faces of a block."""

import math

from .canvas import TILE, Canvas

WIDTH = 2 * TILE
HEIGHT = TILE
TALL = 3 * TILE


def laid_flat(square: Canvas) -> Canvas:
    """The square's top edge becomes the diamond's upper right side."""
    diamond = Canvas(WIDTH, HEIGHT)
    for x, y in diamond.points():
        across = (x + 0.5 - TILE) / 2
        source = (math.floor(y + 0.5 + across), math.floor(y + 0.5 - across))
        if ink := square.pixels.get(source):
            diamond.put(x, y, *ink)
    return diamond


def block(left: Canvas, right: Canvas, top: Canvas) -> Canvas:
    """A block that stands on a cell. The two faces say how high it is."""
    canvas = Canvas(WIDTH, TALL)
    top_row = TALL - HEIGHT - left.height
    for (x, y), ink in left.pixels.items():
        canvas.put(x, top_row + HEIGHT // 2 + (x + 1) // 2 + y, *ink)
    for (x, y), ink in right.pixels.items():
        canvas.put(TILE + x, top_row + HEIGHT - (x + 1) // 2 + y, *ink)
    return canvas.paste(laid_flat(top), 0, top_row)


def stood_up(square: Canvas) -> Canvas:
    """A picture with its foot in the middle of a cell."""
    return Canvas(WIDTH, TALL).paste(square, (WIDTH - square.width) // 2, TALL - 5 - square.height)
