//! Ties each group of agents to its route, and has the wave cover every agent before it moves.

use fearless_simd::Level;
use glam::Vec2;

use super::escape::for_each_exit;
use super::goal::Orders;
use super::lattice::Lattice;
use super::layer::Land;
use super::plan::range_of;
use super::route::{Purpose, Route};
use super::schedule::MAX_CELLS_AT_ONCE;
use super::solve::MARGIN;
use super::state::Field;
use super::{Fields, Followers};
use crate::terrain::{Body, Grid, Terrain};

/// Solving this many cells takes about as long as checking on one agent for a second.
const CELLS_AN_AGENT: u64 = 32;
const SMALL_GRID: u64 = 128 * 128;
/// Fewer agents are quickly checked on, wherever they are.
const HORDE: u64 = 500;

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
    let cells = grid.cell_count() as u64;
    let is_spread = |[low, high]: [Vec2; 2]| {
        ((high - low) / grid.cell_size).element_product() * 4.0 >= cells as f32
    };
    orders.settings.flee
        || cells <= SMALL_GRID + field.census.agents * CELLS_AN_AGENT
        || field.census.extent.is_some_and(is_spread)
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
    /// Finds out which fields have agents all over the grid. Checking on each of those in every tick
    /// would cost the main thread more than the background takes to finish the field.
    pub(super) fn measure_hordes(&mut self, followers: Followers, grid: &Grid) {
        let is_in_doubt = |field: &Field| {
            field.census.agents >= HORDE && !is_solved_whole(field, &field.state.orders, grid)
        };
        if grid.cell_count() as u64 > MAX_CELLS_AT_ONCE
            || !self.fields.iter().flatten().any(is_in_doubt)
        {
            return;
        }
        for (group, x, y) in runs(followers) {
            let field = followers
                .groups
                .get(group)
                .and_then(|group| self.field_mut(group.field));
            if let Some(field) = field.filter(|field| field.census.agents >= HORDE) {
                let [low, high] = field
                    .census
                    .extent
                    .get_or_insert([Vec2::INFINITY, Vec2::NEG_INFINITY]);
                // A sample would depend on the order of the rows, which a load may change.
                for position in x.iter().zip(y).map(|(&x, &y)| Vec2::new(x, y)) {
                    (*low, *high) = (low.min(position), high.max(position));
                }
            }
        }
    }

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
        // With nothing left to solve, only a rebuild would need to know where agents are.
        let needs_cover = |view: &View| {
            let field = self.fields[view.field]
                .as_ref()
                .filter(|field| field.is_at_rest && field.state.density.is_none());
            view.is_partial
                && field.is_none_or(|field| field.routes[view.route].solve.frontier() < view.limit)
        };
        if views.iter().flatten().any(needs_cover) {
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
        for (group, x, y) in runs(followers) {
            if let Some(Some(view)) = views.get(group)
                && view.is_partial
            {
                let (route, land) = self.route_of(view, terrain);
                let positions = x.iter().zip(y);
                let highest = positions
                    .map(|(&x, &y)| route.cover(land, simd, Vec2::new(x, y), view.limit))
                    .max();
                // A cost past the limit is not final, and must decide nothing.
                route.reach = route.reach.max(highest.min(Some(view.limit)));
            }
        }
    }
}

/// Each run of agents in one group, with their positions.
fn runs<'a>(followers: Followers<'a>) -> impl Iterator<Item = (usize, &'a [f32], &'a [f32])> {
    let mut end = 0;
    followers.group.chunk_by(|a, b| a == b).map(move |run| {
        end += run.len();
        (
            run[0] as usize,
            &followers.x[end - run.len()..end],
            &followers.y[end - run.len()..end],
        )
    })
}
