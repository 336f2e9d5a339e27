extends Node2D
## The smallest game: a horde has to go round a wall to reach the player.

const COUNT := 100
const SECONDS := 30

@onready var horde: FlowFieldManager = $Horde
@onready var player: Node2D = $Player


func _ready() -> void:
	horde.fill_cost(Rect2i(20, 0, 1, 20), FlowFieldManager.WALL)
	horde.target = player
	var points := PackedVector2Array()
	for x in 10:
		for y in 10:
			points.append(Vector2(100, 100) + Vector2(x, y) * 18.0)
	var ids := horde.spawn_many(HordeAgentType.new(), points)

	await get_tree().create_timer(SECONDS).timeout
	var near := 0
	for point in horde.get_agent_positions(ids):
		near += int(point.distance_to(player.position) < 340.0)
	if near == COUNT:
		print("The horde arrived")
	else:
		print("Only %d of %d agents arrived" % [near, COUNT])
	get_tree().quit()
