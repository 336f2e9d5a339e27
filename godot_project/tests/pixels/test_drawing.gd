extends "drawing_case.gd"
## Still art, against the same scene built from Sprite2D nodes.


func test_a_type_with_no_art_is_a_disc_of_its_radius():
	var type := HordeAgentType.new()
	type.radius = 20.0
	type.tint = Color.RED
	horde.spawn(type, Vector2(100, 100))
	var image := await shot("drawing_disc")
	assert_pixel(image, Vector2i(100, 100), Color.RED)
	for way in [Vector2.RIGHT, Vector2.UP, Vector2(-0.707, 0.707)]:
		assert_gt(image.get_pixelv(Vector2(100, 100) + way * 18.0).r, 0.5, "inside")
		assert_pixel(image, Vector2(100, 100) + way * 22.0, Color.BLACK, "outside")


func test_a_texture_is_upright_centred_and_at_its_own_size():
	var type := type_of(picture(1, Vector2i(24, 36)))
	horde.spawn(type, Vector2(100, 80))
	sprite(type.texture, Vector2(100, 80))
	await assert_like_nodes("drawing_texture")


func test_atlas_textures_keep_their_regions_and_margins():
	var inner := part(picture(1, Vector2i(64, 64)), Rect2(8, 12, 40, 36), Rect2(3, 5, 10, 8))
	var nested := part(inner, Rect2(1, 10, 30, 20), Rect2(4, 0, 6, 2))
	for texture in [inner, nested]:
		var at := Vector2(60 + 100 * horde.get_agent_count(), 60)
		horde.spawn(type_of(texture), at)
		sprite(texture, at)
	await assert_like_nodes("drawing_atlas_texture")


func test_types_with_different_textures_share_one_draw_call():
	await shot()
	var calls_before := draw_calls()
	for index in 12:
		var texture := picture(index, Vector2i(10 + 2 * index, 30 - 2 * index))
		var at := Vector2(30 + 20 * index, 60)
		horde.spawn(type_of(texture), at)
		sprite(texture, at)
	await assert_like_nodes("drawing_many_textures")
	await shot()
	await shot()
	assert_eq(draw_calls() - calls_before, 1)


func test_linear_filtering_does_not_bleed_between_packed_textures():
	scratch.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	for index in 3:
		var type := type_of(picture(index, Vector2i(8, 8)))
		type.scale = Vector2(8, 8)
		var at := Vector2(50 + 80 * index, 60)
		horde.spawn(type, at)
		sprite(type.texture, at).scale = type.scale
	await assert_like_nodes()


func test_offset_scale_and_tint_of_a_type_and_of_an_agent():
	var type := type_of(picture(2))
	type.offset = Vector2(4, -10)
	type.scale = Vector2(2, -1)
	type.tint = Color(1.0, 0.5, 0.8, 0.9)
	var ids := horde.spawn_many(type, [Vector2(60, 80), Vector2(180, 80)])
	horde.set_agent_tint([ids[1]], Color(0.4, 1.0, 1.0, 0.6))
	horde.set_agent_scale([ids[1]], 2.0)
	for index in 2:
		var node := sprite(type.texture, horde.get_agent_position(ids[index]))
		node.offset = type.offset
		node.scale = type.scale * (1 + index)
		node.modulate = type.tint * horde.get_agent_tints(ids)[index]
	await assert_like_nodes("drawing_tint")


func test_edits_to_a_type_and_to_its_texture_show():
	var texture := picture(1)
	var type := type_of(texture)
	horde.spawn(type, Vector2(60, 60))
	horde.spawn(type_of(picture(2)), Vector2(120, 60))
	sprite(picture(2), Vector2(120, 60))
	var node := sprite(texture, Vector2(60, 60))
	await shot()
	texture.update(picture(5).get_image())
	await assert_like_nodes()
	type.texture = picture(3, Vector2i(30, 10))
	node.texture = type.texture
	await assert_like_nodes()


func test_overlapping_agents_lie_in_the_order_of_spawning():
	var types := [type_of(picture(1)), type_of(picture(2))]
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for index in 300:
		var at := Vector2(random.randi_range(20, 300), random.randi_range(20, 180))
		horde.spawn(types[index % 2], at)
		sprite(types[index % 2].texture, at)
	horde.step()
	await assert_like_nodes()


func test_the_horde_stays_drawn_when_the_camera_pans_far_away():
	var type := type_of(picture(1))
	var camera: Camera2D = add(Camera2D.new())
	camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	var id := horde.spawn(type, Vector2.ZERO)
	var node := sprite(type.texture, Vector2.ZERO)
	for corner in [Vector2.ZERO, Vector2(50_000, 0), Vector2(-50_000, 50_000)]:
		camera.position = corner
		node.position = corner + Vector2(100, 100)
		horde.teleport([id], [node.position])
		horde.step()
		await assert_like_nodes()


func test_a_camera_that_jumps_late_in_the_frame_sees_the_horde_at_once():
	var camera: Camera2D = add(Camera2D.new())
	camera.anchor_mode = Camera2D.ANCHOR_MODE_FIXED_TOP_LEFT
	horde.spawn(HordeAgentType.new(), Vector2(9100, 100))
	await shot()
	await get_tree().create_timer(0.01).timeout
	camera.position.x = 9000
	camera.force_update_scroll()
	await RenderingServer.frame_post_draw
	assert_pixel(get_viewport().get_texture().get_image(), Vector2i(100, 100), Color.WHITE)


func test_big_art_is_drawn_while_its_agent_is_off_screen():
	var type := type_of(picture(1))
	type.scale = Vector2(10, 10)
	var id := horde.spawn(type, Vector2(-300, 100))
	horde.set_agent_scale([id], 4.0)
	horde.step()
	sprite(type.texture, Vector2(-300, 100)).scale = Vector2(40, 40)
	await assert_like_nodes()


func test_positions_are_global_whatever_the_managers_transform():
	horde.transform = Transform2D(0.5, Vector2(2, 3), 0.0, Vector2(-4000, 900))
	horde.spawn(type_of(picture(1)), Vector2(100, 100))
	sprite(picture(1), Vector2(100, 100))
	await assert_like_nodes()


func test_nothing_is_left_on_screen():
	var ids := horde.spawn_many(HordeAgentType.new(), [Vector2(100, 100)])
	var changes := {
		"off": [horde.set.bind("draw_agents", false), horde.set.bind("draw_agents", true)],
		"hidden": [horde.hide, horde.show],
		"out of the tree": [scratch.remove_child.bind(horde), scratch.add_child.bind(horde)],
	}
	for title in changes:
		changes[title][0].call()
		assert_pixel(await grab(), Vector2i(100, 100), Color.BLACK, title)
		changes[title][1].call()
		assert_pixel(await grab(), Vector2i(100, 100), Color.WHITE, "no longer " + title)
	horde.despawn(ids)
	assert_pixel(await grab(), Vector2i(100, 100), Color.BLACK, "despawned")
	horde.spawn(HordeAgentType.new(), Vector2(100, 100))
	await grab()
	horde.free()
	assert_pixel(await grab(), Vector2i(100, 100), Color.BLACK, "freed")


func test_compressed_and_huge_textures_mix_with_others():
	var compressed := flat(Color.RED, Vector2i(32, 32)).get_image()
	compressed.compress(Image.COMPRESS_S3TC)
	var textures := [
		ImageTexture.create_from_image(compressed), picture(1, Vector2i(4100, 20)), picture(2)
	]
	for texture in textures:
		var at := Vector2(100, 40 + 50 * horde.get_agent_count())
		horde.spawn(type_of(texture), at)
		sprite(texture, at)
	await assert_like_nodes()
