extends TestCase
## Managers come and go, in numbers, and leave nothing behind. The engine itself names leaked RIDs
## and objects when it exits, which fails the run.

const QUITTER = "res://tests/hardening/quitter.gd"


## A level that uses threads, bodies, drawing, the overlay and both helper nodes.
func make_level():
	var level = Node2D.new()
	var type = HordeAgentType.new()
	type.collision_layer = 1
	type.shadow_size = Vector2(8, 4)
	var horde = FlowFieldManager.new()
	horde.name = "Horde"
	horde.thread_count = 3
	horde.agent_types = [type]
	horde.grid_width = 40
	horde.grid_origin = Vector2i(-2, 0)
	horde.fill_cost(Rect2i(10, 0, 1, 12), FlowFieldManager.WALL)
	var player = Node2D.new()
	player.name = "Player"
	player.position = Vector2(600, 100)
	horde.target = player
	var spawner = HordeSpawner2D.new()
	spawner.position = Vector2(120, 200)
	spawner.rate = 1200
	spawner.manager = horde
	var gate = FlowObstacle2D.new()
	gate.polygon = PackedVector2Array([Vector2(400, 0), Vector2(400, 200)])
	gate.manager = horde
	for node in [horde, player, spawner, gate]:
		level.add_child(node, true)
		node.owner = level
	return level


func pack(level):
	var scene = PackedScene.new()
	assert_eq(scene.pack(level), OK)
	level.free()
	return scene


## Only Linux lists them.
func count_threads():
	var folder = DirAccess.open("/proc/self/task")
	return folder.get_directories().size() if folder else 0


func test_reloading_a_scene_leaks_no_object_or_thread():
	var scene = pack(make_level())
	var counts = []
	for reload in 502:
		var level = add(scene.instantiate())
		var horde = level.get_node("Horde")
		horde.create_field().add_goal_node(level.get_node("Player"))
		if reload % 50 == 0:
			horde.debug_overlay = 15
			var threads = count_threads()
			horde.spawn_in_rect(horde.agent_types[0], Rect2(0, 0, 1200, 2000), 6000)
			horde.step()
			assert_true(count_threads() > threads or threads == 0, "threads were started")
		await frames(2)
		assert_gt(horde.get_physics_body_count(), 0)
		level.free()
		if reload in [1, 501]:
			await frames(2)
			counts.append([Performance.get_monitor(Performance.OBJECT_COUNT), count_threads()])
	assert_eq(counts[1], counts[0])


func test_quitting_in_the_middle_of_a_rebuild_exits_cleanly():
	var folder = ProjectSettings.globalize_path("res://")
	var output = []
	var arguments = ["--headless", "--no-header", "--path", folder, "--script", QUITTER]
	assert_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0)
	assert_eq("".join(output).strip_edges(), "quitting")


func test_managers_side_by_side_do_what_each_does_alone():
	var scene = pack(make_level())
	var hashes = []
	for group in [[0], [1], [2], [0, 1, 2]]:
		var levels = []
		for variant in group:
			levels.append(add(scene.instantiate()))
			levels[-1].get_node("Player").position.y += variant * 200
			levels[-1].get_node("Horde").auto_step = false
		for tick in 30:
			for level in levels:
				level.get_node("Horde").step()
			await frames()
		for level in levels:
			hashes.append(level.get_node("Horde").get_state_hash())
			level.free()
	assert_eq(hashes.slice(3), hashes.slice(0, 3))
	assert_ne(hashes[0], hashes[1])


func test_a_copy_has_the_settings_and_shares_nothing_else():
	var level = add(make_level())
	var horde = level.get_node("Horde")
	await frames(3)
	var scene = PackedScene.new()
	scene.pack(level)
	for copy in [level.duplicate(), scene.instantiate()]:
		var twin = add(copy).get_node("Horde")
		assert_eq(twin.target, copy.get_node("Player"))
		assert_eq(copy.get_node("HordeSpawner2D").manager, twin)
		assert_eq([twin.grid_width, twin.grid_origin], [40, Vector2i(-2, 0)])
		assert_eq(twin.agent_types, horde.agent_types)
		assert_eq(twin.get_agent_count(), 0)
		twin.spawn(HordeAgentType.new(), Vector2(50, 50))
		assert_eq(horde.agent_types.size(), 1)
		await frames(3)
		assert_gt(twin.get_agent_count(), 1)
		copy.free()
	assert_gt(horde.get_agent_count(), 0)


func test_an_overloaded_simulation_runs_one_tick_a_frame_and_owes_nothing():
	var horde = add(FlowFieldManager.new())
	var type = HordeAgentType.new()
	# Each tick seems to take longer than a frame may spend on all of its ticks.
	var burden = func(_ids, _positions):
		OS.delay_msec(30)
		horde.kill([horde.spawn(type, Vector2(50, 50))])
	horde.agents_died.connect(burden)
	horde.tick_rate = 600
	burden.call([], [])
	await frames(2)
	var first = horde.get_tick()
	await frames(8)
	assert_eq(horde.get_tick() - first, 8)
	horde.agents_died.disconnect(burden)
	horde.tick_rate = 60
	first = horde.get_tick()
	await frames(8)
	assert_eq(horde.get_tick() - first, 8)
