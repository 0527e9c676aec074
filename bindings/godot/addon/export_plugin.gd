@tool
extends EditorExportPlugin
## Puts the files that Wayberm reads into an exported game, as they are.
##
## Godot would leave out Lua files, which are no resources, and would replace pictures and models by what it has
## imported of them. So this adds each such file that lies in or below a folder with a Lua file, and each map.

const MAPS: PackedStringArray = ["osm", "pbf", "xodr"]
const OTHERS: PackedStringArray = [
	"lua", "png", "jpg", "jpeg", "tga", "bmp", "glb", "gltf", "bin", "obj", "mtl", "fbx",
	"tif", "tiff", "hgt", "asc", "r16", "r32", "raw", "csv", "txt",
]
const PACKED: PackedStringArray = ["gz", "bz2", "xz", "zst", "zip", "tar"]


func _get_name() -> String:
	return "Wayberm"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_add_folder("res://", false)


func _add_folder(folder: String, is_below_lua: bool) -> void:
	var files := DirAccess.get_files_at(folder)
	for file in files:
		is_below_lua = is_below_lua or file.get_extension() == "lua"
	for file in files:
		var kind := file.get_extension().to_lower()
		var content := file.get_basename().get_extension().to_lower() if kind in PACKED else kind
		if content in MAPS or (is_below_lua and (kind in OTHERS or kind in PACKED)):
			add_file(folder.path_join(file), FileAccess.get_file_as_bytes(folder.path_join(file)), false)
	for inner in DirAccess.get_directories_at(folder):
		if not inner.begins_with("."):
			_add_folder(folder.path_join(inner), is_below_lua)
