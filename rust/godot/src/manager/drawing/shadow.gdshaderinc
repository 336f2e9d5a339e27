void vertex() {
	HordeAgent agent = horde_agent(VERTEX.x, INSTANCE_ID);
	int shadow = agent.record + HORDE_SHADOW;
	VERTEX = agent.position + horde_art_corner(shadow + 4, UV) * agent.scale;
	COLOR *= horde_in_viewport_space(horde_art_vec4(shadow));
	COLOR.a *= agent.tint.a;
}

void fragment() {
	COLOR.a *= 1.0 - smoothstep(0.7, 1.0, length(2.0 * UV - 1.0));
}
