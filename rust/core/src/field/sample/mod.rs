//! What agents steer by. For every 16 agents, [`source`] looks each one up and [`blend`] does the
//! arithmetic for all at once.

mod blend;
mod source;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use glam::{IVec2, Vec2};

use self::source::Source;
use super::lattice::HALF_CELL_LIMIT;
use super::view::View;
use super::{Fields, NO_GROUP, Samples};
use crate::terrain::Terrain;

const LANES: usize = 16;
/// How many groups' sources are kept at hand.
const CACHED: usize = 8;

/// The agent heads for its target.
const STRAIGHT_ON: u32 = 1;
/// Its rank is a blend of four nodes, and so is its direction unless it goes straight on.
const BLENDED: u32 = 2;
/// It will stop at its target.
const ARRIVES: u32 = 4;
const CUT_OFF: u32 = 8;
/// Every route leads to `goal`, which is now at the target.
const SOLE_GOAL: u32 = 16;
/// It is to the right of its node, or below it.
const RIGHT: u32 = 32;
const BELOW: u32 = 64;

/// What the lookups found for each agent. Nodes are packed as anchors are.
#[derive(Default)]
#[repr(C, align(64))]
struct Found {
    flags: [u32; LANES],
    target_x: [f32; LANES],
    target_y: [f32; LANES],
    /// The route cost left at the target.
    base: [u32; LANES],
    node: [u32; LANES],
    goal: [u32; LANES],
    /// Of the agent's node, and of the nearest ones across, down and diagonally.
    costs: [[u32; LANES]; 4],
    anchors: [[u32; LANES]; 4],
}

impl Fields {
    /// Thread-safe. All slices are equally long, a multiple of 16, and `group` indexes the groups
    /// of the last [`Self::advance`].
    pub fn sample(
        &self,
        simd: Level,
        terrain: &Terrain,
        group: &[u16],
        x: &[f32],
        y: &[f32],
        out: Samples,
    ) {
        self.sample_views(&self.views, simd, terrain, group, [x, y], out);
    }

    /// The direction and the remaining distance at one position.
    pub(super) fn sample_one(
        &self,
        view: View,
        simd: Level,
        terrain: &Terrain,
        position: Vec2,
    ) -> (Vec2, f32) {
        let mut group = [NO_GROUP; LANES];
        group[0] = 0;
        let [mut dir_x, mut dir_y, mut rank, mut remaining] = [[0.0; LANES]; 4];
        let out = Samples {
            dir_x: &mut dir_x,
            dir_y: &mut dir_y,
            rank: &mut rank,
            remaining: &mut remaining,
        };
        self.sample_views(
            &[Some(view)],
            simd,
            terrain,
            &group,
            [&[position.x; LANES], &[position.y; LANES]],
            out,
        );
        (Vec2::new(dir_x[0], dir_y[0]), remaining[0])
    }

    fn sample_views(
        &self,
        views: &[Option<View>],
        level: Level,
        terrain: &Terrain,
        group: &[u16],
        [x, y]: [&[f32]; 2],
        out: Samples,
    ) {
        let grid = terrain.grid();
        let mut cached_groups = [NO_GROUP; CACHED];
        let mut sources: [Option<Source>; CACHED] = Default::default();
        let mut found = Found::default();
        dispatch!(level, simd => {
            for (block, groups) in group.as_chunks::<LANES>().0.iter().enumerate() {
                let rows = block * LANES..(block + 1) * LANES;
                let (x, y) = (&x[rows.clone()], &y[rows.clone()]);
                let position = [f32x16::from_slice(simd, x), f32x16::from_slice(simd, y)];
                let (half_x, rest_x) = half_cells(position[0], grid.anchor.x, grid.cell_size);
                let (half_y, rest_y) = half_cells(position[1], grid.anchor.y, grid.cell_size);
                let (half_x, half_y) = (half_x.to_array(), half_y.to_array());

                let mut lane = 0;
                while lane < LANES {
                    let (group, place) = (groups[lane], groups[lane] as usize % CACHED);
                    if cached_groups[place] != group {
                        cached_groups[place] = group;
                        sources[place] = views.get(group as usize).and_then(|view| Source::new(self, view.as_ref()?, terrain, level));
                    }
                    let Some(source) = &mut sources[place] else {
                        found.flags[lane] = 0;
                        lane += 1;
                        continue;
                    };
                    while lane < LANES && groups[lane] == group {
                        source.look_up(IVec2::new(half_x[lane], half_y[lane]), || Vec2::new(x[lane], y[lane]), &mut found, lane);
                        lane += 1;
                    }
                }

                let [dir_x, dir_y, rank, remaining] = blend::finish(simd, &found, position, [rest_x, rest_y], grid.cell_size);
                dir_x.store_slice(&mut out.dir_x[rows.clone()]);
                dir_y.store_slice(&mut out.dir_y[rows.clone()]);
                rank.store_slice(&mut out.rank[rows.clone()]);
                remaining.store_slice(&mut out.remaining[rows]);
            }
        });
    }
}

/// [`super::lattice::half_cell_at`] along one axis, and how far into that half cell each lies.
#[inline(always)]
fn half_cells<S: Simd>(position: f32x16<S>, anchor: f32, cell_size: f32) -> (i32x16<S>, f32x16<S>) {
    let halves = ((position - anchor) / cell_size * 2.0)
        .max(-HALF_CELL_LIMIT)
        .min(HALF_CELL_LIMIT);
    let truncated: i32x16<S> = halves.to_int();
    let whole = truncated
        .to_float::<f32x16<S>>()
        .simd_gt(halves)
        .select(truncated - 1, truncated);
    (whole, halves - whole.to_float::<f32x16<S>>())
}
