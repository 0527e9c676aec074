# godot -s godot.gd -- VIEW PICTURE.png: draws the project's town.glb, as the editor has imported it.
extends SceneTree


func vector(list: Array) -> Vector3:
	return Vector3(list[0], list[1], list[2])


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var view: Dictionary = JSON.parse_string(arguments[0])
	root.add_child(load("res://town.glb").instantiate())
	root.msaa_3d = Viewport.MSAA_4X

	var camera := Camera3D.new()
	camera.transform = Transform3D(Basis(), vector(view.camera)).looking_at(vector(view.target))
	camera.fov = view.fov
	camera.near = 5
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(view.sky[0], view.sky[1], view.sky[2]).linear_to_srgb()
	camera.environment.ambient_light_energy = view.skylight
	root.add_child(camera)

	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-vector(view.sun))
	# The Compatibility renderer adds a light that has shadows after the conversion to sRGB, where it counts for more.
	sun.light_energy = 0.3 * view.sunlight
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = 400
	root.add_child(sun)

	for frame in 2:
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(arguments[1]))
