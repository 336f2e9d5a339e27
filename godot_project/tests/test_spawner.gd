extends TestCase

var horde
var spawner


func before_each():
	horde = add(LevelKit.manager([], {target_position = Vector2(100, 100)}))
	spawner = add(HordeSpawner2D.new())
	spawner.position = Vector2(1000, 1000)
	spawner.agent_type = HordeAgentType.new()
	spawner.agent_type.radius = 0.1
	spawner.agent_type.max_speed = 0.0


func run(ticks):
	for tick in ticks:
		horde.step()


func offsets():
	var positions = horde.get_agent_positions(horde.get_agent_ids())
	return Array(positions).map(func(position): return position - spawner.position)


func test_it_spawns_at_its_rate():
	for rate in [0.5, 20.0, 250.0]:
		spawner.rate = rate
		spawner.spawned_count = 0
		run(120)
		assert_eq(spawner.spawned_count, int(rate * 2))
	assert_eq(horde.get_agent_count(), 541)


func test_it_waits_at_its_limit_and_replaces_the_dead():
	spawner.rate = 600.0
	spawner.limit = 25
	horde.spawn(spawner.agent_type, Vector2(50, 50))
	run(10)
	assert_eq([spawner.get_alive_count(), horde.get_agent_count()], [25, 26])
	horde.despawn(horde.get_agent_ids().slice(1, 8))
	assert_eq(spawner.get_alive_count(), 18)
	run(10)
	assert_eq([spawner.get_alive_count(), spawner.spawned_count], [25, 32])


func test_it_reports_its_agents_and_finishes_once():
	var heard = []
	spawner.rate = 120.0
	spawner.total = 5
	spawner.spawned.connect(func(ids): heard.append(horde.get_agent_positions(ids).size()))
	spawner.finished.connect(func(): heard.append("finished"))
	run(9)
	assert_eq(heard, [2, 2, 1, "finished"])


func test_it_fills_a_ring_or_a_rectangle():
	spawner.rate = 6000.0
	spawner.min_radius = 300.0
	spawner.max_radius = 350.0
	run(1)
	assert_eq(offsets().filter(func(offset): return absf(offset.length() - 325) < 26).size(), 100)
	horde.despawn(horde.get_agent_ids())
	spawner.area = HordeSpawner2D.AREA_RECTANGLE
	spawner.size = Vector2(400, 20)
	run(1)
	assert_eq(offsets().filter(Rect2(-201, -11, 402, 22).has_point).size(), 100)


func test_it_rests_while_disabled_or_outside_the_tree():
	spawner.enabled = false
	run(6)
	spawner.enabled = true
	scratch.remove_child(spawner)
	run(6)
	assert_eq(horde.get_agent_count(), 0)
	add(spawner)
	run(6)
	assert_eq(horde.get_agent_count(), 2)


func test_it_falls_back_on_the_first_type_of_its_own_manager():
	var other = add(LevelKit.manager([], {target_position = Vector2(100, 100)}))
	other.agent_types.append(HordeAgentType.new())
	spawner.agent_type = null
	run(1)
	spawner.reparent(other)
	run(3)
	other.step()
	assert_eq([horde.get_agent_count(), other.get_agent_count()], [0, 1])


func test_a_handler_may_free_the_spawner_and_the_manager():
	spawner.total = 1
	spawner.spawned.connect(func(_ids): spawner.queue_free())
	spawner.finished.connect(horde.queue_free)
	run(1)
	await frames(2)
	assert_false(is_instance_valid(horde) or is_instance_valid(spawner))


func test_wrong_values_are_refused():
	for property in ["rate", "limit", "total", "spawned_count", "area", "min_radius", "max_radius"]:
		var before = spawner.get(property)
		expect_error(property, spawner.set.bind(property, -1))
		assert_eq(spawner.get(property), before)
	expect_error("size", func(): spawner.size = Vector2(1, NAN))
