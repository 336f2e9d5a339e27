//! Slides the grid over the level, so that it follows the target.

use flowfield_core::check;
use flowfield_core::terrain::CellRect;
use godot::prelude::*;

use super::FlowFieldManager;
use crate::convert::{ToCore, ToEngine};
use crate::logged::Logged;

impl FlowFieldManager {
    /// Returns whether it queued `cells_uncovered`, which has to be emitted before the tick.
    pub(super) fn slide_grid(&mut self) -> bool {
        if !self.follow_target {
            return false;
        }
        self.follow_level_settings();
        self.follow_position();
        let centre = self.get_target().map_or_else(
            || self.get_target_position(),
            |target| target.get_global_position(),
        );
        let terrain = &mut self.world.terrain;
        let mut uncovered = check::point("", centre.core())
            .map_or_else(|_| Vec::new(), |centre| terrain.follow(centre));
        let grid = *terrain.grid();
        if let Some(level) = &self.level.kept {
            for &cells in &uncovered {
                terrain
                    .import(cells, &level.costs(&grid, cells))
                    .logged("follow_target");
            }
        }
        if !std::mem::replace(&mut self.level.has_asked, true) {
            uncovered = vec![grid.cells()];
        }
        for &CellRect { min, end } in &uncovered {
            self.queue_signal(
                "cells_uncovered",
                vslice![Rect2i::new(min.engine(), (end - min).engine())],
            );
        }
        !uncovered.is_empty()
    }
}
