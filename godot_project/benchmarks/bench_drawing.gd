extends Benchmark
## What a frame spends on preparing and uploading its agents, beside what a tick takes.
##
## The headless renderer drops what it is handed. For the cost of a real one's copy as well, run
## this with a display.

const RADIUS := 6.0

var _horde: FlowFieldManager
var _target: Node2D
var _area: Rect2
var _tick_ms := 0.0


func bench_animated() -> void:
	for sorted: bool in [false, true]:
		var title := "100000 animated" + (", y-sorted" if sorted else "")
		_make_horde(100000, [_animated_type(0)], sorted)
		var whole := await _drawing_ms(120)
		report_value(title, whole / _tick_ms, "ticks", 1.0 if sorted else 0.5)
		report_value("  each", whole * 10.0, "ns")
		_zoom_to_share(0.02)
		var part := await _drawing_ms(120)
		report_value("  with 2% on screen", part / _tick_ms, "ticks", 0.2 if sorted else 0.1)
		report_value("  over all on screen", part / whole, "times", 0.2)


func bench_discs() -> void:
	for count: int in [1000, 20000, 200000, 1000000]:
		_make_horde(count, [HordeAgentType.new()], false)
		var time := await _drawing_ms(clampi(roundi(6e6 / count), 20, 600))
		report_value("%d discs" % count, time * 1e6 / count, "ns an agent", 5.0)


func bench_everything_on() -> void:
	var types: Array[HordeAgentType] = []
	for index in 100:
		var type := _animated_type(index)
		type.max_health = 1e6
		type.health_bar = HordeAgentType.HEALTH_BAR_WHEN_HURT
		type.shadow_size = Vector2(12, 5)
		types.append(type)
	_make_horde(100000, types, true)
	await frames(2)
	report_value("first frame of 100 types", _phase_ms())
	var ids := _horde.get_agent_ids()
	var calls: Dictionary[String, Callable] = {
		"set_agent_tint": _horde.set_agent_tint.bind(ids, Color.RED),
		"set_agent_scale": _horde.set_agent_scale.bind(ids, 1.1),
		"play_animation": _horde.play_animation.bind(ids, "idle"),
	}
	for title in calls:
		report_value(title, median_ms(9, calls[title]) * 10.0, "ns an agent")
	_horde.damage(ids, 1.0)
	var time := await _drawing_ms(60)
	report_value("100000 of 100 types, every feature", time / _tick_ms, "ticks")


func bench_asleep() -> void:
	_make_horde(100000, [_animated_type(0)], true)
	_horde.order_idle(_horde.get_agent_ids())
	report_value("100000 asleep, with an idle clip", await _drawing_ms(200, false) * 1e3, "µs")


## The median, after a warm-up. Also leaves the median tick in [member _tick_ms].
func _drawing_ms(count: int, is_chasing := true) -> float:
	var drawing := PackedFloat64Array()
	var ticks := PackedFloat64Array()
	for frame in 30 + count:
		if is_chasing:
			_target.position = _area.get_center() + Vector2.from_angle(frame / 120.0) * 150.0
		await frames()
		drawing.append(_phase_ms())
		ticks.append(_horde.get_tick_time())
	_tick_ms = median(ticks.slice(30))
	return median(drawing.slice(30))


func _phase_ms() -> float:
	return _horde.get_phase_times().drawing


## The types are mixed evenly, and the camera sees all agents.
func _make_horde(count: int, types: Array[HordeAgentType], sorted: bool) -> void:
	for child in scratch.get_children():
		child.free()
	var side := sqrt(count) * 2.1 * RADIUS
	_area = Rect2(300, 300, side, side)
	_target = add(Node2D.new())
	_target.position = _area.get_center()
	_horde = add(FlowFieldManager.new())
	_horde.y_sort_enabled = sorted
	_horde.grid_width = ceili((side + 600.0) / _horde.cell_size)
	_horde.grid_height = _horde.grid_width
	_horde.target = _target
	look_at_area(_area.grow(300.0))

	var columns := ceili(sqrt(count))
	var points: Array[Vector2] = []
	for index in count:
		var place := Vector2(index % columns, floori(float(index) / columns))
		points.append(_area.position + place * 2.1 * RADIUS)
	# As in a game, where an agent's place says nothing of when it was spawned.
	seed(1)
	points.shuffle()
	for index in types.size():
		types[index].radius = RADIUS
		types[index].max_speed = 90.0
		_horde.spawn_many(types[index], points.slice(index, count, types.size()))


func _zoom_to_share(share: float) -> void:
	var screen := get_viewport().get_visible_rect()
	var size := screen.size * sqrt(share * _area.get_area() / screen.get_area())
	look_at_area(Rect2(_area.get_center() + Vector2(500, 0), size))


func _animated_type(number: int) -> HordeAgentType:
	var type := HordeAgentType.new()
	type.sprite_frames = SpriteFrames.new()
	for clip: String in ["idle", "walk"]:
		type.sprite_frames.add_animation(clip)
		for frame in 6:
			var image := Image.create_empty(16, 24, false, Image.FORMAT_RGBA8)
			image.fill(Color.from_hsv(number / 100.0, 1.0, 0.5 + frame / 12.0))
			type.sprite_frames.add_frame(clip, ImageTexture.create_from_image(image))
	return type
