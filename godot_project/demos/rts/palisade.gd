extends TileMapLayer
## Tiles that block the way until troops have hacked them down.

const STRENGTH := 500.0
## Routes cross a stake as they would this many cells of open ground.
const ROUTE_COST := 6
const CRACKED := Vector2i(5, 0)
const RUBBLE := Vector2i(6, 0)

@export var horde: FlowFieldManager

var health: Dictionary[Vector2i, float] = {}


func _ready() -> void:
	for cell in get_used_cells():
		health[cell] = STRENGTH
		horde.fill_breakable(Rect2i(cell, Vector2i.ONE), ROUTE_COST)


func _on_horde_walls_attacked(
	_ids: PackedInt64Array, cells: Array[Vector2i], damages: PackedFloat32Array
) -> void:
	for blow in cells.size():
		_hit(cells[blow], damages[blow])


func _hit(cell: Vector2i, damage: float) -> void:
	health[cell] -= damage
	if health[cell] <= 0.0:
		horde.clear_breakable(Rect2i(cell, Vector2i.ONE))
		set_cell(cell, get_cell_source_id(cell), RUBBLE)
	elif health[cell] < STRENGTH / 2.0:
		set_cell(cell, get_cell_source_id(cell), CRACKED)
