//! Damage, healing, knockback and slows.

use flowfield_core::check::Checked;
use flowfield_core::crowd::AgentId;
use flowfield_core::world::World;
use godot::prelude::*;

use crate::convert::{ToCore, ToEngine, packed};
use crate::logged::{Logged, attempt};
use crate::manager::FlowFieldManager;
use crate::manager::lifecycle::Event;

#[godot_api(secondary)]
impl FlowFieldManager {
    /// Takes `amount`, 0 or more, from each agent's health. An id that is listed twice is hit twice. An agent with none left is dead at once, and is reported by [signal agents_died] after the next tick.
    ///
    /// With a `cooldown` in seconds, the same `source` hits each agent at most once in that time, as [method claim_hits] has it.
    #[func]
    fn damage(
        &mut self,
        ids: PackedInt64Array,
        amount: f64,
        #[opt(default = 0)] source: i64,
        #[opt(default = 0.0)] cooldown: f64,
    ) {
        self.change_health("damage", |world| {
            world.damage_from(ids.core(), amount, source, cooldown)
        });
    }

    /// As [method damage], with the amount in the same place of `amounts` for each agent.
    #[func]
    fn damage_each(&mut self, ids: PackedInt64Array, amounts: PackedFloat32Array) {
        self.change_health("damage_each", |world| {
            world.damage_each(ids.core(), amounts.as_slice())
        });
    }

    /// Returns the living agents that `source` is free to hit, and bars it from them for `cooldown` seconds of simulation, which may be `INF`. `source` is any number that stands for the weapon or the shot. Use it when an aura or a piercing shot does more than damage.
    #[func]
    fn claim_hits(
        &mut self,
        ids: PackedInt64Array,
        source: i64,
        cooldown: f64,
    ) -> PackedInt64Array {
        attempt("claim_hits", || {
            Ok(self
                .world
                .claim_hits(ids.core(), source, cooldown)?
                .engine())
        })
    }

    /// Kills the agents, whatever their health. Unlike [method despawn], it is reported by [signal agents_died].
    #[func]
    fn kill(&mut self, ids: PackedInt64Array) {
        self.change_health("kill", |world| world.damage(ids.core(), f64::INFINITY));
    }

    /// Gives each agent `amount` of health, 0 or more, up to its type's [member HordeAgentType.max_health].
    #[func]
    fn heal(&mut self, ids: PackedInt64Array, amount: f64) {
        self.change_health("heal", |world| world.heal(ids.core(), amount));
    }

    /// Sets each agent's health, from 0, which kills, to 1e30. It may exceed [member HordeAgentType.max_health].
    #[func]
    fn set_agent_health(&mut self, ids: PackedInt64Array, health: f64) {
        self.change_health("set_agent_health", |world| {
            world.set_health(ids.core(), health)
        });
    }

    /// The agent's health, or 0 for a dead id.
    #[func]
    fn get_agent_health(&mut self, id: i64) -> f32 {
        self.health_of(AgentId(id))
    }

    /// The agents' health in the order asked, with 0 for a dead id.
    #[func]
    fn get_agent_healths(&mut self, ids: PackedInt64Array) -> PackedFloat32Array {
        packed(ids.core().iter().map(|&id| self.health_of(id)))
    }

    /// Adds `impulse` over the agent's mass to its velocity, which then fades by [member HordeAgentType.knockback_damping]. Walls still stop it.
    #[func]
    fn apply_impulse(&mut self, ids: PackedInt64Array, impulse: Vector2) {
        self.world
            .apply_impulse(ids.core(), impulse.core())
            .logged("apply_impulse");
    }

    /// As [method apply_impulse], with the impulse in the same place of `impulses` for each agent.
    #[func]
    fn apply_impulses(&mut self, ids: PackedInt64Array, impulses: PackedVector2Array) {
        self.world
            .apply_impulses(ids.core(), impulses.core())
            .logged("apply_impulses");
    }

    /// Gives each agent an impulse of `strength` away from `center`, or towards it if that is negative. With a `falloff_radius` above 0, it weakens evenly to nothing at that distance.
    #[func]
    fn apply_radial_impulse(
        &mut self,
        ids: PackedInt64Array,
        center: Vector2,
        strength: f32,
        #[opt(default = 0.0)] falloff_radius: f32,
    ) {
        let applied =
            self.world
                .apply_radial_impulse(ids.core(), center.core(), strength, falloff_radius);
        applied.logged("apply_radial_impulse");
    }

    /// Takes the share `strength`, from 0 to 1, of the agents' speed for `duration` seconds of simulation. Slows do not add up: each runs its time, and the strongest counts.
    #[func]
    fn slow(&mut self, ids: PackedInt64Array, strength: f32, duration: f64) {
        self.world
            .slow(ids.core(), strength, duration)
            .logged("slow");
    }

    /// The agents neither walk nor attack for `duration` seconds of simulation. They can still be pushed and knocked back.
    #[func]
    fn stun(&mut self, ids: PackedInt64Array, duration: f64) {
        self.world.slow(ids.core(), 1.0, duration).logged("stun");
    }
}

impl FlowFieldManager {
    fn change_health(&mut self, call: &str, change: impl FnOnce(&mut World) -> Checked) {
        let before = self.world.crowd.count();
        change(&mut self.world).logged(call);
        if self.world.crowd.count() != before {
            self.announce(Event::AgentsChanged);
        }
    }

    fn health_of(&mut self, id: AgentId) -> f32 {
        let World { crowd, combat, .. } = &mut self.world;
        crowd
            .row_of(id)
            .map_or(0.0, |row| combat.health(crowd, row))
    }
}
