extends PixelCase
## Plays a demo as a person would: it is the current scene, and gets events through [Input].

var game:
	get:
		return get_tree().current_scene
var horde:
	get:
		return game.get_node("Horde")


func _exit_tree():
	for action in InputMap.get_actions():
		Input.action_release(action)
	# A finished game would pause the tree again before it is unloaded.
	game.set_process(false)
	get_tree().paused = false
	get_tree().unload_current_scene.call_deferred()


func open(scene):
	seed(1)
	get_tree().change_scene_to_file("res://demos/%s.tscn" % scene)
	await get_tree().scene_changed
	await frames(2)


## Lets frames pass until the condition holds, and returns whether it came to.
func until(condition, most_frames):
	for i in most_frames:
		if condition.call():
			return true
		await frames()
	return condition.call()


func send(event):
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func press(code, held_frames = 1):
	for pressed in [true, false]:
		var key = InputEventKey.new()
		key.physical_keycode = code
		key.keycode = code
		key.pressed = pressed
		send(key)
		await frames(held_frames if pressed else 1)


func hover(world_point, button_mask = 0):
	var motion = InputEventMouseMotion.new()
	motion.position = on_screen(world_point)
	motion.button_mask = button_mask
	send(motion)
	await frames()


func drag(from, to, button = MOUSE_BUTTON_LEFT):
	var mask = 1 << (button - 1)
	await hover(from)
	for pressed in [true, false]:
		var event = InputEventMouseButton.new()
		event.position = on_screen(from if pressed else to)
		event.button_index = button
		event.button_mask = mask if pressed else 0
		event.pressed = pressed
		send(event)
		await hover(to, event.button_mask)


func click(world_point, button = MOUSE_BUTTON_LEFT):
	await drag(world_point, world_point, button)


## The world point that a place on a control covers, given as shares of its size.
func over(control, share = Vector2(0.5, 0.5)):
	var point = control.global_position + control.size * share
	return get_viewport().canvas_transform.affine_inverse() * point


func on_screen(world_point):
	return get_viewport().get_final_transform() * get_viewport().canvas_transform * world_point


func hud_text(label):
	return game.get_node("Hud/%" + label).text


## The heading of the menu, or nothing while it is closed.
func menu_title():
	var menu = game.get_node("Hud/Menu")
	return menu.get_node("%Title").text if menu.visible else ""
