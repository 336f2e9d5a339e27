//! The vector kernel that settles the costs within one tile.
//!
//! A pass sweeps the lines of a tile both ways, taking each node's three steps to the line before.
//! Passes alternate between rows and columns, which are the rows of the transposed tile.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16};

use super::UNREACHED;
use super::store::{Block, Frame};
use crate::field::lattice::{DIAGONAL, STRAIGHT, TILE};
use crate::field::patch::{BARRED, CLOSED, FRAMED, Patch};

pub type Line<S> = u32x16<S>;

/// Which passes have something new to take in.
pub const ROWS: u16 = 1;
pub const COLUMNS: u16 = 2;

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[u32]) -> Line<S> {
    Line::from_slice(simd, &values[..TILE])
}

/// A line, and the same line as seen one lane to either side.
#[derive(Clone, Copy)]
pub struct Spread<S: Simd> {
    pub before: Line<S>,
    pub level: Line<S>,
    pub after: Line<S>,
}

impl<S: Simd> Spread<S> {
    #[inline(always)]
    pub fn between(first: u32, level: Line<S>, last: u32) -> Self {
        Self {
            before: level.shift_elements_right::<1>(first),
            level,
            after: level.shift_elements_left::<1>(last),
        }
    }

    #[inline(always)]
    pub fn alone(level: Line<S>) -> Self {
        Self::between(UNREACHED, level, UNREACHED)
    }

    #[inline(always)]
    pub fn framed(simd: S, line: &[u32; FRAMED]) -> Self {
        Self {
            before: load(simd, line),
            level: load(simd, &line[1..]),
            after: load(simd, &line[2..]),
        }
    }

    /// The routes that take a step from the nodes of `words` onto this line, which is the previous
    /// (`side` 0) or the next (1). A step that is not allowed costs more than [`UNREACHED`].
    #[inline(always)]
    pub fn routes(self, words: &[u16; TILE], side: usize) -> Self {
        let words = u16x16::from_slice(self.level.token(), words);
        let (low, high) = words.widen();
        let words = low.combine(high);
        let (straight, diagonal) = ((words & 0xff) * STRAIGHT, (words & 0xff) * DIAGONAL);
        Self {
            before: self.before + diagonal.max(top_bit(words, BARRED[side][0])),
            level: self.level + straight.max(top_bit(words, CLOSED)),
            after: self.after + diagonal.max(top_bit(words, BARRED[side][1])),
        }
    }

    #[inline(always)]
    pub fn least(self) -> Line<S> {
        self.level.min(self.before.min(self.after))
    }
}

#[inline(always)]
fn top_bit<S: Simd>(words: Line<S>, flag: u16) -> Line<S> {
    (words << u32::from(flag).leading_zeros()) & (1 << 31)
}

#[inline(always)]
pub fn transpose<S: Simd>(simd: S, from: &Block, to: &mut Block) {
    // Two rounds of interleaving on four lines at a time, twice over, need few registers.
    let mut half_done = [Line::splat(simd, 0); TILE];
    for first in 0..4 {
        let lines = [
            load(simd, &from.0[first]),
            load(simd, &from.0[first + 4]),
            load(simd, &from.0[first + 8]),
            load(simd, &from.0[first + 12]),
        ];
        half_done[4 * first..][..4].copy_from_slice(&interleave_four(lines));
    }
    for first in 0..4 {
        let lines = interleave_four([
            half_done[first],
            half_done[first + 4],
            half_done[first + 8],
            half_done[first + 12],
        ]);
        for (line, to) in lines.iter().zip(&mut to.0[4 * first..]) {
            line.store_slice(to);
        }
    }
}

#[inline(always)]
fn interleave_four<S: Simd>([a, b, c, d]: [Line<S>; 4]) -> [Line<S>; 4] {
    let ((low_ac, high_ac), (low_bd, high_bd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (low_ac.interleave(low_bd), high_ac.interleave(high_bd));
    [first, second, third, fourth]
}

/// Returns whether any cost fell. The two sweeps run together to hide each other's latency.
#[inline(always)]
fn pass<S: Simd>(
    simd: S,
    block: &mut Block,
    frame: &[[u32; FRAMED]; 2],
    words: &[[u16; TILE]; FRAMED],
) -> bool {
    let mut behind = [
        Spread::framed(simd, &frame[0]),
        Spread::framed(simd, &frame[1]),
    ];
    let mut fallen = Line::splat(simd, 0);
    for step in 0..TILE {
        for (side, line) in [(0, step), (1, TILE - 1 - step)] {
            let old = load(simd, &block.0[line]);
            let routes = behind[side].routes(&words[line + 1], side);
            let new = old.min(routes.level).min(routes.before.min(routes.after));
            new.store_slice(&mut block.0[line]);
            fallen |= new ^ old;
            behind[side] = Spread::alone(new);
        }
    }
    fallen.simd_ne(0).any_true()
}

/// Lowers `rows` until no step can, and returns whether any fell. If one did, or both passes were
/// `due`, `columns` is left as the transpose of `rows`.
#[inline(always)]
pub fn settle<S: Simd>(
    simd: S,
    [rows, columns]: [&mut Block; 2],
    frame: &Frame,
    patch: &Patch,
    mut due: u16,
) -> bool {
    let (mut current, mut other, mut axis) = (rows, columns, 0);
    let mut any_fell = false;
    while due != 0 {
        if due & (1 << axis) != 0 {
            due &= !(1 << axis);
            if pass(simd, current, &frame[axis], &patch.lines[axis]) {
                (any_fell, due) = (true, 2 >> axis);
            }
        }
        if due != 0 {
            transpose(simd, current, other);
            (current, other, axis) = (other, current, 1 - axis);
        }
    }
    any_fell
}

/// The cheapest routes from the nodes just outside a tile through `edge`, its first (`side` 0) or
/// last (1) line along `axis`.
#[inline(always)]
pub fn routes_into<S: Simd>(edge: Line<S>, patch: &Patch, axis: usize, side: usize) -> Line<S> {
    Spread::alone(edge)
        .routes(&patch.lines[axis][side * (FRAMED - 1)], 1 - side)
        .least()
}

/// The route from the node that touches a corner of the tile, through that corner.
#[inline(always)]
pub fn route_into_corner(rows: &Block, patch: &Patch, row: usize, column: usize) -> u32 {
    let word = u32::from(patch.corners[row][column]);
    rows.0[15 * row][15 * column]
        + (((word & 0xff) * DIAGONAL) | ((word & u32::from(CLOSED)) << 16))
}

/// The row and column, among the tiles round one, of its neighbour on one side of an axis.
#[inline(always)]
pub fn neighbour(axis: usize, side: usize) -> (usize, usize) {
    if axis == 0 {
        (2 * side, 1)
    } else {
        (1, 2 * side)
    }
}

/// Repeats a block for each pair of 0 and 1. Left to itself, the compiler keeps such loops rolled and
/// their vectors in memory.
macro_rules! each_pair {
    (|$first:ident, $second:ident| $body:block) => {
        each_pair!(@ $first, $second, $body, (0, 0), (0, 1), (1, 0), (1, 1))
    };
    (@ $first:ident, $second:ident, $body:block, $($pair:expr),*) => {{
        $({
            let ($first, $second): (usize, usize) = $pair;
            $body
        })*
    }};
}
pub(super) use each_pair;
