//! Picks out the agents of a vector whose move may touch a wall, so that the rest skip the walls.

use fearless_simd::prelude::*;
use glam::IVec2;

use crate::lanes::{Bits, Floats, Ints, Mask, Vectors, set_lanes};
use crate::terrain::{CELL_LIMIT, CellRect, Ground};

const RUN: i32 = Ground::RUN;
/// Past this many runs, as when a vector spans two strips, its agents are tested one by one.
const MOST_RUNS: i64 = 24;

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
    let all = CellRect {
        min: IVec2::new(left.reduce_min(), top.reduce_min()),
        end: IVec2::new(right.reduce_max(), bottom.reduce_max()),
    };
    let size = (all.end - all.min).as_i64vec2();
    if size.y * (size.x / i64::from(RUN) + 1) > MOST_RUNS {
        let mut near = 0;
        for lane in set_lanes::<S>(lanes) {
            let (min, end) = (
                IVec2::new(left[lane], top[lane]),
                IVec2::new(right[lane], bottom[lane]),
            );
            near |= u64::from(ground.any_solid(CellRect { min, end })) << lane;
        }
        return Mask::<S>::from_bitmask(simd, near);
    }

    let mut touched = Bits::<S>::splat(simd, 0);
    for x in (all.min.x..all.end.x).step_by(RUN as usize) {
        let covered = bit::<S>(right - x) - bit::<S>(left - x);
        for y in all.min.y..all.end.y {
            let in_row = top.simd_le(y) & bottom.simd_gt(y);
            touched = in_row.select(
                touched | covered & ground.solid_run(IVec2::new(x, y)),
                touched,
            );
        }
    }
    lanes & touched.simd_ne(0)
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

#[inline(always)]
fn bit<S: Simd>(place: Ints<S>) -> Bits<S> {
    Bits::<S>::splat(place.token(), 1) << place.max(0).min(RUN).bitcast::<Bits<S>>()
}
