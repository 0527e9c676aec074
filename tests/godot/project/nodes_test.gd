extends "res://suite.gd"

const CROSS := "res://scenes/cross.lua"
const HILL := "res://scenes/hill.lua"
const SAVED := "res://scenes/saved.lua"


func save(text: String) -> void:
	FileAccess.open(SAVED, FileAccess.WRITE).store_string("local wb = require 'wayberm'\n" + text)


func ray(from: Vector3, to: Vector3) -> Dictionary:
	return root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func top_at(x: float, z: float, from := 200.0) -> float:
	return ray(Vector3(x, from, z), Vector3(x, -20, z)).get("position", Vector3.INF).y


func settle(world: WaybermWorld) -> void:
	world.finish_streaming()
	await physics_frame
	await physics_frame


func test_probes_and_rays_find_the_scene_and_its_mod() -> void:
	var world := add_world(CROSS)
	var road := world.probe(Vector2(50, 1))
	check(road.road == world.get_roads()[0] and road.lane_kind == "car" and road.material == "asphalt")
	check_near(road.s, 150, 0.01)
	check_near(road.offset, 1, 0.01)
	check(world.probe(Vector2(0, 0)).junction != 0)
	check_near(world.probe(Vector3(0, 10, 201)).grip, 0.125)
	check(world.probe(Vector3(50, 0, 50)).is_empty(), "there is nothing under the ground")
	check_near(world.raycast(Vector3(50, 13, 50), Vector3(1, -1, 0)).position.x, 60)
	check_near(world.find_road(Vector2(40, 30)).distance, 30, 0.01)
	check_near(world.get_road_length(road.road), 200, 0.01)
	var pose := world.sample_road(road.road, 20, 2)
	check(Vector2(pose.origin.x, pose.origin.z).distance_to(Vector2(-80, 2)) < 0.01 and pose.basis.z.x < -0.999)
	check(world.get_problems().is_empty())


func test_a_route_turns_through_lanes_that_outlive_the_node() -> void:
	var world := add_world(CROSS)
	var route := world.find_route(Vector2(-90, 1), Vector2(-1, 90), {"by": "time"})
	check(route.length > 160 and route.length < 180)
	check_near(route.find_nearest(route.sample(30, 0.5).origin).s, 30, 0.01)
	check(route.get_points()[-1].distance_to(route.sample(route.length).origin) < 0.001)
	var first := world.find_lane(Vector2(-50, 1))
	check(first.speed_limit == 10 and first.road == world.get_roads()[0] and first.kind == "car")
	check(world.get_lanes().size() > world.get_lanes(Rect2(-10, 190, 20, 20)).size())
	check(world.find_route(Vector2(-90, 1), Vector2(0, 201)) == null and world.get_report() != "")
	var turn: WaybermLane = route.get_lanes().filter(func(lane: WaybermLane) -> bool: return lane.turn != "")[0]
	check(world.find_route(Vector2(-90, 1), Vector2(-1, 90), {"avoid": [turn]}) == null)
	world.free()
	check(turn.turn == "right" and turn.control == "signals" and turn.get_signal(0) != "")
	check(turn.get_previous()[0].id == first.id and first.get_next().size() == 3)
	check(not turn.get_conflicts().is_empty() and turn.get_left() == null)


func test_roads_are_added_changed_and_removed_with_the_keys_of_lua() -> void:
	var world := add_world(CROSS)
	var road := world.add_road({profile = "stock:street", points = PackedVector2Array([Vector2(50, 0), Vector2(50, 90)])})
	check(world.probe(Vector2(51, 40)).road == road and world.probe(Vector2(50, 0)).junction != 0)
	check(world.update_road(road, {points = [Vector3(60, 9, 50), {position = Vector3(60, 9, 120), bank = 5}]}))
	check_near(world.sample_road(road, 0).origin.y, 9, 0.01)
	check(world.probe(Vector2(51, 20)).road == 0)
	var next := world.add_road({after = road, profile = "ice:road", points = [Vector3(60, 9, 170)]})
	world.reload()
	check(world.probe(Vector2(61, 80)).road == road and world.probe(Vector2(61, 160)).road == next, "ids outlast a reload")
	check(world.remove_road(road) and road not in world.get_roads())
	check(world.remove_road(world.get_roads()[0]) and world.probe(Vector2(50, 1)).road == 0)


func test_bad_input_is_explained_and_changes_nothing() -> void:
	var world := add_world(CROSS)
	check(world.add_road({profile = "stock:stret", points = [Vector2(0, 0), Vector2(9, 9)]}) == 0)
	check_error("did you mean \"stock:street\"")
	check(world.add_road({profile = "stock:street", points = [Vector2(NAN, 0), Vector2(9, 9)]}) == 0)
	check_error("points[1]")
	var endless := {}
	endless.points = endless
	world.add_road(endless)
	endless.clear()
	check_error("deeper than")
	world.add_road({profile = world})
	check_error("profile: Lua cannot take")
	check(not world.update_road(99, {}))
	check_error("no road with the id 99")
	world.probe("here")
	check_error("a position must be")
	world.probe(Vector2(INF, 0))
	check_error("probe")
	world.find_route(Vector2.ZERO, Vector2.ONE, {"bye": "time"})
	check_error("bye: is none of the keys")
	world.run_lua("local t = {} t[1] = t return t")
	check_error("deeper than")
	check(world.get_roads().size() == 3 and WaybermLane.new().get_next().is_empty() and WaybermRoute.new().length == 0)


func test_lua_takes_and_gives_plain_data() -> void:
	var world := add_world("")
	world.run_lua("world:terrain { height = argument.height }", {height = 7})
	check_near(world.get_height(0, 0), 7)
	check(world.run_lua("return { wb.vec3(argument), { a = 1.5, b = 'é' }, true }", Vector3(1, 2, 3)) == [Vector3(1, 2, 3), {"a": 1.5, "b": "é"}, true])


func test_a_path_is_a_road_that_follows_its_curve() -> void:
	var world := add_world(CROSS)
	var path := WaybermRoad.new()
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3(0, 0, 0), Vector3.ZERO, Vector3(40, 0, 0))
	path.curve.add_point(Vector3(80, 0, 60), Vector3(0, 0, -30))
	path.position = Vector3(200, 0, 0)
	world.add_child(path)
	await process_frame
	for s in range(0, 100, 5):
		check(world.find_road(Vector2(path.curve.sample_baked(s).x + 200, path.curve.sample_baked(s).z)).distance < 0.1)
	path.follow_terrain = false
	path.position.y = 20
	await until(func() -> bool: return world.sample_road(path.road, 10).origin.y > 19.9)
	path.curve.set_point_position(1, Vector3(80, 0, 120))
	await until(func() -> bool: return world.get_road_length(path.road) > 150)
	path.free()
	check(world.get_roads().size() == 3)


func test_a_save_reloads_and_a_broken_one_leaves_the_last_world() -> void:
	save("local world = wb.world {} world:terrain { height = 1 } world.state.runs = 1")
	var world := add_world(SAVED)
	var reports := []
	world.load_failed.connect(reports.append)
	await until(world.is_settled)
	save("wb.world {}:terrain { hieght = 2 }")
	await until(func() -> bool: return not reports.is_empty())
	check_error("res://scenes/saved.lua:2")
	check_near(world.get_height(0, 0), 1)
	save("while true do end")
	await create_timer(0.5).timeout
	save("local world = wb.world {} world:terrain { height = 2 + world.state.runs }")
	await until(func() -> bool: return world.get_height(0, 0) == 3)


func test_a_scene_that_is_missing_or_reads_outside_its_folder_is_refused() -> void:
	var world := add_world("res://scenes/none.lua")
	check(world.probe(Vector2.ZERO).is_empty())
	check_error("no scene has loaded")
	check_error("none.lua")
	save("wb.material { texture = '../addons/wayberm/icon.svg' }")
	world.scene = SAVED
	world.finish_streaming()
	check_error("no scene has loaded")
	check_error("leads outside")


func test_the_nearest_lamps_are_lit_at_night_and_none_by_day() -> void:
	var world := add_world(CROSS)
	world.max_lights = 4
	world.finish_streaming()
	check(world.get_stats().lights == 4 and world.get_sky().lamps == 1)
	world.run_lua("world:sky { time = 12 }")
	world.finish_streaming()
	check(world.get_stats().lights == 0)


func test_the_world_has_its_own_time_while_it_plays() -> void:
	var world := add_world(CROSS)
	await until(func() -> bool: return world.get_time() > 0.5)
	world.play = false
	world.finish_streaming()
	var stopped := world.get_time()
	await create_timer(0.2).timeout
	world.finish_streaming()
	check(world.get_time() == stopped)


func test_a_material_of_the_game_takes_the_place_of_the_scenes() -> void:
	var world := add_world("")
	var make := "world:spawn { model = wb.model { parts = { { sphere = 1, material = wb.material { name = 'wall' } } } } }"
	world.run_lua(make)
	world.finish_streaming()
	check(world.get_stats().resources == 2, "there are a mesh and a material")
	world.materials = {"wall": StandardMaterial3D.new(), "roof": 3}
	world.run_lua(make)
	check_error("\"roof\" must be a Material")
	world.finish_streaming()
	check(world.get_stats().resources == 1, "there is only a mesh")


func test_a_tunnel_is_lit_by_day() -> void:
	var world := add_world(HILL)
	world.finish_streaming()
	check(world.get_stats().lights > 0)


func test_the_sweep_frees_what_the_script_has_let_go() -> void:
	var world := add_world("")
	world.finish_streaming()
	check(world.get_stats().resources == 0)
	world.run_lua("kept = world:spawn { model = wb.model { parts = { { sphere = 1, material = wb.material { pattern = 'brick' } } } } }")
	world.finish_streaming()
	check(world.get_stats().resources > 3 and world.get_stats().instances == 1 and world.get_stats().objects == 1)
	world.reload()
	world.finish_streaming()
	check(world.get_stats().resources == 0 and world.get_stats().instances == 0, str(world.get_stats()))


func test_the_scenery_follows_the_camera_and_lets_go_of_what_it_leaves() -> void:
	var world := add_world(CROSS, Vector3(20000, 10, 0))
	await until(world.is_settled)
	var bare := world.get_stats()
	for x: float in [0, 20000]:
		root.get_camera_3d().position.x = x
		await process_frame
		await process_frame
		await until(world.is_settled)
		check((world.get_stats().lights > 0) == (x == 0))
	check(world.get_stats().instances <= bare.instances * 1.2 and world.get_stats().bodies == bare.bodies)


func test_collision_has_the_ground_as_probes_find_it() -> void:
	var world := add_world(HILL, Vector3(80, 0, 0))
	await settle(world)
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	for i in 400:
		var place := Vector2(dice.randf_range(0, 95), dice.randf_range(-50, 25))
		check_near(top_at(place.x, place.y), world.raycast(Vector3(place.x, 200, place.y), Vector3.DOWN).position.y, 0.03)
	check(ray(Vector3(140, 1.5, 1.5), Vector3(0, 1.5, 1.5)).is_empty(), "the tunnel is open")
	check_near(top_at(0, 1.5, 2), world.probe(Vector3(0, 2, 1.5)).position.y, 0.005)
	check(ray(Vector3(100, 9, 0), Vector3(100, -9, 0)).collider == world)


func test_collision_has_models_scatter_and_objects_that_move() -> void:
	var world := add_world(HILL, Vector3(120, 0, 40))
	await settle(world)
	check_near(top_at(100, 30), 54, 0.01)
	check_near(top_at(110, 30), 53, 0.01)
	check_near(top_at(120, 30), 52, 0.01)
	var posts := 0
	for i in 2500:
		var place := Vector2(100 + i % 50, 70 + i / 50)
		posts += int(top_at(place.x, place.y) > world.get_height(place.x, place.y) + 0.5)
	check(posts > 5, "rays hit scatter")
	for height: int in [60, 70]:
		world.run_lua("world.state.lift = argument", height)
		await until(func() -> bool: return absf(top_at(120, 30) - height - 2) < 0.01)


func test_collision_follows_edits_and_the_node() -> void:
	var world := add_world(CROSS)
	var road := world.add_road({profile = "ice:road", points = [Vector3(20, 30, 50), Vector3(90, 30, 50)]})
	await settle(world)
	check_near(top_at(50, 51), 30, 0.01)
	world.remove_road(road)
	await until(func() -> bool: return absf(top_at(50, 51) - 3) < 0.01)
	world.position.y = 10
	await until(func() -> bool: return absf(top_at(50, 51) - 13) < 0.01)
	root.remove_child(world)
	await physics_frame
	check(top_at(50, 51) == INF)
	root.add_child(world)
	await until(func() -> bool: return absf(top_at(50, 51) - 13) < 0.01)


func test_collision_is_there_for_a_body_from_the_first_step_and_after_a_jump() -> void:
	add_world(CROSS)
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	ball.add_child(shape)
	ball.add_to_group("wayberm_bodies")
	root.add_child(ball)
	for x: float in [50, 5000]:
		ball.position = Vector3(x, 3.5, 50)
		for i in 30:
			await physics_frame
			check_near(ball.position.y, 3.5, 0.05)
