extends TestCase

var horde
var small = HordeAgentType.new()
var large = HordeAgentType.new()


func before_each():
	large.radius = 20.0
	horde = add(FlowFieldManager.new())
	horde.auto_step = false
	horde.grid_width = 40
	horde.fill_cost(Rect2i(20, 5, 2, 20), FlowFieldManager.WALL)
	horde.target_position = Vector2(1000, 400)
	horde.spawn_around(small, Vector2(400, 400), 0, 200, 200)
	horde.spawn_around(large, Vector2(400, 400), 220, 300, 10)
	run(horde, 20)


func run(manager, ticks):
	for tick in ticks:
		manager.step()
	return manager.get_state_hash()


func test_a_loaded_game_goes_on_as_the_original_did():
	var state = horde.save_state()
	var expected = run(horde, 90)
	assert_eq(horde.load_state(state), OK)
	assert_ne(horde.get_state_hash(), expected)
	assert_eq(run(horde, 90), expected)

	var other = add(FlowFieldManager.new())
	other.agent_types = horde.agent_types.duplicate()
	assert_eq(other.load_state(state), OK)
	assert_eq(other.grid_width, 40)
	assert_eq(other.target_position, Vector2(1000, 400))
	assert_eq(run(other, 90), expected)


func test_types_go_by_their_place_in_the_list():
	horde.agent_types.reverse()
	horde.agent_types.push_front(null)
	var state = horde.save_state()
	var other = add(FlowFieldManager.new())
	other.agent_types.assign([null, large, small])
	assert_eq(other.load_state(state), OK)
	assert_eq(run(other, 60), run(horde, 60))


func expect_refusal(state, text, code):
	var before = horde.save_state()
	expect_error(text, func(): assert_eq(horde.load_state(state), code))
	assert_true(horde.save_state() == before, "nothing changed")


func test_bad_data_is_refused_and_changes_nothing():
	var state = horde.save_state()
	run(horde, 5)
	expect_refusal(PackedByteArray(), "save_state", ERR_FILE_UNRECOGNIZED)
	expect_refusal(state.slice(0, -1), "cut short", ERR_FILE_CORRUPT)
	var damaged = state.duplicate()
	damaged[5000] ^= 1
	expect_refusal(damaged, "damaged", ERR_FILE_CORRUPT)
	var newer = state.duplicate()
	newer.encode_u32(4, 2)
	expect_refusal(newer, "format 2", ERR_FILE_UNRECOGNIZED)


func test_a_missing_type_is_named():
	var other = add(FlowFieldManager.new())
	other.agent_types.append(small)
	var load_it = func(): assert_eq(other.load_state(horde.save_state()), ERR_INVALID_DATA)
	expect_error("a type at index 1", load_it)
	assert_eq(other.get_agent_count(), 0)


func test_a_manager_elsewhere_moves_to_where_the_state_was_saved():
	var other = add(FlowFieldManager.new())
	other.position = Vector2(-77, 300)
	other.agent_types = horde.agent_types.duplicate()
	assert_eq(other.load_state(horde.save_state()), OK)
	assert_eq(other.position, Vector2.ZERO)
	assert_eq(run(other, 60), run(horde, 60))
