extends RefCounted
## Seeded arguments for any parameter or property that ClassDB describes. Most are plausible, so
## that a run builds up a game; the rest are hostile.

const INTS = [
	0, -1, 1, 255, 256, 4097, 2000001, -4097, 1 << 31, 1 << 32, -(1 << 31), -9223372036854775807
]
const FLOATS = [NAN, INF, -INF, 0.0, -1.0, 1e-40, 1e-6, 0.01, 1e3, 1e5, 1e7, -1e7, 3e38, 1e300]
const CELLS = [0, -1, 4096, 10000000, -10000000, (1 << 31) - 1, -(1 << 31)]
const NAMES = ["", "cost", "idle", "walk", "attack", "death", "default", "ü\n%s"]
## The highest plausible value, by name, where no hint gives one.
const TOPS = {
	"cost": 255,
	"count": 60,
	"mode": 2,
	"priority": 4,
	"team": 2,
	"teams": 7,
	"crowd_layers": 3,
	"thread_count": 3,
	"grid_width": 90,
	"grid_height": 90,
	"x": 40,
	"y": 40,
	"amount": 2,
	"strength": 1,
	"duration": 1,
	"cooldown": 1,
	"angle": 6,
	"scale": 3,
	"radius": 40,
}

var random := RandomNumberGenerator.new()
## The share of values that are hostile.
var hostility := 0.1
## What object arguments are chosen from. Some may have been freed.
var objects := []
## States that were saved earlier.
var states := []
## Living and dead.
var ids := PackedInt64Array()
var cell_count := 0

## Arrays that run side by side in one call get this length, unless they are hostile.
var _length := 0


func pick(list):
	return list[random.randi() % list.size()]


func chance(share):
	return random.randf() < share


func arguments(infos):
	_length = random.randi_range(1, 40)
	return infos.map(value)


func value(info):
	# The engine does not check its own enum.
	var hostile = chance(hostility) and info.name != "process_mode"
	var made = null
	match info.type:
		TYPE_BOOL:
			made = chance(0.6)
		TYPE_INT:
			made = pick(INTS) + pick([0, 0, -1]) if hostile else _whole(info)
		TYPE_FLOAT:
			made = pick(FLOATS) if hostile else _number(info)
		TYPE_STRING, TYPE_STRING_NAME:
			made = pick(NAMES)
		TYPE_VECTOR2:
			made = point(hostile) * (0.003 if info.name == "scale" else 1.0)
		TYPE_VECTOR2I:
			made = _cell(hostile) - Vector2i(20, 20) * int(info.name == "grid_origin")
		TYPE_RECT2:
			made = Rect2(point(hostile and chance(0.5)), point(hostile).abs() / 4.0)
			made.size *= -1.0 if chance(hostility) else 1.0
		TYPE_RECT2I:
			made = Rect2i(_cell(hostile and chance(0.5)), _cell(hostile) / (1 if hostile else 4))
		TYPE_COLOR:
			made = Color(random.randf(), pick(FLOATS) if hostile else 1.0, 0.5, random.randf())
		TYPE_RID:
			made = rid_from_int64(random.randi() if hostile else 0)
		TYPE_OBJECT:
			made = _object(info.class_name, hostile)
		TYPE_NIL:
			made = pick([1.5, "text", [null], {}]) if hostile else _types()
		TYPE_DICTIONARY:
			made = {pick([1, 9, 255]): pick([0, "a", null, 1.5] if hostile else [1, 30, 255])}
		TYPE_ARRAY:
			made = _objects(info.hint_string.get_slice(":", info.hint_string.count(":")), hostile)
		_:
			made = _packed(info, hostile)
	return made


func point(hostile := false):
	var plausible = Vector2(random.randf_range(-50, 900), random.randf_range(-50, 700))
	if hostile:
		return Vector2(pick(FLOATS), pick(FLOATS) if chance(0.5) else plausible.y)
	return plausible.snappedf(16.0) if chance(0.2) else plausible


func _cell(hostile):
	var plausible = Vector2i(random.randi_range(0, 30), random.randi_range(0, 24))
	return Vector2i(pick(CELLS), pick(CELLS + [plausible.y])) if hostile else plausible


func _whole(info):
	if info.name == "id":
		return pick(ids) if ids and chance(0.8) else random.randi_range(0, 6)
	if info.name == "cost" and chance(0.5):
		return FlowFieldManager.WALL
	if info.hint == PROPERTY_HINT_ENUM:
		return random.randi_range(0, info.hint_string.count(","))
	return roundi(_number(info))


func _number(info):
	var span = [0.0, TOPS.get(info.name, 200.0 if info.type == TYPE_FLOAT else 15.0)]
	if info.hint == PROPERTY_HINT_RANGE and not TOPS.has(info.name):
		span = info.hint_string.split_floats(",")
	return lerpf(span[0], span[1], random.randf() * random.randf())


func _object(classes, hostile):
	if hostile:
		return pick(objects) if chance(0.5) else null
	var fits = func(object):
		return is_instance_valid(object) and Array(classes.split(",")).any(object.is_class)
	var fitting = objects.filter(fits)
	return pick(fitting) if fitting else null


func _objects(element_class, hostile):
	var list = Array([], TYPE_OBJECT, element_class, null)
	for i in random.randi_range(0, 4):
		list.append(null if hostile and chance(0.5) else _object(element_class, false))
	if hostile and chance(0.5):
		list.make_read_only()
	return list


func _types():
	return pick([null, _object("HordeAgentType", false), _objects("HordeAgentType", false)])


func _packed(info, hostile):
	if info.name == "state" and states:
		var state = pick(states)
		return state.slice(0, random.randi() % (state.size() + 1)) if hostile else state
	var list = type_convert([], info.type)
	var length = pick([0, 1, 2, 300]) if hostile and chance(0.5) else _length
	if info.type == TYPE_PACKED_BYTE_ARRAY:
		list.resize(length if hostile else cell_count)
		list.fill(pick([0, 1, 1, 1, 3, 255]))
		for i in mini(list.size(), 500):
			list[random.randi() % list.size()] = pick([1, 9, 255, 255])
		return list
	for i in length:
		var spoilt = hostile and chance(2.0 / length)
		match info.type:
			TYPE_PACKED_VECTOR2_ARRAY:
				list.append(point(spoilt))
			TYPE_PACKED_INT64_ARRAY:
				list.append(pick(INTS) if spoilt or ids.is_empty() else pick(ids))
			TYPE_PACKED_FLOAT32_ARRAY:
				list.append(pick(FLOATS) if spoilt else random.randf())
	return list
