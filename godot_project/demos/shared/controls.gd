class_name DemoControls
## The demos' input actions. They are made in code, so that the folder works in any project.

const KEYS := {
	&"move_left": [KEY_A, KEY_LEFT],
	&"move_right": [KEY_D, KEY_RIGHT],
	&"move_up": [KEY_W, KEY_UP],
	&"move_down": [KEY_S, KEY_DOWN],
	&"add_agents": [KEY_E, KEY_EQUAL, KEY_KP_ADD],
	&"remove_agents": [KEY_Q, KEY_MINUS, KEY_KP_SUBTRACT],
	&"next_wave": [KEY_SPACE],
	&"select_all": [KEY_SPACE],
	&"hold": [KEY_H],
	&"overlay": [KEY_O],
	&"restart": [KEY_R],
	&"menu": [KEY_ESCAPE],
}
const BUTTONS := {
	&"move_left": JOY_BUTTON_DPAD_LEFT,
	&"move_right": JOY_BUTTON_DPAD_RIGHT,
	&"move_up": JOY_BUTTON_DPAD_UP,
	&"move_down": JOY_BUTTON_DPAD_DOWN,
	&"add_agents": JOY_BUTTON_RIGHT_SHOULDER,
	&"remove_agents": JOY_BUTTON_LEFT_SHOULDER,
	&"overlay": JOY_BUTTON_Y,
	&"menu": JOY_BUTTON_START,
	&"ui_accept": JOY_BUTTON_A,
}
const STICK := {
	&"move_left": [JOY_AXIS_LEFT_X, -1.0],
	&"move_right": [JOY_AXIS_LEFT_X, 1.0],
	&"move_up": [JOY_AXIS_LEFT_Y, -1.0],
	&"move_down": [JOY_AXIS_LEFT_Y, 1.0],
}


static func register() -> void:
	for action: StringName in KEYS:
		for code: Key in KEYS[action]:
			var key := InputEventKey.new()
			key.physical_keycode = code
			_bind(action, key)
	for action: StringName in BUTTONS:
		var button := InputEventJoypadButton.new()
		button.button_index = BUTTONS[action]
		_bind(action, button)
	for action: StringName in STICK:
		var tilt := InputEventJoypadMotion.new()
		tilt.axis = STICK[action][0]
		tilt.axis_value = STICK[action][1]
		_bind(action, tilt)


static func get_movement() -> Vector2:
	return Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")


static func _bind(action: StringName, event: InputEvent) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action)
	event.device = -1  # Any device.
	InputMap.action_add_event(action, event)
