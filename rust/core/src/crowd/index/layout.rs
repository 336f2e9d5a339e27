//! Gives each place a key, so that sorting by key lines agents up in strips.
//!
//! Agents of like size share a tier, whose strips are one reach high: all that an agent can touch
//! lies in its own strip or the next, within [`COLUMNS_A_REACH`] keys. Tiers keep one giant from
//! widening everybody's search. Keys need no table, so empty ground costs nothing.

use fearless_simd::prelude::*;
use glam::{IVec2, Vec2};

use crate::bounds::Bounds;
use crate::crowd::kind::{MAX_RADIUS, MIN_RADIUS};
use crate::lanes::{Ints, Vectors};

/// Finer columns fit the search more tightly, but lengthen the sort.
pub const COLUMNS_A_REACH: i32 = 2;
/// Leaves room to add a pitch to any key.
const KEY_LIMIT: f64 = (1u64 << 30) as f64;

/// A kind joins the tier of smaller ones if it is at most this much larger...
const ALWAYS_SHARED: f32 = 1.25;
/// ...or this much, if agents of its size and up are so common that pairing them across tiers would cost more.
const SHARED_IF_COMMON: f32 = 2.05;
const COMMON_SHARE: f32 = 0.05;
/// Steps of [`ALWAYS_SHARED`] from the least radius to the greatest.
pub const MAX_TIERS: usize = {
    let (mut tiers, mut radius) = (0, MIN_RADIUS);
    while radius <= MAX_RADIUS {
        (tiers, radius) = (tiers + 1, radius * ALWAYS_SHARED);
    }
    tiers
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Tier {
    pub max_radius: f32,
    pub count: u32,

    cells_a_unit: Vec2,
    first_cell: Vec2,
    last_offset: Vec2,
    first_key: i32,
}

#[derive(Default)]
pub struct Layout {
    pub tiers: Vec<Tier>,
    /// Keys from one strip to the next, in every tier.
    pub pitch: i32,
    /// How many times wider and higher cells are than they need be.
    pub coarseness: f32,
}

impl Layout {
    /// `sizes` are radii and how many agents have each, rising.
    pub fn choose_tiers(&mut self, mut sizes: impl Iterator<Item = (f32, u32)> + Clone) {
        self.tiers.clear();
        while let Some((smallest, _)) = sizes.clone().next() {
            let eligible = sizes
                .clone()
                .take_while(|size| size.0 <= smallest * SHARED_IF_COMMON);
            let total: u32 = eligible.clone().map(|size| size.1).sum();
            let mut tier = Tier::default();
            for (radius, count) in eligible {
                let is_common = (total - tier.count) as f32 >= COMMON_SHARE * total as f32;
                if !is_common && radius > smallest * ALWAYS_SHARED {
                    break;
                }
                (tier.max_radius, tier.count) = (radius, tier.count + count);
                sizes.next();
            }
            self.tiers.push(tier);
        }
    }

    pub fn tier_of(&self, radius: f32) -> usize {
        self.tiers.partition_point(|tier| tier.max_radius < radius)
    }

    /// `reach` is the farthest that two agents interact, in radii of the larger.
    pub fn cover(&mut self, bounds: Bounds, reach: f32) {
        // Only a horde strewn over millions of units needs coarser cells to fit the keys.
        self.coarseness = 1.0;
        while !self.try_cover(bounds, reach * self.coarseness) {
            self.coarseness *= 1.5;
        }
    }

    fn try_cover(&mut self, bounds: Bounds, reach: f32) -> bool {
        let mut pitch = 0.0_f64;
        for tier in &mut self.tiers {
            tier.cells_a_unit = Vec2::new(COLUMNS_A_REACH as f32, 1.0) / (tier.max_radius * reach);
            tier.first_cell = (bounds.min * tier.cells_a_unit).floor();
            tier.last_offset = (bounds.max * tier.cells_a_unit).floor() - tier.first_cell;
            pitch = pitch.max(f64::from(tier.last_offset.x) + f64::from(1 + COLUMNS_A_REACH));
        }
        let mut next_key = 0.0;
        for tier in &mut self.tiers {
            tier.first_key = next_key as i32;
            // Two empty strips keep the search of one tier out of the next.
            next_key += (f64::from(tier.last_offset.y) + 3.0) * pitch;
        }
        self.pitch = pitch as i32;
        next_key < KEY_LIMIT
    }
}

impl Tier {
    #[inline(always)]
    pub(super) fn keys<S: Simd>(&self, pitch: i32, positions: Vectors<S>) -> Ints<S> {
        let offsets = self.offsets(positions);
        offsets.y.to_int::<Ints<S>>() * pitch + offsets.x.to_int::<Ints<S>>() + self.first_key
    }

    /// [`Self::cell`] for each lane.
    #[inline(always)]
    pub fn cells<S: Simd>(&self, positions: Vectors<S>) -> [Ints<S>; 2] {
        let simd = positions.x.token();
        let offsets = self
            .offsets(positions)
            .max(Vectors::splat(simd, 0.0))
            .min(Vectors::all(simd, self.last_offset));
        [offsets.x.to_int(), offsets.y.to_int()]
    }

    #[inline(always)]
    fn offsets<S: Simd>(&self, positions: Vectors<S>) -> Vectors<S> {
        Vectors {
            x: (positions.x * self.cells_a_unit.x).floor() - self.first_cell.x,
            y: (positions.y * self.cells_a_unit.y).floor() - self.first_cell.y,
        }
    }

    /// The column and strip nearest to `position`.
    #[inline]
    pub(super) fn cell(&self, position: Vec2) -> IVec2 {
        let offset = (position * self.cells_a_unit).floor() - self.first_cell;
        offset.clamp(Vec2::ZERO, self.last_offset).as_ivec2()
    }

    #[inline]
    pub(super) fn key(&self, pitch: i32, cell: IVec2) -> i32 {
        self.first_key + cell.y * pitch + cell.x
    }

    #[inline]
    pub(super) fn strip_of(&self, pitch: i32, key: i32) -> i32 {
        (key - self.first_key) / pitch
    }
}
