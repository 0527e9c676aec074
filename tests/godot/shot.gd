extends SceneTree
## Takes a picture of a scene: see the script `shot`.


func _initialize() -> void:
	var words := OS.get_cmdline_user_args()
	var world := WaybermWorld.new()
	world.scene = words[0]
	world.play = false
	world.collision_distance = 0
	world.max_lights = 256
	var sky := WaybermSky.new()
	world.add_child(sky)
	var camera := Camera3D.new()
	camera.near = 0.3
	camera.far = 8000
	root.add_child(world)
	root.add_child(camera)
	await process_frame

	var own := world.get_scene_camera()
	camera.transform = own.get("transform", Transform3D(Basis.looking_at(Vector3(0, -1, -2)), Vector3(0, 60, 120)))
	camera.fov = own.get("fov", 50.0)
	if words.size() > 2:
		var numbers := words[2].split_floats(",")
		camera.look_at_from_position(Vector3(numbers[0], numbers[1], numbers[2]), Vector3(numbers[3], numbers[4], numbers[5]))
		camera.fov = numbers[6] if numbers.size() > 6 else camera.fov
	# Shadows reach as far as the eye is likely to look.
	sky.sun.directional_shadow_max_distance = clampf(10 * (camera.position.y - world.get_height(camera.position.x, camera.position.z)), 150, 1500)
	if words.size() > 3:
		world.run_lua("world:sky { time = argument }", float(words[3]))
	# Drawing is slow without a graphics card, so only the last frames are drawn.
	RenderingServer.render_loop_enabled = false
	world.finish_streaming()
	await process_frame
	await process_frame
	RenderingServer.force_draw()
	RenderingServer.force_draw()
	quit(0 if world.is_loaded() and root.get_texture().get_image().save_png(words[1]) == OK else 1)
