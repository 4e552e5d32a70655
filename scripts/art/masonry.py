"""Cut stone: bricks, flagstones, cobbles and the marks that time leaves on them."""

from collections.abc import Sequence

from .canvas import TILE, Canvas
from .dice import Dice
from .palette import shade

Box = tuple[int, int, int, int]


def block(canvas: Canvas, box: Box, key: str, dice: Dice, joint: str, wear: float = 0.3) -> None:
    """One stone lit from above. Its joint takes the right column and bottom row of `box`."""
    x, y, width, height = box
    canvas.rect(x, y, width, height, joint).rect(x, y, width - 1, height - 1, key)
    lit = dice.between(max(width - 4, 2), width - 1)
    canvas.rect(x, y, lit, 1, shade(key, 1))
    if height > 5:
        canvas.rect(x, y, 1, dice.between(height // 2, height - 2), shade(key, 1))
    for corner in ((x + width - 2, y + height - 2), (x, y + height - 2), (x + width - 2, y)):
        if dice.chance(wear):
            canvas.put(*corner, shade(key, -1))
    for _ in range(width * height // 40):
        if dice.chance(wear * 2):
            left, top = x + dice.between(1, width - 4), y + dice.between(2, height - 3)
            canvas.rect(left, top, dice.between(1, 2), 1, shade(key, -1))


def paving(name: str, boxes: Sequence[Box], tones: str, joint: str) -> Canvas:
    canvas, dice = Canvas(), Dice(name)
    for box in boxes:
        block(canvas, box, dice.pick(tones), dice, joint)
    return canvas


def bricks(name: str, tones: str, joint: str) -> Canvas:
    """Four courses in running bond. Bricks that cross the edge always take the first tone, so
    any two of these tiles join."""
    canvas, dice = Canvas(), Dice(name)
    for course in range(4):
        for x in range(-4 * (course % 2), TILE, 8):
            if 0 <= x <= 8:
                block(canvas, (x, course * 4, 8, 4), dice.pick(tones), dice, joint)
            else:
                block(canvas, (x, course * 4, 8, 4), tones[0], Dice(str(course)), joint)
    return canvas


def crack(canvas: Canvas, name: str, key: str) -> Canvas:
    """A split that wanders down the tile, with a lit lip."""
    dice = Dice(name)
    x, drift = dice.between(5, 10), dice.pick((-1, 1))
    for y in range(dice.between(0, 3), dice.between(9, 14)):
        canvas.put(x, y, key).shade(x + 1, y, 1)
        if dice.chance(0.55) and 1 < x < 13:
            x += drift
            if dice.chance(0.4):
                canvas.put(x, y, key)
        if dice.chance(0.25):
            drift = -drift
    return canvas


def creeper(canvas: Canvas, name: str, top: int, reach: int) -> Canvas:
    """Strands of green that hang from row `top`, longest in the middle."""
    dice = Dice(name)
    for x in range(1, TILE - 1):
        longest = reach * min(x + 1, TILE - x, 5) // 5
        length = dice.between(longest // 2, longest) if x % 3 == 1 else dice.between(1, 3)
        for y in range(top, top + length):
            canvas.put(x, y, dice.pick("nll" if y < top + 2 else "nlM"))
            if y > top + 2 and dice.chance(0.35):
                canvas.put(x + dice.pick((-1, 1)), y, "M")
        canvas.shade(x, top + length, -1)
    return canvas
