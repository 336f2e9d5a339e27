//! What agents steer by. For every vector of agents, [`look_up`] reads their nodes, [`source`] deals
//! with the unusual ones singly, and [`blend`] does the arithmetic.

mod blend;
mod brief;
mod look_up;
mod nodes;
mod routes;
mod source;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;

pub(super) use self::brief::Brief;
use self::look_up::LookUp;
use self::nodes::Nodes;
use self::routes::Routes;
use self::source::Source;
use super::view::View;
use super::{Fields, NO_GROUP, Samples};
use crate::lanes::{Bits, Floats, MAX_LANES, Vectors, store};
use crate::terrain::{Grid, Terrain};

/// This many vectors take each step in turn, so that they wait for memory together.
const BATCH: usize = 4;

/// The agent heads for its target.
const STRAIGHT_ON: u32 = 1;
/// Its rank is a blend of four nodes, and so is its direction unless it goes straight on.
const BLENDED: u32 = 2;
/// It will stop at its target.
const ARRIVES: u32 = 4;
const CUT_OFF: u32 = 8;
/// Every route leads to `goal`, which is now at the target.
const SOLE_GOAL: u32 = 16;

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
        let routes = &mut Routes::new(self, terrain, simd, &self.views, &self.briefs);
        sample(simd, routes, terrain.grid(), group, [x, y], out);
    }

    /// Follows every change to the views or to their routes.
    pub(super) fn brief_groups(&mut self, terrain: &Terrain, simd: Level) {
        self.briefs.clear();
        for view in &self.views {
            let brief = view.as_ref().map_or(Brief::NONE, |view| {
                let leaders = self.briefs.get(view.leader as usize).copied();
                leaders.unwrap_or_else(|| self.brief(view, terrain, simd))
            });
            self.briefs.push(brief);
        }
    }

    fn brief(&self, view: &View, terrain: &Terrain, simd: Level) -> Brief {
        Source::new(self, view, terrain, simd)
            .map_or(Brief::NONE, |source| Brief::new(view.leader, &source))
    }

    /// The direction and the remaining distance at one position.
    pub(super) fn sample_one(
        &self,
        view: View,
        simd: Level,
        terrain: &Terrain,
        position: Vec2,
    ) -> (Vec2, f32) {
        let mut group = [NO_GROUP; MAX_LANES];
        group[0] = 0;
        let [mut dir_x, mut dir_y, mut rank, mut remaining] = [[0.0; MAX_LANES]; 4];
        let out = Samples {
            dir_x: &mut dir_x,
            dir_y: &mut dir_y,
            rank: &mut rank,
            remaining: &mut remaining,
        };
        let (views, briefs) = ([Some(view)], [self.brief(&view, terrain, simd)]);
        let routes = &mut Routes::new(self, terrain, simd, &views, &briefs);
        let positions = [&[position.x; MAX_LANES][..], &[position.y; MAX_LANES]];
        sample(simd, routes, terrain.grid(), &group, positions, out);
        (Vec2::new(dir_x[0], dir_y[0]), remaining[0])
    }
}

fn sample(
    level: Level,
    routes: &mut Routes,
    grid: &Grid,
    groups: &[u16],
    positions: [&[f32]; 2],
    out: Samples,
) {
    dispatch!(level, simd => sample_with(simd, routes, grid, groups, positions, out));
}

#[inline(always)]
fn sample_with<S: Simd>(
    simd: S,
    routes: &mut Routes,
    grid: &Grid,
    groups: &[u16],
    [x, y]: [&[f32]; 2],
    out: Samples,
) {
    let lanes = Floats::<S>::LEN;
    let mut batch = ArrayVec::<LookUp<S>, BATCH>::new();
    let zero = Bits::<S>::splat(simd, 0);
    let mut nodes = [[[Nodes {
        costs: zero,
        anchors: zero,
    }; 2]; 2]; BATCH];
    for first in (0..groups.len()).step_by(BATCH * lanes) {
        let rows = (first..groups.len()).step_by(lanes).take(BATCH);
        batch.clear();
        for at in rows.clone() {
            batch.push(LookUp::new(
                routes,
                grid,
                &groups[at..at + lanes],
                Vectors::load(simd, x, y, at),
            ));
        }
        for (look_up, [own, _]) in batch.iter().zip(&mut nodes) {
            *own = look_up.own_row(routes);
        }
        for (look_up, [[own, _], _]) in batch.iter_mut().zip(&nodes) {
            look_up.decide(routes, own);
        }
        for (look_up, [own, other]) in batch.iter().zip(&mut nodes) {
            look_up.other_row(routes, own, other);
        }
        for ((look_up, nodes), at) in batch.iter().zip(&nodes).zip(rows) {
            let [dir_x, dir_y, rank, remaining] = blend::finish(look_up, nodes, grid.cell_size);
            store(dir_x, out.dir_x, at);
            store(dir_y, out.dir_y, at);
            store(rank, out.rank, at);
            store(remaining, out.remaining, at);
        }
    }
}
