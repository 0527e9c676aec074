extends VehicleBody3D
## The arrow keys drive it. Until one is pressed it drives itself along the lanes, and Enter hands it back to that.

const POWER := 2200.0
const BRAKES := 45.0
const MOST_STEERING := 0.6
const WHEELBASE := 2.6
## Sideways, in metres a second squared.
const CORNERING := 2.5

@export var world: WaybermWorld
@export var start := Vector2(66, -5)
## In metres a second, while it drives itself.
@export var cruise := 12.0

var drives_itself := true

## The lane that it is on, and then those that it means to take.
var _lanes: Array[WaybermLane] = []
var _s := 0.0
var _choices := RandomNumberGenerator.new()


func _ready() -> void:
	_choices.seed = 1
	put_on_lane(start)


## A VehicleBody3D faces +Z.
func put_on_lane(place: Variant) -> void:
	var lane := world.find_lane(place)
	if not lane:
		return
	_lanes = [lane]
	_s = lane.find_nearest(place).s
	global_transform = lane.sample(_s).rotated_local(Vector3.UP, PI).translated(Vector3.UP * 0.4)
	linear_velocity = Vector3.ZERO
	angular_velocity = Vector3.ZERO


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector("ui_right", "ui_left", "ui_down", "ui_up")
	if Input.is_action_just_pressed("ui_accept"):
		put_on_lane(global_position)
		drives_itself = true
	drives_itself = drives_itself and not keys and not _lanes.is_empty()
	var speed := linear_velocity.dot(global_basis.z)
	if drives_itself:
		_follow_lanes(speed)
	else:
		steering = move_toward(steering, keys.x * MOST_STEERING / (1 + absf(speed) / 10), 2 * delta)
		var is_braking := keys.y * speed < -0.5
		engine_force = 0.0 if is_braking else keys.y * POWER
		brake = BRAKES if is_braking else 0.0

	# Godot's wheels know nothing of what they stand on, so ask.
	var grip: float = world.probe(global_position + Vector3.UP).get("grip", 1.0)
	for wheel in get_children():
		if wheel is VehicleWheel3D:
			wheel.wheel_friction_slip = 3.0 * grip
	world.run_lua("require('player').move(argument[1], argument[2])", [global_position, global_basis.z])


## Pure pursuit: it steers along the arc that reaches a point some way ahead.
func _follow_lanes(speed: float) -> void:
	_s = _lanes[0].find_nearest(global_position, _s, _s + 5).s
	if _s > _lanes[0].length - 0.1 and _lanes.size() > 1:
		_lanes.pop_front()
		_s = 0
	var target := to_local(_ahead(4 + 0.35 * absf(speed)).origin)
	steering = clampf(atan(2 * WHEELBASE * target.x / target.length_squared()), -MOST_STEERING, MOST_STEERING)

	var turn := global_basis.z.angle_to(-_ahead(14).basis.z)
	var wanted := minf(cruise, sqrt(CORNERING * 14 / maxf(turn, 0.01)))
	wanted = minf(wanted, minf(_room_ahead(), _way_to_red_light()) * 0.6)
	engine_force = clampf(wanted - speed, 0, 1) * POWER if wanted > 0.3 else 0.0
	brake = clampf(speed - wanted, 0, 1) * BRAKES if wanted > 0.3 else BRAKES


func _ahead(distance: float) -> Transform3D:
	var s := _s + distance
	var i := 0
	while s > _lanes[i].length:
		if i + 1 == _lanes.size():
			var next := _lanes[i].get_next()
			if next.is_empty():
				break
			_lanes.append(next[_choices.randi() % next.size()])
		s -= _lanes[i].length
		i += 1
	return _lanes[i].sample(s)


func _room_ahead() -> float:
	var from := to_global(Vector3(0, 0.7, 2.2))
	var ray := PhysicsRayQueryParameters3D.create(from, _ahead(14).origin + Vector3.UP * 0.8, collision_mask, [get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	var is_traffic: bool = hit and PhysicsServer3D.body_get_mode(hit.rid) == PhysicsServer3D.BODY_MODE_KINEMATIC
	return from.distance_to(hit.position) - 2 if is_traffic else INF


func _way_to_red_light() -> float:
	var way := -_s - 2.5
	for lane in _lanes:
		if lane.get_signal(world.get_time()) in ["red", "amber"] and way + lane.stop_s > -1:
			return way + lane.stop_s
		way += lane.length
	return INF
