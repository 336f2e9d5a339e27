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
use super::sweep::{Line, Spread, load, transpose};
use crate::field::lattice::{Anchor, TILE};
use crate::field::patch::Patch;

/// A node with no anchor yet holds this flag, its steps, and the sweep that will take them.
const WAITING: u32 = 1 << 31;
const STRAIGHT_STEP: u32 = 1 << 30;
const STEP_BEFORE: u32 = 1 << 29;
const STEP_AFTER: u32 = 1 << 28;
/// By axis, then by the side that the steps go to.
const SWEEP: [[u32; 2]; 2] = [[1 << 27, 1 << 26], [1 << 25, 1 << 24]];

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
        for (row, column) in super::sweep::PAIRS {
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
        }

        let none = Line::splat(simd, 0);
        let mut best = none;
        for (axis, side) in super::sweep::PAIRS {
            let [before, after] = if axis == 0 {
                diagonal[side]
            } else {
                [diagonal[0][side], diagonal[1][side]]
            };
            let steps = before.select(none + STEP_BEFORE, after.select(none + STEP_AFTER, none));
            best = best
                .max(is_best[axis][side].select(steps | STRAIGHT_STEP, steps) | SWEEP[axis][side]);
        }
        let steps_on = best.simd_ge(STEP_AFTER) & cost.simd_lt(UNREACHED);
        steps_on
            .select(best | WAITING, choice)
            .store_slice(&mut out.0[line - 1]);
        (above, own, itself) = (own, below, itself + (1 << Anchor::BITS));
    }
}

/// Turns the steps in `rows` into anchors. `frame` holds the anchors round the tile.
#[inline(always)]
pub fn find_anchors<S: Simd>(
    simd: S,
    rows: &mut Block,
    columns: &mut Block,
    frame: &Frame,
    corner: IVec2,
) {
    let (mut current, mut other, mut axis) = (rows, columns, 0);
    loop {
        let mut waiting = still_waiting(simd, current);
        for (side, flag) in SWEEP[axis].into_iter().enumerate() {
            if waiting & flag != 0 {
                sweep(simd, current, frame, corner, axis, side);
            }
        }
        if waiting != 0 {
            waiting = still_waiting(simd, current);
        }
        if waiting == 0 && axis == 0 {
            return;
        }
        if axis == 0 && waiting & (SWEEP[1][0] | SWEEP[1][1]) == 0 {
            continue;
        }
        transpose(simd, current, other);
        (current, other, axis) = (other, current, 1 - axis);
    }
}

/// The sweeps that some node waits for.
#[inline(always)]
fn still_waiting<S: Simd>(simd: S, block: &Block) -> u32 {
    let mut flags = Line::splat(simd, 0);
    for line in &block.0 {
        let line = load(simd, line);
        flags |= line & (line.cast_signed() >> 31).cast_unsigned();
    }
    flags.as_slice().iter().fold(0, |all, flags| all | flags)
}

#[inline(always)]
fn has<S: Simd>(line: Line<S>, flags: u32) -> Mask<S> {
    (line & flags).simd_eq(flags)
}

#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    block: &mut Block,
    frame: &Frame,
    corner: IVec2,
    axis: usize,
    side: usize,
) {
    // Where the coordinates along and across the lines lie in an anchor.
    let (along, across) = [(0, Anchor::BITS), (Anchor::BITS, 0)][axis];
    let first_line = (load(simd, &LANES) << along) + Anchor::new(corner).0;
    let toward = 2 * side as i32 - 1;
    let mut behind = framed_line(simd, block, frame, axis, 17 * side);
    for step in 0..TILE {
        let line = if side == 0 { step } else { TILE - 1 - step };
        let mut own = load(simd, &block.0[line]);
        let waits = has(own, WAITING | SWEEP[axis][side]);
        if waits.any_true() {
            let itself = first_line + ((line as u32) << across);
            let (straight, before) = (has(own, STRAIGHT_STEP), has(own, STEP_BEFORE));
            let diagonal = before | has(own, STEP_AFTER);
            let sideways = before.select(i32x16::splat(simd, -1), i32x16::splat(simd, 1));
            let (level, slanted) = (behind.level, before.select(behind.before, behind.after));
            let ready =
                waits & !(straight & has(level, WAITING)) & !(diagonal & has(slanted, WAITING));

            let (zero, one) = (i32x16::splat(simd, 0), i32x16::splat(simd, 1));
            let (level_ahead, level_aside) = (
                offset(level, itself, across) * toward,
                offset(level, itself, along) * sideways,
            );
            let (slanted_ahead, slanted_aside) = (
                offset(slanted, itself, across) * toward,
                offset(slanted, itself, along) * sideways,
            );
            let level_fits = level_ahead.simd_gt(0)
                & level_aside.simd_ge(0)
                & level_aside.simd_le(diagonal.select(level_ahead, zero));
            let slanted_fits = slanted_ahead.simd_gt(0)
                & slanted_aside.simd_le(slanted_ahead)
                & slanted_aside.simd_ge(straight.select(zero, slanted_ahead));

            let next = itself + ((toward as u32) << across);
            let level = level_fits.select(level, next);
            let slanted = slanted_fits.select(slanted, next + (sideways.cast_unsigned() << along));
            let crossed = level_fits
                & slanted_fits
                & (level_aside * slanted_ahead).simd_gt(slanted_aside * level_ahead);
            let level_is_further =
                level_fits & level_ahead.simd_gt(slanted_fits.select(slanted_ahead, one));
            let take_level = straight & (!diagonal | (crossed ^ level_is_further));
            own = ready.select(take_level.select(level, slanted), own);
            own.store_slice(&mut block.0[line]);
        }
        behind = Spread::between(
            frame[1 - axis][0][line + 1],
            own,
            frame[1 - axis][1][line + 1],
        );
    }
}

/// One coordinate of the way from `itself` to `anchor`.
#[inline(always)]
fn offset<S: Simd>(anchor: Line<S>, itself: Line<S>, shift: u32) -> i32x16<S> {
    (((anchor >> shift) & Anchor::MASK) - ((itself >> shift) & Anchor::MASK)).cast_signed()
}
