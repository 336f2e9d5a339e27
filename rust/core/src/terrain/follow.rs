//! A grid that slides over an endless world.

use glam::{IVec2, Vec2};

use super::{CellRect, Grid, MAX_GRID_ORIGIN, Terrain};

/// Every move rebuilds the fields, so the grid waits until its middle is this share of it away.
const SLACK_DIVISOR: i32 = 8;

impl Terrain {
    /// Keeps `position` near the middle of the grid. Returns the cells that this uncovers, which
    /// are open ground, as rectangles that do not overlap.
    pub fn follow(&mut self, position: Vec2) -> Vec<CellRect> {
        let old = self.grid;
        let limit = IVec2::splat(MAX_GRID_ORIGIN);
        let origin = (old.cell_at(position) - old.size / 2).clamp(-limit, limit);
        let strayed = (origin - old.origin).abs().cmpgt(old.size / SLACK_DIVISOR);
        if !strayed.any() || self.set_grid(Grid { origin, ..old }).is_err() {
            return Vec::new();
        }
        let new = self.grid.cells();
        let kept = new.intersection(old.cells());
        if kept.is_empty() {
            return vec![new];
        }
        let sides = [
            (new.min, new.end.with_y(kept.min.y)),
            (new.min.with_y(kept.min.y), kept.end.with_x(kept.min.x)),
            (kept.min.with_x(kept.end.x), new.end.with_y(kept.end.y)),
            (new.min.with_y(kept.end.y), new.end),
        ];
        let sides = sides.into_iter().map(|(min, end)| CellRect { min, end });
        sides.filter(|side| !side.is_empty()).collect()
    }
}
