extends TestCase
## What users stored with format 1 opens whole in every later build. The files are never made again.
## Each [code].txt[/code] holds the values that its game or scene had when it was stored.

const FOLDER = "res://tests/fixtures/format_1/"
const AGENT_READS = [
	"get_agent_positions",
	"get_agent_velocities",
	"get_agent_healths",
	"get_agent_teams",
	"get_agent_type_indices",
	"get_agent_user_data",
	"get_agent_tints",
	"get_agent_scales",
]
const SAVED_PROPERTIES = [
	"grid_width",
	"grid_height",
	"grid_origin",
	"cell_size",
	"bounded",
	"cost_field",
	"target_position",
	"update_rate",
	"congestion_cost",
	"tick_rate",
	"spawn_seed",
]


static func make_manager():
	var horde = FlowFieldManager.new()
	horde.auto_step = false
	horde.position = Vector2(40, -20)
	horde.agent_types.assign([HordeAgentType.new(), null, load(FOLDER + "type.tres")])
	horde.agent_types[0].max_health = 10.0
	return horde


static func describe(horde):
	var ids = horde.get_agent_ids()
	ids.sort()
	var values = {"ids": ids, "tick": horde.get_tick(), "costs": horde.get_costs(), "cells": []}
	for read in AGENT_READS:
		values[read] = horde.call(read, ids)
	for property in SAVED_PROPERTIES:
		values[property] = horde.get(property)
	for y in horde.grid_height:
		for x in horde.grid_width:
			var cell = horde.grid_origin + Vector2i(x, y)
			if horde.is_breakable(cell) or horde.get_stamps_at(cell):
				values.cells.append([cell, horde.is_breakable(cell), horde.get_stamps_at(cell)])
	for field in horde.get_fields():
		var followers = Array(ids).filter(func(id): return horde.get_agent_field(id) == field)
		values["field %d" % field.get_id()] = [
			field.get_goals(), field.flee, field.max_range, field.congestion_cost, followers
		]
	return values


## Nodes by name, and resources by class.
static func plain(value):
	if value is Array:
		return value.map(plain)
	if value is Node:
		return String(value.name)
	return value.get_class() if value is Resource else value


func stored(file):
	return str_to_var(FileAccess.get_file_as_string(FOLDER + file))


func open_game():
	var horde = add(make_manager())
	assert_eq(horde.load_state(FileAccess.get_file_as_bytes(FOLDER + "game.state")), OK)
	return horde


func test_a_saved_state_has_its_values():
	var expected = stored("game.txt").values
	var values = describe(open_game())
	assert_eq(values.size(), expected.size())
	for key in expected:
		assert_eq(values.get(key), expected[key], key)


func test_a_saved_state_has_its_goals():
	var horde = open_game()
	for probe in stored("game.txt").distances:
		var field = horde.get_field(probe.field)
		assert_near(field.get_distance(probe.at), probe.distance, 0.5, str(probe))


func test_a_saved_state_tells_imported_walls_from_painted_ones():
	var horde = open_game()
	var cells = [Vector2i(13, 17), Vector2i(2, 14)]
	assert_eq(cells.map(horde.get_cost), [FlowFieldManager.WALL, FlowFieldManager.WALL])
	horde.import_tile_maps()
	assert_eq(cells.map(horde.get_cost), [1, FlowFieldManager.WALL], "this manager has no level")


func test_a_saved_state_has_its_orders_timers_and_unreported_deaths():
	var horde = open_game()
	var roles = stored("game.txt").roles
	var died = []
	horde.agents_died.connect(func(ids, _positions): died.append(horde.get_agent_user_data(ids)))
	assert_eq(horde.claim_hits([roles.barred, roles.idle], 7, 1.0), [roles.idle])
	var before = {}
	for role in roles:
		before[role] = horde.get_agent_position(roles[role])
	for tick in horde.tick_rate:
		horde.step()
	assert_eq(died, [PackedInt64Array([-77])])
	var ways = {"idle": 0, "holding": 0, "stunned": 0, "driven": 30, "slowed": 50, "scaled": 25}
	for role in ways:
		var way = horde.get_agent_position(roles[role]).distance_to(before[role])
		assert_near(way, ways[role], 3.0, role)
	assert_false(horde.is_alive(roles.despawned))
	assert_false(horde.spawn(horde.agent_types[0], Vector2.ZERO) in roles.values())


func test_a_scene_and_a_type_have_every_property():
	var level = load(FOLDER + "level.tscn").instantiate()
	var expected = stored("level.txt")
	for title in expected:
		var object = load(FOLDER + title) if title.ends_with(".tres") else level.get_node(title)
		for property in expected[title]:
			var value = plain(object.get(property))
			if value is float:
				assert_near(value, expected[title][property], 1e-5, property)
			else:
				assert_eq(value, expected[title][property], property)
	add(level)
	level.get_node("Spawner").enabled = true
	for tick in 30:
		level.get_node("Horde").step()
	await frames(2)
	assert_gt(level.get_node("Spawner").spawned_count, 0)
