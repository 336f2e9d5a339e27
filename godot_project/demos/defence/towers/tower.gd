class_name DefenceTower
extends Node2D
## Shoots one creep, and hits those round it. Its child [FlowObstacle2D] makes it part of the maze.

@export var price := 10
## At 0 it is only a wall.
@export var reach := 0.0
@export var reload_time := 1.0
@export var damage := 0.0
@export var splash_radius := 0.0
## The share of their speed that its victims lose for two seconds.
@export var chill := 0.0
## Otherwise it shoots the creep that is first on the way to the keep.
@export var aims_at_strongest := false
@export var color := Color.WHITE

var horde: FlowFieldManager
var effects: DemoEffects
var _reloading := 0.0


func _physics_process(delta: float) -> void:
	_reloading -= delta
	if reach == 0.0 or _reloading > 0.0:
		return
	var creep := choose_creep()
	if creep == 0:
		return
	_reloading = reload_time
	var impact := horde.get_agent_position(creep)
	var victims := horde.query_circle(impact, splash_radius)
	horde.slow(victims, chill, 2.0)
	horde.damage(victims, damage)
	effects.beam(global_position + Vector2(0, -56), impact, 8.0, color)
	effects.blast(impact, splash_radius, color)


func choose_creep() -> int:
	if aims_at_strongest:
		return horde.query_best(global_position, reach, FlowFieldManager.PRIORITY_STRONGEST)
	return horde.query_best(global_position, reach, FlowFieldManager.PRIORITY_FIRST)
