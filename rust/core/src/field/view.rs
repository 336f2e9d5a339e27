//! Ties each group of agents to its route, and has the wave cover every agent before it moves.

use fearless_simd::Level;
use glam::Vec2;

use super::escape::for_each_exit;
use super::goal::Orders;
use super::lattice::Lattice;
use super::layer::Land;
use super::plan::range_of;
use super::route::{Purpose, Route};
use super::solve::MARGIN;
use super::state::Field;
use super::{Fields, Followers};
use crate::terrain::{Body, Grid, Terrain};

/// Solving this many cells takes about as long as checking on one agent for a second.
const CELLS_AN_AGENT: u64 = 32;
const SMALL_GRID: u64 = 128 * 128;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub field: usize,
    pub layer: usize,
    pub route: usize,
    pub purpose: Purpose,
    /// The first group on the same route. Its view stands for them all.
    pub leader: u16,
    /// Of the largest agents that it stands for.
    pub radius: f32,
    /// The wave need go no further.
    pub limit: u32,
    /// Whether agents see the goals where they are now, and not where the routes lead.
    pub chases: bool,
    is_partial: bool,
}

/// Whether a field is solved for the whole grid, and not only as far as its agents.
pub(super) fn is_solved_whole(field: &Field, orders: &Orders, grid: &Grid) -> bool {
    orders.settings.flee
        || grid.cell_count() as u64 <= SMALL_GRID + field.census.agents * CELLS_AN_AGENT
}

pub(super) fn limit_of(lattice: &Lattice, orders: &Orders) -> u32 {
    if orders.settings.flee {
        u32::MAX
    } else {
        range_of(lattice, orders).saturating_add(MARGIN + 1)
    }
}

impl Route {
    /// Makes final all the costs that sampling reads at `position`, and returns the highest.
    #[inline]
    pub fn cover(&mut self, land: Land, simd: Level, position: Vec2, limit: u32) -> u32 {
        let lattice = land.lattice();
        let node = lattice.clamp(lattice.node_at(position));
        let cost = self.solve.reader().cost(node);
        if cost + MARGIN < self.solve.frontier().min(super::solve::UNREACHED) {
            cost
        } else {
            self.cover_slowly(land, simd, position, limit)
        }
    }

    #[inline(never)]
    fn cover_slowly(&mut self, land: Land, simd: Level, position: Vec2, limit: u32) -> u32 {
        let (solve, task) = self.work(land, simd);
        let mut highest = 0;
        let mut cover = |node| {
            solve.extend_over(task, node, limit);
            highest = highest.max(solve.reader().cost(node));
        };
        let node = land.lattice().clamp(land.lattice().node_at(position));
        if land.is_open(node) {
            cover(node);
        } else {
            for_each_exit(land, position, |node, _| cover(node));
        }
        highest
    }
}

impl Fields {
    /// `None` if the field has no goal.
    pub(super) fn view(
        &mut self,
        field: usize,
        body: Body,
        radius: f32,
        purpose: Purpose,
        terrain: &Terrain,
        simd: Level,
    ) -> Option<View> {
        let source = self
            .fields
            .get_mut(field)?
            .as_mut()
            .filter(|field| !field.orders_for(purpose).goals.is_empty())?;
        let (layer, route) = self.workshop.route(source, body, purpose, terrain, simd);
        let orders = source.orders_for(purpose);
        let lattice = self.workshop.layers[layer].land(terrain).lattice();
        let limit = if purpose == Purpose::Distances {
            range_of(lattice, orders).saturating_add(MARGIN + 1)
        } else {
            limit_of(lattice, orders)
        };
        let is_partial = !is_solved_whole(source, orders, terrain.grid());
        Some(View {
            field,
            layer,
            route,
            purpose,
            leader: 0,
            radius,
            limit,
            chases: false,
            is_partial,
        })
    }

    #[inline]
    pub(super) fn route_of<'a>(
        &'a mut self,
        view: &View,
        terrain: &'a Terrain,
    ) -> (&'a mut Route, Land<'a>) {
        let field = self.fields[view.field]
            .as_mut()
            .expect("a view's field exists");
        (
            &mut field.routes[view.route],
            self.workshop.layers[view.layer].land(terrain),
        )
    }

    pub(super) fn prepare_views(&mut self, terrain: &Terrain, followers: Followers, simd: Level) {
        let mut views = std::mem::take(&mut self.views);
        views.clear();
        self.followed.clear();
        for group in followers.groups {
            let body = Body::new(group.ground, group.radius, terrain.grid());
            let view = || {
                self.view(
                    group.field.0 as usize,
                    body,
                    group.radius,
                    Purpose::Steering,
                    terrain,
                    simd,
                )
            };
            views.push((group.count > 0).then(view).flatten().map(|view| View {
                chases: true,
                ..view
            }));
            self.followed.push(group.field);
        }
        for group in 0..views.len() {
            let Some(view) = views[group] else { continue };
            let route = self.route_of(&view, terrain).0;
            if route.reach.replace(0).is_none() {
                route.leader = group as u16;
            }
            views[group] = Some(View {
                leader: route.leader,
                ..view
            });
            if let Some(leader) = &mut views[route.leader as usize] {
                leader.radius = leader.radius.max(view.radius);
            }
        }
        if views.iter().flatten().any(|view| view.is_partial) {
            self.cover_agents(&views, terrain, followers, simd);
        }
        for view in views.iter().flatten() {
            let (route, land) = self.route_of(view, terrain);
            route.finish(land, simd, if view.is_partial { 0 } else { view.limit });
        }
        self.views = views;
    }

    fn cover_agents(
        &mut self,
        views: &[Option<View>],
        terrain: &Terrain,
        followers: Followers,
        simd: Level,
    ) {
        let mut row = 0;
        for run in followers.group.chunk_by(|a, b| a == b) {
            if let Some(Some(view)) = views.get(run[0] as usize)
                && view.is_partial
            {
                let (route, land) = self.route_of(view, terrain);
                let positions = followers.x[row..][..run.len()]
                    .iter()
                    .zip(&followers.y[row..]);
                let highest = positions
                    .map(|(&x, &y)| route.cover(land, simd, Vec2::new(x, y), view.limit))
                    .max();
                // A cost past the limit is not final, and must decide nothing.
                route.reach = route.reach.max(highest.min(Some(view.limit)));
            }
            row += run.len();
        }
    }
}
