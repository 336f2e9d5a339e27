extends "res://tests/demo_case.gd"

const ZOMBIE_SKIN = Color("9bd45f")


## Whole scenes are slow to draw in software, so only the frames that are looked at are drawn.
func before_each():
	RenderingServer.render_loop_enabled = false
	tree_exiting.connect(RenderingServer.set_render_loop_enabled.bind(true))


func draw_once(title = ""):
	RenderingServer.render_loop_enabled = true
	var image = await grab(title)
	RenderingServer.render_loop_enabled = false
	return image


func around(image, world_point, radius):
	return image.get_region(Rect2(on_screen(world_point), Vector2.ZERO).grow(radius))


func test_the_survivor_shows_its_horde():
	await open("survivor/survivor")
	var outside_the_courtyard = around(await draw_once("survivor"), Vector2(-900, 300), 80)
	assert_gt(count_color(outside_the_courtyard, ZOMBIE_SKIN), 200)


func test_a_placement_is_green_unless_it_seals_the_path():
	await open("defence/defence")
	var gap = horde.cell_to_world(Vector2i(9, 12))
	await hover(gap)
	var allowed = (await draw_once()).get_pixelv(on_screen(gap + Vector2(0, 20)))
	await click(horde.cell_to_world(Vector2i(9, 11)))
	await hover(gap)
	var refused = (await draw_once("defence")).get_pixelv(on_screen(gap + Vector2(0, 20)))
	assert_gt(allowed.g, allowed.r + 0.2)
	assert_gt(refused.r, refused.g + 0.4)


func test_the_armies_and_the_selection_have_their_colours():
	await open("rts/rts")
	var camp = game.get_node("BlueCamps/North").get_rect()
	var enemy_camp = game.get_node("RedCamps/North").get_rect()
	var image = await draw_once("rts")
	assert_gt(count_color(around(image, camp.get_center(), 60), game.get_node("Blue").color), 100)
	assert_gt(
		count_color(around(image, enemy_camp.get_center(), 60), game.get_node("Red").color), 100
	)
	await press(KEY_SPACE)
	assert_gt(
		count_color(around(await draw_once(), camp.get_center(), 60), RtsCommander.SELECTED), 100
	)
