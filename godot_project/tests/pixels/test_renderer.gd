extends PixelCase
## The renderer draws, and the comparisons see it.


func test_a_rectangle_covers_its_pixels():
	var region = Rect2i(0, 0, 64, 64)
	var before = (await grab()).get_region(region)
	var box = add(ColorRect.new())
	box.color = Color.RED
	box.size = Vector2(20, 10)
	var after = (await grab()).get_region(region)
	assert_pixel(after, Vector2i(5, 5), Color.RED)
	assert_eq(count_color(after, Color.RED), 200)
	assert_eq(count_differences(before, after), 200)
