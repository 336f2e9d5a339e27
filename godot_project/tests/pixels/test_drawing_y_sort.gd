extends "drawing_case.gd"
## Y-sort, against Sprite2D nodes and tiles under the same parent.


func before_each():
	super()
	for node in [scratch, horde, nodes]:
		node.y_sort_enabled = true


## Agents of three types, one with a material, and trees, in random order and 4 px apart in y.
func plant_scene(origin: Vector2):
	var types := [1, 2, 3].map(func(number): return type_of(picture(number, Vector2i(40, 40))))
	types[2].material = CanvasItemMaterial.new()
	var random := RandomNumberGenerator.new()
	random.seed = 2
	for index in 43:
		var at := origin + Vector2(random.randi_range(130, 190), 15 + index * 17 % 43 * 4)
		if index % 4 == 3:
			sprite(picture(4, Vector2i(30, 50)), at).reparent(scratch)
		else:
			horde.spawn(types[index % 4], at)
			sprite(types[index % 4].texture, at)
	horde.step()


func test_agents_of_all_types_sort_among_themselves_and_against_nodes():
	horde.position = Vector2(-300, 77)
	plant_scene(Vector2.ZERO)
	await assert_like_nodes("drawing_y_sort")


func test_sorting_holds_far_from_the_origin():
	var camera: Camera2D = add(Camera2D.new())
	camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	camera.position = Vector2(50_000, -50_001)
	plant_scene(camera.position)
	await assert_like_nodes()


func test_agents_sort_against_tiles():
	var source := TileSetAtlasSource.new()
	source.texture = flat(Color.BLUE, Vector2i(16, 16))
	source.create_tile(Vector2i.ZERO)
	var layer: TileMapLayer = add(TileMapLayer.new())
	layer.tile_set = TileSet.new()
	layer.y_sort_enabled = true
	layer.set_cell(Vector2i(5, 5), layer.tile_set.add_source(source), Vector2i.ZERO)
	var middle := layer.map_to_local(Vector2i(5, 5))
	var id := horde.spawn(type_of(flat(Color.RED)), middle - Vector2(0, 4))
	assert_pixel(await shot(), middle, Color.BLUE)
	horde.teleport([id], [middle + Vector2(0, 4)])
	assert_pixel(await shot(), middle, Color.RED)


func test_precision_can_be_finer():
	horde.y_sort_precision = 0.5
	sprite(flat(Color.BLUE), Vector2(100, 101)).reparent(scratch)
	var id := horde.spawn(type_of(flat(Color.RED)), Vector2(100, 100.5))
	assert_pixel(await shot(), Vector2i(100, 100), Color.BLUE)
	horde.teleport([id], [Vector2(100, 101.5)])
	assert_pixel(await shot(), Vector2i(100, 100), Color.RED)
