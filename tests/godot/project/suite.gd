extends SceneTree
## Runs each method whose name starts with "test_", and has the word that follows "--" in it if there is one. A test
## fails if it logs an error that it has not expected.


class Errors extends Logger:
	var seen := PackedStringArray()
	var lock := Mutex.new()

	func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool,
			_type: int, _traces: Array[ScriptBacktrace]) -> void:
		lock.lock()
		seen.append(code + rationale)
		lock.unlock()


var _errors := Errors.new()


func _initialize() -> void:
	OS.add_logger(_errors)
	var failures := 0
	await process_frame
	for method in get_method_list():
		if not method.name.begins_with("test_") or not wants(method.name):
			continue
		await call(method.name)
		for child in root.get_children():
			child.free()
		await process_frame
		failures += _errors.seen.size()
		print("FAILED " if _errors.seen else "ok ", method.name.trim_prefix("test_").replace("_", " "))
		_errors.seen.clear()
	OS.remove_logger(_errors)
	quit(1 if failures else 0)


func wants(test: String) -> bool:
	return Array(OS.get_cmdline_user_args()).all(func(word: String) -> bool: return word in test)


func check(is_so: Variant, what := "") -> void:
	if not is_so:
		push_error("Not so: ", what)


func check_near(got: float, wanted: float, tolerance := 0.001) -> void:
	check(absf(got - wanted) <= tolerance, "%f is %f" % [got, wanted])


## Takes the last error, which must have these words.
func check_error(words: String) -> void:
	var last := _errors.seen[-1] if _errors.seen else ""
	_errors.seen.resize(maxi(_errors.seen.size() - 1, 0))
	check(words in last, "\"%s\" has \"%s\"" % [last, words])


func until(condition: Callable) -> void:
	var end := Time.get_ticks_msec() + 60000
	while not condition.call():
		if Time.get_ticks_msec() > end:
			return check(false, "it happened within a minute")
		OS.delay_msec(2)
		await process_frame


func add_world(scene: String, viewer := Vector3.ZERO) -> WaybermWorld:
	var camera := Camera3D.new()
	camera.position = viewer
	root.add_child(camera)
	var world := WaybermWorld.new()
	world.scene = scene
	world.mods = ["res://scenes/mods"]
	world.view_distance = 300
	root.add_child(world)
	return world
