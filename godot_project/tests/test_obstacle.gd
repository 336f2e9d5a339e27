extends TestCase

const WALL = FlowFieldManager.WALL

var horde
var door


func before_each():
	horde = add(LevelKit.manager([], {grid_width = 4, grid_height = 1}))
	horde.cost_field = [1, 5, 1, 1]
	door = FlowObstacle2D.new()
	door.shape = RectangleShape2D.new()
	door.position = Vector2(48, 16)
	add(door)


func assert_costs(costs):
	assert_eq(horde.get_costs(), PackedByteArray(costs))


func test_it_follows_its_transform_and_shape_at_once():
	assert_costs([1, WALL, 1, 1])
	assert_eq(horde.get_obstacles_at(Vector2i(1, 0)), [door])
	door.position.x += 32
	assert_costs([1, 5, WALL, 1])
	door.scale.x = 2
	assert_costs([1, WALL, WALL, WALL])
	door.shape.size.x = 16
	assert_costs([1, 5, WALL, 1])
	door.polygon = [Vector2(-35, 0), Vector2(-30, 0), Vector2(-30, 5)]
	assert_costs([WALL, 5, WALL, 1])


func test_it_follows_its_parent():
	var cart = add(Node2D.new())
	door.reparent(cart)
	for place in [2, 3]:
		cart.position.x += 32
		await frames(1)
		assert_eq(horde.get_obstacles_at(Vector2i(place, 0)), [door])


func test_it_lifts_when_disabled_removed_or_freed():
	var switches = [
		func(on): door.enabled = on,
		func(on): scratch.process_mode = PROCESS_MODE_INHERIT if on else PROCESS_MODE_DISABLED,
		func(on): scratch.call("add_child" if on else "remove_child", door),
	]
	for switch in switches:
		switch.call(false)
		assert_costs([1, 5, 1, 1])
		switch.call(true)
		assert_costs([1, WALL, 1, 1])
	door.free()
	assert_costs([1, 5, 1, 1])


func test_its_mode_decides_what_its_cost_does():
	door.cost = 3
	assert_costs([1, 5, 1, 1])
	door.mode = FlowFieldManager.STAMP_REPLACE
	assert_costs([1, 3, 1, 1])
	door.cost = WALL
	door.mode = FlowFieldManager.STAMP_BREAKABLE
	assert_costs([1, 254, 1, 1])
	assert_true(horde.is_breakable(Vector2i(1, 0)))
	expect_error("cost", func(): door.cost = 0)
	expect_error("mode", func(): door.mode = 9)
	expect_error("polygon", func(): door.polygon = [Vector2.INF])


func test_it_affects_every_manager_unless_it_names_one():
	var other = add(FlowFieldManager.new())
	assert_eq(other.get_cost(Vector2i(1, 0)), WALL)
	door.manager = other
	assert_costs([1, 5, 1, 1])
	assert_eq(other.get_cost(Vector2i(1, 0)), WALL)


func test_it_stays_in_the_world_when_the_manager_moves_or_comes_back():
	horde.position.x = -32
	assert_costs([1, 5, WALL, 1])
	scratch.remove_child(horde)
	door.free()
	add(horde)
	assert_costs([1, 5, 1, 1])


func test_a_loaded_state_takes_the_nodes_as_they_are():
	var state = horde.save_state()
	horde.load_state(state)
	assert_eq(horde.save_state(), state)
	door.position.x += 64
	horde.load_state(state)
	assert_costs([1, 5, 1, WALL])


func test_a_duplicate_may_share_its_shape():
	var twin = add(door.duplicate())
	twin.position.x += 64
	assert_costs([1, WALL, 1, WALL])
	door.free()
	twin.shape.size.x = 40
	assert_costs([1, 5, WALL, WALL])
