extends "res://benchmarks/packed_horde.gd"
## Whole frames of the chase, the physics step included, with and without bodies.

const ROUNDS := 6


func bench_limited_range() -> void:
	var horde := make_horde(100000)
	var type := horde.agent_types[0]
	await frame_times(60, move_target)
	var times: Array[PackedFloat64Array] = [[], []]
	var bodies := 0
	# In turns, as the horde and the machine both change over time.
	for turn in 2 * ROUNDS:
		type.collision_layer = turn % 2
		var farthest := horde.query_nearest(target.position, 1000)[-1]
		horde.physics_range = (
			horde.get_agent_position(farthest).distance_to(target.position) - RADIUS
		)
		await frame_times(5, move_target)
		times[turn % 2].append(await frame_ms(30, move_target))
		bodies += horde.get_physics_body_count()
	var title := "100000 agents, %d with bodies, over none" % (float(bodies) / ROUNDS)
	report_value(title, median(times[1]) / median(times[0]), "times", 1.25)


func bench_every_agent() -> void:
	for count: int in [1000, 20000]:
		var times := PackedFloat64Array()
		for layer in 2:
			var horde := make_horde(count, layer)
			await frame_times(20, move_target)
			times.append(await frame_ms(60, move_target))
			horde.free()
		var each := (times[1] - times[0]) * 1e3 / count
		report_value("a moving body, one of %d" % count, each, "µs a frame")
