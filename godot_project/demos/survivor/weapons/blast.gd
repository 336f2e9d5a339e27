extends Node2D
## Hurts all that is in a circle, and throws it outwards.

@export var horde: FlowFieldManager
@export var effects: DemoEffects
@export var damage := 10.0
@export var radius := 300.0
@export var knockback := 900.0
## At 0 it bursts round the player. Otherwise it falls on an enemy about this far away.
@export var reach := 0.0
@export var color := Color.WHITE


func fire() -> void:
	var center := global_position
	if reach > 0.0:
		var aim := center + Vector2.from_angle(randf() * TAU) * reach
		var nearest := horde.query_nearest(aim, 1, reach)
		if nearest.is_empty():
			return
		center = horde.get_agent_position(nearest[0])
		effects.beam(center + Vector2(-160, -520), center, 22.0, color)
	var victims := horde.query_circle(center, radius)
	horde.apply_radial_impulse(victims, center, knockback)
	horde.damage(victims, damage)
	effects.blast(center, radius, color)


func upgrade() -> void:
	damage *= 1.2
	radius += 8.0
