//! Finds out, for a vector of agents, what each heads for or which nodes it blends.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::brief::Briefs;
use super::nodes::{Lattices, Nodes, are_apart};
use super::routes::Routes;
use super::{BLENDED, SOLE_GOAL};
use crate::field::lattice::{Anchor, DIAGONAL, HALF_CELL_LIMIT, STRAIGHT};
use crate::lanes::{Bits, Floats, Ints, Mask, Vectors, all_equal, flag, has, set_bits, set_lanes};
use crate::terrain::Grid;

pub struct LookUp<'a, S: Simd> {
    lattices: Lattices<'a, S>,
    /// Its flags, target and base become the agents' own.
    pub briefs: Briefs<S>,
    pub position: Vectors<S>,
    /// The half cell that each is in, counted from the lattice's first, and how far into it.
    pub halves: [Ints<S>; 2],
    pub rest: Vectors<S>,
}

impl<'a, S: Simd> LookUp<'a, S> {
    #[inline(always)]
    pub fn new(routes: &Routes, grid: &Grid, groups: &'a [u16], position: Vectors<S>) -> Self {
        let simd = position.x.token();
        let first = routes.brief(groups[0]);
        let mut with_first = Mask::<S>::splat(simd, true);
        if !all_equal(groups) {
            let leaders = Bits::<S>::from_fn(
                simd,
                #[inline(always)]
                |lane| routes.brief(groups[lane]).leader.into(),
            );
            with_first = leaders.simd_eq(u32::from(first.leader));
        }
        let briefs = if with_first.all_true() {
            first.for_all(simd)
        } else {
            Briefs::of_each(
                simd,
                #[inline(always)]
                |lane| routes.brief(groups[lane]),
            )
        };
        let (half_x, x) = half_cells::<S>(position.x, grid.anchor.x, grid.cell_size);
        let (half_y, y) = half_cells::<S>(position.y, grid.anchor.y, grid.cell_size);
        Self {
            lattices: Lattices {
                groups,
                with_first: with_first.to_bitmask(),
                stride: briefs.stride,
            },
            briefs,
            position,
            halves: [half_x - briefs.first_half[0], half_y - briefs.first_half[1]],
            rest: Vectors { x, y },
        }
    }

    #[inline(always)]
    pub fn node(&self) -> [Ints<S>; 2] {
        [self.halves[0] >> 1, self.halves[1] >> 1]
    }

    /// Each agent's own node, and the nearest across.
    #[inline(always)]
    pub fn own_row(&self, routes: &Routes) -> [Nodes<S>; 2] {
        let (node, across) = (self.node(), nearest_other::<S>(self.halves[0]));
        (self.lattices).pairs(routes, node, across, within::<S>(node, self.briefs.size))
    }

    /// For those who blend: the nearest nodes down and diagonally. It mends their [`Self::own_row`].
    #[inline(always)]
    pub fn other_row(
        &self,
        routes: &Routes,
        [_, across]: &mut [Nodes<S>; 2],
        [down, diagonal]: &mut [Nodes<S>; 2],
    ) {
        let blended = has::<S>(self.briefs.flags, BLENDED);
        if !blended.any_true() {
            return;
        }
        let [x, y] = self.node();
        let (column, row) = (
            nearest_other::<S>(self.halves[0]),
            nearest_other::<S>(self.halves[1]),
        );
        [*down, *diagonal] = self.lattices.pairs(routes, [x, row], column, blended);
        for lane in set_lanes::<S>(blended & are_apart::<S>(x, column)) {
            let reader = routes.reader(self.lattices.groups[lane]);
            for (nodes, row) in [(&mut *across, y[lane]), (&mut *diagonal, row[lane])] {
                let node = IVec2::new(column[lane], row);
                (nodes.costs[lane], nodes.anchors[lane]) =
                    (reader.cost(node), reader.anchor(node).0);
            }
        }
    }

    /// Chooses by their `own` nodes what the agents head for, and who blends.
    #[inline(always)]
    pub fn decide(&mut self, routes: &mut Routes, own: &Nodes<S>) {
        let (briefs, node) = (self.briefs, self.node());
        let (cost, anchor) = (own.costs, own.anchors);
        let ordinary = within::<S>(node, briefs.size) & cost.simd_lt(briefs.ordinary_below);
        let has_sole_goal = has::<S>(briefs.flags, SOLE_GOAL);

        let sees_goal = ordinary & has_sole_goal & anchor.simd_eq(briefs.goal);
        let last = unpack::<S>(anchor);
        let x: Bits<S> = (node[0] - last[0]).max(last[0] - node[0]).bitcast();
        let y: Bits<S> = (node[1] - last[1]).max(last[1] - node[1]).bitcast();
        let plain_cost = x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT) + briefs.base;
        let mut usual = ordinary & has_sole_goal;
        let leads_inside = ordinary & !has_sole_goal & within::<S>(last, briefs.size);
        if leads_inside.any_true() {
            // A node where routes end is its own anchor.
            let [lasts, _] = self.lattices.pairs(routes, last, last[0], leads_inside);
            usual |= leads_inside & lasts.anchors.simd_ne(anchor);
        }
        let blended = usual & !(sees_goal & cost.simd_eq(plain_cost));
        self.briefs.flags = sees_goal
            .select(briefs.flags, flag::<S>(usual & has_sole_goal, SOLE_GOAL))
            | flag::<S>(blended, BLENDED);

        let unusual = !usual & briefs.size[0].simd_ne(0);
        if unusual.any_true() {
            self.head_singly(routes, unusual.to_bitmask(), &node, own);
        }
    }

    #[inline(never)]
    fn head_singly(
        &mut self,
        routes: &mut Routes,
        lanes: u64,
        [x, y]: &[Ints<S>; 2],
        own: &Nodes<S>,
    ) {
        for lane in set_bits(lanes) {
            let Some(source) = routes.source(self.lattices.groups[lane]) else {
                continue;
            };
            let (node, cost) = (IVec2::new(x[lane], y[lane]), own.costs[lane]);
            let heading = source.heading(
                node,
                cost,
                Anchor(own.anchors[lane]),
                self.position.lane(lane),
            );
            (self.briefs.flags[lane], self.briefs.base[lane]) = (heading.flags, heading.base);
            self.briefs.target.set_lane(lane, heading.target);
        }
    }
}

/// Along one axis, the node that a half cell borders on.
#[inline(always)]
fn nearest_other<S: Simd>(half: Ints<S>) -> Ints<S> {
    (half >> 1) + (half & 1) * 2 - 1
}

/// As [`Anchor::node`].
#[inline(always)]
pub fn unpack<S: Simd>(anchors: Bits<S>) -> [Ints<S>; 2] {
    [
        (anchors & Anchor::MASK).bitcast::<Ints<S>>() - Anchor::REACH,
        (anchors >> Anchor::BITS).bitcast::<Ints<S>>() - Anchor::REACH,
    ]
}

#[inline(always)]
fn within<S: Simd>([x, y]: [Ints<S>; 2], size: [Bits<S>; 2]) -> Mask<S> {
    x.bitcast::<Bits<S>>().simd_lt(size[0]) & y.bitcast::<Bits<S>>().simd_lt(size[1])
}

/// [`crate::field::lattice::half_cell_at`] along one axis, and how far into that half cell each lies.
#[inline(always)]
fn half_cells<S: Simd>(position: Floats<S>, anchor: f32, cell_size: f32) -> (Ints<S>, Floats<S>) {
    let halves = ((position - anchor) / cell_size * 2.0)
        .max(-HALF_CELL_LIMIT)
        .min(HALF_CELL_LIMIT);
    let whole: Ints<S> = halves.floor().to_int();
    (whole, halves - whole.to_float::<Floats<S>>())
}
