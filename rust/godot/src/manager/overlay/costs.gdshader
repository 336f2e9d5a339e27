shader_type canvas_item;
render_mode unshaded;

// A texel is a cell's cost, or 0 for a breakable wall.
void fragment() {
	float cost = round(texture(TEXTURE, UV).r * 255.0);
	vec4 fill = vec4(1.0, 0.8, 0.1, cost > 1.0 ? 0.15 + 0.06 * log2(cost) : 0.0);
	if (cost == 255.0) {
		fill = vec4(1.0, 0.15, 0.15, 0.55);
	} else if (cost == 0.0) {
		fill = vec4(0.8, 0.3, 1.0, 0.55);
	}

	// Lines fade out as cells get too small on the screen to have them.
	vec2 cell = UV / TEXTURE_PIXEL_SIZE;
	vec2 pixel = fwidth(cell);
	bool on_line = any(lessThan(fract(cell), pixel));
	float line = on_line ? 0.25 * smoothstep(3.0, 12.0, 1.0 / pixel.x) : 0.0;

	float alpha = fill.a + line * (1.0 - fill.a);
	COLOR = vec4(mix(fill.rgb, vec3(1.0), line / max(alpha, 0.001)), alpha);
}
