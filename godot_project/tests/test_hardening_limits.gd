extends TestCase
## Each limit can be reached, and what lies past it is refused before any memory is taken.

const HUGE = 1 << 40

var horde: FlowFieldManager
var type := HordeAgentType.new()


func before_each():
	horde = add(FlowFieldManager.new())
	horde.auto_step = false


func points(count):
	var made = PackedVector2Array()
	made.resize(count)
	return made


func test_cells():
	for side in ["grid_width", "grid_height"]:
		horde.set(side, 4096)
		for count in [4097, HUGE]:
			expect_error("from 1 to 4096", horde.set.bind(side, count))
	horde.fill_cost(Rect2i(-(1 << 30), -(1 << 30), (1 << 31) - 1, (1 << 31) - 1), 2)
	assert_eq(horde.cost_field.count(2), 4096 * 4096)


func test_a_level_that_is_too_wide_for_the_grid():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 1, 1)))
	LevelKit.fill(layer, Rect2i(30000, 30000, 1, 1), LevelKit.Kind.WALL)
	horde.tile_map_layers = [layer]
	expect_error("4096", horde.import_tile_maps)
	assert_eq(horde.grid_width, 64)


func test_agents():
	expect_error("2000000", horde.spawn_many.bind(type, points(2000001)))
	expect_error("2000000", horde.spawn_around.bind(type, Vector2.ZERO, 0, 99, HUGE))
	var ids = horde.spawn_many(type, points(2000000))
	expect_error("2000000", horde.spawn.bind(type, Vector2.ZERO))
	horde.despawn([ids[0]])
	assert_true(horde.is_alive(horde.spawn(type, Vector2.ZERO)))


func test_types():
	for index in 4096:
		horde.spawn(HordeAgentType.new(), Vector2.ZERO)
	expect_error("4096", horde.spawn.bind(type, Vector2.ZERO))
	assert_eq([horde.get_agent_count(), horde.agent_types.size()], [4096, 4096])


func test_fields_and_goals():
	var fields = range(4095).map(func(_index): return horde.create_field())
	expect_error("4096", horde.create_field)
	expect_error("4096", fields[0].set_goals.bind(points(4097)))
	fields[0].set_goals(points(4096))
	expect_error("4096", fields[0].add_goal.bind(Vector2.ZERO))
	fields.pop_back()
	assert_ne(horde.create_field(), null)


func test_polygons_and_batches():
	expect_error("4096", horde.stamp_polygon.bind(points(4097)))
	expect_error("max_hits", horde.query_segments.bind(points(4096), points(4096), 1.0, 4097))
	assert_eq(horde.query_nearest(Vector2.ZERO, HUGE), [])


func test_nodes():
	for index in 1024:
		var node = add(Node2D.new())
		horde.register_body(node, 1.0)
		horde.add_physics_focus(node)
	expect_error("1024", horde.register_body.bind(scratch, 1.0))
	expect_error("1024", horde.add_physics_focus.bind(scratch))
