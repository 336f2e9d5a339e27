//! What agents steer by. For every 16 agents, [`look_up`] reads their nodes, [`source`] deals with
//! the unusual ones singly, and [`blend`] does the arithmetic.

mod blend;
mod look_up;
mod source;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16, u16x16, u32x16};
use glam::Vec2;

use self::look_up::look_up;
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
struct Found<S: Simd> {
    flags: u32x16<S>,
    target: [f32x16<S>; 2],
    /// The route cost left at the target.
    base: u32x16<S>,
    node: u32x16<S>,
    goal: u32x16<S>,
    /// Of the agent's node, and of the nearest ones across, down and diagonally.
    costs: [u32x16<S>; 4],
    anchors: [u32x16<S>; 4],
}

impl<S: Simd> Found<S> {
    #[inline(always)]
    fn nothing(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        Self {
            flags: zero,
            target: [f32x16::splat(simd, 0.0); 2],
            base: zero,
            node: zero,
            goal: zero,
            costs: [zero; 4],
            anchors: [zero; 4],
        }
    }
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
        let leader_of = |group: u16| {
            views
                .get(group as usize)
                .and_then(Option::as_ref)
                .map_or(NO_GROUP, |view| view.leader)
        };
        dispatch!(level, simd => {
            for (block, groups) in group.as_chunks::<LANES>().0.iter().enumerate() {
                let rows = block * LANES..(block + 1) * LANES;
                let position = [f32x16::from_slice(simd, &x[rows.clone()]), f32x16::from_slice(simd, &y[rows.clone()])];
                let (half_x, rest_x) = half_cells(position[0], grid.anchor.x, grid.cell_size);
                let (half_y, rest_y) = half_cells(position[1], grid.anchor.y, grid.cell_size);
                let leaders = if u16x16::from_slice(simd, groups).simd_eq(groups[0]).all_true() {
                    u32x16::splat(simd, leader_of(groups[0]).into())
                } else {
                    u32x16::from_fn(simd, |lane| leader_of(groups[lane]).into())
                };

                let mut found = Found::nothing(simd);
                let mut left = leaders.simd_ne(u32::from(NO_GROUP)).to_bitmask();
                while left != 0 {
                    let leader = leaders.as_slice()[left.trailing_zeros() as usize % LANES];
                    let (members, place) = (leaders.simd_eq(leader), leader as usize % CACHED);
                    left &= !members.to_bitmask();
                    if std::mem::replace(&mut cached_groups[place], leader as u16) != leader as u16 {
                        sources[place] = views[leader as usize].and_then(|view| Source::new(self, &view, terrain, level));
                    }
                    if let Some(source) = &mut sources[place] {
                        look_up(source, members, [half_x, half_y], position, &mut found);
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
