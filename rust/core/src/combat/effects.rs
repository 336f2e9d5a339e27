//! What a hit does besides damage: knockback, slows, and the wait before its source hits again.
//! Dead ids are skipped.

use std::f32::consts::TAU;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::timers::Timer;
use super::{Combat, State, check_amount};
use crate::check::{self, Checked, WORLD_LIMIT};
use crate::crowd::AgentId;
use crate::world::World;

/// How often, in ticks, the timers of dead agents are dropped.
const TIDYING_PERIOD: u64 = 64;

/// The agents that lost a slow in this tick, and the strongest that each has left.
#[derive(Default)]
pub struct Lapsed {
    ids: Vec<AgentId>,
    strongest: FxHashMap<AgentId, f32>,
}

pub fn strength_of(slow: &Timer) -> f32 {
    f32::from_bits(slow.tag as u32)
}

impl World {
    pub fn apply_impulse(&mut self, ids: &[AgentId], impulse: Vec2) -> Checked {
        check::point("impulse", impulse)?;
        self.knock_all(ids, |_, _| impulse);
        Ok(())
    }

    pub fn apply_impulses(&mut self, ids: &[AgentId], impulses: &[Vec2]) -> Checked {
        check::count("impulses", impulses.len(), ids.len())?;
        check::points("impulses", impulses)?;
        self.knock_all(ids, |index, _| impulses[index]);
        Ok(())
    }

    /// Away from `centre`, or towards it if `strength` is negative. It fades to nothing at
    /// `falloff_radius`, unless that is 0.
    pub fn apply_radial_impulse(
        &mut self,
        ids: &[AgentId],
        centre: Vec2,
        strength: f32,
        falloff_radius: f32,
    ) -> Checked {
        check::point("center", centre)?;
        check::within("strength", strength, -WORLD_LIMIT..=WORLD_LIMIT)?;
        check::length("falloff_radius", falloff_radius)?;
        self.knock_all(ids, |index, position| {
            let offset = position - centre;
            let away = offset.try_normalize().unwrap_or_else(|| {
                let lot = fastrand::Rng::with_seed(ids[index].0 as u64).f32();
                if strength > 0.0 {
                    Vec2::from_angle(lot * TAU)
                } else {
                    Vec2::ZERO
                }
            });
            let faded = if falloff_radius > 0.0 {
                offset.length() / falloff_radius
            } else {
                0.0
            };
            away * strength * (1.0 - faded).max(0.0)
        });
        Ok(())
    }

    /// Takes the share `strength` of the agents' speed for `duration` seconds. At 1 they do not
    /// attack either. Of the slows that an agent has, the strongest counts.
    pub fn slow(&mut self, ids: &[AgentId], strength: f32, duration: f64) -> Checked {
        check::within("strength", strength, 0.0..=1.0)?;
        let until = self.combat.state.clock + check_amount("duration", duration)?;
        let slows = &mut self.combat.state.slows;
        slows.check_room(ids.len())?;
        if strength == 0.0 || duration == 0.0 {
            return Ok(());
        }
        for &id in ids {
            let Some(row) = self.crowd.row_of(id) else {
                continue;
            };
            let tag = strength.to_bits().into();
            if let Some(end) = slows.start(Timer { id, tag, until }) {
                *end = end.max(until);
            } else if strength > self.crowd.hindrance_at(row) {
                self.crowd.set_hindrance(&[id], strength);
            }
        }
        Ok(())
    }

    /// The living agents that `source` is free to hit. It is then not, for `cooldown` seconds.
    pub fn claim_hits(
        &mut self,
        ids: &[AgentId],
        source: i64,
        cooldown: f64,
    ) -> Checked<Vec<AgentId>> {
        let until = self.combat.state.clock + check_amount("cooldown", cooldown)?;
        let cooldowns = &mut self.combat.state.hit_cooldowns;
        cooldowns.check_room(ids.len())?;
        let living = ids
            .iter()
            .copied()
            .filter(|&id| self.crowd.slots().is_alive(id));
        let is_free = |&id: &AgentId| {
            cooldown == 0.0
                || cooldowns
                    .start(Timer {
                        id,
                        tag: source,
                        until,
                    })
                    .is_none()
        };
        Ok(living.filter(is_free).collect())
    }

    pub(super) fn end_effects(&mut self) {
        let (now, tidies) = (
            self.combat.now(),
            self.tick().is_multiple_of(TIDYING_PERIOD),
        );
        let Combat { state, lapsed, .. } = &mut self.combat;
        let State {
            hit_cooldowns,
            slows,
            ..
        } = state;
        if tidies {
            hit_cooldowns.retain(|timer| self.crowd.slots().is_alive(timer.id));
            slows.retain(|timer| self.crowd.slots().is_alive(timer.id));
        }
        hit_cooldowns.expire(now, drop);
        slows.expire(now, |id| lapsed.ids.push(id));
        if lapsed.ids.is_empty() {
            return;
        }
        lapsed.strongest.clear();
        lapsed
            .strongest
            .extend(lapsed.ids.iter().map(|&id| (id, 0.0)));
        for slow in slows.list() {
            if let Some(strongest) = lapsed.strongest.get_mut(&slow.id) {
                *strongest = strongest.max(strength_of(slow));
            }
        }
        for id in lapsed.ids.drain(..) {
            self.crowd.set_hindrance(&[id], lapsed.strongest[&id]);
        }
    }

    /// `impulse` takes a place in `ids` and that agent's position.
    fn knock_all(&mut self, ids: &[AgentId], impulse: impl Fn(usize, Vec2) -> Vec2) {
        for (index, &id) in ids.iter().enumerate() {
            let Some(row) = self.crowd.row_of(id) else {
                continue;
            };
            let impulse = impulse(index, self.crowd.rows().position(row));
            if impulse != Vec2::ZERO {
                self.crowd.knock(row, impulse);
            }
        }
    }
}
