class_name Benchmark
extends Case
## The base of the benchmarks. Times are in milliseconds. Results are printed as fields between
## tabs, which `cargo xtask bench` lays out and judges.


func time_ms(work: Callable) -> float:
	var start := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - start) / 1000.0


## The median time of [param work]. [param prepare] runs before each call, and is not timed.
func median_ms(runs: int, work: Callable, prepare := Callable()) -> float:
	var times := PackedFloat64Array()
	for run in runs:
		if prepare:
			prepare.call()
		times.append(time_ms(work))
	return median(times)


## The times of whole frames, one physics tick each. [param each_frame] is called in each.
func frame_times(count: int, each_frame := Callable()) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	await frames()
	for frame in count:
		var start := Time.get_ticks_usec()
		if each_frame:
			each_frame.call()
		await frames()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return times


## The mean time of a frame, which unlike the median counts the work that only some frames do.
func frame_ms(count: int, each_frame := Callable()) -> float:
	var total := 0.0
	for time in await frame_times(count, each_frame):
		total += time
	return total / count


func median(values: PackedFloat64Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


## Reports our time beside a peer's. We are to be [param target] times as fast, or more.
func report(title: String, ours_ms: float, peer_ms: float, target := 0.0) -> void:
	printt("ratio", title, ours_ms, peer_ms, target)


## Reports a figure that has no peer. It is to be [param limit] or less.
func report_value(title: String, value: float, unit := "ms", limit := 0.0) -> void:
	printt("value", title, value, unit, limit)
