"""The ground of the `cliffs` look: earth with its edges, the turf on it, and the dark within it."""

from collections.abc import Callable

from .canvas import TILE, Canvas, Tiles
from .dice import Dice
from .drawings import centred

EARTH = "f"
LAST = TILE - 1
# The sides on which a tile is bare. Those with only the east one are mirrors of these.
BARE_SIDES = ("n", "s", "w", "nw", "sw", "ns", "we", "nwe", "swe", "nsw", "nswe")
# How far an edge lies within its tile. Both ends are alike, so that any two tiles join.
CRAGS = (0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0)
WAVE = (2, 2, 3, 4, 4, 4, 3, 2, 1, 1, 0, 0, 0, 1, 1, 2)
# How far turf hangs down.
FRINGES = (
    (5, 6, 7, 7, 6, 5, 5, 6, 6, 5, 6, 7, 8, 7, 6, 5),
    (5, 5, 6, 6, 5, 6, 8, 8, 7, 5, 5, 6, 7, 7, 6, 5),
    (5, 6, 8, 7, 6, 5, 6, 7, 7, 6, 5, 5, 5, 6, 6, 5),
)
GRASS = "NnlM"
CAVE_FLOOR = "7654"

Distance = Callable[[int, int], float]


def _soil(name: str, clods: int) -> Canvas:
    """Every soil has the same base colour, so no two of them show a seam."""
    canvas, dice = Canvas().fill(EARTH), Dice(name)
    corners = [(0, 0), (8, 8), (8, 1), (1, 9)]
    first = dice.between(0, 3)
    for clod in range(clods):
        left, top = corners[(first + clod) % len(corners)]
        x, y, width = left + dice.between(0, 2), top + dice.between(0, 3), dice.between(3, 5)
        if dice.chance(0.5):
            canvas.rect(x + 1, y, width - 2, 1, "g").rect(x, y + 1, width, 1, "g")
            canvas.rect(x + 1, y + 2, width - 1, 1, "d")
        else:
            canvas.rect(x, y, width, 1, "e").rect(x + 1, y + 1, width - 2, 1, "e")
    for _ in range(3):
        canvas.put(dice.between(0, LAST), dice.between(0, LAST), "e")
    return canvas


def _distance_from(sides: str, inset: tuple[int, ...], radius: int) -> Distance:
    """How far a pixel lies within the bare sides, with the corners between them rounded."""

    def distance(x: int, y: int) -> float:
        by_side = {
            "w": x - inset[y],
            "e": LAST - x - inset[LAST - y],
            "n": y - inset[x],
            "s": LAST - y - inset[LAST - x],
        }
        across = min((by_side[side] for side in sides if side in "we"), default=TILE)
        down = min((by_side[side] for side in sides if side in "ns"), default=TILE)
        if max(across, down) >= radius:
            return min(across, down)
        return float(radius - ((radius - across) ** 2 + (radius - down) ** 2) ** 0.5 + 0.5)

    return distance


def _edge(name: str, sides: str) -> Canvas:
    soil, canvas = _soil(name, 2), Canvas()
    distance = _distance_from(sides, CRAGS, 4)
    for x, y in canvas.points():
        depth = distance(x, y)
        is_underside = "s" in sides and y > TILE // 2
        if depth >= 0:
            canvas.put(x, y, soil.key(x, y) or EARTH)
        if 0 <= depth < 1:
            canvas.put(x, y, "b")
        elif 1 <= depth < 2:
            canvas.put(x, y, "d")
        elif 2 <= depth < 3 + is_underside:
            canvas.put(x, y, "e")
    return canvas


def _dark(sides: str) -> Canvas:
    canvas = Canvas()
    distance = _distance_from(sides, WAVE, 8)
    for x, y in canvas.points():
        if distance(x, y) >= 0:
            canvas.put(x, y, "a", 85)
    return canvas


def _turf_column(canvas: Canvas, x: int, top: int, depth: int, colours: str) -> None:
    light, middle, dark, edge = tuple(colours)
    canvas.rect(x, top, 1, depth, middle).rect(x, top, 1, 1 + (depth < 7), light)
    canvas.put(x, top + depth - 2, dark).put(x, top + depth - 1, edge)
    canvas.put(x, top + depth, "a", 101).put(x, top + depth + 1, "a", 45)


def _turf(variant: int, colours: str, ends: str = "") -> Canvas:
    """At an end it curls over the edge."""
    canvas = Canvas()
    for x, depth in enumerate(FRINGES[variant]):
        from_end = min((x if end == "w" else LAST - x for end in ends), default=TILE)
        top = max(0, 2 - from_end)
        _turf_column(canvas, x, top, max(depth, 8 - from_end) - top, colours)
        if from_end == 0:
            canvas.rect(x, top, 1, 6, colours[-1])
    return canvas


def _slope() -> Canvas:
    soil, canvas = _soil("slope", 1), Canvas()
    for x, y in canvas.points():
        if y > LAST - x:
            canvas.put(x, y, soil.key(x, y) or EARTH)
    return canvas


def _slope_turf(name: str, colours: str) -> Tiles:
    """It runs on into the cell below the slope."""
    canvas = Canvas(TILE, 2 * TILE)
    for x, depth in enumerate(FRINGES[0]):
        _turf_column(canvas, x, LAST - x, depth + 1, colours)
        canvas.rect(x, LAST - x, 1, 2, colours[0])
    return {f"{name}_slope": canvas.crop(0, 0), f"{name}_slope_foot": canvas.crop(0, TILE)}


def _turfs(name: str, colours: str) -> Tiles:
    return {
        name: _turf(0, colours),
        f"{name}_v1": _turf(1, colours),
        f"{name}_v2": _turf(2, colours),
        f"{name}_end": _turf(1, colours, "w"),
        f"{name}_tip": _turf(2, colours, "we"),
        **_slope_turf(name, colours),
    }


def tiles() -> Tiles:
    return {
        **{f"earth_{sides}": _edge(sides, sides) for sides in BARE_SIDES},
        **{f"earth_{sides}_v1": _edge(f"other {sides}", sides) for sides in ("n", "s", "w")},
        **{f"dark_{sides}": _dark(sides) for sides in BARE_SIDES},
        "dark": _dark(""),
        "earth": _soil("plain", 1),
        "earth_v1": _soil("clods", 2),
        "earth_v2": _soil("more clods", 3),
        "earth_v3": _soil("bare", 0),
        **{
            f"earth_{name}": _soil(name, 0).paste(centred(name))
            for name in ("flint", "fossil", "ore")
        },
        "earth_slope": _slope(),
        **_turfs("grass", GRASS),
        **_turfs("stone", CAVE_FLOOR),
    }
