# Times Godot 4's terrain solver on a text terrain: one layer of 47 tiles, no shadows or cliffs.
# Usage: godot --headless -s godot_terrain.gd -- TERRAIN.txt
extends SceneTree

# Clockwise from the top, so each odd one is the corner between its two neighbours.
const NEIGHBOURS: Array[TileSet.CellNeighbor] = [
	TileSet.CELL_NEIGHBOR_TOP_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_RIGHT_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_BOTTOM_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_CORNER,
	TileSet.CELL_NEIGHBOR_LEFT_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_LEFT_CORNER,
]
const TILE_COUNT: int = 47


func has_bit(mask: int, index: int) -> bool:
	return mask & (1 << (index % 8)) != 0


func is_blob(mask: int) -> bool:
	for corner: int in [1, 3, 5, 7]:
		var has_both_sides: bool = has_bit(mask, corner - 1) and has_bit(mask, corner + 1)
		if has_bit(mask, corner) and not has_both_sides:
			return false
	return true


func make_tile_set() -> TileSet:
	var tile_set: TileSet = TileSet.new()
	tile_set.add_terrain_set()
	tile_set.add_terrain(0)
	var sheet: Image = Image.create(16 * TILE_COUNT, 16, false, Image.FORMAT_RGBA8)
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(sheet)
	tile_set.add_source(source)
	var masks: Array = range(256).filter(is_blob)
	assert(masks.size() == TILE_COUNT)
	for column: int in masks.size():
		source.create_tile(Vector2i(column, 0))
		var data: TileData = source.get_tile_data(Vector2i(column, 0), 0)
		data.terrain_set = 0
		data.terrain = 0
		for index: int in NEIGHBOURS.size():
			if has_bit(masks[column], index):
				data.set_terrain_peering_bit(NEIGHBOURS[index], 0)
	return tile_set


func read_ground(path: String) -> Array[Vector2i]:
	var ground: Array[Vector2i] = []
	var lines: PackedStringArray = FileAccess.get_file_as_string(path).split("\n", false)
	for y: int in lines.size():
		var line: String = lines[y]
		for x: int in line.length():
			if line[x] != "#":
				ground.append(Vector2i(x, y))
	return ground


func _initialize() -> void:
	var ground: Array[Vector2i] = read_ground(OS.get_cmdline_user_args()[0])
	var layer: TileMapLayer = TileMapLayer.new()
	layer.tile_set = make_tile_set()
	var started: int = Time.get_ticks_usec()
	layer.set_cells_terrain_connect(ground, 0, 0)
	var microseconds: int = Time.get_ticks_usec() - started
	if layer.get_used_cells().size() == ground.size():
		print("terrain_ms %.1f" % (microseconds / 1000.0))
	layer.free()
	quit()
