class_name TestCase
extends Case
## The base of the tests. Each assertion returns whether it held, and the test goes on either way.

var _assertions := 0
var _failures := PackedStringArray()


func get_failures() -> PackedStringArray:
	return _failures if _assertions > 0 else PackedStringArray(["the test asserts nothing"])


func assert_true(condition: bool, note := "") -> bool:
	return _check(condition, "expected true", [], note)


func assert_false(condition: bool, note := "") -> bool:
	return _check(not condition, "expected false", [], note)


## An Array equals a packed array with the same elements.
func assert_eq(actual: Variant, expected: Variant, note := "") -> bool:
	return _check(_equal(actual, expected), "got %s, expected %s", [actual, expected], note)


func assert_ne(actual: Variant, other: Variant, note := "") -> bool:
	return _check(not _equal(actual, other), "expected anything but %s", [other], note)


func assert_lt(actual: float, limit: float, note := "") -> bool:
	return _check(actual < limit, "got %s, expected less than %s", [actual, limit], note)


func assert_gt(actual: float, limit: float, note := "") -> bool:
	return _check(actual > limit, "got %s, expected more than %s", [actual, limit], note)


## For numbers and for Vector2.
func assert_near(actual: Variant, expected: Variant, tolerance := 0.001, note := "") -> bool:
	var gap: float = actual.distance_to(expected) if actual is Vector2 else absf(actual - expected)
	return _check(
		gap <= tolerance, "got %s, expected %s within %s", [actual, expected, tolerance], note
	)


## Asserts that [param action] logs exactly one error or warning, and that it holds [param text].
## Await this if the action awaits.
func expect_error(text: String, action: Callable) -> void:
	var place := _place()
	var errors := await errors_from(action)
	var held := errors.size() == 1 and errors[0].contains(text)
	_check(held, "expected one error with '%s', got %s", [text, errors], "", place)


## The errors and warnings that [param action] logs. Script errors and panics still fail the run.
func errors_from(action: Callable) -> PackedStringArray:
	return await error_log.capture(action)


func _check(held: bool, message: String, values: Array, note: String, place := "") -> bool:
	_assertions += 1
	if not held:
		var shown := values.map(func(value: Variant) -> String: return str(value).left(300))
		_failures.append("%s: %s. %s" % [place if place else _place(), message % shown, note])
	return held


## The line of the test that is running.
func _place() -> String:
	for trace in Engine.capture_script_backtraces():
		for frame in trace.get_frame_count():
			if not trace.get_frame_file(frame).begins_with("res://harness/"):
				return "%s:%d" % [trace.get_frame_file(frame), trace.get_frame_line(frame)]
	return "?"


func _equal(a: Variant, b: Variant) -> bool:
	if typeof(a) == typeof(b):
		return a == b
	for kin: Array in [
		[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME], [TYPE_NIL, TYPE_OBJECT]
	]:
		if typeof(a) in kin and typeof(b) in kin:
			return a == b
	return typeof(a) >= TYPE_ARRAY and typeof(b) >= TYPE_ARRAY and Array(a) == Array(b)
