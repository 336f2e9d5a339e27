extends Node2D
## The battle's rules: who starts where, reinforcements and victory. The agents do the fighting.
## Red follows the main field, whose target is the blue keep.

const SOLDIER := preload("res://demos/rts/units/soldier.tres")
const ARCHER := preload("res://demos/rts/units/archer.tres")
const KNIGHT := preload("res://demos/rts/units/knight.tres")
const GOLEM := preload("res://demos/rts/units/golem.tres")
const COMPANY: Dictionary[HordeAgentType, int] = {SOLDIER: 700, ARCHER: 260, KNIGHT: 36, GOLEM: 4}
const RELIEF: Dictionary[HordeAgentType, int] = {SOLDIER: 200, ARCHER: 80, KNIGHT: 12, GOLEM: 1}
const MAX_TROOPS := 5000
const ARROWS_PER_TICK := 3

@onready var _horde: FlowFieldManager = $Horde
@onready var _blue: RtsArmy = $Blue
@onready var _red: RtsArmy = $Red
@onready var _effects: DemoEffects = $Effects
@onready var _hud: DemoHud = $Hud


func _ready() -> void:
	for camp: Control in $BlueCamps.get_children():
		_blue.muster(COMPANY, camp.get_rect())
	for camp: Control in $RedCamps.get_children():
		_horde.order_follow(_red.muster(COMPANY, camp.get_rect()))
	_red.muster(RELIEF, $Garrison.get_rect())
	_blue.march(_blue.muster(COMPANY, $Vanguard.get_rect()), _red.position)
	_hud.announce("Break the palisade and take the red keep")
	_count_troops()


func _count_troops() -> void:
	var counts := [_blue.get_troops().size(), _red.get_troops().size()]
	var status := "Blue %s   Red %s" % counts.map(DemoHud.grouped)
	_hud.show_status(status, _blue.health / RtsArmy.MAX_HEALTH)


func _reinforce() -> void:
	if _blue.get_troops().size() < MAX_TROOPS:
		_blue.muster(RELIEF, $BlueCamps.get_children().pick_random().get_rect())
	if _red.get_troops().size() < MAX_TROOPS:
		var camp: Control = $RedCamps.get_children().pick_random()
		_horde.order_follow(_red.muster(RELIEF, camp.get_rect()))


## A few of each tick's shots are enough to fill the air.
func _on_horde_agents_attacked(ids: PackedInt64Array, victims: PackedInt64Array) -> void:
	var archers := _horde.filter_agents(ids, FlowFieldManager.ALL_TEAMS, ARCHER)
	for archer in archers.slice(0, ARROWS_PER_TICK):
		var victim := victims[ids.find(archer)]
		if _horde.is_alive(archer) and _horde.is_alive(victim):
			var ends := _horde.get_agent_positions([archer, victim])
			_effects.bolt(ends[0] + Vector2(0, -20), ends[1] + Vector2(0, -20), 4.0, Color.WHEAT)
