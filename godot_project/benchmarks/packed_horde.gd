extends Benchmark
## The base of the benchmarks that run on a dense horde chasing a circling target.

const RADIUS := 6.0
const SPEED := 90.0
const ORBIT := 150.0
const ORBIT_RATE := 0.5

var target: Node2D
var centre: Vector2
var moves := 0


func make_horde(count: int, collision_layer := 0) -> FlowFieldManager:
	var horde := FlowFieldManager.new()
	add(horde)
	var points := lay_out(count)
	horde.grid_width = ceili(2.0 * centre.x / horde.cell_size)
	horde.grid_height = horde.grid_width
	horde.target = target
	var type := HordeAgentType.new()
	type.radius = RADIUS
	type.max_speed = SPEED
	type.collision_layer = collision_layer
	horde.spawn_many(type, points)
	return horde


## Places the target and the camera, and returns a square of agents packed around the centre.
func lay_out(count: int) -> PackedVector2Array:
	var columns := ceili(sqrt(count))
	var spacing := 2.1 * RADIUS
	centre = Vector2.ONE * (columns * spacing * 0.6 + 2.0 * ORBIT)
	target = Node2D.new()
	add(target)
	moves = 0
	move_target()
	look_at_area(Rect2(Vector2.ZERO, 2.0 * centre))
	var points := PackedVector2Array()
	for index in count:
		var place := Vector2(index % columns, floori(float(index) / columns))
		points.append(centre + (place - Vector2.ONE * columns / 2.0) * spacing)
	return points


func move_target() -> void:
	target.position = centre + Vector2.from_angle(moves * ORBIT_RATE / 60.0) * ORBIT
	moves += 1
