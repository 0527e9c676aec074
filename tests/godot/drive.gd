extends SceneTree
## Lets the demo's car drive itself, and measures the node's time on the main thread. After "--" come the seconds, and
## then "motorway" if it is to go fast there.


func _initialize() -> void:
	var town: Node = load("res://town.tscn").instantiate()
	var world: WaybermWorld = town.get_node("World")
	var car: VehicleBody3D = town.get_node("Car")
	if "motorway" in OS.get_cmdline_user_args():
		car.start = Vector2(318, 330)
		car.cruise = 30
	root.add_child(town)
	await process_frame
	await process_frame
	world.finish_streaming()
	_stand_in_for_drawing()
	await process_frame
	await process_frame

	var times := PackedFloat64Array()
	var driven := 0.0
	var off_road := 0
	var last := car.position
	var end := Engine.get_physics_frames() + 60 * int(OS.get_cmdline_user_args()[0])
	while Engine.get_physics_frames() < end:
		await process_frame
		_stand_in_for_drawing()
		times.append(world.get_stats().frame_time)
		driven += last.distance_to(car.position)
		last = car.position
		var ground := world.probe(car.position + Vector3.UP)
		if not (ground.road or ground.junction) or absf(ground.position.y - car.position.y) > 0.5 or car.basis.y.y < 0.9:
			off_road += 1

	times.sort()
	print("measured %d frames over %.0f m: median %.2f ms, 99%% %.2f ms, worst %.2f ms" % [
		times.size(), driven, times[times.size() / 2], times[times.size() * 99 / 100], times[-1]])
	var is_sound: bool = driven > 100 and off_road == 0 and town.get_node("World/FarmTrack").road != 0
	print("ok " if is_sound else "FAILED ", "the car drives through the town, on its wheels and on the road")
	if off_road:
		print("It was off the road in %d frames, and ended at %s" % [off_road, car.position])
	quit(0 if is_sound else 1)


## Godot updates the instances that have changed as it draws. With no display they would pile up until one is freed.
func _stand_in_for_drawing() -> void:
	RenderingServer.instances_cull_aabb(AABB(), root.world_3d.scenario)
