extends Node2D
## The smallest game: a horde has to go round a wall to reach the player.

const COUNT := 400
const SECONDS := 30

@onready var horde: FlowFieldManager = $Horde
@onready var player: Node2D = $Player


func _ready() -> void:
	horde.fill_cost(Rect2i(20, 0, 1, 20), FlowFieldManager.WALL)
	horde.target = player
	var points := PackedVector2Array()
	for x in 20:
		for y in 20:
			points.append(Vector2(100, 100) + Vector2(x, y) * 18.0)
	horde.spawn_many(HordeAgentType.new(), points)

	await get_tree().create_timer(SECONDS).timeout
	var near := horde.query_circle(player.position, 340.0).size()
	if near == COUNT:
		print("The horde arrived")
	else:
		print("Only %d of %d agents arrived" % [near, COUNT])
	get_tree().quit()
