extends TestCase
## The assertions can fail.

const THREADED_PHYSICS = true


func failures_of(body):
	var inner = TestCase.new()
	inner.error_log = error_log
	body.call(inner)
	var count = inner.get_failures().size()
	inner.free()
	return count


func test_a_test_without_assertions_fails():
	assert_eq(failures_of(func(_case): pass), 1)


func test_wrong_values_fail():
	assert_true(failures_of(func(case): case.assert_eq(1, 2)) == 1)
	assert_eq(failures_of(func(case): case.assert_eq("1", 1)), 1)
	assert_eq(failures_of(func(case): case.assert_eq(PackedInt64Array([1]), [2])), 1)
	assert_eq(failures_of(func(case): case.assert_eq(PackedInt64Array([1]), [1])), 0)
	assert_eq(failures_of(func(case): case.assert_near(NAN, 1.0)), 1)
	assert_eq(failures_of(func(case): case.assert_near(Vector2.ONE, Vector2.ZERO, 1.0)), 1)


func test_an_expected_error_must_come_exactly_once():
	for count in 3:
		var complain = func():
			for i in count:
				push_error("radius is negative")
		assert_eq(failures_of(func(case): case.expect_error("radius", complain)), int(count != 1))
	assert_eq(failures_of(func(case): case.expect_error("mass", push_error.bind("radius"))), 1)


func test_the_feature_tag_puts_physics_on_its_own_thread():
	var threaded = ProjectSettings.get_setting_with_override("physics/2d/run_on_separate_thread")
	assert_eq(threaded, OS.has_environment("GODOT_EDITOR_CUSTOM_FEATURES"))
