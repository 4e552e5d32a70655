"""Makes a small map with random rule maps for it, which leave nothing to chance."""

import random
from dataclasses import dataclass, field
from pathlib import Path

Cell = tuple[int, int]
Properties = dict[str, bool | int]

GRIDS = [
    'orientation="orthogonal"',
    'orientation="orthogonal"',
    'orientation="isometric"',
    'orientation="staggered" staggeraxis="y" staggerindex="odd"',
    'orientation="hexagonal" hexsidelength="8" staggeraxis="x" staggerindex="even"',
]
FIRST_SPECIAL_GID = 1000
EMPTY_GID = FIRST_SPECIAL_GID + 3
MIRRORED = 1 << 31
CHUNK = 16
# The chance that a layer has a tile on a cell of a rule. A name may end in # to be repeated.
INPUTS = {"input_a": 0.4, "input_a#": 0.3, "inputnot_a": 0.12, "input_b": 0.1, "input2_a": 0.08}
OUTPUTS = {"output_c": 0.5, "output_a": 0.2, "output_b": 0.2}
MAP_OPTIONS = ["MatchOutsideMap", "OverflowBorder", "WrapBorder", "MatchInOrder", "DeleteTiles"]


def properties_text(properties: Properties) -> str:
    lines = [
        f'<property name="{name}" type="{type(value).__name__}" value="{str(value).lower()}"/>'
        for name, value in properties.items()
    ]
    return f"<properties>{''.join(lines)}</properties>"


@dataclass
class Map:
    grid: str
    width: int
    height: int
    is_infinite: bool = False
    properties: Properties = field(default_factory=dict)
    tiles: dict[str, dict[Cell, int]] = field(default_factory=dict)
    layer_properties: dict[str, Properties] = field(default_factory=dict)
    objects: dict[str, list[str]] = field(default_factory=dict)

    def data(self, cells: dict[Cell, int]) -> str:
        def block(left: int, top: int, width: int, height: int) -> str:
            rows = [
                [cells.get((left + x, top + y), 0) for x in range(width)] for y in range(height)
            ]
            return ",".join(str(gid) for row in rows for gid in row)

        if not self.is_infinite:
            return block(0, 0, self.width, self.height)
        corners = sorted({(x - x % CHUNK, y - y % CHUNK) for x, y in cells})
        size = f'width="{CHUNK}" height="{CHUNK}"'
        return "".join(
            f'<chunk x="{x}" y="{y}" {size}>{block(x, y, CHUNK, CHUNK)}</chunk>' for x, y in corners
        )

    def write(self, path: Path) -> None:
        size = f'width="{self.width}" height="{self.height}"'
        parts = [
            f'<map version="1.10" {self.grid} {size} tilewidth="16" tileheight="16"',
            f' infinite="{int(self.is_infinite)}">{properties_text(self.properties)}',
            '<tileset firstgid="1" source="art.tsx"/>',
            f'<tileset firstgid="{FIRST_SPECIAL_GID}" source=":/automap-tiles.tsx"/>',
        ]
        for name, cells in self.tiles.items():
            parts.append(f'<layer name="{name.rstrip("#")}" {size}>')
            parts.append(properties_text(self.layer_properties.get(name, {})))
            parts.append(f'<data encoding="csv">{self.data(cells)}</data></layer>')
        for name, objects in self.objects.items():
            parts.append(f'<objectgroup name="{name}">{"".join(objects)}</objectgroup>')
        path.write_text("".join(parts) + "</map>")


class Maker:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.grid = self.dice.choice(GRIDS)
        self.is_infinite = self.chance(0.2)

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def some(self, properties: Properties, share: float) -> Properties:
        return {name: value for name, value in properties.items() if self.chance(share)}

    def plain_gid(self) -> int:
        return self.dice.randint(1, 3) | (MIRRORED if self.chance(0.08) else 0)

    def target(self) -> Map:
        made = Map(self.grid, self.dice.randint(6, 13), self.dice.randint(6, 11), self.is_infinite)
        shift = -5 if self.is_infinite else 0
        cells = [(x + shift, y + shift) for x in range(made.width) for y in range(made.height)]
        for name, share in [("a", 0.9), ("b", 0.5)]:
            made.tiles[name] = {cell: self.plain_gid() for cell in cells if self.chance(share)}
        made.objects["things"] = ['<object name="old" x="24" y="24" width="40" height="40"/>']
        return made

    def rule_map(self, is_first: bool) -> Map:
        made = Map(self.grid, 18, 6, properties=self.some(dict.fromkeys(MAP_OPTIONS, True), 0.2))
        regions = self.dice.choice([[], [], [], ["regions"], ["regions_input", "regions_output"]])
        for number in range(self.dice.randint(1, 3)):
            corner = (1 + 5 * number, self.dice.randint(0, 2))
            self.add_rule(made, corner, regions)
            if self.chance(0.3):
                options: Properties = {"NoOverlappingOutput": True}
                # The manual names this as a known difference.
                if is_first or not self.is_infinite:
                    options |= {"ModX": 2, "ModY": 3, "OffsetX": 1, "OffsetY": -1}
                area = f'x="{16 * corner[0] - 16}" y="0" width="80" height="96"'
                text = f"<object {area}>{properties_text(self.some(options, 0.5))}</object>"
                made.objects.setdefault("rule_options", []).append(text)
        for name in INPUTS:
            flags: Properties = {"AutoEmpty": True, "IgnoreHorizontalFlip": True}
            made.layer_properties[name] = self.some(flags, 0.15)
        return made

    def add_rule(self, made: Map, corner: Cell, regions: list[str]) -> None:
        left, top = corner
        width, height = self.dice.randint(1, 3), self.dice.randint(1, 2)
        for cell in [(left + x, top + y) for x in range(width) for y in range(height)]:
            for name, share in (dict.fromkeys(regions, 0.9) | INPUTS | OUTPUTS).items():
                is_needed = cell == corner and name in ["input_a", "output_c", *regions]
                if is_needed or self.chance(share):
                    made.tiles.setdefault(name, {})[cell] = self.gid_for(name)
        if self.chance(0.25):
            place = f'x="{16 * left + 2}" y="{16 * top + 3}" width="8" height="8"'
            made.objects.setdefault("output_things", []).append(f'<object name="new" {place}/>')

    def gid_for(self, layer: str) -> int:
        if layer in INPUTS and self.chance(0.2):
            return FIRST_SPECIAL_GID + self.dice.randint(0, 4)
        if layer in OUTPUTS and self.chance(0.1):
            return EMPTY_GID
        return self.dice.randint(4, 16) if layer == "output_c" else self.plain_gid()


def write_case(folder: Path, seed: int) -> tuple[Path, Path]:
    """Returns the map and its rules file. They need the tileset `art.tsx`, with 16 tiles."""
    maker = Maker(seed)
    maker.target().write(folder / f"map-{seed}.tmx")
    names = [f"rules-{seed}-{number}.tmx" for number in range(maker.dice.randint(1, 2))]
    for name in names:
        maker.rule_map(is_first=name == names[0]).write(folder / name)
    (folder / f"rules-{seed}.txt").write_text("\n".join(names))
    return folder / f"map-{seed}.tmx", folder / f"rules-{seed}.txt"
