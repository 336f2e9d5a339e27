extends TestCase

const WALL = FlowFieldManager.WALL
const GAP = Rect2i(5, 4, 1, 1)
const START = Vector2(48, 48)

var horde


## A wall down column 5, with a gap in row 4, and the goal to its right.
func before_each():
	horde = add(LevelKit.manager([], {grid_width = 12, grid_height = 12}))
	horde.fill_cost(Rect2i(5, 0, 1, 12), WALL)
	horde.fill_cost(GAP, 1)
	horde.target_position = Vector2(320, 320)


func type_with(properties):
	var type = HordeAgentType.new()
	for property in properties:
		type.set(property, properties[property])
	return type


func test_a_tower_in_the_last_gap_would_block():
	var before = horde.save_state()
	assert_true(horde.would_block(GAP, [START]))
	assert_false(horde.would_block(GAP, [Vector2(300, 20)]))
	assert_false(horde.would_block(Rect2i(3, 3, 1, 3), [START]))
	assert_true(horde.would_block(Rect2i(1, 1, 1, 1), [START]), "on the point")
	assert_true(horde.would_block(Rect2i(10, 10, 1, 1), [START]), "on the goal")
	assert_eq(horde.save_state(), before)


func test_shutting_in_one_living_agent_would_block():
	var id = horde.spawn(HordeAgentType.new(), START)
	assert_true(horde.would_block(GAP, []))
	horde.despawn([id])
	horde.spawn(type_with({flying = true}), START)
	assert_false(horde.would_block(GAP, []))


func test_what_is_cut_off_already_does_not_count():
	horde.fill_cost(GAP, WALL)
	horde.spawn(HordeAgentType.new(), START)
	assert_false(horde.would_block(Rect2i(0, 0, 3, 3), [START]))


func test_narrowing_a_gap_would_block_only_the_big():
	var boss = type_with({radius = 30.0})
	horde.fill_cost(Rect2i(5, 5, 1, 1), 1)
	assert_false(horde.would_block(GAP, [START]))
	assert_true(horde.would_block_type(GAP, [START], boss))
	horde.spawn(boss, START)
	assert_true(horde.would_block(GAP, []))


func test_each_agent_is_judged_by_its_own_field():
	var id = horde.spawn(HordeAgentType.new(), START)
	var field = horde.create_field()
	horde.set_agent_field([id], field)
	field.set_goals([Vector2(48, 300)])
	assert_false(horde.would_block(GAP, []))
	assert_true(horde.would_block(Rect2i(0, 6, 5, 1), []))


func test_would_block_agrees_with_the_field():
	var random = RandomNumberGenerator.new()
	random.seed = 5
	var verdicts = {true: 0, false: 0}
	for attempt in 400:
		if attempt % 40 == 0:
			horde.fill_cost(Rect2i(0, 0, 12, 12), 1)
			horde.bounded = attempt % 80 == 0
		var cells = Rect2i(random.randi() % 12, random.randi() % 12, 1, 1)
		cells = cells.grow_side(random.randi() % 4, 3)
		if cells.has_point(horde.world_to_cell(horde.target_position)):
			continue
		var before = horde.cost_field
		var foretold = horde.would_block(cells, [START])
		horde.fill_cost(cells, WALL)
		assert_eq(foretold, is_inf(horde.get_distance(START)), str(cells))
		verdicts[foretold] += 1
		if foretold:
			horde.cost_field = before
	assert_gt(verdicts.values().min(), 20)


func test_a_goal_inside_a_building_can_be_cut_off():
	horde.fill_cost(Rect2i(9, 9, 3, 3), WALL)
	assert_true(horde.would_block(GAP, [START]))
	assert_false(horde.would_block(Rect2i(8, 10, 1, 1), [START]))


func test_a_breakable_wall_stops_sight_but_not_routes():
	var through = [Vector2(48, 144), Vector2(300, 144)]
	assert_true(horde.has_line_of_sight(through[0], through[1]))
	horde.fill_breakable(GAP, 40)
	assert_eq([horde.get_cost(GAP.position), horde.is_breakable(GAP.position)], [40, true])
	assert_false(horde.has_line_of_sight(through[0], through[1]))
	assert_true(horde.is_reachable(through[0], through[1]))
	horde.clear_breakable(GAP)
	assert_eq([horde.get_cost(GAP.position), horde.is_breakable(GAP.position)], [1, false])


func test_overlapping_stamps_lift_in_any_order():
	var before = horde.get_costs()
	var ids = [
		horde.stamp_circle(Vector2(160, 160), 70.0, 20),
		horde.stamp_rect(Rect2(96, 96, 64, 64)),
		horde.stamp_polygon([Vector2(0, 0), Vector2(300, 100), Vector2(100, 300)], 9),
	]
	assert_eq(horde.get_stamps_at(Vector2i(4, 4)), PackedInt64Array(ids))
	assert_eq(horde.cost_field, before)
	var costs = []
	for place in [1, 0, 2]:
		costs.append(horde.get_cost(Vector2i(4, 4)))
		assert_true(horde.lift_stamp(ids[place]))
	assert_eq(costs, [WALL, 20, 9])
	assert_eq(horde.get_costs(), before)
	assert_false(horde.lift_stamp(ids[0]))


func test_a_bridge_opens_a_wall_and_survives_a_save():
	var bridge = horde.stamp_rect(Rect2(160, 0, 32, 32), 2, FlowFieldManager.STAMP_REPLACE)
	var other = add(FlowFieldManager.new())
	assert_eq(other.load_state(horde.save_state()), OK)
	assert_eq(other.get_cost(Vector2i(5, 0)), 2)
	assert_true(other.lift_stamp(bridge))
	assert_eq(other.get_cost(Vector2i(5, 0)), WALL)


func test_resizing_keeps_what_fits():
	horde.grid_origin = Vector2i(4, 3)
	horde.grid_width = 2
	horde.grid_height = 2
	assert_eq(horde.cost_field, PackedByteArray([1, WALL, 1, 1]))


func test_a_sliding_grid_asks_once_for_each_new_cell():
	horde.follow_target = true
	horde.bounded = false
	var asked = [0]
	var paint = func(cells):
		asked[0] += cells.get_area()
		horde.fill_cost(cells, 7)
	horde.cells_uncovered.connect(paint)
	for pair in [[Vector2i(6, 6), 144], [Vector2i(7, 6), 0], [Vector2i(9, 2), 144 - 9 * 8]]:
		asked[0] = 0
		horde.target_position = horde.cell_to_world(pair[0])
		horde.step()
		assert_eq([asked[0], horde.cost_field.count(7)], [pair[1], 144])
	assert_eq(horde.grid_origin, Vector2i(3, -4))


func test_wrong_arguments_are_refused():
	var before = horde.save_state()
	expect_error("radius", func(): horde.stamp_circle(START, -1.0))
	expect_error("cost", func(): horde.stamp_circle(START, 1.0, 0))
	expect_error("mode", func(): horde.stamp_circle(START, 1.0, 5, 3))
	expect_error("rect", func(): horde.stamp_rect(Rect2(0, 0, -5, 5)))
	expect_error("polygon", func(): horde.stamp_polygon([START]))
	expect_error("polygon", func(): horde.stamp_polygon([START, Vector2(NAN, 0)]))
	expect_error("cost", func(): horde.fill_breakable(GAP, WALL))
	expect_error("cells", func(): horde.would_block(Rect2i(0, 0, -1, 1), []))
	expect_error("from", func(): horde.would_block(GAP, [Vector2.INF]))
	expect_error("type", func(): horde.is_reachable_by(START, START, null))
	expect_error("to", func(): horde.has_line_of_sight(START, Vector2.INF))
	expect_error("cells_per_tile", func(): horde.cells_per_tile = 17)
	assert_eq(horde.save_state(), before)
