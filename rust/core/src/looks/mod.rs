//! How each agent looks, and the pictures that a renderer draws the horde from.
//!
//! Nothing here decides anything in the simulation. [`Looks`] is what is kept for each agent,
//! [`Wardrobe`] what is kept for each kind, and [`Painter`] makes one frame's picture from both.
//! `addons/flowfield/shaders/agent.gdshaderinc` reads the wardrobe's table and the picture.

mod actions;
mod art;
mod bands;
mod corpses;
mod cull;
mod gait;
mod order;
mod painter;
mod planes;
mod scalar;
mod traces;
mod wardrobe;

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

pub use actions::{Action, MAX_CLIPS};
pub use art::{Art, Badge, Clip, Facing, Frame, HealthBar, MAX_SCALE, Quarter, Roles};
pub use order::{Draw, ENTRY_BITS, MAX_BATCHES};
pub use painter::{Painter, Picture, Shot};
pub use planes::{Layout, Plane};
pub use wardrobe::Wardrobe;

use crate::check::{self, Checked};
use crate::crowd::{AgentId, Crowd, PerSlot};
use crate::world::World;
use traces::Traces;

/// A time, in [`MOMENTS_A_SECOND`]. It follows from the tick, so animation pauses with the game.
pub type Moment = u32;
pub const MOMENTS_A_SECOND: f32 = 256.0;
/// The time of tick 0, late enough that a stored 0 is long ago.
pub const FIRST_MOMENT: Moment = 1 << 24;

/// The time that is drawn when `blend` of the last tick has passed.
pub fn moment(world: &World, blend: f32) -> Moment {
    let ticks = world.tick() as f64 + f64::from(blend) - 1.0;
    let moments = ticks * f64::from(MOMENTS_A_SECOND) / f64::from(world.tick_rate());
    let first = FIRST_MOMENT.wrapping_add(world.looks.clock_shift);
    first.wrapping_add(moments.floor() as i64 as Moment)
}

/// What scripts have set. It does not depend on what was drawn, so equal games save equal bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedLooks {
    /// RGBA, inverted so that zero is white.
    tints: PerSlot<u32>,
    /// The bits in which the scale differs from 1.
    scales: PerSlot<u32>,
    /// The [`Action`] that a script plays, or zero.
    played: PerSlot<u32>,
    played_at: PerSlot<Moment>,
}

#[derive(Default)]
pub struct Looks {
    set: SavedLooks,
    /// No agent's scale is greater.
    largest_scale: f32,
    gaits: Traces,
    attacks: Stamps,
    hurts: Stamps,
    /// Keeps the time from jumping when the tick rate changes.
    clock_shift: Moment,
    revision: u64,
}

/// When something last happened to each agent.
#[derive(Default)]
struct Stamps {
    by_slot: PerSlot<Moment>,
    latest: Moment,
}

impl Stamps {
    fn stamp(&mut self, id: AgentId, now: Moment) {
        *self.by_slot.get_mut(id.slot()) = now;
        self.latest = now;
    }

    /// Whether any stamp may be less than `length` old.
    fn any_within(&self, length: Moment, now: Moment) -> bool {
        length > 0 && self.latest != 0 && (now.wrapping_sub(self.latest) as i32) < length as i32
    }
}

fn scale_from(stored: u32) -> f32 {
    f32::from_bits(stored ^ 1.0_f32.to_bits())
}

fn check_scale(scale: f32) -> Checked<f32> {
    check::within("scale", scale, 0.0..=MAX_SCALE)
}

fn living<'a>(crowd: &'a Crowd, ids: &'a [AgentId]) -> impl Iterator<Item = AgentId> + 'a {
    ids.iter().copied().filter(|&id| crowd.slots().is_alive(id))
}

impl Looks {
    pub fn tint(&self, id: AgentId) -> Vec4 {
        let channels = (!self.set.tints.get(id.slot())).to_le_bytes();
        Vec4::from(channels.map(f32::from)) / 255.0
    }

    pub fn scale(&self, id: AgentId) -> f32 {
        scale_from(self.set.scales.get(id.slot()))
    }

    pub fn set_tint(&mut self, crowd: &Crowd, ids: &[AgentId], tint: Vec4) -> Checked {
        let mut channels = [0; 4];
        for (channel, value) in channels.iter_mut().zip(tint.to_array()) {
            let value = check::within("each channel of tint", value, 0.0..=1.0)?;
            *channel = (value * 255.0).round() as u8;
        }
        for id in living(crowd, ids) {
            *self.set.tints.get_mut(id.slot()) = !u32::from_le_bytes(channels);
        }
        self.revision += 1;
        Ok(())
    }

    pub fn set_scale(&mut self, crowd: &Crowd, ids: &[AgentId], scale: f32) -> Checked {
        self.largest_scale = self.largest_scale.max(check_scale(scale)?);
        for id in living(crowd, ids) {
            *self.set.scales.get_mut(id.slot()) = scale.to_bits() ^ 1.0_f32.to_bits();
        }
        self.revision += 1;
        Ok(())
    }

    /// `id` is alive, and `action` is from its kind's [`Art::action`].
    pub fn play(&mut self, id: AgentId, action: Action, now: Moment) {
        *self.set.played.get_mut(id.slot()) = action.0;
        *self.set.played_at.get_mut(id.slot()) = now;
        self.revision += 1;
    }

    pub fn stop(&mut self, crowd: &Crowd, ids: &[AgentId]) {
        for id in living(crowd, ids) {
            self.set.played.reset(id.slot());
        }
        self.revision += 1;
    }

    fn note_hurt(&mut self, id: AgentId, now: Moment) {
        self.hurts.stamp(id, now);
        self.revision += 1;
    }

    fn note_attack(&mut self, id: AgentId, towards: Vec2, rule: gait::Rule, now: Moment) {
        self.attacks.stamp(id, now);
        let gait = gait::facing(self.gaits.get(id.slot()), towards, rule, now);
        self.gaits.set(id.slot(), gait);
        self.revision += 1;
    }

    pub(crate) fn on_spawn(&mut self, crowd: &Crowd, ids: &[AgentId]) {
        self.gaits.resize(crowd.slots().count());
        for slot in ids.iter().map(|id| id.slot()) {
            self.set.tints.reset(slot);
            self.set.scales.reset(slot);
            self.set.played.reset(slot);
            self.attacks.by_slot.reset(slot);
            self.hurts.by_slot.reset(slot);
            self.gaits.set(slot, gait::UNSEEN);
        }
    }

    /// The time that is now `from` becomes `to`.
    pub(crate) fn shift_clock(&mut self, from: Moment, to: Moment) {
        self.clock_shift = self.clock_shift.wrapping_add(to.wrapping_sub(from));
    }

    /// With the times of a clock that was never shifted, as a loaded world's is.
    pub(crate) fn save(&self) -> SavedLooks {
        let mut saved = self.set.clone();
        for slot in 0..saved.played_at.stored().len() as u32 {
            let at = saved.played_at.get_mut(slot);
            *at = at.wrapping_sub(self.clock_shift);
        }
        saved
    }

    /// Any tint, action or time can be drawn: the shader ignores an action that the kind lacks.
    pub(crate) fn load(saved: SavedLooks, crowd: &Crowd) -> Checked<Self> {
        let slots = crowd.slots().count();
        for column in [&saved.tints, &saved.scales, &saved.played, &saved.played_at] {
            check::within(
                "the number of saved looks",
                column.stored().len(),
                0..=slots,
            )?;
        }
        let mut looks = Self::default();
        for &stored in saved.scales.stored() {
            looks.largest_scale = looks.largest_scale.max(check_scale(scale_from(stored))?);
        }
        looks.set = saved;
        looks.gaits.resize(slots);
        Ok(looks)
    }

    /// Takes on what was loaded, but keeps the gaits, so that a rollback turns nobody round.
    pub(crate) fn succeed(&mut self, loaded: Self) {
        let slots = loaded.gaits.slots();
        *self = Self {
            gaits: std::mem::take(&mut self.gaits),
            revision: self.revision + 1,
            ..loaded
        };
        self.gaits.resize(slots);
    }
}
