//! Decides, from the state alone and never from the clock, when agents get new routes.
//!
//! Terrain edits and orders take effect in the next tick. A goal on the move is left to a rebuild.

use glam::Vec2;

use super::congestion::COUNTS_A_SECOND;
use super::goal::alike;

use super::state::{Change, Field};
use super::view::is_solved_whole;
use super::{Fields, Followers, News};
use crate::terrain::{Body, Grid, Terrain};
use crate::workers::Workers;

/// An order that needs more cells than this is built in the background, as it would stall a frame.
pub(super) const MAX_CELLS_AT_ONCE: u64 = 2_000_000;
/// A goal that is set within this many cells of where it was has only moved.
const MAX_MOVE: f32 = 2.5;
/// Agents that see a goal chase it this many cells from where their routes lead.
pub(super) const MAX_CHASE: f32 = 8.0;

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
        self.brief_groups(terrain, workers.simd());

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
            field.census.clear();
            field.routes.iter_mut().for_each(|route| route.reach = None);
        }
        for group in followers.groups.iter().filter(|group| group.count > 0) {
            if let Some(Some(field)) = self.fields.get_mut(group.field.0 as usize) {
                field.census.agents += u64::from(group.count);
                let body = Body::new(group.ground, group.radius, grid);
                if !field.census.bodies.contains(&body) {
                    field.census.bodies.push(body);
                }
            }
        }
        for field in &mut self.fields {
            field.take_if(|field| field.state.is_released && field.census.agents == 0);
        }
        while self.fields.last().is_some_and(Option::is_none) {
            self.fields.pop();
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
