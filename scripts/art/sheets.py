"""Lays tiles out where a rule preset says they are."""

import json
from pathlib import Path

from .canvas import Canvas, Point, Tiles

COLUMNS = 8


def lay_out(preset: Path, tiles: Tiles) -> dict[str, Canvas]:
    """Draws each slot's tile at the slot's position. A flipped slot borrows another's tile."""
    look = json.loads(preset.read_text(encoding="utf-8"))
    sheets = {}
    for tileset in look["tilesets"]:
        names = _slots_on(tileset["id"], look["slots"], preset)
        width, height = tileset["tile_size"]
        sheet = Canvas(COLUMNS * width, (max(row for _, row in names) + 1) * height)
        for (column, row), name in names.items():
            if name not in tiles:
                raise ValueError(f"{preset.name}: nothing draws the slot {name}")
            sheet.paste(tiles[name], column * width, row * height)
        sheets[tileset["id"]] = sheet
    return sheets


def _slots_on(tileset: str, slots: dict[str, str], preset: Path) -> dict[Point, str]:
    names: dict[Point, str] = {}
    for name, reference in slots.items():
        owner, position, *flips = reference.split(":")
        if flips or owner != tileset:
            continue
        column, row = map(int, position.split(","))
        if column >= COLUMNS or (column, row) in names:
            raise ValueError(f"{preset.name}: {name} is off the sheet, or on another slot's tile")
        names[column, row] = name
    return names
