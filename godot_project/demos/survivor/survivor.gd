extends Node2D
## The survivor's rules: health, score, levels and potions. Its child Waves brings the enemies.

const BOSS := preload("res://demos/survivor/enemies/boss.tres")
const POTION := preload("res://demos/survivor/potion.tscn")
const MAX_HEALTH := 100.0
const POTION_HEALTH := 30.0
const BOSS_SCORE := 1000
const FIRST_LEVEL_SCORE := 2000

var health := MAX_HEALTH
var score := 0
var level := 1

@onready var _horde: FlowFieldManager = $Horde
@onready var _player: SurvivorPlayer = $Player
@onready var _waves: SurvivorWaves = $Waves
@onready var _effects: DemoEffects = $Effects
@onready var _hud: DemoHud = $Hud


func _process(_delta: float) -> void:
	var status := "Wave %d   Level %d\nScore %s" % [_waves.wave, level, DemoHud.grouped(score)]
	_hud.show_status(status, health / MAX_HEALTH)
	if health <= 0.0:
		_hud.end_game("The horde got you\nScore %s" % DemoHud.grouped(score))


func _on_horde_node_attacked(_node: Node2D, _ids: PackedInt64Array, damage: float) -> void:
	health -= damage
	_player.flinch()


func _on_horde_agents_died(ids: PackedInt64Array, _positions: PackedVector2Array) -> void:
	var bosses := _horde.filter_agents(ids, FlowFieldManager.ALL_TEAMS, BOSS)
	score += ids.size() + bosses.size() * BOSS_SCORE
	if score >= FIRST_LEVEL_SCORE * level * level:
		level += 1
		get_tree().call_group(&"weapons", &"upgrade")
		_hud.announce("Level %d: stronger weapons" % level)


func _on_waves_began(wave: int) -> void:
	_hud.announce("Wave %d" % wave)


func _on_potion_timer_timeout() -> void:
	var spot := _player.position + Vector2(800, 480) * Vector2.from_angle(randf() * TAU)
	if _horde.is_reachable(_player.position, spot):
		var potion: Area2D = POTION.instantiate()
		potion.position = spot
		potion.body_entered.connect(_drink.bind(potion).unbind(1))
		add_child(potion)


func _drink(potion: Area2D) -> void:
	health = minf(health + POTION_HEALTH, MAX_HEALTH)
	var victims := _horde.query_circle(potion.position, 520.0)
	_horde.apply_radial_impulse(victims, potion.position, 900.0)
	_horde.damage(victims, 20.0 * level)
	_effects.blast(potion.position, 520.0, Color.HOT_PINK)
	potion.queue_free()
