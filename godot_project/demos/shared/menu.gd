class_name DemoMenu
extends Control
## Pauses the game, restarts it and switches between the demos.

@onready var _title: Label = %Title
@onready var _resume: Button = %Resume
@onready var _restart: Button = %Restart


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"menu"):
		if not visible:
			open("Paused", true)
		elif _resume.visible:
			close()
	elif visible and event.is_action_pressed(&"restart"):
		restart()


func open(title: String, can_resume: bool) -> void:
	get_tree().paused = true
	_title.text = title
	_resume.visible = can_resume
	show()
	(_resume if can_resume else _restart).grab_focus()


func close() -> void:
	get_tree().paused = false
	hide()


func restart() -> void:
	play(get_tree().current_scene.scene_file_path)


func play(scene: String) -> void:
	close()
	get_tree().change_scene_to_file(scene)
