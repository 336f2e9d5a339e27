extends TestCase

var horde: FlowFieldManager
var type := HordeAgentType.new()
var deaths := []


func before_each():
	horde = add(FlowFieldManager.new())
	horde.auto_step = false
	horde.agents_died.connect(func(ids, _positions): deaths.append_array(ids))
	type.max_health = 10.0


func run(ticks: int):
	for tick in ticks:
		horde.step()


func node_at(position: Vector2) -> Node2D:
	var node = add(Node2D.new())
	node.position = position
	return node


func test_damage_and_healing_change_health():
	var id = horde.spawn(type, Vector2(100, 100))
	horde.damage([id, id, 0], 3)
	assert_eq(horde.get_agent_health(id), 4.0)
	horde.heal([id], 100)
	horde.damage_each([id], [1.5])
	assert_eq(horde.get_agent_healths([0, id]), PackedFloat32Array([0, 8.5]))
	horde.set_agent_health([id], 25)
	assert_eq(horde.get_agent_health(id), 25.0)
	horde.damage([id], 20, 7, 1.0)
	horde.damage([id], 20, 7, 1.0)
	assert_eq(horde.get_agent_health(id), 5.0)
	assert_eq(horde.claim_hits([id, id], 8, INF), PackedInt64Array([id]))


func test_a_death_is_reported_once_with_its_loot():
	var other = HordeAgentType.new()
	other.team = 3
	horde.spawn(type, Vector2(300, 300))
	var id = horde.spawn(other, Vector2(100, 120))
	horde.set_agent_user_data([id], [-77])
	var heard = []
	horde.agents_died.connect(
		func(ids, positions):
			heard.append([positions[0], horde.get_agent_type(ids[0])])
			heard.append([horde.get_agent_type_indices(ids)[0], horde.get_agent_teams(ids)[0]])
			heard.append([horde.get_agent_user_data(ids)[0], horde.filter_agents(ids, -1, other)])
	)
	horde.damage([id, id], 5)
	horde.kill([id])
	assert_false(horde.is_alive(id))
	assert_eq(deaths, [])
	var heir = horde.spawn(type, Vector2(200, 200))
	run(3)
	assert_eq(deaths, [id])
	assert_eq(heard, [[Vector2(100, 120), other], [1, 3], [-77, PackedInt64Array([id])]])
	assert_eq(horde.get_agent_user_data([id, heir]), PackedInt64Array([0, 0]))


func test_a_death_handler_may_spawn_damage_query_step_and_free_the_manager():
	var first = horde.spawn(type, Vector2(100, 100))
	var second = horde.spawn(type, Vector2(200, 100))
	var spawned = []
	var types = []
	horde.agents_died.connect(
		func(ids, _positions):
			if ids[0] == first:
				spawned.append(horde.spawn(type, Vector2(100, 100)))
				horde.damage(ids, 100)
				horde.damage(horde.query_circle(Vector2(200, 100), 10), 100)
				horde.step()
			elif ids[0] != second:
				horde.queue_free()
	)
	horde.agents_died.connect(func(ids, _positions): types.append(horde.get_agent_type(ids[0])))
	horde.kill([first])
	horde.step()
	assert_eq(deaths, [first, second])
	assert_eq(types, [type, type])
	assert_true(horde.is_alive(spawned[0]))
	assert_false(horde.is_alive(first))
	horde.kill(spawned)
	horde.auto_step = true
	await frames(3)
	assert_false(is_instance_valid(horde))
	assert_eq(deaths, [first, second, spawned[0]])


func test_a_deferred_death_handler_may_free_the_manager_at_once():
	horde.agents_died.connect(func(_ids, _positions): horde.free(), CONNECT_DEFERRED)
	horde.kill([horde.spawn(type, Vector2(100, 100))])
	horde.auto_step = true
	await frames(3)
	assert_false(is_instance_valid(horde))


func test_an_unreported_death_survives_a_load_into_rearranged_types():
	var other = HordeAgentType.new()
	horde.spawn(type, Vector2(300, 300))
	var id = horde.spawn(other, Vector2(100, 100))
	horde.agent_types = [other, type]
	horde.kill([id])
	var hash_before = horde.get_state_hash()
	assert_eq(horde.load_state(horde.save_state()), OK)
	assert_eq(horde.get_state_hash(), hash_before)
	horde.step()
	assert_eq(deaths, [id])
	assert_eq(horde.get_agent_type(id), other)
	assert_eq(horde.get_agent_healths(horde.get_agent_ids()), PackedFloat32Array([10]))


func test_an_arrival_handler_learns_what_was_removed():
	type.despawn_on_arrival = true
	horde.target_position = Vector2(130, 100)
	var id = horde.spawn(type, Vector2(100, 100))
	horde.set_agent_user_data([id], [5])
	var heard = []
	horde.agents_arrived.connect(func(ids): heard.append_array(horde.get_agent_user_data(ids)))
	run(60)
	assert_eq(heard, [5])
	assert_eq(deaths, [])


func test_impulses_go_by_mass():
	type.mass = 2.0
	var ids = horde.spawn_many(type, [Vector2(100, 100), Vector2(200, 100), Vector2(300, 100)])
	horde.apply_impulse([ids[0]], Vector2(0, 100))
	horde.apply_impulses([ids[1]], [Vector2(40, 0)])
	horde.apply_radial_impulse([ids[2]], Vector2(300, 50), -80, 100)
	var expected = PackedVector2Array([Vector2(0, 50), Vector2(20, 0), Vector2(0, -20)])
	assert_eq(horde.get_agent_velocities(ids), expected)


func test_slows_and_stuns_cost_ground():
	var ids = horde.spawn_many(type, [Vector2(100, 100), Vector2(100, 200), Vector2(100, 300)])
	horde.order_velocity(ids, Vector2(100, 0))
	horde.slow([ids[1]], 0.5, 1.0)
	horde.stun([ids[2]], 1.0)
	run(120)
	var ends = horde.get_agent_positions(ids)
	assert_near(ends[0].x - ends[1].x, 50, 4)
	assert_near(ends[0].x - ends[2].x, 100, 4)


func test_agents_attack_the_target_in_batches_at_their_cooldown():
	type.attack_damage = 2.5
	type.attack_cooldown = 0.5
	type.max_speed = 0.0
	horde.target = node_at(Vector2(100, 100))
	var ids = horde.spawn_many(type, [Vector2(81, 100), Vector2(119, 100), Vector2(100, 125)])
	var heard = []
	horde.node_attacked.connect(
		func(node, attackers, damage): heard.append([horde.get_tick(), node, attackers, damage])
	)
	run(40)
	var pair = ids.slice(0, 2)
	assert_eq(heard, [[1, horde.target, pair, 5.0], [31, horde.target, pair, 5.0]])
	horde.target_radius = 14
	horde.step()
	assert_eq(heard[2][2], ids.slice(2))


func test_a_registered_body_is_attacked_by_other_teams_only():
	var base = node_at(Vector2(300, 300))
	horde.register_body(base, 40)
	horde.set_node_team(base, 1)
	horde.target = base
	var ids = horde.spawn_many(type, [Vector2(200, 300), Vector2(400, 300)])
	horde.set_agent_team([ids[1]], 1)
	var attackers = []
	horde.node_attacked.connect(func(_node, batch, _damage): attackers.append_array(batch))
	run(120)
	assert_eq(attackers, [ids[0], ids[0]])


func test_a_handler_may_free_a_node_that_is_yet_to_hear_of_its_attackers():
	var nodes = [node_at(Vector2(100, 100)), node_at(Vector2(300, 100))]
	for node in nodes:
		horde.register_body(node, 10)
		horde.spawn(type, node.position + Vector2(19, 0))
	var heard = []
	horde.node_attacked.connect(
		func(node: Node2D, _ids, _damage):
			heard.append(node)
			nodes[1].free()
	)
	run(2)
	assert_eq(heard, [nodes[0]])


func test_two_teams_fight_with_no_script():
	type.attack_damage = 4.0
	type.attack_cooldown = 0.25
	type.aggro_range = 300.0
	var place = func(index, x): return Vector2(x + index % 5 * 20, 200 + index / 5 * 20)
	var many = horde.spawn_many(type, range(40).map(place.bind(200)))
	var few = horde.spawn_many(type, range(15).map(place.bind(400)))
	horde.set_agent_team(few, 1)
	var sides = {}
	horde.agents_attacked.connect(
		func(ids, victims):
			for index in ids.size():
				sides[[ids[index] in many, victims[index] in many]] = true
	)
	run(900)
	assert_eq(horde.query_circle(Vector2.ZERO, 5000, 1 << 1).size(), 0)
	assert_eq(horde.get_agent_count() + deaths.size(), 55)
	assert_gt(horde.get_agent_count(), 20)
	assert_true(sides.size() == 2 and [true, false] in sides and [false, true] in sides)


func test_the_game_hears_who_is_held_up_by_which_breakable_wall():
	type.attack_damage = 3.0
	horde.fill_cost(Rect2i(10, 0, 1, 64), FlowFieldManager.WALL)
	horde.set_cost(Vector2i(10, 3), 1)
	horde.fill_breakable(Rect2i(10, 3, 1, 1), 20)
	horde.target_position = horde.cell_to_world(Vector2i(12, 3))
	var id = horde.spawn(type, horde.cell_to_world(Vector2i(8, 3)))
	var heard = []
	horde.walls_attacked.connect(
		func(ids, cells: Array[Vector2i], damages):
			heard.append([ids[0], cells[0], damages[0]])
			if heard.size() == 2:
				horde.clear_breakable(Rect2i(cells[0], Vector2i.ONE))
	)
	run(240)
	assert_eq(heard, [[id, Vector2i(10, 3), 3.0], [id, Vector2i(10, 3), 3.0]])
	assert_near(horde.get_agent_position(id), horde.target_position, 1)


func test_bad_arguments_change_nothing():
	var ids = [horde.spawn(type, Vector2(100, 100))]
	var before = horde.get_state_hash()
	expect_error("damage: `amount`", func(): horde.damage(ids, NAN))
	expect_error("damage: `amount`", func(): horde.damage(ids, -1, 1, 1))
	expect_error("damage: `cooldown`", func(): horde.damage(ids, 1, 1, -1))
	expect_error("damage_each: `amounts`", func(): horde.damage_each(ids + ids, [1, -1]))
	expect_error("damage_each: `amounts`", func(): horde.damage_each(ids, []))
	expect_error("heal: `amount`", func(): horde.heal(ids, -1))
	expect_error("set_agent_health: `health`", func(): horde.set_agent_health(ids, INF))
	expect_error("apply_impulse: `impulse`", func(): horde.apply_impulse(ids, Vector2.INF))
	expect_error("apply_impulses: `impulses`", func(): horde.apply_impulses(ids, []))
	expect_error("`strength`", func(): horde.apply_radial_impulse(ids, Vector2.ZERO, NAN))
	expect_error("slow: `strength`", func(): horde.slow(ids, 2, 1))
	expect_error("stun: `duration`", func(): horde.stun(ids, -1))
	expect_error("set_agent_user_data: `values`", func(): horde.set_agent_user_data(ids, []))
	expect_error("set_node_team: `team`", func(): horde.set_node_team(scratch, 32))
	expect_error("target_radius", func(): horde.target_radius = -1)
	assert_eq(horde.get_state_hash(), before)
