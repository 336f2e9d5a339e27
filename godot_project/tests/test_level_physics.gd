extends TestCase
## Walls are where the physics engine has them.

const KIND = LevelKit.Kind
const SHAPES = {
	TileSet.TILE_SHAPE_ISOMETRIC: Vector2i(64, 32),
	TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE: Vector2i(32, 32),
	TileSet.TILE_SHAPE_HEXAGON: Vector2i(56, 64),
}

var random = RandomNumberGenerator.new()


func before_each():
	random.seed = 7


func scattered(tiles, kinds, turned = false):
	var layer = LevelKit.layer(tiles)
	for y in range(-3, 3):
		for x in range(-4, 2):
			var turn = random.randi_range(0, 7) << 12 if turned else 0
			LevelKit.fill(layer, Rect2i(x, y, 1, 1), kinds[random.randi() % kinds.size()], turn)
	return layer


## Every solid point lies in a wall cell, and every wall cell holds something solid.
func assert_matches_physics(horde, note = ""):
	await frames(3)
	var space = scratch.get_world_2d().direct_space_state
	var point = PhysicsPointQueryParameters2D.new()
	var square = PhysicsShapeQueryParameters2D.new()
	square.shape = RectangleShape2D.new()
	square.shape.size = Vector2.ONE * horde.cell_size * 1.05
	var counts = {missed = 0, invented = 0, walls = 0}
	for index in horde.grid_width * horde.grid_height:
		var cell = horde.grid_origin + Vector2i(index % horde.grid_width, index / horde.grid_width)
		var centre = horde.cell_to_world(cell)
		if horde.get_cost(cell) == FlowFieldManager.WALL:
			square.transform.origin = centre
			counts.walls += 1
			counts.invented += int(space.intersect_shape(square, 1).is_empty())
			continue
		for offset in LevelKit.points([0, 0, -1, -1, 1, -1, -1, 1, 1, 1]):
			point.position = centre + offset * horde.cell_size * 0.47
			counts.missed += space.intersect_point(point, 1).size()
	assert_eq([counts.missed, counts.invented], [0, 0], "missed and invented %s" % note)
	assert_gt(counts.walls, 0, note)


func check_layer(layer, note):
	var horde = add(LevelKit.manager([add(layer)]))
	await assert_matches_physics(horde, note)
	horde.free()
	layer.free()


func test_floor_and_walls_on_two_layers_moved_and_scaled():
	var tiles = LevelKit.tile_set(Vector2i(16, 16))
	var holder = add(Node2D.new())
	holder.transform = Transform2D(0, Vector2(2.5, 2.5), 0, Vector2(-713.5, 91.25))
	var ground = LevelKit.layer(tiles, Rect2i(-9, -7, 14, 12))
	var walls = scattered(tiles, [KIND.FLOOR, KIND.WALL])
	holder.add_child(ground)
	holder.add_child(walls)
	var horde = add(LevelKit.manager([ground, walls]))
	assert_eq([horde.grid_origin, horde.grid_width, horde.grid_height], [Vector2i(-9, -7), 14, 12])
	assert_eq([horde.cell_size, horde.global_position], [40.0, holder.position])
	await assert_matches_physics(horde)
	walls.position = Vector2(5, -3)
	walls.scale = Vector2(1.3, 0.8)
	horde.import_tile_maps()
	await assert_matches_physics(horde, "with the layers apart")


func test_every_shape_layout_and_axis():
	for shape in SHAPES:
		for layout in 6:
			for axis in 2:
				var tiles = LevelKit.tile_set(SHAPES[shape], KIND.SWAMP, shape, layout, axis)
				var layer = scattered(tiles, [KIND.FLOOR, KIND.WALL, KIND.WALL])
				await check_layer(layer, str([shape, layout, axis]))


func test_flipped_and_transposed_tiles_with_partial_polygons():
	for size in [Vector2i(32, 32), Vector2i(48, 32), Vector2i(20, 33)]:
		var tiles = LevelKit.tile_set(size, KIND.FENCE)
		var layer = scattered(tiles, [KIND.SLOPE], size.x == size.y)
		LevelKit.fill(layer, Rect2i(2, -3, 1, 6), KIND.FENCE, TileSetAtlasSource.TRANSFORM_FLIP_H)
		await check_layer(layer, str(size))


func test_rotated_and_mirrored_layers():
	for angle in [PI / 2, PI / 4, 0.3, -2.0]:
		var layer = scattered(LevelKit.tile_set(), [KIND.FLOOR, KIND.WALL])
		layer.transform = Transform2D(angle, Vector2(1.5, signf(angle)), 0, Vector2(33, -900))
		await check_layer(layer, str(angle))


func body_with(shape, at, angle = 0.0):
	var body = StaticBody2D.new()
	var holder = CollisionShape2D.new()
	holder.shape = shape
	holder.position = Vector2(3, 2)
	body.add_child(holder)
	body.position = at
	body.rotation = angle
	return body


func test_scene_tiles():
	var crate = body_with(RectangleShape2D.new(), Vector2(1, 0))
	crate.get_child(0).owner = crate
	var scene = PackedScene.new()
	scene.pack(crate)
	crate.free()
	var tiles = LevelKit.tile_set()
	var scenes = TileSetScenesCollectionSource.new()
	tiles.add_source(scenes, 1)
	var layer = LevelKit.layer(tiles, Rect2i(-3, -3, 6, 6))
	var id = scenes.create_scene_tile(scene)
	layer.set_cell(Vector2i(-2, 1), 1, Vector2i.ZERO, id)
	layer.set_cell(Vector2i(1, 1), 1, Vector2i.ZERO, id | TileSetAtlasSource.TRANSFORM_FLIP_H)
	layer.set_cell(Vector2i(1, -2), 1, Vector2i.ZERO, id | TileSetAtlasSource.TRANSFORM_TRANSPOSE)
	await assert_matches_physics(add(LevelKit.manager([add(layer)], {cells_per_tile = 8})))


func test_static_bodies_of_every_shape():
	var shapes = [RectangleShape2D.new(), CircleShape2D.new(), CapsuleShape2D.new()]
	shapes.append_array([ConvexPolygonShape2D.new(), ConcavePolygonShape2D.new()])
	shapes.append(SegmentShape2D.new())
	shapes[3].points = LevelKit.points([0, 0, 25, 4, 9, 20])
	shapes[4].segments = LevelKit.points([0, 0, 25, 4, 25, 4, 9, 20])
	for index in shapes.size():
		add(body_with(shapes[index], Vector2(30 + 40 * index, 40), 0.4 * index))
	add(body_with(WorldBoundaryShape2D.new(), Vector2(0, 200), 0.1))
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		var polygon = CollisionPolygon2D.new()
		polygon.build_mode = mode
		polygon.polygon = LevelKit.points([0, 0, 50, 3, 20, 20, 47, 45, 2, 41])
		polygon.position = Vector2(30 + 90 * mode, 100)
		add(StaticBody2D.new()).add_child(polygon)
	add(body_with(CircleShape2D.new(), Vector2(220, 120))).get_child(0).disabled = true
	var horde = add(LevelKit.manager([], {static_body_mask = 1, cell_size = 4.0}))
	await assert_matches_physics(horde)
	assert_false(horde.has_line_of_sight(Vector2(110, 130), Vector2(130, 130)), "a bare outline")


func test_only_bodies_on_the_chosen_layers_are_walls():
	add(body_with(CircleShape2D.new(), Vector2(45, 45))).collision_layer = 4
	add(body_with(CircleShape2D.new(), Vector2(141, 45))).collision_layer = 3
	var horde = add(LevelKit.manager([], {static_body_mask = 6 & ~2}))
	assert_eq([horde.get_cost(Vector2i(1, 1)), horde.get_cost(Vector2i(4, 1))], [255, 1])
