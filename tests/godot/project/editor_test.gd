@tool
extends WaybermWorld
## Opened in the editor, it saves its own scene, and waits for the world and its path's road to follow.


func _ready() -> void:
	if "--test-editor" not in OS.get_cmdline_user_args():
		return
	var is_sound := true
	for height in [5, 9]:
		var file := FileAccess.open(scene, FileAccess.WRITE)
		file.store_string("require('wayberm').world {}:terrain { height = %d }" % height)
		file.close()
		var end := Time.get_ticks_msec() + 60000
		while is_sound and not (is_loaded() and $Road.road and is_settled() and get_height(0, 50) == height):
			await get_tree().process_frame
			is_sound = Time.get_ticks_msec() < end
		is_sound = is_sound and probe(Vector2(20, 1)).road == $Road.road and get_stats().instances > 0
	print("ok " if is_sound else "FAILED ", "the editor shows a scene with a path's road, and reloads it on save")
	get_tree().quit(0 if is_sound else 1)
