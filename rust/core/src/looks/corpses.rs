//! The dead who have left the crowd, but are still playing their death clip.

use glam::Vec2;

use super::wardrobe::{Style, Wardrobe};
use super::{Looks, Moment, gait};
use crate::combat::Death;
use crate::crowd::KindId;

/// Deaths past this many at once vanish with no clip.
pub const MAX_CORPSES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Corpse {
    pub position: Vec2,
    pub died_at: Moment,
    pub slot: u32,
    pub gait: u32,
    pub tint: u32,
    pub scale: u32,
    pub kind: KindId,
    /// As of the picture that it is in.
    pub batch: u16,
}

#[derive(Default)]
pub struct Corpses {
    /// Oldest first.
    list: Vec<Corpse>,
    /// Rises with every change.
    revision: u64,
}

impl Corpses {
    pub fn list(&self) -> &[Corpse] {
        &self.list
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Nobody has been spawned since the death, so its slot still holds its looks.
    pub fn add(&mut self, looks: &Looks, death: &Death, style: Style, now: Moment) {
        if style.death == 0 || self.list.len() >= MAX_CORPSES {
            return;
        }
        let slot = death.id.slot();
        self.list.push(Corpse {
            position: death.position,
            died_at: now,
            slot,
            gait: gait::facing(looks.gaits.get(slot), Vec2::ZERO, style.rule, now),
            tint: looks.set.tints.get(slot),
            scale: looks.set.scales.get(slot),
            kind: death.kind,
            batch: style.batch,
        });
        self.revision += 1;
    }

    pub fn remove_finished(&mut self, wardrobe: &Wardrobe, now: Moment) {
        self.keep(|corpse| {
            // One that died in the future is left over from another tick rate.
            now.wrapping_sub(corpse.died_at) < wardrobe.style(corpse.kind).death
        });
    }

    pub fn keep(&mut self, stays: impl Fn(&Corpse) -> bool) {
        let count = self.list.len();
        self.list.retain(stays);
        self.revision += u64::from(self.list.len() != count);
    }
}
