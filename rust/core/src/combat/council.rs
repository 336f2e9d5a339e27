//! Each fighter's choice of foe and stance. It only reads, so threads may share it.

use glam::Vec2;

use super::Combat;
use super::foes::{Foe, Foes};
use crate::bounds::Bounds;
use crate::crowd::{Crowd, INNER_SQUARE, PerSlot, cells_under};
use crate::terrain::{Ground, GroundId, Terrain};

/// An agent's stance is one of these. It follows its order...
pub const FREE: u8 = 0;
/// ...closes in on a foe that it may soon reach...
const CLOSING: u8 = 1;
/// ...or on one that is farther off...
const APPROACHING: u8 = 2;
/// ...or has one in range.
pub const STANDING: u8 = 3;

/// Agents look round at least this often...
pub const LOOKS_A_SECOND: u32 = 15;
/// ...or this many times less often, while they approach or wait out their cooldown.
pub const PATIENCE: u32 = 4;
pub const ROWS_A_TASK: usize = 1024;
/// Bounds the work of testing one way for walls.
const MAX_PROBES: f32 = 256.0;

/// What a fight needs to know of a cohort.
#[derive(Clone, Copy)]
pub struct Fighter {
    /// Its team's place among the living teams.
    pub side: usize,
    pub radius: f32,
    /// The widest gap across which it minds a foe.
    pub sight: f32,
    pub reach: f32,
    /// The gap that it and a foe as fast could close between two patient looks.
    pub lunge: f32,
    pub is_armed: bool,
    /// Whether its order lets a fight choose where it goes.
    pub roams: bool,
    pub ground: GroundId,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub row: u32,
    pub foe: u32,
    pub stance: u8,
}

/// All that agents decide by.
pub struct Council<'a> {
    pub crowd: &'a Crowd,
    pub combat: &'a Combat,
    pub terrain: &'a Terrain,
    pub fighters: &'a [Fighter],
    pub foes: &'a Foes,
    pub tick: u32,
    /// Ticks between two looks: a power of two.
    pub period: u32,
}

impl Council<'_> {
    /// Decides for the rows of one task. Those that stay free are left out.
    pub fn decide(&self, first: usize, decisions: &mut Vec<Decision>) {
        let (rows, stances) = (self.crowd.rows(), &self.combat.state.stances);
        let (mut due, mut count) = ([0; ROWS_A_TASK], 0);
        for row in first..rows.len().min(first + ROWS_A_TASK) {
            due[count] = row as u32;
            count += usize::from(self.is_due(rows.slot[row], stances));
        }
        decisions.clear();
        for &row in &due[..count] {
            let Some(own) = self.fighters.get(rows.cohort[row as usize] as usize) else {
                continue;
            };
            let position = rows.position(row as usize);
            let look = || self.foes.nearest(self.crowd, self.fighters, own, position);
            let foe = own.is_armed.then(look).flatten();
            let stance = foe.map_or(FREE, |foe| self.stance_towards(own, position, foe));
            if stance != FREE || stances.get(rows.slot[row as usize]) != FREE {
                let foe = foe.map_or(row, |foe| foe.row as u32);
                decisions.push(Decision { row, foe, stance });
            }
        }
    }

    #[inline]
    fn is_due(&self, slot: u32, stances: &PerSlot<u8>) -> bool {
        let stance = stances.get(slot);
        let period = if stance >= APPROACHING {
            self.period * PATIENCE
        } else {
            self.period
        };
        let is_ready =
            stance == STANDING && self.combat.state.ready_at.get(slot) <= self.combat.now();
        is_ready | (slot.wrapping_add(self.tick) & (period - 1) == 0)
    }

    fn stance_towards(&self, own: &Fighter, position: Vec2, foe: Foe) -> u8 {
        let walk = foe.gap - own.reach;
        if walk <= 0.0 {
            return STANDING;
        }
        let direction = (self.crowd.rows().position(foe.row) - position).normalize_or_zero();
        if !is_clear(
            &self.terrain.ground(own.ground),
            own.radius,
            position,
            direction * walk,
        ) {
            FREE
        } else if walk < own.lunge {
            CLOSING
        } else {
            APPROACHING
        }
    }
}

/// Whether a disc can walk `way` from `start` with no wall to stop it.
fn is_clear(ground: &Ground, radius: f32, start: Vec2, way: Vec2) -> bool {
    // The square inside the disc: the walls ease past what little sticks beyond it.
    let is_blocked = |a: Vec2, b: Vec2| {
        let swept = Bounds {
            min: a.min(b),
            max: a.max(b),
        }
        .grown(INNER_SQUARE * radius);
        ground.any_solid(cells_under(ground.grid, swept))
    };
    if !is_blocked(start, start + way) {
        return true;
    }
    let probes = (2.0 * way.length() / ground.grid.cell_size)
        .ceil()
        .clamp(1.0, MAX_PROBES);
    let after = |probe: u32| start + way * (probe as f32 / probes);
    !(0..probes as u32).any(|probe| is_blocked(after(probe), after(probe + 1)))
}
