extends "res://benchmarks/packed_horde.gd"
## The calls that spawn, read and order agents, at two sizes a hundred times apart.

var _horde: FlowFieldManager
var _ids: PackedInt64Array


func bench_calls() -> void:
	for count: int in [2000, 200000]:
		_horde = make_horde(count)
		_horde.auto_step = false
		var type := _horde.agent_types[0]
		var points := _horde.get_agent_positions(_horde.get_agent_ids())
		var state := _horde.save_state()
		var calls: Dictionary[String, Callable] = {
			"spawn_many": func() -> void: _horde.spawn_many(type, points),
			"spawn, one by one": _spawn_each.bind(type, points),
			"spawn_around": func() -> void: _horde.spawn_around(type, centre, 0.0, centre.x, count),
			"despawn": func() -> void: _horde.despawn(_ids),
			"get_agent_ids": _horde.get_agent_ids,
			"get_agent_positions": func() -> void: _horde.get_agent_positions(_ids),
			"teleport": func() -> void: _horde.teleport(_ids, points),
			"order_wander": func() -> void: _horde.order_wander(_ids, 50.0),
			"set_agent_speed_scale": func() -> void: _horde.set_agent_speed_scale(_ids, 0.5),
			"save_state": _horde.save_state,
			"load_state": _horde.load_state.bind(state),
			"get_state_hash": _horde.get_state_hash,
		}
		for title in calls:
			var time := median_ms(5, calls[title], _start_from.bind(state))
			report_value("%s, %d agents" % [title, count], time * 1e6 / count, "ns an agent")
		_horde.free()


func _start_from(state: PackedByteArray) -> void:
	_horde.load_state(state)
	_horde.step()
	_ids = _horde.get_agent_ids()


func _spawn_each(type: HordeAgentType, points: PackedVector2Array) -> void:
	for point in points:
		_horde.spawn(type, point)
