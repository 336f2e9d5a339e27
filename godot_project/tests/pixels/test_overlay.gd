extends PixelCase

var horde


## A wall and a swamp lie before the goal. The manager is turned, which the grid is not.
func before_each():
	horde = add(LevelKit.manager([], {grid_width = 36, grid_height = 20, draw_agents = false}))
	horde.transform = Transform2D(0.5, Vector2(2, 2), 0, Vector2(64, 32))
	horde.fill_cost(Rect2i(12, 3, 2, 14), FlowFieldManager.WALL)
	horde.fill_cost(Rect2i(20, 6, 5, 8), 12)
	horde.fill_breakable(Rect2i(12, 9, 2, 2), 60)
	horde.target_position = horde.cell_to_world(Vector2i(30, 10))


func color_of(image, cell):
	return image.get_pixelv(horde.cell_to_world(cell))


func lit_pixels(image, cell):
	var region = image.get_region(
		Rect2i(horde.cell_to_world(cell) - Vector2(16, 16), Vector2(32, 32))
	)
	return 32 * 32 - count_color(region, Color.BLACK)


func test_costs_follow_edits_and_vanish_with_the_manager():
	horde.debug_overlay = FlowFieldManager.OVERLAY_COSTS
	var image = await grab("overlay_costs")
	assert_pixel(image, horde.cell_to_world(Vector2i(12, 3)), Color(0.55, 0.08, 0.08), "wall")
	assert_pixel(image, horde.cell_to_world(Vector2i(12, 9)), Color(0.44, 0.17, 0.55), "breakable")
	assert_pixel(image, horde.cell_to_world(Vector2i(20, 6)), Color(0.37, 0.29, 0.04), "swamp")
	assert_pixel(image, horde.cell_to_world(Vector2i(11, 3)), Color.BLACK, "open")
	horde.set_cost(Vector2i(12, 3), 1)
	assert_eq(color_of(await grab(), Vector2i(12, 3)), Color.BLACK)
	horde.hide()
	assert_eq(lit_pixels(await grab(), Vector2i(12, 4)), 0)
	horde.show()
	assert_eq(lit_pixels(await grab(), Vector2i(12, 4)), 32 * 32)
	scratch.remove_child(horde)
	assert_eq(lit_pixels(await grab(), Vector2i(12, 4)), 0)
	horde.free()


func test_the_heat_map_cools_away_from_the_goal():
	horde.debug_overlay = FlowFieldManager.OVERLAY_DISTANCES
	var image = await grab("overlay_distances")
	var near = color_of(image, Vector2i(30, 10))
	var far = color_of(image, Vector2i(0, 10))
	assert_gt(near.r, near.b)
	assert_gt(far.b, far.r)
	assert_eq(color_of(image, Vector2i(12, 3)), Color.BLACK)


func test_arrows_point_along_the_field_on_open_ground():
	horde.debug_overlay = FlowFieldManager.OVERLAY_ARROWS
	var image = await grab("overlay_arrows")
	assert_eq(lit_pixels(image, Vector2i(12, 3)), 0)
	var middle = Vector2i(horde.cell_to_world(Vector2i(30, 4)))
	var tail = image.get_region(Rect2i(middle - Vector2i(16, 16), Vector2i(32, 16)))
	var head = image.get_region(Rect2i(middle - Vector2i(16, 0), Vector2i(32, 16)))
	assert_gt(count_color(head, Color.WHITE), count_color(tail, Color.WHITE) + 5)


func test_discs_are_drawn_far_from_the_origin():
	horde.bounded = false
	horde.debug_overlay = FlowFieldManager.OVERLAY_AGENTS
	var type = HordeAgentType.new()
	type.radius = 20.0
	horde.spawn(type, Vector2(50100, 100))
	look_at_area(Rect2(50000, 0, 1280, 720))
	await frames(2)
	var image = await grab("overlay_agents")
	assert_gt(count_color(image.get_region(Rect2i(78, 78, 44, 44)), Color.CYAN), 100)
	assert_eq(count_color(image.get_region(Rect2i(88, 88, 24, 24)), Color.CYAN), 0)
