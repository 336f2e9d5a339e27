//! `HordeAgentType`: what all agents of one kind share.

use flowfield_core::check::{self, Checked};
use flowfield_core::crowd::{AgentKind, TEAM_COUNT};
use flowfield_core::terrain::{CostTable, WALL};
use godot::classes::{SpriteFrames, Texture2D};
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
        check::within("max_health", self.max_health, 1e-6..=1e30)?;
        check::within("attack_damage", self.attack_damage, 0.0..=1e30)?;
        check::length("attack_cooldown", self.attack_cooldown)?;
        check::length("attack_range", self.attack_range)?;
        check::length("aggro_range", self.aggro_range)?;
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
