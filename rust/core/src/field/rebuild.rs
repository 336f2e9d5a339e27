//! Rebuilds fields in the background, for goals that move and crowds that shift.
//!
//! A rebuild is adopted after as many ticks as a slow machine needs for that much work.

use std::sync::Arc;

use fearless_simd::Level;
use glam::IVec2;

use super::Fields;
use super::goal::alike;
use super::lattice::{Lattice, STRAIGHT, TILE, half_cell_at};
use super::layer::{Land, Patches};
use super::route::{Route, Workshop};
use super::solve::{FAR, MARGIN};
use super::state::Field;
use super::view::{is_solved_whole, limit_of};
use crate::terrain::{CellRect, Grid, Terrain};
use crate::workers::{Work, Workers};

/// What a slow machine is taken to solve in a second, directions included.
const CELLS_A_SECOND: u64 = 40_000_000;
/// No rebuild begins while this much is waiting.
const MAX_BACKLOG: u64 = CELLS_A_SECOND / 30;
/// Even a small rebuild is given this part of a second, as its thread has to wake first.
const LEAST_DELAY: u32 = 15;

pub(super) struct Rebuild {
    pub route: Route,
    /// Let go of when done, so that an edit need not copy them.
    patches: Option<Arc<Patches>>,
    simd: Level,
    limit: u32,
}

impl Work for Rebuild {
    fn run(&mut self) {
        if let Some(patches) = self.patches.take() {
            self.route.finish(
                Land {
                    patches: &patches,
                    ground: None,
                },
                self.simd,
                self.limit,
            );
        }
    }
}

impl Fields {
    /// `period` is the least number of ticks between two rebuilds of a field.
    pub(super) fn begin_rebuilds(
        &mut self,
        terrain: &Terrain,
        tick_rate: u32,
        period: u64,
        workers: &Workers,
    ) {
        let (clock, density, count) = (
            &mut self.clock,
            &self.congestion.published,
            self.fields.len(),
        );
        // Taking turns, so that none starves.
        let first = clock.next_to_rebuild as usize % count;
        for index in (first..count).chain(0..first) {
            let Some(field) = &mut self.fields[index] else {
                continue;
            };
            let is_behind = field.census.agents > 0 && field.is_behind(density);
            if field.is_at_rest && !is_behind {
                continue;
            }
            let state = &field.state;
            field.is_at_rest = state.due.is_none() && state.orders == state.adopted;
            let may_begin = state.due.is_none()
                && state
                    .rebuilt_at
                    .is_none_or(|last| clock.tick >= last + period);
            if may_begin
                && clock.backlog < MAX_BACKLOG
                && (is_behind || field.has_left_its_nodes(terrain.grid()))
            {
                field.stage_latest(density);
                clock.backlog += field.start_jobs(&mut self.workshop, terrain, workers);
                let least = u64::from(tick_rate.div_ceil(LEAST_DELAY)).min(period);
                let delay = (clock.backlog * u64::from(tick_rate))
                    .div_ceil(CELLS_A_SECOND)
                    .max(least);
                (field.state.rebuilt_at, field.state.due) =
                    (Some(clock.tick), Some(clock.tick + delay));
                (field.is_at_rest, clock.next_to_rebuild) = (false, index as u16 + 1);
            }
        }
        clock.backlog = clock
            .backlog
            .saturating_sub(CELLS_A_SECOND / u64::from(tick_rate));
    }
}

impl Field {
    /// Whether the latest orders would give some agent other routes than the adopted ones.
    fn has_left_its_nodes(&self, grid: &Grid) -> bool {
        let coarseness = i32::from(self.census.bodies.iter().all(|body| body.width % 2 == 1));
        let same_node =
            |a, b| half_cell_at(grid, a) >> coarseness == half_cell_at(grid, b) >> coarseness;
        let (latest, adopted) = (&self.state.orders, &self.state.adopted);
        latest.settings != adopted.settings || !alike(&latest.goals, &adopted.goals, same_node)
    }

    /// Starts a job for each body that follows the field, and returns about how many cells they solve.
    fn start_jobs(&mut self, workshop: &mut Workshop, terrain: &Terrain, workers: &Workers) -> u64 {
        let (grid, next) = (terrain.grid(), &self.state.next);
        let is_whole =
            std::mem::take(&mut self.state.is_long_order) || is_solved_whole(self, next, grid);
        let mut cells = 0;
        let followed = self
            .routes
            .iter()
            .filter_map(|route| Some((route.body, route.reach?)));
        // Before the first order is adopted there are agents, but no routes.
        let waiting = self
            .census
            .bodies
            .iter()
            .map(|&body| (body, FAR))
            .filter(|_| self.state.adopted.goals.is_empty());
        for (body, reach) in followed.chain(waiting) {
            let (layer, lattice) = (
                workshop.layer(body, terrain),
                Lattice::new(grid, body.width),
            );
            let mut limit = limit_of(&lattice, next);
            if !is_whole && reach < FAR {
                limit = limit.min(reach + reach / 8 + 2 * MARGIN);
            }
            cells += (2 * u64::from(limit / STRAIGHT))
                .pow(2)
                .min(grid.cell_count() as u64);
            workshop.request.set(
                &lattice,
                next,
                self.state.next_density.as_ref(),
                next.settings.flee,
            );
            let route = workshop.begin(layer, terrain);
            let patches = Some(
                workshop.layers[layer].snapshot(terrain, nodes_within(&route, &lattice, limit)),
            );
            let mut job = workshop.spare_jobs.pop().unwrap_or_default();
            workers.start(
                &mut job,
                Rebuild {
                    route,
                    patches,
                    simd: workers.simd(),
                    limit,
                },
            );
            self.jobs.push(job);
        }
        cells
    }
}

/// Holds every tile that the wave can touch before it comes to `limit`.
fn nodes_within(route: &Route, lattice: &Lattice, limit: u32) -> CellRect {
    let mut ends = CellRect {
        min: IVec2::MAX,
        end: IVec2::MIN,
    };
    route
        .ends
        .for_each_tile(lattice, &route.request.goals, |tile| {
            ends = CellRect {
                min: ends.min.min(lattice.corner(tile)),
                end: ends.end.max(lattice.corner(tile)),
            };
        });
    let reach = (limit / STRAIGHT) as i32 + 3 * TILE as i32;
    if ends.min == IVec2::MAX {
        lattice.nodes()
    } else {
        CellRect {
            min: ends.min - reach,
            end: ends.end + reach,
        }
    }
}
