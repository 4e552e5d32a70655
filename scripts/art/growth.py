"""Moss that creeps out of the joints of a floor."""

from .canvas import TILE, Canvas
from .dice import Dice


def moss(name: str, tufts: int) -> Canvas:
    """Most tufts sit on the tile's edges and wrap round them, so a patch shows no grid of gaps."""
    canvas, dice = Canvas(), Dice(name)
    for _ in range(tufts):
        along, anywhere = dice.between(0, TILE - 1), dice.between(0, TILE - 1)
        cx, cy = dice.pick(((along, TILE - 1), (TILE - 1, along), (along, anywhere)))
        size = dice.between(1, 2 + tufts)
        for dy in range(-3, 4):
            for dx in range(-4, 5):
                if dx * dx + 2 * dy * dy <= size * (0.3 + dice.unit()):
                    canvas.put((cx + dx) % TILE, (cy + dy) % TILE, "l", 150)
    for x, y in list(canvas.pixels):
        if canvas.key(x, (y + 1) % TILE) is None:
            canvas.put(x, y, "M", 150)
        elif dice.chance(0.08 if canvas.key(x, (y - 1) % TILE) else 0.3):
            canvas.put(x, y, "n", 170)
    return canvas
