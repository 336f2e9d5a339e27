extends Node2D
## The survivor's arena with no fighting: set the horde's size, paint walls and see the field.

const WALKER := preload("res://demos/survivor/enemies/walker.tres")
const WALL_TERRAIN := 3
const NO_TERRAIN := -1

var _last_painted := Vector2i.ZERO

@onready var _horde: FlowFieldManager = $Horde
@onready var _walls: TileMapLayer = $Arena/Walls
@onready var _slider: HSlider = %Agents
@onready var _hud: DemoHud = $Hud


func _ready() -> void:
	_hud.show_status("Sandbox")
	_set_agent_count(_slider.value)


func _process(_delta: float) -> void:
	# The O key changes the overlay too.
	%Costs.set_pressed_no_signal(_horde.debug_overlay & FlowFieldManager.OVERLAY_COSTS)
	%Distances.set_pressed_no_signal(_horde.debug_overlay & FlowFieldManager.OVERLAY_DISTANCES)
	%Arrows.set_pressed_no_signal(_horde.debug_overlay & FlowFieldManager.OVERLAY_ARROWS)
	%Discs.set_pressed_no_signal(_horde.debug_overlay & FlowFieldManager.OVERLAY_AGENTS)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"add_agents"):
		_slider.value += 10000
	elif event.is_action_pressed(&"remove_agents"):
		_slider.value -= 10000
	elif event is InputEventMouse:
		var cell := _walls.local_to_map(_walls.make_input_local(event).position)
		var from := cell if event is InputEventMouseButton else _last_painted
		if event.button_mask & MOUSE_BUTTON_MASK_LEFT:
			_paint(from, cell, WALL_TERRAIN)
		elif event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
			_paint(from, cell, NO_TERRAIN)
		_last_painted = cell


func _paint(from: Vector2i, to: Vector2i, terrain: int) -> void:
	var inside := _walls.get_used_rect().grow(-1)
	var stroke := Geometry2D.bresenham_line(from, to).filter(inside.has_point)
	_walls.set_cells_terrain_connect(stroke, 0, terrain, false)
	_horde.import_tile_maps()


func _set_agent_count(count: float) -> void:
	var missing := int(count) - _horde.get_agent_count()
	if missing > 0:
		var arena := _walls.get_used_rect()
		var area := Rect2(arena.position * _horde.cell_size, arena.size * _horde.cell_size)
		_horde.spawn_in_rect(WALKER, area, missing)
	else:
		_horde.despawn(_horde.get_agent_ids().slice(0, -missing))


func _toggle_overlay(is_on: bool, bit: int) -> void:
	_horde.debug_overlay = _horde.debug_overlay | bit if is_on else _horde.debug_overlay & ~bit
