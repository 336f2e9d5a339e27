//! Frees routes that have fallen out of use. Any of them can be solved again.

use super::{FieldId, Fields};
use crate::terrain::{Body, Terrain};

/// Memory that has had no use for this many ticks is freed.
const IDLE_TICKS: u64 = 300;
/// Past this, routes that no agent follows are freed at once.
const MAX_KEPT_BYTES: usize = 512 << 20;
/// The most that a route and its layer take for a cell.
const BYTES_A_CELL: usize = 13;

impl Fields {
    /// The memory that a field's own routes hold.
    pub fn bytes(&self, field: FieldId) -> usize {
        self.field(field).map_or(0, |field| {
            field.routes.iter().map(|route| route.solve.bytes()).sum()
        })
    }

    /// Frees what has fallen out of use, a little in each tick.
    pub(super) fn tidy_one_field(&mut self, terrain: &Terrain) {
        let (tick, count) = (self.clock.tick, self.fields.len());
        if let Some(field) = &mut self.fields[tick as usize % count] {
            for index in (0..field.routes.len()).rev() {
                let route = &field.routes[index];
                let is_current = field.has_use_for(route) && terrain.has_ground(route.body.ground);
                // One is kept for reads, however rare they are.
                let is_kept =
                    is_current && route.body == Body::SMALL_WALKER && field.routes.len() == 1;
                if !is_kept && tick > route.used_at + IDLE_TICKS {
                    field.routes.swap_remove(index);
                }
            }
        }
        if tick > self.workshop.spare_taken_at + IDLE_TICKS {
            self.workshop.spare.clear();
        }
        if tick.is_multiple_of(IDLE_TICKS) {
            self.free_unused_layers();
        }
    }

    fn free_unused_layers(&mut self) {
        let fields = || self.fields.iter().flatten();
        let is_used = |body| {
            fields().any(|field| {
                !field.jobs.is_empty() || field.routes.iter().any(|route| route.body == body)
            })
        };
        self.workshop.layers.retain(|layer| is_used(layer.body));
    }

    /// Keeps reads of many fields on a huge grid from using up the machine's memory. It voids views.
    #[inline]
    pub(super) fn keep_within_budget(&mut self, terrain: &Terrain) {
        if self
            .workshop
            .routes_begun
            .saturating_mul(terrain.grid().cell_count())
            > MAX_KEPT_BYTES / 4 / BYTES_A_CELL
        {
            self.workshop.routes_begun = 0;
            let routes = self
                .fields
                .iter()
                .flatten()
                .flat_map(|field| &field.routes)
                .chain(&self.workshop.spare);
            if routes
                .filter(|route| route.reach.is_none())
                .map(|route| route.solve.bytes())
                .sum::<usize>()
                > MAX_KEPT_BYTES
            {
                self.fields
                    .iter_mut()
                    .flatten()
                    .for_each(|field| field.routes.retain(|route| route.reach.is_some()));
                self.workshop.spare.clear();
                self.free_unused_layers();
            }
        }
    }
}
