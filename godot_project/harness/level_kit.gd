class_name LevelKit
extends RefCounted
## Builds tile sets and layers for the tests and the benchmarks.

enum Kind { FLOOR, WALL, SWAMP, SLOPE, FENCE }

const SWAMP_COST := 9


static func outline(tiles: TileSet) -> PackedVector2Array:
	var half: Array[Vector2] = [Vector2(0.5, -0.5), Vector2(0.5, 0.5)]
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		half = [Vector2(0, -0.5), Vector2(0.5, 0)]
	elif tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON:
		half = [Vector2(0, -0.5), Vector2(0.5, -0.25), Vector2(0.5, 0.25)]
	var points := PackedVector2Array()
	for side: float in [1.0, -1.0]:
		for point in half:
			if tiles.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL:
				point = Vector2(point.y, point.x)
			points.append(point * side * Vector2(tiles.tile_size))
	return points


## A tile set with a tile of each kind up to [param last], at atlas coordinates (kind, 0).
static func tile_set(
	size := Vector2i(32, 32),
	last := Kind.SWAMP,
	shape := TileSet.TILE_SHAPE_SQUARE,
	layout := TileSet.TILE_LAYOUT_STACKED,
	axis := TileSet.TILE_OFFSET_AXIS_HORIZONTAL
) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = size
	tiles.tile_shape = shape
	tiles.tile_layout = layout
	tiles.tile_offset_axis = axis
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "cost")
	tiles.set_custom_data_layer_type(0, TYPE_INT)
	var atlas := TileSetAtlasSource.new()
	var picture := Image.create(size.x * Kind.size(), size.y, false, Image.FORMAT_RGBA8)
	atlas.texture = ImageTexture.create_from_image(picture)
	atlas.texture_region_size = size
	tiles.add_source(atlas, 0)
	for kind in last + 1:
		atlas.create_tile(Vector2i(kind, 0))
	var stretch := Transform2D().scaled(size)
	var polygons := {
		Kind.WALL: outline(tiles),
		Kind.SLOPE: stretch * points([-0.5, -0.5, 0.25, -0.5, -0.5, 0.0]),
		Kind.FENCE: stretch * points([-0.5, -0.5, -0.48, -0.5, -0.48, 0.5, -0.5, 0.5]),
	}
	for kind: Kind in polygons:
		if kind <= last:
			data(tiles, kind).add_collision_polygon(0)
			data(tiles, kind).set_collision_polygon_points(0, 0, polygons[kind])
	data(tiles, Kind.SWAMP).set_custom_data("cost", SWAMP_COST)
	return tiles


static func points(numbers: PackedFloat32Array) -> PackedVector2Array:
	var pairs := PackedVector2Array()
	for index in range(0, numbers.size(), 2):
		pairs.append(Vector2(numbers[index], numbers[index + 1]))
	return pairs


static func data(tiles: TileSet, kind: Kind) -> TileData:
	return (tiles.get_source(0) as TileSetAtlasSource).get_tile_data(Vector2i(kind, 0), 0)


static func layer(tiles: TileSet, area := Rect2i(), kind := Kind.FLOOR) -> TileMapLayer:
	var made := TileMapLayer.new()
	made.tile_set = tiles
	fill(made, area, kind)
	return made


static func fill(on: TileMapLayer, area: Rect2i, kind: Kind, turn := 0) -> void:
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			on.set_cell(Vector2i(x, y), 0, Vector2i(kind, 0), turn)


## A manager that will import these layers when it is ready.
static func manager(layers: Array, properties := {}) -> FlowFieldManager:
	var made := FlowFieldManager.new()
	made.auto_step = false
	made.tile_map_layers.assign(layers)
	for property: StringName in properties:
		made.set(property, properties[property])
	return made
