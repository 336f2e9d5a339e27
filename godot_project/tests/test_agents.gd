extends TestCase

var horde
var zombie


func before_each():
	horde = add(FlowFieldManager.new())
	horde.auto_step = false
	zombie = HordeAgentType.new()


func run(ticks):
	for tick in ticks:
		horde.step()


func test_spawning_lists_the_type_and_gives_ids_in_order():
	var points = PackedVector2Array([Vector2(50, 60), Vector2(300, 20), Vector2(90, 400)])
	var ids = horde.spawn_many(zombie, points)
	var single = horde.spawn(zombie, Vector2(700, 700))
	assert_eq(horde.agent_types, [zombie])
	assert_eq(horde.get_agent_count(), 4)
	assert_eq(horde.get_agent_positions(ids), points)
	assert_eq(horde.get_agent_position(single), Vector2(700, 700))
	assert_eq(horde.get_agent_ids(), ids + PackedInt64Array([single]))
	assert_gt(ids[0], 0)
	assert_eq(horde.get_child_count(true), 0)


func test_a_dead_id_stays_dead_and_is_skipped():
	var old = horde.spawn(zombie, Vector2(50, 50))
	horde.despawn([old, old, 0, -7])
	var fresh = horde.spawn(zombie, Vector2(80, 80))
	assert_false(horde.is_alive(old))
	horde.despawn([old])
	horde.teleport([old], [Vector2(500, 500)])
	horde.order_hold([old])
	assert_eq(
		horde.get_agent_positions([fresh, old]), PackedVector2Array([Vector2(80, 80), Vector2.ZERO])
	)


func test_agents_stand_until_there_is_a_goal_and_then_go_round_a_wall():
	horde.fill_cost(Rect2i(8, 0, 1, 10), FlowFieldManager.WALL)
	var id = horde.spawn(zombie, Vector2(100, 100))
	run(30)
	assert_eq(horde.get_agent_position(id), Vector2(100, 100))
	var arrivals = []
	horde.agents_arrived.connect(func(ids): arrivals.append_array(ids))
	horde.target = add(Node2D.new())
	horde.target.position = Vector2(413, 107)
	run(600)
	assert_near(horde.get_agent_position(id), Vector2(413, 107), 0.01)
	assert_eq(arrivals, [id])


func test_it_works_outside_the_tree():
	var loose = FlowFieldManager.new()
	loose.position = Vector2(-1000, -1000)
	var id = loose.spawn(zombie, Vector2(-900, -900))
	loose.target_position = Vector2(-850, -900)
	for tick in 60:
		loose.step()
	assert_near(loose.get_agent_position(id), Vector2(-850, -900), 0.01)
	loose.free()


func test_wrong_arguments_are_named_and_change_nothing():
	var id = horde.spawn(zombie, Vector2(50, 50))
	var before = horde.save_state()
	var other = HordeAgentType.new()
	expect_error("spawn: `type`", func(): horde.spawn(null, Vector2.ONE))
	expect_error("spawn: `position`", func(): horde.spawn(other, Vector2(NAN, 0)))
	expect_error("at index 1", func(): horde.spawn_many(other, [Vector2.ONE, Vector2.INF]))
	expect_error("`count`", func(): horde.spawn_around(zombie, Vector2.ONE, 0, 9, 1 << 40))
	expect_error("`max_radius`", func(): horde.spawn_around(zombie, Vector2.ONE, 9, 1, 1))
	expect_error("teleport: `positions`", func(): horde.teleport([id], []))
	expect_error("`radius`", func(): horde.order_wander([id], -1))
	expect_error("`scale`", func(): horde.set_agent_speed_scale([id], NAN))
	expect_error("`team`", func(): horde.set_agent_team([id], 32))
	expect_error("`tick_rate`", func(): horde.tick_rate = 0)
	expect_error("`thread_count`", func(): horde.thread_count = -1)
	expect_error("`radius`", func(): zombie.radius = -1.0)
	expect_error("`cost_overrides`", func(): zombie.cost_overrides = {"water": 1})
	assert_eq(zombie.radius, 8.0)
	assert_eq(horde.agent_types, [zombie])
	assert_true(horde.save_state() == before)


func test_an_edit_to_a_type_reaches_living_agents():
	var id = horde.spawn(zombie, Vector2(100, 100))
	horde.target_position = Vector2(2000, 100)
	run(30)
	zombie.max_speed = 250.0
	run(30)
	assert_near(horde.get_agent_velocities([id])[0], Vector2(250, 0), 1.0)


func test_orders_and_speed_scale():
	var ids = horde.spawn_many(zombie, [Vector2(300, 100), Vector2(300, 300), Vector2(300, 500)])
	horde.target_position = Vector2(2000, 500)
	horde.order_idle([ids[0]])
	horde.order_velocity([ids[1]], Vector2(-40, 30))
	horde.set_agent_speed_scale([ids[2]], 0.5)
	run(30)
	var velocities = horde.get_agent_velocities(ids)
	assert_eq(velocities[0], Vector2.ZERO)
	assert_near(velocities[1], Vector2(-40, 30), 0.01)
	assert_near(velocities[2], Vector2(50, 0), 1.0)
	horde.order_follow(ids)
	run(30)
	assert_near(horde.get_agent_velocities(ids)[0].length(), 100.0, 0.1)


func test_a_registered_body_keeps_the_crowd_out_and_feels_it():
	var player = add(Node2D.new())
	player.position = Vector2(600, 600)
	horde.target = player
	horde.register_body(player, 30.0)
	var ids = horde.spawn_in_rect(zombie, Rect2(350, 580, 100, 40), 6)
	run(240)
	for position in horde.get_agent_positions(ids):
		assert_near(position.distance_to(player.position), 45.0, 10.0)
	assert_gt(horde.get_crowd_push(player).x, 1.0)
	player.free()
	run(1)
	assert_eq(horde.get_agent_count(), 6)


func test_spawning_off_screen_is_just_out_of_sight():
	look_at_area(Rect2(400, 600, 1280, 720))
	await frames(2)
	var screen = Rect2(400, 600, 1280, 720)
	var ids = horde.spawn_off_screen(zombie, 300, 20.0, 50.0)
	assert_eq(ids.size(), 300)
	for position in horde.get_agent_positions(ids):
		assert_true(
			screen.grow(70.1).has_point(position) and not screen.grow(19.9).has_point(position)
		)


func test_the_goal_stays_where_the_latest_freed_target_was():
	for place in [Vector2(100, 100), Vector2(900, 500)]:
		horde.target = add(Node2D.new())
		horde.target.position = place
		run(1)
		horde.target.free()
		run(1)
		assert_eq(horde.target_position, place)


func half_walled_image():
	var image = Image.create_empty(20, 20, false, Image.FORMAT_RGB8)
	image.fill_rect(Rect2i(10, 0, 10, 20), Color.WHITE)
	return ImageTexture.create_from_image(image)


func test_a_random_spawn_sees_a_level_that_was_just_named():
	horde.cost_image = half_walled_image()
	var ids = horde.spawn_in_rect(zombie, Rect2(0, 0, 640, 640), 50)
	assert_eq(ids.size(), 50)
	for position in horde.get_agent_positions(ids):
		assert_gt(position.x, 320)


func test_a_script_on_the_manager_sees_the_level_in_its_own_ready():
	var script = GDScript.new()
	script.source_code = (
		"extends FlowFieldManager\nvar seen := 0\n"
		+ "func _ready() -> void: seen = get_cost(Vector2i(3, 3))\n"
	)
	script.reload()
	var scripted = script.new()
	scripted.cost_image = half_walled_image()
	assert_eq(add(scripted).seen, FlowFieldManager.WALL)


func test_an_unregistered_body_is_no_longer_solid():
	var player = add(Node2D.new())
	player.position = Vector2(300, 100)
	horde.target = player
	horde.register_body(player, 30.0)
	var id = horde.spawn(zombie, Vector2(100, 100))
	run(180)
	assert_gt(horde.get_agent_position(id).distance_to(player.position), 37.0)
	assert_gt(horde.get_tick_time(), 0.0)
	assert_true(horde.get_phase_times().has("moving"))
	horde.unregister_body(player)
	run(120)
	assert_near(horde.get_agent_position(id), player.position, 0.01)
