class_name PixelCase
extends TestCase
## The base of the tests that look at what a real renderer draws, on a black background.

## How far a channel may be off, from 0 to 1: the renderers round differently.
const TOLERANCE := 0.04


func _enter_tree() -> void:
	RenderingServer.set_default_clear_color(Color.BLACK)


## The next frame. With a [param title], it is also saved under target/pictures/.
func grab(title := "") -> Image:
	await frames()
	await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	if title:
		var file := "%s.%s.png" % [title, RenderingServer.get_current_rendering_method()]
		image.save_png(OS.get_environment("FLOWFIELD_PICTURES").path_join(file))
	return image


func assert_pixel(image: Image, at: Vector2i, expected: Color, note := "") -> bool:
	var actual := image.get_pixelv(at)
	var held := is_alike(actual, expected)
	return _check(held, "pixel %s is %s, expected %s", [at, actual, expected], note)


## Asserts that two images differ in at most [param allowed] pixels.
func assert_same_image(actual: Image, expected: Image, allowed := 0, note := "") -> bool:
	var count := count_differences(actual, expected)
	return _check(count <= allowed, "%s pixels differ, %s may", [count, allowed], note)


func count_differences(a: Image, b: Image) -> int:
	assert(a.get_size() == b.get_size(), "the images differ in size")
	if a.get_data() == b.get_data():
		return 0
	return _count(
		a, func(at: Vector2i) -> bool: return not is_alike(a.get_pixelv(at), b.get_pixelv(at))
	)


## To count within a part, pass [method Image.get_region], which is also much quicker.
func count_color(image: Image, color: Color) -> int:
	return _count(image, func(at: Vector2i) -> bool: return is_alike(image.get_pixelv(at), color))


func is_alike(a: Color, b: Color) -> bool:
	return maxf(absf(a.r - b.r), maxf(absf(a.g - b.g), absf(a.b - b.b))) <= TOLERANCE


func _count(image: Image, counts: Callable) -> int:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			count += int(counts.call(Vector2i(x, y)))
	return count
