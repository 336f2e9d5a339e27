extends TestCase


func play(overlay):
	var horde = add(LevelKit.manager([], {debug_overlay = overlay}))
	horde.fill_cost(Rect2i(10, 2, 2, 14), FlowFieldManager.WALL)
	horde.spawn(HordeAgentType.new(), Vector2(200, 200))
	for tick in 30:
		horde.target_position = Vector2(600, 100 + 20 * tick)
		horde.set_cost(Vector2i(8, tick), 5)
		await frames(1)
		horde.step()
	return horde.get_state_hash()


func test_overlays_do_not_change_the_game():
	assert_eq(await play(15), await play(0))
