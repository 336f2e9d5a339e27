class_name DemoHud
extends CanvasLayer
## What every demo shows: its status, its controls, the horde's timings and the menu.

@export var horde: FlowFieldManager
@export var controls := ""

var _tick_ms := 0.0
var _fade: Tween

@onready var _status: Label = %Status
@onready var _gauge: ProgressBar = %Gauge
@onready var _timings: Label = %Timings
@onready var _banner: Label = %Banner
@onready var _menu: DemoMenu = $Menu


func _ready() -> void:
	DemoControls.register()
	%Controls.text = controls + "   ·   O: field   ·   Esc: menu"


func _process(_delta: float) -> void:
	_tick_ms = lerpf(_tick_ms, horde.get_tick_time(), 0.1)
	_timings.text = (
		"%s agents\n%.1f ms a tick\n%d FPS"
		% [grouped(horde.get_agent_count()), _tick_ms, Engine.get_frames_per_second()]
	)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"overlay"):
		horde.debug_overlay = 0 if horde.debug_overlay else FlowFieldManager.OVERLAY_ARROWS


## The gauge shows [param health], from 0 to 1, if it is given.
func show_status(text: String, health := NAN) -> void:
	_status.text = text
	_gauge.visible = not is_nan(health)
	if _gauge.visible:
		_gauge.value = health


func announce(text: String) -> void:
	if _fade:
		_fade.kill()
	_banner.text = text
	_banner.modulate.a = 1.0
	_fade = create_tween()
	_fade.tween_property(_banner, ^"modulate:a", 0.0, 0.5).set_delay(2.0)


func end_game(verdict: String) -> void:
	_banner.hide()
	_menu.open(verdict, false)


## 20000 becomes "20,000".
static func grouped(number: int) -> String:
	if number < 1000:
		return str(number)
	return "%s,%03d" % [grouped(floori(number / 1000.0)), number % 1000]
