extends SceneTree
## Quits while fields are being rebuilt in the background.


func _initialize():
	var horde = FlowFieldManager.new()
	horde.thread_count = 4
	horde.grid_width = 2048
	horde.grid_height = 2048
	horde.target_position = Vector2(100, 100)
	root.add_child(horde)
	var type = HordeAgentType.new()
	type.collision_layer = 1
	horde.spawn(type, Vector2(65000, 65000))
	var field = horde.create_field()
	horde.set_agent_field([horde.spawn(type, Vector2(65000, 100))], field)
	for tick in 4:
		horde.target_position += Vector2(500, 0)
		field.set_goals([Vector2(100, 65000 - tick * 500)])
		horde.step()
	print("quitting")
	quit()
