render_mode unshaded;

void vertex() {
	HordeAgent agent = horde_agent(VERTEX.x, INSTANCE_ID);
	int bar = agent.record + HORDE_BAR;
	uint reasons = HORDE_BAR_ALWAYS | (agent.health < 1.0 ? HORDE_BAR_WHEN_HURT : 0u);
	bool shows = (agent.traits & reasons) != 0u && !agent.is_dying;
	VERTEX = agent.position + horde_snapped(horde_art_corner(bar + 4, UV) * (shows ? agent.scale : 0.0));
	COLOR *= horde_in_viewport_space(horde_art_vec4(bar));
	horde_health = agent.health;
}

void fragment() {
	COLOR.rgb *= UV.x < horde_health ? 1.0 : 0.15;
}
