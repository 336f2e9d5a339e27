extends TestCase
## Runs the manual's GDScript blocks as they are printed, in the scenes that the pages describe.

const TILES = preload("res://demos/art/tile_set.tres")
const WALL_TILE = Vector2i(0, 3)


## A page's blocks as scripts, by their first lines. It fails unless there are `count` of them.
func scripts_of(page, count):
	var text = FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://../" + page))
	var scripts = {}
	for block in RegEx.create_from_string("(?s)```gdscript\n(.*?)```").search_all(text):
		var script = GDScript.new()
		script.source_code = block.get_string(1)
		assert_eq(script.reload(), OK)
		scripts[script.source_code.get_slice("\n", 0).trim_prefix("# ")] = script
	assert_eq(scripts.size(), count, "every block of %s has a test" % page)
	return scripts


func child(parent, node, node_name):
	node.name = node_name
	parent.add_child(node)
	return node


func give_disc(body, radius):
	var collider = child(body, CollisionShape2D.new(), "Shape")
	collider.shape = CircleShape2D.new()
	collider.shape.radius = radius


func mean_distance(horde, point):
	var positions = Array(horde.get_agent_positions(horde.get_agent_ids()))
	return positions.reduce(func(sum, at): return sum + at.distance_to(point), 0) / positions.size()


func start_first_game(weapons):
	var scripts = scripts_of("docs/getting-started.md", 4)
	var main = scripts["main.gd"].new()
	var walls = child(main, TileMapLayer.new(), "Walls")
	walls.tile_set = TILES
	for cell in [Vector2i(-16, -16), Vector2i(15, 15), Vector2i(3, -1), Vector2i(3, 0)]:
		walls.set_cell(cell, 0, WALL_TILE)
	var layers: Array[TileMapLayer] = [walls]
	child(main, FlowFieldManager.new(), "Horde").tile_map_layers = layers
	var player = child(main, scripts["player.gd"].new(), "Player")
	give_disc(player, 16)
	for weapon in weapons:
		give_disc(child(player, scripts[weapon].new(), weapon.get_basename()), 60)
	return add(main)


func test_the_readme_example_chases_the_player():
	var main = scripts_of("README.md", 1).values()[0].new()
	var player = child(main, Node2D.new(), "Player")
	player.position = Vector2(640, 360)
	add(main)
	await frames(2)
	var horde = main.find_children("*", "FlowFieldManager", true, false)[0]
	assert_gt(horde.get_agent_count(), 999)
	var at_first = mean_distance(horde, player.position)
	await frames(90)
	assert_lt(mean_distance(horde, player.position), at_first - 20)
	var count = horde.get_agent_count()
	main.explode(horde.get_agent_position(horde.get_agent_ids()[0]))
	assert_lt(horde.get_agent_count(), count)


func test_the_first_games_horde_reaches_and_hurts_the_player():
	var main = start_first_game([])
	assert_eq(main.horde.get_agent_count(), 2000)
	assert_eq(main.horde.get_cost(Vector2i(3, 0)), FlowFieldManager.WALL)
	Input.action_press("ui_left")
	await frames(30)
	Input.action_release("ui_left")
	assert_near(main.player.position, Vector2(-100, 0), 5)
	await frames(210)
	assert_lt(main.player.health, 100)
	assert_eq(main.score, 0)


func test_each_of_the_first_games_weapons_scores():
	for weapon in ["gun.gd", "aura.gd"]:
		var main = start_first_game([weapon])
		await frames(200)
		assert_gt(main.score, 0, weapon)
		assert_near(main.horde.get_agent_count(), 2000 - main.score, 10)
		main.queue_free()
		await frames(2)


func test_the_migrated_field_leads_a_body_round_its_wall():
	var scripts = scripts_of("docs/migrating.md", 3)
	var level = scripts["field.gd"].new()
	var field = child(level, FlowFieldManager.new(), "FlowFieldManager")
	add(level)
	var boss = scripts["boss.gd"].new()
	boss.horde = field
	boss.position = field.cell_to_world(Vector2i(18, 20))
	assert_gt(level.direction_at(boss.position).y, 0.5, "away from the goal, to the wall's end")
	add(boss)
	await frames(540)
	assert_near(boss.position, field.cell_to_world(Vector2i(35, 5)), 16)


func test_the_migrated_loot_drops_where_agents_die():
	var loot = add(scripts_of("docs/migrating.md", 3)["loot.gd"].new())
	loot.coin = PackedScene.new()
	loot.coin.pack(add(Node2D.new()))
	var horde = add(FlowFieldManager.new())
	horde.agents_died.connect(loot._on_horde_agents_died)
	var places = [Vector2(50, 50), Vector2(300, 80)]
	horde.kill(horde.spawn_many(HordeAgentType.new(), places))
	await frames(2)
	assert_eq(loot.get_children().map(func(coin): return coin.global_position), places)
