extends TestCase
## The core names and conventions, called from typed GDScript as a game would call them.

const WALL := FlowFieldManager.WALL
const CELL := 32.0

var horde: FlowFieldManager
var type := HordeAgentType.new()


func before_each() -> void:
	horde = add(FlowFieldManager.new())
	horde.auto_step = false


func run(ticks: int) -> void:
	for tick in ticks:
		horde.step()


func centre(x: int, y: int) -> Vector2:
	return horde.cell_to_world(Vector2i(x, y))


func test_defaults() -> void:
	var fresh: FlowFieldManager = add(FlowFieldManager.new())
	assert_eq([WALL, fresh.grid_width, fresh.grid_height, fresh.cell_size], [255, 64, 64, 32.0])
	assert_eq([fresh.grid_origin, fresh.bounded, fresh.update_rate], [Vector2i.ZERO, true, 15.0])
	assert_eq([fresh.tick_rate, fresh.auto_step, fresh.thread_count], [60, true, 0])
	assert_eq([fresh.target, fresh.tile_map_layers, fresh.agent_types], [null, [], []])
	assert_eq(fresh.cost_field.count(1), 64 * 64)
	assert_eq([type.radius, type.max_speed, type.mass, type.max_health], [8.0, 100.0, 1.0, 1.0])
	assert_eq([type.texture, type.sprite_frames, type.collision_layer], [null, null, 0])


func test_cells_begin_at_the_manager_and_arrays_at_the_grid_origin() -> void:
	horde.position = Vector2(1000, -500)
	horde.grid_origin = Vector2i(-3, -2)
	horde.grid_width = 10
	horde.grid_height = 6
	assert_eq(horde.world_to_cell(horde.position), Vector2i.ZERO)
	assert_eq(horde.world_to_cell(horde.position - Vector2(0.1, 0.1)), Vector2i(-1, -1))
	assert_eq(centre(-1, 2), horde.position + Vector2(-16, 80))
	horde.set_cost(Vector2i(-1, 1), 7)
	assert_eq(horde.cost_field.find(7), 2 + 3 * 10)
	var costs: PackedByteArray = horde.cost_field
	costs[1 + 4 * 10] = WALL
	horde.cost_field = costs
	assert_eq(horde.get_cost(Vector2i(-2, 2)), WALL)
	horde.generate_integration_field(Vector2i(-2, -1))
	horde.generate_flow_field()
	assert_eq(horde.target_position, centre(-2, -1))
	assert_eq(horde.integration_field.find(0.0), 1 + 1 * 10)
	assert_eq(horde.integration_field[1 + 4 * 10], INF)
	assert_eq(horde.flow_field.size(), 60)
	assert_near(horde.flow_field[10], Vector2.RIGHT)
	assert_near(horde.get_vector_at(-3, -1), Vector2.RIGHT)
	assert_near(horde.get_flow_vector(centre(-3, -1) + Vector2(9, 9)), Vector2.RIGHT)
	assert_near(horde.sample_smooth_vector(centre(3, -1)), Vector2.LEFT)
	assert_eq(horde.get_flow_vector(centre(-2, 2)), Vector2.ZERO)


func test_resizing_keeps_the_terrain_that_fits() -> void:
	horde.fill_cost(Rect2i(3, 3, 20, 1), 9)
	horde.grid_width = 5
	horde.grid_origin = Vector2i(0, -2)
	horde.grid_width = 100
	assert_eq(horde.cost_field.count(9), 2)
	assert_eq(horde.get_cost(Vector2i(4, 3)), 9)


func test_a_step_costs_its_length_times_the_cell_that_it_leaves() -> void:
	horde.grid_width = 2
	horde.grid_height = 2
	horde.cost_field = PackedByteArray([50, 9, 9, 2])
	horde.generate_integration_field(Vector2i.ZERO)
	assert_eq(horde.integration_field[1], 9.0)
	assert_near(horde.integration_field[3], 2.0 * sqrt(2.0), 0.01)
	assert_near(horde.get_distance(centre(1, 0)), 9.0 * CELL)
	horde.set_cost(Vector2i(1, 0), WALL)
	assert_near(horde.get_distance(centre(1, 1)), 11.0 * CELL, 0.01, "no diagonal past a wall")
	horde.set_cost(Vector2i(0, 1), WALL)
	assert_eq(horde.get_distance(centre(1, 1)), INF)
	assert_eq(horde.get_route(centre(1, 1)), [])


func test_the_edge_is_a_wall_only_if_bounded() -> void:
	horde.fill_cost(Rect2i(5, 0, 1, 64), WALL)
	horde.target_position = centre(8, 1)
	assert_eq(horde.get_distance(centre(2, 1)), INF)
	horde.bounded = false
	var id: int = horde.spawn(type, centre(2, 1))
	run(300)
	assert_near(horde.get_agent_position(id), centre(8, 1), 1.0)


func test_agents_stand_until_their_field_has_a_goal() -> void:
	var ids: PackedInt64Array = horde.spawn_many(type, [centre(5, 5), centre(9, 9)])
	var field: FlowField = horde.create_field()
	horde.set_agent_field([ids[1]], field)
	run(30)
	assert_eq(horde.get_agent_positions(ids), [centre(5, 5), centre(9, 9)])
	horde.target_position = centre(5, 1)
	run(120)
	assert_near(horde.get_agent_position(ids[0]), centre(5, 1), 1.0)
	assert_eq(horde.get_agent_position(ids[1]), centre(9, 9))
	field.set_goals([centre(12, 9), centre(40, 40)])
	horde.update_fields()
	assert_near(field.get_distance(centre(9, 9)), 3.0 * CELL)
	assert_near(field.get_vector_at(9, 9), Vector2.RIGHT)
	assert_near(field.get_flow_vector(centre(9, 9)), Vector2.RIGHT)
	assert_near(field.sample_smooth_vector(centre(9, 9)), Vector2.RIGHT)
	assert_near(field.get_route(centre(9, 9))[-1], centre(12, 9))
	assert_eq(field.integration_field[9 + 9 * 64], 3.0)
	assert_near(field.flow_field[9 + 9 * 64], Vector2.RIGHT)
	run(120)
	assert_near(horde.get_agent_position(ids[1]), centre(12, 9), 1.0)


func test_a_target_node_is_chased_round_imported_walls() -> void:
	var layer: TileMapLayer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(-4, -4, 12, 10)))
	LevelKit.fill(layer, Rect2i(2, -4, 1, 8), LevelKit.Kind.WALL)
	horde = FlowFieldManager.new()
	horde.tile_map_layers = [layer]
	add(horde)
	assert_true(
		Rect2i(horde.grid_origin, Vector2i(horde.grid_width, horde.grid_height)).encloses(
			layer.get_used_rect()
		)
	)
	assert_eq(horde.get_cost(Vector2i(2, 0)), WALL)
	horde.target = add(Node2D.new())
	var id: int = horde.spawn(type, centre(-2, 0))
	horde.target.position = centre(5, 0)
	await frames(300)
	assert_near(horde.get_agent_position(id), centre(5, 0), 20.0)
	LevelKit.fill(layer, Rect2i(2, 0, 1, 1), LevelKit.Kind.FLOOR)
	horde.import_tile_maps()
	assert_near(horde.get_distance(centre(0, 0)), 5.0 * CELL)


func test_would_block_changes_nothing() -> void:
	horde.fill_cost(Rect2i(5, 1, 1, 63), WALL)
	horde.target_position = centre(9, 9)
	var gap := Rect2i(5, 0, 1, 1)
	assert_false(horde.would_block(gap, [centre(20, 20)]))
	assert_true(horde.would_block(gap, [centre(1, 1)]))
	horde.spawn(type, centre(1, 1))
	var before: PackedByteArray = horde.save_state()
	assert_true(horde.would_block(gap, []))
	assert_true(horde.save_state() == before)


func test_an_id_never_comes_to_mean_another_agent() -> void:
	var seen := {0: true}
	var state: PackedByteArray = horde.save_state()
	for wave in 50:
		var id: int = horde.spawn(type, centre(1, 1))
		assert_true(id > 0 and not seen.has(id))
		seen[id] = true
		horde.despawn([id])
		run(wave % 2)
	var living: int = horde.spawn(type, centre(1, 1))
	var dead := PackedInt64Array(seen.keys())
	horde.damage(dead, 9.0)
	horde.apply_impulse(dead, Vector2.ONE)
	horde.set_agent_field(dead, horde.create_field())
	horde.despawn(dead)
	assert_false(Array(dead).any(horde.is_alive))
	assert_eq(horde.get_agent_positions(dead).size(), dead.size())
	assert_eq(horde.get_agent_ids(), [living])
	assert_eq(horde.agent_types, [type])
	assert_eq(horde.load_state(state), OK)
	assert_eq(horde.get_agent_count(), 0)


func test_queries_see_each_change_at_once_also_outside_the_tree() -> void:
	horde = FlowFieldManager.new()
	var ids: PackedInt64Array = horde.spawn_many(
		type, [Vector2(300, 100), Vector2(100, 100), Vector2(200, 100)]
	)
	assert_eq(horde.query_circle(Vector2(100, 117), 10.0), [ids[1]])
	assert_eq(horde.query_circle(Vector2(100, 119), 10.0), [])
	assert_eq(horde.query_rect(Rect2(207, 0, 50, 200)), [ids[2]])
	assert_eq(
		horde.query_segment(Vector2(0, 109), Vector2(400, 109), 2.0), [ids[1], ids[2], ids[0]]
	)
	assert_eq(horde.query_nearest(Vector2(260, 0), 2), [ids[0], ids[2]])
	horde.damage([ids[2]], 1.0)
	assert_eq(horde.query_nearest(Vector2(260, 0), 9), [ids[0], ids[1]])
	horde.target_position = Vector2(100, 400)
	run(60)
	assert_eq(horde.query_circle(Vector2(100, 100), 20.0), [])
	assert_eq(horde.query_circle(horde.get_agent_position(ids[1]), 0.0), [ids[1]])
	add(horde)


func test_an_impulse_is_divided_by_the_mass() -> void:
	var id: int = horde.spawn(type, centre(9, 9))
	type.mass = 4.0
	horde.step()
	horde.apply_impulse([id], Vector2(200, 0))
	assert_near(horde.get_agent_velocities([id])[0], Vector2(50, 0))


func test_living_agents_take_on_an_edit_of_their_type() -> void:
	var id: int = horde.spawn(type, Vector2(100, 100))
	type.radius = 30.0
	horde.step()
	assert_eq(horde.query_circle(Vector2(129, 100), 0.0), [id])


func test_signals_come_once_after_the_tick_and_in_batches() -> void:
	var heard: Array = []
	horde.field_updated.connect(func() -> void: heard.append("field"))
	horde.agents_arrived.connect(func(ids: PackedInt64Array) -> void: heard.append(ids))
	horde.agents_died.connect(
		func(ids: PackedInt64Array, positions: PackedVector2Array) -> void:
			heard.append([ids, positions, horde.spawn(type, centre(30, 30)) > 0])
	)
	var points := PackedVector2Array([centre(1, 1), centre(2, 2), centre(3, 3), centre(4, 4)])
	var ids: PackedInt64Array = horde.spawn_many(type, points)
	horde.damage([ids[0]], 5.0)
	horde.damage([ids[1], ids[0]], 5.0)
	horde.despawn([ids[2]])
	assert_eq(heard, [])
	horde.step()
	assert_eq(heard, [[ids.slice(0, 2), points.slice(0, 2), true]])
	heard.clear()
	horde.target_position = centre(5, 4)
	run(60)
	assert_eq(heard, ["field", PackedInt64Array([ids[3]])])


func test_a_physics_query_leads_back_to_the_agent() -> void:
	type.collision_layer = 4
	var id: int = horde.spawn(type, Vector2(100, 100))
	await frames(2)
	await get_tree().physics_frame
	var ray := PhysicsRayQueryParameters2D.create(Vector2(0, 100), Vector2(200, 100), 4)
	var hit := horde.get_world_2d().direct_space_state.intersect_ray(ray)
	assert_eq(horde.agent_from_rid(hit.rid), id)
	assert_eq(horde.agent_from_rid(RID()), 0)


func test_a_state_knows_types_by_their_place() -> void:
	horde.set_cost(Vector2i(3, 3), WALL)
	horde.target_position = centre(9, 9)
	var id: int = horde.spawn(type, centre(1, 1))
	var other: FlowFieldManager = add(FlowFieldManager.new())
	other.agent_types = [HordeAgentType.new()]
	var error: Error = other.load_state(horde.save_state())
	assert_eq(error, OK)
	assert_eq([other.get_cost(Vector2i(3, 3)), other.target_position], [WALL, centre(9, 9)])
	assert_eq(other.get_agent_type(id), other.agent_types[0])


func test_a_wrong_argument_is_named_once_and_changes_nothing() -> void:
	var ids: PackedInt64Array = horde.spawn_many(type, [centre(1, 1)])
	var field: FlowField = horde.create_field()
	var nan := Vector2(NAN, 0)
	var before: PackedByteArray = horde.save_state()
	for case: Array in [
		["set_cost", "cost", [Vector2i.ONE, 0]],
		["fill_cost", "cost", [Rect2i(0, 0, 2, 2), 256]],
		["fill_cost", "rect", [Rect2i(5, 5, -2, 2), 9]],
		["world_to_cell", "position", [nan]],
		["get_flow_vector", "position", [nan]],
		["sample_smooth_vector", "position", [nan]],
		["get_distance", "position", [nan]],
		["get_route", "from", [nan]],
		["would_block", "from", [Rect2i(1, 1, 1, 1), PackedVector2Array([nan])]],
		["spawn", "type", [null, Vector2.ONE]],
		["spawn", "position", [HordeAgentType.new(), nan]],
		["spawn_many", "positions", [type, PackedVector2Array([Vector2.ONE, nan])]],
		["query_circle", "radius", [Vector2.ONE, -1.0]],
		["query_circle", "center", [nan, 1.0]],
		["query_rect", "rect", [Rect2(0, 0, -1, 1)]],
		["query_segment", "to", [Vector2.ONE, nan, 1.0]],
		["query_nearest", "count", [Vector2.ONE, -1]],
		["damage", "amount", [ids, NAN]],
		["apply_impulse", "impulse", [ids, nan]],
		["load_state", "state", [PackedByteArray([1, 2, 3])]],
	]:
		var errors := await errors_from(horde.callv.bind(case[0], case[2]))
		var pattern := "%s: `*%s*` must be *" % case.slice(0, 2)
		assert_true(errors.size() == 1 and errors[0].match(pattern), "%s %s" % [pattern, errors])
	for case: Array in [
		[horde, "grid_width", 0],
		[horde, "grid_height", -1],
		[horde, "cell_size", NAN],
		[horde, "cost_field", PackedByteArray([1])],
		[horde, "target_position", nan],
		[horde, "update_rate", 0.0],
		[horde, "tick_rate", 0],
		[horde, "thread_count", -1],
		[type, "radius", -1.0],
		[type, "max_speed", NAN],
		[type, "mass", 0.0],
		[type, "max_health", 0.0],
	]:
		var old: Variant = case[0].get(case[1])
		await expect_error(case[1], case[0].set.bind(case[1], case[2]))
		assert_eq(case[0].get(case[1]), old)
	await expect_error("set_goals: `positions`", field.set_goals.bind([nan]))
	assert_true(horde.save_state() == before)
	assert_eq(horde.agent_types, [type])


func test_untyped_scripts_can_assign_plain_arrays_and_typed_ones_typed_dictionaries() -> void:
	var untyped: Variant = horde
	var layer: Node = add(TileMapLayer.new())
	untyped.agent_types = [null, type]
	untyped.tile_map_layers = [layer]
	await expect_error("an array of HordeAgentType", horde.set.bind("agent_types", [layer]))
	await expect_error("an array of TileMapLayer", horde.set.bind("tile_map_layers", [3]))
	assert_eq([horde.agent_types, horde.tile_map_layers], [[null, type], [layer]])
	var costs: Dictionary[int, int] = {1: 7}
	type.cost_overrides = costs
	horde.target_position = centre(0, 0)
	assert_near(horde.get_distance_for(type, centre(1, 0)), 7.0 * CELL)


func test_a_freed_node_in_a_typed_variable_is_refused() -> void:
	var player := CharacterBody2D.new()
	player.free()
	printerr("<expected errors>")
	horde.set_target(player)
	horde.register_body(player, 8.0, 1.0, 1)
	assert_eq(horde.get_crowd_push(player), Vector2.ZERO)
	printerr("</expected errors>")
	var errors := Array(error_log.take())
	assert_eq(errors.map(func(error: String) -> bool: return "freed" in error), [true, true, true])
