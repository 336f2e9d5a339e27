extends Benchmark
## Every method of the manager and of a field, among 2,000 agents on 100² cells and in a world 100
## times as large. The engine lists the methods, so that none is left out. Those that need
## something to work on, such as tiles or a stamp to lift, have a benchmark of their own too.

const CallArguments := preload("res://benchmarks/call_arguments.gd")

## How many times dearer the same job may be in the large world, which no cache holds.
const MAX_GROWTH := 5.0
const FEW := 10
const TURNS := 150
const PATIENCE_USEC := 10_000
## These grow with the whole world, and are timed for each of its agents.
const WHOLE: Array[String] = [
	"generate_flow_field",
	"generate_integration_field",
	"get_agent_ids",
	"get_costs",
	"get_state_hash",
	"import_tile_maps",
	"load_state",
	"save_state",
	"step",
]
## These grow with its side, and are timed for each cell of that.
const ACROSS: Array[String] = ["get_route", "get_route_for", "would_block", "would_block_type"]

var _worlds: Array[CallArguments] = []


func bench_every_call() -> void:
	for side: int in [100, 1000]:
		_worlds.append(CallArguments.new(scratch, side))
	look_at_area(Rect2(1000, 1000, 640, 360))
	for type: String in ["FlowFieldManager", "FlowField"]:
		var properties := ClassDB.class_get_property_list(type, true)
		var accessors := []
		for property in properties:
			accessors.append_array(["get_" + property.name, "set_" + property.name])
		for method in ClassDB.class_get_method_list(type, true):
			var title: String = method.name
			if title in accessors or title.begins_with("_"):
				continue
			_report(type, method, false)
			if type == "FlowFieldManager" and _takes_many(method):
				_report(type, method, true)


func _takes_many(method: Dictionary) -> bool:
	var is_many := func(parameter: Dictionary) -> bool:
		var is_list: bool = parameter.type >= TYPE_PACKED_INT64_ARRAY
		return parameter.name == "count" or (is_list and parameter.name != "polygon")
	var parameters: Array = method.args
	return parameters.any(is_many)


func _report(type: String, method: Dictionary, for_all: bool) -> void:
	var title: String = method.name
	var times := PackedFloat64Array()
	var unit := "a call"
	for world in _worlds:
		var job := 1
		if for_all or title in WHOLE:
			job = world.ids.size()
			unit = "an agent"
		elif title in ACROSS:
			job = world.horde.grid_width
			unit = "a cell across"
		var time := INF
		for run in 2:
			time = minf(time, _call_usec(world, type, method, for_all))
		times.append(time * 1000.0 / job)
	var owner_name := "field." if type == "FlowField" else ""
	var row := "%s%s: %.1f and %.1f ns %s" % [owner_name, title, times[0], times[1], unit]
	report_value(row, times[1] / times[0], "times", MAX_GROWTH)


func _call_usec(world: CallArguments, type: String, method: Dictionary, for_all: bool) -> float:
	world.reset()
	var receiver: Object = world.horde
	if type == "FlowField":
		receiver = world.field
	var work := Callable(receiver, method.name as StringName)
	var turns: Array[Array] = []
	for turn in 1 if for_all else TURNS:
		turns.append(world.of(method, turn, world.ids.size() if for_all else FEW))
	if not for_all:
		# The first may set aside room for every agent.
		work.callv(turns.pop_back() as Array)
	var done := 0
	var start := Time.get_ticks_usec()
	while done < turns.size() and Time.get_ticks_usec() - start < PATIENCE_USEC:
		work.callv(turns[done])
		done += 1
	return maxf(Time.get_ticks_usec() - start, 1.0) / done
