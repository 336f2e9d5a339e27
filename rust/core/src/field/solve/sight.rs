//! The vector kernel that finds the anchors within one tile.
//!
//! The best steps from a node are a straight one, a diagonal one, or one of each that lie side by
//! side. They bound a cone, and the node's anchor is always inside it, so heading for the anchor
//! never enters a wall. The node takes over the anchor of a node that it steps to if that is in the
//! cone, and otherwise makes that node its anchor: a corner has been found. Of two anchors it takes
//! the further, unless it lies in the shadow of the nearer.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, mask32x16};
use glam::IVec2;

use super::UNREACHED;
use super::store::{Block, Frame};
use super::sweep::{Line, Spread, each_pair, load, transpose};
use crate::field::lattice::{Anchor, TILE};
use crate::field::patch::Patch;

/// A node that waits for its anchor holds itself in its place, and above that its steps and the
/// sweep that will take them. The flags rank the steps: a pair is best, then a straight one.
const STRAIGHT_STEP: u32 = 1 << 31;
const STEP_BEFORE: u32 = 1 << 30;
const STEP_AFTER: u32 = 1 << 29;
const SWEEP_MASK: u32 = 7 << 26;
/// By axis, then by the side that the steps go to.
const SWEEP: [[u32; 2]; 2] = [[5 << 26, 4 << 26], [3 << 26, 2 << 26]];
const ANCHOR_MASK: u32 = (1 << 26) - 1;

const LANES: [u32; TILE] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

type Mask<S> = mask32x16<S>;

/// Line `line` of a tile, where 0 and 17 are the lines of the frame.
#[inline(always)]
fn framed_line<S: Simd>(
    simd: S,
    block: &Block,
    frame: &Frame,
    axis: usize,
    line: usize,
) -> Spread<S> {
    match line {
        0 => Spread::framed(simd, &frame[axis][0]),
        17 => Spread::framed(simd, &frame[axis][1]),
        _ => Spread::between(
            frame[1 - axis][0][line],
            load(simd, &block.0[line - 1]),
            frame[1 - axis][1][line],
        ),
    }
}

/// Writes which steps each node of a tile takes, or its anchor if that is plain already.
#[inline(always)]
pub fn choose_steps<S: Simd>(
    simd: S,
    costs: &Block,
    frame: &Frame,
    patch: &Patch,
    corner: IVec2,
    out: &mut Block,
) {
    let mut above = framed_line(simd, costs, frame, 0, 0);
    let mut own = framed_line(simd, costs, frame, 0, 1);
    let mut itself = load(simd, &LANES) + Anchor::new(corner).0;
    for line in 1..=TILE {
        let below = framed_line(simd, costs, frame, 0, line + 1);
        let (cost, words) = (own.level, &patch.lines[0][line]);
        let (up, down) = (above.routes(words, 0), below.routes(words, 1));
        let straight = up.level - above.level;
        let is_best = [
            [up.level.simd_eq(cost), down.level.simd_eq(cost)],
            [
                (own.before + straight).simd_eq(cost),
                (own.after + straight).simd_eq(cost),
            ],
        ];
        let beside = [[above.level, below.level], [own.before, own.after]];

        // A diagonal step brushes the nodes beside it. If one of them is dear, go by the other.
        let mut choice = itself;
        let mut diagonal = [
            [up.before.simd_eq(cost), up.after.simd_eq(cost)],
            [down.before.simd_eq(cost), down.after.simd_eq(cost)],
        ];
        each_pair!(|row, column| {
            let (by_row, by_column) = (beside[0][row], beside[1][column]);
            let avoid = diagonal[row][column]
                & by_row.max(by_column).simd_gt(cost)
                & by_row.min(by_column).simd_lt(cost);
            let steps = [
                (2 * row as u32).wrapping_sub(1) << Anchor::BITS,
                (2 * column as u32).wrapping_sub(1),
            ];
            choice = avoid.select(
                by_row
                    .simd_lt(cost)
                    .select(itself + steps[0], itself + steps[1]),
                choice,
            );
            diagonal[row][column] &= !avoid;
        });

        let none = Line::splat(simd, 0);
        let mut best = none;
        each_pair!(|axis, side| {
            let [before, after] = if axis == 0 {
                diagonal[side]
            } else {
                [diagonal[0][side], diagonal[1][side]]
            };
            let steps = before.select(none + STEP_BEFORE, after.select(none + STEP_AFTER, none));
            best = best
                .max(is_best[axis][side].select(steps | STRAIGHT_STEP, steps) | SWEEP[axis][side]);
        });
        let steps_on = best.simd_ge(STEP_AFTER) & cost.simd_lt(UNREACHED);
        steps_on
            .select(best | itself, choice)
            .store_slice(&mut out.0[line - 1]);
        (above, own, itself) = (own, below, itself + (1 << Anchor::BITS));
    }
}

/// Turns the steps in `rows` into anchors. `frame` holds the anchors round the tile.
///
/// One pass each way is enough. The cones of different sweeps share only their diagonal edges, and
/// the rows, which take all lone diagonal steps, go first.
#[inline(always)]
pub fn find_anchors<S: Simd>(
    simd: S,
    rows: &mut Block,
    columns: &mut Block,
    frame: &Frame,
    corner: IVec2,
) {
    if any_waiting(simd, rows, SWEEP[0][1]) {
        pass::<S, 0>(simd, rows, frame, corner);
    }
    if any_waiting(simd, rows, SWEEP[1][1]) {
        transpose(simd, rows, columns);
        pass::<S, 1>(simd, columns, frame, corner);
        transpose(simd, columns, rows);
    }
}

#[inline(always)]
fn any_waiting<S: Simd>(simd: S, block: &Block, axis_flag: u32) -> bool {
    let mut flags = Line::splat(simd, 0);
    for line in &block.0 {
        flags |= load(simd, line);
    }
    has(flags, axis_flag).any_true()
}

#[inline(always)]
fn has<S: Simd>(line: Line<S>, flag: u32) -> Mask<S> {
    (line & flag).simd_ne(0)
}

#[inline(always)]
fn pass<S: Simd, const AXIS: usize>(simd: S, block: &mut Block, frame: &Frame, corner: IVec2) {
    let first_line = (load(simd, &LANES) << (Anchor::BITS * AXIS as u32)) + Anchor::new(corner).0;
    let (mut previous, mut next) = (
        Spread::framed(simd, &frame[AXIS][0]),
        Spread::framed(simd, &frame[AXIS][1]),
    );
    for step in 0..TILE {
        previous = inherit::<S, AXIS, 0>(block, frame, first_line, step, previous);
        next = inherit::<S, AXIS, 1>(block, frame, first_line, TILE - 1 - step, next);
    }
}

/// Gives anchors to the nodes of one line that step to the line `behind`, on its `SIDE`.
#[inline(always)]
fn inherit<S: Simd, const AXIS: usize, const SIDE: usize>(
    block: &mut Block,
    frame: &Frame,
    first_line: Line<S>,
    line: usize,
    behind: Spread<S>,
) -> Spread<S> {
    let simd = first_line.token();
    // Where the coordinates along and across the lines lie in an anchor.
    let (along, across) = (Anchor::BITS * AXIS as u32, Anchor::BITS * (1 - AXIS as u32));
    let toward = 2 * SIDE as i32 - 1;
    let (own, itself) = (
        load(simd, &block.0[line]),
        first_line + ((line as u32) << across),
    );
    let (straight, before, diagonal) = (
        has(own, STRAIGHT_STEP),
        has(own, STEP_BEFORE),
        has(own, STEP_BEFORE | STEP_AFTER),
    );
    let (level, slanted) = (behind.level, before.select(behind.before, behind.after));

    let (zero, one) = (i32x16::splat(simd, 0), i32x16::splat(simd, 1));
    let (level_ahead, slanted_ahead) = (
        offset(level, itself, across) * toward,
        offset(slanted, itself, across) * toward,
    );
    let (level_aside, slanted_aside) =
        (offset(level, itself, along), offset(slanted, itself, along));
    let (level_aside, slanted_aside) = (
        before.select(-level_aside, level_aside),
        before.select(-slanted_aside, slanted_aside),
    );
    // An anchor that is this node, or on its line, is never in the cone.
    let widest = diagonal.select(level_ahead, zero).cast_unsigned();
    let level_fits = level_ahead.simd_gt(0) & level_aside.cast_unsigned().simd_le(widest);
    let slanted_fits = slanted_aside.simd_le(slanted_ahead)
        & slanted_aside.simd_ge(straight.select(zero, slanted_ahead))
        & slanted_ahead.simd_gt(0);

    let ahead = itself + ((toward as u32) << across);
    let level = level_fits.select(level, ahead);
    let slanted = slanted_fits.select(
        slanted,
        before.select(ahead - (1 << along), ahead + (1 << along)),
    );
    let crossed = level_fits
        & slanted_fits
        & (level_aside * slanted_ahead).simd_gt(slanted_aside * level_ahead);
    let level_is_further =
        level_fits & level_ahead.simd_gt(slanted_fits.select(slanted_ahead, one));
    let anchor = (straight & (!diagonal | (crossed ^ level_is_further))).select(level, slanted);

    let waits = (own & SWEEP_MASK).simd_eq(SWEEP[AXIS][SIDE]);
    waits.select(anchor, own).store_slice(&mut block.0[line]);
    let sides = &frame[1 - AXIS];
    Spread::between(
        sides[0][line + 1],
        waits.select(anchor, own & ANCHOR_MASK),
        sides[1][line + 1],
    )
}

/// One coordinate of the way from `itself` to `anchor`.
#[inline(always)]
fn offset<S: Simd>(anchor: Line<S>, itself: Line<S>, shift: u32) -> i32x16<S> {
    (((anchor >> shift) & Anchor::MASK) - ((itself >> shift) & Anchor::MASK)).cast_signed()
}
