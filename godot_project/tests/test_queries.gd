extends TestCase

var horde: FlowFieldManager
var small := HordeAgentType.new()
var large := HordeAgentType.new()


func before_each():
	horde = add(FlowFieldManager.new())
	horde.auto_step = false
	large.radius = 30.0
	large.max_health = 5.0
	large.team = 2


func ids(list: Array) -> PackedInt64Array:
	return PackedInt64Array(list)


func test_shapes_find_the_discs_that_touch_them():
	var near = horde.spawn(small, Vector2(100, 100))
	var far = horde.spawn(large, Vector2(200, 100))
	for round in 2:
		assert_eq(horde.query_circle(Vector2(120, 100), 12.5), ids([near]))
		assert_eq(horde.query_circle(Vector2(120, 100), 11.5), ids([]))
		assert_eq(horde.query_rect(Rect2(110, 90, 61, 20)), ids([far]))
		assert_eq(horde.query_cone(Vector2(150, 100), Vector2.LEFT, 50, 0.5), ids([near]))
		assert_eq(horde.query_segment(Vector2(300, 100), Vector2(0, 100), 0), ids([far, near]))
		assert_eq(horde.query_nearest(Vector2(149, 100), 5), ids([near, far]))
		assert_eq(horde.query_nearest(Vector2(149, 100), 5, 50), ids([near]))
		horde.step()


func test_filters_choose_teams_and_types():
	var first = horde.spawn(small, Vector2(100, 100))
	var second = horde.spawn(large, Vector2(200, 100))
	var all = FlowFieldManager.ALL_TEAMS
	var at = Vector2(100, 100)
	var typed: Array[HordeAgentType] = [large, small]
	assert_eq(horde.query_circle(at, 500, 1 << 2), ids([second]))
	assert_eq(horde.query_circle(at, 500, ~(1 << 2)), ids([first]))
	assert_eq(horde.query_circle(at, 500, all, large), ids([second]))
	assert_eq(horde.query_circle(at, 500, all, [small]), ids([first]))
	assert_eq(horde.query_circle(at, 500, all, typed), ids([first, second]))
	assert_eq(horde.query_circle(at, 500, all, HordeAgentType.new()), ids([]))
	assert_eq(horde.query_nearest(at, 1, INF, all, large), ids([second]))
	assert_eq(horde.filter_agents([second, 0, first], all, small), ids([first]))


func test_a_volley_gives_each_bullet_its_first_hits():
	var first = horde.spawn(small, Vector2(100, 100))
	var second = horde.spawn(small, Vector2(140, 100))
	var from = [Vector2(0, 100), Vector2(0, 300), Vector2(200, 100)]
	var to = [Vector2(200, 100), Vector2(200, 300), Vector2(140, 100)]
	assert_eq(horde.query_segments(from, to, 2), ids([first, 0, second]))
	assert_eq(horde.query_segments(from, to, 2, 2), ids([first, second, 0, 0, second, 0]))


func test_a_tower_picks_by_priority():
	horde.target_position = horde.cell_to_world(Vector2i(40, 3))
	var last = horde.spawn(small, Vector2(100, 100))
	var strongest = horde.spawn(large, Vector2(200, 100))
	var nearest = horde.spawn(small, Vector2(300, 100))
	var weakest = horde.spawn(small, Vector2(400, 100))
	var first = horde.spawn(small, Vector2(500, 100))
	horde.spawn(small, Vector2(900, 100))
	horde.damage([weakest], 0.5)
	var best = func(priority): return horde.query_best(Vector2(300, 150), 250, priority)
	assert_eq(best.call(FlowFieldManager.PRIORITY_FIRST), first)
	assert_eq(best.call(FlowFieldManager.PRIORITY_LAST), last)
	assert_eq(best.call(FlowFieldManager.PRIORITY_NEAREST), nearest)
	assert_eq(best.call(FlowFieldManager.PRIORITY_STRONGEST), strongest)
	assert_eq(best.call(FlowFieldManager.PRIORITY_WEAKEST), weakest)
	assert_eq(horde.query_best(Vector2(300, 900), 50, FlowFieldManager.PRIORITY_FIRST), 0)
	var distances = horde.get_agent_distances([first, 0, strongest, nearest, first])
	assert_eq(distances[1], INF)
	for row in [[0, 500], [2, 200], [3, 300], [4, 500]]:
		assert_near(distances[row[0]], horde.cell_to_world(Vector2i(40, 3)).x - row[1], 32)


func test_a_query_sees_spawns_moves_and_deaths_of_the_same_frame():
	var moved = horde.spawn(small, Vector2(500, 500))
	var killed = horde.spawn(small, Vector2(100, 100))
	horde.step()
	var spawned = horde.spawn(small, Vector2(110, 100))
	horde.teleport([moved], [Vector2(90, 100)])
	horde.kill([killed])
	assert_eq(horde.query_circle(Vector2(100, 100), 20), ids([spawned, moved]))
	assert_eq(horde.query_circle(Vector2(500, 500), 20), ids([]))


func test_bad_arguments_are_named():
	var at = Vector2.ZERO
	expect_error("query_circle: `radius`", func(): horde.query_circle(at, -1))
	expect_error("query_circle: `center`", func(): horde.query_circle(Vector2(NAN, 0), 1))
	expect_error("query_circle: `teams`", func(): horde.query_circle(at, 1, 1 << 40))
	expect_error("query_circle: `types`", func(): horde.query_circle(at, 1, 1, "zombie"))
	expect_error("query_circle: `types`", func(): horde.query_circle(at, 1, 1, [small, null]))
	expect_error("query_rect: `rect's size`", func(): horde.query_rect(Rect2(0, 0, -1, 1)))
	expect_error("query_cone: `direction`", func(): horde.query_cone(at, at, 1, 1))
	expect_error("query_cone: `angle`", func(): horde.query_cone(at, Vector2.UP, 1, 90))
	expect_error("query_segment: `to`", func(): horde.query_segment(at, Vector2.INF, 1))
	expect_error("query_segments: `to`", func(): horde.query_segments([at], [], 1))
	expect_error("query_segments: `max_hits`", func(): horde.query_segments([at], [at], 1, 0))
	expect_error("query_nearest: `count`", func(): horde.query_nearest(at, -1))
	expect_error("query_best: `priority`", func(): horde.query_best(at, 1, 5))
	var freed = Node.new()
	var holder = [freed]
	freed.free()
	expect_error("query_circle: `types`", func(): horde.query_circle(at, 1, 1, holder))
