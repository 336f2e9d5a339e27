//! What each picture leaves, by slot, for the next one: gaits and depths.
//!
//! Threads update their own rows' words, which never share a slot.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::bands::NO_KEY;
use super::cull::Run;
use super::gait::{self, Rule};
use super::planes::{CHUNK, Scene};
use super::scalar::{bits, fill};
use crate::crowd::tag;
use crate::lanes::set_bits;
use crate::snug::Snug;

/// A word for each slot, zero at first.
#[derive(Default)]
pub struct Traces(Vec<AtomicU32>);

impl Traces {
    pub fn slots(&self) -> usize {
        self.0.len()
    }

    pub fn resize(&mut self, slots: usize) {
        self.0.reserve_snugly(slots.saturating_sub(self.0.len()));
        self.0.resize_with(slots, AtomicU32::default);
    }

    #[inline(always)]
    pub fn get(&self, slot: u32) -> u32 {
        self.0[slot as usize].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, slot: u32, word: u32) {
        self.0[slot as usize].store(word, Relaxed);
    }

    /// Writing only what changed keeps threads from taking cache lines off each other.
    #[inline(always)]
    fn update(&self, scene: &Scene, run: &Run, old: &[u32], new: &[u32]) {
        let rows = scene.world.crowd.rows();
        for (block, (old, new)) in old.chunks(32).zip(new.chunks(32)).enumerate() {
            for index in set_bits(bits(old.iter().zip(new).map(|(old, new)| old != new)).into()) {
                let row = run.rows.start + 32 * block + index;
                if rows.is_live(row) {
                    self.set(rows.slot[row], new[index]);
                }
            }
        }
    }
}

/// Room for one run's words on their way through the vector unit.
pub struct Tracer {
    old: [u32; CHUNK],
    new: [u32; CHUNK],
    rules: [Rule; CHUNK],
    /// Paces a unit, and vigour.
    factors: [[f32; 2]; CHUNK],
}

impl Tracer {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            old: [0; CHUNK],
            new: [0; CHUNK],
            rules: [Rule::default(); CHUNK],
            factors: [[0.0; 2]; CHUNK],
        }
    }

    /// `gaits` has a word for each row of `run`.
    #[inline(always)]
    pub fn write_gaits(&mut self, scene: &Scene, run: &Run, gaits: &mut [u32]) {
        let (rows, traces, count) = (
            scene.world.crowd.rows(),
            &scene.world.looks.gaits,
            gaits.len(),
        );
        let first = run.rows.start;
        let (slots, tags) = (&rows.slot[first..][..count], &rows.tag[first..][..count]);
        let (x, y) = (
            &rows.velocity_x[first..][..count],
            &rows.velocity_y[first..][..count],
        );
        let (headway, pace) = (
            &rows.headway[first..][..count],
            &rows.pace[first..][..count],
        );
        let (old, rules) = (&mut self.old[..count], &mut self.rules[..count]);
        let factors = &mut self.factors[..count];

        fill(old, slots.iter().map(|&slot| traces.get(slot)));
        scene.write_members(run, rules, |member, _| member.rule);
        scene.write_members(run, factors, |member, _| {
            [member.paces_a_unit, member.vigour]
        });
        for at in 0..count {
            let [paces_a_unit, vigour] = factors[at];
            let rule = rules[at].unless(tags[at] & tag::KNOCKED != 0);
            let [x, y] = [x[at], y[at]].map(|axis| axis * headway[at] * paces_a_unit);
            gaits[at] = gait::moving(old[at], x, y, vigour * pace[at], rule, scene.now);
        }
        traces.update(scene, run, old, gaits);
    }

    /// `keys` has a word for each row of `run`, and so has `y` at least.
    #[inline(always)]
    pub fn write_keys(&mut self, scene: &Scene, run: &Run, y: &[u32], keys: &mut [u32]) {
        let (bands, count) = (scene.bands, keys.len());
        let (slots, y) = (
            &scene.world.crowd.rows().slot[run.rows.start..][..count],
            &y[..count],
        );
        let (old, new) = (&mut self.old[..count], &mut self.new[..count]);

        fill(old, slots.iter().map(|&slot| scene.depths.get(slot)));
        scene.write_members(run, keys, |member, _| member.batch.into());
        for at in 0..count {
            let y = f32::from_bits(y[at]);
            let depth = bands.follow(f32::from_bits(old[at]), y);
            new[at] = depth.to_bits();
            keys[at] = if y.is_nan() {
                NO_KEY
            } else {
                bands.key(depth, slots[at], keys[at])
            };
        }
        scene.depths.update(scene, run, old, new);
    }
}
