extends TestCase

const THREADED_PHYSICS = true
const LAYER = 4

var horde: FlowFieldManager
var type := HordeAgentType.new()
var entered := []
var exits := []


func before_each():
	horde = add(FlowFieldManager.new())
	type.collision_layer = LAYER


func circle(radius: float) -> CircleShape2D:
	var shape = CircleShape2D.new()
	shape.radius = radius
	return shape


func with_shape(node: CollisionObject2D, at: Vector2, radius: float):
	var collider = CollisionShape2D.new()
	collider.shape = circle(radius)
	node.add_child(collider)
	node.position = at
	node.collision_mask = LAYER
	return add(node)


func weapon(at: Vector2, radius: float, monitorable := true) -> Area2D:
	var area = Area2D.new()
	area.monitorable = monitorable
	area.body_shape_entered.connect(
		func(rid, _b, _s, _l): entered.append(horde.agent_from_rid(rid))
	)
	area.body_shape_exited.connect(func(rid, _b, _s, _l): exits.append(horde.agent_from_rid(rid)))
	return with_shape(area, at, radius)


## The agents at a point, or 0 for a body that is no agent's. Call it in a physics frame.
func bodies_at(at: Vector2, mask := LAYER) -> Array:
	var query = PhysicsPointQueryParameters2D.new()
	query.position = at
	query.collision_mask = mask
	var hits = scratch.get_world_2d().direct_space_state.intersect_point(query)
	return hits.map(func(hit): return horde.agent_from_rid(hit.rid) if horde else 0)


func physics_frames(count := 2):
	for frame in count:
		await get_tree().physics_frame


func test_areas_meet_a_passing_agent_whether_monitorable_or_not():
	weapon(Vector2(150, 100), 10, true)
	weapon(Vector2(200, 100), 10, false)
	horde.target_position = Vector2(400, 100)
	var id = horde.spawn(type, Vector2(100, 100))
	horde.spawn(HordeAgentType.new(), Vector2(70, 100))
	await frames(120)
	assert_eq(entered, [id, id])
	assert_eq(exits, [id, id])


func test_areas_meet_an_agent_that_has_long_stood_still():
	var id = horde.spawn(type, Vector2(100, 100))
	var moved = weapon(Vector2(300, 100), 10, false)
	await frames(90)
	moved.position = Vector2(100, 100)
	weapon(Vector2(100, 100), 10, false)
	await frames(3)
	assert_eq(entered, [id, id])
	assert_eq(horde.get_agent_position(id), Vector2(100, 100))


func test_rays_shape_casts_and_characters_meet_agents():
	var id = horde.spawn(type, Vector2(200, 100))
	var ray = RayCast2D.new()
	var cast = ShapeCast2D.new()
	cast.shape = circle(5)
	for caster in [ray, cast]:
		caster.position = Vector2(100, 100)
		caster.target_position = Vector2(200, 0)
		caster.collision_mask = LAYER
		add(caster)
	var player = with_shape(CharacterBody2D.new(), Vector2(200, 30), 10)
	await physics_frames(4)
	assert_eq(horde.agent_from_rid(ray.get_collider_rid()), id)
	assert_eq(ray.get_collider(), horde)
	assert_near(ray.get_collision_point(), Vector2(192, 100), 0.01)
	assert_eq(horde.agent_from_rid(cast.get_collider_rid(0)), id)
	var collision = player.move_and_collide(Vector2(0, 200))
	assert_eq(horde.agent_from_rid(collision.get_collider_rid()), id)
	assert_near(player.position.y, 82, 1)
	assert_eq(horde.agent_from_rid(player.get_rid()), 0)


func test_gravity_and_rigid_bodies_do_not_move_a_body():
	var id = horde.spawn(type, Vector2(200, 100))
	var ball = with_shape(RigidBody2D.new(), Vector2(200, 50), 10)
	await physics_frames(40)
	assert_lt(ball.position.y, 90)
	assert_eq(bodies_at(Vector2(200, 93)), [id])


func test_a_body_keeps_up_with_its_agent():
	type.max_speed = 900.0
	horde.target_position = Vector2(2000, 100)
	var id = horde.spawn(type, Vector2(100, 100))
	await physics_frames(20)
	assert_gt(horde.get_agent_position(id).x, 300)
	assert_eq(bodies_at(horde.get_agent_position(id)), [id])


func test_a_callback_may_kill_and_spawn_in_the_same_place():
	var spawned = [horde.spawn(type, Vector2(100, 100))]
	weapon(Vector2(100, 100), 20, false).body_shape_entered.connect(
		func(rid, _body, _shape, _local):
			horde.kill([horde.agent_from_rid(rid)])
			if spawned.size() < 12:
				spawned.append(horde.spawn(type, Vector2(100, 100)))
			horde.step()
	)
	await frames(60)
	assert_eq(entered, spawned)
	assert_eq(exits.size(), 12)
	assert_eq(horde.get_physics_body_count(), 0)


func test_a_callback_may_free_the_manager():
	horde.spawn_many(type, [Vector2(90, 100), Vector2(110, 100)])
	var area = with_shape(Area2D.new(), Vector2(100, 100), 30)
	var free_it = func(_rid, _body, _shape, _local): horde.queue_free()
	area.body_shape_entered.connect(free_it)
	await physics_frames(6)
	assert_false(is_instance_valid(horde))
	assert_eq(area.get_overlapping_bodies(), [])


func test_a_killed_agent_stops_blocking_at_once():
	var id = horde.spawn(type, Vector2(100, 100))
	await physics_frames(3)
	assert_eq(bodies_at(Vector2(100, 100)), [id])
	horde.kill([id])
	if ProjectSettings.get_setting_with_override("physics/2d/run_on_separate_thread"):
		await physics_frames(1)
	assert_eq(bodies_at(Vector2(100, 100)), [])


func test_a_reused_or_teleported_body_hits_nothing_on_the_way():
	var rids = []
	for end in [Vector2(100, 100), Vector2(900, 100)]:
		weapon(end, 10).body_shape_entered.connect(func(rid, _b, _s, _l): rids.append(rid))
	weapon(Vector2(500, 100), 30)
	var first = horde.spawn(type, Vector2(100, 100))
	await frames(60)
	horde.despawn([first])
	await frames(5)
	var second = horde.spawn(type, Vector2(900, 100))
	await frames(5)
	horde.teleport([second], [Vector2(100, 100)])
	await frames(5)
	assert_eq(entered, [first, second, second])
	assert_eq(rids[0], rids[1])


func test_bodies_never_pair_with_each_other():
	type.collision_layer = 1
	type.crowd_layers = 0
	horde.spawn_many(type, range(50).map(func(index): return Vector2(100 + index, 100)))
	await physics_frames(5)
	assert_eq(horde.get_physics_body_count(), 50)
	assert_eq(PhysicsServer2D.get_process_info(PhysicsServer2D.INFO_COLLISION_PAIRS), 0)


func test_a_range_limits_bodies_to_the_target_and_the_foci():
	type.max_speed = 0.0
	var spots = [Vector2(100, 100), Vector2(500, 100), Vector2(900, 100)]
	var ids = horde.spawn_many(type, spots)
	var found = func(): return spots.map(bodies_at)
	var turret = add(Node2D.new())
	turret.position = spots[2]
	horde.target = add(Node2D.new())
	horde.physics_range = 200
	horde.add_physics_focus(turret)
	await physics_frames(3)
	assert_eq(found.call(), [[ids[0]], [], [ids[2]]])
	horde.target.position = spots[1]
	horde.remove_physics_focus(turret)
	await physics_frames(3)
	assert_eq(found.call(), [[], [ids[1]], []])
	horde.add_physics_focus(turret)
	turret.free()
	horde.target.free()
	await physics_frames(3)
	assert_eq(found.call(), [[], [], []])
	horde.physics_range = 0
	await physics_frames(3)
	assert_eq(found.call(), [[ids[0]], [ids[1]], [ids[2]]])


func test_bodies_follow_edits_of_the_type():
	var id = horde.spawn(type, Vector2(100, 100))
	await physics_frames(3)
	type.radius = 20.0
	type.collision_layer = 8
	await physics_frames(3)
	assert_eq([bodies_at(Vector2(115, 100), 8), bodies_at(Vector2(100, 100))], [[id], []])
	type.collision_layer = 0
	await physics_frames(3)
	assert_eq(horde.get_physics_body_count(), 0)


func test_a_load_brings_back_bodies_and_leaves_the_others_undisturbed():
	weapon(Vector2(100, 100), 10)
	var ids = horde.spawn_many(type, [Vector2(100, 100), Vector2(300, 100)])
	await physics_frames(4)
	var state = horde.save_state()
	horde.kill([ids[1]])
	horde.load_state(state)
	await physics_frames(4)
	assert_eq(bodies_at(Vector2(300, 100)), [ids[1]])
	assert_eq([entered, exits], [[ids[0]], []])


func test_bodies_leave_the_tree_and_come_back_with_the_manager():
	var id = horde.spawn(type, Vector2(100, 100))
	await physics_frames(3)
	scratch.remove_child(horde)
	horde.step()
	await physics_frames(3)
	assert_eq(bodies_at(Vector2(100, 100)), [])
	scratch.add_child(horde)
	await physics_frames(3)
	assert_eq(bodies_at(Vector2(100, 100)), [id])
	horde.free()
	await physics_frames(3)
	assert_eq(bodies_at(Vector2(100, 100)), [])


func test_bad_arguments_are_named():
	expect_error("physics_range", func(): horde.physics_range = NAN)
	expect_error("add_physics_focus: `node`", func(): horde.add_physics_focus(null))
	assert_eq(horde.agent_from_rid(RID()), 0)
