extends Benchmark
## The terrain's calls from a script, obstacle nodes and overlays.

const CALLS := 5000

var random := RandomNumberGenerator.new()


func strewn(side: int, agents: int) -> FlowFieldManager:
	var horde := LevelKit.manager([], {grid_width = side, grid_height = side})
	add(horde)
	random.seed = 1
	for rock in side * side / 200:
		horde.fill_cost(Rect2i(random_cell(horde), Vector2i(3, 3)), FlowFieldManager.WALL)
	horde.target_position = Vector2.ONE * side * 16
	var places := PackedVector2Array()
	for agent in agents:
		places.append(horde.cell_to_world(random_cell(horde)))
	horde.spawn_many(HordeAgentType.new(), places)
	horde.step()
	return horde


func random_cell(horde: FlowFieldManager) -> Vector2i:
	return Vector2i(random.randi() % horde.grid_width, random.randi() % horde.grid_height)


func report_each(title: String, work: Callable) -> void:
	var repeat := func() -> void:
		for index in CALLS:
			work.call(index)
	report_value(title, time_ms(repeat) * 1000.0 / CALLS, "µs")


func bench_calls() -> void:
	for side: int in [64, 1024]:
		var horde := strewn(side, side * side / 10)
		var title := ", %d², %d agents" % [side, side * side / 10]
		var ask := func() -> void: horde.would_block(Rect2i(random_cell(horde), Vector2i(2, 2)), [])
		report_value("would_block" + title, median_ms(101, ask), "ms")
		var paint := func(index: int) -> void: horde.set_cost(random_cell(horde), 2 + index % 9)
		report_each("set_cost" + title, paint)
		var stamp := func(_index: int) -> void:
			horde.lift_stamp(horde.stamp_circle(horde.cell_to_world(random_cell(horde)), 64.0))
		report_each("stamp and lift" + title, stamp)
		horde.free()


func bench_obstacle_nodes() -> void:
	var horde := strewn(512, 0)
	var nodes: Array[FlowObstacle2D] = []
	var shape := CircleShape2D.new()
	var place := func(_index: int) -> void:
		nodes.append(FlowObstacle2D.new())
		nodes[-1].shape = shape
		nodes[-1].position = horde.cell_to_world(random_cell(horde))
		add(nodes[-1])
		horde.get_cost(Vector2i.ZERO)
	report_each("add an obstacle node", place)
	var move := func(index: int) -> void:
		nodes[index].position.x += 20.0
		horde.get_cost(Vector2i.ZERO)
	report_each("move an obstacle node", move)


func bench_overlays() -> void:
	await time_overlays(102, 200)
	await time_overlays(1024, 20000)


func time_overlays(side: int, agents: int) -> void:
	var horde := strewn(side, agents)
	horde.draw_agents = false
	look_at_area(Rect2(0, 0, side * 32, side * 32))
	for bit in 4:
		# Turning an overlay on makes it work in that frame, whatever its pace.
		var times := PackedFloat64Array()
		for run in 9:
			horde.debug_overlay = 0
			await frames(2)
			horde.debug_overlay = 1 << bit
			times.append(await timed_frames())
		var title: String = ["costs", "distances", "arrows", "agents"][bit]
		report_value("drawing the overlay of %s, all of %d²" % [title, side], median(times), "ms")
	horde.free()


func timed_frames() -> float:
	var start := Time.get_ticks_usec()
	await frames(2)
	return (Time.get_ticks_usec() - start) / 1000.0
