extends TestCase
## The side of drawing that needs no pixels: arguments, culling and saving.

var horde := FlowFieldManager.new()
var type := HordeAgentType.new()


func before_each():
	horde.bounded = false
	add(horde)


func test_only_agents_near_a_view_are_drawn():
	var points := PackedVector2Array()
	for index in 10_000:
		points.append(Vector2(index % 100, floori(index / 100.0)) * 100.0)
	horde.spawn_many(type, points)
	look_at_area(Rect2(3050, 3050, 1600, 900))
	for ticks in [false, true]:
		horde.auto_step = ticks
		await frames(3)
		assert_eq(horde.get_drawn_count(), 16 * 9)
	horde.draw_agents = false
	await frames(2)
	assert_eq(horde.get_drawn_count(), 0)


func test_a_paused_game_still_follows_its_camera():
	horde.spawn(type, Vector2(9000, 0))
	get_tree().paused = true
	await frames(2)
	assert_eq(horde.get_drawn_count(), 0)
	get_viewport().canvas_transform.origin.x = -8500
	await frames(2)
	assert_eq(horde.get_drawn_count(), 1)
	get_viewport().canvas_transform = Transform2D.IDENTITY
	get_tree().paused = false


func test_looks_are_saved_but_not_hashed_and_not_inherited():
	horde.auto_step = false
	var id := horde.spawn(type, Vector2.ZERO)
	var plain := horde.get_state_hash()
	horde.set_agent_tint([id, 0], Color.RED)
	horde.set_agent_scale([id, 0], 2.5)
	assert_eq(horde.get_state_hash(), plain)
	var state := horde.save_state()
	horde.despawn([id])
	var next := horde.spawn(type, Vector2.ZERO)
	assert_eq(horde.get_agent_tints([next]), [Color.WHITE])
	assert_eq(horde.get_agent_scales([id, next]), [0.0, 1.0])
	horde.load_state(state)
	assert_eq(horde.get_agent_tints([id]), [Color.RED])
	assert_eq(horde.get_agent_scales([id]), [2.5])


func test_drawing_leaves_no_trace_in_a_saved_state():
	var blind: FlowFieldManager = add(FlowFieldManager.new())
	blind.bounded = false
	blind.draw_agents = false
	type.max_health = 2.0
	for manager in [horde, blind]:
		manager.target_position = Vector2(-300, 0)
		manager.damage(manager.spawn_many(type, [Vector2(50, 50), Vector2(90, 50)]), 1.0)
	await frames(10)
	assert_eq(horde.save_state(), blind.save_state())


func test_wrong_arguments_are_named_and_change_nothing():
	var ids := horde.spawn_many(type, [Vector2.ZERO])
	expect_error("set_agent_tint: `each channel", horde.set_agent_tint.bind(ids, Color(NAN, 0, 0)))
	expect_error("set_agent_scale: `scale`", horde.set_agent_scale.bind(ids, -1.0))
	expect_error('one of ["default"], but is "fly"', horde.play_animation.bind(ids, "fly"))
	expect_error("y_sort_precision", horde.set.bind("y_sort_precision", 0.0))
	assert_eq(horde.get_agent_tints(ids), [Color.WHITE])
	assert_eq(horde.get_agent_scales(ids), [1.0])
	assert_eq(horde.y_sort_precision, 4.0)
	var wrong := {
		"facing": 5,
		"art_faces": -1,
		"health_bar": 3,
		"z_index": 5000,
		"scale": Vector2(1, INF),
		"offset": Vector2(NAN, 0),
		"tint": Color(0, INF, 0),
		"animation_speed": -1.0,
		"shadow_size": Vector2(-1, 1),
	}
	for property in wrong:
		var before = type.get(property)
		expect_error("`%s` must be" % property, type.set.bind(property, wrong[property]))
		assert_eq(type.get(property), before)


func test_odd_art_and_odd_cameras_are_harmless():
	var gaps := SpriteFrames.new()
	gaps.set_animation_speed("default", 0.0)
	var beyond := AtlasTexture.new()
	beyond.atlas = GradientTexture2D.new()
	beyond.region = Rect2(500, 500, 10, 10)
	for texture in [
		null, AtlasTexture.new(), beyond, ImageTexture.new(), PlaceholderTexture2D.new()
	]:
		gaps.add_frame("default", texture)
	gaps.add_frame("default", beyond.atlas)
	for art in [SpriteFrames.new(), gaps]:
		var odd := HordeAgentType.new()
		odd.sprite_frames = art
		horde.spawn(odd, Vector2(100, 100))
	horde.y_sort_enabled = true
	for zoom in [1e-12, 1e12, 1.0]:
		get_viewport().canvas_transform = Transform2D.IDENTITY.scaled(Vector2(zoom, zoom))
		await frames(2)
	assert_eq(horde.get_drawn_count(), 2)


func test_managers_leave_no_object_or_connection_behind():
	type.texture = GradientTexture2D.new()
	type.shadow_size = Vector2(8, 4)
	var listeners := RenderingServer.frame_pre_draw.get_connections().size()
	var objects := []
	for i in 5:
		var other: FlowFieldManager = add(FlowFieldManager.new())
		other.spawn(type, Vector2(100, 100))
		other.spawn(HordeAgentType.new(), Vector2(100, 100))
		await frames(2)
		scratch.remove_child(other)
		scratch.add_child(other)
		await frames(2)
		assert_eq(other.get_drawn_count(), 2)
		other.free()
		objects.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	assert_eq(objects.back(), objects.front())
	assert_eq(RenderingServer.frame_pre_draw.get_connections().size(), listeners)
	assert_eq(type.texture.changed.get_connections(), [])
