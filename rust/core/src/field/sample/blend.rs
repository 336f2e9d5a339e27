//! Turns what was looked up for a vector of agents into directions, ranks and remaining distances.

use fearless_simd::prelude::*;

use super::look_up::{LookUp, unpack};
use super::nodes::Nodes;
use super::{ARRIVES, BLENDED, CUT_OFF, SOLE_GOAL, STRAIGHT_ON};
use crate::field::lattice::{DIAGONAL, STRAIGHT};
use crate::field::solve::{MARGIN, STRANDED};
use crate::lanes::{Bits, Floats, Ints, Mask, TINY, Vectors, has, only, splat};

/// A neighbour that costs this much more than a node is a wall or dear ground, or lies behind it.
const REPELLING: u32 = STRAIGHT * 3 / 2;

/// Direction in x and y, rank, and remaining distance.
#[inline(always)]
pub fn finish<S: Simd>(
    found: &LookUp<S>,
    rows: &[[Nodes<S>; 2]; 2],
    cell_size: f32,
) -> [Floats<S>; 4] {
    let (flags, base) = (found.briefs.flags, found.briefs.base);
    let simd = flags.token();
    let to_target = found.briefs.target - found.position;
    let distance = to_target.length();
    let units_a_cost = cell_size / STRAIGHT as f32;

    let goes_straight = has::<S>(flags, STRAIGHT_ON);
    let mut rank = only::<S>(
        goes_straight,
        float::<S>(base & (STRANDED - 1)) * units_a_cost + distance,
    );
    let moves = goes_straight & distance.simd_gt(TINY);
    let mut direction = Vectors::splat(simd, 0.0);
    if moves.any_true() {
        direction = (to_target / distance).only(moves);
    }

    let is_blended = has::<S>(flags, BLENDED);
    if is_blended.any_true() {
        let side = Vectors::<S> {
            x: ((found.halves[0] & 1) * 2 - 1).to_float(),
            y: ((found.halves[1] & 1) * 2 - 1).to_float(),
        };
        let offset = (found.rest + side.min(Vectors::splat(simd, 0.0))) * splat(simd, 0.5);
        let (blend, cost) = blend(found, rows, offset, side);
        // Swaps the eight-way length of the straight line to a sole goal for its true length, so
        // that ranks meet those of agents who see the goal.
        let rounding =
            distance - plain_length(way_to(found.node(), found.briefs.goal, offset)) * cell_size;
        let rounding = only::<S>(has::<S>(flags, SOLE_GOAL), rounding);
        rank = is_blended.select((cost * units_a_cost + rounding).max(0.0), rank);
        direction = blend.or(is_blended & !goes_straight, direction);
    }

    let remaining =
        has::<S>(flags, ARRIVES).select(only::<S>(moves, distance), splat(simd, f32::INFINITY));
    [
        direction.x,
        direction.y,
        rank,
        has::<S>(flags, CUT_OFF).select(-remaining, remaining),
    ]
}

/// The bilinear blend of the ways to four nodes' anchors, and of their costs. `offset` is the
/// agent's place beside its node, and `side` the signs of that.
#[inline(always)]
fn blend<S: Simd>(
    found: &LookUp<S>,
    rows: &[[Nodes<S>; 2]; 2],
    offset: Vectors<S>,
    side: Vectors<S>,
) -> (Vectors<S>, Floats<S>) {
    let [[own, across], [down, diagonal]] = rows;
    let around = [across, down, diagonal];
    let (node, cost) = (found.node(), own.costs);
    let one = splat(cost.token(), 1.0);
    let costs = [around[0].costs, around[1].costs, around[2].costs];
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

    let (x, y) = (offset.x.abs(), offset.y.abs());
    let (own_weight, weights) = ((one - x) * (one - y), [x * (one - y), (one - x) * y, x * y]);
    let own = way_to(node, own.anchors, offset);
    let mut shares = [own; 3];
    for index in 0..3 {
        let way = way_to(node, around[index].anchors, offset);
        shares[index] = share(own, way, counts[index], weights[index]);
    }
    let sum = (own * own_weight + shares[0]) + (shares[1] + shares[2]);
    let slope = one * -(STRAIGHT as f32) / own.x.abs().max(own.y.abs()).max(TINY);

    // Only the agent's own node knows whether it may go towards a wall's side.
    let (mut sum, mut rise) = ([sum.x, sum.y], [one; 2]);
    for (axis, (own, side)) in [(own.x, side.x), (own.y, side.y)].into_iter().enumerate() {
        let outward = own * side;
        let is_barred =
            (repels[axis] | repels[2]) & outward.simd_le(0.0) & (sum[axis] * side).simd_gt(0.0);
        sum[axis] = only::<S>(!is_barred, sum[axis]);
        rise[axis] = counts[axis].select(float::<S>(costs[axis] - cost), outward * slope);
    }
    let diagonal_rise =
        (repels[2] | !counts[2]).select(rise[0] + rise[1], float::<S>(costs[2] - cost));
    let rise = rise[0] * weights[0] + rise[1] * weights[1] + diagonal_rise * weights[2];
    let sum = Vectors::<S> {
        x: sum[0],
        y: sum[1],
    };
    (
        sum / sum.length().max(TINY),
        float::<S>(cost & (STRANDED - 1)) + rise,
    )
}

/// Reads a difference that has wrapped as negative.
#[inline(always)]
fn float<S: Simd>(value: Bits<S>) -> Floats<S> {
    value.bitcast::<Ints<S>>().to_float()
}

#[inline(always)]
fn way_to<S: Simd>(node: [Ints<S>; 2], anchor: Bits<S>, offset: Vectors<S>) -> Vectors<S> {
    let [x, y] = unpack::<S>(anchor);
    Vectors {
        x: (x - node[0]).to_float(),
        y: (y - node[1]).to_float(),
    } - offset
}

/// The part of `own` that runs along a neighbour's `way`, if it `counts`. Ways that are opposed
/// therefore do not cancel: the agent's own node decides.
#[inline(always)]
fn share<S: Simd>(
    own: Vectors<S>,
    way: Vectors<S>,
    counts: Mask<S>,
    weight: Floats<S>,
) -> Vectors<S> {
    way * only::<S>(
        counts,
        way.dot(own).max(0.0) * weight / way.length_squared().max(TINY),
    )
}

/// The length of a route that keeps to eight directions.
#[inline(always)]
fn plain_length<S: Simd>(way: Vectors<S>) -> Floats<S> {
    let (x, y) = (way.x.abs(), way.y.abs());
    x.max(y) + x.min(y) * ((DIAGONAL - STRAIGHT) as f32 / STRAIGHT as f32)
}
