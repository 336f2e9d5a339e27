extends TestCase

var horde: FlowFieldManager
var id: int


class Meddler:
	extends Node2D
	var on_move: Callable

	func _init():
		set_notify_local_transform(true)

	func _notification(what):
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and on_move:
			on_move.call()


func before_each():
	horde = add(FlowFieldManager.new())
	horde.target_position = Vector2(1000, 100)
	id = horde.spawn(HordeAgentType.new(), Vector2(100, 100))


func test_nodes_and_controls_follow_an_agent_from_any_parent():
	var parent = add(Node2D.new())
	parent.position = Vector2(500, 500)
	var light = Node2D.new()
	parent.add_child(light)
	var bar = add(Control.new())
	horde.attach_node(id, light)
	horde.attach_node(id, bar, Vector2(0, -20))
	assert_eq(light.global_position, Vector2(100, 100))
	await frames(30)
	assert_gt(light.global_position.x, 140)
	assert_near(light.global_position, horde.get_agent_position(id), 4)
	assert_near(bar.global_position, light.global_position + Vector2(0, -20), 0.01)


func test_an_attachment_ends_with_the_agent_the_node_or_a_call():
	var nodes = range(4).map(func(_index): return add(Node2D.new()))
	for index in 4:
		horde.attach_node(id, nodes[index], Vector2.ZERO, index % 2 == 1)
	nodes[2].free()
	horde.detach_node(nodes[3])
	await frames(10)
	assert_eq(nodes[3].position, Vector2(100, 100))
	horde.kill([id])
	var last = nodes[0].position
	horde.spawn(HordeAgentType.new(), Vector2(300, 300))
	await frames(3)
	assert_eq(nodes[0].position, last)
	assert_eq(nodes[0].physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
	assert_false(is_instance_valid(nodes[1]))
	assert_true(is_instance_valid(nodes[3]))


func test_a_moved_node_may_call_and_free_the_manager():
	var meddler = add(Meddler.new())
	horde.attach_node(id, meddler)
	horde.attach_node(id, add(Node2D.new()))
	meddler.on_move = func():
		horde.detach_node(meddler)
		horde.free()
	await frames(3)
	assert_false(is_instance_valid(horde))


func test_bad_arguments_are_named():
	expect_error("attach_node: `node`", func(): horde.attach_node(id, null))
	expect_error("attach_node: `node`", func(): horde.attach_node(id, scratch))
	expect_error("`offset`", func(): horde.attach_node(id, add(Node2D.new()), Vector2.INF))
	expect_error("detach_node: `node`", func(): horde.detach_node(null))
