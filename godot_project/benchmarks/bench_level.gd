extends Benchmark
## Importing a tile layer, against a script that only asks for each cell's data.

var _side := 0


func scattered_layer(tiles: TileSet, kinds: Array[LevelKit.Kind]) -> TileMapLayer:
	var layer := LevelKit.layer(tiles)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for y in _side:
		for x in _side:
			layer.set_cell(Vector2i(x, y), 0, Vector2i(kinds[random.randi() % kinds.size()], 0))
	return layer


## The layer stays out of the tree, where the engine would spend seconds on its physics bodies.
func time_import(title: String, layer: TileMapLayer, target: float) -> void:
	var ask_each_cell := func() -> void:
		for y in _side:
			for x in _side:
				layer.get_cell_tile_data(Vector2i(x, y))
	var import_afresh := func() -> void:
		add(LevelKit.manager([layer], {cost_data_layer = "cost"})).free()
	var row := "import %d², %s" % [_side, title]
	report(row, median_ms(5, import_afresh), median_ms(5, ask_each_cell), target)
	layer.free()


func bench_import() -> void:
	_time_imports(51, 0.0)
	_time_imports(512, 1.0)


func _time_imports(side: int, target: float) -> void:
	_side = side
	var kinds: Array[LevelKit.Kind] = [LevelKit.Kind.FLOOR, LevelKit.Kind.WALL, LevelKit.Kind.SWAMP]
	time_import("square", scattered_layer(LevelKit.tile_set(), kinds), target)
	var diamonds := LevelKit.tile_set(
		Vector2i(64, 32),
		LevelKit.Kind.SWAMP,
		TileSet.TILE_SHAPE_ISOMETRIC,
		TileSet.TILE_LAYOUT_DIAMOND_DOWN
	)
	time_import("isometric", scattered_layer(diamonds, kinds), target)
	var turned := scattered_layer(LevelKit.tile_set(), kinds)
	turned.rotation = 0.3
	time_import("rotated", turned, target)
	kinds.append_array([LevelKit.Kind.SLOPE, LevelKit.Kind.FENCE])
	var detailed := LevelKit.tile_set(Vector2i(32, 32), LevelKit.Kind.FENCE)
	time_import("partial polygons", scattered_layer(detailed, kinds), target)
