extends "res://tests/demo_case.gd"

const WALKER = preload("res://demos/defence/creeps/walker.tres")
const OGRE = preload("res://demos/defence/creeps/ogre.tres")
## The two cells that the first wall leaves open.
const GAP = [Vector2i(9, 11), Vector2i(9, 12)]

var builder:
	get:
		return game.get_node("Builder")


func before_each():
	await open("defence/defence")


func at(cell):
	return horde.cell_to_world(cell)


func test_the_first_towers_kill_and_earn_gold():
	var gold = builder.gold
	assert_true(await until(func(): return game.kills >= 50, 1200))
	assert_eq(builder.gold, gold + game.kills / game.KILLS_PER_GOLD)


func test_a_tower_gives_the_previewed_route_at_once_and_selling_undoes_it():
	var route = builder.route.points
	var gold = builder.gold
	await hover(at(GAP[0]))
	var previewed = builder.preview.points
	assert_ne(previewed, route)
	assert_eq(horde.get_cost(GAP[0]), 1, "a preview builds nothing")

	await click(at(GAP[0]))
	assert_eq(builder.route.points, previewed)
	assert_eq(builder.gold, gold - builder.towers[GAP[0]].price)
	await click(at(GAP[0]), MOUSE_BUTTON_RIGHT)
	assert_eq(builder.route.points, route)
	assert_eq(builder.gold, gold)


func test_creeps_turn_back_when_their_gap_is_moved():
	await press(KEY_1)
	for tower in builder.towers.values():
		tower.reach = 0
	var creep = horde.spawn(WALKER, at(Vector2i(7, 12)))
	await click(at(Vector2i(9, 6)), MOUSE_BUTTON_RIGHT)
	await drag(at(GAP[0]), at(GAP[1]))
	assert_true(await until(func(): return horde.get_agent_position(creep).x > 9.5 * 64, 600))
	assert_eq(horde.world_to_cell(horde.get_agent_position(creep)), Vector2i(9, 6))


func test_a_tower_that_would_seal_the_path_is_red_and_is_refused():
	await click(at(GAP[0]))
	var gold = builder.gold
	await click(at(GAP[1]))
	assert_eq(builder.get_verdict(), builder.REFUSED)
	assert_false(GAP[1] in builder.towers)
	assert_eq(builder.gold, gold)


func test_neither_the_keep_nor_the_entrance_can_be_built_on():
	for place in ["Keep", "Entrance"]:
		await hover(game.get_node(place).position)
		assert_eq(builder.get_verdict(), builder.REFUSED, place)


func test_a_tower_needs_gold():
	builder.gold = 2
	await click(at(GAP[0]))
	assert_false(GAP[0] in builder.towers)
	await press(KEY_1)
	await click(at(GAP[0]))
	assert_true(GAP[0] in builder.towers)
	assert_eq(builder.gold, 0)


func test_a_click_switches_a_tower_between_first_and_strongest():
	var cell = Vector2i(19, 8)
	var tower = builder.towers[cell]
	tower.set_physics_process(false)
	var ogre = horde.spawn(OGRE, at(Vector2i(17, 7)))
	var walker = horde.spawn(WALKER, at(Vector2i(21, 7)))
	await frames()
	assert_eq(tower.choose_creep(), walker)
	await click(at(cell))
	assert_eq(tower.choose_creep(), ogre)


func test_creeps_that_arrive_cost_lives_until_the_keep_falls():
	var door = at(Vector2i(26, 7))
	horde.spawn(WALKER, door)
	horde.spawn(OGRE, door)
	assert_true(await until(func(): return game.lives == game.MAX_LIVES - 11, 200))
	horde.spawn_around(WALKER, door, 0, 100, 100)
	assert_true(await until(func(): return get_tree().paused, 600))
	assert_eq(menu_title(), "The keep fell in wave 1")


func test_outlasting_the_last_wave_wins():
	for i in game.LAST_WAVE + 1:
		await press(KEY_SPACE)
	assert_eq(game.wave, game.LAST_WAVE)
	for i in 1000:
		horde.kill(horde.get_agent_ids())
		await frames()
	assert_true(menu_title().begins_with("The keep stands"))
