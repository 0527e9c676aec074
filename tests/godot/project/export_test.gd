extends "res://suite.gd"


func test_an_exported_game_has_its_scene_and_its_mods_with_their_pictures() -> void:
	check(not FileAccess.file_exists("project.godot"), "there is only the pack")
	var world := add_world("res://scenes/cross.lua")
	world.finish_streaming()
	check_near(world.get_height(50, 50), 3)
	check_near(world.probe(Vector2(0, 201)).grip, 0.125)
	check(world.get_stats().instances > 0)


func test_an_exported_game_has_its_heightmaps_and_its_compressed_maps() -> void:
	check(FileAccess.file_exists("res://scenes/heights.r32"))
	check(FileAccess.file_exists("res://town.osm.gz"))
