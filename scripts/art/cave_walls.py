"""The walls of the `cave` look: boulders heaped on ribs of rock.

Each piece is drawn two cells high and split into the wall's own tile and a `_cap` for the cell
above. They are lit from straight overhead, so the rules may mirror them.
"""

import math

from .canvas import TILE, Canvas, Point, Tiles
from .dice import Dice

# The ground (1) around each piece, as rows of its neighbourhood.
PIECES = {
    "face": "000 000 111",
    "face_end": "000 100 111",
    "face_tip": "000 101 111",
    "ridge": "111 000 111",
    "ridge_end": "111 100 111",
    "pillar": "111 101 111",
    "back": "111 000 000",
    "back_end": "111 100 100",
    "back_tip": "111 101 101",
    "back_join": "111 000 100",
    "side": "100 100 100",
    "shoulder": "000 000 100",
    "side_join": "101 100 100",
    "spine": "101 101 101",
    "nook": "100 000 000",
    "nooks": "101 000 000",
}
# The left edge and width of each stone in a course, back to front.
COURSES = (((0, 16),), ((9, 7), (0, 12)), ((0, 7), (4, 12)), ((0, 9), (6, 10)))
GROUND = "4"
VARIANTS = 3
OVERHANG = 6
LIT, RIB, DIM, DARK = "adfgi", "abcde", "0abcc", "00aab"


def boulder(canvas: Canvas, box: tuple[int, int, int, int], tones: str, dice: Dice) -> None:
    """A stone with its corners knocked off. `tones` runs from the outline to the highlight."""
    left, top, width, height = box
    most = max(2, min(width // 2 - 1, height // 2 - 1, 4))
    cuts = [dice.between(max(1, most - 1), most) for _ in range(4)]
    body = {
        (x, y)
        for y in range(height)
        for x in range(width)
        if x + y >= cuts[0]
        and width - 1 - x + y >= cuts[1]
        and x + height - 1 - y >= cuts[2]
        and width + height - 2 - x - y >= cuts[3]
    }
    peak = dice.between(width // 3, 2 * width // 3)
    for x, y in body:
        if (x, y + 1) not in body or (x - 1, y) not in body or (x + 1, y) not in body:
            tone = 0 if y > 1 else 1
        elif (x, y + 2) not in body or (x + 2, y) not in body:
            tone = 1
        elif y + abs(x - peak) // 2 < height // 2 - (height > 7):
            tone = 4 if y == 1 and abs(x - peak) < 2 else 3
        else:
            tone = 2
        canvas.put(left + x, top + y, tones[tone])


def _ribs(canvas: Canvas, west: bool, east: bool, dice: Dice) -> None:
    """The face of a wall. It draws back at an open end, which rounds the corner."""
    canvas.rect(2 * west, TILE, TILE - 2 * west - 2 * east, 11, "a")
    left = 0
    for width in dice.pick(((10, 7), (7, 10), (9, 8), (5, 8, 5))):
        at_end = (west and left == 0) or (east and left + width == TILE)
        foot = 2 * TILE - (dice.between(2, 3) if at_end else dice.between(-1, 0))
        ledge = TILE + dice.between(6, 9)
        boulder(canvas, (left, ledge - 1, width, foot - ledge + 1), RIB, dice)
        boulder(canvas, (left, TILE - 2, width, ledge - TILE + 3), RIB, dice)
        left += width - 1


def _course(canvas: Canvas, ground: set[Point], dice: Dice) -> None:
    """The stones along the top of a wall that runs east and west."""
    north, south = (0, -1) in ground, (0, 1) in ground
    for left, width in dice.pick(COURSES):
        at_end = (left == 0 and (-1, 0) in ground) or (left + width == TILE and (1, 0) in ground)
        height = min(width, dice.between(10, 11) if north else dice.between(11, 13)) + 1
        # A stone at an open end steps inwards, to follow the rounded corner.
        if north:
            top = TILE - OVERHANG + (width < 9) + 2 * (at_end and not south and width < TILE)
        else:
            top = TILE + dice.between(4, 5) - height - at_end
        boulder(canvas, (left, top, width, height), LIT, dice)


def _flank(canvas: Canvas, ground: set[Point], dx: int, dice: Dice) -> None:
    """The stones down one side of a wall."""
    open_side = (dx, 0) in ground
    rows = []
    if (0, -1) not in ground and any((dx, dy) in ground for dy in (-1, 0, 1)):
        rows.append(TILE - OVERHANG - 1)
    if open_side or (dx, 1) in ground:
        rows.append(TILE + dice.between(1, 2))
    for top in rows:
        width = dice.between(10, 14)
        inset = dice.between(0, 2) * open_side
        left = inset if dx < 0 else TILE - width - inset
        boulder(canvas, (left, top, width, dice.between(11, 12)), LIT, dice)


def _backing(stones: Canvas, ground: set[Point]) -> Canvas:
    """What shows between the stones: floor beside open ground, darkness further in."""
    canvas = Canvas(TILE, 2 * TILE)
    for x, y in Canvas().points():
        gaps = {(-1, 0): x, (1, 0): TILE - 1 - x, (0, 1): TILE - 1 - y, (0, -1): y + 3}
        gap = min((gap for side, gap in gaps.items() if side in ground), default=TILE)
        shaded = any(stones.key(x + dx, TILE + y - dy) for dx in (-1, 0, 1) for dy in (0, 1, 2))
        if gap < 4:
            canvas.put(x, TILE + y, "a" if gap > 1 and shaded else "3" if shaded else GROUND)
        elif shaded:
            canvas.put(x, TILE + y, "a")
    return canvas


def _piece(name: str, pattern: str) -> Canvas:
    rows, dice = pattern.split(), Dice(name)
    ground = {(x - 1, y - 1) for y in range(3) for x in range(3) if rows[y][x] == "1"}
    stones = Canvas(TILE, 2 * TILE)
    if (0, 1) in ground:
        _ribs(stones, (-1, 0) in ground, (1, 0) in ground, dice)
        _course(stones, ground, dice)
    else:
        boulder(stones, (dice.between(3, 5), TILE, 11, dice.between(9, 12)), DIM, dice)
        if (0, -1) in ground:
            _course(stones, ground, dice)
        for dx in (1, -1):
            _flank(stones, ground, dx, dice)
    return _backing(stones, ground).paste(stones)


def _bedrock(name: str) -> Canvas:
    """Stones in the dark behind a wall, which soften its edge against the black."""
    canvas, dice = Canvas(), Dice(name)
    for left, top in ((dice.between(1, 6), dice.between(1, 3)), (0, 7), (7, dice.between(5, 7))):
        size = (9, dice.between(8, 10))
        boulder(canvas, (left, top, *size), DARK, dice)
    return canvas


def _scree(name: str, corner: bool) -> Canvas:
    """The shade and fallen stones under a face; in a corner they heap up and round it off."""
    canvas, dice = Canvas(), Dice(name)
    for x, y in canvas.points():
        reach = max(6 * math.sin((x + 0.5) * math.pi / TILE), corner * (15 - x)) - y
        canvas.put(x, y, "0", 85 if reach > 3 else 45 if reach > 0 else 0)
    boxes = [(5, -1, 8, 6), (-1, -1, 10, 10), (0, 7, 6, 5)] if corner else []
    if not corner and dice.chance(0.7):
        boxes.append((dice.between(1, 10), dice.between(0, 1), dice.between(5, 6), 4))
    for box in boxes:
        boulder(canvas, box, "abcde", dice)
    return canvas


def tiles() -> Tiles:
    result: Tiles = {}
    for variant in range(VARIANTS):
        suffix = f"_v{variant}" if variant else ""
        for name, pattern in PIECES.items():
            piece = _piece(name + suffix, pattern)
            result[name + suffix] = piece.crop(0, TILE)
            result[f"{name}_cap{suffix}"] = piece.crop(0, 0)
        result[f"bedrock{suffix}"] = _bedrock(f"bedrock{suffix}")
        result[f"scree{suffix}"] = _scree(f"scree{suffix}", corner=False)
        result[f"scree_corner{suffix}"] = _scree(f"corner{suffix}", corner=True)
    return result
