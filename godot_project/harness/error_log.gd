class_name ErrorLog
extends Logger
## Keeps the errors and warnings that the engine logs, from any thread.

var _messages := PackedStringArray()
var _mutex := Mutex.new()


## Returns the messages since the last call.
func take() -> PackedStringArray:
	_mutex.lock()
	var taken := _messages
	_messages = PackedStringArray()
	_mutex.unlock()
	return taken


## Returns the messages that [param action] causes, and marks them in the log as expected.
func capture(action: Callable) -> PackedStringArray:
	var earlier := take()
	printerr("<expected errors>")
	await action.call()
	printerr("</expected errors>")
	var caused := take()
	_keep(earlier)
	return caused


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_keep([code if rationale.is_empty() else rationale])


func _keep(messages: PackedStringArray) -> void:
	_mutex.lock()
	_messages.append_array(messages)
	_mutex.unlock()
