class_name RtsArmy
extends Node2D
## One side: its keep, its colour and its troops. The node stands where the keep does.

signal fell

const MAX_HEALTH := 6000.0
const KEEP_RADIUS := 90.0

@export var horde: FlowFieldManager
@export var team := 0
@export var color := Color.WHITE

var health := MAX_HEALTH


func _ready() -> void:
	$Banner.modulate = color
	horde.register_body(self, KEEP_RADIUS)
	horde.set_node_team(self, team)
	horde.node_attacked.connect(_on_horde_node_attacked)


## Spawns so many of each type in an area, where they stand until they get an order.
func muster(company: Dictionary[HordeAgentType, int], area: Rect2) -> PackedInt64Array:
	var ids := PackedInt64Array()
	for type in company:
		ids += horde.spawn_in_rect(type, area, company[type])
	horde.set_agent_team(ids, team)
	horde.set_agent_tint(ids, color)
	horde.order_idle(ids)
	return ids


## Each order has a field of its own, which lasts for as long as an agent follows it.
func march(ids: PackedInt64Array, goal: Vector2) -> void:
	var field := horde.create_field()
	field.set_goals([goal])
	horde.set_agent_field(ids, field)


func get_troops() -> PackedInt64Array:
	return horde.filter_agents(horde.get_agent_ids(), 1 << team)


func _on_horde_node_attacked(node: Node2D, _ids: PackedInt64Array, damage: float) -> void:
	if node == self:
		health = maxf(health - damage, 0.0)
		$Health.value = health / MAX_HEALTH
		if health == 0.0:
			fell.emit()
