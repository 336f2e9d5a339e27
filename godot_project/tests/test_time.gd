extends TestCase


func make_horde():
	var horde = add(FlowFieldManager.new())
	horde.fill_cost(Rect2i(20, 5, 2, 20), FlowFieldManager.WALL)
	horde.target_position = Vector2(1000, 400)
	horde.spawn_around(HordeAgentType.new(), Vector2(500, 400), 0, 120, 150)
	return horde


func hash_after(ticks):
	var horde = make_horde()
	for tick in ticks:
		horde.step()
	var result = horde.get_state_hash()
	horde.free()
	return result


func test_ticks_follow_the_tick_rate():
	var horde = make_horde()
	await frames(2)
	for rate in [60, 20, 180]:
		horde.tick_rate = rate
		var first = horde.get_tick()
		await frames(60)
		assert_near(horde.get_tick() - first, rate, 0 if rate == 60 else 1)
	horde.auto_step = false
	var last = horde.get_tick()
	await frames(5)
	assert_eq(horde.get_tick(), last)


func test_time_scale_and_pauses_change_when_ticks_run_but_not_what_they_do():
	for time_scale in [0.25, 4.0]:
		Engine.time_scale = time_scale
		await frames(2)
		var horde = make_horde()
		horde.process_mode = Node.PROCESS_MODE_PAUSABLE
		await frames(40)
		assert_near(horde.get_tick(), 40 * time_scale, 4 * time_scale)
		var paused_at = horde.get_tick()
		get_tree().paused = true
		await frames(10)
		get_tree().paused = false
		assert_eq(horde.get_tick(), paused_at)
		await frames(10)
		assert_gt(horde.get_tick(), paused_at)
		assert_eq(horde.get_state_hash(), hash_after(horde.get_tick()))
		horde.free()
	Engine.time_scale = 1.0


func test_more_ticks_than_a_frame_can_hold_are_dropped():
	var horde = make_horde()
	horde.tick_rate = 1000
	Engine.time_scale = 1e6
	await frames(3)
	Engine.time_scale = 1.0
	assert_gt(horde.get_tick(), 0)
	assert_lt(horde.get_tick(), 1e6)
	horde.tick_rate = 60
	await frames(2)
	var first = horde.get_tick()
	await frames(10)
	assert_eq(horde.get_tick() - first, 10, "no backlog is left")


func test_the_thread_count_changes_nothing():
	var hashes = []
	for threads in [1, 2, 8]:
		var horde = make_horde()
		horde.thread_count = threads
		var points = PackedVector2Array()
		for index in 6000:
			points.append(Vector2(index % 80, index / 80.0) * 15.0)
		horde.spawn_many(horde.agent_types[0], points)
		for tick in 20:
			horde.step()
		hashes.append(horde.get_state_hash())
		horde.free()
	assert_eq(hashes, [hashes[0], hashes[0], hashes[0]])


func test_a_handler_that_always_steps_is_stopped():
	var horde = add(FlowFieldManager.new())
	var type = HordeAgentType.new()
	type.despawn_on_arrival = true
	horde.target_position = Vector2(100, 100)
	var again = func(_ids):
		horde.spawn(type, Vector2(100, 100))
		horde.step()
	horde.agents_arrived.connect(again)
	expect_error("nesting", again.bind([]))
	horde.agents_arrived.disconnect(again)


func test_a_script_that_extends_the_manager_still_ticks():
	var script = GDScript.new()
	script.source_code = (
		"extends FlowFieldManager\n"
		+ "func _ready() -> void: pass\n"
		+ "func _physics_process(_delta: float) -> void: get_agent_count()\n"
	)
	script.reload()
	var horde = add(script.new())
	await frames(5)
	assert_gt(horde.get_tick(), 2)


func test_leaving_the_tree_stops_it_and_coming_back_resumes_it():
	var horde = make_horde()
	horde.target = add(Node2D.new())
	await frames(3)
	scratch.remove_child(horde)
	var left_at = horde.get_tick()
	horde.target.free()
	await frames(3)
	assert_eq(horde.get_tick(), left_at)
	scratch.add_child(horde)
	await frames(3)
	assert_gt(horde.get_tick(), left_at)
	assert_eq(horde.target, null)
	assert_eq(horde.get_agent_count(), 150)
