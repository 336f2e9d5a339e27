extends Node2D
## Fires through everything in line with the nearest enemy. It needs only queries.

const LENGTH := 720.0

@export var horde: FlowFieldManager
@export var effects: DemoEffects
@export var damage := 12.0
@export var width := 32.0


func fire() -> void:
	var nearest := horde.query_nearest(global_position, 1, LENGTH)
	if nearest.is_empty():
		return
	var aim := global_position.direction_to(horde.get_agent_position(nearest[0]))
	var end := global_position + aim * LENGTH
	var victims := horde.query_segment(global_position, end, width / 2.0)
	horde.apply_impulse(victims, aim * 250.0)
	horde.damage(victims, damage)
	effects.beam(global_position + aim * 40.0, end, width, Color(0.4, 0.85, 1.0))


func upgrade() -> void:
	damage += 3.0
	width += 3.0
