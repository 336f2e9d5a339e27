extends "drawing_case.gd"
## Hits, attacks, deaths and health bars.

const AT := Vector2(100, 100)


## Each clip is one frame of one colour, a tenth of a second long, and loops as new clips do.
func fighter() -> HordeAgentType:
	var art := SpriteFrames.new()
	var colors := {"Idle": Color.RED, "Attack": Color.GREEN, "Death": Color.BLUE}
	for clip in colors:
		art.add_animation(clip)
		art.set_animation_speed(clip, 10.0)
		art.add_frame(clip, part(flat(colors[clip]), Rect2(0, 0, 20, 20), Rect2(20, 0, 20, 0)))
	var type := type_of(art)
	type.offset = Vector2(-4, 0)
	type.max_health = 10.0
	type.flash_duration = 0.0
	return type


func test_a_hit_flashes_and_fades():
	var type := fighter()
	type.flash_duration = 0.2
	var ids := horde.spawn_many(type, [AT, AT * 1.5])
	horde.damage([ids[0]], 1.0)
	steps(1)
	var image := await shot()
	assert_pixel(image, AT, Color.WHITE)
	assert_pixel(image, AT * 1.5, Color.RED, "the other one")
	assert_pixel(image, AT - Vector2(10, 0), Color.BLACK, "only its shape")
	steps(6)
	assert_pixel(await shot(), AT, Color(1.0, 0.5, 0.5))
	steps(7)
	assert_pixel(await shot(), AT, Color.RED)


func test_an_attack_plays_once_and_faces_its_victim():
	var type := fighter()
	type.attack_damage = 1.0
	horde.spawn(type, AT)
	var victim := type_of(flat(Color.TRANSPARENT))
	victim.team = 1
	victim.max_health = 10.0
	horde.spawn(victim, AT - Vector2(17, 0))
	steps(2)
	var image := await shot()
	assert_pixel(image, AT - Vector2(12, 0), Color.GREEN)
	assert_pixel(image, AT + Vector2(12, 0), Color.BLACK)
	steps(10)
	assert_pixel(await shot(), AT - Vector2(12, 0), Color.RED)


func test_the_dead_finish_their_clip_in_their_own_looks():
	var type := fighter()
	var id := horde.spawn(type, AT)
	horde.set_agent_tint([id], Color(1.0, 1.0, 0.5))
	horde.damage([id], 10.0)
	horde.spawn(type, AT * 1.5)
	assert_eq(horde.query_circle(AT, 10.0), [])
	for ticks in [0, 1, 4]:
		steps(ticks)
		var image := await shot()
		assert_pixel(image, AT, Color(0.0, 0.0, 0.5))
		assert_pixel(image, AT * 1.5, Color.RED, "the next one in its slot")
		assert_eq(horde.get_drawn_count(), 2)
	steps(3)
	assert_pixel(await shot(), AT, Color.BLACK)


func test_a_despawn_leaves_no_corpse():
	horde.despawn([horde.spawn(fighter(), AT)])
	steps(1)
	assert_pixel(await shot(), AT, Color.BLACK)


func test_health_bars_show_what_is_left():
	var type := fighter()
	type.health_bar = HordeAgentType.HEALTH_BAR_WHEN_HURT
	type.health_bar_size = Vector2(40, 4)
	type.health_bar_color = Color.CYAN
	var id := horde.spawn(type, AT)
	var bar := AT + type.health_bar_offset
	assert_pixel(await shot(), bar, Color.BLACK)
	horde.damage([id], 7.5)
	var image := await shot("drawing_health_bar")
	assert_pixel(image, bar - Vector2(11, 0), Color.CYAN)
	assert_pixel(image, bar - Vector2(9, 0), Color(0.0, 0.15, 0.15))
	horde.heal([id], 10.0)
	assert_pixel(await shot(), bar, Color.BLACK)
	type.health_bar = HordeAgentType.HEALTH_BAR_ALWAYS
	horde.spawn(type_of(flat(Color.RED)), bar + Vector2(0, 8))
	horde.teleport([id], [AT])
	assert_pixel(await shot(), bar, Color.CYAN, "over other agents")
