"""Works out which pixels of a level Warren's picture shows, from its .tmj."""

import json
import math
from typing import Any

from PIL import Image

from .samples import Level

Node = dict[str, Any]


def first_tile_layer(layers: list[Node]) -> Node | None:
    for layer in layers:
        if layer["type"] == "tilelayer":
            return layer
        if member := first_tile_layer(layer.get("layers", [])):
            return member
    return None


def origin_of(document: Node) -> tuple[int, int]:
    """The map's pixel that is the level's top-left one. It is zero unless the map is infinite."""
    tiles = first_tile_layer(document["layers"]) or {}
    x = tiles.get("startx", 0) * document["tilewidth"]
    y = tiles.get("starty", 0) * document["tileheight"]
    return x, y


def offsets(layers: list[Node], key: str, origin: int) -> list[float]:
    """How far each layer is shifted along one axis. An image counts from the map's origin."""
    found = []
    for layer in layers:
        offset = layer.get(key, 0)
        if layer["type"] == "group":
            found += [offset + within for within in offsets(layer["layers"], key, origin)]
        elif layer["type"] == "imagelayer":
            found.append(offset - origin)
        else:
            found.append(offset)
    return found


def canvas_of(level: Level) -> list[int]:
    """The left, top, width and height. The picture takes in layers that are shifted up or left."""
    document = json.loads(level.export("tmj").read_text())
    corner = []
    with Image.open(level.picture) as picture:
        size = picture.size
    axes = [("offsetx", "width"), ("offsety", "height")]
    for (key, side), origin, pixels in zip(axes, origin_of(document), size, strict=True):
        shifts = [0, *offsets(document["layers"], key, origin)]
        cell = document[f"tile{side}"]
        if pixels <= document[side] * cell:
            # The picture of an LDtk level is cut to the level.
            shifts = []
        elif pixels < document[side] * cell + max(shifts) - min(shifts):
            # The picture leaves no room for the shift of a dual grid.
            shifts = [shift for shift in shifts if shift != -(cell // 2)]
        corner.append(math.floor(min(shifts, default=0)))
    return [*corner, *size]
