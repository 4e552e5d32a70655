# Draws each scene that res://scenes.json lists, on grey, and saves the picture beside it.
extends SceneTree


func _initialize() -> void:
	# Animated tiles stay on their first frame.
	Engine.time_scale = 0.0
	# A transparent viewport would give premultiplied colours.
	RenderingServer.set_default_clear_color(Color8(128, 128, 128))
	for job: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://scenes.json")):
		var area := Rect2i(job.area[0], job.area[1], job.area[2], job.area[3])
		await draw(job.scene, area, job.picture)
	quit()


func draw(path: String, area: Rect2i, picture: String) -> void:
	var scene := load(path) as PackedScene
	if scene == null:
		return
	var level := scene.instantiate() as Node2D
	level.position = -area.position
	var viewport := SubViewport.new()
	viewport.size = area.size
	viewport.add_child(level)
	root.add_child(viewport)
	# Tile layers make their canvas items at the end of a frame.
	await process_frame
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	viewport.get_texture().get_image().save_png(picture)
	viewport.free()
