//! Finds out, for a vector of agents, what each heads for or which nodes it blends.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::brief::Briefs;
use super::nodes::{Leaders, Nodes, fetch};
use super::routes::Routes;
use super::{BLENDED, SOLE_GOAL};
use crate::field::lattice::{Anchor, DIAGONAL, HALF_CELL_LIMIT, STRAIGHT};
use crate::lanes::{Bits, Floats, Ints, Mask, Vectors, flag, has, set_bits};
use crate::terrain::Grid;

pub struct LookUp<'a, S: Simd> {
    groups: &'a [u16],
    leaders: Leaders<'a>,
    /// Its flags, target and base become the agents' own.
    pub briefs: Briefs<S>,
    pub position: Vectors<S>,
    /// The half cell that each is in, counted from the lattice's first, and how far into it.
    pub halves: [Ints<S>; 2],
    pub rest: Vectors<S>,
    /// The lanes that the next fetch is for.
    wanted: Mask<S>,
    pub own: [Nodes<S>; 1],
    /// The nearest nodes across, down and diagonally.
    pub around: [Nodes<S>; 3],
}

impl<'a, S: Simd> LookUp<'a, S> {
    #[inline(always)]
    pub fn new(routes: &Routes, grid: &Grid, groups: &'a [u16], position: Vectors<S>) -> Self {
        let simd = position.x.token();
        let first = routes.brief(groups[0]);
        let differing = |of: &dyn Fn(u16) -> u16| {
            groups
                .iter()
                .fold(0, |bits, &group| bits | (of(group) ^ of(groups[0])))
        };
        let is_shared =
            differing(&|group| group) == 0 || differing(&|group| routes.brief(group).leader) == 0;
        let (leaders, briefs) = if is_shared {
            (Leaders::Shared(groups[0]), first.for_all(simd))
        } else {
            (
                Leaders::Various(groups),
                Briefs::of_each(
                    simd,
                    #[inline(always)]
                    |lane| routes.brief(groups[lane]),
                ),
            )
        };
        let (half_x, x) = half_cells::<S>(position.x, grid.anchor.x, grid.cell_size);
        let (half_y, y) = half_cells::<S>(position.y, grid.anchor.y, grid.cell_size);
        let halves = [half_x - briefs.first_half[0], half_y - briefs.first_half[1]];
        let node = [halves[0] >> 1, halves[1] >> 1];
        let own = Nodes::place(node, briefs.stride);
        Self {
            groups,
            leaders,
            briefs,
            position,
            halves,
            rest: Vectors { x, y },
            wanted: within::<S>(node, briefs.size),
            own: [own],
            around: [own; 3],
        }
    }

    #[inline(always)]
    pub fn node(&self) -> [Ints<S>; 2] {
        [self.halves[0] >> 1, self.halves[1] >> 1]
    }

    #[inline(always)]
    pub fn fetch_own(&mut self, routes: &Routes) {
        fetch(&mut self.own, self.wanted, routes, self.leaders);
    }

    #[inline(always)]
    pub fn fetch_around(&mut self, routes: &Routes) {
        fetch(&mut self.around, self.wanted, routes, self.leaders);
    }

    /// Comes between the two fetches.
    #[inline(always)]
    pub fn decide(&mut self, routes: &mut Routes) {
        let (briefs, node) = (self.briefs, self.node());
        let (cost, anchor) = (self.own[0].costs(), self.own[0].anchors());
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
            let mut lasts = [Nodes::<S>::place(last, briefs.stride)];
            fetch(&mut lasts, leads_inside, routes, self.leaders);
            usual |= leads_inside & lasts[0].anchors().simd_ne(anchor);
        }
        let blended = usual & !(sees_goal & cost.simd_eq(plain_cost));
        self.briefs.flags = sees_goal
            .select(briefs.flags, flag::<S>(usual & has_sole_goal, SOLE_GOAL))
            | flag::<S>(blended, BLENDED);

        let unusual = !usual & briefs.size[0].simd_ne(0);
        if unusual.any_true() {
            self.head_singly(routes, unusual.to_bitmask(), &node, &anchor);
        }
        self.wanted = has::<S>(self.briefs.flags, BLENDED);
        if self.wanted.any_true() {
            let [x, y] = node;
            let (across, down) = (
                x + (self.halves[0] & 1) * 2 - 1,
                y + (self.halves[1] & 1) * 2 - 1,
            );
            self.around = [
                Nodes::place([across, y], briefs.stride),
                Nodes::place([x, down], briefs.stride),
                Nodes::place([across, down], briefs.stride),
            ];
        }
    }

    #[inline(never)]
    fn head_singly(
        &mut self,
        routes: &mut Routes,
        lanes: u64,
        [x, y]: &[Ints<S>; 2],
        anchors: &Bits<S>,
    ) {
        for lane in set_bits(lanes) {
            let Some(source) = routes.source(self.groups[lane]) else {
                continue;
            };
            let (node, cost) = (IVec2::new(x[lane], y[lane]), self.own[0].costs()[lane]);
            let heading =
                source.heading(node, cost, Anchor(anchors[lane]), self.position.lane(lane));
            (self.briefs.flags[lane], self.briefs.base[lane]) = (heading.flags, heading.base);
            self.briefs.target.set_lane(lane, heading.target);
        }
    }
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
