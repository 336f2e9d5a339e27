extends Area2D
## A plain [Area2D] that spins round the player. It hits the types that have a collision layer.

@export var horde: FlowFieldManager
@export var damage := 10.0
## In radians a second.
@export var spin := 3.5


func _physics_process(delta: float) -> void:
	rotate(spin * delta)


func upgrade() -> void:
	damage += 3.0
	spin += 0.2


func _on_body_shape_entered(body_rid: RID, _body: Node2D, _shape: int, _own_shape: int) -> void:
	var victim := horde.agent_from_rid(body_rid)
	horde.apply_radial_impulse([victim], global_position, 400.0)
	horde.damage([victim], damage)
