@tool
@icon("icon.svg")
class_name WaybermRoad
extends Path3D
## A road along this path's curve. It belongs to the nearest [WaybermWorld] above it, and follows each edit.

## Metres between the road's points, at most, and the degrees that the curve may turn between two.
const _STEP := 25.0
const _TURN := 10.0

## The name of a profile of the stock library, a mod or the scene.
@export var profile := "stock:street":
	set(value):
		profile = value
		_mark()
## Lays the road over the terrain, whatever the heights of the curve. Otherwise those are the road's own.
@export var follow_terrain := true:
	set(value):
		follow_terrain = value
		_mark()
## Any other keys of Lua's [code]world:road[/code], such as [code]speed_limit[/code].
@export var keys := {}:
	set(value):
		keys = value
		_mark()

## Its id in the world, or 0 while it has none.
var road := 0

var _world: WaybermWorld
var _given := {}
var _is_marked := false
var _fault := ""


func _init() -> void:
	curve_changed.connect(_mark)
	set_notify_transform(true)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			var above := get_parent()
			while above and above is not WaybermWorld:
				above = above.get_parent()
			_world = above
			if _world:
				_world.loaded.connect(_mark)
			_mark()
		NOTIFICATION_EXIT_TREE:
			_remove()
			if _world:
				_world.loaded.disconnect(_mark)
			_world = null
		NOTIFICATION_TRANSFORM_CHANGED:
			_mark()


func _get_configuration_warnings() -> PackedStringArray:
	if not _world:
		return ["A WaybermRoad must lie below a WaybermWorld."]
	return [_fault] if _fault else []


## Passes all changes on to the world now. That happens by itself at the end of a frame.
func apply() -> void:
	_is_marked = false
	# The editor does not wait for a scene that is loading.
	if not _world or (Engine.is_editor_hint() and not _world.is_loaded()):
		return
	var wanted := _keys()
	if wanted == _given and road in _world.get_roads():
		return
	# An update cannot take a key away.
	if wanted.is_empty() or not wanted.has_all(_given.keys()) or (road and road not in _world.get_roads()):
		_remove()
	var is_sound := true
	if road:
		is_sound = _world.update_road(road, wanted)
	elif not wanted.is_empty():
		road = _world.add_road(wanted)
		is_sound = road != 0
	if is_sound:
		_given = wanted.duplicate(true)
	_fault = "" if is_sound else _world.get_report()
	update_configuration_warnings()


func _mark() -> void:
	if not _is_marked and is_inside_tree():
		_is_marked = true
		apply.call_deferred()


func _remove() -> void:
	if road:
		_world.remove_road(road)
	road = 0
	_given = {}


func _keys() -> Dictionary:
	if not curve or curve.point_count < 2:
		return {}
	var placed := _world.global_transform.affine_inverse() * global_transform
	var points := []
	var last := Vector3.INF
	for i in curve.point_count - (0 if curve.closed else 1):
		var steps := _steps_of(i)
		var ends := not curve.closed and i == curve.point_count - 2
		for step in steps + int(ends):
			var position_there := placed * _sample(i, float(step) / steps)
			if Vector2(position_there.x, position_there.z).distance_to(Vector2(last.x, last.z)) < 0.1:
				continue
			last = position_there
			var point := {"position": Vector2(last.x, last.z) if follow_terrain else last}
			var tilt := lerpf(curve.get_point_tilt(i), curve.get_point_tilt((i + 1) % curve.point_count), float(step) / steps)
			if tilt:
				point.bank = rad_to_deg(tilt)
			points.append(point)
	if points.size() < 2:
		return {}
	if not curve.closed:
		_pin_heading(points[0], placed.basis * curve.get_point_out(0))
		_pin_heading(points[-1], placed.basis * -curve.get_point_in(curve.point_count - 1))
	return keys.merged({"name": String(name), "profile": profile, "points": points, "closed": curve.closed})


func _pin_heading(point: Dictionary, handle: Vector3) -> void:
	if handle.x or handle.z:
		point.heading = rad_to_deg(atan2(-handle.z, handle.x))


func _sample(segment: int, t: float) -> Vector3:
	var next := (segment + 1) % curve.point_count
	var from := curve.get_point_position(segment)
	var to := curve.get_point_position(next)
	return from.bezier_interpolate(from + curve.get_point_out(segment), to + curve.get_point_in(next), to, t)


## A segment with no handles gives only its ends, and the road curves smoothly through those.
func _steps_of(segment: int) -> int:
	if not curve.get_point_out(segment) and not curve.get_point_in((segment + 1) % curve.point_count):
		return 1
	var length := 0.0
	var turn := 0.0
	var before := Vector3.ZERO
	for i in 16:
		var along := _sample(segment, (i + 1) / 16.0) - _sample(segment, i / 16.0)
		length += along.length()
		turn += rad_to_deg(before.angle_to(along))
		before = along
	return maxi(1, ceili(maxf(length / _STEP, turn / _TURN)))
