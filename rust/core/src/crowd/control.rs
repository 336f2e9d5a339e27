//! What a game tells agents to do. Dead ids are skipped.

use std::collections::HashSet;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::rows::Row;
use super::{AgentId, AgentKind, Cohort, Crowd, MAX_SPEED, Order, PerSlot, TEAM_COUNT, tag};
use crate::check::{self, Checked};
use crate::field::FieldId;

pub(super) const MAX_SPEED_SCALE: f32 = 1000.0;

/// An [`Order`] with its arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Follow,
    Idle,
    Hold,
    Wander { radius: f32 },
    Drive { velocity: Vec2 },
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Errand {
    /// A wanderer's home, or a driven agent's velocity.
    pub vector: Vec2,
    pub radius: f32,
}

/// Zero is the normal state.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tempo {
    scale: f32,
    is_scaled: u32,
    /// The share of speed lost to a slow or a stun.
    hindrance: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Controls {
    pub errands: PerSlot<Errand>,
    pub diversions: PerSlot<Vec2>,
    tempos: PerSlot<Tempo>,
}

impl Controls {
    pub fn reset(&mut self, slot: u32) {
        self.tempos.reset(slot);
    }

    pub fn pace(&self, id: AgentId, kind: &AgentKind) -> f32 {
        let tempo = self.tempos.get(id.slot());
        let scale = if tempo.is_scaled == 0 {
            1.0
        } else {
            tempo.scale
        };
        let lot = fastrand::Rng::with_seed(id.0 as u64).f32() * 2.0 - 1.0;
        (1.0 + kind.speed_variation * lot) * scale * self.freedom(id.slot())
    }

    /// The share of its speed that slows leave the agent.
    pub fn freedom(&self, slot: u32) -> f32 {
        1.0 - self.tempos.get(slot).hindrance
    }

    pub fn check(&self) -> Checked {
        for errand in self.errands.stored() {
            check::point("an order's vector", errand.vector)?;
            check::length("an order's radius", errand.radius)?;
        }
        for tempo in self.tempos.stored() {
            check_speed_scale(tempo.scale)?;
            check::within("a slow", tempo.hindrance, 0.0..=1.0)?;
        }
        check::points("a diversion", self.diversions.stored())
    }
}

fn check_speed_scale(scale: f32) -> Checked<f32> {
    check::within("scale", scale, 0.0..=MAX_SPEED_SCALE)
}

impl Crowd {
    pub fn command(&mut self, ids: &[AgentId], command: Command) -> Checked {
        let order = match command {
            Command::Follow => Order::Follow,
            Command::Idle => Order::Idle,
            Command::Hold => Order::Hold,
            Command::Wander { radius } => check::length("radius", radius).map(|_| Order::Wander)?,
            Command::Drive { velocity } => {
                check::point("velocity", velocity).map(|_| Order::Drive)?
            }
        };
        self.regroup(ids, |cohort| Cohort { order, ..cohort })?;
        self.for_rows(ids, |crowd, row| {
            let (vector, radius) = match command {
                Command::Wander { radius } => (crowd.rows.position(row), radius),
                Command::Drive { velocity } => (velocity.clamp_length_max(MAX_SPEED), 0.0),
                _ => return,
            };
            *crowd.controls.errands.get_mut(crowd.rows.slot[row]) = Errand { vector, radius };
        });
        Ok(())
    }

    /// Also ends any other order.
    pub fn set_field(&mut self, ids: &[AgentId], field: FieldId) -> Checked {
        self.regroup(ids, |cohort| Cohort {
            field,
            order: Order::Follow,
            ..cohort
        })
    }

    pub fn set_team(&mut self, ids: &[AgentId], team: u8) -> Checked {
        check::within("team", team, 0..=TEAM_COUNT - 1)?;
        self.regroup(ids, |cohort| Cohort { team, ..cohort })
    }

    pub fn set_speed_scale(&mut self, ids: &[AgentId], scale: f32) -> Checked {
        check_speed_scale(scale)?;
        self.change_pace(ids, |tempo| (tempo.scale, tempo.is_scaled) = (scale, 1));
        Ok(())
    }

    /// `lost` is the share of speed that a slow takes: 1 stuns, and 0 lifts it.
    pub fn set_hindrance(&mut self, ids: &[AgentId], lost: f32) {
        self.change_pace(ids, |tempo| tempo.hindrance = lost.clamp(0.0, 1.0));
    }

    /// The share of its speed that the agent in `row` has lost to a slow.
    pub fn hindrance_at(&self, row: usize) -> f32 {
        self.controls.tempos.get(self.rows.slot[row]).hindrance
    }

    pub fn teleport(&mut self, ids: &[AgentId], positions: &[Vec2]) -> Checked {
        check::count("positions", positions.len(), ids.len())?;
        check::points("positions", positions)?;
        for (&id, &position) in ids.iter().zip(positions) {
            if let Some(row) = self.row_of(id) {
                let old = self.rows.get(row);
                // As a newcomer it is found where it now is, and is drawn with no streak.
                self.remove(row);
                let at_rest = Row {
                    pace: old.pace,
                    slot: old.slot,
                    cohort: old.cohort,
                    ..Row::DEAD
                };
                self.append(at_rest, position);
            }
        }
        Ok(())
    }

    /// Adds `impulse` over the agent's mass to its velocity, which then fades. `impulse` is finite.
    pub fn knock(&mut self, row: usize, impulse: Vec2) {
        let velocity = self.rows.velocity(row) + impulse / self.kind_at(row).mass;
        let velocity = velocity.clamp_length_max(MAX_SPEED);
        (self.rows.velocity_x[row], self.rows.velocity_y[row]) = velocity.into();
        let tag = &mut self.rows.tag[row];
        *tag = *tag & !(tag::TIMER | tag::SETTLED | tag::SURGING) | tag::KNOCKED;
        self.rows.headway[row] = 1.0;
        self.stir();
    }

    /// Sets the agent's order aside for `heading`, a share of its own speed no longer than 1, until
    /// called with `None`. With a zero heading it stands its ground, and others walk round it.
    pub fn divert(&mut self, row: usize, heading: Option<Vec2>) {
        let slot = self.rows.slot[row];
        let tag = &mut self.rows.tag[row];
        let current = (*tag & tag::DIVERTED != 0).then(|| self.controls.diversions.get(slot));
        if heading == current {
            return;
        }
        *tag &= !(tag::DIVERTED | tag::SETTLED);
        if let Some(heading) = heading {
            *tag |= tag::DIVERTED;
            *self.controls.diversions.get_mut(slot) = heading;
        }
        self.stir();
    }

    pub(super) fn change_pace(&mut self, ids: &[AgentId], change: impl Fn(&mut Tempo)) {
        self.for_rows(ids, |crowd, row| {
            let id = crowd.id_at(row);
            change(crowd.controls.tempos.get_mut(id.slot()));
            crowd.rows.pace[row] = crowd.controls.pace(id, crowd.kind_at(row));
        });
    }

    fn regroup(&mut self, ids: &[AgentId], change: impl Fn(Cohort) -> Cohort) -> Checked {
        if self.cohorts.list().len() + ids.len().min(self.cohorts.list().len()) > super::MAX_COHORTS
        {
            let mut wanted = HashSet::new();
            self.for_rows(ids, |crowd, row| {
                wanted.insert(change(crowd.cohort_at(row)));
            });
            self.cohorts.check_room(wanted.into_iter())?;
        }
        self.for_rows(ids, |crowd, row| {
            let old = crowd.cohort_at(row);
            let new = change(old);
            if new == old {
                return;
            }
            let joined = crowd.cohorts.join(new, 1);
            let left = std::mem::replace(&mut crowd.rows.cohort[row], joined);
            crowd.cohorts.leave(left);
            if (new.field, new.order) != (old.field, old.order) {
                crowd.rows.tag[row] &= !tag::PROGRESS;
            }
        });
        Ok(())
    }

    fn for_rows(&mut self, ids: &[AgentId], mut change: impl FnMut(&mut Self, usize)) {
        for &id in ids {
            if let Some(row) = self.row_of(id) {
                change(self, row);
                self.stir();
            }
        }
    }
}
