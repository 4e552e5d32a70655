# Times Godot's own 47-tile autotiler on a text terrain: one layer, no shadows or cliffs.
# Usage: godot3-server -s godot_autotile.gd TERRAIN.txt      (Debian package godot3-server)
extends SceneTree

const TL: int = 1
const T: int = 2
const TR: int = 4
const L: int = 8
const C: int = 16
const R: int = 32
const BL: int = 64
const B: int = 128
const BR: int = 256


func blob_tileset() -> TileSet:
	var tiles: TileSet = TileSet.new()
	tiles.create_tile(0)
	tiles.tile_set_tile_mode(0, TileSet.AUTO_TILE)
	tiles.autotile_set_bitmask_mode(0, TileSet.BITMASK_3X3_MINIMAL)
	var count: int = 0
	for mask in range(512):
		var valid: bool = mask & C != 0
		for corner in [[TL, T | L], [TR, T | R], [BL, B | L], [BR, B | R]]:
			if mask & corner[0] and mask & corner[1] != corner[1]:
				valid = false
		if valid:
			tiles.autotile_set_bitmask(0, Vector2(count % 12, count / 12), mask)
			count += 1
	assert(count == 47)
	return tiles


func _init() -> void:
	var file: File = File.new()
	file.open(OS.get_cmdline_args()[-1], File.READ)
	var rows: PoolStringArray = file.get_as_text().split("\n", false)
	var map: TileMap = TileMap.new()
	map.tile_set = blob_tileset()
	for y in rows.size():
		var row: String = rows[y]
		for x in row.length():
			if row[x] != "#":
				map.set_cell(x, y, 0)
	var start: int = OS.get_ticks_usec()
	map.update_bitmask_region()
	print("autotile_ms %.1f" % ((OS.get_ticks_usec() - start) / 1000.0))
	map.free()
	quit()
