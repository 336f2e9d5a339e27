class_name SurvivorWaves
extends Node
## Replaces the walkers that die, and makes the horde larger and tougher with each wave.
## Runners and flyers come from [HordeSpawner2D] nodes under the player.

signal began(wave: int)

const WALKER := preload("res://demos/survivor/enemies/walker.tres")
const BOSS := preload("res://demos/survivor/enemies/boss.tres")
const KEY_STEP := 10000
const WAVE_STEP := 4000
const MAX_SIZE := 100000
const REFILL_PER_TICK := 12

@export var horde: FlowFieldManager
@export var spawners: Array[HordeSpawner2D]
@export var horde_size := 20000

var wave := 1


func _ready() -> void:
	horde.spawn_seed = randi()
	_spawn_walkers(horde_size, 560.0)
	horde.spawn_around(BOSS, horde.target.position, 1100.0, 1300.0, 1)


func _physics_process(_delta: float) -> void:
	_spawn_walkers(clampi(horde_size - horde.get_agent_count(), 0, REFILL_PER_TICK), 3000.0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"add_agents"):
		horde_size += KEY_STEP
		_spawn_walkers(KEY_STEP, 1300.0)
	elif event.is_action_pressed(&"remove_agents"):
		horde_size = maxi(horde_size - KEY_STEP, 0)
		horde.despawn(horde.get_agent_ids().slice(0, KEY_STEP))


func _on_timer_timeout() -> void:
	wave += 1
	if horde_size < MAX_SIZE:
		horde_size += WAVE_STEP
		_spawn_walkers(WAVE_STEP, 1600.0)
	for spawner in spawners:
		spawner.rate *= 1.3
	horde.spawn_off_screen(BOSS, wave - 1)
	began.emit(wave)


func _spawn_walkers(count: int, min_distance: float) -> void:
	var ids := horde.spawn_around(WALKER, horde.target.position, min_distance, 4200.0, count)
	horde.set_agent_health(ids, WALKER.max_health * pow(1.3, wave - 1))
