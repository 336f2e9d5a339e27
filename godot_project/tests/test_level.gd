extends TestCase

const KIND = LevelKit.Kind
const WALL = FlowFieldManager.WALL


func centre(layer, tile):
	return layer.to_global(layer.map_to_local(tile))


func test_costs_come_from_an_int_or_a_float_layer():
	var tiles = LevelKit.tile_set()
	var layer = add(LevelKit.layer(tiles, Rect2i(0, 0, 3, 1)))
	LevelKit.fill(layer, Rect2i(1, 0, 1, 1), KIND.SWAMP)
	var horde = add(LevelKit.manager([layer], {cost_data_layer = "cost"}))
	assert_eq(horde.cost_field, PackedByteArray([1, 9, 1]))
	tiles.set_custom_data_layer_type(0, TYPE_FLOAT)
	for pair in [[2.6, 3], [-4.0, 1], [NAN, 1], [INF, 255], [1000.0, 255]]:
		LevelKit.data(tiles, KIND.SWAMP).set_custom_data("cost", pair[0])
		horde.import_tile_maps()
		assert_eq(horde.get_cost(Vector2i(1, 0)), pair[1], str(pair))


func test_an_unknown_data_name_is_named_once():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 9, 9), KIND.SWAMP))
	var horde = LevelKit.manager([layer], {cost_data_layer = "price"})
	expect_error('"price"', func(): add(horde))
	assert_eq(horde.grid_width, 9)


func test_only_the_chosen_physics_layers_make_walls():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 1, 1), KIND.WALL))
	var costs = []
	for layers in [1, 2]:
		costs.append(add(LevelKit.manager([layer], {wall_physics_layers = layers})).cost_field[0])
	layer.collision_enabled = false
	costs.append(add(LevelKit.manager([layer])).cost_field[0])
	assert_eq(costs, [WALL, 1, 1])


func test_cells_with_no_tile_are_open_unless_told_otherwise():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 3, 1)))
	layer.erase_cell(Vector2i(1, 0))
	assert_eq(add(LevelKit.manager([layer])).cost_field, PackedByteArray([1, 1, 1]))
	var closed = add(LevelKit.manager([layer], {empty_cells_walkable = false}))
	assert_eq(closed.cost_field, PackedByteArray([1, WALL, 1]))


## Tiles that share a side are linked for an agent of the default size, and no others are.
func test_passages_stay_open_and_nothing_leaks_for_any_tile_shape():
	var random = RandomNumberGenerator.new()
	random.seed = 3
	for case in 4 * 6 * 2 * 2:
		var shape = case % 4
		var size = [Vector2i(48, 32), Vector2i(64, 32), Vector2i(32, 32), Vector2i(56, 64)][shape]
		var tiles = LevelKit.tile_set(size, KIND.SWAMP, shape, case / 4 % 6, case / 24 % 2)
		var has_walls = case < 48
		var layer = add(LevelKit.layer(tiles))
		if has_walls:
			LevelKit.fill(layer, Rect2i(-7, -7, 14, 14), KIND.WALL)
		var open = {}
		for index in 45:
			var tile = Vector2i(random.randi_range(-4, 4), random.randi_range(-4, 4))
			LevelKit.fill(layer, Rect2i(tile, Vector2i.ONE), KIND.FLOOR)
			open[tile] = true
		var horde = add(LevelKit.manager([layer], {empty_cells_walkable = has_walls}))
		var linked = [open.keys()[0]]
		for tile in linked:
			var beside = layer.get_surrounding_cells(tile)
			linked.append_array(
				beside.filter(func(next): return next in open and next not in linked)
			)
		var start = centre(layer, linked[0])
		var type = HordeAgentType.new()
		var is_wrong = func(tile):
			var to = centre(layer, tile)
			var found = [horde.is_reachable(start, to), horde.is_reachable_by(start, to, type)]
			return found != [tile in linked, tile in linked]
		assert_eq(open.keys().filter(is_wrong), [], "case %d" % case)


func test_a_thin_fence_never_leaks():
	for angle in [0.0, 0.1, PI / 4]:
		var layer = add(LevelKit.layer(LevelKit.tile_set(Vector2i(32, 32), KIND.FENCE)))
		LevelKit.fill(layer, Rect2i(0, 0, 6, 6), KIND.FLOOR)
		LevelKit.fill(layer, Rect2i(3, 0, 1, 6), KIND.FENCE)
		layer.rotation = angle
		var horde = add(LevelKit.manager([layer], {empty_cells_walkable = false}))
		var start = centre(layer, Vector2i(3, 3))
		assert_true(horde.is_reachable(start, centre(layer, Vector2i(5, 0))))
		assert_false(horde.is_reachable(start, centre(layer, Vector2i(2, 3))))


func test_a_polygon_drawn_a_pixel_too_large_is_a_clean_wall():
	var tiles = LevelKit.tile_set()
	var sloppy = LevelKit.points([-17, -15.5, 16.5, -17, 15, 16.9, -16.2, 16])
	LevelKit.data(tiles, KIND.WALL).set_collision_polygon_points(0, 0, sloppy)
	var layer = add(LevelKit.layer(tiles, Rect2i(0, 0, 3, 1), KIND.WALL))
	LevelKit.fill(layer, Rect2i(1, 0, 1, 1), KIND.FLOOR)
	assert_eq(add(LevelKit.manager([layer])).cost_field, PackedByteArray([WALL, 1, WALL]))


func test_importing_again_keeps_obstacles_and_towers():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 5, 1)))
	LevelKit.fill(layer, Rect2i(0, 0, 1, 1), KIND.WALL)
	var horde = add(LevelKit.manager([layer]))
	var stamp = horde.stamp_rect(Rect2(64, 0, 32, 32), 30)
	horde.set_cost(Vector2i(3, 0), WALL)
	LevelKit.fill(layer, Rect2i(-1, 0, 2, 1), KIND.FLOOR)
	LevelKit.fill(layer, Rect2i(1, 0, 1, 1), KIND.WALL)
	horde.import_tile_maps()
	assert_eq(horde.get_costs(), PackedByteArray([1, 1, WALL, 30, WALL, 1]))
	horde.lift_stamp(stamp)
	assert_eq(horde.get_cost(Vector2i(2, 0)), 1)


func test_importing_an_unchanged_level_changes_nothing():
	scratch.transform = Transform2D(0.7, Vector2(1.3, 1.3), 0, Vector2(11.1, -5))
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 5, 5)))
	layer.position = Vector2(-33.3, 7.7)
	var horde = add(LevelKit.manager([layer], {target_position = Vector2(16, 16)}))
	horde.step()
	var before = horde.save_state()
	horde.import_tile_maps()
	assert_eq(horde.save_state(), before)


func test_layers_chosen_later_are_imported_before_the_next_tick():
	var horde = add(LevelKit.manager([]))
	horde.tile_map_layers.append(add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 5, 5))))
	horde.step()
	assert_eq(horde.grid_width, 5)


func test_children_stay_put_when_the_grid_aligns():
	var layer = LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 2, 2), KIND.WALL)
	layer.position = Vector2(70, 10)
	var horde = LevelKit.manager([layer])
	horde.add_child(layer)
	add(horde).import_tile_maps()
	assert_eq([horde.global_position, layer.global_position], [Vector2(70, 10), Vector2(70, 10)])


func test_a_level_of_walls_alone_has_room_for_the_target_and_the_spawners():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(5, -3, 1, 7), KIND.WALL))
	var spawner = add(HordeSpawner2D.new())
	spawner.position = Vector2(900, 0)
	var horde = add(LevelKit.manager([layer], {target = add(Node2D.new())}))
	assert_true(horde.is_reachable(spawner.position, Vector2.ZERO))
	assert_false(horde.has_line_of_sight(spawner.position, Vector2.ZERO))


func test_missing_freed_and_broken_layers_do_no_harm():
	var layers = [null, add(TileMapLayer.new()), add(TileMapLayer.new())]
	layers.append(add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 2, 1), KIND.WALL)))
	layers[3].set_cell(Vector2i(9, 9), 5, Vector2i(3, 3))
	var horde = add(LevelKit.manager(layers))
	layers[2].free()
	horde.import_tile_maps()
	horde.step()
	LevelKit.fill(layers[3], Rect2i(5000, 0, 1, 1), KIND.WALL)
	expect_error("at most 4096 cells", horde.import_tile_maps)
	assert_eq(horde.cost_field, PackedByteArray([WALL, WALL]))


func picture(width, shades):
	var image = Image.create_from_data(width, shades.size() / width, false, Image.FORMAT_L8, shades)
	return ImageTexture.create_from_image(image)


func test_a_cost_image_sets_the_grid_or_is_stretched_over_the_tiles():
	var image = picture(4, [255, 0, 205, 255, 255, 255, 255, 245])
	var alone = add(LevelKit.manager([], {cost_image = image}))
	assert_eq(alone.cost_field, PackedByteArray([1, WALL, 50, 1, 1, 1, 1, 10]))
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(-4, 3, 2, 1)))
	var shrunk = add(LevelKit.manager([layer], {cost_image = image}))
	assert_eq(shrunk.cost_field, PackedByteArray([WALL, 50]))


func test_a_sliding_grid_uncovers_the_level():
	var layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 1, 1), KIND.WALL))
	LevelKit.fill(layer, Rect2i(9000, -20, 1, 1), KIND.WALL)
	var horde = add(LevelKit.manager([layer], {follow_target = true, bounded = false}))
	for tile in [Vector2i(9000, -20), Vector2i.ZERO]:
		horde.target_position = centre(layer, tile + Vector2i(5, 5))
		horde.step()
		assert_eq([horde.get_cost(tile), horde.cost_field.count(WALL)], [WALL, 1])


func test_a_horde_walks_round_isometric_walls_with_no_code():
	var tiles = LevelKit.tile_set(
		Vector2i(64, 32), KIND.SWAMP, TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_LAYOUT_DIAMOND_DOWN
	)
	var layer = add(LevelKit.layer(tiles, Rect2i(0, 0, 9, 7)))
	LevelKit.fill(layer, Rect2i(4, 0, 1, 7), KIND.WALL)
	LevelKit.fill(layer, Rect2i(4, 5, 1, 1), KIND.FLOOR)
	var player = add(Node2D.new())
	player.position = centre(layer, Vector2i(7, 1))
	var spawner = add(HordeSpawner2D.new())
	spawner.position = centre(layer, Vector2i(1, 1))
	spawner.max_radius = 20.0
	spawner.total = 10
	spawner.agent_type = HordeAgentType.new()
	var settings = {target = player, auto_step = true, empty_cells_walkable = false}
	var horde = add(LevelKit.manager([layer], settings))
	await frames(720)
	assert_eq(horde.query_circle(player.position, 60.0).size(), 10)
