class_name DemoEffects
extends Node2D
## Flashes of light that fade and free themselves. They are only for show.

const BLAST := preload("res://demos/art/blast.svg")


func beam(from: Vector2, to: Vector2, width: float, color: Color) -> void:
	var line := Line2D.new()
	line.points = [from, to]
	line.width = width
	line.antialiased = true
	line.begin_cap_mode = Line2D.LINE_CAP_ROUND
	line.end_cap_mode = Line2D.LINE_CAP_ROUND
	_fade(line, color, 0.25).tween_property(line, ^"width", 0.0, 0.25)


func blast(center: Vector2, radius: float, color: Color) -> void:
	var ring := Sprite2D.new()
	var full_size := Vector2.ONE * radius * 2.0 / BLAST.get_width()
	ring.texture = BLAST
	ring.position = center
	ring.scale = full_size * 0.4
	var growth := _fade(ring, color, 0.4).tween_property(ring, ^"scale", full_size, 0.4)
	growth.set_trans(Tween.TRANS_EXPO).set_ease(Tween.EASE_OUT)


## A shot that flies from one point to the other.
func bolt(from: Vector2, to: Vector2, width: float, color: Color) -> void:
	var line := Line2D.new()
	line.points = [from.direction_to(to) * -28.0, Vector2.ZERO]
	line.width = width
	line.antialiased = true
	line.position = from
	_fade(line, color, 0.2).tween_property(line, ^"position", to, 0.15)


func _fade(effect: Node2D, color: Color, seconds: float) -> Tween:
	effect.modulate = color
	effect.use_parent_material = true
	add_child(effect)
	var tween := effect.create_tween().set_parallel()
	tween.tween_property(effect, ^"modulate:a", 0.0, seconds).set_trans(Tween.TRANS_QUAD).set_ease(
		Tween.EASE_IN
	)
	tween.finished.connect(effect.queue_free)
	return tween
