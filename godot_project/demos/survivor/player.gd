class_name SurvivorPlayer
extends CharacterBody2D
## An ordinary character, whom the horde chases, shoves and cannot walk through.

const SPEED := 260.0
const RADIUS := 22.0
const MASS := 30.0

@export var horde: FlowFieldManager

@onready var _sprite: AnimatedSprite2D = $Sprite


func _ready() -> void:
	horde.register_body(self, RADIUS, MASS)


func _physics_process(delta: float) -> void:
	var movement := DemoControls.get_movement()
	var in_mud := horde.get_cost(horde.world_to_cell(global_position)) > 1
	velocity = movement * SPEED * (0.65 if in_mud else 1.0) + horde.get_crowd_push(self)
	move_and_slide()

	_sprite.play(&"walk" if movement else &"idle")
	if movement.x:
		_sprite.flip_h = movement.x < 0.0
	_sprite.modulate = _sprite.modulate.lerp(Color.WHITE, 8.0 * delta)


func flinch() -> void:
	_sprite.modulate = Color(2.0, 0.3, 0.3)
