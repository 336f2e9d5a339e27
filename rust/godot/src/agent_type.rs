//! `HordeAgentType`: what all agents of one kind share.

mod art;

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::{AgentKind, TEAM_COUNT};
use flowfield_core::terrain::{CostTable, WALL};
use godot::classes::{Material, SpriteFrames, Texture2D};
use godot::prelude::*;

use crate::logged::Logged;

/// A kind of agent: how it moves, fights and looks.
///
/// Pass one to [method FlowFieldManager.spawn]. Agents that are alive take on an edit at the next tick.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HordeAgentType {
    /// The radius of the agent's disc, from 0.01 to 100,000. Routes avoid gaps too narrow for it.
    #[export(range = (0.01, 256.0, 0.01, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 8.0)]
    pub radius: f32,
    /// The walking speed, in units a second, from 0 to 1,000,000.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px/s"))]
    #[var(set)]
    #[init(val = 100.0)]
    pub max_speed: f32,
    /// Heavy agents push light ones aside and take less knockback. From 0.001 to 1,000,000.
    #[export(range = (0.001, 100.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    pub mass: f32,

    /// How fast the agent gains and loses speed, in units a second squared. At 0 it reaches any speed in a twentieth of a second.
    #[export_group(name = "Movement")]
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "px/s²"))]
    #[var(set)]
    pub acceleration: f32,
    /// The fastest that a moving agent turns, in radians a second. At 0 there is no limit.
    #[export(range = (0.0, 1080.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[var(set)]
    pub turn_rate: f32,
    /// Each agent's speed differs from [member max_speed] by up to this share either way, from 0 to 1.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub speed_variation: f32,
    /// The agent stops, and has arrived, when its goal is in plain sight and this near. For ranged units.
    #[export(range = (0.0, 1000.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    pub stop_distance: f32,
    /// How fast knockback fades, from 0.1 to 1,000. An impulse carries the agent about `impulse / mass / knockback_damping` units.
    #[export(range = (0.1, 30.0, 0.1, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = 6.0)]
    pub knockback_damping: f32,
    /// Agents push each other only if they share one of these eight layers. Give flyers another to let them pass over walkers.
    #[export(flags = (Layer1, Layer2, Layer3, Layer4, Layer5, Layer6, Layer7, Layer8))]
    #[var(set)]
    #[init(val = 1)]
    pub crowd_layers: i64,
    /// Removes the agent when it arrives. Its id is still reported by [signal FlowFieldManager.agents_arrived].
    #[export]
    #[var(set)]
    pub despawn_on_arrival: bool,

    /// Ignores walls and costs. The edge of a bounded grid still holds.
    #[export_group(name = "Terrain")]
    #[export]
    #[var(set)]
    pub flying: bool,
    /// What terrain costs mean to this type, as terrain cost to own cost, both from 1 to 255: `{1: 255, 20: 1}` makes a boat if water costs 20. Costs that are not listed stay as they are.
    #[export]
    #[var(set)]
    pub cost_overrides: VarDictionary,
    /// How much costly ground slows the agent, from 0 (costs only choose the route) to 1 (speed is divided by the cost).
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    pub terrain_slowdown: f32,

    /// The health that an agent starts with, above 0.
    #[export_group(name = "Combat")]
    #[export(range = (0.001, 1000.0, 0.001, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    pub max_health: f32,
    /// The team that an agent starts in, from 0 to 31.
    #[export(range = (0.0, 31.0))]
    #[var(set)]
    pub team: i64,
    /// The damage of one attack. At 0, attacks are still reported, but agents do not fight other teams.
    #[export(range = (0.0, 100.0, 0.01, or_greater))]
    #[var(set)]
    pub attack_damage: f32,
    /// The time between two attacks of one agent, in seconds.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    pub attack_cooldown: f32,
    /// How far an attack reaches beyond the edge of the agent's disc.
    #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 4.0)]
    pub attack_range: f32,
    /// The agent leaves its route to close in on an agent of another team that is this near to the edge of its disc.
    #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    pub aggro_range: f32,
    /// If not 0, each agent has a body in [PhysicsServer2D] on these layers, which areas and rays hit.
    #[export(flags_2d_physics)]
    #[var(set)]
    pub collision_layer: i64,

    /// Drawn centred, at its own size. With no art, an agent is a plain disc.
    #[export_group(name = "Art")]
    #[export]
    #[var(set)]
    pub texture: Option<Gd<Texture2D>>,
    /// Used instead of [member texture] when set.
    #[export]
    #[var(set)]
    pub sprite_frames: Option<Gd<SpriteFrames>>,
    /// Moves the art from the agent's position, before [member scale]. With y-sort, lift it so that the feet are at the position. It is mirrored and rotated with the art.
    #[export]
    #[var(set)]
    pub offset: Vector2,
    /// Scales the art, but not the agent's disc. Each axis is from -1,000 to 1,000.
    #[export]
    #[var(set)]
    #[init(val = Vector2::ONE)]
    pub scale: Vector2,
    /// Multiplies the art's colours.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    pub tint: Color,
    /// How the art follows the way that the agent moves or attacks: one of the `FACING_` constants.
    #[export(enum = (Flip, Rotate, FourWay, EightWay, Fixed))]
    #[var(set)]
    pub facing: i64,
    /// The way that the art faces as it was drawn: one of the `ART_FACES_` constants.
    #[export(enum = (Right, Down, Left, Up))]
    #[var(set)]
    pub art_faces: i64,
    /// Added to the manager's [member CanvasItem.z_index], as for flyers above walkers. From -4,096 to 4,096.
    #[export(range = (-4096.0, 4096.0))]
    #[var(set)]
    pub z_index: i64,
    /// Used instead of the manager's [member CanvasItem.material]. A shader with a `vertex()` of its own must include `shaders/agent.gdshaderinc`.
    #[export]
    #[var(set, hint = RESOURCE_TYPE, hint_string = "CanvasItemMaterial,ShaderMaterial")]
    pub material: Option<Gd<Material>>,

    /// Plays while the agent stands. If [member sprite_frames] lacks it, `default` plays, or else the first frame of the walk shows, or else the first animation plays.
    #[export_group(name = "Animation")]
    #[export]
    #[var(set)]
    #[init(val = "idle".into())]
    pub idle_animation: StringName,
    /// Plays while the agent moves: at its own rate at [member max_speed], and slower or faster with the agent.
    #[export]
    #[var(set)]
    #[init(val = "walk".into())]
    pub walk_animation: StringName,
    /// Plays once for each attack.
    #[export]
    #[var(set)]
    #[init(val = "attack".into())]
    pub attack_animation: StringName,
    /// Plays once where the agent died. By then it neither collides nor can be hit.
    #[export]
    #[var(set)]
    #[init(val = "death".into())]
    pub death_animation: StringName,
    /// Multiplies the rate of every animation, from 0 to 1,000.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    pub animation_speed: f32,
    /// Gives each agent a phase of its own in looping idle and walk animations.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub stagger_animations: bool,

    /// The colour that a hit turns the agent. Its alpha is the strength.
    #[export_group(name = "Feedback")]
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    pub flash_color: Color,
    /// How long the flash of a hit takes to fade, in seconds, from 0 (no flash) to 60.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.15)]
    pub flash_duration: f32,
    /// The width and height of an oval shadow, which lies under all agents. At zero there is none.
    #[export]
    #[var(set)]
    pub shadow_size: Vector2,
    /// The middle of the shadow, from the agent's position.
    #[export]
    #[var(set)]
    pub shadow_offset: Vector2,
    /// The colour of the shadow.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgba(0.0, 0.0, 0.0, 0.35))]
    pub shadow_color: Color,
    /// When a health bar is drawn, over all agents: one of the `HEALTH_BAR_` constants.
    #[export(enum = (Never, WhenHurt, Always))]
    #[var(set)]
    pub health_bar: i64,
    /// The width and height of the health bar.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(20.0, 2.0))]
    pub health_bar_size: Vector2,
    /// The middle of the health bar, from the agent's position.
    #[export]
    #[var(set)]
    #[init(val = Vector2::new(0.0, -16.0))]
    pub health_bar_offset: Vector2,
    /// The colour of the health that is left. The rest of the bar is a dark shade of it.
    #[export]
    #[var(set)]
    #[init(val = Color::from_rgb(0.3, 0.9, 0.3))]
    pub health_bar_color: Color,

    /// Rises with every edit.
    pub revision: u64,
    base: Base<Resource>,
}

/// Gives each property a setter that takes the value only if the type is valid with it.
macro_rules! setters {
    ($($setter:ident($property:ident: $type:ty);)*) => {
        #[godot_api]
        impl HordeAgentType {
            $(#[func]
            fn $setter(&mut self, value: $type) {
                self.edit(stringify!($property), |this| &mut this.$property, value);
            })*
        }
    };
}

setters! {
    set_radius(radius: f32);
    set_max_speed(max_speed: f32);
    set_mass(mass: f32);
    set_acceleration(acceleration: f32);
    set_turn_rate(turn_rate: f32);
    set_speed_variation(speed_variation: f32);
    set_stop_distance(stop_distance: f32);
    set_knockback_damping(knockback_damping: f32);
    set_crowd_layers(crowd_layers: i64);
    set_despawn_on_arrival(despawn_on_arrival: bool);
    set_flying(flying: bool);
    set_cost_overrides(cost_overrides: VarDictionary);
    set_terrain_slowdown(terrain_slowdown: f32);
    set_max_health(max_health: f32);
    set_team(team: i64);
    set_attack_damage(attack_damage: f32);
    set_attack_cooldown(attack_cooldown: f32);
    set_attack_range(attack_range: f32);
    set_aggro_range(aggro_range: f32);
    set_collision_layer(collision_layer: i64);
    set_texture(texture: Option<Gd<Texture2D>>);
    set_sprite_frames(sprite_frames: Option<Gd<SpriteFrames>>);
    set_offset(offset: Vector2);
    set_scale(scale: Vector2);
    set_tint(tint: Color);
    set_facing(facing: i64);
    set_art_faces(art_faces: i64);
    set_z_index(z_index: i64);
    set_material(material: Option<Gd<Material>>);
    set_idle_animation(idle_animation: StringName);
    set_walk_animation(walk_animation: StringName);
    set_attack_animation(attack_animation: StringName);
    set_death_animation(death_animation: StringName);
    set_animation_speed(animation_speed: f32);
    set_stagger_animations(stagger_animations: bool);
    set_flash_color(flash_color: Color);
    set_flash_duration(flash_duration: f32);
    set_shadow_size(shadow_size: Vector2);
    set_shadow_offset(shadow_offset: Vector2);
    set_shadow_color(shadow_color: Color);
    set_health_bar(health_bar: i64);
    set_health_bar_size(health_bar_size: Vector2);
    set_health_bar_offset(health_bar_offset: Vector2);
    set_health_bar_color(health_bar_color: Color);
}

impl HordeAgentType {
    /// Fails only if `cost_overrides` was spoilt in place, which no setter sees.
    pub fn kind(&self) -> Checked<AgentKind> {
        let kind = AgentKind {
            radius: self.radius,
            max_speed: self.max_speed,
            mass: self.mass,
            acceleration: self.acceleration,
            turn_rate: self.turn_rate,
            speed_variation: self.speed_variation,
            stop_distance: self.stop_distance,
            knockback_damping: self.knockback_damping,
            terrain_slowdown: self.terrain_slowdown,
            crowd_layers: check::within("crowd_layers", self.crowd_layers, 0..=255)? as u8,
            team: check::within("team", self.team, 0..=i64::from(TEAM_COUNT) - 1)? as u8,
            despawn_on_arrival: self.despawn_on_arrival,
            costs: self.costs()?,
        };
        kind.check().map(|()| kind)
    }

    /// Differs after any edit, also one made inside `cost_overrides`.
    pub fn fingerprint(&self) -> (u64, u32) {
        (self.revision, self.cost_overrides.hash_u32())
    }

    fn costs(&self) -> Checked<CostTable> {
        let cost = |value: Variant| match value.try_to::<u8>() {
            Ok(cost @ 1..=WALL) => Ok(cost),
            _ => check::refuse(
                "cost_overrides",
                "made of whole costs from 1 to 255",
                format_args!("holding {value:?}"),
            ),
        };
        let mut table = CostTable::walking();
        for (terrain, own) in self.cost_overrides.iter_shared() {
            table.0[usize::from(cost(terrain)?)] = cost(own)?;
        }
        Ok(if self.flying {
            CostTable::FLYING
        } else {
            table
        })
    }

    fn check(&self) -> Checked {
        self.kind()?;
        self.check_art()?;
        self.arms().check()?;
        check::within("collision_layer", self.collision_layer, 0..=u32::MAX.into())?;
        Ok(())
    }

    fn edit<T>(&mut self, name: &str, property: fn(&mut Self) -> &mut T, value: T) {
        let old = std::mem::replace(property(self), value);
        if self
            .check()
            .logged(&format!("HordeAgentType.{name}"))
            .is_none()
        {
            *property(self) = old;
            return;
        }
        self.revision += 1;
        self.base_mut().emit_changed();
    }
}
