extends SceneTree
## Runs the methods PREFIX* of the scripts FOLDER/PREFIX*.gd, each on a new [Case].
## Its arguments are: FOLDER PREFIX --filter=TEXT

var _log := ErrorLog.new()
var _passed := 0
var _failed := 0


func _initialize() -> void:
	_run_all.call_deferred()


func _run_all() -> void:
	var args := OS.get_cmdline_user_args()
	var prefix := args[1]
	# The headless window is tiny, and would cull what a game's camera sees.
	root.size = root.content_scale_size
	OS.add_logger(_log)
	for file in DirAccess.get_files_at(args[0]):
		if file.begins_with(prefix) and file.ends_with(".gd"):
			await _run_file(args[0].path_join(file), prefix, args[2].trim_prefix("--filter="))
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	quit(1 if _failed > 0 else 0)


func _run_file(path: String, prefix: String, filter: String) -> void:
	var file := path.get_file()
	var source := FileAccess.get_file_as_string(path)
	var threaded: bool = ProjectSettings.get_setting_with_override(
		"physics/2d/run_on_separate_thread"
	)
	if threaded and not source.contains("const THREADED_PHYSICS"):
		return
	# Reading the text leaves unloaded the scripts that the filter rules out.
	for found in RegEx.create_from_string("(?m)^func (%s\\w+)" % prefix).search_all(source):
		var method := found.get_string(1)
		var title := "%s::%s" % [file.get_basename(), method]
		if filter.is_empty() or title.contains(filter):
			var script: GDScript = load(path)
			if script == null or not script.can_instantiate():
				_record(file, _log.take() + PackedStringArray(["the script does not compile"]))
				return
			await _run_case(script.new(), method, title)


func _run_case(case: Case, method: String, title: String) -> void:
	var start := Time.get_ticks_msec()
	case.error_log = _log
	root.add_child(case)
	await process_frame
	await case.before_each()
	await case.call(method)
	var failures := case.get_failures()
	case.queue_free()
	paused = false
	Engine.time_scale = 1.0
	await process_frame
	await process_frame
	_record("%s (%d ms)" % [title, Time.get_ticks_msec() - start], failures + _log.take())


func _record(title: String, failures: PackedStringArray) -> void:
	if failures.is_empty():
		_passed += 1
		print("ok   ", title)
		return
	_failed += 1
	print("FAIL ", title)
	for failure in failures.slice(0, 10):
		print("       ", failure)
