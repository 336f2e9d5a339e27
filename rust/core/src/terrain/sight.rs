//! Straight lines over the terrain.

use glam::{DVec2, IVec2, Vec2};

use super::shape::{floor, in_cells, x_at};
use super::{CellRect, Ground};

/// A line this near a corner, in cells, touches all four cells there.
const GRAZE: f64 = 1e-6;

impl Ground<'_> {
    /// Whether the line between two points meets no solid cell, not even at a corner.
    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        let [a, b] = [from, to].map(|point| in_cells(self.grid, point.as_dvec2()));
        let (top, bottom) = if a.y <= b.y { (a, b) } else { (b, a) };
        let [first, last] = [top, bottom].map(floor);
        if self.is_solid(first) || self.is_solid(last) {
            return false;
        }
        let grid = self.grid.cells();
        // The leftmost and rightmost column that the line touches along the top of row `y`.
        let columns_at = |y: i32| match y {
            _ if y <= first.y => IVec2::splat(first.x),
            _ if y > last.y => IVec2::splat(last.x),
            _ => floor(x_at(top, bottom, y.into()) + DVec2::new(-GRAZE, GRAZE)),
        };
        let is_clear = |rows: &std::ops::Range<i32>| {
            let (above, below) = (columns_at(rows.start), columns_at(rows.end));
            let cells = CellRect {
                min: IVec2::new(above.x.min(below.x).max(first.x.min(last.x)), rows.start),
                end: IVec2::new(above.y.max(below.y).min(first.x.max(last.x)) + 1, rows.end),
            };
            !self.any_solid(cells.intersection(grid))
        };
        let rows = first.y.max(grid.min.y)..(last.y + 1).min(grid.end.y);
        is_clear(&rows) || rows.into_iter().all(|y| is_clear(&(y..y + 1)))
    }
}
