"""Lays tiles out where a rule preset says they are."""

import json
from pathlib import Path

from .canvas import TILE, Canvas, Tiles

COLUMNS = 8


def lay_out(preset: Path, tiles: Tiles) -> Canvas:
    """Draws each slot's tile at the slot's position. A flipped slot borrows another's tile."""
    slots: dict[str, str] = json.loads(preset.read_text(encoding="utf-8"))["slots"]
    names: dict[tuple[int, int], str] = {}
    for name, reference in slots.items():
        _, position, *flips = reference.split(":")
        if flips:
            continue
        column, row = map(int, position.split(","))
        if name not in tiles:
            raise ValueError(f"{preset.name}: nothing draws the slot {name}")
        if column >= COLUMNS or (column, row) in names:
            raise ValueError(f"{preset.name}: {name} is off the sheet, or on another slot's tile")
        names[column, row] = name
    sheet = Canvas(COLUMNS * TILE, (max(row for _, row in names) + 1) * TILE)
    for (column, row), name in names.items():
        sheet.paste(tiles[name], column * TILE, row * TILE)
    return sheet
