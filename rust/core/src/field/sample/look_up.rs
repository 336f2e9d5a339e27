//! Reads the nodes of up to 16 agents that share a route.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::{IVec2, Vec2};

use super::source::Source;
use super::{BELOW, BLENDED, Found, LANES, RIGHT, SOLE_GOAL};
use crate::field::lattice::{Anchor, DIAGONAL, STRAIGHT};
use crate::field::solve::{Nodes, Values, each_lane};

/// Fills in the lanes of `found` that are `members`.
#[inline(always)]
pub fn look_up<S: Simd>(
    source: &mut Source,
    members: mask32x16<S>,
    half_cells: Nodes<S>,
    position: [f32x16<S>; 2],
    found: &mut Found<S>,
) {
    let (simd, lattice) = (position[0].token(), source.lattice);
    let halves = [
        half_cells[0] - lattice.first_half.x,
        half_cells[1] - lattice.first_half.y,
    ];
    let node = [halves[0] >> 1, halves[1] >> 1];
    let inside = members & within(node, lattice.size);
    source.reader.look_ahead(node, inside);
    // Agents come in spatial order, so these probably need what the last ones did.
    let has_neighbours = source.was_blended;
    let [cost, anchor] = if has_neighbours {
        read_square(source, halves, inside, found)
    } else {
        source.reader.gather(node, inside)
    };
    let ordinary = inside & cost.simd_lt(source.ordinary_below);
    let none = u32x16::splat(simd, 0);

    let (mut blended, mut unusual) = (ordinary, members & !ordinary);
    if let Some((goal, heading)) = source.sole {
        let sees_goal = ordinary & anchor.simd_eq(Anchor::new(goal).0);
        let (x, y) = (
            (node[0] - goal.x).unsigned_abs(),
            (node[1] - goal.y).unsigned_abs(),
        );
        blended &= !(sees_goal
            & cost.simd_eq(x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT) + heading.base));
        found.flags |=
            sees_goal.select(none + heading.flags, none) | ordinary.select(none + SOLE_GOAL, none);
        found.target[0] = members.select(f32x16::splat(simd, heading.target.x), found.target[0]);
        found.target[1] = members.select(f32x16::splat(simd, heading.target.y), found.target[1]);
        found.base = members.select(none + heading.base, found.base);
        found.goal = members.select(none + Anchor::new(goal).0, found.goal);
    } else {
        // A node where routes end is its own anchor.
        let last = [
            (anchor & Anchor::MASK).cast_signed() - Anchor::REACH,
            (anchor >> Anchor::BITS).cast_signed() - Anchor::REACH,
        ];
        let leads_inside = ordinary & within(last, lattice.size);
        blended = leads_inside & source.reader.gather(last, leads_inside)[1].simd_ne(anchor);
        unusual = members & !blended;
    }

    if unusual.any_true() {
        let mut singles = Singles {
            node: [node[0].to_array(), node[1].to_array()],
            cost: cost.to_array(),
            anchor: anchor.to_array(),
            place: [position[0].to_array(), position[1].to_array()],
            flags: [0; LANES],
        };
        singles.head(source, unusual.to_bitmask() as u16);
        let flags = u32x16::from_slice(simd, &singles.flags);
        found.flags |= flags;
        found.target[0] =
            unusual.select(f32x16::from_slice(simd, &singles.place[0]), found.target[0]);
        found.target[1] =
            unusual.select(f32x16::from_slice(simd, &singles.place[1]), found.target[1]);
        found.base = unusual.select(u32x16::from_slice(simd, &singles.cost), found.base);
        blended |= (flags & BLENDED).simd_ne(0);
    }

    source.was_blended = blended.any_true();
    if source.was_blended {
        let side = [halves[0] & 1, halves[1] & 1];

        let packed = (node[0] + Anchor::REACH) | (node[1] + Anchor::REACH) << Anchor::BITS;
        found.flags |= blended.select(
            (side[0].cast_unsigned() * RIGHT) | (side[1].cast_unsigned() * BELOW) | BLENDED,
            none,
        );
        found.node = blended.select(packed.cast_unsigned(), found.node);
        if !has_neighbours {
            read_square(source, halves, blended, found);
        }
    }
}

/// Notes the four nodes round each agent in `lanes`, and returns the values of its own.
#[inline(always)]
fn read_square<S: Simd>(
    source: &Source,
    halves: Nodes<S>,
    lanes: mask32x16<S>,
    found: &mut Found<S>,
) -> Values<S> {
    let [top, low] = source
        .reader
        .gather_squares([(halves[0] - 1) >> 1, (halves[1] - 1) >> 1], lanes);
    let (is_right, is_below) = ((halves[0] & 1).simd_eq(1), (halves[1] & 1).simd_eq(1));
    let own_row = [
        pick(is_below, top[0], low[0]),
        pick(is_below, top[1], low[1]),
    ];
    let other_row = [
        pick(is_below, low[0], top[0]),
        pick(is_below, low[1], top[1]),
    ];
    let own = pick(is_right, own_row[0], own_row[1]);
    note(found, 0, lanes, own);
    note(found, 1, lanes, pick(is_right, own_row[1], own_row[0]));
    note(found, 2, lanes, pick(is_right, other_row[0], other_row[1]));
    note(found, 3, lanes, pick(is_right, other_row[1], other_row[0]));
    own
}

#[inline(always)]
fn pick<S: Simd>(mask: mask32x16<S>, set: Values<S>, clear: Values<S>) -> Values<S> {
    [mask.select(set[0], clear[0]), mask.select(set[1], clear[1])]
}

#[inline(always)]
fn within<S: Simd>([x, y]: Nodes<S>, size: IVec2) -> mask32x16<S> {
    x.cast_unsigned().simd_lt(size.x as u32) & y.cast_unsigned().simd_lt(size.y as u32)
}

#[inline(always)]
fn note<S: Simd>(
    found: &mut Found<S>,
    index: usize,
    lanes: mask32x16<S>,
    [cost, anchor]: Values<S>,
) {
    found.costs[index] = lanes.select(cost, found.costs[index]);
    found.anchors[index] = lanes.select(anchor, found.anchors[index]);
}

/// Lanes to be dealt with one at a time.
struct Singles {
    node: [[i32; LANES]; 2],
    anchor: [u32; LANES],
    /// The node's, and afterwards the target's.
    cost: [u32; LANES],
    /// The agent's position, and afterwards its target.
    place: [[f32; LANES]; 2],
    flags: [u32; LANES],
}

impl Singles {
    #[inline(never)]
    fn head(&mut self, source: &mut Source, lanes: u16) {
        for lane in each_lane(lanes) {
            let node = IVec2::new(self.node[0][lane], self.node[1][lane]);
            let position = Vec2::new(self.place[0][lane], self.place[1][lane]);
            let heading =
                source.heading(node, self.cost[lane], Anchor(self.anchor[lane]), position);
            (self.flags[lane], self.cost[lane]) = (heading.flags, heading.base);
            (self.place[0][lane], self.place[1][lane]) = heading.target.into();
        }
    }
}
