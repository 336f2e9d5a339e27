extends RefCounted
## Every method and property of the addon's classes, as ClassDB lists them.

const CLASSES = [
	"FlowFieldManager", "FlowField", "HordeAgentType", "FlowObstacle2D", "HordeSpawner2D"
]
## The addon's nodes react to these too.
const INHERITED = ["position", "rotation", "scale", "visible", "y_sort_enabled", "process_mode"]

## By class. A method has [code]args[/code].
var of_class := {}

## Typed GDScript reaches a method by another way than [method Object.callv] does: it passes
## pointers, which the engine has not checked. This has one typed call for each method.
var _typed_calls: RefCounted


func _init():
	var source = "extends RefCounted\n"
	for title in CLASSES:
		var methods = ClassDB.class_get_method_list(title, true)
		var properties = ClassDB.class_get_property_list(title, true)
		if ClassDB.is_parent_class(title, "Node2D"):
			var inherited = ClassDB.class_get_property_list("Node2D")
			properties += inherited.filter(func(property): return property.name in INHERITED)
		of_class[title] = properties.filter(func(property): return property.type != TYPE_NIL)
		for method in methods:
			for info in method.args:
				# A node is passed as a Variant that names a class.
				if info.class_name and info.type == TYPE_NIL:
					info.type = TYPE_OBJECT
			source += _typed_call_source(title, method)
			# An accessor is called with the hints of its property.
			for property in properties:
				if method.name == "set_" + property.name and method.args.size() == 1:
					method.args = [property]
			of_class[title].append(method)
	var script = GDScript.new()
	script.source_code = source
	script.reload()
	_typed_calls = script.new()


## Whether a script with these arguments would compile.
func are_typed(method, arguments):
	for index in arguments.size():
		var info = method.args[index]
		var argument = arguments[index]
		if info.type == TYPE_OBJECT and typeof(argument) == TYPE_OBJECT:
			var classes = Array(info.class_name.split(","))
			if not is_instance_valid(argument) or not classes.any(argument.is_class):
				return false
	return arguments.size() == method.args.size()


## [param meanwhile] runs once the arguments are in typed variables, and may free them.
func call_typed(object, method, arguments, meanwhile: Callable):
	var wrapper = "%s_%s" % [object.get_class(), method.name]
	return _typed_calls.call(wrapper, object, arguments, meanwhile)


func _typed_call_source(title, method):
	var source = (
		"func %s_%s(object: %s, values: Array, meanwhile: Callable) -> Variant:\n"
		% [title, method.name, title]
	)
	var names = []
	for info in method.args:
		names.append("argument_%d" % names.size())
		source += "\tvar %s: %s = values[%d]\n" % [names[-1], _type_name(info), names.size() - 1]
	var returns = method.return.type != TYPE_NIL
	var call = "object.%s(%s)" % [method.name, ", ".join(names)]
	return (
		source
		+ "\tmeanwhile.call()\n\t"
		+ ("return %s\n" if returns else "%s\n\treturn null\n") % call
	)


func _type_name(info):
	if info.type == TYPE_OBJECT:
		return info.class_name
	return "Variant" if info.type == TYPE_NIL else type_string(info.type)
