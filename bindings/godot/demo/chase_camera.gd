extends Camera3D

@export var car: Node3D


func _ready() -> void:
	_follow(1)


func _physics_process(delta: float) -> void:
	_follow(1 - exp(-4 * delta))


func _follow(share: float) -> void:
	global_position = global_position.lerp(car.global_position - car.global_basis.z * 7.5 + Vector3.UP * 3, share)
	look_at(car.global_position + Vector3.UP * 1.6)
