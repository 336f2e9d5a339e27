extends "res://tests/demo_case.gd"


func before_each():
	await open("survivor/sandbox")


func test_the_slider_goes_from_none_to_a_quarter_of_a_million():
	var slider = game.get_node("%Agents")
	await drag(over(slider), over(slider, Vector2(1.2, 0.5)))
	assert_eq(horde.get_agent_count(), 250000)
	await drag(over(slider), over(slider, Vector2(-0.2, 0.5)))
	assert_eq(horde.get_agent_count(), 0)
	await press(KEY_E)
	assert_eq(horde.get_agent_count(), 10000)


func test_a_painted_wall_lengthens_the_way_until_it_is_erased():
	horde.despawn(horde.get_agent_ids())
	var outside = Vector2(900, 0)
	var ends = [Vector2(672, -160), Vector2(672, 160)]
	var direct = horde.get_distance(outside)
	await drag(ends[0], ends[1])
	assert_eq(horde.get_cost(horde.world_to_cell(Vector2(672, 0))), FlowFieldManager.WALL)
	assert_gt(horde.get_distance(outside), direct + 400)
	await drag(ends[0], ends[1], MOUSE_BUTTON_RIGHT)
	assert_near(horde.get_distance(outside), direct, 1)


func test_the_wheel_zooms_and_the_buttons_switch_overlays():
	var camera = get_viewport().get_camera_2d()
	var zoom = camera.zoom.x
	await click(Vector2.ZERO, MOUSE_BUTTON_WHEEL_DOWN)
	assert_lt(camera.zoom.x, zoom)
	for button in ["%Costs", "%Discs", "%Arrows", "%Costs"]:
		await click(over(game.get_node(button)))
	assert_eq(
		horde.debug_overlay, FlowFieldManager.OVERLAY_AGENTS | FlowFieldManager.OVERLAY_ARROWS
	)
