extends "drawing_case.gd"
## Clips and facing, against AnimatedSprite2D nodes.

const HOME := Vector2(160, 100)

var frames_made := 0


## Each of [param names] is a clip of two frames, at 10 a second, each from a texture of its own.
func clips(names: Array, loops := true) -> SpriteFrames:
	var art := SpriteFrames.new()
	art.remove_animation("default")
	for clip in names:
		art.add_animation(clip)
		art.set_animation_speed(clip, 10.0)
		art.set_animation_loop(clip, loops)
		for i in 2:
			frames_made += 1
			art.add_frame(clip, picture(frames_made))
	return art


func assert_frame(art: SpriteFrames, clip: String, frame: int, flipped := false):
	var node := AnimatedSprite2D.new()
	node.sprite_frames = art
	node.animation = clip
	node.frame = frame
	node.flip_h = flipped
	node.position = HOME
	nodes.add_child(node)
	await assert_like_nodes("", 0, "%s, frame %d" % [clip, frame])
	node.free()


## Moves the agent for some ticks, and has the camera follow it, so that it stays at HOME on screen.
func drive(id: int, velocity: Vector2, ticks := 10):
	horde.order_velocity([id], velocity)
	steps(ticks)
	nodes.position = horde.get_agent_position(id) - HOME
	get_viewport().canvas_transform.origin = -nodes.position
	await frames(2)


func _exit_tree():
	get_viewport().canvas_transform = Transform2D.IDENTITY


func test_frames_keep_their_own_sizes_margins_and_durations():
	var sheet := picture(1, Vector2i(64, 32))
	var art := SpriteFrames.new()
	art.set_animation_speed("default", 10.0)
	art.add_frame("default", part(sheet, Rect2(0, 0, 20, 30), Rect2(2, 4, 8, 4)), 1.0)
	art.add_frame("default", picture(2, Vector2i(40, 12)), 3.0)
	art.add_frame("default", part(sheet, Rect2(24, 6, 36, 22)), 0.5)
	horde.spawn(type_of(art), HOME)
	await shot()
	# The frames end after 6, 24 and 27 ticks.
	for ticks_and_frame in [[5, 0], [2, 1], [16, 1], [2, 2], [3, 0]]:
		steps(ticks_and_frame[0])
		await assert_frame(art, "default", ticks_and_frame[1])


func test_a_clip_that_does_not_loop_holds_its_last_frame():
	var art := clips(["idle"], false)
	horde.spawn(type_of(art), HOME)
	await assert_frame(art, "idle", 0)
	steps(14)
	await assert_frame(art, "idle", 1)
	art.set_animation_loop("idle", true)
	await assert_frame(art, "idle", 0)


func test_walking_follows_speed_and_flips_with_a_dead_zone():
	var art := clips(["idle", "walk"])
	var id := horde.spawn(type_of(art), HOME)
	await assert_frame(art, "idle", 0)
	await drive(id, Vector2(-100, 0))
	await assert_frame(art, "walk", 0, true)
	await drive(id, Vector2(-100, 0), 7)
	await assert_frame(art, "walk", 1, true)
	await drive(id, Vector2(10, 99), 6)
	await assert_frame(art, "walk", 0, true)
	await drive(id, Vector2.ZERO)
	await assert_frame(art, "idle", 0, true)
	await drive(id, Vector2(50, 0))
	await drive(id, Vector2(50, 0), 10)
	await assert_frame(art, "walk", 0)
	await drive(id, Vector2(50, 0), 4)
	await assert_frame(art, "walk", 1)


func test_directional_clips_mirror_a_missing_side():
	var art := clips(["walk_right", "walk_up", "walk_down", "walk_up_right", "walk_down_left"])
	var type := type_of(art)
	type.facing = HordeAgentType.FACING_EIGHT_WAY
	type.animation_speed = 0.0
	var id := horde.spawn(type, HOME)
	await assert_frame(art, "walk_down", 0)
	for way_clip_flip in [
		[Vector2(0, -1), "walk_up", false],
		[Vector2(-1, 0), "walk_right", true],
		[Vector2(-1, -1), "walk_up_right", true],
		[Vector2(1, 1), "walk_down_left", true],
	]:
		await drive(id, way_clip_flip[0] * 70)
		await assert_frame(art, way_clip_flip[1], 0, way_clip_flip[2])
	type.facing = HordeAgentType.FACING_FOUR_WAY
	await drive(id, Vector2(50, -70))
	await assert_frame(art, "walk_up", 0)


func test_rotation_turns_the_art_from_the_way_it_faces():
	var type := type_of(picture(1, Vector2i(16, 30)))
	type.facing = HordeAgentType.FACING_ROTATE
	type.art_faces = HordeAgentType.ART_FACES_UP
	type.offset = Vector2(0, -6)
	var id := horde.spawn(type, HOME)
	var node := sprite(type.texture, HOME)
	node.offset = type.offset
	await assert_like_nodes()
	for way in [Vector2.RIGHT, Vector2.DOWN, Vector2(-1, -1)]:
		await drive(id, way * 70, 20)
		node.rotation = Vector2.UP.angle_to(way)
		await assert_like_nodes("drawing_rotation", 4)


func test_a_script_plays_any_clip():
	var art := clips(["idle", "cheer", "cast"])
	art.set_animation_loop("cast", false)
	var id := horde.spawn(type_of(art), HOME)
	await shot()
	horde.play_animation([id], "cast")
	steps(7)
	await assert_frame(art, "cast", 1)
	steps(6)
	await assert_frame(art, "idle", 0)
	horde.play_animation([id], "cheer")
	steps(25)
	await assert_frame(art, "cheer", 0)
	var state := horde.save_state()
	horde.stop_animation([id])
	await assert_frame(art, "idle", 0)
	horde.load_state(state)
	await assert_frame(art, "cheer", 0)


func test_phases_are_staggered():
	var art := SpriteFrames.new()
	for color in [Color.RED, Color.BLUE]:
		art.add_frame("default", flat(color, Vector2i(2, 2)))
	var type := type_of(art)
	type.stagger_animations = true
	for index in 100:
		horde.spawn(type, Vector2(2 + 3 * index, 2))
	var image := (await shot()).get_region(Rect2i(0, 0, 320, 4))
	assert_near(count_color(image, Color.RED), 200, 20)
	assert_near(count_color(image, Color.BLUE), 200, 20)
