extends TestCase

const WALL = FlowFieldManager.WALL

var horde: FlowFieldManager
var zombie = HordeAgentType.new()


func before_each():
	horde = add(FlowFieldManager.new())
	horde.auto_step = false


func at(x, y):
	return Vector2(x, y) * 32.0


func run(ticks):
	for tick in ticks:
		horde.step()


func marker(position):
	var node = add(Node2D.new())
	node.position = position
	return node


func test_with_no_goal_every_read_is_empty():
	assert_eq(horde.get_distance(at(1, 1)), INF)
	assert_eq(horde.sample_smooth_vector(at(1, 1)), Vector2.ZERO)
	assert_eq(horde.get_route(at(1, 1)), PackedVector2Array())
	assert_eq(horde.integration_field.count(INF), 64 * 64)
	assert_eq(horde.flow_field.count(Vector2.ZERO), 64 * 64)


func test_the_arrays_run_from_the_grid_origin():
	horde.grid_width = 4
	horde.grid_height = 2
	horde.grid_origin = Vector2i(-2, -1)
	horde.set_cost(Vector2i(-1, -1), WALL)
	horde.set_cost(Vector2i(0, 0), 5)
	horde.generate_integration_field(Vector2i(-2, -1))
	horde.generate_flow_field()
	assert_eq(
		horde.integration_field,
		PackedFloat32Array([0, INF, 8, horde.integration_field[3], 1, 2, 7, 8])
	)
	assert_near(horde.integration_field[3], 7 + sqrt(2), 1e-4)
	assert_eq(horde.flow_field[4], Vector2.UP)
	assert_eq(horde.get_vector_at(-1, 0), Vector2.LEFT)
	assert_eq(horde.get_vector_at(-1, -1), Vector2.ZERO)
	assert_eq(horde.get_vector_at(1 << 40, 0), Vector2.ZERO)
	assert_eq(horde.get_flow_vector(at(-0.1, 0.9)), Vector2.LEFT)
	assert_eq(horde.get_distance(at(-0.1, 0.9)), 64.0)
	assert_eq(horde.target_position, at(-1.5, -0.5))


func test_reads_see_goals_and_edits_at_once():
	var player = marker(at(10.5, 3.5))
	horde.target = player
	assert_eq(horde.get_distance(at(0.5, 3.5)), 320.0)
	player.position = at(20.2, 3.9)
	assert_near(
		horde.sample_smooth_vector(at(2, 30)), at(2, 30).direction_to(player.position), 1e-4
	)
	horde.fill_cost(Rect2i(15, 0, 1, 64), WALL)
	assert_eq(horde.get_distance(at(0.5, 3.5)), INF)
	assert_eq(horde.get_route(at(0.5, 3.5)).size(), 0)
	assert_near(horde.get_route(at(0.5, 3.5), true)[-1], at(15, 3.9), 2.0)


func test_the_target_position_waits_while_there_is_a_target():
	horde.target_position = at(1.5, 1.5)
	var player = marker(at(9.5, 1.5))
	horde.target = player
	assert_eq(horde.get_distance(at(5.5, 1.5)), 128.0)
	assert_eq(horde.get_flow_vector(at(5.5, 1.5)), Vector2.RIGHT)
	assert_eq(horde.target_position, at(1.5, 1.5))
	player.free()
	assert_eq(horde.get_flow_vector(at(5.5, 1.5)), Vector2.LEFT)


func test_a_moving_target_is_rebuilt_at_the_update_rate_and_a_still_one_never():
	var updates = [0]
	horde.field_updated.connect(func(): updates[0] += 1)
	horde.target = marker(Vector2.ZERO)
	horde.update_rate = 10
	horde.spawn(zombie, at(30, 30))
	for tick in 60:
		horde.target.position.x += 20
		horde.step()
	assert_true(updates[0] in [9, 10], str(updates))
	run(20)
	updates[0] = 0
	run(60)
	assert_eq(updates[0], 0)


func test_a_boss_takes_the_wide_door_with_no_set_up():
	horde.fill_cost(Rect2i(10, 0, 1, 64), WALL)
	horde.set_cost(Vector2i(10, 5), 1)
	horde.fill_cost(Rect2i(10, 15, 1, 3), 1)
	horde.target_position = at(15.5, 5.5)
	var boss = HordeAgentType.new()
	boss.radius = 45.0
	assert_eq(horde.get_distance_for(zombie, at(5.5, 5.5)), 320.0)
	assert_gt(horde.get_distance_for(boss, at(5.5, 5.5)), 700.0)
	assert_gt(horde.get_route_for(boss, at(5.5, 5.5)).size(), 3)
	var id = horde.spawn(boss, at(5.5, 5.5))
	run(700)
	assert_near(horde.get_agent_position(id), at(15.5, 5.5), 2.0)


func test_agents_follow_their_own_field_and_return_to_the_main_one():
	horde.target_position = at(2, 2)
	var field = horde.create_field()
	field.set_goals([at(9, 2), at(2, 9)], [0, 500])
	var ids = horde.spawn_many(zombie, [at(4, 4), at(5, 6)])
	horde.set_agent_field([ids[1]], field)
	run(200)
	assert_near(horde.get_agent_position(ids[0]), at(2, 2), 1.0)
	assert_near(horde.get_agent_position(ids[1]), at(9, 2), 1.0)
	assert_eq([horde.get_agent_field(ids[0]), horde.get_agent_field(ids[1])], [null, field])
	horde.set_agent_field(ids, null)
	run(200)
	assert_near(horde.get_agent_position(ids[1]), at(2, 2), 20.0)


func test_goals_can_be_areas_and_nodes():
	var field = horde.create_field()
	var node = marker(at(40.5, 0.5))
	field.add_goal_node(node)
	field.add_goal_rect(Rect2(at(0, 0), at(3, 3)))
	field.add_goal(at(20.5, 20.5), 64.0, 32.0)
	assert_eq(field.get_distance(at(5.5, 1.5)), 96.0)
	assert_eq(field.get_distance(at(20.5, 25.5)), 128.0)
	node.position = at(50.5, 0.5)
	assert_eq(field.get_distance(at(55.5, 0.5)), 160.0)
	node.free()
	assert_eq(field.get_goals(), PackedVector2Array([at(1.5, 1.5), at(20.5, 20.5)]))
	field.clear_goals()
	assert_eq(field.get_distance(at(5.5, 1.5)), INF)


func test_agents_flee_a_node_though_no_script_holds_their_field():
	var wolf = marker(at(30, 30))
	var id = horde.spawn(zombie, at(31, 30))
	var field = horde.create_field()
	field.flee = true
	field.max_range = 200.0
	field.add_goal_node(wolf)
	horde.set_agent_field([id], field)
	field = null
	for chase in 2:
		run(180)
		assert_near(horde.get_agent_position(id).distance_to(wolf.position), 200.0, 50.0)
		wolf.position = horde.get_agent_position(id) - Vector2(40, 0)


func test_a_field_lives_while_it_is_held_or_followed():
	var field = horde.create_field()
	var field_id = field.get_id()
	var id = horde.spawn(zombie, at(1, 1))
	horde.set_agent_field([id], field)
	field = null
	run(2)
	assert_ne(horde.get_field(field_id), null)
	horde.despawn([id])
	run(1)
	assert_eq(horde.get_field(field_id), null)
	for count in 5000:
		horde.create_field()
	assert_eq(horde.get_fields().size(), 0)


func test_handles_keep_working_after_a_load():
	var saved = horde.create_field()
	saved.set_goals([at(1.5, 1.5)])
	saved.max_range = 900.0
	var state = horde.save_state()
	saved.set_goals([at(9.5, 1.5)])
	var later = horde.create_field()
	later.set_goals([at(20.5, 1.5)])
	assert_eq(horde.load_state(state), OK)
	assert_eq(horde.get_fields(), [saved])
	assert_eq(saved.get_distance(at(3.5, 1.5)), 64.0)
	assert_eq(later.get_distance(at(23.5, 1.5)), 96.0)

	var other = add(FlowFieldManager.new())
	assert_eq(other.load_state(state), OK)
	var loaded = other.get_field(saved.get_id())
	assert_eq([loaded.get_goals(), loaded.max_range], [saved.get_goals(), 900.0])


func test_congestion_shares_a_horde_between_two_doors_without_swinging():
	horde.fill_cost(Rect2i(32, 0, 1, 64), WALL)
	horde.fill_cost(Rect2i(32, 27, 1, 2), 1)
	horde.fill_cost(Rect2i(32, 38, 1, 2), 1)
	horde.target_position = at(55, 26)
	horde.congestion_cost = 4.0
	var waiting = horde.spawn_around(zombie, at(12, 26), 0, 330, 1000)
	var through = [0, 0]
	var turned_south = {}
	var turned_back = {}
	for quarter_second in 240:
		run(15)
		var positions = horde.get_agent_positions(waiting)
		for index in range(waiting.size() - 1, -1, -1):
			if positions[index].y > 34.5 * 32:
				turned_south[waiting[index]] = true
			elif positions[index].y < 31.5 * 32 and waiting[index] in turned_south:
				turned_back[waiting[index]] = true
			if positions[index].x > 33 * 32:
				through[int(positions[index].y > 33 * 32)] += 1
				waiting.remove_at(index)
	assert_eq(waiting.size(), 0)
	assert_gt(through.min(), 250, str(through))
	assert_lt(turned_back.size(), 80)


func test_wrong_arguments_are_refused_and_change_nothing():
	var field = horde.create_field()
	field.set_goals([at(1, 1)])
	var other = add(FlowFieldManager.new())
	expect_error("set_goals: `positions`", func(): field.set_goals([Vector2(NAN, 0)]))
	expect_error("set_goals: `costs`", func(): field.set_goals([at(2, 2)], [1, 2]))
	expect_error("add_goal: `radius`", func(): field.add_goal(at(2, 2), -1))
	expect_error("add_goal_rect: `size`", func(): field.add_goal_rect(Rect2(0, 0, -1, 1)))
	expect_error("add_goal_node: `node`", func(): field.add_goal_node(null))
	expect_error("max_range", func(): field.max_range = NAN)
	expect_error("update_rate", func(): horde.update_rate = 0)
	expect_error("get_distance: `position`", func(): horde.get_distance(Vector2.INF))
	expect_error("another manager's", func(): other.set_agent_field([], field))
	assert_eq(field.get_goals(), PackedVector2Array([at(1, 1)]))
	horde.free()
	expect_error("freed", func(): field.get_distance(Vector2.ZERO))
