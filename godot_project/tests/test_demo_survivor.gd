extends "res://tests/demo_case.gd"

const WALKER = preload("res://demos/survivor/enemies/walker.tres")

var player:
	get:
		return game.get_node("Player")


func before_each():
	await open("survivor/survivor")


func empty_the_arena():
	game.get_node("Waves").horde_size = 0
	for spawner in game.get_node("Waves").spawners:
		spawner.enabled = false
	horde.despawn(horde.get_agent_ids())


func keep_only_weapon(weapon_name):
	for weapon in get_tree().get_nodes_in_group("weapons"):
		if weapon.name != weapon_name:
			weapon.free()


func test_twenty_thousand_close_in_and_the_weapons_hold_them_off():
	assert_eq(game.scene_file_path, ProjectSettings.get_setting("application/run/main_scene"))
	assert_near(horde.get_agent_count(), 20000, 10)
	var near_at_first = horde.query_circle(player.position, 900).size()
	await frames(360)
	assert_gt(horde.query_circle(player.position, 900).size(), near_at_first)
	assert_gt(game.score, 100)
	assert_gt(game.health, 80)
	assert_near(horde.get_agent_count(), 20000, 200, "the dead are replaced")
	assert_eq(horde.agent_types.size(), 4)
	var timings = RegEx.create_from_string(r"^\d\d,\d{3} agents\n\d+\.\d ms a tick\n\d+ FPS$")
	assert_ne(timings.search(hud_text("Timings")), null, hud_text("Timings"))


func test_keys_and_the_stick_move_the_player_and_walls_stop_it():
	empty_the_arena()
	var keys = {
		Vector2.LEFT: [KEY_A, KEY_LEFT],
		Vector2.RIGHT: [KEY_D, KEY_RIGHT],
		Vector2.UP: [KEY_W, KEY_UP],
		Vector2.DOWN: [KEY_S, KEY_DOWN],
	}
	for way in keys:
		for key in keys[way]:
			var start = player.position
			await press(key, 6)
			assert_near(player.position - start, way * player.SPEED / 10, 5)

	player.position = Vector2(500, -200)
	var tilt = InputEventJoypadMotion.new()
	tilt.axis = JOY_AXIS_LEFT_X
	tilt.axis_value = 1.0
	send(tilt)
	await frames(60)
	assert_near(player.position, Vector2(620, -200), 1, "at the courtyard's wall")
	tilt = tilt.duplicate()
	tilt.axis_value = 0.0
	send(tilt)


func test_keys_add_and_remove_ten_thousand_and_show_the_field():
	await press(KEY_E)
	assert_near(horde.get_agent_count(), 30000, 50)
	await press(KEY_Q)
	await press(KEY_MINUS)
	await frames(10)
	assert_near(horde.get_agent_count(), 10000, 50)
	await press(KEY_O)
	assert_ne(horde.debug_overlay & FlowFieldManager.OVERLAY_ARROWS, 0)
	await press(KEY_O)
	assert_eq(horde.debug_overlay, 0)


func test_each_weapon_kills_by_itself():
	for weapon in ["Blades", "Lance", "Nova", "Meteor"]:
		await open("survivor/survivor")
		empty_the_arena()
		keep_only_weapon(weapon)
		horde.spawn_around(WALKER, player.position, 220, 280, 60)
		assert_true(await until(func(): return game.score >= 3, 600), weapon)


func test_a_wave_enlarges_the_horde():
	game.get_node("Waves/Timer").start(0.1)
	assert_true(await until(func(): return hud_text("Status").begins_with("Wave 2"), 20))
	assert_near(horde.get_agent_count(), 24000, 50)


func test_kills_raise_the_level_and_the_weapons():
	var damage = player.get_node("Lance").damage
	horde.kill(horde.query_nearest(player.position, game.FIRST_LEVEL_SCORE))
	await frames(2)
	assert_eq(game.level, 2)
	assert_gt(player.get_node("Lance").damage, damage)


func test_a_potion_heals():
	empty_the_arena()
	game.health = 50
	game.get_node("PotionTimer").start(0.05)
	assert_true(await until(func(): return game.has_node("Potion"), 120))
	game.get_node("PotionTimer").stop()
	player.position = game.get_node("Potion").position
	assert_true(await until(func(): return game.health > 50, 5))


func test_an_unarmed_player_dies_and_can_restart():
	empty_the_arena()
	keep_only_weapon("")
	game.health = 20
	horde.spawn_around(WALKER, player.position, 50, 120, 60)
	assert_true(await until(func(): return get_tree().paused, 600))
	assert_true(menu_title().begins_with("The horde got you"))
	await press(KEY_ESCAPE)
	assert_true(get_tree().paused, "a lost game cannot be resumed")
	await press(KEY_R, 3)
	assert_false(get_tree().paused)
	assert_eq(game.health, game.MAX_HEALTH)
	assert_near(horde.get_agent_count(), 20000, 10)


func test_the_menu_pauses_and_leads_to_every_demo():
	await press(KEY_ESCAPE)
	var tick = horde.get_tick()
	await frames(3)
	assert_eq(horde.get_tick(), tick)
	await press(KEY_ESCAPE, 3)
	assert_gt(horde.get_tick(), tick)
	for demo in ["Sandbox", "Defence", "Rts", "Survivor"]:
		await press(KEY_ESCAPE)
		await click(over(game.get_node("Hud/Menu").find_child(demo)))
		await frames(2)
		assert_eq(game.name, demo)
		assert_false(get_tree().paused)
