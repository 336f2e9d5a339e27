extends Node2D
## The tower defence's rules: waves, lives and bounty. Its child Builder places the towers.

const OGRE := preload("res://demos/defence/creeps/ogre.tres")
const MAX_LIVES := 100
const LAST_WAVE := 10
const OGRE_LIVES := 10
const KILLS_PER_GOLD := 4

var lives := MAX_LIVES
var wave := 0
var kills := 0

@onready var _horde: FlowFieldManager = $Horde
@onready var _builder: DefenceBuilder = $Builder
@onready var _walkers: HordeSpawner2D = $Entrance/Walkers
@onready var _runners: HordeSpawner2D = $Entrance/Runners
@onready var _ogres: HordeSpawner2D = $Entrance/Ogres
@onready var _wave_timer: Timer = $WaveTimer
@onready var _hud: DemoHud = $Hud


func _ready() -> void:
	_start_wave()


func _process(_delta: float) -> void:
	var status := "Wave %d of %d   Gold %d   Lives %d"
	_hud.show_status(status % [wave, LAST_WAVE, _builder.gold, lives], float(lives) / MAX_LIVES)
	var all_are_out := wave == LAST_WAVE and _walkers.spawned_count == _walkers.total
	if lives == 0:
		_hud.end_game("The keep fell in wave %d" % wave)
	elif all_are_out and _horde.get_agent_count() == 0:
		_hud.end_game("The keep stands\n%s creeps slain" % DemoHud.grouped(kills))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"next_wave"):
		_start_wave()


func _start_wave() -> void:
	if wave == LAST_WAVE:
		return
	wave += 1
	_send(_walkers, 220 + 80 * wave, 14.0)
	_send(_runners, 20 * wave, 10.0)
	_send(_ogres, wave, 12.0)
	_wave_timer.start()
	_hud.announce("Wave %d" % wave)


## Adds to the total, so that a wave that is called early comes on top of the one before.
func _send(spawner: HordeSpawner2D, count: int, seconds: float) -> void:
	spawner.total += count
	spawner.rate = (spawner.total - spawner.spawned_count) / seconds


func _on_spawned(ids: PackedInt64Array) -> void:
	var type := _horde.get_agent_type(ids[0])
	_horde.set_agent_health(ids, type.max_health * pow(1.35, wave - 1))


func _on_horde_agents_died(ids: PackedInt64Array, _positions: PackedVector2Array) -> void:
	_builder.gold += floori(float(kills % KILLS_PER_GOLD + ids.size()) / KILLS_PER_GOLD)
	kills += ids.size()


func _on_horde_agents_arrived(ids: PackedInt64Array) -> void:
	var ogres := _horde.filter_agents(ids, FlowFieldManager.ALL_TEAMS, OGRE).size()
	lives = maxi(lives - (ids.size() - ogres) - ogres * OGRE_LIVES, 0)
	$Effects.blast(_horde.target.position, 120.0, Color.RED)
