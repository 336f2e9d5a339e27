extends RefCounted
## A rocky level with a horde strewn over it, and usual arguments for any call on its manager.

const AGENTS_A_CELL := 0.2
const NEAR := Vector2(96, 64)

var horde := FlowFieldManager.new()
var field: FlowField
var ids: PackedInt64Array

var _type := HordeAgentType.new()
var _node := Node2D.new()
var _state: PackedByteArray
var _points: PackedVector2Array


func _init(parent: Node, side: int) -> void:
	parent.add_child(horde)
	horde.add_child(_node)
	horde.auto_step = false
	horde.draw_agents = false
	horde.grid_width = side
	horde.grid_height = side
	seed(1)
	for rock in int(side * side / 200.0):
		horde.fill_cost(Rect2i(randi() % side, randi() % side, 3, 3), FlowFieldManager.WALL)
	var level := Rect2(Vector2.ZERO, Vector2.ONE * side * horde.cell_size)
	horde.target_position = level.get_center()
	horde.create_field().add_goal(level.get_center())
	_type.max_health = 100.0
	_type.sprite_frames = SpriteFrames.new()
	_type.sprite_frames.add_frame(&"default", PlaceholderTexture2D.new())
	ids = horde.spawn_in_rect(_type, level, int(side * side * AGENTS_A_CELL))
	_points = horde.get_agent_positions(ids)
	horde.step()
	_state = horde.save_state()


## Undoes all calls. What the first call after a load or a tick builds for the others is built.
func reset() -> void:
	horde.load_state(_state)
	field = horde.create_field()
	field.add_goal(horde.target_position)
	horde.step()
	horde.get_agent_position(ids[0])
	for reader: Object in [horde, field]:
		reader.get(&"flow_field")
	horde.would_block(Rect2i(0, 0, 1, 1), [])


## For the call of this [param turn], which is about [param count] agents if it takes many.
func of(method: Dictionary, turn: int, count: int) -> Array:
	var first := turn * count % (ids.size() - count + 1)
	var at := _points[first]
	var points := _points.slice(first, first + count)
	var amounts := PackedFloat32Array()
	amounts.resize(count)
	amounts.fill(1.0)
	var by_name := {
		id = ids[first],
		count = count,
		cost = 5,
		rect = Rect2(at, NEAR),
		to = at + NEAR,
		radius = 32.0,
		max_radius = 200.0,
		polygon = PackedVector2Array([at, at + NEAR, at + NEAR.orthogonal()]),
		state = _state,
		animation = &"default",
		field = field,
		node = _node,
		type = _type,
		agent_type = _type,
	}
	var by_type := {
		TYPE_INT: 1,
		TYPE_FLOAT: 0.5,
		TYPE_VECTOR2: at,
		TYPE_VECTOR2I: horde.world_to_cell(at),
		TYPE_RECT2I: Rect2i(horde.world_to_cell(at), Vector2i(2, 2)),
		TYPE_COLOR: Color.RED,
		TYPE_RID: RID(),
		TYPE_PACKED_INT64_ARRAY: ids.slice(first, first + count),
		TYPE_PACKED_FLOAT32_ARRAY: amounts,
		TYPE_PACKED_VECTOR2_ARRAY: points,
	}
	var parameters: Array = method.args
	var defaults: Array = method.default_args
	var arguments := []
	for parameter: Dictionary in parameters.slice(0, parameters.size() - defaults.size()):
		var title := str(parameter.name).trim_prefix("r#")
		var fitting := [TYPE_NIL, typeof(by_name.get(title))]
		var is_named: bool = title in by_name and parameter.type in fitting
		arguments.append(by_name[title] if is_named else by_type[parameter.type])
	return arguments
