extends "res://benchmarks/packed_horde.gd"
## Queries beside the physics server's, and beside a tick.

const QUERIES := 5000
const SMALL_RADIUS := 16.0


func bench_small_circle() -> void:
	var horde := make_horde(20000, 1)
	await frame_times(30, move_target)
	horde.auto_step = false
	var points := _points_among(horde, QUERIES)
	var ours := _circles_ms(horde, points)

	var query := PhysicsShapeQueryParameters2D.new()
	var circle := CircleShape2D.new()
	circle.radius = SMALL_RADIUS
	query.shape = circle
	await get_tree().physics_frame
	var space := horde.get_world_2d().direct_space_state
	var intersect := func() -> void:
		for point in points:
			query.transform = Transform2D(0.0, point)
			space.intersect_shape(query, 64)
	report("5000 small circles, 20000 agents, intersect_shape", ours, median_ms(5, intersect), 5.0)
	horde.free()

	horde = make_horde(200000)
	await frame_times(30, move_target)
	horde.auto_step = false
	var among_more := _circles_ms(horde, _points_among(horde, QUERIES))
	report_value("  among 200000 agents over 20000", among_more / ours, "times", 2.0)


func bench_bullets() -> void:
	var horde := make_horde(20000)
	await frame_times(60, move_target)
	horde.auto_step = false
	var from := _points_among(horde, QUERIES)
	var to := PackedVector2Array()
	for index in from.size():
		to.append(from[index] + Vector2.from_angle(index) * 15.0)
	var tick := median_ms(100, horde.step, move_target)
	var after_tick := func() -> void:
		move_target()
		horde.step()
	var volley := median_ms(100, horde.query_segments.bind(from, to, 3.0), after_tick)
	report("5000 bullets in one call, 20000 agents, one tick", volley, tick, 1.0)


## Each run follows a tick, as in a game.
func _circles_ms(horde: FlowFieldManager, points: PackedVector2Array) -> float:
	var run := func() -> void:
		for point in points:
			horde.query_circle(point, SMALL_RADIUS)
	return median_ms(15, run, horde.step)


func _points_among(horde: FlowFieldManager, count: int) -> PackedVector2Array:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var positions := horde.get_agent_positions(horde.get_agent_ids())
	var points := PackedVector2Array()
	for index in count:
		var offset := Vector2.from_angle(index) * RADIUS
		points.append(positions[random.randi() % positions.size()] + offset)
	return points
