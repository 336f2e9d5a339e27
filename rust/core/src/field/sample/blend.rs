//! Turns what was looked up for 16 agents into directions, ranks and remaining distances.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use super::{ARRIVES, BELOW, BLENDED, CUT_OFF, Found, RIGHT, SOLE_GOAL, STRAIGHT_ON};
use crate::field::lattice::{Anchor, DIAGONAL, STRAIGHT};
use crate::field::solve::{MARGIN, STRANDED};
use crate::lanes::TINY;

type Floats<S> = f32x16<S>;
type Pair<S> = [Floats<S>; 2];

/// A neighbour that costs this much more than a node is a wall or dear ground, or lies behind it.
const REPELLING: u32 = STRAIGHT * 3 / 2;

/// Direction in x and y, rank, and remaining distance. `rest` is how far each agent lies into its
/// half cell.
#[inline(always)]
pub fn finish<S: Simd>(
    simd: S,
    found: &Found<S>,
    position: Pair<S>,
    rest: Pair<S>,
    cell_size: f32,
) -> [Floats<S>; 4] {
    let (flags, node, base) = (found.flags, found.node, found.base);
    let zero = Floats::splat(simd, 0.0);
    let to_target = [found.target[0] - position[0], found.target[1] - position[1]];
    let distance = length(to_target);
    let units_a_cost = cell_size / STRAIGHT as f32;

    let goes_straight = has(flags, STRAIGHT_ON);
    let mut rank =
        goes_straight.select(float(base & (STRANDED - 1)) * units_a_cost + distance, zero);
    let moves = goes_straight & distance.simd_gt(TINY);

    let mut direction = [
        moves.select(to_target[0] / distance, zero),
        moves.select(to_target[1] / distance, zero),
    ];

    let is_blended = has(flags, BLENDED);
    if is_blended.any_true() {
        let side = [
            has(flags, RIGHT).select(zero + 1.0, zero - 1.0),
            has(flags, BELOW).select(zero + 1.0, zero - 1.0),
        ];
        let offset = [
            (rest[0] + side[0].min(0.0)) * 0.5,
            (rest[1] + side[1].min(0.0)) * 0.5,
        ];
        let (blend, cost) = blend(simd, found, offset, side);
        // Swaps the eight-way length of the straight line to a sole goal for its true length, so
        // that ranks meet those of agents who see the goal.
        let to_goal = between(node, found.goal);
        let rounding =
            distance - plain_length([to_goal[0] - offset[0], to_goal[1] - offset[1]]) * cell_size;
        rank = is_blended.select(
            (cost * units_a_cost + has(flags, SOLE_GOAL).select(rounding, zero)).max(0.0),
            rank,
        );
        let turns = is_blended & !goes_straight;
        direction = [
            turns.select(blend[0], direction[0]),
            turns.select(blend[1], direction[1]),
        ];
    }

    let remaining = has(flags, ARRIVES).select(moves.select(distance, zero), zero + f32::INFINITY);
    [
        direction[0],
        direction[1],
        rank,
        has(flags, CUT_OFF).select(-remaining, remaining),
    ]
}

/// The bilinear blend of the ways to four nodes' anchors, and of their costs. `offset` is the
/// agent's place beside its node, and `side` the signs of that.
#[inline(always)]
fn blend<S: Simd>(
    simd: S,
    found: &Found<S>,
    offset: Pair<S>,
    side: Pair<S>,
) -> (Pair<S>, Floats<S>) {
    let zero = Floats::splat(simd, 0.0);
    let (node, cost) = (found.node, found.costs[0]);
    let costs = [found.costs[1], found.costs[2], found.costs[3]];
    let (across, down) = (
        costs[0].simd_le(cost + MARGIN),
        costs[1].simd_le(cost + MARGIN),
    );
    let counts = [
        across,
        down,
        costs[2].simd_le(cost + MARGIN) & (across | down),
    ];
    let repels = [
        costs[0].simd_gt(cost + REPELLING),
        costs[1].simd_gt(cost + REPELLING),
        costs[2].simd_gt(cost + REPELLING),
    ];

    let (x, y) = (offset[0].abs(), offset[1].abs());
    let (own_weight, weights) = ((1.0 - x) * (1.0 - y), [x * (1.0 - y), (1.0 - x) * y, x * y]);
    let own = way_to(node, found.anchors[0], offset);
    let across = share(
        own,
        way_to(node, found.anchors[1], offset),
        counts[0],
        weights[0],
    );
    let down = share(
        own,
        way_to(node, found.anchors[2], offset),
        counts[1],
        weights[1],
    );
    let diagonal = share(
        own,
        way_to(node, found.anchors[3], offset),
        counts[2],
        weights[2],
    );
    let mut sum = [
        (own[0] * own_weight + across[0]) + (down[0] + diagonal[0]),
        (own[1] * own_weight + across[1]) + (down[1] + diagonal[1]),
    ];
    let slope = -(STRAIGHT as f32) / own[0].abs().max(own[1].abs()).max(TINY);

    // Only the agent's own node knows whether it may go towards a wall's side.
    let mut rise = [zero; 2];
    for axis in 0..2 {
        let outward = own[axis] * side[axis];
        let is_barred = (repels[axis] | repels[2])
            & outward.simd_le(0.0)
            & (sum[axis] * side[axis]).simd_gt(0.0);
        sum[axis] = is_barred.select(zero, sum[axis]);
        rise[axis] = counts[axis].select(float(costs[axis] - cost), outward * slope);
    }
    let diagonal_rise = (repels[2] | !counts[2]).select(rise[0] + rise[1], float(costs[2] - cost));
    let rise = rise[0] * weights[0] + rise[1] * weights[1] + diagonal_rise * weights[2];
    let length = length(sum).max(TINY);
    (
        [sum[0] / length, sum[1] / length],
        float(cost & (STRANDED - 1)) + rise,
    )
}

#[inline(always)]
fn has<S: Simd>(flags: u32x16<S>, flag: u32) -> mask32x16<S> {
    (flags & flag).simd_eq(flag)
}

/// Reads a difference that has wrapped as negative.
#[inline(always)]
fn float<S: Simd>(value: u32x16<S>) -> Floats<S> {
    value.cast_signed().to_float()
}

#[inline(always)]
fn between<S: Simd>(from: u32x16<S>, to: u32x16<S>) -> Pair<S> {
    [
        float((to & Anchor::MASK) - (from & Anchor::MASK)),
        float((to >> Anchor::BITS) - (from >> Anchor::BITS)),
    ]
}

#[inline(always)]
fn way_to<S: Simd>(node: u32x16<S>, anchor: u32x16<S>, offset: Pair<S>) -> Pair<S> {
    let [x, y] = between(node, anchor);
    [x - offset[0], y - offset[1]]
}

/// The part of `own` that runs along a neighbour's `way`, if it `counts`. Ways that are opposed
/// therefore do not cancel: the agent's own node decides.
#[inline(always)]
fn share<S: Simd>(own: Pair<S>, way: Pair<S>, counts: mask32x16<S>, weight: Floats<S>) -> Pair<S> {
    let along = (way[0] * own[0] + way[1] * own[1]).max(0.0) * weight
        / (way[0] * way[0] + way[1] * way[1]).max(TINY);
    let along = counts.select(along, Floats::splat(along.token(), 0.0));
    [way[0] * along, way[1] * along]
}

#[inline(always)]
fn length<S: Simd>([x, y]: Pair<S>) -> Floats<S> {
    (x * x + y * y).sqrt()
}

/// The length of a route that keeps to eight directions.
#[inline(always)]
fn plain_length<S: Simd>([x, y]: Pair<S>) -> Floats<S> {
    let (x, y) = (x.abs(), y.abs());
    x.max(y) + x.min(y) * ((DIAGONAL - STRAIGHT) as f32 / STRAIGHT as f32)
}
