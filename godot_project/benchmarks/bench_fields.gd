extends Benchmark
## The field calls, on a small grid and on one with 100 times the cells.

const CALLS := 2000

var _turn := 0


func bench_calls() -> void:
	for side: int in [100, 1000]:
		var horde := _rocky(side)
		var label := ", %d² cells" % side
		var build := func() -> void:
			_turn += 1
			horde.generate_integration_field(Vector2i(_turn % 2, 0))
		report_value("generate_integration_field, first" + label, time_ms(build))
		report_value("generate_integration_field" + label, median_ms(9, build))
		report_value("generate_flow_field" + label, median_ms(9, horde.generate_flow_field, build))
		for property: String in ["integration_field", "flow_field"]:
			var fresh := func() -> void:
				build.call()
				horde.generate_flow_field()
			report_value(property + label, median_ms(9, horde.get.bind(property), fresh))
		var far := horde.cell_to_world(Vector2i(side - 1, side - 1))
		report_value("get_route across" + label, median_ms(9, horde.get_route.bind(far)))
		for read: Callable in [
			horde.get_distance, horde.get_flow_vector, horde.sample_smooth_vector
		]:
			var reads := func() -> void:
				for index in CALLS:
					read.call(far * (index + 0.5) / CALLS)
			report_value(read.get_method() + label, median_ms(5, reads) * 1e6 / CALLS, "ns")
		horde.free()


func bench_many_goals_and_fields() -> void:
	var horde := _rocky(256)
	var field := horde.create_field()
	for count: int in [40, 4000]:
		var order := func() -> void:
			field.set_goals(_points(count, 256))
			horde.update_fields()
		report_value("set_goals and update_fields, %d goals" % count, median_ms(5, order))
	for count: int in [40, 4000]:
		var fields: Array[FlowField] = []
		var create := func() -> void:
			for index in count:
				fields.append(horde.create_field())
		report_value("create_field, of %d" % count, time_ms(create) * 1e3 / count, "µs")
		report_value("a tick with %d idle fields" % count, median_ms(21, horde.step))
		fields.clear()
		horde.step()


func _rocky(side: int) -> FlowFieldManager:
	var horde := FlowFieldManager.new()
	add(horde)
	horde.auto_step = false
	horde.grid_width = side
	horde.grid_height = side
	for point in _points(int(side * side / 150.0), side - 12):
		horde.fill_cost(Rect2i(horde.world_to_cell(point) + Vector2i(3, 3), Vector2i(6, 5)), 255)
	return horde


func _points(count: int, side: int) -> PackedVector2Array:
	_turn += 1
	seed(_turn)
	var points := PackedVector2Array()
	for index in count:
		points.append(Vector2(randf(), randf()) * side * 32.0)
	return points
