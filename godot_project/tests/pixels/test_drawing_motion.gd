extends "drawing_case.gd"
## Drawing between ticks.


func left_edge() -> int:
	var image := await shot()
	return range(AREA.size.x).find_custom(func(x): return image.get_pixel(x, 100).r > 0.5)


func _exit_tree():
	get_tree().physics_interpolation = false


func test_slow_ticks_move_evenly_with_physics_interpolation_on_or_off():
	horde.auto_step = true
	horde.tick_rate = 10
	var type := type_of(flat(Color.RED))
	type.max_speed = 120.0
	for interpolates in [false, true]:
		get_tree().physics_interpolation = interpolates
		var id := horde.spawn(type, Vector2(20.25, 100))
		horde.order_velocity([id], Vector2(120, 0))
		await frames(20)
		var last := await left_edge()
		for frame in 13:
			var edge := await left_edge()
			assert_eq(edge - last, 2, "frame %d" % frame)
			last = edge
		horde.despawn([id])


func test_a_teleport_leaves_no_streak():
	horde.auto_step = true
	horde.tick_rate = 10
	var id := horde.spawn(type_of(flat(Color.RED)), Vector2(20, 100))
	await frames(8)
	horde.teleport([id], [Vector2(300, 100)])
	for frame in 13:
		assert_eq(await left_edge(), 290)
