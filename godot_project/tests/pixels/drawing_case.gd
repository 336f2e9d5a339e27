extends PixelCase
## A horde, and beside it a scene of nodes that should look the same.

## The part of the screen that is compared.
const AREA := Rect2i(0, 0, 320, 200)

var horde := FlowFieldManager.new()
var nodes := Node2D.new()


func before_each():
	scratch.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	horde.bounded = false
	horde.auto_step = false
	add(horde)
	add(nodes)
	nodes.hide()


## A texture with no symmetry, unlike that of any other [param number].
func picture(number: int, size := Vector2i(20, 20)) -> ImageTexture:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(Color.from_hsv(fmod(number * 0.382, 1.0), 0.9, 0.9))
	image.fill_rect(
		Rect2i(Vector2i.ZERO, size / 2), Color.from_hsv(fmod(number * 0.21, 1.0), 0.5, 0.5)
	)
	image.fill_rect(Rect2i(size.x - 2, 0, 2, size.y / 3), Color.WHITE)
	image.fill_rect(Rect2i(1, size.y - 3, 3, 2), Color.TRANSPARENT)
	return ImageTexture.create_from_image(image)


func flat(color: Color, size := Vector2i(20, 20)) -> ImageTexture:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)


func part(atlas: Texture2D, region: Rect2, margin := Rect2()) -> AtlasTexture:
	var texture := AtlasTexture.new()
	texture.atlas = atlas
	texture.region = region
	texture.margin = margin
	return texture


## Its agents do not push each other.
func type_of(art: Resource) -> HordeAgentType:
	var type := HordeAgentType.new()
	type.set("sprite_frames" if art is SpriteFrames else "texture", art)
	type.crowd_layers = 0
	type.stagger_animations = false
	return type


func sprite(texture: Texture2D, at: Vector2) -> Sprite2D:
	var node := Sprite2D.new()
	node.texture = texture
	node.position = at
	nodes.add_child(node)
	return node


func steps(count: int):
	for i in count:
		horde.step()


func shot(title := "") -> Image:
	return (await grab(title)).get_region(AREA)


func draw_calls() -> int:
	return get_viewport().get_render_info(
		Viewport.RENDER_INFO_TYPE_CANVAS, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
	)


func assert_like_nodes(title := "", allowed := 0, note := ""):
	horde.hide()
	var bare := await shot()
	nodes.show()
	var expected := await shot()
	nodes.hide()
	horde.show()
	assert_ne(expected.get_data(), bare.get_data(), "the nodes show nothing")
	assert_same_image(await shot(title), expected, allowed, note)
