class_name DefenceBuilder
extends Node2D
## Builds and sells towers, and shows the route that the creeps would take after a click.

const ALLOWED := Color(0.5, 1.0, 0.6)
const REFUSED := Color(1.0, 0.15, 0.15)
const TOO_DEAR := Color(0.6, 0.6, 0.6)

@export var horde: FlowFieldManager
@export var effects: DemoEffects
@export var entrance: Node2D
@export var route: Line2D
@export var preview: Line2D
## The parent of the towers. Those that it starts with are the player's too.
@export var site: Node2D
@export var catalogue: Array[PackedScene]
@export var gold := 150

var towers: Dictionary[Vector2i, DefenceTower] = {}
var _choice: PackedScene
var _ghost: DefenceTower
var _cell := Vector2i(-1, -1)


func _ready() -> void:
	for tower: DefenceTower in site.get_children():
		_enlist(tower)
	choose(1)
	_show_routes()


func _process(_delta: float) -> void:
	# Creeps walk on and off the cell, so the answer changes while the mouse rests.
	_ghost.visible = horde.get_cost(_cell) != FlowFieldManager.WALL
	_ghost.position = horde.cell_to_world(_cell)
	_ghost.modulate = Color(get_verdict(), 0.6)
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if event is not InputEventMouse:
		return
	var cell := horde.world_to_cell(to_global(make_input_local(event).position))
	if cell == _cell and event is InputEventMouseMotion:
		return
	_cell = cell
	if event.button_mask & MOUSE_BUTTON_MASK_RIGHT and cell in towers:
		_sell()
	elif event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		if get_verdict() == ALLOWED:
			_build()
		elif cell in towers and event.is_pressed():
			towers[cell].aims_at_strongest = not towers[cell].aims_at_strongest
	_show_routes()


func _draw() -> void:
	var tower: DefenceTower = towers.get(_cell, _ghost)
	if not tower.visible:
		return
	draw_circle(tower.position, tower.reach, Color(1, 1, 1, 0.07))
	if tower == _ghost:
		var square := Rect2(tower.position, Vector2.ZERO).grow(horde.cell_size / 2.0)
		draw_rect(square, Color(_ghost.modulate, 0.85))
	elif tower.reach > 0.0:
		var aim := "Aims at the " + ("strongest" if tower.aims_at_strongest else "first")
		var at := tower.position + Vector2(-200, -100)
		draw_string(ThemeDB.fallback_font, at, aim, HORIZONTAL_ALIGNMENT_CENTER, 400, 28)


func choose(index: int) -> void:
	if _ghost:
		_ghost.queue_free()
	_choice = catalogue[index]
	_ghost = _choice.instantiate()
	_ghost.process_mode = PROCESS_MODE_DISABLED  # It neither shoots nor blocks.
	add_child(_ghost)


## Whether the chosen tower may stand under the mouse, as the colour that says so.
func get_verdict() -> Color:
	if not _can_wall():
		return REFUSED
	return ALLOWED if gold >= _ghost.price else TOO_DEAR


func _can_wall() -> bool:
	if horde.get_cost(_cell) == FlowFieldManager.WALL:
		return false
	return not horde.would_block(Rect2i(_cell, Vector2i.ONE), [entrance.global_position])


func _build() -> void:
	var tower: DefenceTower = _choice.instantiate()
	tower.position = horde.cell_to_world(_cell)
	gold -= tower.price
	_enlist(tower)
	site.add_child(tower)


func _sell() -> void:
	gold += towers[_cell].price
	towers[_cell].free()
	towers.erase(_cell)


func _enlist(tower: DefenceTower) -> void:
	tower.horde = horde
	tower.effects = effects
	towers[horde.world_to_cell(tower.position)] = tower


func _show_routes() -> void:
	route.points = horde.get_route(entrance.global_position)
	preview.clear_points()
	if _can_wall():
		# The trial wall is gone before the next tick, so no creep meets it.
		var trial := horde.stamp_circle(horde.cell_to_world(_cell), 1.0)
		preview.points = horde.get_route(entrance.global_position)
		horde.lift_stamp(trial)
