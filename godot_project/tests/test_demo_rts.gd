extends "res://tests/demo_case.gd"

const BLUE = 1 << 0
const RED = 1 << 1

var selection:
	get:
		return game.get_node("Commander").selection


func before_each():
	await open("rts/rts")


func camp(camp_name):
	return game.get_node("BlueCamps/" + camp_name).get_rect()


func share_within(ids, point, radius):
	var positions = Array(horde.get_agent_positions(ids))
	return (
		positions.filter(func(at): return at.distance_to(point) < radius).size() / float(ids.size())
	)


func test_a_box_selects_only_the_players_troops_in_it():
	var box = Rect2(1500, 1000, 1700, 500)
	assert_gt(horde.query_rect(box, RED).size(), 100)
	await drag(box.end, box.position)
	assert_near(selection.size(), horde.query_rect(box, BLUE).size(), 60)
	assert_eq(horde.filter_agents(selection, RED), [])
	await press(KEY_SPACE)
	assert_eq(selection.size(), 4000)


func test_two_groups_march_to_goals_of_their_own():
	horde.despawn(game.get_node("Red").get_troops())
	horde.despawn(horde.query_rect(Rect2(0, 900, 4608, 760)))
	var goals = {"North": Vector2(1750, 450), "South": Vector2(500, 2100)}
	var groups = {}
	for side in goals:
		await drag(camp(side).position, camp(side).end)
		groups[side] = selection
		await click(goals[side], MOUSE_BUTTON_RIGHT)
	await frames(900)
	for side in goals:
		assert_gt(groups[side].size(), 900)
		assert_gt(share_within(groups[side], goals[side], 520), 0.9, side)


func test_the_armies_meet_at_the_bridge_and_both_lose_troops():
	var fallen = [0, 0]
	var places = []
	horde.agents_died.connect(
		func(ids, positions):
			places.append_array(positions)
			for team in horde.get_agent_teams(ids):
				fallen[team] += 1
	)
	assert_gt(horde.query_rect(Rect2(0, 0, 4608, 2560), RED).size(), 3000)
	assert_true(await until(func(): return fallen.min() >= 20, 900), str(fallen))
	var bridge = Vector2(36, 20) * 64
	assert_true(places.all(func(at): return at.distance_to(bridge) < 600))


func test_troops_break_the_palisade_and_take_the_keep():
	var red = game.get_node("Red")
	var palisade = game.get_node("Palisade")
	horde.despawn(horde.get_agent_ids())
	game.get_node("ReliefTimer").stop()
	red.health = 300
	game.get_node("Blue").muster(game.RELIEF, Rect2(3200, 1000, 400, 560))
	await press(KEY_SPACE)
	await click(red.position, MOUSE_BUTTON_RIGHT)
	await frames(120)
	assert_eq(horde.query_rect(Rect2(3720, 900, 800, 760)), [], "the palisade holds at first")
	assert_true(await until(func(): return get_tree().paused, 2400))
	assert_gt(palisade.get_used_cells_by_id(-1, palisade.RUBBLE).size(), 0)
	assert_eq(menu_title(), "The red keep is yours")
