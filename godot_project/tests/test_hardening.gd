extends TestCase
## Calls every method and property in seeded random order. FLOWFIELD_CALLS sets the number of calls
## and FLOWFIELD_SEED the first run's seed. FLOWFIELD_TRACE prints each call before it is made.

const Members = preload("hardening/members.gd")
const Monkey = preload("hardening/monkey.gd")
const CALLS = 60000
const CALLS_A_RUN = 500
const SLOW_MS = 1000


func setting(variable, default):
	return int(OS.get_environment(variable)) if OS.has_environment(variable) else default


func test_no_sequence_of_calls_does_harm():
	var members = Members.new()
	var run_seed = setting("FLOWFIELD_SEED", 0)
	var calls = 0
	var from_handlers = 0
	var called = {}
	while calls < setting("FLOWFIELD_CALLS", CALLS):
		var monkey = Monkey.new(members, run_seed)
		monkey.is_traced = OS.has_environment("FLOWFIELD_TRACE")
		var errors = await errors_from(play.bind(monkey, "seed %d" % run_seed))
		for error in errors:
			# A failed condition is the engine's complaint about how the addon has called it.
			assert_false(
				error.contains("panic") or error.begins_with("Condition"),
				"seed %d: %s" % [run_seed, error]
			)
		calls += monkey.calls
		from_handlers += monkey.calls_from_handlers
		called.merge(monkey.longest)
		for title in monkey.longest:
			if monkey.longest[title] > SLOW_MS:
				print("seed %d: %s took %d ms" % [run_seed, title, monkey.longest[title]])
		monkey.free()
		run_seed += 1
		if run_seed % 100 == 0:
			print("%d calls, next seed %d" % [calls, run_seed])
	if calls < CALLS:
		return
	assert_gt(from_handlers, calls / 50.0)
	for title in members.of_class:
		for member in members.of_class[title]:
			assert_true(called.has("%s.%s" % [title, member.name]), member.name + " was called")


func play(monkey, note):
	printerr(note)
	add(monkey)
	while monkey.calls < CALLS_A_RUN:
		for i in 30:
			monkey.act()
		await frames()
	monkey.rest()
	await frames()
	for horde in monkey.living("FlowFieldManager"):
		horde.step()
		horde.step()
		assert_agents_are_sound(horde, note)
		var state = horde.save_state()
		var state_hash = horde.get_state_hash()
		assert_eq(horde.load_state(state), OK, note)
		assert_eq(horde.get_state_hash(), state_hash, note)
	scratch.remove_child(monkey)
	await frames()


func assert_agents_are_sound(horde, note):
	var has_ground = has_open_ground(horde)
	for id in horde.get_agent_ids():
		var at = horde.get_agent_position(id)
		var velocity = horde.get_agent_velocities([id])[0]
		if not assert_true(at.is_finite() and velocity.is_finite(), note):
			return
		var type = horde.get_agent_type(id)
		var walks = not type.flying and type.cost_overrides.is_empty()
		# Far from the origin, a float cannot tell small cells apart.
		var reach = maxf(at.length(), horde.cell_to_world(horde.grid_origin).length())
		if has_ground and walks and reach < minf(horde.cell_size * 1e5, 9e6):
			var cost = horde.get_cost(horde.world_to_cell(at))
			if not assert_ne(cost, FlowFieldManager.WALL, "%s, at %s" % [note, at]):
				return


func has_open_ground(horde):
	var costs = horde.get_costs()
	for index in costs.size():
		var cell = horde.grid_origin + Vector2i(index % horde.grid_width, index / horde.grid_width)
		if costs[index] != FlowFieldManager.WALL and not horde.is_breakable(cell):
			return true
	return not horde.bounded


func test_a_type_that_stands_in_for_another_is_found_and_saved():
	var horde = add(FlowFieldManager.new())
	var type = HordeAgentType.new()
	horde.spawn(type, Vector2(50, 50))
	horde.spawn(HordeAgentType.new(), Vector2(90, 50))
	var state = horde.save_state()
	horde.agent_types = [type, type]
	for again in 2:
		assert_eq(horde.load_state(state), OK)
		assert_eq(horde.query_circle(Vector2(70, 50), 50, horde.ALL_TEAMS, type).size(), 2)
		state = horde.save_state()
	assert_eq(horde.agent_types, [type, type])


func test_a_load_keeps_the_hash_after_a_breakable_stamp_was_lifted():
	var horde = add(FlowFieldManager.new())
	horde.lift_stamp(horde.stamp_circle(Vector2(50, 50), 20, 5, FlowFieldManager.STAMP_BREAKABLE))
	var state_hash = horde.get_state_hash()
	horde.load_state(horde.save_state())
	assert_eq(horde.get_state_hash(), state_hash)


func test_a_manager_that_leaves_as_a_frame_begins_still_attaches_nodes():
	var horde = FlowFieldManager.new()
	var node = add(Node2D.new())
	get_tree().process_frame.connect(scratch.remove_child.bind(horde), CONNECT_ONE_SHOT)
	add(horde)
	await frames(2)
	horde.attach_node(horde.spawn(HordeAgentType.new(), Vector2(50, 50)), node)
	assert_eq(node.position, Vector2(50, 50))
	horde.free()
