extends Node2D
## A small scene, and a script that does anything at all to it. One seed gives one run.

const Values = preload("values.gd")
const Members = preload("members.gd")
const SIGNALS = [
	"cells_uncovered",
	"field_updated",
	"agents_arrived",
	"agents_died",
	"node_attacked",
	"walls_attacked",
	"agents_attacked",
	"spawned",
	"finished",
]
## The engine emits these in the middle of its own work, where a script may not change the tree.
const ENGINE_SIGNALS = ["changed", "item_rect_changed", "visibility_changed", "tree_exiting"]
## How many of each class the scene has.
const CAST = {
	"FlowFieldManager": 2,
	"HordeAgentType": 3,
	"FlowObstacle2D": 2,
	"HordeSpawner2D": 1,
	"Node2D": 2
}
const MOST_AGENTS = 2000
const MOST_NESTING = 3

var values := Values.new()
var calls := 0
var calls_from_handlers := 0
## The members that were called, and the longest that each took, in milliseconds.
var longest := {}
## Prints each call before it is made.
var is_traced := false

var _members: Members
var _nesting := 0
var _is_resting := false
var _engine_is_busy := false


## Calls back whenever it is moved, also by the addon.
class Watcher:
	extends Marker2D

	var _moved: Callable

	func _init(moved):
		_moved = moved
		set_notify_local_transform(true)

	func _notification(what):
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			_moved.call()


func _init(members, run_seed):
	_members = members
	values.random.seed = run_seed
	values.hostility = values.pick([0.02, 0.1, 0.4])


func _ready():
	var picture = ImageTexture.create_from_image(Image.create(24, 20, false, Image.FORMAT_RGBA8))
	var sheet = SpriteFrames.new()
	for animation in ["walk", "attack", "death"]:
		sheet.add_animation(animation)
		sheet.add_frame(animation, picture)
	var layer = LevelKit.layer(LevelKit.tile_set(), Rect2i(-2, -2, 30, 24))
	LevelKit.fill(layer, Rect2i(10, 2, 1, 12), LevelKit.Kind.WALL)
	layer.position = values.point() / 9.0
	var circle = CircleShape2D.new()
	circle.radius = 50.0
	for object in [layer, picture, sheet, circle, RectangleShape2D.new(), CanvasItemMaterial.new()]:
		_enlist(object)
	for object in [Control.new(), ImageTexture.new(), SpriteFrames.new(), Watcher.new(_on_signal)]:
		_enlist(object)
	var area = Area2D.new()
	area.add_child(CollisionShape2D.new())
	area.get_child(0).shape = circle
	area.position = values.point() / 3.0
	area.body_shape_entered.connect(_on_signal.unbind(4))
	add_child(area)
	_recast()


func _exit_tree():
	_is_resting = true
	for object in values.objects:
		if is_instance_valid(object) and object is Node:
			object.queue_free()
		elif is_instance_valid(object) and object is HordeAgentType:
			object.changed.disconnect(_on_signal)


func living(title):
	return values.objects.filter(
		func(object): return is_instance_valid(object) and object.is_class(title)
	)


## From now on nothing is called or spawned.
func rest():
	_is_resting = true
	for spawner in living("HordeSpawner2D"):
		spawner.enabled = false


func act(may_change_tree := true):
	var managers = living("FlowFieldManager")
	if managers.is_empty():
		return _recast() if may_change_tree else null
	var manager = managers[0] if values.chance(0.85) else values.pick(managers)
	var ids = manager.get_agent_ids()
	manager.despawn(ids.slice(MOST_AGENTS))
	values.ids = ids.slice(0, MOST_AGENTS) + values.ids.slice(0, 5)
	values.cell_count = manager.grid_width * manager.grid_height
	if values.chance(0.006) and may_change_tree:
		_change_tree()
	elif values.chance(0.06):
		_use(manager, {"name": "step", "args": [], "default_args": []}, may_change_tree)
	else:
		var others = living(values.pick(Members.CLASSES))
		var object = manager if others.is_empty() or values.chance(0.5) else values.pick(others)
		_use(object, values.pick(_members.of_class[object.get_class()]), may_change_tree)


func _use(object, member, may_free):
	var title = "%s.%s" % [object.get_class(), member.name]
	var arguments = values.arguments(member.get("args", [member]))
	if member.has("args") and values.chance(0.5):
		arguments.resize(arguments.size() - member.default_args.size())
	if is_traced:
		print("  ".repeat(_nesting), title, " ", object.get_instance_id() % 1000, " ", arguments)
	calls += 1
	calls_from_handlers += int(_nesting > 0)
	var start = Time.get_ticks_msec()
	var result = null
	if not member.has("args"):
		object.get(member.name)
		object.set(member.name, arguments[0])
	elif values.chance(0.5) and _members.are_typed(member, arguments):
		var doomed = arguments if may_free and values.chance(values.hostility) else []
		result = _members.call_typed(object, member, arguments, _free_nodes.bind(doomed, object))
	else:
		result = object.callv(member.name, arguments)
	longest[title] = maxi(longest.get(title, 0), Time.get_ticks_msec() - start)
	if member.name == "save_state" and result:
		values.states.append(result)
	elif result is FlowField and not values.objects.has(result):
		values.objects.append(result)


func _free_nodes(arguments, spared):
	for argument in arguments:
		if typeof(argument) != TYPE_OBJECT or not is_instance_valid(argument) or argument == spared:
			continue
		if argument is Node and not (spared is Node and argument.is_ancestor_of(spared)):
			_free(argument)


# Unlike a direct call, this is no script error if the engine has locked the node.
func _free(node):
	if is_traced:
		print("free ", node)
	Callable(node, "free").callv([])


func _change_tree():
	var node = values.pick(living("Node"))
	var change = values.random.randi() % 5
	if is_traced:
		print("tree change ", change, " of ", node)
	match change:
		0:
			_free(node)
		1:
			node.queue_free()
		2, 3:
			if node.get_parent():
				node.get_parent().remove_child(node)
			else:
				_adopt(node)
		4:
			values.objects = values.objects.filter(
				func(object): return not is_instance_valid(object) or not object is FlowField
			)
	_recast()


func _recast():
	for title in CAST:
		for missing in CAST[title] - _count_exactly(title):
			_enlist(ClassDB.instantiate(title))
	for manager in living("FlowFieldManager"):
		if manager.get_tick() == 0 and manager.get_agent_count() == 0:
			_begin_game(manager)


func _count_exactly(title):
	return living(title).filter(func(object): return object.get_class() == title).size()


func _begin_game(manager):
	manager.fill_cost(Rect2i(values.random.randi() % 20, 3, 1, 14), FlowFieldManager.WALL)
	manager.fill_breakable(Rect2i(4, values.random.randi() % 20, 14, 1), 3)
	manager.target = values.pick(living("Node2D"))
	var field = manager.create_field()
	field.add_goal(values.point())
	values.objects.append(field)
	for type in living("HordeAgentType"):
		var ids = manager.spawn_in_rect(type, Rect2(values.point() / 4.0, Vector2(400, 400)), 30)
		manager.set_agent_field(ids.slice(20), field)


func _enlist(object):
	values.objects.append(object)
	if object is FlowFieldManager and values.chance(0.3):
		object.tile_map_layers = living("TileMapLayer")
	if object is HordeAgentType:
		object.team = values.random.randi() % 2
		object.attack_damage = 0.4
		object.collision_layer = values.random.randi() % 2
	if object.get_class() in Members.CLASSES:
		for title in SIGNALS.filter(object.has_signal):
			object.connect(title, _on_own_signal)
		for title in ENGINE_SIGNALS.filter(object.has_signal):
			object.connect(title, _on_signal)
	if object is Node2D and not object is FlowFieldManager and not object is TileMapLayer:
		object.position = values.point()
	if object is Node and values.chance(0.8):
		_adopt(object)


func _adopt(node):
	var parent = values.pick(living("Node2D") + [self])
	var may_hold = parent != node and not node.is_ancestor_of(parent) and values.chance(0.5)
	(parent if may_hold else self).add_child(node)


func _on_own_signal(..._arguments):
	_handle(not _engine_is_busy)


func _on_signal():
	var was_busy = _engine_is_busy
	_engine_is_busy = true
	_handle(false)
	_engine_is_busy = was_busy


func _handle(may_change_tree):
	if _is_resting or _nesting >= MOST_NESTING:
		return
	_nesting += 1
	if may_change_tree and values.chance(0.02):
		_change_tree()
	for i in values.random.randi() % 3:
		act(may_change_tree and _nesting == 1)
	_nesting -= 1
