extends "drawing_case.gd"
## The horde behaves as any CanvasItem does.

const INCLUDE := '#include "res://addons/flowfield/shaders/agent.gdshaderinc"\n'
const AT := Vector2(100, 100)


func material_of(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type canvas_item;\n" + code
	return material


func viewport_on(world: World2D, centre: Vector2) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(64, 64)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.world_2d = world
	var camera := Camera2D.new()
	camera.position = centre
	viewport.add_child(camera)
	return add(viewport)


func test_modulate_and_self_modulate():
	horde.spawn(type_of(picture(1)), AT)
	await shot()
	scratch.modulate = Color(1.0, 0.6, 1.0)
	horde.modulate = Color(0.5, 1.0, 1.0, 0.8)
	horde.self_modulate = Color(1.0, 1.0, 0.5)
	sprite(picture(1), AT).modulate = horde.modulate * horde.self_modulate
	await assert_like_nodes()


func test_z_index_of_the_manager_and_of_a_type():
	var flyer := type_of(flat(Color.RED))
	horde.spawn(flyer, AT)
	horde.spawn(type_of(flat(Color.GREEN)), AT + Vector2(8, 0))
	var cover := sprite(flat(Color.BLUE), AT + Vector2(16, 0))
	cover.reparent(horde)
	assert_pixel(await shot(), AT + Vector2(7, 0), Color.BLUE, "a child is over the agents")
	cover.reparent(scratch)
	horde.z_index = 1
	assert_pixel(await shot(), AT + Vector2(7, 0), Color.GREEN)
	flyer.z_index = 1
	assert_pixel(await shot(), AT + Vector2(7, 0), Color.RED)


func test_lights_and_their_masks():
	add(CanvasModulate.new()).color = Color(0.2, 0.2, 0.2)
	var light: PointLight2D = add(PointLight2D.new())
	light.texture = flat(Color.WHITE, Vector2i(30, 30))
	light.position = AT + Vector2(15, 0)
	horde.spawn(type_of(picture(1)), AT)
	var node := sprite(picture(1), AT)
	await assert_like_nodes("drawing_light")
	horde.light_mask = 2
	node.light_mask = 2
	await assert_like_nodes()


func test_a_normal_map_is_mirrored_with_its_sprite():
	var texture := CanvasTexture.new()
	texture.diffuse_texture = flat(Color.GRAY)
	texture.normal_texture = flat(Color(0.9, 0.6, 0.7))
	var light: PointLight2D = add(PointLight2D.new())
	light.texture = flat(Color.WHITE, Vector2i(400, 400))
	light.position = AT + Vector2(60, 20)
	light.height = 10.0
	var id := horde.spawn(type_of(texture), AT)
	var node := sprite(texture, AT)
	await assert_like_nodes()
	horde.order_velocity([id], Vector2(-100, 0))
	steps(10)
	await shot()
	horde.teleport([id], [AT])
	node.flip_h = true
	await assert_like_nodes()


func test_a_canvas_layer_has_its_own_view():
	var layer: CanvasLayer = add(CanvasLayer.new())
	layer.offset = Vector2(-5000, 0)
	add(Camera2D.new()).position = Vector2(-9000, 9000)
	horde.reparent(layer)
	horde.spawn_many(HordeAgentType.new(), [AT + Vector2(5000, 0), Vector2(-9000, 9000)])
	assert_pixel(await shot(), AT, Color.WHITE)
	assert_eq(horde.get_drawn_count(), 1)


func test_each_half_of_a_split_screen_sees_its_own_agents():
	var world := World2D.new()
	var places := [Vector2(-7000, 30_000), Vector2(7000, -30_000)]
	var halves := places.map(func(place): return viewport_on(world, place))
	horde.reparent(halves[0])
	horde.spawn_many(HordeAgentType.new(), places + [Vector2.ZERO])
	horde.step()
	for sorted in [false, true]:
		horde.y_sort_enabled = sorted
		await shot()
		for half in halves:
			assert_pixel(half.get_texture().get_image(), Vector2i(32, 32), Color.WHITE)
		assert_eq(horde.get_drawn_count(), 2)


func test_the_managers_material_sets_the_blend_mode():
	horde.material = CanvasItemMaterial.new()
	horde.spawn(type_of(flat(Color.RED)), AT)
	horde.spawn(type_of(flat(Color.BLUE)), AT)
	assert_pixel(await shot(), AT, Color.BLUE)
	horde.material.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	assert_pixel(await shot(), AT, Color.MAGENTA)


func test_a_sprites_shader_works_as_it_is_and_follows_its_parameters():
	var type := type_of(picture(1))
	type.material = material_of(
		"uniform vec4 color; void fragment() { COLOR = texture(TEXTURE, UV).bgra * color; }"
	)
	horde.spawn(type, AT)
	horde.spawn(type_of(picture(2)), AT * 1.5)
	sprite(picture(1), AT).material = type.material
	sprite(picture(2), AT * 1.5)
	for color in [Vector4.ONE, Vector4(0, 1, 1, 1)]:
		type.material.set_shader_parameter("color", color)
		await assert_like_nodes()


func test_a_shader_reads_instance_data_and_moves_vertices_through_the_include():
	var type := type_of(flat(Color.WHITE))
	type.material = material_of(
		(
			"#define HORDE_CUSTOM_VERTEX\n"
			+ INCLUDE
			+ "void vertex() { HORDE_VERTEX; VERTEX.x += 50.0; }"
			+ "void fragment() { COLOR.rgb = vec3(horde_position / 200.0, step(0.5, horde_frame_uv.x)); }"
		)
	)
	horde.spawn(type, Vector2(100, 50))
	var image := await shot()
	assert_pixel(image, Vector2i(145, 50), Color(0.5, 0.25, 0.0))
	assert_pixel(image, Vector2i(155, 50), Color(0.5, 0.25, 1.0))


func test_a_shader_can_show_the_flash_and_the_health():
	var type := type_of(flat(Color.BLACK))
	type.max_health = 4.0
	type.flash_color = Color.RED
	type.health_bar = HordeAgentType.HEALTH_BAR_ALWAYS
	type.health_bar_size = Vector2.ZERO
	type.material = material_of(
		INCLUDE + "void fragment() { COLOR = horde_flashed(COLOR); COLOR.g = horde_health; }"
	)
	horde.damage([horde.spawn(type, AT)], 1.0)
	steps(1)
	assert_pixel(await shot(), AT, Color(1.0, 0.75, 0.0))


func test_a_vertex_shader_without_the_include_is_named_and_left_out():
	var type := type_of(flat(Color.RED))
	type.material = material_of("void vertex() { VERTEX.x += 50.0; }")
	horde.spawn(type, AT)
	await expect_error("agent.gdshaderinc", frames.bind(3))
	assert_pixel(await shot(), AT, Color.RED)


func test_sprites_snap_to_pixels_if_the_viewport_does():
	scratch.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	get_viewport().snap_2d_transforms_to_pixel = true
	var texture := picture(1, Vector2i(15, 21))
	horde.spawn(type_of(texture), Vector2(100.3, 100.7))
	sprite(texture, Vector2(100.3, 100.7))
	await assert_like_nodes()
	get_viewport().snap_2d_transforms_to_pixel = false


func test_shadows_lie_under_all_agents():
	var ground := sprite(flat(Color.WHITE, Vector2i(200, 200)), AT)
	ground.reparent(scratch)
	ground.z_index = -1
	var type := type_of(flat(Color.RED))
	type.shadow_size = Vector2(80, 20)
	type.shadow_offset = Vector2(0, 10)
	type.shadow_color = Color(0, 0, 0, 0.5)
	horde.spawn(type_of(flat(Color.GREEN)), AT + Vector2(20, 0))
	horde.spawn(type, AT + Vector2(0, 1))
	for sorted in [false, true]:
		horde.y_sort_enabled = sorted
		var image := await shot("drawing_shadow")
		assert_pixel(image, AT + Vector2(-20, 11), Color(0.5, 0.5, 0.5))
		assert_pixel(image, AT + Vector2(20, 8), Color.GREEN)
		assert_pixel(image, AT + Vector2(-38, 19), Color.WHITE, "it is an oval")


func test_tints_are_right_in_an_hdr_viewport():
	get_viewport().use_hdr_2d = true
	var type := type_of(flat(Color.WHITE))
	type.tint = Color(0.5, 0.7, 0.9)
	horde.spawn(type, AT)
	sprite(type.texture, AT).modulate = type.tint
	await assert_like_nodes()
	get_viewport().use_hdr_2d = false


func test_a_viewport_texture_stays_live_beside_other_art():
	var viewport := viewport_on(World2D.new(), Vector2.ZERO)
	var content := sprite(flat(Color.RED), Vector2.ZERO)
	content.reparent(viewport)
	horde.spawn(type_of(viewport.get_texture()), AT)
	horde.spawn(HordeAgentType.new(), AT * 1.5)
	await shot()
	content.texture = flat(Color.GREEN)
	await shot()
	assert_pixel(await shot(), AT, Color.GREEN)
