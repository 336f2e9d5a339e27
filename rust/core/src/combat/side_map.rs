//! A coarse map of which sides of a battle stand where.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{UVec2, Vec2};

use super::foes::Extent;
use crate::bounds::Bounds;

const AGENTS_A_CELL: usize = 16;
/// The longest sight spans at most this many cells.
const CELLS_A_SIGHT: f32 = 6.0;

#[derive(Default)]
pub struct SideMap {
    /// For each cell, a bit for each side with a centre in it...
    cells: Vec<AtomicU32>,
    /// ...with one within the longest sight along its row...
    across: Vec<u32>,
    /// ...and along both axes.
    around: Vec<u32>,
    corner: Vec2,
    cells_a_unit: f32,
    size: UVec2,
    /// In cells.
    longest_sight: usize,
}

impl SideMap {
    pub fn clear(&mut self, centres: Bounds, agents: usize, extent: &Extent) {
        let (span, wanted) = (centres.max - centres.min, agents.div_ceil(AGENTS_A_CELL));
        let longest_sight = extent.greatest_sight + extent.greatest_radius;
        let cell_size = (span.element_product() / wanted as f32)
            .sqrt()
            .max(span.max_element() / wanted as f32)
            .max(extent.least_sight / 2.0)
            .max(longest_sight / CELLS_A_SIGHT);
        (self.corner, self.cells_a_unit) = (centres.min, 1.0 / cell_size);
        self.size = (span * self.cells_a_unit).as_uvec2() + 1;
        // The small excess allows for rounding.
        self.longest_sight = (longest_sight * self.cells_a_unit + 0.125) as usize + 1;
        // Room for any shape of crowd, so that its moving allocates nothing.
        let (count, most) = (self.size.element_product() as usize, 2 * wanted + 4);
        refill(&mut self.cells, count, most);
        refill(&mut self.across, count, most);
        refill(&mut self.around, count, most);
    }

    #[inline(always)]
    pub fn mark(&self, position: Vec2, side: usize) {
        let sides = &self.cells[self.index(self.cell_at(position))];
        if sides.load(Relaxed) >> side & 1 == 0 {
            sides.fetch_or(1 << side, Relaxed);
        }
    }

    /// Follows the last mark. Rows run on into each other, which only errs on the safe side.
    pub fn spread(&mut self) {
        for (sides, cell) in self.around.iter_mut().zip(&mut self.cells) {
            *sides = *cell.get_mut();
        }
        smear(&self.around, &mut self.across, 1, self.longest_sight);
        smear(
            &self.across,
            &mut self.around,
            self.size.x as usize,
            self.longest_sight,
        );
    }

    /// False only if no centre of another side is within `sight` of `position`.
    #[inline]
    pub fn has_other_near(&self, side: usize, position: Vec2, sight: f32) -> bool {
        let is_other = |sides: u32| sides & !(1 << side) != 0;
        if !is_other(self.around[self.index(self.cell_at(position))]) {
            return false;
        }
        let (first, last) = (
            self.cell_at(position - sight),
            self.cell_at(position + sight),
        );
        let line = |y| &self.cells[self.index(first.with_y(y))..=self.index(last.with_y(y))];
        let cells = (first.y..last.y + 1).flat_map(line);
        is_other(cells.fold(0, |sides, cell| sides | cell.load(Relaxed)))
    }

    #[inline(always)]
    fn cell_at(&self, position: Vec2) -> UVec2 {
        let cell = (position - self.corner) * self.cells_a_unit;
        cell.as_uvec2().min(self.size - 1)
    }

    #[inline(always)]
    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}

fn refill<T: Default>(cells: &mut Vec<T>, count: usize, capacity: usize) {
    cells.clear();
    cells.reserve(capacity);
    cells.resize_with(count, T::default);
}

/// Gives each of `to` the bits of all in `from` that are up to `steps` strides away.
fn smear(from: &[u32], to: &mut [u32], stride: usize, steps: usize) {
    let add =
        |to: &mut [u32], from: &[u32]| to.iter_mut().zip(from).for_each(|(to, from)| *to |= from);
    to.copy_from_slice(from);
    for offset in (stride..from.len()).step_by(stride).take(steps) {
        add(to, &from[offset..]);
        add(&mut to[offset..], from);
    }
}
