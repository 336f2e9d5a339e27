class_name Case
extends Node
## What tests and benchmarks share. Each method runs on a new instance, inside the tree.

## A node at the origin, freed with all its children when the method ends.
var scratch := Node2D.new()
var error_log: ErrorLog


func _init() -> void:
	add_child(scratch)


## Override it to prepare for each method. It may await.
func before_each() -> void:
	pass


## Why the method failed; empty if it did not.
func get_failures() -> PackedStringArray:
	return []


## Puts [param node] under [member scratch], and returns it.
func add(node: Node) -> Node:
	scratch.add_child(node)
	return node


## Waits for [param count] frames, each of which holds one physics tick.
func frames(count := 1) -> void:
	for i in count:
		await get_tree().process_frame


## Adds a camera that sees all of [param area].
func look_at_area(area: Rect2) -> Camera2D:
	var camera := Camera2D.new()
	var fit := get_viewport().get_visible_rect().size / area.size
	camera.position = area.get_center()
	camera.zoom = Vector2.ONE * minf(fit.x, fit.y)
	add(camera)
	camera.make_current()
	return camera
