// Places and animates the agents of a FlowFieldManager. Include it right after `shader_type`.
//
// It brings a vertex(). To write your own, define HORDE_CUSTOM_VERTEX before the include and begin
// with `HORDE_VERTEX;`. VERTEX is then global, and UV and COLOR are the frame's and the tint.

render_mode skip_vertex_transform;

// ---- For your shader ----

// The agent's global position.
varying flat highp vec2 horde_position;
// The flash's colour, with its present strength as alpha.
varying flat vec4 horde_flash;
// From 0 to 1 across the frame, wherever that lies in its texture.
varying vec2 horde_frame_uv;
// The frame in UV: left, top, right and bottom.
varying flat highp vec4 horde_region;
// The share of its health that the agent has left. Always 1 unless a living type has a health bar.
varying flat float horde_health;
// From 0 to 1, and the same all through the agent's life.
varying flat float horde_random;
// From 0 to 1 through the death clip, and 0 while the agent lives.
varying flat float horde_dying;
// Where the frame's x axis (xy) and y axis (zw) point, after flip and rotation.
varying flat vec4 horde_axes;

vec4 horde_flashed(vec4 color) {
	return vec4(mix(color.rgb, horde_flash.rgb, horde_flash.a), color.a);
}

// ---- Internal: it changes with the library, whose `looks` module writes these words ----

uniform highp sampler2D horde_picture : filter_nearest, repeat_disable;
uniform highp sampler2D horde_art : filter_nearest, repeat_disable;
// The length of a plane, the ranks of the optional planes, the start of the draws, and whether to snap.
uniform highp ivec4 horde_layout;
// In 256ths of a second.
uniform highp int horde_now;
// The engine darkens it where it draws in linear light, as in an HDR viewport.
uniform vec4 horde_grey : source_color = vec4(0.5);

const uint HORDE_GAIT = 0u;
const uint HORDE_STRUCK_AT = 1u;
const uint HORDE_HURT_AT = 2u;
const uint HORDE_PLAYED = 3u;
const uint HORDE_PLAYED_AT = 4u;
const uint HORDE_TINT = 5u;
const uint HORDE_SCALE = 6u;
const uint HORDE_WOUNDS = 7u;

// Places in a kind's record.
const int HORDE_FLASH_LENGTH = 1;
const int HORDE_KIND_TINT = 2;
const int HORDE_FLASH_COLOR = 6;
const int HORDE_SHADOW = 10;
const int HORDE_BAR = 18;
const int HORDE_ACTIONS = 26;

const uint HORDE_ROTATES = 1u;
const uint HORDE_STAGGERED = 2u;
const uint HORDE_BAR_WHEN_HURT = 4u;
const uint HORDE_BAR_ALWAYS = 8u;

const uint HORDE_MIRRORED = 1u;
const uint HORDE_LOOPS = 2u;
const uint HORDE_FIRST_FRAME = 4u;

struct HordeAgent {
	int entry;
	int record;
	uint traits;
	bool is_dying;
	vec2 position;
	float scale;
	float random;
	float health;
	vec4 tint;
};

struct HordeCorner {
	vec2 vertex;
	vec2 uv;
	vec4 region;
	vec4 axes;
	float progress;
};

// Words travel as RGBA8, the one format that every GPU reads back exactly.
uint horde_word(vec4 texel) {
	uvec4 bytes = uvec4(texel * 255.0 + 0.5);
	return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}

uint horde_picture_word(int at) {
	return horde_word(texelFetch(horde_picture, ivec2(at & 4095, at >> 12), 0));
}

uint horde_art_word(int at) {
	return horde_word(texelFetch(horde_art, ivec2(at & 4095, at >> 12), 0));
}

float horde_art_float(int at) {
	return uintBitsToFloat(horde_art_word(at));
}

vec4 horde_art_vec4(int at) {
	return vec4(horde_art_float(at), horde_art_float(at + 1), horde_art_float(at + 2), horde_art_float(at + 3));
}

// A corner of a box that is stored as left, right, top and bottom.
vec2 horde_art_corner(int box, vec2 corner) {
	return vec2(horde_art_float(box + int(corner.x)), horde_art_float(box + 2 + int(corner.y)));
}

uint horde_optional(uint plane, int entry) {
	int rank = int((uint(horde_layout.y) >> (4u * plane)) & 15u);
	if (rank == 0) {
		return 0u;
	}
	return horde_picture_word(rank * horde_layout.x + entry);
}

vec4 horde_in_viewport_space(vec4 color) {
	if (horde_grey.r > 0.4) {
		return color;
	}
	vec3 bright = pow((max(color.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
	return vec4(mix(color.rgb / 12.92, bright, step(0.04045, color.rgb)), color.a);
}

vec2 horde_snapped(vec2 point) {
	return horde_layout.w == 0 ? point : floor(point + 0.5);
}

// Drawing runs up to a tick, of at most a second, behind the times that are stamped on agents.
float horde_age(uint difference, uint mask) {
	return max(float((difference + 256u) & mask) - 256.0, 0.0);
}

float horde_time_since(uint plane, int entry) {
	return horde_age(uint(horde_now) - horde_optional(plane, entry), ~0u);
}

// `draw` is negative in a draw of all instances.
HordeAgent horde_agent(float draw, int index) {
	int first = draw < 0.0 ? 0 : int(horde_picture_word(horde_layout.z + int(draw)));
	int entry = int(horde_picture_word(first + index) & 4194303u);
	int stride = horde_layout.x;
	uvec2 position = uvec2(horde_picture_word(stride + entry), horde_picture_word(2 * stride + entry));
	uint role = horde_picture_word(3 * stride + entry);
	int record = int(horde_art_word(int(role & 4095u)));
	uint tint = ~horde_optional(HORDE_TINT, entry);
	vec4 own_tint = vec4((uvec4(tint) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u)) / 255.0;
	return HordeAgent(
		entry,
		record,
		horde_art_word(record),
		(role & 4096u) != 0u,
		horde_snapped(uintBitsToFloat(position)),
		uintBitsToFloat(horde_optional(HORDE_SCALE, entry) ^ floatBitsToUint(1.0)),
		float(role >> 16u) / 65536.0,
		1.0 - uintBitsToFloat(horde_optional(HORDE_WOUNDS, entry)),
		horde_in_viewport_space(own_tint * horde_art_vec4(record + HORDE_KIND_TINT))
	);
}

// Actions 0 to 3 are idle, walk, attack and death. Zero if the kind has no such clip.
uint horde_pose(HordeAgent agent, uint action, uint gait) {
	if (action >= (agent.traits >> 16u)) {
		return 0u;
	}
	uint direction = (((gait >> 24u) + 16u) >> 5u) & 7u;
	return horde_art_word(agent.record + HORDE_ACTIONS + int(8u * action + direction));
}

float horde_length(uint pose) {
	int clip = int(pose >> 3u);
	return horde_art_float(clip + int(horde_art_word(clip)));
}

// Death comes first, then a script's clip, then an attack, and then walking or idling.
uint horde_present_pose(HordeAgent agent, uint gait, out float time) {
	float struck = horde_time_since(HORDE_STRUCK_AT, agent.entry);
	time = struck;
	if (agent.is_dying) {
		return horde_pose(agent, 3u, gait);
	}
	uint played = horde_optional(HORDE_PLAYED, agent.entry);
	if (played != 0u) {
		uint pose = horde_pose(agent, played, gait);
		time = horde_time_since(HORDE_PLAYED_AT, agent.entry);
		if (pose != 0u && ((pose & HORDE_LOOPS) != 0u || time < horde_length(pose))) {
			return pose;
		}
	}
	if (struck < 1048576.0) {
		uint pose = horde_pose(agent, 2u, gait);
		time = struck;
		if (pose != 0u && time < horde_length(pose)) {
			return pose;
		}
	}
	uint pace = (gait >> 20u) & 15u;
	uint pose = horde_pose(agent, min(pace, 1u), gait);
	time = horde_age(gait + ((uint(horde_now) * (pace == 0u ? 8u : pace)) >> 3u), 524287u);
	if ((pose & HORDE_LOOPS) != 0u && (agent.traits & HORDE_STAGGERED) != 0u) {
		time += agent.random * horde_length(pose);
	}
	return pose;
}

HordeCorner horde_corner(HordeAgent agent, vec2 corner) {
	uint gait = horde_optional(HORDE_GAIT, agent.entry);
	float time;
	uint pose = horde_present_pose(agent, gait, time);
	if (pose == 0u) {
		return HordeCorner(agent.position, vec2(0.0), vec4(0.0), vec4(0.0), 0.0);
	}

	int clip = int(pose >> 3u);
	int count = int(horde_art_word(clip));
	float whole = horde_art_float(clip + count);
	time = (pose & HORDE_LOOPS) != 0u ? mod(time, whole) : time;
	int frame = 0;
	int last = (pose & HORDE_FIRST_FRAME) != 0u ? 0 : count - 1;
	while (frame < last) {
		int middle = (frame + last) >> 1;
		if (time < horde_art_float(clip + 1 + middle)) {
			last = middle;
		} else {
			frame = middle + 1;
		}
	}
	int box = clip + 1 + count + 8 * frame;

	vec2 across = vec2(1.0, 0.0);
	if ((agent.traits & HORDE_ROTATES) != 0u) {
		float angle = float(((gait >> 24u) - (agent.traits >> 8u)) & 255u) * (TAU / 256.0);
		across = vec2(cos(angle), sin(angle));
	}
	vec2 down = vec2(-across.y, across.x);
	across *= (pose & HORDE_MIRRORED) != 0u ? -1.0 : 1.0;
	vec2 local = horde_snapped(horde_art_corner(box, corner)) * agent.scale;
	vec4 region = horde_art_vec4(box + 4).xzyw;
	return HordeCorner(
		agent.position + across * local.x + down * local.y,
		mix(region.xy, region.zw, corner),
		region,
		vec4(across, down),
		agent.is_dying ? min(time / whole, 1.0) : 0.0
	);
}

vec4 horde_present_flash(HordeAgent agent) {
	float time = horde_time_since(HORDE_HURT_AT, agent.entry);
	float whole = horde_art_float(agent.record + HORDE_FLASH_LENGTH);
	if (time >= whole) {
		return vec4(0.0);
	}
	vec4 color = horde_in_viewport_space(horde_art_vec4(agent.record + HORDE_FLASH_COLOR));
	return vec4(color.rgb, color.a * (1.0 - time / whole));
}

// A macro, as only vertex() itself may write varyings.
#define HORDE_VERTEX \
	HordeAgent horde_this = horde_agent(VERTEX.x, INSTANCE_ID); \
	HordeCorner horde_at = horde_corner(horde_this, UV); \
	horde_position = horde_this.position; \
	horde_flash = horde_present_flash(horde_this); \
	horde_frame_uv = UV; \
	horde_region = horde_at.region; \
	horde_health = horde_this.health; \
	horde_random = horde_this.random; \
	horde_dying = horde_at.progress; \
	horde_axes = horde_at.axes; \
	VERTEX = horde_at.vertex; \
	UV = horde_at.uv; \
	COLOR *= horde_this.tint

#ifndef HORDE_CUSTOM_VERTEX
void vertex() {
	HORDE_VERTEX;
}
#endif
