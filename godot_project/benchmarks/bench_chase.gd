extends "res://benchmarks/packed_horde.gd"
## Whole frames of a dense horde that chases a circling target, beside Godot's own avoidance.

const WARM_UP := 60


func bench_beside_godot() -> void:
	for row: Array in [[1000, 20.0], [20000, 30.0]]:
		var count: int = row[0]
		var peer := await _avoidance_ms(count, 120 if count > 1000 else 600)
		var ours := await _chase_ms(count, 900 if count > 1000 else 3000)
		report("chase, %d agents, Godot's avoidance" % count, ours, peer, row[1] as float)


func bench_curve() -> void:
	for count: int in [250, 1000]:
		report_value("CharacterBody2D, %d agents" % count, await _bodies_ms(count))
	for count: int in [250, 5000]:
		report_value("Godot's avoidance, %d agents" % count, await _avoidance_ms(count, 120))
	for count: int in [250, 5000, 100000]:
		report_value("chase, %d agents" % count, await _chase_ms(count, 300))


func bench_scaling() -> void:
	var base := await _chase_ms(20000, 600) / 20000
	report_value("chase, 20000 agents", base * 1e6, "ns an agent")
	for row: Array in [[200000, 1.25], [1000000, 1.6]]:
		var count: int = row[0]
		var each := await _chase_ms(count, 60) / count
		report_value("chase, %d agents" % count, each * 1e6, "ns an agent")
		report_value("  over 20000 agents", each / base, "times", row[1] as float)


func bench_threads() -> void:
	var alone := await _chase_ms(100000, 200, 1)
	report("chase, 100000 agents, 2 threads to 1", await _chase_ms(100000, 200, 2), alone, 1.7)


func bench_settled() -> void:
	var moving := await _chase_ms(20000, 300)
	make_horde(20000)
	await frames(1800)
	report("settled to moving, 20000 agents", await frame_ms(300), moving, 5.0)


func bench_slowest_frames() -> void:
	var horde := make_horde(20000)
	var type := horde.agent_types[0]
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var churn := func() -> void:
		move_target()
		# 1,000 deaths and spawns, and 60 edits, a second.
		horde.damage(horde.query_nearest(target.position, 17), 1.0)
		horde.spawn_around(type, centre, 1000.0, 1100.0, 17)
		var cell := Vector2i(random.randi() % horde.grid_width, random.randi() % horde.grid_height)
		horde.fill_cost(Rect2i(cell, Vector2i(2, 2)), 255 if moves % 8 == 0 else 1)
	await frame_times(WARM_UP, churn)
	var times := await frame_times(1500, churn)
	times.sort()
	var slowest := times[int(times.size() * 0.99)]
	report_value("slowest 1% of frames over the median", slowest / median(times), "times", 2.0)


func bench_saving() -> void:
	var horde := make_horde(20000)
	horde.grid_width = 128
	horde.grid_height = 128
	horde.auto_step = false
	var tick := median_ms(200, horde.step, move_target)
	var state := horde.save_state()
	report_value("save_state", median_ms(50, horde.save_state) / tick, "ticks", 2.0)
	report_value("load_state", median_ms(50, horde.load_state.bind(state)) / tick, "ticks", 2.0)
	var roll_back := func() -> void:
		horde.load_state(state)
		horde.step()
	report_value(
		"load_state, with the next tick's rebuild",
		median_ms(50, roll_back) / tick - 1,
		"ticks",
		2.0
	)


func _chase_ms(count: int, frame_count: int, threads := 0) -> float:
	var horde := make_horde(count)
	horde.thread_count = threads
	await frame_times(WARM_UP, move_target)
	var time := await frame_ms(frame_count, move_target)
	horde.free()
	return time


## NavigationServer2D agents driven from a script, with no pathfinding and no drawing.
func _avoidance_ms(count: int, frame_count: int) -> float:
	var points := lay_out(count)
	var map := NavigationServer2D.map_create()
	NavigationServer2D.map_set_active(map, true)
	var agents: Array[RID] = []
	for index in count:
		var agent := NavigationServer2D.agent_create()
		NavigationServer2D.agent_set_map(agent, map)
		NavigationServer2D.agent_set_avoidance_enabled(agent, true)
		NavigationServer2D.agent_set_radius(agent, RADIUS)
		NavigationServer2D.agent_set_max_speed(agent, SPEED)
		NavigationServer2D.agent_set_max_neighbors(agent, 10)
		NavigationServer2D.agent_set_neighbor_distance(agent, 30.0)
		var move := func(velocity: Vector2) -> void: points[index] += velocity / 60.0
		NavigationServer2D.agent_set_avoidance_callback(agent, move)
		agents.append(agent)
	var drive := func() -> void:
		move_target()
		var goal := target.position
		for index in count:
			var at := points[index]
			NavigationServer2D.agent_set_position(agents[index], at)
			NavigationServer2D.agent_set_velocity(agents[index], at.direction_to(goal) * SPEED)
	var start := points[0]
	await frame_times(WARM_UP, drive)
	assert(points[0] != start, "The peer's agents must move.")
	var time := await frame_ms(frame_count, drive)
	for agent in agents:
		NavigationServer2D.free_rid(agent)
	NavigationServer2D.free_rid(map)
	return time


## A CharacterBody2D for each agent, moved from one script, with no pathfinding and no drawing.
func _bodies_ms(count: int) -> float:
	var group := Node2D.new()
	add(group)
	var disc := CircleShape2D.new()
	disc.radius = RADIUS
	var bodies: Array[CharacterBody2D] = []
	for point in lay_out(count):
		var body := CharacterBody2D.new()
		var collider := CollisionShape2D.new()
		collider.shape = disc
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		body.position = point
		body.add_child(collider)
		group.add_child(body)
		bodies.append(body)
	var drive := func() -> void:
		move_target()
		for body in bodies:
			body.velocity = body.position.direction_to(target.position) * SPEED
			body.move_and_slide()
	get_tree().physics_frame.connect(drive)
	await frames(WARM_UP)
	var time := await frame_ms(60)
	get_tree().physics_frame.disconnect(drive)
	group.free()
	return time
