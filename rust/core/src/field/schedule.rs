//! Decides, from the state alone and never from the clock, when agents get new routes.
//!
//! Terrain edits and orders take effect in the next tick. A moving goal is rebuilt in the
//! background, and adopted after as many ticks as a slow machine needs for that much work.

use glam::Vec2;

use super::congestion::COUNTS_A_SECOND;
use super::goal::alike;
use super::lattice::{STRAIGHT, half_cell_at};
use super::layer::Land;
use super::solve::{FAR, MARGIN};
use super::state::{Census, Change, Field};
use super::view::{is_solved_whole, limit_of};
use super::{Fields, Followers, News};
use crate::terrain::{Body, Grid, Terrain};
use crate::workers::Workers;

/// What a slow machine is taken to solve in a second, directions included.
const CELLS_A_SECOND: u64 = 40_000_000;
/// No rebuild begins while this much is waiting.
const MAX_BACKLOG: u64 = CELLS_A_SECOND / 30;
pub(super) const MAX_SAVED_BACKLOG: u64 = 1 << 44;
/// An order that needs more cells than this is built in the background, as it would stall a frame.
pub(super) const MAX_CELLS_AT_ONCE: u64 = 2_000_000;
/// Even a small rebuild is given this part of a second, as its thread has to wake first.
const LEAST_DELAY: u32 = 15;
/// A goal that is set within this many cells of where it was has only moved.
const MAX_MOVE: f32 = 2.5;
/// Agents that see a goal chase it this many cells from where their routes lead.
pub(super) const MAX_CHASE: f32 = 8.0;
/// Memory that has had no use for this many ticks is freed.
const IDLE_TICKS: u64 = 300;

impl Fields {
    /// Once a tick, before agents move. Returns whether a field was updated.
    pub fn advance(
        &mut self,
        terrain: &mut Terrain,
        followers: Followers,
        tick_rate: u32,
        workers: &Workers,
    ) -> bool {
        self.follow_terrain(terrain);
        let (grid, tick) = (*terrain.grid(), self.clock.tick);
        self.take_census(followers, &grid);
        self.measure_hordes(followers, &grid);
        let is_congested = |field: &Field| {
            field.census.agents > 0 && field.state.orders.settings.congestion_cost > 0.0
        };
        if tick.is_multiple_of(tick_rate.div_ceil(COUNTS_A_SECOND).into())
            && self.fields.iter().flatten().any(is_congested)
        {
            self.congestion.count(&grid, followers);
        }

        let period = ((tick_rate as f32 / self.update_rate) - 1e-3) as u64 + 1;
        let is_edited = std::mem::take(&mut self.clock.is_edited);
        let mut is_updated = false;
        for (index, field) in self.fields.iter_mut().enumerate() {
            let Some(field) = field else { continue };
            field.news = News::None;
            if !field.is_at_rest {
                let change = field.take_change(tick, period, &grid);
                if change == Change::Ordered {
                    field.stage_latest(&self.congestion.published);
                    field.state.is_long_order = is_long_order(field, index, followers, &grid);
                    let now = (!field.state.is_long_order).then_some(tick);
                    (field.state.due, field.state.rebuilt_at) = (now, now);
                }
                if field.state.due.is_some_and(|due| due <= tick) {
                    field.adopt_next(&mut self.workshop);
                }
                field.aim_at_goals(&grid);
            }
            if std::mem::take(&mut field.state.is_rerouted)
                || (is_edited && !field.state.adopted.goals.is_empty())
            {
                is_updated = true;
                field.news = field.news.max(News::Rerouted);
            }
        }

        self.tidy_one_field(terrain);
        self.prepare_views(terrain, followers, workers.simd());
        self.begin_rebuilds(terrain, tick_rate, period, workers);
        self.clock.backlog = self
            .clock
            .backlog
            .saturating_sub(CELLS_A_SECOND / u64::from(tick_rate));
        self.clock.tick += 1;
        self.workshop.tick = self.clock.tick;
        is_updated
    }

    /// Also frees the fields that nobody holds or follows.
    fn take_census(&mut self, followers: Followers, grid: &Grid) {
        for field in self
            .fields
            .iter_mut()
            .flatten()
            .filter(|field| field.census.agents > 0)
        {
            field.census = Census::default();
            field.routes.iter_mut().for_each(|route| route.reach = None);
        }
        for group in followers.groups.iter().filter(|group| group.count > 0) {
            if let Some(Some(field)) = self.fields.get_mut(group.field.0 as usize) {
                field.census.agents += u64::from(group.count);
                field.census.any_even_width |=
                    Body::new(group.ground, group.radius, grid).width % 2 == 0;
            }
        }
        for field in &mut self.fields {
            field.take_if(|field| field.state.is_released && field.census.agents == 0);
        }
        while self.fields.last().is_some_and(Option::is_none) {
            self.fields.pop();
        }
    }

    fn begin_rebuilds(
        &mut self,
        terrain: &Terrain,
        tick_rate: u32,
        period: u64,
        workers: &Workers,
    ) {
        let (tick, grid, count) = (self.clock.tick, terrain.grid(), self.fields.len());
        // Taking turns, so that none starves.
        let first = self.clock.next_to_rebuild as usize % count;
        for index in (first..count).chain(0..first) {
            let Some(field) = &mut self.fields[index] else {
                continue;
            };
            let is_behind = field.census.agents > 0 && field.is_behind(&self.congestion.published);
            if field.is_at_rest && !is_behind {
                continue;
            }
            let state = &field.state;
            field.is_at_rest = state.due.is_none() && state.orders == state.adopted;
            let may_begin =
                state.due.is_none() && state.rebuilt_at.is_none_or(|last| tick >= last + period);
            if !may_begin
                || self.clock.backlog >= MAX_BACKLOG
                || !(is_behind || field.has_left_its_nodes(grid))
            {
                continue;
            }
            field.stage_latest(&self.congestion.published);
            let is_whole = std::mem::take(&mut field.state.is_long_order)
                || is_solved_whole(field, &field.state.next, grid);
            for (route, reach) in field
                .routes
                .iter()
                .filter_map(|route| Some((route, route.reach?)))
            {
                let layer = self.workshop.layer(route.body, terrain);
                let (patches, next) = (
                    self.workshop.layers[layer].snapshot(terrain),
                    &field.state.next,
                );
                let mut limit = limit_of(&patches.lattice, next);
                if !is_whole && reach < FAR {
                    limit = limit.min(reach + reach / 8 + 2 * MARGIN);
                }
                self.clock.backlog += (2 * u64::from(limit / STRAIGHT))
                    .pow(2)
                    .min(grid.cell_count() as u64);
                self.workshop.request.set(
                    &patches.lattice,
                    next,
                    field.state.next_density.as_ref(),
                    next.settings.flee,
                );
                let (mut route, simd) = (self.workshop.begin(layer, terrain), workers.simd());
                field.jobs.push(workers.start(move || {
                    route.finish(
                        Land {
                            patches: &patches,
                            ground: None,
                        },
                        simd,
                        limit,
                    );
                    route
                }));
            }
            let least = u64::from(tick_rate.div_ceil(LEAST_DELAY)).min(period);
            let delay = (self.clock.backlog * u64::from(tick_rate))
                .div_ceil(CELLS_A_SECOND)
                .max(least);
            (field.state.rebuilt_at, field.state.due) = (Some(tick), Some(tick + delay));
            field.is_at_rest = false;
            self.clock.next_to_rebuild = index as u16 + 1;
        }
    }

    /// Frees what has fallen out of use, a little in each tick.
    fn tidy_one_field(&mut self, terrain: &Terrain) {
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
            let fields = || self.fields.iter().flatten();
            let is_used = |body| {
                fields().any(|field| {
                    !field.jobs.is_empty() || field.routes.iter().any(|route| route.body == body)
                })
            };
            self.workshop.layers.retain(|layer| is_used(layer.body));
        }
    }
}

impl Field {
    /// Tells agents of a change of orders, and returns whether it is an order or a move.
    fn take_change(&mut self, tick: u64, period: u64, grid: &Grid) -> Change {
        let state = &mut self.state;
        if state.change < Change::Ordered && state.orders.goals == state.ticked {
            // Goals that went away and came back between two ticks have not moved.
            state.change = Change::None;
            return Change::None;
        }
        state.ticked.clone_from(&state.orders.goals);
        let was_still = state.changed_at.is_none_or(|last| tick >= last + period);
        let has_jumped = || {
            !alike(&state.orders.goals, &state.announced, |a, b| {
                a.distance(b) <= MAX_MOVE * grid.cell_size
            })
        };
        let change = match state.change {
            Change::None => return Change::None,
            Change::Set if was_still && has_jumped() => Change::Ordered,
            Change::Set => Change::Moved,
            other => other,
        };
        (state.change, state.changed_at) = (Change::None, Some(tick));
        self.news = News::Rerouted;
        let is_near = |a: Vec2, b: Vec2| a.distance(b) <= grid.cell_size / 2.0;
        if change == Change::Ordered || !alike(&state.orders.goals, &state.announced, is_near) {
            state.announced.clone_from(&state.orders.goals);
            self.news = News::NewGoal;
        }
        change
    }

    fn aim_at_goals(&mut self, grid: &Grid) {
        let (latest, adopted) = (&self.state.orders.goals, &self.state.adopted.goals);
        self.is_on_target = alike(latest, adopted, |a, b| {
            a.distance(b) <= MAX_CHASE * grid.cell_size
        });
        self.aimed
            .clone_from(if self.is_on_target { latest } else { adopted });
    }

    /// Whether the latest orders would give some agent other routes than the adopted ones.
    fn has_left_its_nodes(&self, grid: &Grid) -> bool {
        let coarseness = i32::from(!self.census.any_even_width);
        let same_node =
            |a, b| half_cell_at(grid, a) >> coarseness == half_cell_at(grid, b) >> coarseness;
        let (latest, adopted) = (&self.state.orders, &self.state.adopted);
        latest.settings != adopted.settings || !alike(&latest.goals, &adopted.goals, same_node)
    }
}

fn is_long_order(field: &Field, index: usize, followers: Followers, grid: &Grid) -> bool {
    let orders = &field.state.orders;
    if grid.cell_count() as u64 <= MAX_CELLS_AT_ONCE
        || field.census.agents == 0
        || orders.goals.is_empty()
    {
        return false;
    }
    let longest = MAX_CELLS_AT_ONCE.isqrt() as f32 / 2.0 * grid.cell_size;
    let range = orders.settings.max_range;
    let is_far = |position| {
        orders
            .goals
            .iter()
            .take(16)
            .all(|goal| goal.distance(position) > longest)
    };
    let follows = |group: u16| {
        followers
            .groups
            .get(group as usize)
            .is_some_and(|group| group.field.0 as usize == index)
    };
    let mut agents = followers.group.iter().zip(followers.x).zip(followers.y);
    (range == 0.0 || range > longest)
        && (is_solved_whole(field, orders, grid)
            || agents.any(|((&group, &x), &y)| follows(group) && is_far(Vec2::new(x, y))))
}
