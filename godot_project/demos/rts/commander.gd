class_name RtsCommander
extends Node2D
## The player's hand: selects troops with a box, and gives them orders.

const SELECTED := Color(0.75, 1.0, 1.0)

@export var horde: FlowFieldManager
@export var army: RtsArmy
@export var effects: DemoEffects

var selection := PackedInt64Array()
var _box := Rect2()
var _is_dragging := false


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"select_all"):
		_select(army.get_troops())
	elif event.is_action_pressed(&"hold"):
		horde.order_hold(selection)
	elif event is InputEventMouse:
		var mouse: Vector2 = make_input_local(event).position
		_box.end = mouse
		if event is InputEventMouseButton:
			_click(event, mouse)
		queue_redraw()


func _draw() -> void:
	if _is_dragging:
		draw_rect(_box.abs(), Color(SELECTED, 0.15))
		draw_rect(_box.abs(), SELECTED, false, 4.0)


func _click(click: InputEventMouseButton, at: Vector2) -> void:
	if click.button_index == MOUSE_BUTTON_LEFT:
		if click.pressed:
			_box = Rect2(at, Vector2.ZERO)
		elif _is_dragging:
			var boxed := horde.query_rect(_box.abs().grow(8.0), 1 << army.team)
			_select(selection + boxed if click.shift_pressed else boxed)
		_is_dragging = click.pressed
	elif click.button_index == MOUSE_BUTTON_RIGHT and click.pressed and selection:
		army.march(selection, at)
		effects.blast(at, 90.0, SELECTED)


func _select(ids: PackedInt64Array) -> void:
	horde.set_agent_tint(selection, army.color)
	selection = ids
	horde.set_agent_tint(selection, SELECTED)
