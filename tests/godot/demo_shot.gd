extends SceneTree
## Takes a picture of the demo, a moment after the car has set off. Its file comes after "--".


func _initialize() -> void:
	RenderingServer.render_loop_enabled = false
	var town: Node = load("res://town.tscn").instantiate()
	town.get_node("Car").start = Vector2(75, -5)
	town.get_node("Help").hide()
	root.add_child(town)
	for i in 150:
		await process_frame
	town.get_node("World").finish_streaming()
	await process_frame
	RenderingServer.force_draw()
	RenderingServer.force_draw()
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
