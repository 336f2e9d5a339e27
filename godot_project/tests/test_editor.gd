extends TestCase

const KIND = LevelKit.Kind
const DRIVER = """
extends SceneTree

func _initialize():
	await create_timer(0.1).timeout
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	EditorInterface.open_scene_from_path("res://level.tscn")
	await create_timer(1.0).timeout
	var horde = EditorInterface.get_edited_scene_root().get_node("Horde")
	print("ticks and agents: ", [horde.get_tick(), horde.get_agent_count()])
	EditorInterface.save_scene_as("res://again.tscn", false)
	quit()
"""

var layer
var horde


## Two rooms, with a door of one tile between them.
func before_each():
	layer = add(LevelKit.layer(LevelKit.tile_set(), Rect2i(0, 0, 21, 10)))
	LevelKit.fill(layer, Rect2i(10, 1, 1, 9), KIND.WALL)
	horde = add(LevelKit.manager([layer], {name = "Horde"}))


func assert_warns(text):
	var warnings = horde.get_setup_warnings()
	assert_true(warnings.size() == 1 and text in warnings[0], str(warnings))


func test_a_sound_scene_has_no_warning():
	horde.agent_types.append(HordeAgentType.new())
	assert_eq(horde.get_setup_warnings(), PackedStringArray())


func test_tiles_without_polygons_and_unknown_data_are_pointed_out():
	horde.cost_data_layer = "price"
	assert_warns('"price"')
	horde.cost_data_layer = "cost"
	LevelKit.data(layer.tile_set, KIND.WALL).remove_collision_polygon(0, 0)
	assert_warns("No collision polygons")


func test_a_type_too_wide_for_the_passages_is_named():
	var ogre = HordeAgentType.new()
	ogre.resource_name = "Ogre"
	ogre.radius = 20.0
	horde.agent_types.append(ogre)
	assert_warns('"Ogre", with a radius of 20, needs passages 2 cells wide')
	ogre.flying = true
	assert_eq(horde.get_setup_warnings(), PackedStringArray())


func test_a_spawner_needs_a_target_and_the_grid():
	var spawner = add(HordeSpawner2D.new())
	assert_warns("no `target`")
	horde.target = layer
	spawner.position.x = -500
	assert_warns("outside the grid")


func test_monitors_sum_over_the_managers_while_there_are_any():
	var other = add(FlowFieldManager.new())
	for manager in [horde, other]:
		manager.spawn(HordeAgentType.new(), Vector2(50, 50))
		manager.step()
	assert_eq(Performance.get_custom_monitor("FlowField/agents"), 2.0)
	assert_gt(Performance.get_custom_monitor("FlowField/moving_usec"), 0.0)
	horde.free()
	assert_eq(Performance.get_custom_monitor("FlowField/agents"), 1.0)
	other.free()
	assert_false(Performance.has_custom_monitor("FlowField/agents"))


## What a scene file stores for each node, but for resources.
func stored(scene):
	var state = scene.get_state()
	var all = {}
	for node in state.get_node_count():
		for index in state.get_node_property_count(node):
			var value = state.get_node_property_value(node, index)
			var key = [state.get_node_path(node), state.get_node_property_name(node, index)]
			all[key] = null if value is Resource else value
	return all


func write(path, text):
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func test_the_editor_runs_nothing_and_saves_a_scene_as_it_was():
	horde.free()
	layer.position = Vector2(75, -20)
	horde = LevelKit.manager([layer], {name = "Horde", auto_step = true, target = layer})
	var nodes = [horde, HordeSpawner2D.new(), FlowObstacle2D.new()]
	nodes[1].agent_type = HordeAgentType.new()
	nodes[2].shape = CircleShape2D.new()
	var root = Node2D.new()
	root.name = "Level"
	scratch.remove_child(layer)
	for node in [layer] + nodes:
		root.add_child(node, true)
		node.owner = root
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()

	var temporary = DirAccess.create_temp("flowfield")
	var project = temporary.get_current_dir()
	var addon = ProjectSettings.globalize_path("res://addons/flowfield/")
	var manifest = FileAccess.get_file_as_string(addon + "flowfield.gdextension")
	manifest = manifest.get_slice("[icons]", 0).replace('"bin/', '"%sbin/' % addon)
	write(project + "/flowfield.gdextension", manifest)
	write(project + "/.godot/extension_list.cfg", "res://flowfield.gdextension\n")
	write(project + "/project.godot", "config_version=5\n")
	write(project + "/driver.gd", DRIVER)
	ResourceSaver.save(scene, project + "/level.tscn")
	var output = []
	var arguments = ["--headless", "--editor", "--path", project, "--quit-after", "100000"]
	OS.execute(OS.get_executable_path(), arguments + ["-s", "driver.gd"], output, true)
	assert_true("ticks and agents: [0, 0]" in output[0], output[0])
	assert_false("panic" in output[0], output[0])
	assert_eq(stored(load(project + "/again.tscn")), stored(load(project + "/level.tscn")))
