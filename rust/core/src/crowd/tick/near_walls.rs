//! Picks out the agents of a vector whose move may touch a wall, so that the rest skip the walls.

use fearless_simd::prelude::*;
use glam::IVec2;

use crate::lanes::{Bits, Floats, Ints, Mask, Vectors, flag, gather, set_lanes};
use crate::terrain::{CELL_LIMIT, CellRect, Ground};

/// In cells. A box that is wider or higher is tested by itself.
const LARGEST_BOX: i32 = 8;

/// The lanes of `lanes` whose box, from `low` to `high`, holds a solid cell.
#[inline(always)]
pub fn near_walls<S: Simd>(
    ground: &Ground,
    lanes: Mask<S>,
    low: Vectors<S>,
    high: Vectors<S>,
) -> Mask<S> {
    let simd = low.x.token();
    let grid = ground.grid;
    let [left, right] = [
        cell::<S>(low.x, grid.anchor.x, grid.cell_size),
        cell::<S>(high.x, grid.anchor.x, grid.cell_size) + 1,
    ];
    let [top, bottom] = [
        cell::<S>(low.y, grid.anchor.y, grid.cell_size),
        cell::<S>(high.y, grid.anchor.y, grid.cell_size) + 1,
    ];
    let CellRect { min, end } = grid.cells();
    let is_outside =
        left.simd_lt(min.x) | top.simd_lt(min.y) | right.simd_gt(end.x) | bottom.simd_gt(end.y);
    let (x, y) = (left.max(min.x), top.max(min.y));
    let (width, height) = (right.min(end.x) - x, bottom.min(end.y) - y);
    let (x, y) = (x - min.x, y - min.y);
    let is_large = width.max(height).simd_gt(LARGEST_BOX);

    let (bytes, stride) = ground.solid_bits();
    let first_byte = (x >> 3).min(stride as i32 - 4);
    let mut offsets: Bits<S> = (y * stride as i32 + first_byte).bitcast();
    let (mut solid, mut rows_left) = (Bits::<S>::splat(simd, 0), height);
    let mut in_row = lanes & !is_large & width.min(height).simd_gt(0);
    while in_row.any_true() {
        let row = gather::<S>(bytes, offsets & flag::<S>(in_row, u32::MAX));
        solid = in_row.select(solid | row, solid);
        (offsets, rows_left) = (offsets + stride as u32, rows_left - 1);
        in_row &= rows_left.simd_gt(0);
    }
    let first_bit = x - (first_byte << 3);
    let covered = bit::<S>(first_bit + width) - bit::<S>(first_bit);
    let mut near =
        (solid & covered).simd_ne(0) | (is_outside & Mask::<S>::splat(simd, grid.bounded));

    for lane in set_lanes::<S>(lanes & is_large & !near) {
        let (min, end) = (
            IVec2::new(left[lane], top[lane]),
            IVec2::new(right[lane], bottom[lane]),
        );
        near.set(lane, ground.any_solid(CellRect { min, end }));
    }
    lanes & near
}

/// As `Grid::cell_at`, along one axis.
#[inline(always)]
fn cell<S: Simd>(position: Floats<S>, anchor: f32, cell_size: f32) -> Ints<S> {
    ((position - anchor) / cell_size)
        .max(-CELL_LIMIT)
        .min(CELL_LIMIT)
        .floor()
        .to_int()
}

/// Zero for the place after the last.
#[inline(always)]
fn bit<S: Simd>(place: Ints<S>) -> Bits<S> {
    flag::<S>(place.simd_lt(32), 1) << (place & 31).bitcast::<Bits<S>>()
}
