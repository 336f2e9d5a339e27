//! The solved fields: a cache, of which the simulation can never tell how warm it is.

use fearless_simd::Level;

use super::layer::{Land, Layer};
use super::plan::{Ends, Request};
use super::rebuild::Rebuild;
use super::solve::{Solve, Task};
use super::state::Field;
use crate::terrain::{Body, Grid, Terrain};
use crate::workers::Job;

/// Enough for the rebuilds that can be under way at once.
const MAX_SPARE_ROUTES: usize = 64;

/// Which of a field's orders a route is solved for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Those that agents follow, which lag behind a moving goal.
    Steering,
    /// The latest.
    Directions,
    /// The latest, leading towards the threats of a flee field.
    Distances,
}

/// One request solved for one body.
pub(super) struct Route {
    pub body: Body,
    pub request: Request,
    pub ends: Ends,
    pub solve: Solve,
    /// By purpose: the edition of the field's orders that `request` is known to stand for.
    pub editions: [u64; 3],
    edits_seen: u64,
    /// The tick of its last use.
    pub used_at: u64,
    /// The highest cost that one of its agents stood on at the start of this tick, if it has agents.
    pub reach: Option<u32>,
    /// The first of their groups.
    pub leader: u16,
}

impl Route {
    #[inline]
    pub fn task<'a>(&'a self, land: Land<'a>, simd: Level) -> Task<'a> {
        Task {
            simd,
            land,
            request: &self.request,
            ends: &self.ends,
        }
    }

    #[inline]
    pub fn work<'a>(&'a mut self, land: Land<'a>, simd: Level) -> (&'a mut Solve, Task<'a>) {
        (
            &mut self.solve,
            Task {
                simd,
                land,
                request: &self.request,
                ends: &self.ends,
            },
        )
    }

    /// Finishes the costs below `limit`, and their directions.
    pub fn finish(&mut self, land: Land, simd: Level, limit: u32) {
        let (solve, task) = self.work(land, simd);
        solve.extend_to(task, limit);
        solve.aim(task);
    }
}

/// What all fields share.
#[derive(Default)]
pub(super) struct Workshop {
    grid: Option<Grid>,
    pub layers: Vec<Layer>,
    /// Kept for their memory, so that rebuilding allocates nothing.
    pub spare: Vec<Route>,
    pub spare_taken_at: u64,
    /// Since memory was last counted.
    pub routes_begun: usize,
    pub spare_jobs: Vec<Job<Rebuild>>,
    pub request: Request,
    ends: Ends,
    pub tick: u64,
}

impl Workshop {
    /// Takes the terrain's changes. Returns whether there were any, and whether the grid itself
    /// changed, which voids every route.
    pub fn follow(&mut self, terrain: &mut Terrain) -> (bool, bool) {
        let changes = terrain.take_changes();
        let grid = *terrain.grid();
        let is_new_grid = self.grid.replace(grid) != Some(grid);
        if is_new_grid {
            self.layers.clear();
        }
        for cells in changes
            .cells
            .iter()
            .copied()
            .chain(changes.everything.then(|| grid.cells()))
        {
            self.layers
                .iter_mut()
                .for_each(|layer| layer.reread(terrain, cells));
        }
        (changes.everything || !changes.cells.is_empty(), is_new_grid)
    }

    pub fn layer(&mut self, body: Body, terrain: &Terrain) -> usize {
        self.layers
            .iter()
            .position(|layer| layer.body == body)
            .unwrap_or_else(|| {
                self.layers.push(Layer::new(body, terrain));
                self.layers.len() - 1
            })
    }

    pub fn recycle(&mut self, mut route: Route) {
        (route.request.congestion, route.reach) = (None, None);
        if self.spare.len() < MAX_SPARE_ROUTES {
            self.spare.push(route);
        }
    }

    /// An unsolved route for [`Self::request`].
    pub fn begin(&mut self, layer: usize, terrain: &Terrain) -> Route {
        let layer = &self.layers[layer];
        let mut route = self.spare.pop().unwrap_or_else(|| Route {
            body: layer.body,
            request: Request::default(),
            ends: Ends::default(),
            solve: Solve::default(),
            editions: [0; 3],
            edits_seen: 0,
            used_at: 0,
            reach: None,
            leader: 0,
        });
        self.spare_taken_at = self.tick;
        self.routes_begun = self.routes_begun.saturating_add(1);
        std::mem::swap(&mut route.request, &mut self.request);
        self.request.congestion = None;
        (route.body, route.editions, route.edits_seen) = (layer.body, [0; 3], layer.edit_count());
        (route.used_at, route.reach) = (self.tick, None);
        route.ends.set(layer.land(terrain), &route.request.goals);
        route.solve.restart(layer.land(terrain).lattice());
        route
    }

    /// The places of a layer and of one of `field`'s routes, which agrees with the terrain.
    pub fn route(
        &mut self,
        field: &mut Field,
        body: Body,
        purpose: Purpose,
        terrain: &Terrain,
        simd: Level,
    ) -> (usize, usize) {
        let (layer, edition) = (self.layer(body, terrain), field.edition(purpose));
        let known = field
            .routes
            .iter()
            .position(|route| route.body == body && route.editions[purpose as usize] == edition);
        let index = known.unwrap_or_else(|| self.find_or_begin(field, layer, purpose, terrain));
        let route = &mut field.routes[index];
        (route.editions[purpose as usize], route.used_at) = (edition, self.tick);
        if route.edits_seen != self.layers[layer].edit_count() {
            self.repair(route, layer, terrain, simd);
        }
        (layer, index)
    }

    fn find_or_begin(
        &mut self,
        field: &mut Field,
        layer: usize,
        purpose: Purpose,
        terrain: &Terrain,
    ) -> usize {
        let body = self.layers[layer].body;
        let orders = field.orders_for(purpose);
        let flee = orders.settings.flee && purpose != Purpose::Distances;
        self.request.set(
            self.layers[layer].land(terrain).lattice(),
            orders,
            field.state.density.as_ref(),
            flee,
        );
        if let Some(equal) = field
            .routes
            .iter()
            .position(|route| route.body == body && route.request == self.request)
        {
            return equal;
        }
        // In place, as views know routes by their index.
        match field
            .routes
            .iter()
            .position(|route| route.body == body && !field.has_use_for(route))
        {
            Some(index) => {
                self.spare.push(field.routes.swap_remove(index));
                field.routes.push(self.begin(layer, terrain));
                let last = field.routes.len() - 1;
                field.routes.swap(index, last);
                index
            }
            None => {
                field.routes.push(self.begin(layer, terrain));
                field.routes.len() - 1
            }
        }
    }

    fn repair(&mut self, route: &mut Route, layer: usize, terrain: &Terrain, simd: Level) {
        let layer = &self.layers[layer];
        let land = layer.land(terrain);
        self.ends.set(land, &route.request.goals);
        let edits = layer
            .edits_since(route.edits_seen)
            .filter(|_| self.ends == route.ends);
        std::mem::swap(&mut route.ends, &mut self.ends);
        route.edits_seen = layer.edit_count();
        let (solve, task) = route.work(land, simd);
        match edits {
            Some(edits) => solve.repair(task, edits),
            None => solve.restart(land.lattice()),
        }
    }
}
