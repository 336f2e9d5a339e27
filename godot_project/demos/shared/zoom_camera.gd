extends Camera2D
## Zooms with the mouse wheel, and pans with the movement keys if it has a [member pan_speed].

## In pixels of the screen a second.
@export var pan_speed := 0.0
@export var min_zoom := 0.1


func _process(delta: float) -> void:
	var movement := DemoControls.get_movement() * pan_speed
	if movement:
		# The centre stops at the camera's limits, where the position would run on.
		global_position = get_screen_center_position() + movement * delta / zoom


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_UP:
		_zoom_by(1.15)
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_WHEEL_DOWN:
		_zoom_by(1.0 / 1.15)
	elif event is InputEventPanGesture:
		_zoom_by(pow(0.97, event.delta.y))


func _zoom_by(factor: float) -> void:
	zoom = Vector2.ONE * clampf(zoom.x * factor, min_zoom, 1.5)
